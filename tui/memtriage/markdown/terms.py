"""The terms of a text: stems of its words, and pairs of characters where a script has no spaces."""

import re
import sys
from collections.abc import Collection, Container, Iterator
from functools import cache
from itertools import chain
from operator import add
from pathlib import Path
from unicodedata import normalize

from memtriage.base.deferred import deferred_pattern
from memtriage.base.word_lists import pattern, word_lists

_WORDS = Path(__file__).with_name("terms.toml")
_RUN = deferred_pattern(r"([가-힣]+)|([ァ-ヺー]+)|([ぁ-ゖ㐀-鿿々]+)|([^\W぀-ヿ㐀-鿿々가-힣]+)")
_BREAKS = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
_SUFFIX = re.compile(
    r"(?:at(?:ions?|ing|e[sd]?)|ings?|ions?|ie[sd]|e[sd]|l(?<!pl)y|s(?<![su]s)|e|y)$"
)
_SHORTEST_STEM = 3
_MOST_PIECES = 1 << 18


class _KnownPieces(dict[bytes, tuple[str, ...]]):
    """The terms of each piece. `lru_cache` would make and keep a tuple for every key of bytes."""

    def __missing__(self, piece: bytes) -> tuple[str, ...]:
        if len(self) >= _MOST_PIECES:
            self.clear()
        found = self[piece] = _piece_terms(piece)
        return found


_known_pieces = _KnownPieces()


def terms(text: str, after: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Each term once, in the order of the text. Bare numbers and filler words give none."""
    # Splitting bytes is several times faster than a regex, and most pieces have been seen before.
    pieces = text.lower().encode(errors="replace").translate(_BREAKS).split()
    found = chain.from_iterable(map(_known_pieces.__getitem__, pieces))
    return tuple(dict.fromkeys(chain(after, found)))


def words_for(wanted: Collection[str], text: str) -> dict[str, str]:
    """For each wanted term, the first word that holds it, as it stands in the text."""
    found: dict[str, str] = {}
    for match in _RUN.finditer(text):
        for word in _phrases(match[3], wanted) if match[3] else [match[0]]:
            for term in terms(word):
                if term in wanted:
                    found.setdefault(term, word)
        if len(found) == len(wanted):
            break
    return found


@cache
def groups(key: str) -> list[frozenset[str]]:
    """The lines of a word list, as terms."""
    return [frozenset(terms(line)) for line in _lines()[key]]


@cache
def choices(key: str) -> list[list[frozenset[str]]]:
    """The lines of a word list, each as the terms of its words. Two words may share a term."""
    return [[frozenset(terms(word)) for word in line.split()] for line in _lines()[key]]


def _phrases(run: str, wanted: Container[str]) -> Iterator[str]:
    """The stretches of a run without spaces that are made of wanted terms."""
    for part in pattern(_WORDS, "joint").split(run):
        inside = [False] * len(part)
        for at, pair in enumerate(_pairs(part)):
            if any(term in wanted for term in terms(pair)):
                inside[at : at + len(pair)] = [True] * len(pair)
        yield from "".join(c if held else " " for c, held in zip(part, inside, strict=True)).split()
        yield from _listed_han().findall(part)


def _piece_terms(piece: bytes) -> tuple[str, ...]:
    text = piece.decode()
    if piece.isalpha():
        return () if len(text) < 2 or text in _filler() else (_usual(_stem(text)),)
    found: list[str] = []
    filler = _filler()
    for hangul, katakana, han, word in _RUN.findall(normalize("NFKC", text)):
        if hangul and hangul not in filler:
            stem = _without_plain_present(hangul)
            stem = stem[0] + pattern(_WORDS, "ending").sub("", stem[1:], count=1)
            if stem not in filler:
                usual = _usual(stem)
                found += [usual] if usual.isascii() else _pairs(usual)
        elif katakana:
            found.append(katakana.rstrip("ー"))
        elif han:
            found += chain.from_iterable(map(_han_terms, pattern(_WORDS, "joint").split(han)))
        elif word:
            parts = dict.fromkeys([word.strip("_"), *word.split("_")])
            found += [_stem(p) for p in parts if p[1:] and not p.isdigit() and p not in filler]
    return tuple([_usual(term) for term in found if term and term not in filler])


def _without_plain_present(word: str) -> str:
    """The Korean ending -ㄴ다 begins inside the stem's last syllable."""
    if word[-1] != "다" or word.endswith("는다"):
        return word
    return normalize("NFC", normalize("NFD", word).removesuffix("\u11ab\u1103\u1161"))  # ㄴ, 다


def _han_terms(run: str) -> list[str]:
    """A word from the lists is one term, and no pair reaches into it."""
    parts = _listed_han().split(run)
    return [term for at, part in enumerate(parts) for term in ([part] if at % 2 else _pairs(part))]


def _pairs(run: str) -> list[str]:
    return list(map(add, run, run[1:])) if len(run) > 2 else [run]


def _stem(word: str) -> str:
    suffix = _SUFFIX.search(word, _SHORTEST_STEM)
    stem = word[: suffix.start()] if suffix else word
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] and stem.isalpha() else stem


def _usual(stem: str) -> str:
    return _synonyms().get(stem) or sys.intern(stem)


@cache
def _lines() -> dict[str, list[str]]:
    lists = word_lists(_WORDS)
    keys = lists.keys() - {"ending", "joint"}
    return {key: [*chain.from_iterable(lists[key].values())] for key in keys}


@cache
def _listed_han() -> re.Pattern[str]:
    words = re.findall("[㐀-鿿]{2,}", " ".join(chain.from_iterable(_lines().values())))
    return re.compile(f"({'|'.join(sorted(words, key=len, reverse=True))})")


@cache
def _filler() -> frozenset[str]:
    return frozenset(" ".join(_lines()["filler"]).split())


@cache
def _synonyms() -> dict[str, str]:
    lines = [[_stem(word) for word in line.split()] for line in _lines()["synonyms"]]
    return {stem: stems[0] for stems in lines for stem in stems}
