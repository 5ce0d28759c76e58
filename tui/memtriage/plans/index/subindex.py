"""Fold pointers of MEMORY.md into a sub-index."""

import re
from pathlib import Path

from memtriage.memory.document import Document
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.places import Area
from memtriage.plans import splice
from memtriage.plans.draft import Draft
from memtriage.plans.entries.memos import memo_text
from memtriage.plans.index import pointers
from memtriage.text.plain import clip, slug

LINE_WIDTH = 240
_OPEN_FOR = " — open for: "


def foldable(draft: Draft) -> dict[int, Entry]:
    """The rows that are one memo's own pointer, and nothing else, with that memo."""
    memory, index = draft.memory, draft.memory.index
    if not index:
        return {}
    targets: dict[int, list[Path]] = {}
    for link, path in memory.graph.targets(index):
        targets.setdefault(index.row_at(link.span[0]), []).append(path)
    rows = {}
    for row, paths in targets.items():
        documents = [memory.documents.get(p) for p in paths if memory.area_of(p) is Area.MEMORY]
        entries = [memory.entries_of(document)[0] for document in documents if document]
        is_plain = len(entries) == len(paths) and all(
            entry.kind is not Kind.SUB_INDEX and entry.tier is Tier.ON_DEMAND for entry in entries
        )
        is_listed = row in memory.pointer_rows and row not in memory.always_rows
        if is_plain and is_listed and pointers.stands_alone(index, row):
            rows[row] = entries[0]
    return rows


def fold(draft: Draft, rows: list[int], topic: str) -> str:
    """Move these pointers into the topic's sub-index, made if need be. Returns its id."""
    index, entries = draft.document(draft.places.index), foldable(draft)
    titles = [entries[row].title for row in sorted(rows)]
    spans = pointers.pointer_spans(draft, index, rows)
    carried = (pointers.Pointer(index.path, index.slice(span).rstrip("\r\n")) for span in spans)
    lines = "".join(pointers.line_for_index(draft, pointer) + "\n" for pointer in carried)
    path = _existing(draft, topic)
    if path:
        document = draft.document(path)
        draft.write(path, splice.with_lines(document, len(document.lines), lines))
    else:
        path = draft.free_path(draft.places.memory, f"{slug(topic) or 'more'}-index")
        body = f"# {topic}\n\n{lines}".replace("\r\n", "\n")
        metadata = {"type": "reference", "role": "sub-index", "topic": topic}
        text = memo_text(path.stem, f"Pointers to memos: {topic}", body, metadata)
        draft.write(path, text, mode_from=index.path)
    own = next((k for k, target in draft.memory.graph.targets(index) if target == path), None)
    edits = [(index.span(span), "") for span in spans]
    if own:
        row = index.row_at(own.span[0])
        line = index.lines[row].rstrip("\r\n")
        where = range(row, row + 1)
    else:
        line = pointers.pointer_line(topic, path, "", index.path)
        where = spans[0]
        if index.slice(where).startswith("|"):  # A list item would cut the table in two.
            draft.write(index.path, splice.with_spans(index.text, edits))
            pointers.add_pointer(draft, _listing(line, titles))
            return draft.places.name_of(path)
        del edits[0]
    line = _listing(line, titles)
    draft.new_lines.add(line.strip())
    edits.append((index.span(where), line + index.newline))
    draft.write(index.path, splice.with_spans(index.text, edits))
    return draft.places.name_of(path)


def _existing(draft: Draft, topic: str) -> Path | None:
    """A sub-index that memtriage made for this topic and that the loaded index points to."""
    memory, index = draft.memory, draft.document(draft.places.index)
    for link, path in memory.graph.targets(index):
        document: Document | None = memory.documents.get(path)
        if document and "sub-index" in document.text and document.meta.get("topic") == topic:
            row = index.row_at(link.span[0])
            if memory.cutoff.loads(row) or index.lines[row].strip() in draft.new_lines:
                return path
    return None


def _listing(line: str, titles: list[str]) -> str:
    """The line is all that the agent knows of a sub-index, so it names what is inside."""
    if line.endswith("…"):
        return line
    width = max((LINE_WIDTH - len(line)) // len(titles), 24)
    names = [re.sub(r"[][]|\.md\b", "", clip(title, width)).rstrip("…") for title in titles]
    joint = "; " if _OPEN_FOR in line else _OPEN_FOR
    return clip(line + joint + "; ".join(names), max(LINE_WIDTH, len(line) + 2))
