"""The tool calls in Claude Code's transcripts. Lines in an unknown format are skipped."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from memtriage.claude.locate import client_folder, recorded_project
from memtriage.claude.places import Places, inside
from memtriage.files import git

MAX_LINE_BYTES = 4_000_000
RETENTION_DAYS = 30  # how long Claude Code keeps transcripts by default


@dataclass(frozen=True)
class ToolCall:
    id: str
    tool: str
    input: dict[str, Any]
    time: str  # ISO 8601
    session: str
    cwd: str


def transcript_files(places: Places) -> list[Path]:
    """The transcripts of conversations that started in the project, a subfolder or a worktree."""
    projects = places.config / "projects"
    folders = {places.memory.parent} if places.memory.parent.parent.name == "projects" else set()
    for root in _checkouts(places):
        own = client_folder(places.config, root)
        # "shop-admin" has a key that starts like those of the subfolders of "shop".
        longer = (
            f for f in projects.glob(f"{own.name}-*") if inside(recorded_project(f) or f, root)
        )
        folders |= {own, *longer}
    patterns = ("*.jsonl", "*/subagents/*.jsonl")
    found = (path for folder in folders for pattern in patterns for path in folder.glob(pattern))
    return sorted(filter(os.path.isfile, found))


def _checkouts(places: Places) -> list[Path]:
    if not places.project:
        return []
    listed = (git.run(places.project, "worktree", "list", "--porcelain") or "").split("\n")
    trees = [Path(line.partition(" ")[2]) for line in listed if line.startswith("worktree ")]
    return trees or [places.project]


def whole_lines(file: BinaryIO) -> Iterator[bytes]:
    """Yield lines of bounded length. A line that is still being written is left unread."""
    is_tail = False
    for piece in iter(partial(file.readline, MAX_LINE_BYTES), b""):
        if not piece.endswith(b"\n") and len(piece) < MAX_LINE_BYTES:
            try:
                json.loads(piece)
            except (ValueError, RecursionError):
                file.seek(-len(piece), os.SEEK_CUR)
                return
        if not is_tail:
            yield piece
        is_tail = not piece.endswith(b"\n")


def calls_in(line: bytes) -> list[ToolCall]:
    if b'"tool_use"' not in line:
        return []
    try:
        record = json.loads(line)
        when, session, cwd = (str(record.get(key, "")) for key in ("timestamp", "sessionId", "cwd"))
        return [
            ToolCall(
                str(block.get("id", "")), str(block["name"]), block["input"], when, session, cwd
            )
            for block in record["message"]["content"]
            if record["type"] == "assistant" and block["type"] == "tool_use"
            if isinstance(block["input"], dict)
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return []


def tool_calls(places: Places) -> Iterator[ToolCall]:
    """Each call once, although a resumed conversation repeats its past."""
    seen: set[tuple[str, str]] = set()
    for path in transcript_files(places):
        with suppress(OSError), path.open("rb") as file:
            for call in (call for line in whole_lines(file) for call in calls_in(line)):
                if not (call.id and call.time) or (call.id, call.time) not in seen:
                    seen.add((call.id, call.time))
                    yield call
