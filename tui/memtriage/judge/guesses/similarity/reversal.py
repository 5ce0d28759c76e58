"""Whether two sentences set the same things against each other the other way round."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from memtriage.base.word_lists import pattern, word_lists
from memtriage.judge.guesses.words import SIMILARITY_WORDS
from memtriage.markdown.terms import terms

_RELATIONS = ("preference", "sequence", "direction")
_OPPOSITE_BOUNDS = (("less", "more"), ("equal", "unequal"))
NUMBER = re.compile(r"\d+(?:[.:]\d+)*")
_CLAUSE_END = re.compile(r"[;；。]|\.(?= |$)")


class _Roles(NamedTuple):
    """The terms on either side of a word such as "over", the nearest to it first."""

    first: list[str]  # what is preferred, comes earlier, or is the source
    second: list[str]


def swap_roles(a: str, b: str) -> bool:
    """As do "rebase over merge" and "merge over rebase". Both are in lower case."""
    return any(
        _cross(ours, theirs)
        for relation in _RELATIONS
        for ours, theirs in product(_roles(a, relation), _roles(b, relation))
    )


def keep_roles(a: str, b: str) -> bool:
    """As do "rebase over merge" and "instead of merge, rebase"."""
    return any(
        _cross(ours, _Roles(theirs.second, theirs.first))
        for ours, theirs in product(_roles(a, "preference"), _roles(b, "preference"))
    )


def compare_oppositely(a: str, b: str) -> bool:
    """As do "if attempts < 5" and "if attempts > 5", with all else the same."""
    for bounds in _OPPOSITE_BOUNDS:
        ours, theirs = ([key for key in bounds if _bound(key).search(text)] for text in (a, b))
        if len(ours) == len(theirs) == 1 and ours != theirs:
            return _compared(a, ours[0]) == _compared(b, theirs[0])
    return False


def _bound(key: str) -> re.Pattern[str]:
    return pattern(SIMILARITY_WORDS, key)


def _compared(text: str, key: str) -> tuple[set[str], set[str], list[str]]:
    """Each side by itself, since "a < b" agrees with "b > a"."""
    before, after = _bound(key).split(text, maxsplit=1)
    numbers = NUMBER.findall(text)
    if len(numbers) == 1:
        return {*terms(before), *terms(after)}, set(NUMBER.findall(after)), numbers
    return set(terms(before)), set(terms(after)), numbers


def _cross(a: _Roles, b: _Roles) -> bool:
    return all(x.first[0] in y.second or y.second[0] in x.first for x, y in ((a, b), (b, a)))


def _roles(text: str, relation: str) -> Iterator[_Roles]:
    for clause, form in product(_CLAUSE_END.split(text), _forms(relation)):
        if match := form.match(clause):
            first, second = terms(match["first"]), terms(match["second"])
            roles = _Roles(
                [term for term in first if term not in second],
                [term for term in second if term not in first],
            )
            is_first_before = match.start("first") < match.start("second")
            before = roles.first if is_first_before else roles.second
            before.reverse()
            if roles.first and roles.second:
                yield roles


@cache
def _forms(relation: str) -> list[re.Pattern[str]]:
    return [*map(re.compile, chain.from_iterable(word_lists(SIMILARITY_WORDS)[relation].values()))]
