"""A value that is known to be a secret is one wherever it stands, with or without a label."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from unicodedata import normalize

from memtriage.secrets.finding import Secret, find_secrets

SHORTEST = 8
_FEW = 200  # values; for more, one pass over the text is faster than a search for each
_MAY_BE_A_NAME = re.compile(
    r"""[A-Za-z]+[-_.][A-Za-z]+                                # web-shop
    |[A-Z]+\d{0,3}(?:[-_/](?:[A-Z]+\d{0,3}|\d+))+            # ISO-27001
    |[a-z]+(?:-[a-z]+)*-\d                                   # us-east-1
    |[A-Za-z]+[-_ ]?v?\d+(?:\.\d+)+                          # Keycloak-24.0""",
    re.VERBOSE,
)
_REST_OF_FILE_NAME = re.compile(r"[\w-]{0,100}+\.md\b")


def is_telling(value: str) -> bool:
    """Whether a value is distinctive enough to count as a secret also without its label."""
    return len(value) >= SHORTEST and not value.isalpha()


def telling_values(text: str, secrets: Iterable[Secret]) -> frozenset[str]:
    """Each line of a key counts by itself."""
    lines = (line.strip() for each in secrets for line in text[each.start : each.end].split("\n"))
    telling = frozenset(filter(is_telling, lines))
    return telling | {normalize(form, each) for each in telling for form in ("NFC", "NFD")}


def values_of(text: str) -> frozenset[str]:
    return telling_values(text, find_secrets(text))


def telling_elsewhere(values: Iterable[str]) -> frozenset[str]:
    """A development password is often a name, such as "web-shop", which other files use as one."""
    return frozenset(v for v in values if not _MAY_BE_A_NAME.fullmatch(v))


def recurrences(text: str, values: Collection[str]) -> Iterator[Secret]:
    places = _searched(text, values) if len(values) <= _FEW else _scanned(text, frozenset(values))
    for start, end in places:
        is_in_number = text[start:end].isdigit() and (
            text[start - 1 : start].isdigit() or text[end : end + 1].isdigit()
        )
        # A link must go on leading to its file, whose name is no secret to anyone who lists it.
        if not is_in_number and not _REST_OF_FILE_NAME.match(text, end):
            yield Secret("known value", start, end)


def _searched(text: str, values: Iterable[str]) -> Iterator[tuple[int, int]]:
    for value in values:
        end = 0
        while (start := text.find(value, end)) >= 0:
            end = start + len(value)
            yield start, end


def _scanned(text: str, values: frozenset[str]) -> Iterator[tuple[int, int]]:
    lengths = _lengths_by_beginning(values)
    for start in range(len(text)):
        for length in lengths.get(text[start : start + SHORTEST], ()):
            if text[start : start + length] in values:
                yield start, start + length


@lru_cache(maxsize=2)
def _lengths_by_beginning(values: frozenset[str]) -> dict[str, set[int]]:
    lengths = defaultdict(set)
    for value in values:
        lengths[value[:SHORTEST]].add(len(value))
    return lengths
