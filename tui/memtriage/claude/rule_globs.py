"""Check the globs that go into a rule's `paths:`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from memtriage.base.errors import Refusal

MAX_LENGTH = 200
MAX_ALTERNATIVES = 100
_BRACES = r"\{([^{}]*)\}"


def checked_globs(globs: Iterable[str]) -> tuple[str, ...]:
    """The globs without a leading ./ and without repeats. Each must name a part of the tree."""
    found = tuple(dict.fromkeys(glob.strip().removeprefix("./") for glob in globs))
    for glob in found:
        if not glob or len(glob) > MAX_LENGTH or not glob.isprintable():
            raise Refusal(
                f"A pattern is one line of up to {MAX_LENGTH} characters, such as src/**/*.ts."
            )
        for each in _expanded(glob):
            path = PureWindowsPath(each)  # It knows both kinds of separator, and drives.
            if path.anchor or each.startswith("~/") or ".." in path.parts:
                raise Refusal(f"Write {glob} from the project's root, as in src/**/*.ts.")
            if set(each) & set("{},`"):
                raise Refusal(f"{glob} has a stray brace, comma or backtick.")
            if not re.search(r"\w", re.sub(r"\[[^]]*\]", "", each)):
                raise Refusal(f"{glob} matches every file. A rule for all files needs no pattern.")
    if found and all(glob.startswith("!") for glob in found):
        raise Refusal("These patterns only leave files out. Add one that names files.")
    return found


def matches_a_file(folder: Path, globs: Iterable[str]) -> bool:
    """As in .gitignore, a glob without a slash matches at any depth.

    The client first takes off a final `/**`, and ignores letter case.
    """
    for glob in (each for written in globs for each in _expanded(written)):
        each = glob.removesuffix("/**").rstrip("/")
        if glob.startswith("!") or {"", ".", ".."} & set(each.removeprefix("/").split("/")):
            continue
        pattern = re.sub(r"(?<=[^/])\*{2,}|\*{2,}(?=[^/])", "*", each.removeprefix("/"))
        pattern = re.sub(r"\\(.)", r"[\1]", pattern)  # pathlib knows no backslash escapes.
        pattern = re.sub(r"(\[[^]]*\])|[A-Za-z]", _either_case, pattern)
        with suppress(OSError, NotImplementedError):  # a name that is too long, or has a drive
            if any(folder.glob(pattern if "/" in each else f"**/{pattern}")):
                return True
    return False


def _either_case(letter_or_set: re.Match[str]) -> str:
    return letter_or_set[1] or f"[{letter_or_set[0]}{letter_or_set[0].swapcase()}]"


def no_match_sentence(globs: Iterable[str]) -> str:
    return f"No file matches {', '.join(globs)} yet, so that rule cannot load."


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    waiting = [glob]
    found: list[str] = []
    while waiting:
        if len(waiting) + len(found) > MAX_ALTERNATIVES:
            raise Refusal(f"{glob} has more than {MAX_ALTERNATIVES} alternatives.")
        each = waiting.pop()
        if match := re.search(_BRACES, each):
            before, after = each[: match.start()], each[match.end() :]
            waiting += [before + choice + after for choice in match[1].split(",")]
        else:
            found.append(each)
    return found
