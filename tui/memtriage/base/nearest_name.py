"""Guess which name a mistyped one stands for."""

from collections.abc import Mapping
from typing import TypeVar

from thefuzz import fuzz, process

Key = TypeVar("Key")


def nearest(wanted: str, names: Mapping[Key, str], min_score: int, *, whole: bool) -> Key | None:
    """The key of the most similar name. Scores go to 100. Unless `whole`, a part may match."""
    scorer = fuzz.ratio if whole else fuzz.WRatio
    best = process.extractOne(wanted, names, processor=None, scorer=scorer, score_cutoff=min_score)
    return best[2] if best else None
