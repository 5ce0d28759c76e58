"""Remember each log as it was last seen, masked, outside the repository."""

import hashlib
import json
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.places import path_key
from memtriage.files import git
from memtriage.secrets import FINDER_VERSION
from memtriage.work.folders import LoadedTasks
from memtriage.work.log_audit import Audit, Seen, audit, committed_logs
from memtriage.work.log_changes import Change
from memtriage.work.masked_log import Leak
from memtriage.work.task import Task

VERSION = 1
QUICK_BYTES = 500_000
_lock = threading.Lock()


def audits(store: JsonFolder, memory: LoadedTasks) -> dict[str, Audit]:
    """Audit every log. One is read only if it, or git's version of it, has changed."""
    return _audits(store, memory, memory.tasks)


def _audits(store: JsonFolder, memory: LoadedTasks, tasks: Sequence[Task]) -> dict[str, Audit]:
    if not tasks or not memory.places.project:
        return {}
    blobs = committed_logs(memory)
    branch = git.run(memory.places.project, "branch", "--show-current") or ""
    with _lock:
        return {t.id: _audit(store, t, blobs.get(t.id), branch.strip()) for t in tasks}


def remember(store: JsonFolder, memory: LoadedTasks, written: Collection[Path]) -> None:
    """Record the logs that were just appended to. A long one waits for the next check."""
    logs = ((task, task.log) for task in memory.tasks if task.log)
    tasks = [task for task, log in logs if log.path in written and log.size <= QUICK_BYTES]
    _audits(store, memory, tasks)


def forget(store: JsonFolder, folder: Path) -> None:
    with suppress(Refusal):
        store.put(f"{path_key(folder)}-lines", None)
        store.put(path_key(folder), None)


def _audit(store: JsonFolder, task: Task, blob: str | None, branch: str) -> Audit:
    # Their total length changes when there are other secrets to mask, and gives none away.
    secrets = sum(map(len, task.log.known)) if task.log else 0
    key, stamp = path_key(task.folder), [*_stamp(task), blob, FINDER_VERSION, secrets]
    last = _stored(store, key)
    known = _decoded(last)
    if known and last.get("stamp") == stamp and last.get("branch") == branch:
        return known
    # Another branch has its own log, but changing branches does not end a finding.
    has_switched = known and not known.changes and last.get("branch") != branch
    old = {} if has_switched else _stored(store, f"{key}-lines")
    seen = None
    if isinstance(old.get("text"), str):
        is_searched = old.get("shapes") == FINDER_VERSION
        seen = Seen(old["text"].split("\n"), str(old.get("source")), is_searched)
    found, baseline = audit(task, blob, seen)
    with suppress(Refusal):  # Without a record, the log is still compared with git's.
        if baseline:
            lines = {"text": "\n".join(baseline.lines), "source": baseline.source}
            store.put(f"{key}-lines", {"version": VERSION, "shapes": FINDER_VERSION, **lines})
            facts = {"stamp": stamp, "branch": branch, "audit": asdict(found)}
            store.put(key, {"version": VERSION, "sha256": _checksum(facts["audit"]), **facts})
    return found


def _stamp(task: Task) -> list[int]:
    """The stamp includes the ctime, which an editor cannot set back."""
    with suppress(OSError):
        if task.log:
            status = task.log.path.stat()
            return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
    return []


def _stored(store: JsonFolder, name: str) -> dict[str, Any]:
    value = store.get(name)
    return value if isinstance(value, dict) and value.get("version") == VERSION else {}


def _checksum(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _decoded(stored: dict[str, Any]) -> Audit | None:
    try:
        facts = stored["audit"]
        if stored["sha256"] != _checksum(facts):
            return None
        leaks = [Leak(*leak) for leak in facts["leaks"]]
        changes = [Change(*change) for change in facts["changes"]]
        return Audit(**facts | {"leaks": leaks, "changes": changes})
    except (KeyError, TypeError):
        return None
