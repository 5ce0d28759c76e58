"""The folders below the start folder that have instructions of their own."""

import os
from collections import deque
from pathlib import Path

from memtriage.claude.instructions import INSTRUCTION_NAMES
from memtriage.files import git

MAX_FOLDERS = 10_000
_PASSED_OVER = (".git", ".claude", "node_modules")


def folders_with_instructions(start: Path) -> tuple[list[Path], str]:
    """The folders, nearest first, and a remark if the search ended at its limit.

    Git's own list would lack an ignored CLAUDE.local.md, submodules, and projects outside git.
    """
    listed = git.run(start, "ls-files", "-zoi", "--exclude-standard", "--directory")
    ignored = {start / name for name in (listed or "").split("\0")}
    found, waiting = [], deque([start])
    for _ in range(MAX_FOLDERS):
        folder = waiting.popleft()
        _, inner, files = next(os.walk(folder), ("", [], []))
        if folder != start and (".claude" in inner or set(files) & set(INSTRUCTION_NAMES)):
            found.append(folder)
        paths = (folder / name for name in sorted(inner) if name not in _PASSED_OVER)
        waiting += (path for path in paths if path not in ignored and not os.path.islink(path))
        if not waiting:
            return found, ""
    return found, f"only the nearest {MAX_FOLDERS:,} folders were searched for instructions"
