"""Guess which entries teach the same thing: copied, restated, or learned a second time."""

import re
from collections import Counter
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
    differ_in_name,
    differ_in_number,
    differ_in_roles,
    differ_in_scope,
    differ_in_stance,
    have_own_numbers,
)
from memtriage.judge.identical import are_identical
from memtriage.judge.verdict import Basis, Verdict
from memtriage.markdown.terms import groups, terms, words_for
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

_ALIKE = 0.6  # a score
_COPY = 0.8  # a score
_HALF = 0.5
_FEWEST_TERMS = 5  # in common, for a guess
_FEWEST_SECTION_TERMS = 10  # below that, a section is a heading and a status line
_BRIEF = 25  # terms: a sentence or two
_BRIEF_MARGIN = 2
_BRIEF_SCORE = 0.2
_WORDS_SHOWN = 8
_ADDRESS = re.compile(
    r"(?a)\b[a-z]{2,12}://[!-~]+|(?<![\w.@-])[\w.@-]+\.(?:com|org|net|io|dev|co|internal)\b[!-~]*"
)


class _Sign(Enum):
    IDENTICAL = "These hold the same text."
    COPIED = "Is one a copy of the other? Much of it is the same word for word."
    ALIKE = "Do these say the same thing? They use nearly the same words."
    SAME_RULE = "Do these state the same rule?"
    RELEARNED = (
        "Are these one lesson learned twice? They are much closer to each other than to "
        "anything else, and neither mentions the other."
    )


_CONFIDENCE = {
    _Sign.IDENTICAL: 1.0,
    _Sign.COPIED: 0.6,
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
    is_contained = index(memory).containment(a.id, b.id, pair.score) >= _HALF
    if is_contained and _copied_share(a, b) >= _HALF:
        return _Sign.COPIED
    if a.kind is b.kind is Kind.SECTION:
        return None  # the files of a bank look at one project from several sides
    if pair.score >= _ALIKE:
        return _Sign.ALIKE
    if is_dated(min(a, b, key=lambda entry: len(entry.body))) or (is_dated(a) and is_dated(b)):
        return None  # but a lesson may repeat the longer record that it came from
    if pair.rules and not (is_dated(a) or is_dated(b)) and _state_one_rule(pair, is_contained):
        return _Sign.SAME_RULE
    return _Sign.RELEARNED if _is_relearned(memory, pair) else None


def _copied_share(a: Entry, b: Entry) -> float:
    ours, theirs = _lines(a), _lines(b)
    shorter = min(sum(map(len, ours)), sum(map(len, theirs)))
    return sum(map(len, ours & theirs)) / (shorter or 1)


@per_entry
def _lines(entry: Entry) -> frozenset[str]:
    return frozenset(line.strip("-*+ \t") for line in entry.body.split("\n") if line[:1] != "#")


def _state_one_rule(pair: Pair, is_contained: bool) -> bool:
    ours, theirs = pair.rules[0]
    if not agree(ours, theirs):
        return False
    if not (is_short(pair.a) or is_short(pair.b)):
        return False  # Two long texts hold much more than the rule that they open with.
    # One line is no reason to give up a part that lists other things too.
    _, other = _better_first(pair.a, pair.b)
    return is_contained or not other.is_part or len(ours.terms) * 2 >= len(profile(other).whole)


def _is_relearned(memory: Memory, pair: Pair) -> bool:
    a, b = pair.a, pair.b
    if _are_brief(pair):
        # So few words cannot have many in common, so these must stand out all the more.
        stand_out = pair.score >= _BRIEF_SCORE and stands_out(memory, pair, _BRIEF_MARGIN)
        return stand_out and a.path != b.path and _share_telling_words(a, b)
    if a.is_part or b.is_part:
        # A part has no description or type to go by, so more must match.
        comparable = pair.score >= _ALIKE / 2 and a.path != b.path and is_short(a) and is_short(b)
    else:
        types = {entry.meta["type"] for entry in (a, b) if "type" in entry.meta}
        comparable = (is_short(a) or is_short(b)) and len(types) <= 1
    return comparable and stands_out(memory, pair) and len(_shared(a, b)) >= _FEWEST_TERMS


def _are_brief(pair: Pair) -> bool:
    return max(len(profile(pair.a).whole), len(profile(pair.b).whole)) <= _BRIEF


def _share_telling_words(a: Entry, b: Entry) -> bool:
    """Whether they share two. Words are counted, since a Korean word gives several terms."""
    telling = frozenset(_shared(a, b)).difference(*groups("light"))
    return len(set(_words(a, telling).values())) > 1 and _share_more_than_a_domain(a, b, telling)


def _share_more_than_a_domain(a: Entry, b: Entry, telling: frozenset[str]) -> bool:
    """Count an address as one word, however many of its pieces the other address has too."""
    texts = [masked_text(entry).lower() for entry in (a, b)]
    ours, theirs = ({found.rstrip(".,;`)>") for found in _ADDRESS.findall(text)} for text in texts)
    if not (ours and theirs):
        return True
    in_prose = telling.intersection(terms(_ADDRESS.sub(" ", " ".join(texts))))
    return len(set(_words(a, in_prose).values())) + len(ours & theirs) > 1


def _are_meant_to_differ(memory: Memory, pair: Pair, sign: _Sign) -> bool:
    a, b = pair.a, pair.b
    if a.kind is b.kind is Kind.SECTION and len(_shared(a, b)) < _FEWEST_SECTION_TERMS:
        return True
    # Whoever wrote a link knew of both: it is a pointer, or they are companions.
    is_copy = sign in (_Sign.IDENTICAL, _Sign.COPIED) and not (a.is_part or b.is_part)
    if not is_copy and (_points_at(memory, a, b) or _points_at(memory, b, a)):
        return True
    if sign is _Sign.IDENTICAL or (a.body and a.body == b.body):
        return False
    if rival_values(pair):
        return True
    is_long_copy = sign is _Sign.COPIED and not (is_short(a) and is_short(b))
    if not is_long_copy and _fill_one_pattern(pair):
        return True
    return is_series(a, b) or bool(guess_conflict(memory, pair))


def _points_at(memory: Memory, entry: Entry, other: Entry) -> bool:
    """Whether one links to the other. For a block of the index, the line above counts too."""
    first_row = entry.line - 2 if entry.kind is Kind.BLOCK else entry.line - 1
    return any(
        path == other.path
        and (not entry.rows or first_row <= entry.document.row_at(link.span[0]) < entry.rows.stop)
        for link, path in memory.graph.targets(entry.document)
    )


def _fill_one_pattern(pair: Pair) -> bool:
    """Whether both have the same sentence, each about another place, file or value."""
    openings = zip(rules_of(pair.a), rules_of(pair.b), strict=False) if _are_brief(pair) else ()
    if not (rules := next(iter(pair.rules or openings), None)):
        return False
    ours, theirs = rules
    if _are_brief(pair) and have_own_numbers(ours, theirs):
        return True
    tests = (differ_in_scope, differ_in_stance, differ_in_name, differ_in_number, differ_in_roles)
    return any(test(ours, theirs) for test in tests)


def _shared(a: Entry, b: Entry) -> list[str]:
    theirs = set(profile(b).whole)
    return [term for term in profile(a).whole if term in theirs]


def _better_first(a: Entry, b: Entry) -> tuple[Entry, Entry]:
    return (a, b) if _standing(a) >= _standing(b) else (b, a)


def _standing(entry: Entry) -> tuple[int, ...]:
    """Rank first what the team shares, then a whole memo, then the more used, then the longer."""
    return (
        entry.tier is Tier.RULES,
        entry.tier is Tier.STRUCTURED,
        not entry.is_part,
        entry.tier is Tier.INDEX and entry.kind is not Kind.BLOCK,
        entry.repeats,
        len(entry.body),
        -entry.line,
    )


def _words(entry: Entry, chosen: frozenset[str]) -> dict[str, str]:
    """Each of the chosen terms with the word that stands for it in the entry."""
    return words_for(chosen, masked_text(entry))


def _verdict(memory: Memory, pair: Pair, sign: _Sign) -> Verdict[tuple[str, ...]]:
    keep, other = _better_first(pair.a, pair.b)
    leads = Counter(profile(keep).lead + profile(other).lead)
    weight = index(memory).weight
    ranked = sorted(_shared(keep, other), key=lambda term: -weight(term) * (1 + leads[term]))
    telling = frozenset(ranked[: _WORDS_SHOWN * 2])
    ours, theirs = _words(keep, telling), _words(other, telling)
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
        _confidence(pair, sign),
        Basis.FACT if sign is _Sign.IDENTICAL else Basis.GUESS,
    )


def _confidence(pair: Pair, sign: _Sign) -> float:
    """A part of a file that resembles something else is often only a summary of it."""
    has_part = pair.a.is_part or pair.b.is_part
    return min(_CONFIDENCE[sign] + pair.score / 4, 1.0) * (0.6 if has_part else 1.0)
