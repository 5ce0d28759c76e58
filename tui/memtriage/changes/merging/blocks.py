"""Add to one text the blocks that only another has, under the same headings and lead-ins.

No block is cut. Where two versions cannot be aligned, both are kept whole.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from memtriage.changes.merging.shapes import as_item, item_content, marker_of, shifted
from memtriage.changes.merging.source import (
    Group,
    Passage,
    SectionTree,
    Source,
    Wordings,
    continues,
    rows_of,
    runs,
    wording,
)
from memtriage.markdown.blocks import Block
from memtriage.markdown.code import closing_line

RULER = "---"
_INLINE_LABEL = re.compile(r"\*\*[^*\n]+(?:[:：]\*\*|\*\*[:：])")


class _Edit(NamedTuple):
    rows: range  # empty for an insertion, which gets a blank line on each side
    text: str
    rank: int = 0  # at one row: plain blocks, then lines in bold, then ever higher headings


def merged(ours: str, theirs: str) -> str:
    """Join two texts whose lines end in LF. Returns `ours` if the other adds nothing."""
    merger = _Merger(Source(_closed(ours)), Source(_closed(theirs)))
    merger.merge_sections(merger.ours.outline(), merger.theirs.outline())
    if not merger.edits:
        return ours
    return _applied(merger.ours.lines, merger.edits).rstrip("\n") + ours[len(ours.rstrip("\n")) :]


def _closed(text: str) -> str:
    closing = closing_line(text)
    return text.removesuffix("\n") + "\n" + closing if closing else text


def _applied(lines: list[str], edits: list[_Edit]) -> str:
    result: list[str] = []
    row = 0
    for rows, text, _ in sorted(edits, key=lambda e: (e.rows.start, e.rows.stop, e.rank)):
        result += lines[row : rows.start]
        row = rows.stop
        if not rows and result and result[-1].strip():
            result.append("")
        result.append(text)
        if not rows and row < len(lines) and lines[row].strip():
            result.append("")
    return "\n".join(result + lines[row:])


class _Merger:
    def __init__(self, ours: Source, theirs: Source) -> None:
        self.ours = ours
        self.theirs = theirs
        self.edits: list[_Edit] = []

    def insert(self, row: int, texts: Sequence[str], rank: int = 0) -> None:
        if texts:
            self.edits.append(_Edit(range(row, row), "\n\n".join(texts), rank))

    def merge_sections(self, ours: SectionTree, theirs: SectionTree) -> None:
        groups: dict[str, list[Group]] = {}
        for group in ours.groups:
            groups.setdefault(group.key, []).append(group)
        additions: dict[str, list[Passage]] = {}
        for group in theirs.groups:
            additions.setdefault(group.key, []).extend(group.passages)
        bold_lines = {group.key: group.bold_line for group in theirs.groups}
        tail: list[str] = []
        for key, passages in additions.items():
            line = bold_lines[key]
            opening = self.theirs.text(line.rows) if line else RULER
            if key in groups and (own_line := groups[key][0].bold_line):
                self.insert(own_line.rows.start, tail, rank=1)
                tail = []
            left = self.merge_passages(groups[key], passages) if key in groups else passages
            if left or key not in groups:
                tail += self.passage_texts(opening, left)
        self.insert(ours.groups[-1].end, tail, rank=1)
        self.merge_children(ours, theirs)

    def merge_children(self, ours: SectionTree, theirs: SectionTree) -> None:
        known: dict[str, list[SectionTree]] = {}
        for child in reversed(ours.children):
            known.setdefault(child.key, []).append(child)
        waiting: list[SectionTree] = []
        for child in theirs.children:
            if not (same := known.get(child.key)):
                waiting.append(child)
                continue
            peer = same.pop()
            self.insert_sections(peer.start, waiting, range(peer.level, peer.level + 1))
            waiting = []
            self.merge_sections(peer, child)
        deepest = ours.children[-1].level if ours.children else 6
        self.insert_sections(ours.end, waiting, range(ours.level + 1, deepest + 1))

    def insert_sections(self, row: int, sections: list[SectionTree], levels: range) -> None:
        """At these levels a heading neither falls under the one before it nor claims the next."""
        for section in sections:
            level = max(min(section.level, levels.stop - 1), levels.start)
            text = self.theirs.text(range(section.start, section.end))
            self.insert(row, [shifted(text, level)], rank=9 - level)

    def passage_texts(self, opening: str, passages: list[Passage]) -> list[str]:
        """Passages after a ruler or a line in bold, which is repeated to end a lead-in's reach."""
        texts = [opening, *(self.theirs.text(passage.rows) for passage in passages[:1])]
        for above, passage in pairwise(passages):
            if not passage.leads or above.announces_more:
                texts.append(opening)
            texts.append(self.theirs.text(passage.rows))
        return texts

    def merge_passages(self, groups: list[Group], theirs: list[Passage]) -> list[Passage]:
        """Returns the passages that need a fresh start, because a lead-in would claim them."""
        ours = [passage for group in groups for passage in group.passages]
        wordings = Wordings([p.key for p in ours], [p.is_one_paragraph for p in ours])
        labelled = {_label(passage): passage for passage in ours}
        statements = {words for passage in ours for words in _statements(passage)}
        waiting: list[Passage] = []
        left: list[Passage] = []
        taken: set[int] = set()
        is_anchored = False
        for passage in theirs:
            if (said := _statements(passage)) and statements.issuperset(said):
                index = wordings.take(passage.key, False) if passage.leads else None
                is_merged = True
            else:
                index = wordings.take(passage.key, passage.is_one_paragraph)
                is_merged = index is not None and self.merge_passage(
                    ours[index], passage, may_edit=index not in taken
                )
            if not is_merged:
                peer = labelled.get(_label(passage)) if _label(passage) else None
                if not passage.leads or passage.announces_more:
                    left.append(passage)
                elif peer and is_anchored and not waiting and not peer.announces_more:
                    self.insert(peer.rows.stop, [self.theirs.text(passage.rows)])
                else:
                    waiting.append(passage)
                continue
            is_anchored = True
            if index is not None:
                taken.add(index)
                if ours[index].leads:
                    self.insert(ours[index].rows.start, [self.theirs.text(p.rows) for p in waiting])
                    waiting = []
        if not ours and len(left) == 1 and left[0] is theirs[0] and not left[0].leads:
            waiting.insert(0, left.pop())  # Nothing stands above it here either.
        last = groups[-1].passages[-1:]
        if left or (waiting and last and _needs_a_break(last[0], waiting, is_anchored)):
            return sorted(left + waiting, key=lambda passage: passage.rows.start)
        self.insert(groups[-1].end, [self.theirs.text(passage.rows) for passage in waiting])
        return []

    def merge_passage(self, ours: Passage, theirs: Passage, *, may_edit: bool) -> bool:
        """Merge two passages with the same lead-in. Returns False if they cannot be aligned."""
        edits = []
        ours_runs, theirs_runs = runs(ours.body), runs(theirs.body)
        if continues(theirs.key, ours.key):
            edits = [_Edit(ours.rows, self.theirs.text(theirs.rows))]
        elif theirs.body and not ours.body:
            body = self.theirs.text(range(theirs.leads[-1].rows.stop, theirs.rows.stop))
            edits = [_Edit(ours.rows, f"{self.ours.text(ours.rows)}\n{body}")]
        elif len(theirs_runs) > len(ours_runs):
            return False
        else:
            for old, new in zip(ours_runs, theirs_runs, strict=False):
                text = self.merged_run(old, new)
                if text is None:
                    return False
                if text != self.ours.text(rows_of(old)):
                    edits.append(_Edit(rows_of(old), text))
        if may_edit:
            self.edits += edits
        return may_edit or not edits

    def merged_run(self, ours: list[Block], theirs: list[Block]) -> str | None:
        old, new = ours[0], theirs[0]
        if (old.kind, old.is_step) != (new.kind, new.is_step):
            return None
        if old.kind == "item":
            return self.merged_list(ours, theirs)
        text, other = self.ours.text(old.rows), self.theirs.text(new.rows)
        if old.kind == "table":
            return _merged_table(text, other)
        is_same = old.text == new.text if old.kind == "code" else wording(text) == wording(other)
        return text if is_same else None

    def merged_list(self, ours: list[Block], theirs: list[Block]) -> str | None:
        wordings = Wordings([_item_key(self.ours, i) for i in ours], [_is_plain(i) for i in ours])
        matches = [wordings.take(_item_key(self.theirs, i), _is_plain(i)) for i in theirs]
        if ours[0].is_step and not _steps_align(matches, len(ours)):
            return None
        contents = [item_content(self.ours.text(item.rows)) for item in ours]
        joined = list(contents)
        additions: list[list[str]] = [[] for _ in range(len(ours) + 1)]
        for item, index in zip(theirs, matches, strict=True):
            content = item_content(self.theirs.text(item.rows))
            if index is None:
                additions[-1].append(content)
                continue
            additions[index] += additions[-1]
            additions[-1] = []
            if content != joined[index]:
                joined[index] = merged(joined[index], content)
        if joined == contents and not any(additions):
            return self.ours.text(rows_of(ours))
        return self.list_text(ours, joined, additions)

    def list_text(self, ours: list[Block], contents: list[str], additions: list[list[str]]) -> str:
        """`additions` holds the items that go before each of ours, and those that go last."""
        first = self.ours.text(ours[0].rows)
        is_loose = any(a.rows.stop < b.rows.start for a, b in pairwise(ours))
        texts: list[str] = []
        for index, added in enumerate(additions):
            for content in added:
                texts.append(as_item(content, marker_of(first, len(texts))))
            if index < len(ours):
                text = self.ours.text(ours[index].rows)
                marker = marker_of(first, len(texts)) if len(texts) > index else marker_of(text)
                is_same = (marker, contents[index]) == (marker_of(text), item_content(text))
                texts.append(text if is_same else as_item(contents[index], marker))
        return ("\n\n" if is_loose else "\n").join(texts)


def _needs_a_break(last: Passage, added: list[Passage], is_anchored: bool) -> bool:
    """Whether added passages would read as more of the last one, such as more of its "**Why:**"."""
    is_another_text = not is_anchored and len(added) > 1
    return is_another_text or last.announces_more or bool(_label(last) and not _label(added[0]))


def _steps_align(matches: list[int | None], count: int) -> bool:
    """Whether the shared steps stand in one order, and between two only one side has more."""
    previous, has_new = -1, False
    for index in (*matches, count):
        if index is None:
            has_new = True
        elif index <= previous or (has_new and index > previous + 1):
            return False
        else:
            previous, has_new = index, False
    return True


def _merged_table(ours: str, theirs: str) -> str | None:
    """Under the same header, the rows that are new go last."""

    def cells(row: str) -> str:
        return re.sub(r" ?\| ?", "|", wording(row)).strip("|")

    old, new = ours.split("\n"), theirs.split("\n")
    if cells(old[0]) != cells(new[0]):
        return None
    known = set(map(cells, old))
    return "\n".join([ours, *(row for row in new[2:] if cells(row) not in known)])


def _item_key(source: Source, item: Block) -> str:
    return wording(item.text or item_content(source.text(item.rows)))


def _is_plain(item: Block) -> bool:
    return len(item.children) == 1 and bool(item.text)


def _statements(passage: Passage) -> list[str]:
    """The wordings of a passage without a lead-in: a paragraph and a bullet can say the same."""
    if passage.is_one_paragraph:
        return [passage.key]
    if not passage.leads and all(_is_plain(item) and not item.is_step for item in passage.body):
        return [wording(item.text) for item in passage.body]
    return []


def _label(passage: Passage) -> str:
    label = _INLINE_LABEL.match(passage.leads[0].text) if passage.leads else None
    return label[0] if label else ""
