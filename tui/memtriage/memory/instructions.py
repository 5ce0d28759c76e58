"""The instruction files that Claude Code loads for a project."""

import os
import re
from pathlib import Path

from memtriage.memory.document import Document
from memtriage.memory.places import Places, inside

MAX_IMPORT_HOPS = 4
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`")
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


def imports(places: Places, document: Document) -> list[Path]:
    """The Markdown files that `@path` pulls in. A repository cannot pull in what is outside it."""
    names = _IMPORT.findall(_CODE.sub("", document.text)) if "@" in document.text else []
    paths = [
        Path(os.path.normpath(document.path.parent / os.path.expanduser(name.replace("\\ ", " "))))
        for name in names
    ]
    bound = places.project if places.is_shared(document.path) else None
    return [path for path in paths if os.path.isfile(path) and (not bound or inside(path, bound))]
