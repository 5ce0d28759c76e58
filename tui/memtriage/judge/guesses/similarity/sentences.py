"""What two texts both say, and what only one of them says, sentence by sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.deferred import deferred_pattern
from memtriage.markdown.code import block_spans, code_mask

_LINE = deferred_pattern(
    r"^[ \t]*[#|].*"
    # A line that stops in mid-sentence goes on in the next, unless that one starts something new.
    r"|^(?=.*\S).+(?:(?<![.!?:。！？])(?<![.!?:。！？]\r)\n"
    r"(?![ \t]*(?:[-*+>#|<]|\d+[.)] |[A-Z][a-z]|\w+[:：]|\r?$)).+)*",
    re.MULTILINE,
)
_STOP = deferred_pattern(
    r"(?=[.!?。！？])"  # spares the rest at all other characters
    r"(?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![\d.])[.!?][*\"”)]*(?=\s)"
    r"|(?<=\w\d)\.(?= [A-Z])|[。！？][*」）”]*)"
)
_BULLET = deferred_pattern(r"^(?:#{1,6}|[-*+]|\d{1,9}[.)]) ")
# Chinese and Japanese have no spaces, so a run of kana or one ideograph counts as a word.
_WORD = deferred_pattern(r"[ぁ-ゟ]+|[ァ-ー]+|[一-鿿]|[^\Wぁ-鿿]+|[<>=!]=|[<>≤≥≠]")
_REMARK_END = deferred_pattern(r"[;；]| [—–] ")
_CLIPPED_WORD = deferred_pattern(r"[!-~]*…$")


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


def compare(a: str, b: str) -> Comparison:
    """Sort the units of two texts into those that both have, word for word, and the others."""
    ours = {_wording(unit): unit for unit in units(a)}
    theirs = {_wording(unit) for unit in units(b)}
    return Comparison(
        [(ours[_wording(unit)], unit) for unit in units(b) if _wording(unit) in ours],
        [unit for unit in units(a) if _wording(unit) not in theirs],
        [unit for unit in units(b) if _wording(unit) not in ours],
    )


def _wording(unit: str) -> str:
    """A unit without its bullet, bold type, wrapping and final full stop."""
    text = normalize("NFC", unit).replace("\r\n", "\n")
    if block_spans(text):
        return text
    return " ".join(_BULLET.sub("", text).replace("**", "").split()).rstrip(".。")


def new_remarks(known: str, summary: str) -> list[str]:
    """The pieces of a description or a note that say something beyond the known text."""
    found = []
    for piece in (piece for unit in units(summary) for piece in _REMARK_END.split(unit)):
        # A summary that was cut short may end in half a word.
        remark = _CLIPPED_WORD.sub("", piece.strip(" —–")).strip()
        if remark and not _is_excerpt(words_of(remark), known):
            found.append(remark)
            known += f"\n\n{remark}"
    return found


def _is_excerpt(words: list[str], text: str) -> bool:
    """Whether one sentence of the text has all these words, in the same order."""
    # Most remarks have a word that the whole text lacks, which is seen without splitting it.
    folded = normalize("NFC", text).replace("**", "").casefold()
    if not all(word in folded for word in words):
        return False
    sentences = (iter(words_of(unit)) for unit in units(text))
    return any(all(word in remaining for word in words) for remaining in sentences)


def words_of(text: str) -> list[str]:
    return _WORD.findall(_wording(text).casefold())
