"""The instruction files that Claude Code loads for a project."""

import os
import re
from pathlib import Path

from memtriage.claude.places import Places, inside
from memtriage.files import git
from memtriage.files.document import Document
from memtriage.markdown.code import without_code

MAX_IMPORT_HOPS = 4
INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
IMPORT = re.compile(r"(?<![^\s*])@((?:\\ |\S){1,300}?\.md\b|(?:\\ |[^\s*]){1,300})")


def instruction_files(places: Places) -> list[Path]:
    """The files that load by their name, outermost first."""
    folders = [*reversed(places.start.parents), places.start] if places.project else []
    files = [f / name for f in folders for name in _CLAUDE_FILES if os.path.lexists(f / name)]
    user_file = places.config / "CLAUDE.md"
    if not [file for file in files if file != user_file]:
        files = [f / "AGENTS.md" for f in folders if os.path.lexists(f / "AGENTS.md")]
    if os.path.lexists(user_file):
        files.append(user_file)
    return list(dict.fromkeys(files))


def folder_governed_by(file: Path) -> Path:
    """The folder to which a CLAUDE.md or an AGENTS.md applies."""
    return file.parent.parent if file.parent.name == ".claude" else file.parent


def rules_folder(project: Path) -> Path:
    return project / ".claude" / "rules"


def rule_folders(places: Places) -> list[Path]:
    roots = [places.project, places.start] if places.project else []
    return list(dict.fromkeys([*map(rules_folder, roots), places.user_rules]))


def _is_in_repository(places: Places, path: Path) -> bool:
    """Whether a clone would have this file, as it may have even a CLAUDE.local.md."""
    if places.is_shared(path):
        return True
    project, real = places.project, os.path.realpath(path)
    if not project or not inside(path, project) or inside(path, places.config):
        return False
    return bool(git.run(project, "--literal-pathspecs", "ls-files", "--", real))


def import_names(prose: str) -> list[str]:
    """What follows each `@` in a text without code, less the punctuation of its sentence."""
    return [name.rstrip(".,;:!?)。、") for name in IMPORT.findall(prose)]


def imported_path(document: Document, name: str) -> Path:
    written = os.path.expanduser(name.replace("\\ ", " "))
    return Path(os.path.normpath(document.path.parent / written))


def imports(places: Places, document: Document) -> list[Path]:
    """The Markdown files that `@path` pulls in. A repository cannot pull in what is outside it."""
    names = import_names(without_code(document.text))
    paths = [imported_path(document, name) for name in names if name.endswith(".md")]
    bound = places.project if paths and _is_in_repository(places, document.path) else None
    return [path for path in paths if os.path.isfile(path) and (not bound or inside(path, bound))]
