"""Guess which entries give opposite instructions about the same subject."""

from itertools import chain

from memtriage.judge.guesses.pairs import (
    Pair,
    close_pairs,
    is_dated,
    is_series,
    is_short,
    later_rules,
    quotes_of,
    rival_values,
    stands_out,
)
from memtriage.judge.guesses.similarity.assertions import (
    Assertion,
    are_opposed,
    differ_in_number,
    likeness,
)
from memtriage.judge.verdict import Verdict
from memtriage.memory.entry import Kind
from memtriage.memory.lesson import instructs
from memtriage.memory.model import Memory

_DESCRIPTIVE = {Kind.SECTION, Kind.BLOCK}
_SUBJECT = 12  # characters
_OPPOSED = "Do these give opposite instructions? If so, the agent may follow either."
_OTHER_VALUE = "Do these give different values for one thing? If so, one may be out of date."


def guess_conflicts(memory: Memory) -> list[Verdict[str]]:
    return [found for pair in close_pairs(memory) if (found := guess_conflict(memory, pair))]


def guess_conflict(memory: Memory, pair: Pair) -> Verdict[str] | None:
    a, b = pair.a, pair.b
    if (is_dated(a) and is_dated(b)) or {a.kind, b.kind} <= _DESCRIPTIVE:
        return None  # between two reports, "no X yet" and "added X" are not instructions
    for rules in chain(pair.rules, later_rules(pair)):
        if are_opposed(*rules):
            return _verdict(pair, rules, _OPPOSED, confidence=0.7 * likeness(*rules))
    for rules in pair.rules:
        if differ_in_number(*rules) and is_short(a) and is_short(b):
            is_two_things = is_series(a, b) and _numbers_its_subject(rules[0])
            is_one_thing = pair.score and not is_two_things and stands_out(memory, pair)
            return _verdict(pair, rules, _OTHER_VALUE, confidence=0.4) if is_one_thing else None
    # Without one description for both, the word that differs is as likely to be the subject.
    if a.description and a.description == b.description and (rivals := rival_values(pair)):
        return _verdict(pair, rivals, _OTHER_VALUE, confidence=0.5)
    return None


def _numbers_its_subject(rule: Assertion) -> bool:
    """As in "Step 2 is done", and not in "The project runs on Node 20"."""
    return any(map(str.isdigit, rule.text[:_SUBJECT])) and not instructs(rule.text)


def _verdict(
    pair: Pair, rules: tuple[Assertion, Assertion], reason: str, confidence: float
) -> Verdict[str]:
    quotes = quotes_of(pair, rules)
    marks = tuple(quote.text for quote in quotes)
    newer = max(pair.b, pair.a, key=lambda entry: entry.document.modified)
    return Verdict("conflict", (pair.a.id, pair.b.id), reason, newer.id, quotes, marks, confidence)
