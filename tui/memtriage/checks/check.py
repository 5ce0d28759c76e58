"""What a check says about itself, and what it is given."""

from dataclasses import dataclass
from functools import cached_property

from memtriage.base.json_folder import JsonFolder
from memtriage.memory.model import Memory
from memtriage.work import seen_logs
from memtriage.work.log_audit import Audit, audit_all


@dataclass(frozen=True)
class Check:
    """The texts are Markdown. They appear in `check --help` and in docs/findings.md."""

    name: str
    rank: int  # Among findings of one severity, a lower rank comes first.
    severity: str
    finds: str
    fixes: str


@dataclass(frozen=True)
class Inputs:
    memory: Memory
    log_copies: JsonFolder | None = None  # Without them, a log is compared with git alone.

    @cached_property
    def log_audits(self) -> dict[str, Audit]:
        """What reading each task's whole log has found, by the task's id."""
        if self.log_copies is None:
            return audit_all(self.memory)
        return seen_logs.audits(self.log_copies, self.memory)
