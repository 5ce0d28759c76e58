"""Move the content of MEMORY.md into memos, and leave pointers."""

import re
from dataclasses import replace

from memtriage.checks.inline_content import Content
from memtriage.memory import parts
from memtriage.memory.entry import Entry
from memtriage.memory.outline import Section
from memtriage.plans import definitions, splice
from memtriage.plans.draft import Draft
from memtriage.plans.entries import memos
from memtriage.plans.index import pointers
from memtriage.text.plain import clip, first_line, plain, slug
from memtriage.text.topics import digest, named_groups, subject

LONGEST_LIST = 30  # items in one memo
_POINT = re.compile(r"(?m)^(?:[-*+] |\d+[.)] |#{4,6} |\*\*).*")
_ROW_NAME = re.compile(r"(?m)^\|([^|\n]*)\|.*(?!\n\|[-:| ]+$)$")


def extract(draft: Draft, contents: list[Content]) -> None:
    index, parents = draft.document(draft.places.index), _parents(draft.memory.index_sections)
    edits: list[tuple[tuple[int, int], str]] = []
    adopted: dict[Section, list[str]] = {}
    homeless: list[str] = []
    for content in contents:
        section, lines = content.section, _into_memos(draft, content)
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
        (adopted.setdefault(parent, []) if parent else homeless).extend(lines)
    for parent, lines in adopted.items():
        at = index.offsets[parent.rows.stop]
        edits.append(((at, at), "".join(line + index.newline for line in [*lines, ""])))
    text = splice.with_spans(index.text, edits)
    if edits and text.endswith(index.newline * 2):
        text = text.rstrip() + index.newline
    draft.write(index.path, text)
    append_pointers(draft, homeless)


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


def _into_memos(draft: Draft, content: Content) -> list[str]:
    """One memo for a section or, as one pointer cannot speak for a long list, for each topic."""
    section, first = content.section, content.blocks[0]
    is_titled = section.heading and section.heading.level > 1
    title = plain(first.document.redact(section.title)) if is_titled else ""
    rows = {row for block in content.blocks for row in block.rows or ()}
    points = [b.rows for b in section.blocks if b.rows.start in rows]
    texts = [first.document.slice(span).rstrip() for span in points]
    is_list = all(text.startswith(("- ", "* ", "+ ")) for text in texts[1:])
    if not is_list or len(texts) <= LONGEST_LIST:
        body = "\n\n".join(block.source.rstrip() for block in content.blocks)
        return [_write(draft, content.blocks, title, body)]
    heading = first.document.slice(section.heading.rows) + "\n" if title and section.heading else ""
    return [
        _write(
            draft,
            content.blocks,
            ": ".join(filter(None, (title, name))),
            heading + "\n".join(texts[n] for n in members),
        )
        for name, members in named_groups(
            [plain(first.document.redact(text)) for text in texts], LONGEST_LIST
        )
    ]


def _write(draft: Draft, blocks: list[Entry], title: str, body: str) -> str:
    """Write the memo, and return its pointer."""
    body, index = body.replace("\r\n", "\n"), draft.places.index
    title = title or clip(subject(first_line(blocks[0].document.redact(body))), 60) or "Notes"
    hook = hook_for(replace(blocks[0], label=title), body)
    path = draft.free_path(index.parent, slug(title))
    body = definitions.completed(body, blocks[0].document)
    draft.write(path, memos.memo_text(path.stem, hook, body, {"type": "project"}), mode_from=index)
    for block in blocks:
        draft.new_ids.setdefault(block.id, draft.places.name_of(path))
    return pointers.pointer_line(title, path, hook, index)


def hook_for(entry: Entry, text: str) -> str:
    """The opening of a text that says one thing; all the points of one that lists several."""
    text = entry.document.redact(text)
    points = [first_line(point) for point in _POINT.findall(text)]
    points = points or [plain(cell) for cell in _ROW_NAME.findall(text) if cell.strip("-: ")]
    points = [point for point in points if any(map(str.isalpha, point))]
    opening = next((line for line in text.split("\n") if line.strip() and line[0] != "#"), "")
    introduces = not opening.startswith("|") and not _POINT.match(opening)
    if len(points) < 2 or (introduces and len(opening) > 40):
        return memos.summary_of(entry)
    return without_links(digest(points, pointers.HOOK_WIDTH))


def without_links(text: str) -> str:
    """A hook that named a file would count as a pointer to it."""
    return re.sub(r"[][]|\.md\b", "", text)


def append_pointers(draft: Draft, lines: list[str]) -> None:
    if not lines:
        return
    index, heading = draft.document(draft.places.index), pointers.OTHER_HEADING
    sections, listed = draft.memory.index_sections, "\n".join(lines)
    if other := next((section for section in sections if section.title == heading), None):
        text = splice.with_lines(index, splice.end_of(index, other.rows), listed)
    elif any(section.heading and section.heading.level > 1 for section in sections):
        text = splice.appended(index, f"## {heading}\n\n{listed}")
    else:
        text = splice.appended(index, listed)
    draft.write(index.path, text)
