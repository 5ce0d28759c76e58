"""Find the subsections and steps that must move together with a part of a file."""

from dataclasses import replace
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing.definitions import only_defines
from memtriage.files.sections import without_last_edges
from memtriage.markdown.blocks import Block, walk
from memtriage.memory.entry import Entry, Kind


def below(part: Entry, heading: Block) -> list[Block]:
    """What follows a part under its heading, if that opens with a deeper heading."""
    assert part.rows is not None
    found: list[Block] = []
    for block in part.document.blocks:
        if block.rows.start < part.rows.stop:
            continue
        if 0 < block.level <= heading.level:
            break
        if block.kind not in ("comment", "ruler"):
            found.append(block)
    said = (block for block in found if not only_defines(part.document.slice(block.rows)))
    first = next(said, None)
    return [*without_last_edges(part.document, found)] if first and first.kind == "heading" else []


def own_heading(part: Entry) -> Block | None:
    first = next((b for b in part.document.blocks if b.rows.start == part.line - 1), None)
    return first if first and first.kind == "heading" else None


def with_subsections(draft: Draft, entry: Entry) -> Entry:
    """A section with all that stands under its heading. Any other entry is left as it is."""
    if not entry.rows or entry.kind is Kind.ALWAYS:
        return entry
    entry = with_all_steps(entry)
    heading = own_heading(entry) or _heading_of_block(entry)
    if not heading or not (blocks := below(entry, heading)):
        return entry
    rows, memory = range(heading.rows.start, blocks[-1].rows.stop), draft.memory
    if entry.kind is Kind.BLOCK and {*memory.pointer_rows, *memory.always_rows}.intersection(rows):
        return entry  # Pointers stay in the index, and their headings with them.
    return replace(entry, rows=rows, label=heading.text, cache={})


def with_all_steps(part: Entry) -> Entry:
    """Widen a part of the index to its whole procedure, which a pointer may have divided."""
    if part.kind is not Kind.BLOCK or not part.rows:
        return part
    blocks = part.document.blocks
    touched = [b for b in blocks if b.rows.start < part.rows.stop and part.rows.start < b.rows.stop]
    lists = {block.list_row for block in touched if block.is_step}
    spans = [
        part.rows,
        *(block.rows for block in touched if any(inner.is_step for inner in walk([block]))),
        *(block.rows for block in blocks if block.is_step and block.list_row in lists),
    ]
    rows = range(min(span.start for span in spans), max(span.stop for span in spans))
    return part if rows == part.rows else replace(part, rows=rows, cache={})


def _heading_of_block(part: Entry) -> Block | None:
    """The heading directly above a block of the index, whose rows do not include it."""
    if part.kind is not Kind.BLOCK:
        return None
    blocks = (block for block in part.document.blocks if block.kind not in ("comment", "ruler"))
    above = [block for block in blocks if block.rows.start < part.line - 1]
    return above[-1] if above and above[-1].level > 1 else None


def without_overlaps(entries: list[Entry]) -> list[Entry]:
    """Replace parts that share rows with one part that spans them all."""
    found: list[Entry] = []
    last: dict[Path, int] = {}
    for entry in sorted(entries, key=lambda entry: entry.line):
        earlier = found[last[entry.path]] if entry.path in last else None
        if earlier and earlier.rows and entry.rows and entry.rows.start < earlier.rows.stop:
            rows = range(earlier.rows.start, max(earlier.rows.stop, entry.rows.stop))
            found[last[entry.path]] = replace(earlier, rows=rows, cache={})
        else:
            last[entry.path] = len(found)
            found.append(entry)
    order = {entry.id: position for position, entry in enumerate(entries)}
    return sorted(found, key=lambda entry: order[entry.id])


def holds(outer: Entry, inner: Entry) -> bool:
    is_near = outer.path == inner.path and outer.id != inner.id
    return is_near and inner.is_part and inner.line - 1 in (outer.rows or ())
