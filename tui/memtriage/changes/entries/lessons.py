"""Where a memo can be cut into lessons that stand by themselves."""

import re
from itertools import groupby

from memtriage.base.errors import Refusal
from memtriage.changes.editing import definitions
from memtriage.files.document import Document
from memtriage.files.sections import sections
from memtriage.markdown.blocks import Block
from memtriage.markdown.context import is_caption
from memtriage.memory.entry import Entry, Kind

_NUMBERED = re.compile(r"(\D{0,12}?)(\d{1,3})(?!\d)")


def lessons_of(whole: Entry) -> list[list[Block]]:
    """The sections of the highest level that has two or, with none, the items of its lists."""
    document = whole.document
    found = _sections(document, 2)
    if len(found) < 2 and whole.kind is not Kind.CATCH_ALL:
        found = _sections(document, 3)
    found = _items(document) if len(found) < 2 else _with_steps_joined(found)
    if len(found) > 1:
        return found
    if found and (found[0][0].is_step or found[0][0].level):
        raise Refusal(f"{whole.id} is a series of numbered steps, which must stay together.")
    raise Refusal(f"{whole.id} has no two sections, and is no list, to split it at.")


def _sections(document: Document, level: int) -> list[list[Block]]:
    found = []
    for section in sections(document, level):
        blocks = list(section.blocks)
        while blocks and blocks[-1].kind == "ruler":
            blocks.pop()
        if section.heading and section.heading.level == level and blocks:
            found.append([section.heading, *blocks])
    return found


def _with_steps_joined(found: list[list[Block]]) -> list[list[Block]]:
    """Neighbouring headings that count up after the same word, as in "Step 1", are one lesson."""
    joined: list[list[Block]] = []
    expected = None
    for blocks in found:
        match = _NUMBERED.match(blocks[0].text)
        if match and (match[1], int(match[2])) == expected:
            joined[-1] += blocks
        else:
            joined.append(blocks)
        expected = (match[1], int(match[2]) + 1) if match else None
    return joined


def _items(document: Document) -> list[list[Block]]:
    """Each item with the code, tables and quotes below it. A text that is mostly prose has none."""
    found: list[list[Block]] = []
    others = 0
    blocks = [b for b in document.blocks if not definitions.only_defines(document.slice(b.rows))]
    for is_divider, run in groupby(blocks, key=lambda block: block.kind in ("heading", "ruler")):
        members = [] if is_divider else list(run)
        steps = [position for position, block in enumerate(members) if block.is_step]
        is_open = False
        for position, block in enumerate(members):
            is_among_steps = bool(steps) and steps[0] < position <= steps[-1]
            if is_among_steps or (is_open and block.kind not in ("item", "paragraph")):
                found[-1].append(block)
                continue
            is_open = block.kind == "item"
            if is_open:
                found.append([block])
            elif block.kind != "comment" and not is_caption(block):
                others += 1
    return found if others < 2 else []
