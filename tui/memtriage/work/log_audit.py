"""Compare a log with git's version and with what was seen of it before."""

import hashlib
import io
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from memtriage.files import git
from memtriage.markdown.plain import clip
from memtriage.work.folders import LoadedTasks
from memtriage.work.log_changes import Change, compare
from memtriage.work.masked_log import Leak, MaskedLog, read_lines, without_values
from memtriage.work.task import LOG, Task

MAX_BYTES = 200_000_000
MAX_KEPT = 20  # leaks, changes, and lines of one change
GIT, SEEN = "git's last commit", "what memtriage last saw"


class Seen(NamedTuple):
    """The lines that a log must still hold, masked, and where they come from."""

    lines: list[str]
    source: str = SEEN
    is_searched: bool = True  # for every kind of secret that is known now


@dataclass(frozen=True)
class Audit:
    leaks: list[Leak] = field(default_factory=list)
    leak_count: int = 0
    changes: list[Change] = field(default_factory=list)
    gone_count: int = 0
    new_count: int = 0
    source: str = ""
    digest: str = ""  # of all the changes; an append leaves it as it is


def committed_logs(memory: LoadedTasks) -> dict[str, str]:
    """The blob that HEAD has for each task's log."""
    project = memory.places.project
    if not project or not memory.tasks:
        return {}
    roots = map(str, memory.places.settings.work_folders)
    listed = git.run(project, "--literal-pathspecs", "ls-tree", "-rz", "HEAD", "--", *roots) or ""
    files = (item.partition("\t") for item in normalize("NFC", listed).split("\0"))
    return {
        memory.places.name_of(project / Path(path).parent): facts.split()[2]
        for facts, _, path in files
        if path.lower().endswith(f"/{LOG}") and facts.startswith("100")
    }


def audit_all(memory: LoadedTasks) -> dict[str, Audit]:
    """Audit every log against git's version only."""
    blobs = committed_logs(memory)
    return {task.id: audit(task, blobs.get(task.id), None)[0] for task in memory.tasks}


def audit(task: Task, blob: str | None, seen: Seen | None) -> tuple[Audit, Seen | None]:
    """Return the audit and the baseline for the next one, or None if the old baseline stays."""
    masked = seen.lines if seen and seen.is_searched else []
    now = _read(task, task.log.path, masked) if task.log else MaskedLog()
    if now is None or (not task.log and os.path.exists(task.folder / LOG)):
        return Audit(), None
    changes: list[Change] = []
    baseline = Seen(now.lines)
    committed = _committed(task, blob, now.lines)
    for earlier in filter(None, (seen, committed)):
        lines = without_values(earlier.lines, now.values)
        found, grown = compare(lines, now.lines)
        is_merged = earlier is seen and committed and _is_merged(found, committed)
        if found and not is_merged and not _is_archived(task, lines):
            changes, baseline = found, Seen(grown, earlier.source)
            break
    shown = [
        Change(change.line, _clipped(change.gone), _clipped(change.new))
        for change in changes[-MAX_KEPT:]
    ]
    facts = json.dumps([change.gone or change.new for change in changes])
    return Audit(
        now.leaks[:MAX_KEPT],
        len(now.leaks),
        shown,
        sum(len(change.gone) for change in changes),
        sum(len(change.new) for change in changes),
        baseline.source,
        hashlib.sha256(facts.encode()).hexdigest()[:16],
    ), baseline if task.log else None


def _is_merged(changes: list[Change], committed: Seen) -> bool:
    """A merge or a rebase puts another branch's lines in between, and loses none."""
    added = {line for change in changes for line in change.new}
    return not any(change.gone for change in changes) and added.issubset(committed.lines)


def _clipped(lines: list[str]) -> list[str]:
    return [clip(line, 2000) for line in lines[:MAX_KEPT]]


def _read(task: Task, path: Path, masked: list[str]) -> MaskedLog | None:
    try:
        if path.stat().st_size > MAX_BYTES:
            return None
        with path.open(encoding="utf-8", errors="replace") as file:
            return read_lines(file, masked, task.log.known if task.log else ())
    except OSError:
        return None


def _committed(task: Task, blob: str | None, masked: list[str]) -> Seen | None:
    # From the root: a clone can make git take a folder for a repository, with its own commands.
    root = git.checkout_root(task.folder)
    text = git.run(root, "cat-file", "blob", blob) if blob and root else None
    # Under a filter such as git-crypt or LFS, the blob is not the text.
    if not text or "\0" in text or text.startswith("version https://git-lfs"):
        return None
    return Seen(read_lines(io.StringIO(text, newline=None), masked).lines, GIT)


def _is_archived(task: Task, lines: list[str]) -> bool:
    """Whether these are the lines of a closed task that had the same name."""
    paths = (task.folder.parent / "archive").glob(f"*/{LOG}")
    logs = (
        _read(task, path, [])
        for path in paths
        if task.name in normalize("NFC", path.parent.name) and path.is_file()
    )
    return any(log and not compare(lines, log.lines)[0] for log in logs)
