"""Guess which name a mistyped one stands for."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import rapidfuzz
from thefuzz import fuzz, process

Key = TypeVar("Key")


def nearest(wanted: str, names: Mapping[Key, str], min_score: int, *, whole: bool) -> Key | None:
    """The key of the most similar name. Scores go to 100. Unless `whole`, a part may match."""
    scorer = fuzz.ratio if whole else fuzz.WRatio
    best = process.extractOne(wanted, names, processor=None, scorer=scorer, score_cutoff=min_score)
    return best[2] if best else None


def near_misses(typed: str, names: Sequence[str], min_score: int, limit: int) -> list[int]:
    """The positions of the names that hold something like the typed text, the nearest first."""
    near = rapidfuzz.process.extract(
        typed, names, scorer=rapidfuzz.fuzz.partial_ratio, score_cutoff=min_score, limit=limit
    )
    return [position for _, _, position in near]
