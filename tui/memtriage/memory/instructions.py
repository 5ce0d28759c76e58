"""The instruction files that Claude Code loads for a project."""

import os
import re
from pathlib import Path

from memtriage.markdown.code import without_code
from memtriage.memory import git
from memtriage.memory.document import Document
from memtriage.memory.places import Places, inside

MAX_IMPORT_HOPS = 4
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |\S){1,300}?\.md)\b")


def instruction_files(places: Places) -> list[Path]:
    """The files that load by their name, outermost first."""
    folders = [*reversed(places.start.parents), places.start] if places.project else []
    files = [f / name for f in folders for name in _CLAUDE_FILES if os.path.lexists(f / name)]
    user_file = places.config / "CLAUDE.md"
    if not [file for file in files if file != user_file]:
        files = [f / "AGENTS.md" for f in folders if os.path.lexists(f / "AGENTS.md")]
    return list(dict.fromkeys([*files, *([user_file] if os.path.lexists(user_file) else [])]))


def rule_folders(places: Places) -> list[Path]:
    roots = [places.project, places.start] if places.project else []
    return list(dict.fromkeys([*(r / ".claude" / "rules" for r in roots), places.config / "rules"]))


def _is_the_repositorys(places: Places, path: Path) -> bool:
    """A name such as CLAUDE.local.md does not keep a file out of a clone."""
    if places.is_shared(path):
        return True
    project, real = places.project, os.path.realpath(path)
    if not project or not inside(path, project) or inside(path, places.config):
        return False
    return bool(git.run(project, "--literal-pathspecs", "ls-files", "--", real))


def imports(places: Places, document: Document) -> list[Path]:
    """The Markdown files that `@path` pulls in. A repository cannot pull in what is outside it."""
    names = _IMPORT.findall(without_code(document.text)) if "@" in document.text else []
    paths = [
        Path(os.path.normpath(document.path.parent / os.path.expanduser(name.replace("\\ ", " "))))
        for name in names
    ]
    bound = places.project if paths and _is_the_repositorys(places, document.path) else None
    return [path for path in paths if os.path.isfile(path) and (not bound or inside(path, bound))]
