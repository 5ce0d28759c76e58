"""Take the user's text from an editor: a whole file, or the text that a plan proposed."""

from memtriage.base.errors import Refusal
from memtriage.base.merge_lines import merge
from memtriage.changes.draft import Draft
from memtriage.intents import Edit, Editable


def edit(draft: Draft, intent: Edit) -> str:
    name = draft.places.name_of(intent.path)
    document = draft.memory.document(intent.path)
    merged = merge(intent.before, intent.after, document.text) if document else intent.after
    if merged is None:
        raise Refusal(f"Something else changed the same lines of {name} while you edited it.")
    draft.write(intent.path, merged)
    return f"Edit {name}"


def propose(draft: Draft, intent: Editable, text: str) -> str:
    """The text to write: this one, or the user's. Lines end in LF."""
    draft.proposal = text
    if intent.result is None:
        return text
    result = intent.result.removeprefix("\ufeff").replace("\r\n", "\n")
    if not result.strip():
        raise Refusal("The edited text is empty.")
    # The blank lines around the text part it from its neighbours, whatever an editor does to them.
    above, below = text[: len(text) - len(text.lstrip("\n"))], text[len(text.rstrip("\n")) :]
    result = above + result.strip("\n") + below
    if intent.edited_from in (None, text):
        return result
    # The files have changed since the user began, and what was written meanwhile must stay.
    joined = merge(intent.edited_from or "", result, text)
    if joined is None:
        raise Refusal("Something else changed the same lines while you edited them.")
    return joined
