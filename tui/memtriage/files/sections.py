"""The sections of a Markdown file."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memtriage.base.caching import per_document
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.enclosures import Enclosure, find_enclosures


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


@per_document
def enclosures(document: Document) -> list[Enclosure]:
    """Those that hold a heading, and so reach into more than one section."""
    found = find_enclosures(document.text)
    starts = [heading.rows.start for heading in headings(document)] if found else []
    return [
        each
        for each in found
        if bisect_left(starts, each.opening.start) < bisect_left(starts, each.closing)
    ]


@per_document
def _edge_rows(document: Document) -> set[int]:
    return {row for each in enclosures(document) for row in (*each.opening, each.closing)}


def without_last_edges(document: Document, blocks: Sequence[Block]) -> tuple[Block, ...]:
    """These blocks, less those at their end that only open or close one of the `enclosures`."""
    edges, end = _edge_rows(document), len(blocks)
    while edges and end and edges.issuperset(blocks[end - 1].rows):
        end -= 1
    return tuple(blocks[:end])
