"""Delete entries. Only the undo history keeps their text."""

from memtriage.intents import Drop
from memtriage.memory.entry import Entry
from memtriage.plans import kept, memos, pointers, relink
from memtriage.plans.draft import Draft
from memtriage.plans.move import chosen, named


def drop(draft: Draft, intent: Drop) -> str:
    entries = chosen(draft, intent.ids)
    for entry in entries:
        relink.note_referrers(draft, draft.find(entry))
        delete(draft, draft.find(entry))
    return f"Drop {named(entries)}"


def delete(draft: Draft, entry: Entry) -> None:
    if entry.is_part:
        memos.remove_part(draft, entry, None)
        return
    kept.take_pointers(draft, entry.path)
    pointers.cut_pointers(draft, entry.path)
    relink.repoint(draft, draft.memory.graph.references_to(entry.path), None)
    draft.write(entry.path, None)
    draft.new_ids[entry.id] = None
