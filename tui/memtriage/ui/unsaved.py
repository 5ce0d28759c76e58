"""Keep what was typed into a form when the app is ended from outside, or crashes."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtriage.errors import Refusal
from memtriage.shelf import Shelf

VERSION = 1
_NOTICE, _LESSON = "unsaved", "unsaved-lesson"


@dataclass(frozen=True)
class Typed:
    text: str  # the form's title, and each label with its value
    lesson: dict[str, str] | None = None  # the values, if it is the form for a lesson


def keep(cache: Shelf, typed: Typed) -> str:
    """Write the text to a private file, and return a sentence that names the file."""
    try:
        file = Path(tempfile.mkdtemp(prefix="edit-", dir=cache.made())) / "typed.txt"
        file.write_text(typed.text, encoding="utf-8", errors="replace")
    except OSError as error:
        return f"What you typed could not be kept: {error.strerror}."
    sentence = f"What you typed is kept in {file}"
    with suppress(Refusal):
        cache.put(_NOTICE, {"version": VERSION, "sentence": sentence})
        if typed.lesson:
            cache.put(_LESSON, {"version": VERSION, "values": typed.lesson})
    return sentence


def take_notice(cache: Shelf) -> str | None:
    """For the next start, as a terminal that was closed could not show the sentence."""
    sentence = _take(cache, _NOTICE, "sentence")
    return sentence if isinstance(sentence, str) else None


def take_lesson(cache: Shelf) -> dict[str, str]:
    values = _take(cache, _LESSON, "values")
    return {name: str(text) for name, text in values.items()} if isinstance(values, dict) else {}


def _take(cache: Shelf, name: str, key: str) -> object:
    stored = cache.get(name)
    if not isinstance(stored, dict) or stored.get("version") != VERSION:
        return None
    with suppress(Refusal):
        cache.put(name, None)
    return stored.get(key)
