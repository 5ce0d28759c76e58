"""What the guesses about an entry's wording share."""

import re

from memtriage.base.caching import per_entry
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import Wording
from memtriage.secrets import redact


@per_entry
def wording_of(entry: Entry) -> Wording:
    return Wording(entry.body)


def path_words(entry: Entry) -> str:
    """The folders and the name of its file, as words. A date keeps its hyphens."""
    path = redact(entry.id.partition("#")[0].removesuffix(".md"))
    return re.sub(r"[_/]|-(?!\d)|(?<!\d)-", " ", path)


def has_lesson_form(entry: Entry) -> bool:
    return "**How to apply" in entry.body and "**Why" in entry.body
