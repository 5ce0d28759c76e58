"""The instruction files that `claudeMdExcludes` keeps out."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from memtriage.claude.settings import Setting, Settings

MAX_BRACES = 6


def exclude_globs(settings: Settings) -> list[Setting]:
    """The lists of all settings files add up."""
    lists = settings.every("claudeMdExcludes")
    return [Setting(glob, file) for globs, file in lists for glob in globs]


def excluded_by(globs: list[Setting], path: Path) -> Setting | None:
    names = path.as_posix().split("/")
    for glob in globs:
        if any(_matches(each.split("/"), names) for each in _spellings(glob.value)):
            return glob
    return None


def _spellings(glob: str) -> list[str]:
    """Each choice of `{a,b}`, and an absolute glob also with its symlinks resolved."""
    choice = re.search(r"\{([^{}]*,[^{}]*)\}", glob) if glob.count("{") <= MAX_BRACES else None
    if choice:
        before, after = glob[: choice.start()], glob[choice.end() :]
        return [each for word in choice[1].split(",") for each in _spellings(before + word + after)]
    if os.path.isabs(glob) and glob.isprintable():
        folder, name = os.path.split(glob)
        return [glob, Path(os.path.realpath(folder), name).as_posix()]
    return [glob]


def _matches(parts: list[str], names: list[str]) -> bool:
    """The glob must cover the whole absolute path, so a bare name matches nothing."""
    reached = {0}
    for part in parts:
        if part == "**" and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if names[at:] and fnmatchcase(names[at], part)}
    return len(names) in reached
