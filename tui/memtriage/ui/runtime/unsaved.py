"""Keep what was typed into a form when the app is ended from outside, or crashes."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder

VERSION = 1
_NOTICE, _LESSON = "unsaved", "unsaved-lesson"


@dataclass(frozen=True)
class Typed:
    text: str  # the form's title, and each label with its value
    lesson: dict[str, str] | None = None  # the values, if it is the form for a lesson


def keep(cache: JsonFolder, typed: Typed | None, started: float) -> str | None:
    """Save a form's text. The sentence names that file, and editor copies made since `started`."""
    try:
        files = [path for path in cache.made().glob("edit-*/*") if _is_since(path, started)]
        if typed:
            files.append(Path(tempfile.mkdtemp(prefix="edit-", dir=cache.made())) / "typed.txt")
            files[-1].write_text(typed.text, encoding="utf-8", errors="replace")
    except OSError as error:
        return f"What you typed could not be kept: {error.strerror}."
    if not files:
        return None
    sentence = f"What you typed is kept in {' and '.join(map(str, files))}"
    with suppress(Refusal):
        cache.put(_NOTICE, {"version": VERSION, "sentence": sentence})
        if typed and typed.lesson:
            cache.put(_LESSON, {"version": VERSION, "values": typed.lesson})
    return sentence


def _is_since(path: Path, seconds: float) -> bool:
    return path.stat().st_mtime >= seconds


def take_notice(cache: JsonFolder) -> str | None:
    """Return, once, where the last run kept typed text. Its terminal may have been closed."""
    sentence = _take(cache, _NOTICE, "sentence")
    return sentence if isinstance(sentence, str) else None


def take_lesson(cache: JsonFolder) -> dict[str, str]:
    values = _take(cache, _LESSON, "values")
    return {name: str(text) for name, text in values.items()} if isinstance(values, dict) else {}


def _take(cache: JsonFolder, name: str, key: str) -> object:
    stored = cache.get(name)
    if not isinstance(stored, dict) or stored.get("version") != VERSION:
        return None
    with suppress(Refusal):
        cache.put(name, None)
    return stored.get(key)
