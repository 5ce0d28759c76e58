"""The sections of a Markdown file."""

from collections.abc import Collection
from typing import NamedTuple

from memtriage.base.caching import per_document
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block, parse


class Section(NamedTuple):
    heading: Block | None
    blocks: tuple[Block, ...]
    rows: range  # from the heading to the next section, with the blank lines before that

    @property
    def title(self) -> str:
        return self.heading.text if self.heading else ""


def outline(document: Document, hidden: Collection[int] = ()) -> tuple[Block, ...]:
    """The blocks of the body. Hidden rows are read as blank."""
    if not hidden:
        return document.blocks
    return parse(document.text, {*range(document.body_row), *hidden})


def sections(document: Document, depth: int, hidden: Collection[int] = ()) -> list[Section]:
    """The body cut at each heading down to this level. The first section may have no heading."""
    found = []
    heading: Block | None = None
    blocks: list[Block] = []
    start = document.body_row
    for block in outline(document, hidden):
        if block.kind == "heading" and block.level <= depth:
            if block.rows.start > start:
                found.append(Section(heading, tuple(blocks), range(start, block.rows.start)))
            heading, blocks, start = block, [], block.rows.start
        else:
            blocks.append(block)
    return [*found, Section(heading, tuple(blocks), range(start, len(document.lines)))]


@per_document
def headings(document: Document) -> tuple[Block, ...]:
    return tuple(block for block in outline(document) if block.kind == "heading")


def headings_above(document: Document, row: int) -> list[Block]:
    """The headings whose sections hold a row, the outermost first."""
    chain: list[Block] = []
    for heading in headings(document):
        if heading.rows.start <= row:
            chain = [*(outer for outer in chain if outer.level < heading.level), heading]
    return chain
