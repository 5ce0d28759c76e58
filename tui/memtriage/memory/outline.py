"""The block structure of a Markdown file."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from memtriage.memory.document import Document

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BlockKind = Literal["heading", "item", "comment", "ruler", "text"]
_PLAIN_HEADING = re.compile(r"(#{1,6}) +([^\s#][^#]*)")


@dataclass(frozen=True)
class Block:
    """A top-level block. Each item of a list is one."""

    kind: BlockKind
    rows: range
    level: int = 0
    title: str = ""


@dataclass(frozen=True)
class Section:
    heading: Block | None
    blocks: tuple[Block, ...]
    rows: range  # from the heading to the next section, with the blank lines before that

    @property
    def title(self) -> str:
        return self.heading.title if self.heading else ""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])


def outline(document: Document, hidden: Container[int] = ()) -> list[Block]:
    """The blocks of the body. Hidden rows are read as blank."""
    first = document.body_row
    lines = [
        "" if row < first or row in hidden else line.rstrip("\r\n").replace("\r", " ")
        for row, line in enumerate(document.lines)
    ]
    # That is all that is left of most indexes without their pointers, and it needs no parser.
    filled = {row: _PLAIN_HEADING.fullmatch(line) for row, line in enumerate(lines) if line}
    if all(filled.values()):
        return [
            Block("heading", range(row, row + 1), len(match[1]), match[2].rstrip(" \t"))
            for row, match in filled.items()
            if match
        ]
    return _parsed(lines)


def _parsed(lines: list[str]) -> list[Block]:
    tokens = _parser().parse("\n".join(lines).removeprefix("\ufeff") + "\n")
    blocks = []
    for position, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if not token.map or not (is_item or (token.level == 0 and "_list_" not in token.type)):
            continue
        start, stop = token.map[0], min(token.map[1], len(lines))
        while stop > start + 1 and not lines[stop - 1].strip():
            stop -= 1
        rows = range(start, stop)
        if token.type == "heading_open":
            blocks.append(Block("heading", rows, int(token.tag[1]), tokens[position + 1].content))
        elif token.type == "html_block" and re.match(r"\s*<!--", token.content):
            blocks.append(Block("comment", rows))
        elif token.type == "hr":
            blocks.append(Block("ruler", rows))
        else:
            blocks.append(Block("item" if is_item else "text", rows))
    return blocks


def sections(document: Document, depth: int, hidden: Container[int] = ()) -> list[Section]:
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


def headings(document: Document) -> list[Block]:
    return [block for block in outline(document) if block.kind == "heading"]


def headings_above(document: Document, row: int) -> list[Block]:
    """The headings whose sections hold a row, the outermost first."""
    chain: list[Block] = []
    for heading in headings(document):
        if heading.rows.start <= row:
            chain = [*(outer for outer in chain if outer.level < heading.level), heading]
    return chain
