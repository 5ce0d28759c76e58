"""Give whole blocks the shape that their new place needs: a list item, or another heading level."""

import re
from collections.abc import Callable
from textwrap import indent

from memtriage.markdown.blocks import Block, parse

# For text that the parser has already read as an item. From five spaces on, the content is code.
_MARKER = re.compile(r"([ \t]*)(\d*)([-*+.)])( {1,4}(?! )|[ \t]?)")


def marker_of(item: str, later: int = 0) -> str:
    """The indent and the bullet or number of an item, or of the one so many places later."""
    match = _MARKER.match(item)
    assert match
    margin, number, sign, gap = match.groups()
    return f"{margin}{int(number) + later if number and later else number}{sign}{gap}"


def item_content(item: str) -> str:
    """The blocks of an item, at the left margin."""
    marker = marker_of(item)
    width = len(marker.expandtabs(4))
    return re.sub(rf"\n(?: {{1,{width}}}|\t)", "\n", item[len(marker) :])


def as_item(content: str, marker: str) -> str:
    marker = marker if marker[-1].isspace() else f"{marker} "
    first, newline, rest = content.partition("\n")
    return marker + first + newline + indent(rest, " " * len(marker.expandtabs(4)))


def shifted(text: str, level: int) -> str:
    """With its highest headings at this level, and the others as far below them as they were."""
    blocks = parse(text)
    shift = level - min((block.level for block in blocks if block.level), default=level)

    def written(heading: Block) -> str:
        new_level = heading.level + shift
        title = " ".join(heading.text.split())
        return f"{'#' * new_level} {title}" if new_level <= 6 else _in_bold(heading)

    return _with_headings(text, blocks, written) if shift else text


def without_headings(text: str) -> str:
    """With lines in bold in their place, for where a heading would take in the text after it."""
    return _with_headings(text, parse(text), _in_bold)


def _with_headings(text: str, blocks: tuple[Block, ...], written: Callable[[Block], str]) -> str:
    lines = text.split("\n")
    for block in reversed(blocks):
        if block.kind == "heading":
            line, start, stop = written(block), block.rows.start, block.rows.stop
            # Unlike a heading, a line in bold would join a paragraph next to it.
            is_bold = not line.startswith("#")
            above = [""] if is_bold and start and lines[start - 1].strip() else []
            below = [""] if is_bold and stop < len(lines) and lines[stop].strip() else []
            lines[start:stop] = [*above, line, *below]
    return "\n".join(lines)


def _in_bold(heading: Block) -> str:
    return "**" + " ".join(heading.text.split()).replace("**", "") + "**"
