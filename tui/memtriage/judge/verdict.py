"""The one type in which a judgement about a text is given."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, Literal, NamedTuple, TypeVar

Detail = TypeVar("Detail", covariant=True)
Part = Literal["reason", "alternative", "description"]  # what a lesson can lack
Summary = Literal["index-line", "description"]  # a line that stands for a memo
# The confidence of a reading, by whether the reader said that it was sure.
SURE, UNSURE = 0.9, 0.6


class Basis(StrEnum):
    """Where a verdict or a finding came from."""

    FACT = "fact"  # mechanical: a dead link, an overflow, identical text
    GUESS = "guess"  # a judgement from words and shapes
    READING = "reading"  # a judgement by a language model, with a quote


class Quote(NamedTuple):
    entry: str  # an id
    text: str  # as it stands in that entry, with secrets masked


@dataclass(frozen=True)
class Verdict(Generic[Detail]):
    label: str  # such as "over-general" or "duplicate"
    entries: tuple[str, ...]  # the ids of the entries that it is about
    reason: str  # one or two sentences for the user
    detail: Detail  # what only this label has, such as the proposed tier or a guard's rule
    quotes: tuple[Quote, ...] = ()  # the entries' own words that it rests on
    marks: tuple[str, ...] = ()  # the exact words to highlight
    confidence: float = 0.5  # from 0 to 1
    basis: Basis = Basis.GUESS

    @property
    def is_sure_reading(self) -> bool:
        return self.basis is Basis.READING and self.confidence >= SURE


class Succession(NamedTuple):
    """The detail of a "conflict" verdict."""

    newer: str  # an id, or "" if that is not known
    is_partial: bool = False  # the older entry holds more that is still of use


class Staleness(NamedTuple):
    """The detail of a "perishable" verdict."""

    is_clear: bool  # the evidence is strong enough for a warning
    is_whole_entry: bool  # nothing of lasting use stands beside the temporary state
