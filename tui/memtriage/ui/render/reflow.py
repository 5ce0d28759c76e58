"""Tell the line breaks that an editor made from those that the writer meant."""

import re
from unicodedata import east_asian_width, name

from markdown_it.token import Token
from rich.cells import cell_len

_NARROWEST_WRAP = 50  # cells; a line that had room for the next word was ended on purpose
_OWN_LINE = re.compile(r"[|<•·→$@]|\[[^]]+\]:|[^\s:：]{1,20}(?:: |：)|\d+[.)] ")
_TABLE_RULE = re.compile(r"[-: ]*\|[-:| ]*")


def reflow(tokens: list[Token]) -> None:
    """Join the wrapped lines of one paragraph, and make its other line breaks hard ones."""
    lines: list[list[Token]] = [[]]
    breaks = []
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            breaks.append(token)
            lines.append([])
        elif token.content or token.type != "text":
            lines[-1].append(token)
    texts = ["".join(token.content for token in line) for line in lines]
    is_table = any(map(_TABLE_RULE.fullmatch, texts))
    for token, before, after, line in zip(breaks, texts, texts[1:], lines[1:], strict=False):
        is_wrapped = not is_table and not _opens_with_label(line) and _is_wrapped(before, after)
        if token.type == "softbreak" and is_wrapped:
            needs_space = not (_is_unspaced(before[-1]) and _is_unspaced(after[0]))
            token.type, token.tag, token.content = "text", "", " " if needs_space else ""
        else:
            token.type = "hardbreak"


def _opens_with_label(line: list[Token]) -> bool:
    """As in **Why:** and **Why**: alike."""
    if not line or line[0].type != "strong_open":
        return False
    end = next((at for at, token in enumerate(line) if token.type == "strong_close"), 0)
    last, following = line[end - 1].content, "".join(token.content for token in line[end:])
    return last.endswith((":", "：")) or following.startswith((":", "："))


def _is_wrapped(before: str, after: str) -> bool:
    if not before or not after or before.startswith("|") or _OWN_LINE.match(after):
        return False
    next_word = after[0] if _is_unspaced(after[0]) else after.partition(" ")[0]
    return cell_len(f"{before} {next_word}") > _NARROWEST_WRAP


def _is_unspaced(character: str) -> bool:
    """Chinese and Japanese put no space between words. Korean does."""
    return east_asian_width(character) in ("W", "F") and "HANGUL" not in name(character, "")
