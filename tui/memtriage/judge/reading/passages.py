"""Apply a reader's replacements to an entry's masked body, and say what makes a text unusable."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from memtriage.base.display import visible
from memtriage.claude.instructions import import_names
from memtriage.markdown.code import closing_line, without_code
from memtriage.memory.entry import Entry
from memtriage.secrets import MASK, find_secrets

MAX_GROWTH = 10_000  # characters that a rewrite may add
MAX_LINE = 400  # characters of a description, a name or a one-line rule


class Passage(NamedTuple):
    old: str
    new: str


def replaced(body: str, passages: Iterable[Passage]) -> str | None:
    """None unless each old passage stands exactly once in the body, and no two overlap."""
    pieces, position = [], 0
    for old, new in sorted(passages, key=lambda passage: body.find(passage.old)):
        start = body.find(old)
        if not old or start < position or start != body.rfind(old):
            return None
        pieces += [body[position:start], new]
        position = start + len(old)
    return ("".join(pieces) + body[position:]).strip("\n")


def fault_of(entry: Entry, body: str) -> str | None:
    """Why this masked text may not become the entry's body, or None if it may."""
    old_lines, new_lines = entry.body.split("\n"), body.split("\n")
    if not body.strip():
        return "it is empty"
    if len(body) > len(entry.body) + MAX_GROWTH:
        return "it is too long"
    if _with_masks(old_lines) != _with_masks(new_lines):
        return "it changes a line that holds a secret, or adds a mask"
    if _opens_like_frontmatter(body) and not _opens_like_frontmatter(entry.body):
        return "it adds frontmatter"
    if closing_line(body) and not closing_line(entry.body):
        return "it leaves a block of code or a comment open"
    added = "\n".join(Counter(new_lines) - Counter(old_lines))
    return _fault_of_addition(entry.body, body, added)


def fault_of_line(text: str) -> str | None:
    """As `fault_of`, for a description, an index line, a name or a one-line rule."""
    if len(text) > MAX_LINE or "\n" in text:
        return "it is not one short line"
    if MASK[0] * 3 in text:
        return "it has a mask in place of a secret"
    if "<!--" in without_code(text):
        return "it leaves a comment open"
    return _fault_of_addition("", text, text)


def _fault_of_addition(old: str, new: str, added: str) -> str | None:
    hidden = {c for c in set(added) - set(old) if visible(c) != c or c in "\r\ufeff"}
    if hidden or any("\ud800" <= character <= "\udfff" for character in added):
        return "it has a control character"
    if find_secrets(added):
        return "it holds a secret"
    if set(import_names(without_code(new))) - set(import_names(without_code(old))):
        return "it adds an @import"
    return None


def _with_masks(lines: list[str]) -> list[str]:
    return [line for line in lines if MASK[0] * 3 in line]


def _opens_like_frontmatter(body: str) -> bool:
    return body.lstrip().startswith("---")
