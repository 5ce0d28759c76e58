"""Search the project for what an entry cites. Nothing that a memo says is ever run."""

import os
from dataclasses import dataclass
from pathlib import Path

from memtriage.files import git
from memtriage.files.deleted_paths import project_files
from memtriage.memory.citations import cited_identifiers, cited_paths
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

MAX_CLAIMS = 20
MAX_HITS = 3


@dataclass(frozen=True)
class Claim:
    cited: str
    hits: tuple[str, ...]  # a path, or path:line


def search(memory: Memory, entry: Entry) -> list[Claim]:
    project = memory.places.project
    if not project:
        return []
    files, paths = project_files(project), cited_paths(entry)
    claims = []
    for cited in list(dict.fromkeys([*paths, *cited_identifiers(entry)]))[:MAX_CLAIMS]:
        hits = [cited] if cited in paths and os.path.exists(project / cited) else []
        hits = hits or [path for path in files if path.endswith(f"/{cited}")]
        if not hits and "/" not in cited:  # "a.b" may be a file or a member.
            hits = _grep(memory, project, cited)
        claims.append(Claim(cited, tuple(hits[:MAX_HITS])))
    return claims


def _grep(memory: Memory, project: Path, name: str) -> list[str]:
    """Search the project, but not the memory's own files."""
    scope = "--untracked" if (project / ".git").exists() else "--no-index"
    options = ("--exclude-standard", "-I", "-n", "-z", "-o", "-w", "-F")
    found = git.run(project, "grep", scope, *options, "-e", name) or ""
    hits: dict[str, str] = {}
    for path, line, *_ in (row.split("\0") for row in found.split("\n") if "\0" in row):
        if project / path not in memory.documents:
            hits.setdefault(path, f"{path}:{line}")
    return list(hits.values())
