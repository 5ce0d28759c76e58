"""What a check says about itself, and what it is given."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memtriage.base.deferred import deferred
from memtriage.base.json_folder import JsonFolder
from memtriage.intents import RestoreMemo
from memtriage.memory.model import Memory

if TYPE_CHECKING:
    from memtriage.checks import breaches as breach_counts
    from memtriage.checks import dismissals
    from memtriage.checks.breaches import Breaches
    from memtriage.checks.finding import Finding
    from memtriage.work import log_audit, seen_logs
    from memtriage.work.log_audit import Audit
else:
    breach_counts = deferred("memtriage.checks.breaches")
    dismissals = deferred("memtriage.checks.dismissals")
    log_audit = deferred("memtriage.work.log_audit")
    seen_logs = deferred("memtriage.work.seen_logs")


class Check(NamedTuple):
    """A check's description, in Markdown, for `check --help` and docs/findings.md."""

    name: str  # the name of its file, with - in place of _
    rank: int  # Unique. Among findings of one severity, a lower rank comes first.
    severity: str  # for the docs, such as "warning or hint"; each Finding sets its own
    finds: str
    fixes: str


@dataclass(frozen=True)
class Inputs:
    memory: Memory
    log_copies: JsonFolder | None = None  # Without them, a log is compared with git alone.
    cache: JsonFolder | None = None  # Without it, every transcript is read again.
    deleted: tuple[RestoreMemo, ...] = ()  # the memos that the snapshot knows to be gone
    state_folder: Path | None = None  # Without it, a renamed project is known by fewer signs.
    # A check passes each path outside the Memory to `watch` before it looks at it, so that
    # `projects` knows when its cached counts are out of date.
    watch: Callable[[Path], None] = lambda path: None

    def exists(self, path: Path) -> bool:
        self.watch(path)
        return os.path.lexists(path)

    def is_set_aside(self, finding: "Finding") -> bool:
        """Whether it was dismissed or parked, so that a fix for many entries must leave it out."""
        memory = self.memory
        return dismissals.is_dismissed(memory, finding) or dismissals.is_parked(memory, finding)

    @cached_property
    def breaches(self) -> "dict[str, Breaches]":
        """The calls that have broken each lesson since it was saved, by the entry's id."""
        return breach_counts.breaches(self.memory, self.cache)

    @cached_property
    def log_audits(self) -> "dict[str, Audit]":
        """What reading each task's whole log has found, by the task's id."""
        if self.log_copies is None:
            return log_audit.audit_all(self.memory)
        return seen_logs.audits(self.log_copies, self.memory)
