"""Save what the user wrote in an editor."""

from memtriage.base.errors import Refusal
from memtriage.base.merge_lines import merge
from memtriage.changes.draft import Draft
from memtriage.intents import Edit


def edit(draft: Draft, intent: Edit) -> str:
    name = draft.places.name_of(intent.path)
    document = draft.memory.document(intent.path)
    merged = merge(intent.before, intent.after, document.text) if document else intent.after
    if merged is None:
        raise Refusal(f"Something else changed the same lines of {name} while you edited it.")
    draft.write(intent.path, merged)
    return f"Edit {name}"
