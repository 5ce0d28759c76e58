"""Merge a text into an entry, which may be a whole file or a part of one."""

import re

from memtriage.changes.merging.blocks import RULER, merged
from memtriage.changes.merging.shapes import (
    as_item,
    item_content,
    marker_of,
    shifted,
    without_headings,
)
from memtriage.changes.merging.source import first_sentence, label_wording, wording
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block, parse, walk
from memtriage.markdown.context import Context
from memtriage.markdown.render import as_line
from memtriage.memory.entry import Entry, Kind


def context_beyond(theirs: Context, ours: Context) -> Context:
    """The part of one context that another does not have."""
    known = set(map(label_wording, ours.labels))

    def new(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        return tuple(block for block in blocks if label_wording(block.text) not in known)

    return theirs._replace(
        headings=new(theirs.headings),
        lead_ins=new(theirs.lead_ins),
        parents=new(theirs.parents),
        paths=() if set(theirs.paths) == set(ours.paths) else theirs.paths,
    )


def merged_into(keep: Entry, ours: str, other: Entry, theirs: str) -> str:
    """The new text of the kept entry. `ours` is its present text, and lines end in LF."""
    blocks = parse(ours.lstrip(" \t") if keep.context.parents else ours)
    if not blocks or not theirs.strip():
        return merged(ours, theirs)
    first = blocks[0]
    title, body = _title_and_body(theirs)
    if title and not other.is_part:
        own_title, own_body = _title_and_body(ours)
        is_same = wording(body) == wording(own_body)
        if is_same and own_title and not keep.is_part:
            return _with_both_titles(ours, own_title, title)
        if _only_names(title, body, keep) and merged_into(keep, ours, other, body) == ours:
            return ours
    if keep.is_part and first.kind == "item" and len(blocks) == 1:
        return _into_item(ours, theirs, is_one_line=keep.kind is Kind.ALWAYS)
    if keep.is_part and first.kind != "heading":
        return merged(ours, without_headings(theirs))
    is_titled = first.kind == "heading" and (keep.is_part or first.level == 1)
    if is_titled:
        return merged(ours, _titled(blocks, other, theirs, keep.is_part))
    return merged(ours, _apart_from_sections(blocks, other, theirs))


def _apart_from_sections(ours: tuple[Block, ...], other: Entry, theirs: str) -> str:
    """Give another lesson a heading, or it would come between our opening and our sections."""
    level = min((block.level for block in ours if block.level), default=0)
    blocks = parse(theirs) if level else ()
    if not blocks or blocks[0].level or other.is_part or _share_an_opening(ours, blocks):
        return theirs
    return _under_heading(theirs, other.title, level)


def boundary_after(keep: Entry, result: str) -> str:
    """What must follow a part's new text, so that the block after it keeps its lead-ins."""
    document, rows = keep.document, keep.rows
    following = (b.rows.start for b in document.blocks if rows and b.rows.start >= rows.stop)
    row = next(following, None)
    if row is None or rows is None:
        return ""
    changed = Document(keep.path, document.spliced(rows, result))
    before = document.context_at(row).lead_ins
    after = changed.context_at(row + len(changed.lines) - len(document.lines)).lead_ins
    # A lead-in that is the part itself may have gained sentences.
    if len(before) == len(after) and all(
        wording(new.text).startswith(wording(old.text))
        for old, new in zip(before, after, strict=True)
    ):
        return ""
    return "".join(f"\n{text}\n" for text in (RULER, *(block.text for block in before)))


def _title_and_body(text: str) -> tuple[str, str]:
    """The title is empty unless one first-level heading stands over the whole text."""
    first, *others = parse(text)
    if first.level != 1 or any(block.level == 1 for block in others):
        return "", text
    return first.text, "\n".join(text.split("\n")[first.rows.stop :])


def _with_both_titles(ours: str, own_title: str, title: str) -> str:
    """Give a body that stood under two titles both of them."""
    if label_wording(title) in map(label_wording, [own_title, *own_title.split(" / ")]):
        return ours
    return ours.replace(own_title, f"{own_title} / {title}", 1)


def _only_names(title: str, body: str, keep: Entry) -> bool:
    """Whether a title has no word that its body or the kept entry's title lacks."""
    title_words, known = (
        set(re.findall(r"\w+", wording(text).casefold()))
        for text in (title, f"{body} {keep.title}")
    )
    return title_words <= known


def _titled(ours: tuple[Block, ...], other: Entry, theirs: str, is_for_part: bool) -> str:
    """A text under a heading as high as ours: its own, or ours if it is the same lesson."""
    title, blocks = ours[0], parse(theirs)
    first = blocks[0]
    if first.level == 1 or (first.level and other.is_part):
        return shifted(theirs, title.level)
    is_same_lesson = is_for_part or _share_an_opening(ours, blocks)
    return _under_heading(theirs, title.text if is_same_lesson else other.title, title.level)


def _under_heading(text: str, title: str, level: int) -> str:
    if any(0 < block.level <= level for block in parse(text)):
        text = shifted(text, level + 1)
    return f"{'#' * level} {title}\n\n" + text.lstrip("\n")


def _share_an_opening(ours: tuple[Block, ...], theirs: tuple[Block, ...]) -> bool:
    """Whether a paragraph or an item of each text starts with the same sentence."""
    one, other = (
        {first_sentence(wording(b.text)) for b in walk(blocks) if b.text and not b.level}
        for blocks in (ours, theirs)
    )
    return not one.isdisjoint(other)


def _into_item(ours: str, theirs: str, *, is_one_line: bool) -> str:
    """What is new is nested in the item, so that the two stay one entry."""
    item, theirs = ours.rstrip("\n"), without_headings(theirs).strip("\n")
    blocks = parse(theirs)
    if len(blocks) == 1 and blocks[0].kind == "item":
        theirs = item_content(theirs)
    content = item_content(item)
    joined = merged(content, theirs)
    if joined == content:
        return ours
    if is_one_line and all(block.kind == "paragraph" for block in parse(joined)):
        joined = as_line(parse(joined))
    return as_item(joined, marker_of(item)) + ours[len(item) :]
