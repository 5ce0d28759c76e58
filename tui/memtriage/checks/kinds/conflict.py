"""Two entries that give opposite instructions about the same subject."""

from collections.abc import Iterable
from itertools import chain

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import MoveTo
from memtriage.judge.guesses.pairs import (
    Pair,
    close_pairs,
    is_dated,
    is_series,
    is_short,
    later_rules,
    on_one_subject,
    quotations,
    rival_values,
    stands_out,
)
from memtriage.judge.guesses.similarity.rules import (
    Assertion,
    are_opposed,
    differ_in_number,
    likeness,
)
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.lesson import instructs
from memtriage.memory.model import Memory

CHECK = Check(
    name="conflict",
    rank=60,
    severity="hint",
    finds="Opposite instructions on one subject, such as a ban or a reversed preference, order "
    "or comparison; two values for one thing",
    fixes="Archive either one",
)


_DESCRIPTIVE = {Kind.SECTION, Kind.BLOCK}
_SUBJECT = 12  # characters
_OPPOSED = "Do these give opposite instructions? If so, the agent may follow either."
_OTHER_VALUE = "Do these give different values for one thing? If so, one may be out of date."


def check(inputs: Inputs) -> Iterable[Finding]:
    memory = inputs.memory
    found = (conflict_in(memory, pair) for pair in close_pairs(memory) if pair.rules)
    return filter(None, found)


def contradict(memory: Memory, a: Entry, b: Entry) -> bool:
    """For any two entries, also where others are nearer to each."""
    close = (pair for pair in close_pairs(memory) if {pair.a, pair.b} == {a, b})
    return bool(conflict_in(memory, next(close, None) or Pair(a, b, 0, on_one_subject(a, b))))


def conflict_in(memory: Memory, pair: Pair) -> Finding | None:
    a, b = pair.a, pair.b
    if (is_dated(a) and is_dated(b)) or {a.kind, b.kind} <= _DESCRIPTIVE:
        return None  # between two reports, "no X yet" and "added X" are not instructions
    for rules in chain(pair.rules, later_rules(pair)):
        if are_opposed(*rules):
            return _finding(pair, rules, _OPPOSED, confidence=0.7 * likeness(*rules))
    for rules in pair.rules:
        if differ_in_number(*rules) and is_short(a) and is_short(b):
            is_two_things = is_series(a, b) and _numbers_its_subject(rules[0])
            is_one_thing = pair.score and not is_two_things and stands_out(memory, pair)
            return _finding(pair, rules, _OTHER_VALUE, confidence=0.4) if is_one_thing else None
    # Without one description for both, the word that differs is as likely to be the subject.
    if a.description and a.description == b.description and (rivals := rival_values(pair)):
        return _finding(pair, rivals, _OTHER_VALUE, confidence=0.5)
    return None


def _numbers_its_subject(rule: Assertion) -> bool:
    """As in "Step 2 is done", and not in "The project runs on Node 20"."""
    return any(map(str.isdigit, rule.text[:_SUBJECT])) and not instructs(rule.text)


def _finding(
    pair: Pair, rules: tuple[Assertion, Assertion], message: str, confidence: float
) -> Finding:
    quoted = quotations(pair, rules)
    names = (pair.a.id, pair.b.id)
    # The team's word, or else the newer one, is the likelier to hold.
    ranked = sorted((pair.a, pair.b), key=lambda e: (e.tier is Tier.RULES, e.document.modified))
    fixes = tuple(
        Fix(f"“{kept.title}” holds: archive the other", MoveTo((spent.id,), Tier.ARCHIVE))
        for spent, kept in (ranked, reversed(ranked))
    )
    return Finding(
        CHECK.name,
        Severity.HINT,
        names,
        message,
        tuple(quoted),
        tuple(quoted.values()),
        fixes,
        confidence=confidence,
    )
