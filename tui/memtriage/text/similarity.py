"""What two texts both say, and what only one of them says, sentence by sentence."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from thefuzz import fuzz

from memtriage.text.lexicon import pattern
from memtriage.text.terms import clauses

_FENCE_OR_LINE = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)[`~]*[ \t\r]*$|\Z)|^.+",
    re.MULTILINE,
)
_CODE_OR_STOP = re.compile(
    r"`[^`]*`|(?P<stop>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![\d.])[.!?][*\"”)]*(?=\s)"
    r"|(?<=\w\d)\.(?= [A-Z])|[。！？][*」）”]*)"
)
_FACT = re.compile(
    r"`[^`]+`|[-$~/.]*[A-Za-z0-9_]+(?:[-./:=@][A-Za-z0-9_]+)*%?|\[.\]|[^\w\s,.;:!'\"()*_’“”—–、。，；：！（）「」-]"
)
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]*")
_BULLET = re.compile(r"^(?:#{1,6}|[-*+]|\d{1,9}[.)]) ")
_SAME_WORDING = 70


class Comparison(NamedTuple):
    shared: list[tuple[str, str]]
    only_a: list[str]
    only_b: list[str]


def units(text: str) -> Iterator[str]:
    """The sentences, lines and fenced blocks, each exactly as in the text."""
    for match in _FENCE_OR_LINE.finditer(text):
        line, start = match[0], 0
        if not (match["fence"] or line.lstrip().startswith(("|", "#"))):
            for stop in _CODE_OR_STOP.finditer(line):
                if stop["stop"]:
                    yield line[start : stop.end()].strip()
                    start = stop.end()
        if rest := line[start:].strip():
            yield rest


def compare(a: str, b: str) -> Comparison:
    """A unit of b is shared only if nothing is lost by dropping it in favour of one of a."""
    same_words = {_wording(unit): unit for unit in units(a)}
    same_sense = {_sense(wording): wording for wording in same_words}
    shared, only_b = [], []
    for unit in units(b):
        theirs = _wording(unit)
        ours = theirs if theirs in same_words else same_sense.get(_sense(theirs))
        if ours is not None and (ours == theirs or _read_alike(ours, theirs)):
            shared.append((same_words[ours], unit))
        else:
            only_b.append(unit)
    matched = {_wording(unit) for unit, _ in shared}
    return Comparison(shared, [unit for unit in units(a) if _wording(unit) not in matched], only_b)


def _wording(unit: str) -> str:
    text = normalize("NFC", unit).replace("\r\n", "\n")
    return text if "\n" in text else " ".join(_BULLET.sub("", text).replace("**", "").split())


def _sense(wording: str) -> Hashable:
    """What is left of a sentence without its filler, its inflections and the order of clauses."""
    said = frozenset(clauses(pattern("similarity", "clause_start").sub(", ", wording.lower())))
    if "\n" in wording or not said:
        return wording
    facts = (fact for fact in _FACT.findall(wording) if not _PLAIN_WORD.fullmatch(fact))
    small_words = [
        word
        for key in ("undoes_negation", "qualifier")
        for word in pattern("similarity", key).findall(wording.lower())
    ]
    return said, tuple(facts), tuple(small_words)


def _read_alike(ours: str, theirs: str) -> bool:
    return bool(fuzz.token_sort_ratio(ours, theirs, force_ascii=False) >= _SAME_WORDING)
