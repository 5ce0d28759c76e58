"""Fold pointers of MEMORY.md into a sub-index."""

from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, removal, splice
from memtriage.changes.entries.memos import sub_index_text
from memtriage.changes.entries.naming import LEAST_ROOM, without_links
from memtriage.changes.index import adding, pointers
from memtriage.changes.index.items import OPEN_FOR
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.files.sections import sections
from memtriage.judge.topics import digest
from memtriage.markdown.blocks import walk
from memtriage.markdown.plain import both_ends, plain, slug
from memtriage.markdown.render import labelled
from memtriage.memory.entry import Entry, Kind, Tier

LINE_WIDTH = 240
CONTEXT_WIDTH = 60


def foldable(draft: Draft) -> dict[int, Entry]:
    """The rows that are one memo's own pointer, and nothing else, with that memo."""
    memory, index = draft.memory, draft.memory.index
    if not index:
        return {}
    targets = pointers.targets_by_row(memory, index)
    rows, tied = {}, _tied_rows(index, set(targets))
    for row, paths in targets.items():
        documents = [memory.documents.get(p) for p in paths if memory.area_of(p) is Area.MEMORY]
        entries = [memory.entries_of(document)[0] for document in documents if document]
        is_plain = len(entries) == len(paths) and all(
            entry.kind is not Kind.SUB_INDEX and entry.tier is Tier.ON_DEMAND for entry in entries
        )
        is_listed = row in memory.pointer_rows and row not in memory.always_rows
        if is_plain and is_listed and row not in tied and pointers.stands_alone(index, row):
            rows[row] = entries[0]
    return rows


def _tied_rows(index: Document, linked: set[int]) -> set[int]:
    """Where an item starts that cannot leave alone, as more than its own words is nested in it."""
    return {
        block.rows.start
        for block in walk(index.blocks)
        if block.kind == "item" and len(block.rows) > 1
        if any(row in linked or not index.lines[row].strip() for row in block.rows[1:])
    }


def fold(draft: Draft, rows: list[int], topic: str) -> str:
    """Move these pointers into the topic's sub-index, made if need be. Returns its id."""
    index, entries = draft.document(draft.places.index), foldable(draft)
    spans = pointers.pointer_spans(draft, index, rows)
    titles, listed = [], dict[str, list[str]]()
    for span in spans:
        labels = carry.context_of(index, span.start).labels
        context = labelled("", [index.redact(plain(label)) for label in labels])
        pointer = pointers.Pointer(index.path, index.slice(span).rstrip("\r\n"))
        listed.setdefault(context, []).append(pointers.line_for_index(draft, pointer))
        titles.append((both_ends(context, CONTEXT_WIDTH), entries[span.start].title))
    path = _existing(draft, topic)
    if not path:
        path = draft.free_path(draft.places.memory, f"{slug(topic) or 'more'}-index")
        draft.write(path, sub_index_text(path, topic, f"# {topic}"), mode_from=index.path)
    for context, lines in listed.items():
        draft.write(path, _with_pointers(draft.document(path), context, "\n".join(lines)))
    own = next((k for k, target in draft.memory.graph.targets(index) if target == path), None)
    edits = [(span, "") for span in spans]
    if own:
        row = index.row_at(own.span[0])
        line = index.lines[row].rstrip("\r\n")
        where = range(row, row + 1)
    else:
        line = pointers.pointer_line(topic, path, "", index.path)
        where = spans[0]
        if index.slice(where).startswith("|"):  # A list item would cut the table in two.
            draft.write(index.path, _edited(index, edits))
            adding.add_pointers(draft, [_listing(line, titles)])
            return draft.places.name_of(path)
        del edits[0]
    line = _listing(line, titles)
    draft.must_load(line)
    edits.append((where, line + "\n"))
    draft.write(index.path, _edited(index, edits))
    return draft.places.name_of(path)


def _edited(index: Document, edits: list[tuple[range, str]]) -> str:
    """Rows that are replaced by nothing take along the headings that they leave empty."""
    runs: list[tuple[range, str]] = []
    for rows, text in sorted(edits, key=lambda edit: edit[0].start):
        if runs and not text and not runs[-1][1] and runs[-1][0].stop == rows.start:
            rows = range(runs.pop()[0].start, rows.stop)
        runs.append((rows, text))
    for rows, text in reversed(runs):  # From the end, so that the rows above keep their numbers.
        if text:
            edited = splice.replaced(index, rows, text)
        else:
            # Parsing is slow, and a pointer that stays right above keeps the heading in use.
            follows_pointer = rows.start > 0 and index.lines[rows.start - 1].startswith("- [")
            leaving = rows if follows_pointer else removal.with_emptied(index, rows)
            edited = splice.without_rows(index, leaving)
        index = Document(index.path, edited)
    return index.text


def _with_pointers(sub_index: Document, context: str, lines: str) -> str:
    """Pointers go under a heading that says what they stood under, or else under the title."""
    found = sections(sub_index, 2)
    under_title = [s for s in found if not s.heading or s.heading.level == 1]
    homes = [s for s in found if s.title == context] if context else under_title
    if not homes:
        return splice.appended(sub_index, f"## {context or carry.OTHER_HEADING}\n\n{lines}")
    insert = splice.with_lines if homes[-1].blocks else splice.with_block
    return insert(sub_index, splice.end_of(sub_index, homes[-1].rows), lines)


def _existing(draft: Draft, topic: str) -> Path | None:
    """A sub-index that memtriage made for this topic and that the loaded index points to."""
    memory, index = draft.memory, draft.document(draft.places.index)
    for link, path in memory.graph.targets(index):
        document = memory.documents.get(path)
        is_ours = document and document.meta.get("topic") == topic and "sub-index" in document.text
        if is_ours and draft.will_load(index.row_at(link.span[0])):
            return path
    return None


def _listing(line: str, titles: list[tuple[str, str]]) -> str:
    """Add these titles to a sub-index's pointer, so that the agent knows what is inside."""
    if line.endswith(("…", " more")):
        return line
    joint = " · " if OPEN_FOR in line else OPEN_FOR
    room = LINE_WIDTH - len(line + joint)
    return f"{line}; …" if room < LEAST_ROOM else line + joint + without_links(digest(titles, room))
