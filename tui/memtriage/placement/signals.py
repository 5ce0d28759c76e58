"""Signs of what an entry is. Each has a weight, and a sentence that shows it to the user."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memtriage.checks.perishable import SHORT, temporary_state
from memtriage.memory.entry import Entry
from memtriage.text.lexicon import Scan
from memtriage.text.plain import clip, plain, without_bullet
from memtriage.text.secrets import redact

WORDS = "placement"
_OPENING = 400  # characters
_HEADING = re.compile(r"\n#{1,4} +([^\n]{1,100})")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。！？\n]")


class Sign(NamedTuple):
    weight: int
    sentence: str


def quote(words: str) -> str:
    return f"“{clip(plain(redact(words)), 100)}”"


class Reading:
    """The parts of an entry that tell what it is."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.type = entry.meta.get("type", "")
        # Masked before it is cut, since half a secret is no longer recognised.
        start = redact(entry.body[: _OPENING * 2])[:_OPENING]
        lines = [line for line in start.split("\n") if line.strip()]
        prose = [plain(without_bullet(line)) for line in lines if not line.startswith("#")]
        self.lead = prose[0] if prose else ""
        self.description = plain(redact(entry.description))
        self.opening = Scan(f"{self.description}\n{self.lead}")
        heading = without_bullet(lines[0]) if lines and lines[0].startswith("#") else ""
        self.title = Scan(heading or redact(entry.label if entry.is_part else ""))
        path = redact(entry.id.removesuffix(".md"))
        self.name = (
            self.title if entry.is_part else Scan(re.sub(r"[_/]|-(?!\d)|(?<!\d)-", " ", path))
        )

    @cached_property
    def headings(self) -> Scan:
        return Scan("\n".join(_HEADING.findall(self.entry.body)))

    @property
    def is_short(self) -> bool:
        return len(self.entry.body) <= SHORT

    def named(self, key: str) -> Iterator[Sign]:
        if words := self.name.first(WORDS, key):
            yield Sign(2, f"Its name says {quote(words)}.")
        elif words := self.title.first(WORDS, key):
            yield Sign(2 if self.type in ("", "project") else 1, f"Its title says {quote(words)}.")

    def headed(self, key: str) -> Iterator[Sign]:
        text = self.headings.text
        found = {text[m.start() : m.end()]: None for m in self.headings.matches(WORDS, key)}
        if shown := [quote(words) for words in list(found)[:2]]:
            yield Sign(len(shown), f"Its headings say {' and '.join(shown)}.")


def irreversible_ban(reading: Reading) -> Iterator[Sign]:
    """The entry's own rule forbids something that cannot be taken back."""
    rules = (reading.title.text, *_SENTENCE_END.split(reading.lead)[:2])
    for sentence in (*rules, _SENTENCE_END.split(reading.description)[0]):
        scan = Scan(sentence)
        for ban in scan.matches(WORDS, "ban"):
            clause = _clause(sentence, ban)
            if act := Scan(clause).first(WORDS, "irreversible"):
                yield Sign(2, f"It opens with a ban: {quote(sentence)}")
                yield Sign(2, f"A mistake with {quote(act)} is hard to take back.")
                return


def _clause(sentence: str, ban: re.Match[str]) -> str:
    """What a ban governs: the words after it in English, and on either side otherwise."""
    start = ban.start() if ban[0].isascii() else max(ban.start() - 40, 0)
    after = re.split(r"[;—(]| - |, (?:use|always)", sentence[ban.end() : ban.end() + 70])[0]
    return sentence[start : ban.end()] + after


def lesson_signs(reading: Reading) -> Iterator[Sign]:
    if reading.type in ("feedback", "user"):
        yield Sign(2, f"It was saved as {quote(reading.type)}.")
    elif words := reading.name.first(WORDS, "lesson-name"):
        yield Sign(2, f"Its name says {quote(words)}.")
    if words := reading.opening.first(WORDS, "instruction"):
        yield Sign(1, f"It opens with an instruction: {quote(words)}.")
    if "**How to apply" in reading.entry.body and "**Why" in reading.entry.body:
        yield Sign(1, "It has a “Why” and a “How to apply”.")


def background_signs(reading: Reading) -> Iterator[Sign]:
    yield from reading.named("background-name")
    if words := reading.opening.first(WORDS, "description"):
        yield Sign(2, f"It describes the system: {quote(words)}.")
    elif words := Scan(reading.description).first(WORDS, "background-name"):
        yield Sign(1, f"Its description says {quote(words)}.")
    yield from (Sign(1, sign.sentence) for sign in reading.headed("background-name"))


def task_signs(reading: Reading) -> Iterator[Sign]:
    if words := Scan(f"{reading.title.text}\n{reading.opening.text}").first(WORDS, "closed"):
        yield Sign(4, f"It is marked {quote(words)}.")
    if words := reading.name.first(WORDS, "serial"):
        yield Sign(3, f"Its name ties it to one occasion: {quote(words)}.")
    yield from reading.named("task-name")
    yield from reading.headed("task-heading")
    if words := reading.opening.first(WORDS, "report"):
        yield Sign(2, f"It opens with a report of work: {quote(words)}.")
    elif words := Scan(f"{reading.title.text}\n{reading.opening.text}").first(WORDS, "serial"):
        yield Sign(1, f"It opens with one occasion: {quote(words)}.")
    if state := temporary_state(reading.entry):
        weight = 3 if reading.is_short and not reading.opening.first(WORDS, "instruction") else 1
        yield Sign(weight, f"It holds temporary state: {quote(state[0].sentence)}")


def worthless_signs(reading: Reading) -> Iterator[Sign]:
    """Nothing at all, or a complaint without one thing to act on."""
    body = reading.entry.body
    if not body.strip() and not reading.description:
        yield Sign(1, "It is empty.")
    elif len(body) <= 200 and not re.search(r"[`/\d]", body):
        whole = Scan(f"{reading.description}\n{body}")
        words = whole.first(WORDS, "complaint")
        if words and not whole.first(WORDS, "instruction") and not whole.first(WORDS, "cause"):
            yield Sign(1, f"It complains ({quote(words)}) and gives no cause or remedy.")
