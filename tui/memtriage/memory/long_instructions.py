"""The instruction files that are long, and the sections in which their text can move."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.caching import per_document
from memtriage.base.errors import Refusal
from memtriage.claude.instructions import INSTRUCTION_NAMES, always_loads, folder_governed_by
from memtriage.claude.places import Area, Places, inside
from memtriage.claude.tokens import estimate_tokens
from memtriage.files.document import Document
from memtriage.files.sections import enclosures, sections
from memtriage.markdown.anchors import anchors_of
from memtriage.markdown.blocks import Block
from memtriage.markdown.plain import clip, plain, slug
from memtriage.memory.model import Memory

ADVISED_LINES = 200  # by Claude Code's manual
LONG_LINES = 250
POINTERS_HEADING = "Read when needed"


@dataclass(frozen=True)
class Destination:
    """A rule file if it has globs, and otherwise the bank."""

    bank_file: str = ""  # a core file's name without .md; by default the one that fits
    globs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"rule for {', '.join(self.globs)}" if self.globs else self.bank_file or "bank"


class InstructionSection(NamedTuple):
    """A heading, with the tags and comments that lead up to it, and the text up to the next one."""

    number: int  # from 1
    anchor: str
    title: str  # on one line, without secrets
    heading: Block
    rows: range
    above: tuple[int, ...]  # the numbers of the sections that it stands in, the outermost first
    is_container: bool  # It has subsections, and no text of its own.
    tokens: int

    @property
    def outermost(self) -> int:
        """The number of the outermost section that it stands in, or else its own."""
        return self.above[0] if self.above else self.number


@per_document
def movable_sections(document: Document) -> list[InstructionSection]:
    """All but the file's title, the text before its first section, and the pointers."""
    headed = [(each.heading, each) for each in sections(document, 6) if each.heading]
    levels = [heading.level for heading, _ in headed]
    is_bare = levels[:2] == [1, 1] and not headed[0][1].blocks
    has_title = is_bare or (
        levels[:1] == [1] and (levels.count(1) == 1 or headed[0][0].text == document.path.name)
    )
    anchors = anchors_of(heading for heading, _ in headed)
    starts = [*_first_rows(document), len(document.lines)]
    found: list[InstructionSection] = []
    chain: list[InstructionSection] = []
    for position, (heading, section) in enumerate(headed):
        chain = [outer for outer in chain if outer.heading.level < heading.level]
        if (has_title and position == 0) or heading.text == POINTERS_HEADING:
            continue
        has_subsections = position + 1 < len(levels) and levels[position + 1] > heading.level
        rows = range(starts[position], starts[position + 1])
        own = (block for block in section.blocks if block.rows.start in rows)
        is_empty = rows.start == heading.rows.start and all(b.kind == "ruler" for b in own)
        found.append(
            InstructionSection(
                len(found) + 1,
                anchors[position],
                clip(plain(document.redact(heading.text)), 80),
                heading,
                rows,
                tuple(outer.number for outer in chain),
                has_subsections and is_empty,
                estimate_tokens(document.slice(rows)),
            )
        )
        chain.append(found[-1])
    return found


def _first_rows(document: Document) -> list[int]:
    """For each heading. A comment directly above it, or a tag that opens before it, is its own."""
    opening = {row for each in enclosures(document) for row in each.opening}
    closing = {each.closing for each in enclosures(document)}
    found = []
    for above, section in pairwise([None, *sections(document, 6)]):
        if not section or not section.heading:
            continue
        row = section.rows.start
        for block in reversed(above.blocks if above else ()):
            start = block.rows.start
            is_apart = start == 0 or not document.lines[start - 1].strip()
            is_remark = block.kind == "comment" and start not in closing and is_apart
            if not (opening.issuperset(block.rows) or (is_remark and block.rows.stop == row)):
                break
            row = start
        found.append(row)
    return found


def with_subsections(document: Document, section: InstructionSection) -> list[InstructionSection]:
    return [section, *(s for s in movable_sections(document) if section.number in s.above)]


def tokens_with_subsections(document: Document, section: InstructionSection) -> int:
    return sum(each.tokens for each in with_subsections(document, section))


def section_table(document: Document, proposed: Mapping[int, Destination]) -> list[str]:
    lines = ["   #  tokens  section"]
    for each in movable_sections(document):
        tokens = tokens_with_subsections(document, each)
        to = f"  → {proposed[each.number]}" if each.number in proposed else ""
        lines.append(f"{each.number:4} {tokens:7,}  {'  ' * len(each.above)}{each.title}{to}")
    return lines


def sections_named(document: Document, name: str) -> list[InstructionSection]:
    """The sections with this number, with this anchor after a #, or with this heading."""
    known = movable_sections(document)
    found = [each for each in known if name in (str(each.number), f"#{each.anchor}")]
    if not found and (words := slug(name, len(name))):
        found = [each for each in known if slug(each.heading.text, len(each.heading.text)) == words]
    return found


def section_named(document: Document, name: str) -> InstructionSection:
    found = sections_named(document, name)
    if len(found) == 1:
        return found[0]
    if found:
        numbers = ", ".join(str(each.number) for each in found)
        raise Refusal(f"Several sections are called “{name}”. Give a number: {numbers}.")
    raise Refusal(f"{document.path.name} has no section “{name}” that can move.")


def rules_root(places: Places, path: Path) -> Path | None:
    """The folder that a file's globs start from. None for the user's own file."""
    if inside(path, places.config):
        return None
    return folder_governed_by(path) if path.name in INSTRUCTION_NAMES else places.project


def why_not_slimmed(memory: Memory, document: Document) -> str | None:
    places, path = memory.places, document.path
    if memory.area_of(path) is not Area.RULES:
        return "it is a part of the memory or of the bank"
    if not always_loads(document):
        return "it has `paths:`, so it does not load at every start"
    if not inside(path, places.config) and not (places.project and inside(path, places.project)):
        return "it lies outside this project, and others may load it too"
    return None


def long_files(memory: Memory) -> list[Document]:
    documents = (memory.documents.get(path) for path in sorted(memory.rule_files))
    return [
        document
        for document in documents
        if document and len(document.lines) > LONG_LINES and not why_not_slimmed(memory, document)
    ]


def instruction_file(memory: Memory, name: str) -> Document:
    """The instruction file that a person means: by its id, or by any path that leads to it."""
    known = {memory.places.name_of(path): path for path in sorted(memory.rule_files)}
    real = os.path.realpath(os.path.expanduser(name))
    same = (path for path in known.values() if os.path.realpath(path) == real)
    path = next(same, None) or known.get(normalize("NFC", name))
    if not path:
        for unreadable, cause in memory.unreadable.items():
            if os.path.realpath(unreadable) == real:
                raise Refusal(f"{name} cannot be read: {cause}.")
        others = f"These do: {', '.join(known)}." if known else "No instruction file does."
        raise Refusal(
            f"{name} is not an instruction file that loads here. "
            f"{others} Without a file, `slim` shortens MEMORY.md."
        )
    document = memory.documents[path]
    if reason := why_not_slimmed(memory, document):
        raise Refusal(f"{name} cannot be slimmed: {reason}.")
    return document
