"""Signs of what an entry is. Each has a weight, and a sentence that shows it to the user."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtriage.base.word_lists import Scan
from memtriage.judge.guesses.low_value import worthless
from memtriage.judge.guesses.perishable import SHORT, temporary_state
from memtriage.judge.guesses.staleness import Decay
from memtriage.judge.guesses.wording import has_lesson_form, path_words, wording_of
from memtriage.judge.guesses.words import PLACEMENT_WORDS
from memtriage.markdown.plain import clip, plain, without_bullet
from memtriage.memory.entry import Entry, Kind

_OPENING = 400  # characters
_LONG = 1000
_BREAK = re.compile(r"\n#.*|\n(?=\n|\s{0,8}(?:[-*|]|\d+\.) |\*\*)")
_DATE = re.compile(r"20\d\d(?:-[01]\d(?:-[0-3]\d)?| ?[01]\d ?[0-3]\d)(?!\d)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[。！？\n]")


class Sign(NamedTuple):
    weight: int
    sentence: str


def quote(words: str) -> str:
    return f"“{clip(plain(words), 100)}”"


def _without_date(title: str) -> str:
    """Drop a date that only says when a subject was learned. A date alone marks a log."""
    rest = _DATE.sub("", title)
    return rest if any(map(str.isalpha, rest)) else title


class Features:
    """The parts of an entry that tell what it is."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.type = entry.meta.get("type", "")
        start = entry.body[:_OPENING]
        first_line = start.lstrip().partition("\n")[0]
        heading = without_bullet(first_line) if first_line.startswith("#") else ""
        prose = (part for part in _BREAK.split(f"\n{start}") if part.strip())
        self.lead = plain(without_bullet(next(prose, "")))
        self.description = plain(entry.description)
        self.opening = Scan(f"{self.description}\n{self.lead}")
        title = heading or (entry.document.redact(entry.label) if entry.is_part else "")
        self.title = Scan(_without_date(title))
        self.path = Scan(path_words(entry))
        self.name = self.title if entry.is_part else self.path

    @property
    def is_short(self) -> bool:
        return len(self.entry.body) <= SHORT

    def named(self, key: str) -> Iterator[Sign]:
        if words := self.name.first(PLACEMENT_WORDS, key):
            yield Sign(2, f"Its name says {quote(words)}.")
        elif words := self.title.first(PLACEMENT_WORDS, key):
            yield Sign(2 if self.type in ("", "project") else 1, f"Its title says {quote(words)}.")


def irreversible_ban(features: Features) -> Iterator[Sign]:
    """The entry's own rule forbids something that cannot be taken back."""
    rules = (features.title.text, *_SENTENCE_END.split(features.lead)[:2])
    for sentence in (*rules, _SENTENCE_END.split(features.description)[0]):
        scan = Scan(sentence)
        for ban in scan.matches(PLACEMENT_WORDS, "ban"):
            clause = _clause(sentence, ban)
            if act := Scan(clause).first(PLACEMENT_WORDS, "irreversible"):
                yield Sign(2, f"It opens with a ban: {quote(sentence)}")
                yield Sign(2, f"A mistake with {quote(act)} is hard to take back.")
                return


def _clause(sentence: str, ban: re.Match[str]) -> str:
    """What a ban governs: the words after it in English, and on either side otherwise."""
    start = ban.start() if ban[0].isascii() else max(ban.start() - 40, 0)
    after = re.split(r"[;—(]| - |, (?:use|always)", sentence[ban.end() : ban.end() + 70])[0]
    return sentence[start : ban.end()] + after


def lesson_signs(features: Features) -> Iterator[Sign]:
    if features.type == "feedback":
        yield Sign(2, f"Its type is {quote(features.type)}.")
    elif features.entry.kind is Kind.LESSON:
        yield Sign(2, "It is one item in a file of lessons.")
    elif words := features.name.first(PLACEMENT_WORDS, "lesson-name"):
        yield Sign(2, f"Its name says {quote(words)}.")
    elif features.type == "user":
        yield Sign(1, f"Its type is {quote(features.type)}.")
    if words := features.opening.first(PLACEMENT_WORDS, "instruction"):
        yield Sign(1, f"It opens with an instruction: {quote(words)}.")
    if has_lesson_form(features.entry):
        yield Sign(1, "It has a “Why” and a “How to apply”.")


def background_signs(features: Features) -> Iterator[Sign]:
    yield from features.named("background-name")
    if words := features.opening.first(PLACEMENT_WORDS, "description"):
        yield Sign(3, f"It describes the system: {quote(words)}.")
    elif words := Scan(features.description).first(PLACEMENT_WORDS, "background-name"):
        yield Sign(1 if features.type == "feedback" else 2, f"Its description says {quote(words)}.")


def project_note(features: Features) -> Iterator[Sign]:
    """A sign of background, used only where there is no sign of a lesson or a task."""
    if features.type == "project" and len(features.entry.body) > _LONG:
        yield Sign(2, "It is a long note on the project, with no instruction and no occasion.")


def task_signs(features: Features) -> Iterator[Sign]:
    front = Scan(f"{features.title.text}\n{features.opening.text}")
    if words := front.first(PLACEMENT_WORDS, "one-task"):
        yield Sign(4, f"It says {quote(words)}.")
    if successor := features.entry.meta.get("superseded_by"):
        yield Sign(5, f"It is superseded by {quote(features.entry.document.redact(successor))}.")
    elif words := front.first(PLACEMENT_WORDS, "closed"):
        yield Sign(5, f"It is marked {quote(words)}.")
    if words := features.path.first(PLACEMENT_WORDS, "serial") or features.name.first(
        PLACEMENT_WORDS, "serial"
    ):
        yield Sign(3, f"Its name ties it to one occasion: {quote(words)}.")
    yield from features.named("task-name")
    if words := features.opening.first(PLACEMENT_WORDS, "report"):
        is_all = features.is_short and not features.opening.first(PLACEMENT_WORDS, "instruction")
        weight = 3 if is_all and not has_lesson_form(features.entry) else 2
        yield Sign(weight, f"It opens with a report of work: {quote(words)}.")
    elif occasions := list(front.matches(PLACEMENT_WORDS, "serial")):
        leading = [m for m in occasions if front.text[m.start() - 1 : m.start()] in ("", "\n")]
        words = front.text[slice(*(leading or occasions)[0].span())]
        yield Sign(2 if leading else 1, f"It opens with one occasion: {quote(words)}.")
    if state := temporary_state(features.entry):
        has_expired = any(each.kind is Decay.DEADLINE for each in state)
        is_rule = features.opening.first(PLACEMENT_WORDS, "instruction") and not has_expired
        weight = 6 if features.is_short and not is_rule else 1
        yield Sign(weight, f"It holds temporary state: {quote(state[0].sentence)}")


def worthless_signs(entry: Entry) -> Iterator[Sign]:
    if not entry.body.strip() and not entry.description:
        yield Sign(1, "It is empty.")
    elif len(entry.body) <= SHORT and (found := worthless(wording_of(entry))) and found.sure:
        yield Sign(1, found.reason)
        yield Sign(1, f"It says {quote(found.sentence)}")
