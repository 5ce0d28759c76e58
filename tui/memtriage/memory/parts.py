"""Cut the index, catch-all files, bank files and instruction files into entries."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from memtriage.markdown.blocks import Block
from memtriage.memory.document import Document
from memtriage.memory.entry import Kind
from memtriage.memory.outline import Section, sections

_GENERIC_NAME = re.compile(
    r"(?i)(?:(?:common|known|project|general)[-_ ])?(?:debugging|debug|patterns|lessons|learnings"
    r"|notes|gotchas|pitfalls|tips|feedback|misc|mistakes|troubleshooting|교훈|메모|教訓|教训)"
    r"(?:[-_ ](?:learned|notes|tips))?"
)
_WHY = re.compile(r"(?i)\*\*(?:why|왜|이유|理由|なぜ|原因|为什么)\s?[:：*]")
_TABLE_RULE = re.compile(r"\s*\|[-:| \t]+\|\s*")
_CAPTION = re.compile(r".{1,80}[:：]\**")


class Part(NamedTuple):
    kind: Kind
    rows: range
    heading: str = ""


def is_always(section: Section) -> bool:
    return section.title.strip(" *:").casefold() == "always"


def _content(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if block.kind not in ("comment", "ruler")]


def _whole(kind: Kind, section: Section) -> Iterator[Part]:
    """A section as one part. The file's own title stays behind when the part leaves."""
    if content := _content(section.blocks):
        titled = section.heading and section.heading.level > 1
        start = section.rows.start if titled else content[0].rows.start
        yield Part(kind, range(start, content[-1].rows.stop), section.title)


def index_parts(
    index: Document, found: Sequence[Section], pointer_rows: frozenset[int]
) -> list[Part]:
    parts: list[Part] = []
    for section, following in zip(found, [*found[1:], None], strict=True):
        content = [b for b in _content(section.blocks) if not _leads_in(index, b, pointer_rows)]
        pointers = sorted(pointer_rows.intersection(section.rows))
        has_children = bool(
            section.heading
            and following
            and following.heading
            and following.heading.level > section.heading.level
        )
        if is_always(section):
            parts += [Part(Kind.ALWAYS, block.rows) for block in content]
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
    """Whether a block only introduces pointers: the head of their table, or a caption."""
    below = block.rows.stop
    if below in pointer_rows and _TABLE_RULE.fullmatch(index.lines[below - 1]):
        return True
    if block.kind != "paragraph" or len(block.rows) > 1:
        return False
    is_caption = _CAPTION.fullmatch(normalize("NFC", index.slice(block.rows)).strip())
    return bool(is_caption) and not pointer_rows.isdisjoint((below, below + 1))


def _has_reason(text: str) -> bool:
    return bool(_WHY.search(normalize("NFC", text)))


def lessons(document: Document) -> list[Part]:
    """The lessons of a catch-all file; none for a file that is one document."""
    generic = _GENERIC_NAME.fullmatch(normalize("NFC", document.path.name[:-3]))
    text = document.text
    headings = text.count("## ") if "#" in text else 0  # one character is found much sooner
    if not generic and (headings < 2 or len(_WHY.findall(normalize("NFC", text))) < 2):
        return []
    found = sections(document, 2)
    headed = [s for s in found if s.heading and s.heading.level == 2 and _content(s.blocks)]
    if len(headed) > 1 and (generic or all(_has_reason(document.slice(s.rows)) for s in headed)):
        return [part for section in headed for part in _whole(Kind.LESSON, section)]
    blocks = [block for section in found for block in _content(section.blocks)]
    items = [block for block in blocks if block.kind == "item"]
    if generic and len(items) > 2 and len(blocks) - len(items) < 2 and not _has_reason(text):
        return [Part(Kind.LESSON, item.rows) for item in items]
    return []


def bank_sections(document: Document) -> list[Part]:
    return [part for section in sections(document, 2) for part in _whole(Kind.SECTION, section)]


def rules(document: Document) -> list[Part]:
    """Each item of a plain list is a rule; any other section is one as a whole."""
    parts: list[Part] = []
    for section in sections(document, 3):
        content = _content(section.blocks)
        if len(content) > 1 and all(block.kind == "item" for block in content):
            parts += [Part(Kind.RULE, block.rows) for block in content]
        else:
            parts += _whole(Kind.RULE, section)
    return parts
