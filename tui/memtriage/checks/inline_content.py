"""Content in MEMORY.md, where there should be pointers."""

from collections.abc import Iterator

from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Slim
from memtriage.memory.entry import Entry, Kind
from memtriage.memory.model import Memory
from memtriage.text.plain import count

POINTER_SIZE = 200  # characters
MANY_LINES = 10


def content_lines(entry: Entry) -> int:
    return sum(1 for line in entry.body.split("\n") if line.strip() and not line.startswith("#"))


def outweighs_a_pointer(entry: Entry) -> bool:
    return content_lines(entry) > 2 or len(entry.body) > 1.5 * POINTER_SIZE


def check(memory: Memory) -> Iterator[Finding]:
    """One finding for all blocks, as one change mends them all."""
    entries = memory.entries_of(memory.index) if memory.index else ()
    blocks = [e for e in entries if e.kind is Kind.BLOCK and outweighs_a_pointer(e)]
    if lines := sum(map(content_lines, blocks)):
        yield Finding(
            "inline-content",
            Severity.WARNING if lines >= MANY_LINES else Severity.HINT,
            tuple(block.id for block in blocks),
            f"MEMORY.md holds {count(lines, 'line')} of content in {count(len(blocks), 'block')}. "
            "They are loaded at every start, needed or not, and take the room of pointers.",
            tuple(f"line {b.line}: {b.title} ({count(content_lines(b), 'line')})" for b in blocks),
            fixes=(Fix("Slim the index: move the content into memos", Slim()),),
        )
