"""Where a project's transcripts are, and how to read the lines of one that is still growing."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from memtriage.claude.locate import client_folder, recorded_project
from memtriage.claude.places import Places, inside
from memtriage.files import git

RETENTION_DAYS = 30  # how long Claude Code keeps transcripts by default
MAX_LINE_BYTES = 4_000_000
# Conversations, their subagents, and the agents of their workflows.
_PATTERNS = ("*.jsonl", "*/subagents/*.jsonl", "*/subagents/workflows/*/agent-*.jsonl")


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
    found = (path for folder in folders for pattern in _PATTERNS for path in folder.glob(pattern))
    return sorted(filter(os.path.isfile, found))


def conversations(places: Places) -> dict[Path, list[Path]]:
    """The transcripts of each conversation and its agents, by the path of its own transcript."""
    found: dict[Path, list[Path]] = {}
    for path in transcript_files(places):
        owner = next((up.parent for up in path.parents[:3] if up.name == "subagents"), None)
        found.setdefault(Path(f"{owner}.jsonl") if owner else path, []).append(path)
    return found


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
