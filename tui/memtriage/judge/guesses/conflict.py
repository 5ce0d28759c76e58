"""Guess which entries give opposite instructions about the same subject."""

from memtriage.judge.guesses.pairs import (
    Pair,
    close_pairs,
    differing_sentences,
    is_dated,
    is_series,
    quotes_of,
    rival_values,
)
from memtriage.judge.guesses.similarity.assertions import (
    Assertion,
    are_opposed,
    differ_in_number,
    likeness,
)
from memtriage.judge.verdict import Succession, Verdict
from memtriage.memory.entry import Kind
from memtriage.memory.model import Memory

_DESCRIPTIVE = {Kind.SECTION, Kind.BLOCK}
_ONE_SENTENCE = 0.7  # a likeness
_OPPOSED = "Do these give opposite instructions? If so, the agent may follow either."
_OTHER_VALUE = "Do these give different values for one thing? If so, one may be out of date."


def guess_conflicts(memory: Memory) -> list[Verdict[Succession]]:
    return [found for pair in close_pairs(memory) if (found := guess_conflict(pair))]


def guess_conflict(pair: Pair) -> Verdict[Succession] | None:
    a, b = pair.a, pair.b
    if (is_dated(a) and is_dated(b)) or {a.kind, b.kind} <= _DESCRIPTIVE:
        return None  # between two reports, "no X yet" and "added X" are not instructions
    later = [rules for rules in differing_sentences(pair) if likeness(*rules) >= _ONE_SENTENCE]
    for rules in pair.rules + later:
        if are_opposed(*rules):
            return _verdict(pair, rules, _OPPOSED, confidence=0.7 * likeness(*rules))
    if rivals := rival_values(pair):
        # Without a number or one description, the word that differs may well be the subject.
        is_number = (
            differ_in_number(*rivals) and rivals[0].terms == rivals[1].terms and not is_series(a, b)
        )
        if is_number or (a.description and a.description == b.description):
            return _verdict(pair, rivals, _OTHER_VALUE, confidence=0.4)
    return None


def _verdict(
    pair: Pair, rules: tuple[Assertion, Assertion], reason: str, confidence: float
) -> Verdict[Succession]:
    quotes = quotes_of(pair, rules)
    marks = tuple(quote.text for quote in quotes)
    newer = Succession(max(pair.b, pair.a, key=lambda entry: entry.document.modified).id)
    return Verdict("conflict", (pair.a.id, pair.b.id), reason, newer, quotes, marks, confidence)
