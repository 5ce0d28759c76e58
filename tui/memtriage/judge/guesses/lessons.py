"""Guess the faults in the wording of one lesson: too broad, of no use, or lacking a part."""

from datetime import date

from memtriage.base.caching import per_entry
from memtriage.base.word_lists import words_in
from memtriage.judge.guesses.breadth import breadth_of, too_broad
from memtriage.judge.guesses.low_value import worthless
from memtriage.judge.guesses.staleness import find_temporary
from memtriage.judge.guesses.wording import wording_of
from memtriage.judge.verdict import Basis, Part, Quote, Verdict
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.lesson import (
    LESSON_WORDS,
    OPENING,
    Lesson,
    bans_without_alternative,
    sentences,
)
from memtriage.memory.lesson_text import lesson_body

WHY_NEEDED: dict[Part, str] = {
    "reason": "Why is this the rule? Without a reason the agent cannot judge a borderline case, "
    "and nobody can tell when the rule has expired.",
    "alternative": "What should be done instead? With a bare ban the agent is left to guess, "
    "and may fall back on the banned way.",
    "description": "This memo has no description. That line is how the agent decides "
    "whether the memo is worth opening.",
}


def _is_lesson(entry: Entry) -> bool:
    """Whether the entry stands for one lesson and is still in use."""
    return entry.kind in (Kind.MEMO, Kind.LESSON, Kind.ALWAYS) and entry.tier is not Tier.ARCHIVE


@per_entry
def guess_over_general(entry: Entry) -> Verdict[None] | None:
    # A long report or reference quotes rules more often than it lays one down.
    is_report = entry.meta.get("type") in ("project", "reference") and len(entry.body) > OPENING
    if is_report or not _is_lesson(entry):
        return None
    if not (found := breadth_of(wording_of(entry), entry.description)):
        return None
    quotes, confidence = (Quote(entry.id, found.sentence),), 0.55 if found.sure else 0.35
    return Verdict("over-general", (entry.id,), found.reason, None, quotes, found.words, confidence)


@per_entry
def guess_low_value(entry: Entry) -> Verdict[None] | None:
    if not _is_lesson(entry) or not (found := worthless(wording_of(entry))):
        return None
    quotes, confidence = (Quote(entry.id, found.sentence),), 0.6 if found.sure else 0.3
    return Verdict("low-value", (entry.id,), found.reason, None, quotes, found.words, confidence)


@per_entry
def guess_missing_parts(entry: Entry) -> list[Verdict[Part]]:
    if not _is_lesson(entry):
        return []
    missing: list[Part] = []
    wording, memo_type = wording_of(entry), entry.meta.get("type")
    # A preference needs no reason, and a reference is not a rule.
    if memo_type not in ("user", "reference") and not _is_a_line_under_always(entry):
        if wording.lacks_reason(is_advice=memo_type == "feedback") and not worthless(wording):
            missing.append("reason")
        if wording.is_bare_ban:
            missing.append("alternative")
    if entry.kind is Kind.MEMO and not entry.description.strip():
        missing.append("description")
    return [_missing(entry, part) for part in missing]


def _is_a_line_under_always(entry: Entry) -> bool:
    """Such a rule is meant to be one line, also where it has a memo that says no more."""
    if entry.kind is Kind.ALWAYS:
        return True
    return entry.tier is Tier.INDEX and len(list(sentences(entry.body))) == 1


def _missing(entry: Entry, part: Part) -> Verdict[Part]:
    sentence = wording_of(entry).sentence
    quotes = (Quote(entry.id, sentence),) if sentence else ()
    marks = tuple(words_in(sentence, LESSON_WORDS, "ban")) if part == "alternative" else ()
    basis = Basis.FACT if part == "description" else Basis.GUESS
    return Verdict("incomplete", (entry.id,), WHY_NEEDED[part], part, quotes, marks, 0.15, basis)


def guess_faults_of_unsaved(lesson: Lesson) -> list[Verdict[None]]:
    reasons = {}
    if breadth := too_broad(lesson_body(lesson)):
        reasons["over-general"] = f"Too broad? {breadth.reason} Say when it applies."
    if not lesson.check.strip() and bans_without_alternative(lesson.rule):
        reasons["incomplete"] = (
            "It bans something and gives no alternative. Say what to do instead."
        )
    if temporary := find_temporary(f"{lesson.rule}\n\n{lesson.check}", date.today()):
        reasons["perishable"] = f"Temporary state: “{temporary[0].words}” will soon be untrue."
    return [Verdict(label, (), reason, None) for label, reason in reasons.items()]
