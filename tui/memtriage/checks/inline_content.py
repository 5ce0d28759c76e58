"""Content in MEMORY.md, where there should be pointers."""

from collections.abc import Iterator
from typing import NamedTuple

from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Slim
from memtriage.memory.entry import Entry, Kind
from memtriage.memory.model import Memory
from memtriage.memory.outline import Section
from memtriage.text.plain import count

POINTER_SIZE = 200  # characters
FEW_REMARKS = 5  # lines among the pointers of one section
MANY_LINES = 10


class Content(NamedTuple):
    """The blocks in one section of the index."""

    section: Section
    blocks: list[Entry]

    @property
    def lines(self) -> int:
        return sum(map(content_lines, self.blocks))

    @property
    def is_whole(self) -> bool:
        """Whether the section holds nothing else, so that its heading leaves with it."""
        return bool(self.section.heading) and self.blocks[0].line - 1 == self.section.rows.start


def content_lines(entry: Entry) -> int:
    return sum(1 for line in entry.body.split("\n") if line.strip() and not line.startswith("#"))


def outweighs_a_pointer(entry: Entry) -> bool:
    return content_lines(entry) > 2 or len(entry.body) > 1.5 * POINTER_SIZE


def misplaced(memory: Memory, *, is_full: bool = False) -> list[Content]:
    """The content that belongs in memos. Short sections may stay while they are few."""
    entries = memory.entries_of(memory.index) if memory.index else ()
    starts = {entry.line - 1: entry for entry in entries if entry.kind is Kind.BLOCK}
    found = [
        Content(section, blocks)
        for section in memory.index_sections
        if (blocks := [starts[row] for row in section.rows if row in starts])
    ]
    is_crowded = is_full or sum(each.lines for each in found if each.is_whole) >= MANY_LINES
    return [
        each
        for each in found
        if any(map(outweighs_a_pointer, each.blocks))
        or each.lines > FEW_REMARKS
        or (is_crowded and each.is_whole)
    ]


def check(memory: Memory) -> Iterator[Finding]:
    """One finding for all blocks, as one change mends them all."""
    blocks = [block for content in misplaced(memory) for block in content.blocks]
    if lines := sum(map(content_lines, blocks)):
        yield Finding(
            "inline-content",
            Severity.WARNING if lines >= MANY_LINES else Severity.HINT,
            tuple(block.id for block in blocks),
            f"MEMORY.md holds {count(lines, 'line')} of content in {count(len(blocks), 'block')}. "
            "Content is loaded at every start, needed or not, and takes the room of pointers.",
            tuple(f"line {b.line}: {b.title} ({count(content_lines(b), 'line')})" for b in blocks),
            fixes=(Fix("Slim the index: move the content into memos", Slim()),),
            confidence=0.6 if lines >= MANY_LINES else 0.3,
        )
