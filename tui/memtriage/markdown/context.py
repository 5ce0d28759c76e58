"""What stands above a block and decides what the block means."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from memtriage.markdown.blocks import Block

_BOLD_LINE = re.compile(r"[^\w*]{0,4}(\*\*|__)[^*\n]+\1[:：]?")
_ENDS_IN_COLON = re.compile(r"[:：][*_]*\Z")


class Context(NamedTuple):
    """Each part is ordered from the outermost to the nearest."""

    headings: tuple[Block, ...] = ()
    lead_ins: tuple[Block, ...] = ()  # a line in bold, and the paragraph that introduces it
    parents: tuple[Block, ...] = ()  # the items that it is nested in
    paths: tuple[str, ...] = ()  # from the `paths:` of its file

    @property
    def labels(self) -> tuple[str, ...]:
        """The text of the headings, lead-ins and parents, each on one line."""
        blocks = (*self.headings, *self.lead_ins, *self.parents)
        return tuple(" ".join(block.text.split()) for block in blocks if block.text)


def context_at(blocks: Sequence[Block], row: int, paths: tuple[str, ...] = ()) -> Context:
    """The context of the innermost item, or else the outermost block, that holds a row."""
    position = _position_of(blocks, row)
    if position < 0:
        return Context(paths=paths)
    block = blocks[position]
    parents = []
    inner = block
    while child := next((c for c in inner.children if c.kind == "item" and row in c.rows), None):
        if inner.kind == "item":
            parents.append(inner)
        inner = child
    return Context(_headings(blocks, position), _lead_ins(blocks, position), tuple(parents), paths)


def is_caption(block: Block) -> bool:
    """Whether a paragraph or an item says that it introduces what follows: by a colon, or bold."""
    if block.kind not in ("paragraph", "item"):
        return False
    return bool(_BOLD_LINE.fullmatch(block.text) or _ENDS_IN_COLON.search(block.text))


def _position_of(blocks: Sequence[Block], row: int) -> int:
    return bisect_right(blocks, row, key=lambda block: block.rows.start) - 1


def _headings(blocks: Sequence[Block], position: int) -> tuple[Block, ...]:
    headings: list[Block] = []
    level = blocks[position].level or 7
    for index in range(position - 1, -1, -1):
        if 0 < blocks[index].level < level:
            headings.insert(0, blocks[index])
            level = blocks[index].level
            if level == 1:
                break
    return tuple(headings)


def _lead_ins(blocks: Sequence[Block], position: int) -> tuple[Block, ...]:
    """Any paragraph above a list, a table or code introduces it, in whatever language."""
    block = blocks[position]
    if block.kind == "heading" or is_bold_line(block):
        return ()
    found: list[Block] = []
    is_nearest = True
    for index in range(position - 1, -1, -1):
        above = blocks[index]
        if above.kind in ("heading", "ruler"):
            break
        if is_bold_line(above):
            return (above, *found)
        if above.kind == "paragraph" and is_nearest:
            is_nearest = False
            is_announced = index == position - 1 and _ENDS_IN_COLON.search(above.text)
            if block.kind != "paragraph" or is_announced:
                found.append(above)
    return tuple(found)


def is_bold_line(block: Block) -> bool:
    """People use a line in bold as a small heading."""
    return block.kind == "paragraph" and bool(_BOLD_LINE.fullmatch(block.text))
