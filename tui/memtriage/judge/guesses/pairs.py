"""The pairs of entries that may be duplicates or in conflict."""

import math
import re
from itertools import product
from typing import NamedTuple

from memtriage.base.caching import per_entry, per_memory
from memtriage.judge.guesses.neighbours import index
from memtriage.judge.guesses.similarity.assertions import (
    Assertion,
    differ_in_one_value,
    likeness,
    opening_rules,
    share_a_subject,
)
from memtriage.judge.guesses.wording import wording_of
from memtriage.judge.identical import are_in_different_contexts
from memtriage.judge.verdict import Quote
from memtriage.markdown.plain import without_bullet
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

_NEAREST = 3
_MARGIN = 1.2  # times the score of the next nearest entries
_UNRELATED = 0.05  # a score
_FEW_ENTRIES = 20  # too few to show which score is usual, so one is assumed:
_USUAL = 0.1
_LESSON_BYTES = 1200  # about 200 words
_TITLE_BYTES = 30
_RULES_IN_A_PART = 12
_DATE = re.compile(r"20\d\d[-_.]?[01]\d")
_NUMBER = re.compile(r"\d+")


class Pair(NamedTuple):
    a: Entry
    b: Entry
    score: float
    rules: list[tuple[Assertion, Assertion]]  # a rule of each on one subject, the most alike first


@per_memory
def close_pairs(memory: Memory) -> list[Pair]:
    """Each entry with those of its few nearest that share its context, the closest pairs first."""
    found = index(memory)
    scores = {
        (name, other) if name < other else (other, name): score
        for name in found.profiles
        for other, score in found.neighbours(name)[:_NEAREST]
        if score >= _UNRELATED
    }
    pairs = []
    for names in sorted(scores, key=scores.__getitem__, reverse=True):
        a, b = memory.by_id[names[0]], memory.by_id[names[1]]
        if not are_in_different_contexts(a, b):
            pairs.append(Pair(a, b, scores[names], on_one_subject(a, b)))
    return pairs


def pair_of(a: Entry, b: Entry) -> Pair:
    """Any two entries as a pair, without a score."""
    return Pair(a, b, 0, on_one_subject(a, b))


def on_one_subject(a: Entry, b: Entry) -> list[tuple[Assertion, Assertion]]:
    theirs = rules_of(b)
    alike = [(x, y) for x in rules_of(a) for y in theirs if share_a_subject(x, y)]
    return sorted(alike, key=lambda rules: -likeness(*rules))


def differing_sentences(pair: Pair) -> list[tuple[Assertion, Assertion]]:
    """Each sentence that only one of two short entries has, with each that only the other has."""
    if not (pair.rules and is_short(pair.a) and is_short(pair.b)):
        return []
    ours, theirs = _instructions(pair.a), _instructions(pair.b)
    return [*product([x for x in ours if x not in theirs], [y for y in theirs if y not in ours])]


def rival_values(pair: Pair) -> tuple[Assertion, Assertion] | None:
    """A sentence that two short entries both have, each with a value of its own in it."""
    return next((rules for rules in differing_sentences(pair) if differ_in_one_value(*rules)), None)


@per_entry
def _instructions(entry: Entry) -> list[Assertion]:
    """The rules of an entry, leaving out its reason and symptom, which only tell what happened."""
    return opening_rules(wording_of(entry).part("lead", "rule", "check"), _RULES_IN_A_PART)


@per_entry
def rules_of(entry: Entry) -> list[Assertion]:
    """What an entry lays down. A memo has one point; a part may list several."""
    if entry.is_part:
        return opening_rules(entry.body, _RULES_IN_A_PART)
    opening = opening_rules(entry.body, 1) if is_short(entry) else []  # else it may be a preamble
    described = opening_rules(entry.description, 1)
    return opening + [rule for rule in described if not (opening and _is_title(rule, opening[0]))]


def _is_title(description: Assertion, opening: Assertion) -> bool:
    """A description such as "Force pushes" names a subject, and asks for nothing."""
    is_brief = len(description.text.encode(errors="replace")) <= _TITLE_BYTES
    return description.terms <= opening.terms or (is_brief and not description.bans)


def stands_out(memory: Memory, pair: Pair, margin: float = _MARGIN) -> bool:
    """Whether the shorter one's nearest is the other, and by a margin."""
    short, long = sorted((pair.a, pair.b), key=lambda entry: len(entry.body))
    found = index(memory)
    if not any(name == long.id for name, _ in found.neighbours(short.id)[:1]):
        return False

    floor = _USUAL if len(found.profiles) < _FEW_ENTRIES else _UNRELATED

    def usual(entry: Entry, apart_from: Entry) -> float:
        others = [score for name, score in found.neighbours(entry.id) if name != apart_from.id]
        return max(sum(others[:_NEAREST]) / _NEAREST, floor)

    # A long text is somewhat near to everything, so the short one's view counts for more.
    return pair.score >= margin * math.pow(usual(short, long) ** 3 * usual(long, short), 1 / 4)


@per_entry
def is_short(entry: Entry) -> bool:
    """Whether it is no longer than one lesson. Bytes count a CJK character as three letters."""
    return len(entry.body.encode(errors="replace")) <= _LESSON_BYTES


@per_entry
def is_dated(entry: Entry) -> bool:
    """Whether it is named after a day, which makes it a record and not a lesson."""
    return bool(_DATE.search(entry.id.partition("#")[0]))


def is_series(a: Entry, b: Entry) -> bool:
    """Whether they are numbered, as step-1.md about step 1 and step-2.md about step 2 are."""
    ours, theirs = _serial_numbers(a), _serial_numbers(b)
    return bool(ours - theirs and theirs - ours)


@per_entry
def _serial_numbers(entry: Entry) -> set[str]:
    named = set(_NUMBER.findall(entry.label if entry.is_part else entry.path.stem))
    opening = f"{entry.description} {entry.body[:200]}"
    return named if is_dated(entry) else named.intersection(_NUMBER.findall(opening))


@per_entry
def masked_text(entry: Entry) -> str:
    """The text that evidence is taken from, so that none of it is a piece of a secret."""
    return f"{entry.description}\n{entry.body[:5000]}"[:5000]


def quotes_of(pair: Pair, rules: tuple[Assertion, Assertion]) -> tuple[Quote, ...]:
    """Each of the two rules as it stands in its entry."""
    sides = ((pair.a, without_bullet(rules[0].text)), (pair.b, without_bullet(rules[1].text)))
    return tuple(Quote(entry.id, text) for entry, text in sides if text in masked_text(entry))
