"""Content in MEMORY.md, where there should be pointers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.display import count
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.files.sections import Section
from memtriage.intents import Slim
from memtriage.judge.reading.entry_verdicts import reading_on
from memtriage.markdown.blocks import Block
from memtriage.markdown.context import is_caption
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

CHECK = Check(
    name="inline-content",
    rank=160,
    severity="hint",
    finds="Content in `MEMORY.md`, where pointers belong",
    fixes="Slim",
)


POINTER_SIZE = 200  # characters
FEW_REMARKS = 5  # lines among the pointers of one section
MANY_LINES = 10
HEADING_LINES = 3  # with the blank lines around it
SHORT_RULE_LINES = 8
SHORT_RULE_SIZE = 800  # characters
_PRIORITY = re.compile(
    r"\b(?:(?:top|highest|first)[ -]priority|non-negotiables?|must[ -](?:follow|read)"
    r"|(?:critical|golden|hard|absolute|mandatory|most important) rules?)\b"
    r"|최우선|(?:절대|필수) ?(?:규칙|룰|원칙)|最優先|最重要|絶対(?:ルール|厳守)"
    r"|最高优先|最高優先|铁律|鐵律",
    re.IGNORECASE,
)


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


def _tied_to_pointers(memory: Memory) -> set[int]:
    """The rows that must stay with a pointer: its own block, its fellow steps and its lead-ins."""
    assert memory.index
    index, tied = memory.index, set[int]()
    for _, run in groupby(index.blocks, key=_list_start):
        blocks = list(run)
        pointing = [b for b in blocks if not memory.pointer_rows.isdisjoint(b.rows)]
        if not pointing:
            continue
        lead_ins = [
            block
            for block in index.context_at(blocks[0].rows.start).lead_ins
            if is_caption(block) or len(block.text) <= POINTER_SIZE
        ]
        lead_ins += [b for each in lead_ins for b in index.context_at(each.rows.start).lead_ins]
        for block in (*(blocks if blocks[0].is_step else pointing), *lead_ins):
            tied.update(block.rows)
    return tied


def _list_start(block: Block) -> int:
    return block.rows.start if block.list_row is None else block.list_row


def _without(entry: Entry, tied: set[int]) -> Iterator[Entry]:
    """The runs of an entry's rows that are free to leave."""
    if tied.isdisjoint(entry.rows or ()):
        yield entry
        return
    lines = entry.document.lines
    for is_tied, run in groupby(entry.rows or (), key=tied.__contains__):
        if not is_tied and (rows := [row for row in run if lines[row].strip()]):
            yield replace(entry, rows=range(rows[0], rows[-1] + 1), cache={})


def _is_needed_at_start(memory: Memory, content: Content) -> bool:
    """Whether content is short, and its heading or a reading says that it must always load."""
    size = sum(len(block.body) for block in content.blocks)
    if content.lines > SHORT_RULE_LINES or size > SHORT_RULE_SIZE:
        return False
    if content.is_whole and _PRIORITY.search(normalize("NFC", content.section.title)):
        return True
    readings = (reading_on(memory, block, "placement") for block in content.blocks)
    return any(r and r.placement and r.placement.tier is Tier.INDEX for r in readings)


def _is_shorter_than_its_pointers(memory: Memory, content: Content) -> bool:
    """Memos two hops away, as in a folder that the content names, would each need a pointer."""
    rows = {row for block in content.blocks for row in block.rows or ()}
    routes = memory.graph.routes
    reached = (routes[path] for path in memory.graph.memos if path in routes)
    distant = sum(route.hops == 2 and route.order[0] in rows for route in reached)
    return distant > 0 and 1 + distant + HEADING_LINES >= content.lines


def misplaced(memory: Memory, *, is_full: bool = False) -> list[Content]:
    """The content that belongs in memos. Short sections may stay while they are few."""
    entries = memory.entries_of(memory.index) if memory.index else ()
    content = [entry for entry in entries if entry.kind is Kind.BLOCK]
    if not content:
        return []
    tied = _tied_to_pointers(memory)
    starts = {piece.line - 1: piece for entry in content for piece in _without(entry, tied)}
    found = [
        Content(section, blocks)
        for section in memory.index_sections
        if (blocks := [starts[row] for row in section.rows if row in starts])
    ]
    found = [
        each
        for each in found
        if not _is_needed_at_start(memory, each) and not _is_shorter_than_its_pointers(memory, each)
    ]
    is_crowded = is_full or sum(each.lines for each in found if each.is_whole) >= MANY_LINES
    return [
        each
        for each in found
        if any(map(outweighs_a_pointer, each.blocks))
        or each.lines > FEW_REMARKS
        or (is_crowded and each.is_whole)
    ]


def check(inputs: Inputs) -> Iterator[Finding]:
    """One finding for all blocks, as one change mends them all."""
    blocks = [block for content in misplaced(inputs.memory) for block in content.blocks]
    if lines := sum(map(content_lines, blocks)):
        yield Finding(
            CHECK.name,
            Severity.HINT,
            tuple(dict.fromkeys(block.id for block in blocks)),
            f"MEMORY.md holds {count(lines, 'line')} of content in {count(len(blocks), 'block')}. "
            "Would that be better in memos? "
            "Content is loaded at every start, needed or not, and takes the room of pointers.",
            tuple(f"line {b.line}: {b.title} ({count(content_lines(b), 'line')})" for b in blocks),
            fixes=(Fix("Slim the index: move the content into memos", Slim()),),
            confidence=0.6 if lines >= MANY_LINES else 0.3,
        )
