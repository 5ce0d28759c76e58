"""A pointer is a line of an index that leads to a memo. This module reads and writes one."""

import re
from dataclasses import dataclass
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing.relink import href, rebased
from memtriage.changes.index import surroundings
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.markdown.blocks import LIST_ITEM, walk
from memtriage.markdown.plain import clip, phrase
from memtriage.markdown.render import labelled
from memtriage.memory.model import Memory
from memtriage.secrets import redact

LABEL_WIDTH = 80
HOOK_WIDTH = 120


@dataclass(frozen=True)
class Pointer:
    """A line that stood in an index, and where."""

    file: Path
    line: str  # with the indented lines that continue it
    heading: str = ""
    above: str = ""  # the item or line before it, and a line end if a blank line came between
    left: str | None = None  # what stayed behind of a line that says more than this pointer
    over: tuple[str, ...] = ()  # its headings, captions and parent items, as written
    after: tuple[str, ...] = ()  # the headings and captions that came next
    twins: int = 0  # how many headings were written like the one that it took along, if several


def pointer_line(title: str, path: Path, hook: str, holder: Path) -> str:
    label = re.sub(r"([][\\])", r"\\\1", clip(title, LABEL_WIDTH))
    hook = phrase(redact(hook), HOOK_WIDTH)
    return f"- [{label}]({href(path, holder)})" + (f" — {hook}" if hook and hook != title else "")


def pointer_spans(draft: Draft, document: Document, rows: list[int]) -> list[range]:
    """Each pointer's row, with the indented rows below it that have no link of their own."""
    linked = targets_by_row(draft.memory, document)
    lines, spans = document.lines, []
    for row in sorted(rows):
        stop = row + 1
        while (
            stop < len(lines)
            and stop not in linked
            and indent_of(lines[stop]) > indent_of(lines[row])
        ):
            stop += 1
        spans.append(range(row, stop))
    return spans


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def is_step(document: Document, row: int) -> bool:
    """Whether a row is a step of a procedure. A numbered list of mere links is no procedure."""
    steps = [block for block in walk(document.blocks) if block.is_step]
    own = next((step for step in steps if step.rows.start == row), None)
    if own is None:
        return False
    is_list_of_links = all(
        step.text.lstrip("*_").startswith("[") for step in steps if step.list_row == own.list_row
    )
    return not is_list_of_links or own not in document.blocks


def stands_alone(document: Document, row: int) -> bool:
    """Whether a line can leave without tearing a paragraph."""
    line = document.slice(range(row, row + 1))
    around = document.lines[max(row - 1, 0) : row] + document.lines[row + 1 : row + 2]
    is_paragraph = all(not other.strip() or other.startswith("#") for other in around)
    return bool(LIST_ITEM.match(line)) or line.startswith(("|", "[")) or is_paragraph


def line_for_index(draft: Draft, pointer: Pointer) -> str:
    """A carried line as an item of a list in MEMORY.md, after the context that it had."""
    holder = Document(pointer.file, pointer.line)
    line = rebased(draft, holder, (0, len(pointer.line)), draft.places.index)
    line = re.sub(rf"(?m)^[ \t]{{0,{indent_of(line)}}}", "", line)
    bullet = LIST_ITEM.match(line)
    words = line[bullet.end() :] if bullet else line.strip("| ")
    return (bullet[0] if bullet else "- ") + labelled(words, surroundings.labels(pointer.over))


def targets_by_row(memory: Memory, index: Document) -> dict[int, list[Path]]:
    targets: dict[int, list[Path]] = {}
    for link, path in memory.graph.targets(index):
        targets.setdefault(index.row_at(link.span[0]), []).append(path)
    return targets


def is_index(memory: Memory, document: Document) -> bool:
    return memory.area_of(document.path) is Area.MEMORY and memory.graph.is_sub_index(document)
