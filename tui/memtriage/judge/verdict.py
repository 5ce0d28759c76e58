"""The one type in which a judgement about a text is given."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

Detail = TypeVar("Detail", covariant=True)


class Basis(StrEnum):
    """Where a verdict or a finding came from."""

    FACT = "fact"  # mechanical: a dead link, an overflow, identical text
    GUESS = "guess"  # a judgement from words and shapes


@dataclass(frozen=True)
class Verdict(Generic[Detail]):
    label: str  # such as "over-general" or "duplicate"
    entries: tuple[str, ...]  # the ids of the entries that it is about
    reason: str  # one or two sentences for the user
    quotes: tuple[str, ...]  # the entries' own words that it rests on
    confidence: float  # from 0 to 1
    basis: Basis
    detail: Detail  # what only this label has, such as the proposed tier or a guard's rule
    marks: tuple[str, ...] = ()  # the exact words to highlight
