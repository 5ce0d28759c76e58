"""The last step of a change: keep every memo reachable, and update index lines and the queue."""

from collections import Counter

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.entries import memos, part_removal
from memtriage.changes.index import adding, cutting, pointers, restating, subindex
from memtriage.claude.places import Area
from memtriage.judge import verdicts
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.memory.state import QUEUE, queued

OVERFLOW_TOPIC = "More memos"


def settle(draft: Draft) -> None:
    restating.restate(draft)
    _make_room(draft)
    while orphans := _orphans(draft):
        lines = []
        for orphan in orphans:
            draft.note(f"{orphan.id} gets a pointer of its own, as nothing else would lead to it.")
            cut = cutting.cut_pointers(draft, orphan.path, mentions=False)
            carried = [pointers.line_for_index(draft, pointer) for pointer in cut]
            lines += carried or [memos.pointer_to(draft, orphan, orphan.path)]
        adding.add_pointers(draft, lines)
        _make_room(draft)
    _follow_queue(draft)


def _orphans(draft: Draft) -> list[Entry]:
    """The memos that the agent could find before this change, and no longer can.

    Those that another of them leads to are left out, as one pointer serves both.
    """
    memory, lost = draft.memory, []
    for path, before in draft.original.graph.routes.items():
        now = draft.current_path(path)
        document = memory.documents.get(now)
        if document and memory.area_of(now) is Area.MEMORY:
            after = memory.graph.route_to(now)
            if after is None or (before.loaded and not after.loaded):
                lost.append(document)
    led_to = {path for document in lost for _, path in memory.graph.targets(document)}
    roots = [document for document in lost if document.path not in led_to]
    return [memory.entries_of(document)[0] for document in roots or lost[:1]]


def _lines(memory: Memory, *, loaded: bool) -> Counter[str]:
    lines, cut = memory.index.lines if memory.index else [], memory.cutoff
    return Counter(
        line.strip()
        for row, line in enumerate(lines)
        if line.strip() and row not in cut.stripped_rows and cut.loads(row) is loaded
    )


def _pushed_out(draft: Draft) -> int:
    if draft.memory.cutoff.first_unloaded_row is None:
        return 0
    fallen = _lines(draft.memory, loaded=False) - _lines(draft.original, loaded=False)
    was_loaded = _lines(draft.original, loaded=True)
    stuck = _lines(draft.memory, loaded=False).keys() - _lines(draft.memory, loaded=True).keys()
    return sum(n for line, n in fallen.items() if line in was_loaded) + len(stuck & draft.new_lines)


def _make_room(draft: Draft) -> None:
    folded, name = 0, ""
    while needed := _pushed_out(draft):
        own_lines = 0 if folded else 1  # The first fold adds the pointer to the sub-index.
        rows = _least_needed(draft)[: needed + own_lines]
        if len(rows) > own_lines:
            name = subindex.fold(draft, rows, OVERFLOW_TOPIC)
            folded += len(rows)
        else:
            _extract_last_block(draft)
    if folded:
        draft.note(f"The index is full, so {count(folded, 'pointer')} fold into {name}.")


def _least_needed(draft: Draft) -> list[int]:
    memory, index = draft.memory, draft.document(draft.places.index)
    foldable = subindex.foldable(draft)
    candidates = {row: entry for row, entry in foldable.items() if memory.cutoff.loads(row)}
    if candidates:  # Many new pointers then fold in one round, and not 200 at a time.
        candidates |= {
            r: e for r, e in foldable.items() if index.lines[r].strip() in draft.new_lines
        }

    def need(row: int) -> tuple[bool, bool, bool, int, float, int]:
        entry = candidates[row]
        tier = verdicts.placement(draft.memory, entry).detail.tier
        is_new = index.lines[row].strip() in draft.new_lines
        is_live = tier not in (Tier.ARCHIVE, None)
        return is_new, is_live, tier is Tier.INDEX, entry.repeats, entry.document.modified, -row

    return sorted(candidates, key=need)


def _extract_last_block(draft: Draft) -> None:
    """Move a block of content into a memo. This is for when no pointer is left to fold."""
    memory = draft.memory
    blocks = [
        entry
        for entry in (memory.entries_of(memory.index) if memory.index else ())
        if entry.kind is Kind.BLOCK and memory.cutoff.loads(entry.line - 1)
        if len(entry.rows or ()) > 1 or len(entry.body) > 400
    ]
    if not blocks:
        raise Refusal("MEMORY.md is full, and nothing in it can be folded. Shorten it first.")
    block = blocks[-1]
    path = memos.copy_to_memo(draft, block, draft.places.memory)
    part_removal.remove_part(draft, block, path, memos.pointer_to(draft, block, path))
    draft.note(f"The index is full, so “{block.title}” moves into {draft.places.name_of(path)}.")


def _follow_queue(draft: Draft) -> None:
    for name, record in queued(draft.memory).items():
        now: str | None = name
        for _ in draft.new_ids:
            now = draft.new_ids.get(now, now) if now else None
        if now != name:
            moved = [record | {"id": now}] if now and now not in queued(draft.memory) else []
            draft.change_state(QUEUE, add=moved, without=name)
