"""What a reader has written, as typed values over `Memory.readings`.

A record that is damaged, or that no longer fits its entry's text, counts as absent.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from memtriage.judge.reading.passages import Passage, fault_of, fault_of_line, replaced
from memtriage.judge.reading.question import Json
from memtriage.judge.reading.texts import hash_of, text_key
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory


class Purpose(StrEnum):
    NARROW = "narrow"  # an over-general rule
    LASTING = "lasting"  # the lesson in a perishable entry
    RULE = "rule"  # the line under "## Always"
    NAME = "name"  # for a memo that slim or split makes


class Rewritten(NamedTuple):
    body: str  # with secrets masked
    description: str  # empty if the old one stays


class Merged(NamedTuple):
    keep: Entry
    others: list[Entry]
    text: Rewritten


class Name(NamedTuple):
    title: str
    description: str


def rewritten(memory: Memory, entry: Entry, purpose: Purpose) -> Rewritten | None:
    return _applied(entry, _stored(memory, entry, purpose))


def rewrite_record(
    entry: Entry, purpose: Purpose, passages: Iterable[Passage], description: str
) -> dict[str, Json]:
    return {_key(entry, purpose): _rewrite_json(entry, passages, description)}


def merged(memory: Memory, entries: Sequence[Entry]) -> Merged | None:
    """The merge of exactly these entries."""
    stored = memory.readings.get(_merge_key(entries), {}) if memory.readings else {}
    keep = next((entry for entry in entries if text_key(entry) == stored.get("keep")), None)
    text = _applied(keep, stored) if keep else None
    if not keep or not text:
        return None
    return Merged(keep, [entry for entry in entries if entry is not keep], text)


def merge_record(
    members: Sequence[Entry], passages: Iterable[Passage], description: str
) -> dict[str, Json]:
    """The first member is kept, and the passages are replaced in it."""
    record = _rewrite_json(members[0], passages, description)
    return {_merge_key(members): record | {"keep": text_key(members[0])}}


def rule_line(memory: Memory, entry: Entry) -> str | None:
    return _line(_stored(memory, entry, Purpose.RULE).get("line"))


def rule_record(entry: Entry, line: str) -> dict[str, Json]:
    return {_key(entry, Purpose.RULE): {"line": line}}


def name_of(memory: Memory, entries: Sequence[Entry]) -> Name | None:
    """The name for one memo that holds exactly these entries."""
    stored = _stored(memory, entries[0], Purpose.NAME) if entries else {}
    if stored.get("members") != [text_key(entry) for entry in entries]:
        return None
    title, description = _line(stored.get("title")), _line(stored.get("description"))
    return Name(title, description) if title and description else None


def name_record(entries: Sequence[Entry], name: Name) -> dict[str, Json]:
    members = [text_key(entry) for entry in entries]
    return {_key(entries[0], Purpose.NAME): {**name._asdict(), "members": members}}


def _key(entry: Entry, purpose: Purpose) -> str:
    return f"{purpose}:{text_key(entry)}"


def _merge_key(members: Sequence[Entry]) -> str:
    return f"merge:{hash_of(sorted(map(text_key, members)))}"


def _stored(memory: Memory, entry: Entry, purpose: Purpose) -> Json:
    return memory.readings.get(_key(entry, purpose), {}) if memory.readings else {}


def _rewrite_json(entry: Entry, passages: Iterable[Passage], description: str) -> Json:
    return {
        "passages": [list(passage) for passage in passages],
        "old_description": entry.description,
        "description": description,
    }


def _applied(entry: Entry, stored: Json) -> Rewritten | None:
    listed, passages = stored.get("passages"), []
    if not isinstance(listed, list):
        return None
    for each in listed:
        match each:
            case [str(old), str(new)]:
                passages.append(Passage(old, new))
            case _:
                return None
    body = replaced(entry.body, passages)
    if body is None or fault_of(entry, body):
        return None
    is_current = stored.get("old_description") == entry.description
    return Rewritten(body, (is_current and _line(stored.get("description"))) or "")


def _line(text: object) -> str | None:
    return text if isinstance(text, str) and text.strip() and not fault_of_line(text) else None
