"""Guess which entries teach the same thing: copied, restated, or learned a second time."""

from enum import Enum

from memtriage.base.caching import per_entry
from memtriage.judge.guesses.conflict import guess_conflict
from memtriage.judge.guesses.neighbours import index, profile
from memtriage.judge.guesses.pairs import (
    Pair,
    close_pairs,
    is_dated,
    is_series,
    is_short,
    masked_text,
    quotes_of,
    rival_values,
    rules_of,
    stands_out,
)
from memtriage.judge.guesses.similarity.assertions import (
    agree,
    are_reversed,
    differ_in_number,
    differ_in_scope,
    differ_in_stance,
)
from memtriage.judge.identical import are_identical
from memtriage.judge.standing import best_first
from memtriage.judge.verdict import Basis, Verdict
from memtriage.markdown.terms import groups, words_for
from memtriage.memory.entry import Entry, Kind
from memtriage.memory.model import Memory

_ALIKE = 0.6  # a score
_FEWEST_TERMS = 5  # in common, for a guess
_FEWEST_SECTION_TERMS = 10  # below that, a section is a heading and a status line
_BRIEF = 25  # terms: a sentence or two
_BRIEF_MARGIN = 2
_BRIEF_SCORE = 0.2
_WORDS_SHOWN = 8


class _Sign(Enum):
    IDENTICAL = "These hold the same text."
    ALIKE = "Do these say the same thing? They use nearly the same words."
    SAME_RULE = "Do these state the same rule?"
    RELEARNED = (
        "Are these one lesson learned twice? They are much closer to each other than to "
        "anything else, and neither mentions the other."
    )


_CONFIDENCE = {
    _Sign.IDENTICAL: 1.0,
    _Sign.ALIKE: 0.5,
    _Sign.SAME_RULE: 0.25,
    _Sign.RELEARNED: 0.25,
}


def guess_duplicates(memory: Memory) -> list[Verdict[tuple[str, ...]]]:
    return [
        _verdict(memory, pair, sign)
        for pair in close_pairs(memory)
        if (sign := _sign(memory, pair)) and not _are_meant_to_differ(memory, pair, sign)
    ]


def _sign(memory: Memory, pair: Pair) -> _Sign | None:
    a, b = pair.a, pair.b
    if not (a.body or a.description) or not (b.body or b.description):
        return None
    if are_identical(a, b):
        return _Sign.IDENTICAL
    if _is_copied(a, b) or (pair.score >= _ALIKE and not a.kind is b.kind is Kind.SECTION):
        return _Sign.ALIKE
    shorter = min(a, b, key=lambda entry: len(entry.body))
    # Bank sections see one project from several sides, and a dated record is not a lesson.
    if a.kind is b.kind is Kind.SECTION or is_dated(shorter) or not is_short(shorter):
        return None
    if pair.rules and not (is_dated(a) or is_dated(b)) and _state_one_rule(pair):
        return _Sign.SAME_RULE
    return _Sign.RELEARNED if _is_relearned(memory, pair) else None


def _state_one_rule(pair: Pair) -> bool:
    ours, theirs = pair.rules[0]
    # One line is no reason to give up a part that lists other things too.
    _, other = best_first(pair.a, pair.b)
    is_whole_point = not other.is_part or len(ours.terms) * 2 >= len(profile(other).whole)
    return is_whole_point and agree(ours, theirs)


def _is_copied(a: Entry, b: Entry) -> bool:
    """Whether half of the shorter one stands in the other, line for line."""
    ours, theirs = _line_lengths(a), _line_lengths(b)
    shared = sum(map(ours.__getitem__, ours.keys() & theirs.keys()))
    return shared * 2 > min(sum(ours.values()), sum(theirs.values()))


@per_entry
def _line_lengths(entry: Entry) -> dict[int, int]:
    """By the hash of each line, since the lines themselves would be another copy of the store."""
    lines = [line.strip("-*+ \t") for line in entry.body.split("\n") if line and line[0] != "#"]
    return dict(zip(map(hash, lines), map(len, lines), strict=True))


def _is_relearned(memory: Memory, pair: Pair) -> bool:
    a, b = pair.a, pair.b
    if _are_brief(pair):
        # So few words cannot have many in common, so these must stand out all the more.
        telling = frozenset(_shared(a, b)).difference(*groups("light"))
        words = set(words_for(telling, masked_text(a)).values())  # a Korean word has several terms
        is_close = pair.score >= _BRIEF_SCORE and stands_out(memory, pair, _BRIEF_MARGIN)
        return is_close and a.path != b.path and len(words) > 1
    types = {entry.meta["type"] for entry in (a, b) if "type" in entry.meta}
    # A part has no description or type to go by, so more must match.
    is_weak_part = (a.is_part or b.is_part) and not (
        pair.score >= _ALIKE / 2 and a.path != b.path and is_short(a) and is_short(b)
    )
    if is_weak_part or len(types) > 1:
        return False
    return stands_out(memory, pair) and len(_shared(a, b)) >= _FEWEST_TERMS


def _are_brief(pair: Pair) -> bool:
    return max(len(profile(pair.a).whole), len(profile(pair.b).whole)) <= _BRIEF


def _are_meant_to_differ(memory: Memory, pair: Pair, sign: _Sign) -> bool:
    a, b = pair.a, pair.b
    if a.kind is b.kind is Kind.SECTION and len(_shared(a, b)) < _FEWEST_SECTION_TERMS:
        return True
    # Whoever wrote a link knew of both: it is a pointer, or they are companions.
    is_copy = a.body == b.body and not (a.is_part or b.is_part)
    if not is_copy and (_points_at(memory, a, b) or _points_at(memory, b, a)):
        return True
    if sign is _Sign.IDENTICAL or (a.body and a.body == b.body):
        return False
    if rival_values(pair) or is_series(a, b) or _open_differently(pair):
        return True
    return guess_conflict(pair) is not None


def _points_at(memory: Memory, entry: Entry, other: Entry) -> bool:
    """Whether one links to the other. For a block of the index, the line above counts too."""
    first_row = entry.line - 2 if entry.kind is Kind.BLOCK else entry.line - 1
    return any(
        path == other.path
        and (not entry.rows or first_row <= entry.document.row_at(link.span[0]) < entry.rows.stop)
        for link, path in memory.graph.targets(entry.document)
    )


def _open_differently(pair: Pair) -> bool:
    """Whether their rules are about another place or number, or ask for another thing."""
    openings = zip(rules_of(pair.a), rules_of(pair.b), strict=False) if _are_brief(pair) else ()
    for ours, theirs in pair.rules[:1] or openings:
        # A longer text has numbers, such as dates, that are beside its point.
        if differ_in_number(ours, theirs) and (_are_brief(pair) or ours.terms == theirs.terms):
            return True
        if any(test(ours, theirs) for test in (differ_in_scope, differ_in_stance, are_reversed)):
            return True
    return False


def _shared(a: Entry, b: Entry) -> list[str]:
    theirs = set(profile(b).whole)
    return [term for term in profile(a).whole if term in theirs]


def _verdict(memory: Memory, pair: Pair, sign: _Sign) -> Verdict[tuple[str, ...]]:
    keep, other = best_first(pair.a, pair.b)
    ranked = sorted(_shared(keep, other), key=index(memory).weight, reverse=True)
    telling = frozenset(ranked[: _WORDS_SHOWN * 2])
    ours, theirs = (words_for(telling, masked_text(entry)) for entry in (keep, other))
    words = {ours[term]: theirs[term] for term in ranked if term in ours and term in theirs}
    shown = list(words)[:_WORDS_SHOWN]
    marks = [*shown, *(words[word] for word in shown)]
    return Verdict(
        "duplicate",
        (keep.id, other.id),
        sign.value,
        tuple(shown),
        quotes_of(pair, pair.rules[0]) if pair.rules else (),
        tuple(dict.fromkeys(marks)),
        min(_CONFIDENCE[sign] + pair.score / 4, 1.0),
        Basis.FACT if sign is _Sign.IDENTICAL else Basis.GUESS,
    )
