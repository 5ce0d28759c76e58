"""The one-line rules under "## Always"."""

from dataclasses import replace
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, splice
from memtriage.changes.editing.differences import note_differences
from memtriage.changes.entries.memos import pointer_to
from memtriage.changes.index import adding, cutting, pointers, returning, surroundings
from memtriage.changes.index.statement import rule_of
from memtriage.changes.state import waiting_pointers
from memtriage.files.document import Document
from memtriage.judge.reading import written
from memtriage.markdown.plain import plain, without_bullet
from memtriage.markdown.render import labelled
from memtriage.memory.entry import Entry, Kind, Tier

INTRODUCTION_ROWS = 8


def always_entries(draft: Draft) -> list[Entry]:
    return [e for e in draft.memory.entries if e.tier is Tier.INDEX and e.kind is not Kind.BLOCK]


def _unlinked(draft: Draft, rule: str) -> str:
    """Replace a rule's links with words, as its line belongs to the first file that it names."""
    line = Document(draft.places.index, rule)
    edits = [
        (link.span, link.label or link.target.removesuffix(".md").rstrip("/"))
        for link in line.links
        if draft.memory.graph.resolve(line, link)
    ]
    return splice.with_spans(rule, edits)


def raise_to_always(draft: Draft, entry: Entry, path: Path, rule: str | None) -> None:
    """State a memo's rule under "## Always", followed by the pointer that it had."""
    cut = cutting.cut_pointers(draft, path, mentions=False)
    waiting_pointers.keep_pointers(draft, path, path, cut)
    carried = [pointers.line_for_index(draft, pointer) for pointer in cut]
    # The rule states the context. A title repeats it only if the title is the rule's own words.
    title = carry.title_of(entry)
    if rule or entry.label or len(title) > pointers.LABEL_WIDTH:
        title = entry.title
    own = carried[0] if carried else pointers.pointer_line(title, path, "", draft.places.index)
    written_rule = None if rule else written.rule_line(draft.memory, entry)
    line = draft.readers_lines.use("Rule", written_rule) if written_rule else None
    stated = _unlinked(draft, " ".join(rule.split()) if rule else line or rule_of(entry))
    if written_rule:
        edited = "" if line == written_rule else ", and you edited it"
        draft.note(f"The reader wrote the rule of {entry.id}{edited}: “{stated}”")
        index = draft.document(draft.places.index)
        note_differences(draft, index, rule_of(entry), stated, source=entry.body)
    if plain(stated).rstrip(".").casefold() not in plain(own).casefold():
        own = f"- {_before_pointer(stated, own, cut)}"
    _insert(draft, own)


def _context_of(earlier: list[pointers.Pointer]) -> str:
    """The headings and lead-ins of a pointer's old place, as they begin its carried line."""
    return labelled("[", surroundings.labels(earlier[0].over))[:-1] if earlier else ""


def _before_pointer(rule: str, line: str, earlier: list[pointers.Pointer]) -> str:
    """The pointer's context leads the line, as after the rule it would read as part of that."""
    context, words = _context_of(earlier), without_bullet(line)
    if not words.startswith(context):
        return f"{rule} {words}"
    return f"{context}{rule} {words.removeprefix(context)}"


def _insert(draft: Draft, line: str) -> None:
    memory = draft.memory
    index = draft.document(draft.places.index)
    if rows := memory.always_rows:
        # Below a caption or a subheading, the rule would be read as one of its items.
        divider = surroundings.first_divider(index, rows[1:])
        row = splice.end_of(index, range(rows.start, divider or rows.stop))
        line = adding.bulleted_like(index.lines[row - 1], line)
        insert = splice.with_block if divider or row == rows.start + 1 else splice.with_lines
        text = insert(index, row, line)
    else:
        row = _top(draft)
        following = next((text for text in index.lines[row:] if text.strip()), "## ")
        # Without a heading of its own, all that follows would become part of "## Always".
        is_closed = following.lstrip("\ufeff").startswith(("# ", "## "))
        closing = "" if is_closed else f"\n\n## {carry.FLAT_HEADING}"
        text = splice.with_block(index, row, f"## Always\n\n{line}{closing}")
        if closing:
            waiting_pointers.keep_flat_heading(draft)
    draft.must_load(line)
    draft.write(index.path, text)


def _top(draft: Draft) -> int:
    """Below the title, and below a short introduction that a topic follows."""
    memory, row = draft.memory, adding.top_row(draft)
    topics = (s.rows.start for s in memory.index_sections if s.heading and s.heading.level == 2)
    first = next(topics, row)
    is_introduction = memory.pointer_rows.isdisjoint(range(row, first))
    return first if is_introduction and row < first <= row + INTRODUCTION_ROWS else row


def lower_from_always(draft: Draft, entry: Entry) -> None:
    """Give a memo back its old pointer. A line that was edited meanwhile is carried instead."""
    earlier = cut_from_always(draft, entry, mentions=False)
    route = draft.memory.graph.route_to(entry.path)
    if earlier or not (route and route.loaded and route.hops == 1):
        restore(draft, entry, entry.path, earlier)


def cut_from_always(draft: Draft, entry: Entry, *, mentions: bool) -> list[pointers.Pointer]:
    """Cut a memo's pointers, and return those that it should have outside "## Always"."""
    earlier = waiting_pointers.take_pointers(draft, entry.path)
    index, rows = draft.document(draft.places.index), draft.memory.always_rows
    named = [t for k, t in draft.memory.graph.targets(index) if index.row_at(k.span[0]) in rows]
    cut = cutting.cut_pointers(draft, entry.path, mentions=mentions)
    if entry.path in named and not any(map(_is_rule, cut)):
        cut += cutting.cut_pointers(draft, entry.path)  # Its rule names other memos too.
    for rule in filter(_is_rule, cut):
        if rule.left is not None or _is_as_raised(draft, entry, rule, earlier):
            continue
        if earlier and earlier[0].file == rule.file and not earlier[0].line.startswith("|"):
            # Back in its old place, the line no longer needs to name its context.
            earlier[0] = replace(earlier[0], line=rule.line.replace(_context_of(earlier), "", 1))
        else:
            earlier.insert(0, rule)
    if not draft.memory.always_rows and waiting_pointers.take_flat_heading(draft):
        _remove_flat_heading(draft)
    return earlier + [pointer for pointer in cut if not _is_rule(pointer)]


def _is_rule(pointer: pointers.Pointer) -> bool:
    return pointer.heading.strip(" *:").casefold() == "always"


def _remove_flat_heading(draft: Draft) -> None:
    index = draft.document(draft.places.index)
    headings = [s.heading for s in draft.memory.index_sections if s.heading and s.heading.level > 1]
    if headings and headings[0].text == carry.FLAT_HEADING:
        draft.write(index.path, splice.without_rows(index, headings[0].rows))


def _is_as_raised(
    draft: Draft, entry: Entry, now: pointers.Pointer, earlier: list[pointers.Pointer]
) -> bool:
    rules = filter(None, (rule_of(entry), written.rule_line(draft.memory, entry)))
    stated = [_unlinked(draft, rule) for rule in rules]
    if earlier:
        old = without_bullet(pointers.line_for_index(draft, earlier[0]))
        return without_bullet(now.line) in (
            old,
            *(_before_pointer(rule, old, earlier) for rule in stated),
        )
    own = without_bullet(pointers.pointer_line(entry.title, entry.path, "", now.file))
    return without_bullet(now.line) in (f"{rule} {own}" for rule in stated)


def restore(draft: Draft, entry: Entry, path: Path, earlier: list[pointers.Pointer]) -> None:
    """Put old pointers back where they stood or, failing that, one into the loaded index."""
    returned = [returning.put_back(draft, pointer) for pointer in earlier]
    unplaced = [p for p, back in zip(earlier, returned, strict=True) if not back and p.left is None]
    lines = list(dict.fromkeys(pointers.line_for_index(draft, pointer) for pointer in unplaced))
    for line in lines if lines or any(returned) else [pointer_to(draft, entry, path)]:
        adding.add_pointers(draft, [line])
