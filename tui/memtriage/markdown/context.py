"""What stands above a block and decides what the block means."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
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
    def above(self) -> list[Block]:
        """The headings and lead-ins, in the order of the text."""
        return sorted((*self.headings, *self.lead_ins), key=lambda block: block.rows.start)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (*self.above, *self.parents)

    @property
    def labels(self) -> tuple[str, ...]:
        """The text of the headings, lead-ins and parents, each on one line."""
        return tuple(" ".join(block.text.split()) for block in self.blocks if block.text)


class Contexts:
    """The context of every block of a text, worked out in one pass."""

    def __init__(self, blocks: Sequence[Block], paths: tuple[str, ...] = ()) -> None:
        self._blocks = blocks
        self._paths = paths
        self._above = list(zip(_headings(blocks), _lead_ins(blocks), strict=True))

    def at(self, row: int) -> Context:
        """The context of the innermost item, or else the outermost block, that holds a row."""
        position = bisect_right(self._blocks, row, key=lambda block: block.rows.start) - 1
        if position < 0:
            return Context(paths=self._paths)
        parents = []
        inner = self._blocks[position]
        while child := next(
            (c for c in inner.children if c.kind == "item" and row in c.rows), None
        ):
            if inner.kind == "item":
                parents.append(inner)
            inner = child
        return Context(*self._above[position], tuple(parents), self._paths)


def is_caption(block: Block) -> bool:
    """Whether a paragraph or an item says that it introduces what follows: by a colon, or bold."""
    if block.kind not in ("paragraph", "item"):
        return False
    return bool(_BOLD_LINE.fullmatch(block.text) or _ENDS_IN_COLON.search(block.text))


def _headings(blocks: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
    """The headings above each block."""
    above: tuple[Block, ...] = ()
    for block in blocks:
        if block.kind == "heading":
            above = tuple(heading for heading in above if heading.level < block.level)
        yield above
        if block.kind == "heading":
            above += (block,)


def _lead_ins(blocks: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
    """Any paragraph above a list, a table or code introduces it, in whatever language."""
    bold: tuple[Block, ...] = ()
    paragraph: tuple[Block, ...] = ()
    is_announced = False
    for block in blocks:
        if block.kind == "heading" or is_bold_line(block):
            yield ()
            bold, paragraph = (() if block.kind == "heading" else (block,)), ()
        else:
            yield bold + paragraph if block.kind != "paragraph" or is_announced else bold
            if block.kind == "paragraph":
                paragraph = (block,)
            elif block.kind == "ruler":
                bold = paragraph = ()
        is_announced = block.kind == "paragraph" and bool(_ENDS_IN_COLON.search(block.text))


def is_bold_line(block: Block) -> bool:
    """People use a line in bold as a small heading."""
    return block.kind == "paragraph" and bool(_BOLD_LINE.fullmatch(block.text))
