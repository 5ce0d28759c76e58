"""Delete entries. Only the undo history keeps their text."""

from memtriage.changes.draft import Draft
from memtriage.changes.editing import imports, relink
from memtriage.changes.entries import part_removal, subsections
from memtriage.changes.entries.move import name_or_count, selected_entries
from memtriage.changes.index import always, cutting
from memtriage.changes.state import waiting_pointers
from memtriage.intents import Drop
from memtriage.memory.entry import Entry, Tier


def drop(draft: Draft, intent: Drop) -> str:
    entries = subsections.without_overlaps(
        [subsections.with_all_steps(entry) for entry in selected_entries(draft, intent.ids)]
    )
    # From the bottom up, so that a heading goes too once its subsections are gone.
    for entry in sorted(entries, key=lambda entry: -entry.line):
        now = draft.find(entry)
        relink.note_referrers(draft, now)
        if names := imports.imports_in(draft, now):
            draft.note(f"{now.id} imports {', '.join(names)}, which it will no longer load.")
        delete(draft, now)
    return f"Drop {name_or_count(entries)}"


def delete(draft: Draft, entry: Entry) -> None:
    if entry.is_part:
        relink.repoint(draft, relink.references(draft, entry), None)
        part_removal.remove_part(draft, entry, None)
        return
    if entry.tier is Tier.INDEX:
        always.cut_from_always(draft, entry, mentions=True)
    else:
        waiting_pointers.take_pointers(draft, entry.path)
        cutting.cut_pointers(draft, entry.path)
    relink.repoint(draft, draft.memory.graph.references_to(entry.path), None)
    draft.write(entry.path, None)
    draft.new_ids[entry.id] = None
