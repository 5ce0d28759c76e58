"""Cut the index, catch-all files, bank files and instruction files into entries."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.deferred import deferred_pattern
from memtriage.files.document import Document
from memtriage.files.sections import Section, sections, without_last_edges
from memtriage.markdown.blocks import Block
from memtriage.markdown.context import is_caption
from memtriage.memory.entry import Kind

_GENERIC_NAME = deferred_pattern(
    r"(?i)(?:(?:common|known|project|general)[-_ ])?(?:debugging|debug|patterns|lessons|learnings"
    r"|notes|gotchas|pitfalls|tips|feedback|misc|mistakes|troubleshooting|교훈|메모|教訓|教训)"
    r"(?:[-_ ](?:learned|notes|tips))?"
)
_WHY = deferred_pattern(r"(?i)\*\*(?:why|왜|이유|理由|なぜ|原因|为什么)\s?[:：*]")
_TABLE_RULE = deferred_pattern(r"\s*\|[-:| \t]+\|\s*")
_HEADING_OR_BLANK = deferred_pattern(r"(?i)(?:#{1,3} (?!.*always).*)?\r?\n?")
CAPTION_WIDTH = 160  # A longer paragraph above pointers is content as well.


class Part(NamedTuple):
    kind: Kind
    rows: range
    heading: str = ""


def is_always(section: Section) -> bool:
    return section.title.strip(" *:").casefold() == "always"


def only_points(index: Document, pointer_rows: frozenset[int]) -> bool:
    """Whether an index has nothing but pointers and headings, and no section "Always"."""
    others = (line for row, line in enumerate(index.lines) if row not in pointer_rows)
    return all(map(_HEADING_OR_BLANK.fullmatch, others))


def _content(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if block.kind not in ("comment", "ruler")]


def _sections(document: Document, depth: int) -> list[Section]:
    """A tag at a section's end, whose partner stands in another section, is no part of it."""
    return [
        section._replace(blocks=without_last_edges(document, _content(section.blocks)))
        for section in sections(document, depth)
    ]


def _items(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if block.kind == "item"]


def _whole(kind: Kind, section: Section) -> Iterator[Part]:
    """A section as one part. The file's own title stays behind when the part leaves."""
    if content := _content(section.blocks):
        titled = section.heading and section.heading.level > 1
        start = section.rows.start if titled else content[0].rows.start
        yield Part(kind, range(start, content[-1].rows.stop), section.title)


def _units(blocks: Sequence[Block]) -> list[range]:
    """The rows of each block, but as one: the steps of a procedure, and a lead-in with its list."""
    units: list[range] = []
    is_introduced = False
    for above, block in zip([None, *blocks], blocks, strict=False):
        if above is None:
            joins = False
        elif block.kind == "item" and above.list_row == block.list_row:
            joins = block.is_step or is_introduced
        else:
            introduces = above.kind == "paragraph" and block.kind != "paragraph"
            joins = is_introduced = introduces or is_caption(above) or above.kind == "heading"
        units.append(range(units.pop().start, block.rows.stop) if joins else block.rows)
    return units


def index_parts(
    index: Document, found: Sequence[Section], pointer_rows: frozenset[int]
) -> list[Part]:
    parts: list[Part] = []
    for section, following in zip_longest(found, found[1:]):
        content = [b for b in _content(section.blocks) if not _leads_in(index, b, pointer_rows)]
        pointers = sorted(pointer_rows.intersection(section.rows))
        has_children = bool(
            section.heading
            and following
            and following.heading
            and following.heading.level > section.heading.level
        )
        if is_always(section):
            parts += [Part(Kind.ALWAYS, rows) for rows in _units(content)]
        elif not pointers and not has_children:
            parts += _whole(Kind.BLOCK, section)
        else:
            # Blocks with the same pointers above them stand together.
            above = [bisect_left(pointers, block.rows.start) for block in content]
            for _, run in groupby(zip(above, content, strict=True), key=lambda pair: pair[0]):
                blocks = [block for _, block in run]
                while blocks and blocks[-1].kind == "heading":  # It heads the pointers below.
                    blocks.pop()
                if blocks:
                    parts.append(
                        Part(Kind.BLOCK, range(blocks[0].rows.start, blocks[-1].rows.stop))
                    )
    return parts


def _leads_in(index: Document, block: Block, pointer_rows: frozenset[int]) -> bool:
    """Whether a block only introduces pointers: their table's head, caption or parent item."""
    below = block.rows.stop
    if below in pointer_rows and _TABLE_RULE.fullmatch(index.lines[below - 1]):
        return True
    if block.kind == "item" and len(block.children) == 1 and below in pointer_rows:
        return _indent(index.lines[below]) > _indent(index.lines[block.rows.start])
    if block.kind != "paragraph" or len(normalize("NFC", block.text)) > CAPTION_WIDTH:
        return False
    is_above = below in pointer_rows or (
        below + 1 in pointer_rows and not index.lines[below].strip()
    )
    return is_above and is_caption(block)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _has_reason(text: str) -> bool:
    return bool(_WHY.search(normalize("NFC", text)))


def lessons(document: Document) -> list[Part]:
    """The lessons of a catch-all file; none for a file that is one document."""
    generic = _GENERIC_NAME.fullmatch(normalize("NFC", document.path.name[:-3]))
    text = document.text
    if not generic and (text.count("## ") < 2 or len(_WHY.findall(normalize("NFC", text))) < 2):
        return []
    found = sections(document, 2)
    headed = [s for s in found if s.heading and s.heading.level == 2 and _content(s.blocks)]
    if len(headed) > 1 and (generic or all(_has_reason(document.slice(s.rows)) for s in headed)):
        return [part for section in headed for part in _whole(Kind.LESSON, section)]
    blocks = [block for section in found for block in _content(section.blocks)]
    items = _items(blocks)
    if generic and len(items) > 2 and len(blocks) - len(items) < 2 and not _has_reason(text):
        units = [rows for section in found for rows in _units(_items(section.blocks))]
        return [Part(Kind.LESSON, rows) for rows in units] if len(units) > 1 else []
    return []


def bank_sections(document: Document) -> list[Part]:
    return [part for section in _sections(document, 2) for part in _whole(Kind.SECTION, section)]


def rules(document: Document) -> list[Part]:
    """Each item of a plain list is a rule, and so is a numbered list or any other section."""
    parts: list[Part] = []
    for section in _sections(document, 3):
        content = section.blocks
        units = _units(content)
        if len(units) > 1 and all(block.kind == "item" for block in content):
            parts += [Part(Kind.RULE, rows) for rows in units]
        else:
            parts += _whole(Kind.RULE, section)
    return parts
