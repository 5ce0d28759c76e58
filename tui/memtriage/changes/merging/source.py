"""One side of a merge: its sections and passages, and the wording by which they are compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from unicodedata import normalize

from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.context import is_bold_line, is_caption

_SENTENCE_END = re.compile(r"[.!?](?= )|[。！？]")
_BOLD = re.compile(r"(?<![\w/*`])\*\*([^*`/]+)\*\*")


@dataclass
class Passage:
    """Paragraphs that announce each other, and the lists, tables and code that follow them."""

    leads: list[Block] = field(default_factory=list)
    body: list[Block] = field(default_factory=list)

    @property
    def rows(self) -> range:
        return rows_of([*self.leads, *self.body])

    @property
    def key(self) -> str:
        return "\n".join(wording(lead.text) for lead in self.leads)

    @property
    def is_one_paragraph(self) -> bool:
        return len(self.leads) == 1 and not self.body

    @property
    def announces_more(self) -> bool:
        return not self.body and is_caption(self.leads[-1])


@dataclass
class Group:
    """The passages from a heading, a line in bold or a ruler up to the next of these."""

    opening: Block | None
    passages: list[Passage] = field(default_factory=list)

    @property
    def bold_line(self) -> Block | None:
        return self.opening if self.opening and self.opening.kind == "paragraph" else None

    @property
    def key(self) -> str:
        return label_wording(self.bold_line.text) if self.bold_line else ""

    @property
    def end(self) -> int:
        if self.passages:
            return self.passages[-1].rows.stop
        return self.opening.rows.stop if self.opening else 0


@dataclass
class SectionTree:
    heading: Block | None
    groups: list[Group]
    children: "list[SectionTree]" = field(default_factory=list)

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else 0

    @property
    def key(self) -> str:
        return label_wording(self.heading.text) if self.heading else ""

    @property
    def start(self) -> int:
        return self.heading.rows.start if self.heading else 0

    @property
    def end(self) -> int:
        return self.children[-1].end if self.children else self.groups[-1].end


class Source:
    """A text whose lines end in LF."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.blocks = parse(text)

    def text(self, rows: range) -> str:
        return "\n".join(self.lines[rows.start : rows.stop])

    def outline(self) -> SectionTree:
        sections = [SectionTree(None, [Group(None)])]
        for block in self.blocks:
            if block.kind == "heading":
                while sections[-1].level >= block.level:
                    sections.pop()
                sections[-1].children.append(SectionTree(block, [Group(block)]))
                sections.append(sections[-1].children[-1])
            elif block.kind == "ruler" or is_bold_line(block):
                sections[-1].groups.append(Group(block))
            else:
                _add_block(sections[-1].groups[-1].passages, block)
        return sections[0]


def _add_block(passages: list[Passage], block: Block) -> None:
    is_paragraph = block.kind == "paragraph"
    if not passages or (is_paragraph and not passages[-1].announces_more):
        passages.append(Passage())
    (passages[-1].leads if is_paragraph else passages[-1].body).append(block)


def runs(body: Sequence[Block]) -> list[list[Block]]:
    """The items of each list together, and every other block alone."""
    grouped = groupby(body, lambda b: b.rows.start if b.list_row is None else b.list_row)
    return [list(blocks) for _, blocks in grouped]


def rows_of(blocks: Sequence[Block]) -> range:
    return range(blocks[0].rows.start, blocks[-1].rows.stop)


def wording(text: str) -> str:
    """The same for texts that differ only in wrapping, bold type, NFD or a final full stop."""
    return " ".join(_BOLD.sub(r"\1", normalize("NFC", text)).split()).rstrip(".。")


def label_wording(text: str) -> str:
    return wording(text).rstrip(":：").casefold()


def first_sentence(words: str) -> str:
    return _SENTENCE_END.split(words, maxsplit=1)[0]


def continues(longer: str, shorter: str) -> bool:
    """Whether one wording is the other, followed by more sentences."""
    return longer.startswith(shorter) and bool(_SENTENCE_END.match(longer, len(shorter)))


class Wordings:
    """Finds a paragraph by its wording, or by that of a longer or shorter version."""

    def __init__(self, keys: Sequence[str], is_plain: Sequence[bool]) -> None:
        """Only a plain paragraph has versions: more words would change what a lead-in governs."""
        self._keys = keys
        self._exact: dict[str, list[int]] = {}
        self._by_start: dict[str, int] = {}
        for index, key in reversed(list(enumerate(keys))):
            self._exact.setdefault(key, []).append(index)
            if is_plain[index]:
                self._by_start[first_sentence(key)] = index

    def take(self, key: str, is_plain: bool) -> int | None:
        """Repeated wordings are handed out in order, and the last of them again and again."""
        if same := self._exact.get(key):
            self._by_start.pop(first_sentence(key), None)
            return same.pop() if len(same) > 1 else same[0]
        index = self._by_start.get(first_sentence(key)) if is_plain else None
        if index is None:
            return None
        if continues(key, self._keys[index]):
            return self._by_start.pop(first_sentence(key))
        return index if continues(self._keys[index], key) else None
