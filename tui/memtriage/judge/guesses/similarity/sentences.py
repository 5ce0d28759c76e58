"""What two texts both say, and what only one of them says, sentence by sentence."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from thefuzz import fuzz

from memtriage.base.word_lists import pattern
from memtriage.judge.guesses.similarity.clauses import clauses
from memtriage.judge.guesses.similarity.restating import Statement, facts_in, restated
from memtriage.judge.guesses.words import SIMILARITY_WORDS
from memtriage.markdown.code import block_spans, code_mask

_LINE = re.compile(
    r"^[ \t]*[#|].*"
    # A line that stops in mid-sentence goes on in the next, unless that one starts something new.
    r"|^(?=.*\S).+(?:(?<![.!?:。！？])(?<![.!?:。！？]\r)\n"
    r"(?![ \t]*(?:[-*+>#|<]|\d+[.)] |[A-Z][a-z]|\w+[:：]|\r?$)).+)*",
    re.MULTILINE,
)
_STOP = re.compile(
    r"(?=[.!?。！？])"  # spares the rest at all other characters
    r"(?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![\d.])[.!?][*\"”)]*(?=\s)"
    r"|(?<=\w\d)\.(?= [A-Z])|[。！？][*」）”]*)"
)
_BULLET = re.compile(r"^(?:#{1,6}|[-*+]|\d{1,9}[.)]) ")
_SAME_WORDING = 70


class Comparison(NamedTuple):
    shared: list[tuple[str, str]]
    only_a: list[str]
    only_b: list[str]


def units(text: str) -> Iterator[str]:
    """The sentences, headings, table rows and blocks of code, each exactly as in the text."""
    position = 0
    for block in block_spans(text):
        yield from _prose_units(text[position : block.start])
        yield text[block.start : block.end].strip()
        position = block.end
    yield from _prose_units(text[position:])


def _prose_units(text: str) -> Iterator[str]:
    for line in map(str.strip, _LINE.findall(text)):
        start = 0
        if not line.startswith(("|", "#")):
            in_code = code_mask(line)
            for stop in _STOP.finditer(line):
                if not in_code[stop.start()]:
                    yield line[start : stop.end()].strip()
                    start = stop.end()
        if rest := line[start:].strip():
            yield rest


def _is_prose(unit: str) -> bool:
    return not (unit.startswith("|") or block_spans(unit))


def compare(a: str, b: str) -> Comparison:
    """A unit of b is shared if a says the same, in these words or others, and it adds nothing."""
    same_words = {_wording(unit): unit for unit in units(a)}
    same_sense = {_sense(wording): wording for wording in same_words}
    statements = [Statement(wording) for wording in same_words if _is_prose(wording)]
    known = frozenset().union(*(statement.terms for statement in statements))
    facts = frozenset(facts_in(normalize("NFC", a)))
    shared, only_b = [], []
    for unit in units(b):
        theirs = _wording(unit)
        ours = theirs if theirs in same_words else same_sense.get(_sense(theirs))
        if ours is None or not (ours == theirs or _read_alike(ours, theirs)):
            ours = (
                restated(Statement(theirs), statements, known, facts) if _is_prose(theirs) else None
            )
        if ours is not None:
            shared.append((same_words[ours], unit))
        else:
            only_b.append(unit)
    matched = {_wording(unit) for unit, _ in shared}
    return Comparison(shared, [unit for unit in units(a) if _wording(unit) not in matched], only_b)


def _wording(unit: str) -> str:
    text = normalize("NFC", unit).replace("\r\n", "\n")
    if block_spans(text):
        return text
    return " ".join(_BULLET.sub("", text).replace("**", "").split())


def _sense(wording: str) -> Hashable:
    """What is left of a sentence without its filler, its inflections and the order of clauses."""
    said = frozenset(clauses(pattern(SIMILARITY_WORDS, "clause_start").sub(", ", wording.lower())))
    if "\n" in wording or not said:
        return wording
    small_words = [
        word
        for key in ("undoes_negation", "qualifier")
        for word in pattern(SIMILARITY_WORDS, key).findall(wording.lower())
    ]
    return said, tuple(facts_in(wording)), tuple(small_words)


def _read_alike(ours: str, theirs: str) -> bool:
    return bool(fuzz.token_sort_ratio(ours, theirs, force_ascii=False) >= _SAME_WORDING)
