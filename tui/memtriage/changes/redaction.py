"""Take the secrets of one file out of it, and out of every other file that repeats them."""

import os
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.work.log import is_log
from memtriage.changes.work.log_redaction import log_holds, redact_log, values_in_log
from memtriage.files.document import Unreadable
from memtriage.intents import Redact
from memtriage.markdown.plain import clip
from memtriage.secrets import recurrences, redact, telling_elsewhere
from memtriage.work.notes import logs_and_notes


def _redact_everywhere(draft: Draft, path: Path) -> list[Path]:
    """Returns the other files that held one of its secrets."""
    values = _values_in(draft, path)
    holders = [path]
    # A file is redacted whole, so its other secrets lose their labels and must be followed too.
    others = _other_files(draft, path) if values else []
    sought = values
    while sought:
        found = [other for other in others if other not in holders and _holds(draft, other, sought)]
        holders += found
        sought = frozenset().union(*(_values_in(draft, other) for other in found)) - values
        values |= sought
    texts: dict[Path, str | None] = {}
    for holder in holders:
        if is_log(draft.memory, holder):
            redact_log(draft, holder, values)
        else:
            texts[holder] = redact(draft.document(holder).text, values)
    draft.write_all(texts)
    return holders[1:]


def _values_in(draft: Draft, path: Path) -> frozenset[str]:
    if is_log(draft.memory, path):
        return telling_elsewhere(values_in_log(draft, path))
    return telling_elsewhere(draft.document(path).labelled_values)


def _other_files(draft: Draft, path: Path) -> list[Path]:
    """Every other file to search, once each, even if symlinks give it several names."""
    paths = [*draft.memory.documents, *logs_and_notes(draft.memory)]
    by_real_path = {os.path.realpath(each): each for each in reversed(paths)}
    by_real_path.pop(os.path.realpath(path), None)
    return list(reversed(by_real_path.values()))


def _holds(draft: Draft, path: Path, values: frozenset[str]) -> bool:
    try:
        if path not in draft.memory.documents and is_log(draft.memory, path):
            return log_holds(draft, path, values)
        return any(recurrences(draft.document(path).text, values))
    except Unreadable as refusal:
        draft.note(f"{draft.places.name_of(path)} was not searched for it: {refusal.cause}.")
        return False


def redact_file(draft: Draft, intent: Redact) -> str:
    if others := _redact_everywhere(draft, intent.path):
        names = clip(", ".join(map(draft.places.name_of, others)), 200)
        draft.note(f"The same secret stands in {names}, and is redacted there too.")
    draft.note("The undo history keeps the secret until it is purged (`history --purge`).")
    return f"Redact {draft.places.name_of(intent.path)}"
