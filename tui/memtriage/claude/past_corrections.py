"""The corrections in all of a project's conversations. Only changed conversations are read."""

import hashlib
import json
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.corrections import corrections
from memtriage.claude.places import Places
from memtriage.claude.transcript_files import conversations
from memtriage.claude.transcripts import Answer, Event, Prompt, ToolCall, conversation_events
from memtriage.secrets.recurring import values_of
from memtriage.secrets.store import StoreSecrets

VERSION = 1
MAX_LETTERS = 400  # A longer message is a new task or pasted output.
_CACHE = "corrections"


@dataclass(frozen=True)
class PastCorrection:
    key: str  # a hash, which a copy in a resumed conversation shares
    time: float  # Unix time
    conversation: str
    text: str  # on one line, and redacted


def past_corrections(
    places: Places, secrets: StoreSecrets, cache: JsonFolder
) -> list[PastCorrection]:
    """Each correction once, oldest first."""
    cached, scans = cache.get(_CACHE), {}
    known = _from_cache(cached)
    found: dict[str, PastCorrection] = {}
    for own, paths in conversations(places).items():
        with suppress(OSError):
            stamp = [f"{stat.st_size} {stat.st_mtime_ns}" for stat in map(Path.stat, paths)]
            old_stamp, said = known.get(str(own), (None, []))
            said = said if stamp == old_stamp else _read(own.stem, paths)
            said = [replace(each, text=secrets.redact(each.text)) for each in said]
            scans[str(own)] = [stamp, [list(astuple(each)) for each in said]]
            found |= {each.key: each for each in said}
    fresh = {"version": VERSION, "conversations": scans}
    if fresh != cached and (scans or cached):
        with suppress(Refusal):  # Without a cache it is only slower.
            cache.put(_CACHE, fresh)
    return sorted(found.values(), key=lambda each: each.time)


def _from_cache(cached: Any) -> dict[str, tuple[object, list[PastCorrection]]]:
    """Ignore a cache that is damaged or of another version."""
    try:
        scans = cached["conversations"] if cached["version"] == VERSION else {}
        return {
            path: (stamp, [PastCorrection(str(k), float(t), str(c), str(s)) for k, t, c, s in said])
            for path, (stamp, said) in scans.items()
        }
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}


def _read(conversation: str, paths: list[Path]) -> list[PastCorrection]:
    events = conversation_events(paths)
    short = [each for each in corrections(events) if len(each.text) <= MAX_LETTERS]
    if not short:
        return []
    # A correction may repeat, without its label, a secret from elsewhere in the conversation.
    secrets = StoreSecrets().including(v for e in events for v in values_of(_text_of(e)))
    found = []
    for each in short:
        with suppress(ValueError, OverflowError, OSError):  # A line without a time has no date.
            time = datetime.fromisoformat(each.event.time).timestamp()
            key = hashlib.sha256(f"{time} {each.event.id}".encode()).hexdigest()[:16]
            text = normalize("NFC", " ".join(secrets.redact(each.text).split()))
            found.append(PastCorrection(key, time, conversation, text))
    return found


def _text_of(event: Event) -> str:
    if isinstance(event, ToolCall):
        given = (v if isinstance(v, str) else json.dumps(v) for v in event.input.values())
        return "\n".join([*given, event.output, event.feedback])
    return event.text if isinstance(event, Prompt | Answer) else ""
