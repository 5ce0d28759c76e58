"""The folders of one store, and which of them a path belongs to."""

import hashlib
import os
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from memtriage.base.config import Config, load_config
from memtriage.files import git

INDEX_NAME = "MEMORY.md"
BANK_FILES = (
    "projectbrief",
    "productContext",
    "systemPatterns",
    "techContext",
    "activeContext",
    "progress",
)


class Area(StrEnum):
    MEMORY = "memory"
    BANK = "bank"
    RULES = "rules"
    ARCHIVE = "archive"


@dataclass(frozen=True)
class Places:
    memory: Path  # need not exist yet
    project: Path | None  # the checkout that the user is in; None for a memory folder on its own
    config: Path  # Claude Code's configuration folder
    start: Path  # where Claude Code would start
    found_by: str = ""  # for the user: why the memory is looked for here
    given_bank: Path | None = None  # a memory-bank folder that the user named
    data: Path | None = None  # in place of the user's data folder, which holds guards
    settings: Config = field(default_factory=load_config)
    _ignored: dict[Path, bool] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def index(self) -> Path:
        return self.memory / INDEX_NAME

    @cached_property
    def archive(self) -> Path:
        """Claude Code passes over folders that start with a dot."""
        return self.memory / ".archive"

    @cached_property
    def visible_archive(self) -> Path:
        """This is archive too, but Claude Code can recall its memos and index them."""
        return self.memory / "archive"

    @cached_property
    def state(self) -> Path:
        return self.memory / ".memtriage"

    @cached_property
    def bank(self) -> Path | None:
        return self.given_bank or (self.project and self.project / "memory-bank")

    @cached_property
    def rules_archive(self) -> Path | None:
        """Not under .claude/rules/, where the client would load it."""
        return self.project and self.project / ".claude" / "archive"

    @property
    def user_rules(self) -> Path:
        """The rule files that load in every project."""
        return self.config / "rules"

    def skill_file(self, name: str) -> Path:
        return self.config / "skills" / name / "SKILL.md"

    @cached_property
    def work_roots(self) -> list[Path]:
        return [self.project / name for name in self.settings.work_folders] if self.project else []

    @cached_property
    def main_checkout(self) -> Path | None:
        in_git = self.project and (self.project / ".git").exists()
        return git.main_root(self.project) if self.project and in_git else self.project

    @cached_property
    def memory_is_shared(self) -> bool:
        if not self.project or not inside(self.memory, self.project):
            return False
        return (self.project / ".git").exists() and not git.ignores(self.project, self.index)

    def is_shared(self, path: Path) -> bool:
        """Whether the team can read this file, because it is part of the repository."""
        if inside(path, self.memory):
            return self.memory_is_shared and not self._is_ignored(path)
        if not self.project or not inside(path, self.project) or inside(path, self.config):
            return False
        return ".local." not in path.name and not self._is_ignored(path)

    def _is_ignored(self, path: Path) -> bool:
        is_ignored = self._ignored.get(path)
        if is_ignored is None:
            # One call of git answers for the whole folder.
            asked = [path, *path.parent.glob("*.md")]
            rules = git.ignore_rules(each for each in asked if each not in self._ignored)
            self._ignored.update({p: p in rules for p in asked if p not in self._ignored})
            is_ignored = path in rules
        return is_ignored

    def forget_ignored(self) -> None:
        """Ask git again from now on, as its ignore rules may have changed."""
        self._ignored.clear()

    def area_of(self, path: Path) -> Area | None:
        """The tier folder that holds a Markdown file. It is None for instruction files."""
        text = str(path)
        for prefix, area in self._prefixes:
            if text.startswith(prefix):
                return area if text.lower().endswith(".md") else None
        return None

    @cached_property
    def _prefixes(self) -> list[tuple[str, Area]]:
        folders = [
            (self.archive, Area.ARCHIVE),
            (self.visible_archive, Area.ARCHIVE),
            (self.bank and self.bank / "archive", Area.ARCHIVE),
            (self.rules_archive, Area.ARCHIVE),
            (self.bank, Area.BANK),
            (self.memory, Area.MEMORY),
        ]
        return [(f"{folder}{os.sep}", area) for folder, area in folders if folder]

    @cached_property
    def _home(self) -> Path:
        return Path.home()

    def name_of(self, path: Path) -> str:
        """The id of a file: relative to the memory folder, else the project, else the home."""
        text = str(path)
        for root, mark in ((self.memory, ""), (self.project, ""), (self._home, "~/")):
            if root and text.startswith(prefix := f"{root}{os.sep}"):
                text = mark + text[len(prefix) :]
                if root is self.project and (self.memory / text).exists():
                    text = f"./{text}"
                break
        return normalize("NFC", text.replace(os.sep, "/"))

    def escape_of(self, path: Path) -> str | None:
        """Why a path of the project may not be used: a cloned symlink can lead anywhere."""
        if not self.project or not inside(path, self.project) or inside(path, self.config):
            return None
        real = Path(os.path.realpath(path))
        if real == path:
            return None
        parts = map(str.casefold, real.parts[len(self.project.parts) :])
        if not inside(real, self.project) or ".git" in parts:
            return "a symlink leads out of the project's files"
        if real.suffix != path.suffix:
            return "a symlink leads to another kind of file"
        return None


def inside(path: Path, folder: Path) -> bool:
    return f"{path}{os.sep}".startswith(f"{str(folder).rstrip(os.sep)}{os.sep}")


def shorten(path: Path) -> str:
    """A path for people, with ~ for the home folder."""
    home = Path.home()
    return f"~/{path.relative_to(home).as_posix()}" if inside(path, home) else str(path)


def recorded_path(value: object) -> Path | None:
    """A path that a JSON file holds, or None if no file could have it."""
    try:
        return Path(value) if isinstance(value, str) and b"\0" not in os.fsencode(value) else None
    except UnicodeEncodeError:
        return None


def path_key(path: Path) -> str:
    """The name under which memtriage's own folders keep what belongs to this path."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
