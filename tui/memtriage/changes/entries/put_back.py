"""Take back what something else did to a file: its text, and its name."""

import os
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.base.merge_lines import merge
from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink
from memtriage.claude.places import inside
from memtriage.intents import PutBack


def put_back(draft: Draft, intent: PutBack) -> str:
    name = draft.places.name_of(intent.path)
    # The file's own spelling of its name may be in another Unicode form.
    path = next((p for p in draft.memory.documents if draft.places.name_of(p) == name), None)
    if path is None:
        raise Refusal(f"{name} is no longer there.")
    text = merge(intent.before, intent.after, draft.document(path).text)
    if text is None:
        raise Refusal(f"The same lines of {name} have just been changed again.")
    draft.write(path, text)
    if intent.old_name:
        target = Path(os.path.normpath(draft.places.memory / intent.old_name))
        if not inside(target, draft.places.memory) or draft.memory.document(target):
            raise Refusal(f"The name {intent.old_name} is not free.")
        relink.move_file(draft, path, target)
    return f"Put back {intent.old_name or name}"
