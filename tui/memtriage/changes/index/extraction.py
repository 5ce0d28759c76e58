"""Move the content of MEMORY.md into memos, and leave pointers."""

from pathlib import Path
from typing import NamedTuple

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, splice
from memtriage.changes.entries.naming import Excerpt, names_for
from memtriage.changes.merging.source import runs
from memtriage.checks.kinds.inline_content import Content
from memtriage.claude.memo_format import memo_text
from memtriage.files.document import Document
from memtriage.files.sections import Section
from memtriage.judge.reading.written import Name, name_of
from memtriage.judge.topics import named_groups
from memtriage.markdown.blocks import Block
from memtriage.markdown.code import closing_line
from memtriage.markdown.context import is_caption
from memtriage.markdown.plain import plain
from memtriage.memory import parts

LONGEST_LIST = 30  # items in one memo


class _Memo(NamedTuple):
    content: Content
    excerpt: Excerpt
    body: str


def extract(draft: Draft, contents: list[Content]) -> None:
    index, parents = draft.document(draft.places.index), _parents(draft.memory.index_sections)
    new = [
        memo
        for content in contents
        for memo in _memos_for(
            index,
            content,
            name_of(draft.memory, content.blocks),
            is_adopted=content.section.rows.start in parents,
        )
    ]
    lines_of = _write(draft, new)
    edits: list[splice.Replacement] = []
    adopted: dict[Section, list[str]] = {}
    unplaced: list[str] = []
    for content in contents:
        section, lines = content.section, lines_of[content.section.rows]
        spans = [index.span(block.rows) for block in content.blocks if block.rows]
        if not content.is_whole:
            listed = "".join(line + index.newline for line in lines)
            edits += [(spans[0], listed), *((span, "") for span in spans[1:])]
            continue
        # Without its heading a pointer would join the topic above it.
        start, end = index.span(section.rows)
        is_bare = not index.text[spans[0][1] : end].strip("-*_ \r\n")
        edits.append(((start, end) if is_bare else spans[0], ""))
        parent = parents.get(section.rows.start)
        (adopted.setdefault(parent, []) if parent else unplaced).extend(lines)
    for parent, lines in adopted.items():
        at = index.offsets[parent.rows.stop]
        # A ruler keeps the pointers from being read as items of the caption above them.
        ruler = ["---", ""] if any(map(is_caption, parent.blocks)) else []
        ruler = ["", *ruler] if ruler and index.lines[parent.rows.stop - 1].strip() else ruler
        edits.append(((at, at), "".join(line + index.newline for line in [*ruler, *lines, ""])))
    text = splice.with_spans(index.text, edits)
    if edits and text.endswith(index.newline * 2):
        text = text.rstrip() + index.newline
    draft.write(index.path, text)
    append_pointers(draft, unplaced)


def _parents(sections: list[Section]) -> dict[int, Section]:
    """The `##` section above each `###` section, by the first row of that."""
    found, parent = {}, None
    for section in sections:
        level = section.heading.level if section.heading else 0
        if level < 3:
            parent = section if level == 2 and not parts.is_always(section) else None
        elif parent:
            found[section.rows.start] = parent
    return found


def _memos_for(
    index: Document, content: Content, written: Name | None, *, is_adopted: bool
) -> list[_Memo]:
    """One memo for a section or, as one pointer cannot speak for a long list, for each topic."""
    section = content.section
    rows = {row for entry in content.blocks for row in entry.rows or ()}
    blocks = [b for b in index.blocks if b.rows.start in rows and b != section.heading]
    context = carry.context_of(index, blocks[0].rows.start)
    is_titled = bool(context.headings) and context.headings[-1] == section.heading
    is_titled = is_titled and context.headings[-1].level > 1
    outer = context._replace(headings=context.headings[:-1]) if is_titled else context
    excerpt = Excerpt(
        index,
        _joined(index, blocks),
        section.title if is_titled else "",
        outer.labels,
        is_in_place=is_adopted and is_titled and not outer.lead_ins,
        written=written,
    )
    items = blocks[1:] if blocks[0].kind == "paragraph" else blocks
    is_list = all(block.kind == "item" and not block.is_step for block in items)
    contexts = {index.context_at(run[0].rows.start).lead_ins for run in runs(items)}
    if not is_list or len(items) <= LONGEST_LIST or len(contexts) > 1:
        return [_Memo(content, excerpt, _in_context(index, blocks))]
    labels = carry.context_of(index, items[0].rows.start).labels
    texts = [plain(index.redact(item.text)) for item in items]
    found = []
    for name, members in named_groups(texts, LONGEST_LIST):
        group = [items[number] for number in members]
        topic = Excerpt(index, _joined(index, group), name, labels)
        found.append(_Memo(content, topic, _in_context(index, group)))
    return found


def _joined(index: Document, blocks: list[Block]) -> str:
    """Blocks with the blank lines that they had between them, and without the others."""
    pieces = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before:
            gap = index.slice(range(before.rows.stop, block.rows.start))
            is_one_list = block.list_row is not None and block.list_row == before.list_row
            pieces.append(gap if not gap.strip() else "" if is_one_list else "\n")
        pieces.append(index.slice(block.rows).removesuffix("\n").removesuffix("\r") + "\n")
    return "".join(pieces).replace("\r\n", "\n")


def _in_context(index: Document, blocks: list[Block]) -> str:
    """The blocks of one section, with every heading and lead-in that any of them had."""
    above: set[Block] = set()
    for run in runs(blocks):
        context = carry.context_of(index, run[0].rows.start)
        above |= {*context.headings, *context.lead_ins}
    text = _joined(index, sorted(above.union(blocks), key=lambda block: block.rows.start))
    return definitions.completed(text + closing_line(text), index)


def _write(draft: Draft, new: list[_Memo]) -> dict[range, list[str]]:
    """Write the memos, and return their pointers by the rows of the sections that they were in."""
    index, names = draft.places.index, names_for(draft, [memo.excerpt for memo in new])
    paths = draft.free_paths(index.parent, [name.stem for name in names])
    texts: dict[Path, str | None] = {}
    lines: dict[range, list[str]] = {}
    for memo, name, path in zip(new, names, paths, strict=True):
        texts[path] = memo_text(path.stem, name.description, memo.body, {"type": "project"})
        lines.setdefault(memo.content.section.rows, []).append(name.pointer(draft, path))
        for entry in memo.content.blocks:
            draft.new_ids.setdefault(entry.id, draft.places.name_of(path))
    draft.write_all(texts, mode_from=index)
    return lines


def append_pointers(draft: Draft, lines: list[str]) -> None:
    if not lines:
        return
    index, heading = draft.document(draft.places.index), carry.OTHER_HEADING
    sections, listed = draft.memory.index_sections, "\n".join(lines)
    if other := next((section for section in sections if section.title == heading), None):
        text = splice.with_lines(index, splice.end_of(index, other.rows), listed)
    elif any(section.heading and section.heading.level > 1 for section in sections):
        text = splice.appended(index, f"## {heading}\n\n{listed}")
    else:
        text = splice.appended(index, listed)
    draft.write(index.path, text)
