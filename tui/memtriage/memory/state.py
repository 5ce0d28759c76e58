"""Decisions in .memtriage/: a line that names the format, then one JSON object a line."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from memtriage.base.caching import per_document
from memtriage.base.errors import Refusal
from memtriage.files.document import Document
from memtriage.memory.model import Memory
from memtriage.secrets import REDACTED, without_known

QUEUE = "queue"  # the entries that wait to become hooks
REVIEWS = "reviews"  # past reviews, and their parked cards
# Version 2 of the queue only adds to what a rule may hold, so version 1 is read as it is.
_VERSIONS = {QUEUE: (1, 2)}
Record = dict[str, Any]


def state_path(memory: Memory, name: str) -> Path:
    return memory.places.state / f"{name}.jsonl"


def records(memory: Memory, name: str, *required: str) -> list[Record]:
    """The records that have these keys as text. Any other value may be of any type."""
    document = memory.documents.get(state_path(memory, name))
    if not document or _is_newer(document):
        return []
    return [
        record
        for record in _parsed(document)
        if record and "format" not in record
        if all(isinstance(record.get(key), str) for key in required)
    ]


def changed(
    memory: Memory,
    name: str,
    *,
    add: Iterable[Record] = (),
    remove: Callable[[Record], bool] = lambda record: False,
) -> str | None:
    """The file's new text, or None when nothing is left in it. Damaged lines stay as they are."""
    path = state_path(memory, name)
    header = json.dumps({"format": f"memtriage-{name}", "version": _versions(path)[-1]})
    document = memory.document(path) or Document(path, header + "\n")
    if _is_newer(document):
        raise Refusal(f"{path} cannot be changed: {problem(document)}.")
    staying = [
        (line, record)
        for line, record in zip(document.lines, _parsed(document), strict=True)
        if not record or "format" in record or not remove(record)
    ]
    redacted = without_known(list(add), memory.secrets.values, REDACTED)
    added = [json.dumps(record, ensure_ascii=False) for record in redacted]
    if not added and all(record and "format" in record for _, record in staying):
        return None
    lines = [line.rstrip("\r\n") for line, _ in staying] or [header]
    first = staying[0][1] if staying else None
    if added and first and "format" in first and first.get("version") != _versions(path)[-1]:
        lines[0] = "\ufeff" + header if lines[0].startswith("\ufeff") else header
    return "".join(line + document.newline for line in [*lines, *added])


def problem(document: Document) -> str | None:
    if _is_newer(document):
        return "a newer memtriage wrote it, so upgrade to use it"
    for number, (line, record) in enumerate(zip(document.lines, _parsed(document), strict=True), 1):
        if record is None and line.strip():
            return f"line {number} is not a JSON object, and is passed over"
    return None


def _is_newer(document: Document) -> bool:
    known = _versions(document.path)
    return any(r and "format" in r and r.get("version") not in known for r in _parsed(document)[:1])


def _versions(path: Path) -> tuple[int, ...]:
    return _VERSIONS.get(path.stem, (1,))


@per_document
def _parsed(document: Document) -> list[Record | None]:
    return [_object(line) for line in document.lines]


def _object(line: str) -> Record | None:
    try:
        value = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def queued(memory: Memory) -> dict[str, Record]:
    """The queue's records by entry id, oldest first."""
    return {record["id"]: record for record in records(memory, QUEUE, "id")}


def last_review(memory: Memory) -> str | None:
    """The day on which the last review ended."""
    return max((record["day"][:10] for record in records(memory, REVIEWS, "day")), default=None)


def parked_views(memory: Memory) -> dict[str, str]:
    """What two reviewers disagreed on, by the fingerprint of the card."""
    return {r["parked"]: r["views"] for r in records(memory, REVIEWS, "parked", "views")}
