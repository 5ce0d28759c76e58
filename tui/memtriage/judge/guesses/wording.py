"""What the checks of wording share."""

import re
from collections.abc import Iterator

from memtriage.base.caching import per_entry
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.lesson import Wording
from memtriage.memory.model import Memory
from memtriage.secrets import mask, redact


def lessons(memory: Memory) -> Iterator[Entry]:
    """The entries that stand for one lesson each and are still in use."""
    return filter(is_lesson, memory.entries)


def is_lesson(entry: Entry) -> bool:
    return entry.kind in (Kind.MEMO, Kind.LESSON, Kind.ALWAYS) and entry.tier is not Tier.ARCHIVE


@per_entry
def wording_of(entry: Entry) -> Wording:
    return Wording(entry.body)


def path_words(entry: Entry) -> str:
    """The folders and the name of its file, as words. A date keeps its hyphens."""
    path = redact(entry.id.partition("#")[0].removesuffix(".md"))
    return re.sub(r"[_/]|-(?!\d)|(?<!\d)-", " ", path)


def has_lesson_form(entry: Entry) -> bool:
    return "**How to apply" in entry.body and "**Why" in entry.body


def quote(sentence: str) -> str:
    # Masked first: half a secret is no longer recognised.
    return f"“{clip(mask(sentence), 200)}”"
