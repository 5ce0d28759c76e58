"""The terms of a text: stems of its words, and pairs of characters where a script has no spaces."""

import re
from functools import lru_cache
from itertools import chain
from operator import add
from unicodedata import normalize

from memtriage.text.lexicon import pattern

_RUN = re.compile(r"([가-힣]+)|([ァ-ヺー]+)|([぀-ゟ㐀-鿿々]+)|([^\W぀-ヿ㐀-鿿々가-힣]+)")
_BREAKS = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
_SUFFIX = re.compile(r"(?<=...)(?:ations?|ings?|ions?|ie[sd]|e[sd]|ly|(?<![su])s|e|y)$")


def terms(text: str) -> frozenset[str]:
    # Splitting bytes is several times faster than a regex, and most pieces have been seen before.
    pieces = text.lower().encode(errors="replace").translate(_BREAKS).split()
    return frozenset(chain.from_iterable(map(_piece_terms, set(pieces))))


@lru_cache(maxsize=1 << 16)
def _piece_terms(piece: bytes) -> tuple[str, ...]:
    found: list[str] = []
    for hangul, katakana, han, word in _RUN.findall(normalize("NFKC", piece.decode())):
        if hangul:
            stem = hangul[:1] + pattern("similarity", "ending").sub("", hangul[1:], count=1)
            found += [] if _is_filler(stem) else _pairs(stem)
        elif katakana:
            found.append(katakana.rstrip("ー"))
        elif han:
            for run in pattern("similarity", "joint").split(han):
                found += [pair for pair in _pairs(run) if not _is_filler(pair)]
        else:
            parts = {word, *word.split("_")}
            found += [_stem(part) for part in parts if len(part) > 1 and not _is_filler(part)]
    return tuple(found)


def _is_filler(word: str) -> bool:
    return bool(pattern("similarity", "filler").fullmatch(word))


def _pairs(run: str) -> list[str]:
    return list(map(add, run, run[1:]))


def _stem(word: str) -> str:
    stem = _SUFFIX.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] and stem.isalpha() else stem


def words_for(wanted: frozenset[str], text: str) -> list[str]:
    """The words that hold these terms, as they stand in the text, each once."""
    found: dict[frozenset[str], str] = {}
    for match in _RUN.finditer(text):
        for word in pattern("similarity", "joint").split(match[0]):
            if held := terms(word) & wanted:
                found.setdefault(held, word)
    return list(found.values())
