"""Find which cues of the secret shapes a text holds, without a search for each of them."""

import re
from collections import defaultdict
from functools import cache

from memtriage.secrets.shapes import CUES

_COMMON_FIRST = "etaoinsrhldcum-./:fpgwybv_kxjqz"
_LONGEST = max(map(len, CUES))


def cues_in(lowered: str) -> set[str]:
    patterns = [_any_cue(is_ascii=True), *([] if lowered.isascii() else [_any_cue(is_ascii=False)])]
    surroundings = " ".join(
        lowered[max(found.start() - _LONGEST, 0) : found.end() + _LONGEST]
        for pattern in patterns
        for found in pattern.finditer(lowered)
    )
    return {cue for cue in CUES if cue in surroundings} if surroundings else set()


@cache
def _any_cue(is_ascii: bool) -> re.Pattern[str]:
    """`re` skips quickly to the first character of a choice, so each begins at a rare one."""
    rests: defaultdict[str, list[str]] = defaultdict(list)
    for cue in sorted(cue for cue in CUES if cue.isascii() is is_ascii):
        rarest = max(cue[:-1] or cue, key=_rarity)
        rests[rarest].append(f"{re.escape(cue.partition(rarest)[2])}(?<={re.escape(cue)})")
    choices = (f"{re.escape(c)}(?:{'|'.join(rests[c])})" for c in sorted(rests, key=_rarity))
    return re.compile("|".join(choices))


def _rarity(character: str) -> int:
    return _COMMON_FIRST.find(character) if character in _COMMON_FIRST else len(_COMMON_FIRST)
