"""The journal's file format: a header line with a version and a checksum, then one JSON line."""

import hashlib
import json
from pathlib import Path
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.changes.plan import MoveFolder, Overwrite
from memtriage.journal.in_place import Line
from memtriage.journal.nodes import File, Folder, Link, Logged, Rename, Swap

VERSION = 2  # Version 1 differs only in that a File has no `attributes`.
# The names of these classes and of their fields are stored, so they must not change.
_TYPES = {
    kind.__name__: kind
    for kind in (File, Folder, Line, Link, Logged, MoveFolder, Overwrite, Rename, Swap)
}


class Damaged(Refusal):
    pass


def encode(content: dict[str, Any]) -> File:
    body = json.dumps(content, default=_to_json) + "\n"
    header = json.dumps({"version": VERSION, "sha256": hashlib.sha256(body.encode()).hexdigest()})
    return File(f"{header}\n{body}", 0o600)


def load(path: Path) -> Any:
    first_line, _, body = path.read_bytes().partition(b"\n")
    try:
        header = json.loads(first_line)
        if header["version"] > VERSION:
            raise Refusal(
                f"{path} was written by a newer memtriage (format {header['version']}; "
                f"this one reads {VERSION}). Upgrade memtriage."
            )
        if header["sha256"] == hashlib.sha256(body).hexdigest():
            return json.loads(body, object_hook=_from_json)
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise Damaged(f"the record {path} is damaged")


def _to_json(value: object) -> dict[str, Any]:
    if isinstance(value, Path):
        return {"type": "Path", "path": str(value)}
    return {"type": type(value).__name__, **vars(value)}


def _from_json(fields: dict[str, Any]) -> object:
    kind = fields.pop("type", None)
    if kind == "Path":
        return Path(fields["path"])
    return _TYPES[kind](**fields) if kind else fields
