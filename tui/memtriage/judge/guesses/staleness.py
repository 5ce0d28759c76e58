"""Find statements that are true today and will not stay so."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from memtriage.base.deferred import deferred_pattern
from memtriage.base.word_lists import Scan
from memtriage.judge.guesses.words import STALENESS_WORDS
from memtriage.markdown.code import code_spans
from memtriage.markdown.plain import without_bullet
from memtriage.memory.lesson import instructs, labelled_spans

_REACH = 300  # how far a sentence is followed on either side of the words
_MOST = 200  # matches of one kind that are looked at; more would tell nothing new
_MARKUP = " \t#*>-"  # a match at the start of a line takes these in
_END = deferred_pattern(r"\n|[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!\n\d\.)(?=\s)|[。！？]")
_DATED = deferred_pattern(r" ?\(as of \d{4}-\d\d-\d\d\)")
# A date in a table's header holds for all its rows.
_DATED_TABLE = deferred_pattern(
    r"\(as of \d{4}-\d\d-\d\d\).{0,300}\n(?=.*\|)[-|:> \t]+\r?\n(?:[^\n|]*\|.*\n?)+"
)
_PARAGRAPH_END = deferred_pattern(r"\n[ \t]*\n|\n#|\*\*[^*\n]{2,30}(?:[:：]\*\*|\*\*[:：])")
_QUOTED = deferred_pattern(r'"[^"]*"|“[^“”]*”|「[^「」]*」|\]\([^()]*\)')
_PAUSE = deferred_pattern(r"[,;:(，、]| - |\b(?:because|since|until|but|so)\b")
_OPEN_BOX = deferred_pattern(r"[-*] (\[ \]) ")
_NUMERIC_DATE = deferred_pattern(r"(20\d\d)[-/.년年] ?(\d\d?)[-/.월月] ?(\d\d?)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Decay(StrEnum):
    """The ways in which a statement goes stale. Each is also the key of a word list."""

    DEADLINE = "deadline"
    PROGRESS = "progress"
    NEXT_STEPS = "next-steps"
    SCORE = "score"
    COUNT = "count"
    MOMENT = "moment"


_STATUSES = (Decay.PROGRESS, Decay.NEXT_STEPS, Decay.MOMENT)


class Temporary(NamedTuple):
    kind: Decay
    words: str
    sentence: str  # an exact part of one line of the text, without its bullet


def find_temporary(text: str, today: date) -> list[Temporary]:
    """In reading order. Code, quotations, reasons, conditions and dated values are left out."""
    scan = Scan(text, cues=(STALENESS_WORDS, "cue"))
    hits = [
        (m.span(), kind)
        for kind in Decay
        for m in islice(scan.matches(STALENESS_WORDS, kind), _MOST)
    ]
    if "[x]" in scan.lower:  # with nothing ticked, it is a checklist to be used again
        hits += [(m.span(1), Decay.PROGRESS) for m in islice(_OPEN_BOX.finditer(text), _MOST)]
    if not hits:
        return []
    code = ((span.start, span.end) for span in code_spans(text))
    dated_tables = (table.span() for table in _DATED_TABLE.finditer(text))
    exempt = _merged([*code, *dated_tables, *_reasons(text)])
    found: list[Temporary] = []
    covered = 0
    for (start, end), kind in sorted(hits, key=lambda hit: (hit[0][0], -hit[0][1])):
        if start < covered or bisect_right(exempt, start) % 2:
            continue
        covered = end
        first, last = _sentence(text, start, end)
        if _is_dated(scan.lower, start, last) or _is_quoted(text, first, start, last):
            continue
        if kind is Decay.DEADLINE:
            if not _has_passed(scan.lower[start:end], today):
                continue
        elif not _is_claim(kind, text[first:start], text[first:last]):
            continue
        if kind in _STATUSES and _is_term(kind, text[first:start], text[start:last]):
            continue
        words, whole = text[start:end].strip(_MARKUP), text[first:last].strip()
        bare = without_bullet(whole)
        found.append(Temporary(kind, words, bare if words in bare else whole))
    return found


def is_finished(name: str, opening: str) -> bool:
    """Whether a text is an account of work that is over."""
    return bool(Scan(f"{name}\n{opening}").first(STALENESS_WORDS, "finished"))


def find_agenda(names: str, opening: str) -> Temporary | None:
    """The first line of a text that one of its names, one to a line, calls a plan or a status."""
    line = without_bullet(opening.lstrip().partition("\n")[0].strip())
    words = Scan(names).first(STALENESS_WORDS, "agenda")
    if not words or not line or _DATED.search(line):
        return None
    sentence = line[slice(*_sentence(line, 0, 1))].strip()
    return Temporary(
        Decay.PROGRESS, Scan(sentence).first(STALENESS_WORDS, "agenda") or sentence, sentence
    )


def _reasons(text: str) -> Iterator[tuple[int, int]]:
    """A reason or a symptom tells what happened once, and that stays true."""
    for part, start, end in labelled_spans(text):
        if part in ("why", "symptom"):
            following = _PARAGRAPH_END.search(text, start + 1, end)
            yield start, following.start() if following else end


def _merged(spans: list[tuple[int, int]]) -> list[int]:
    """The edges of the joined spans: a position is inside one if an odd number precede it."""
    edges: list[int] = []
    for start, end in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += (start, end)
    return edges


def _sentence(text: str, start: int, end: int) -> tuple[int, int]:
    first = max(start - _REACH, 0)
    first = max(text.rfind("\n", first, start) + 1, first)
    for stop in _END.finditer(text, first, start):
        first = stop.end()
    if (dated := _DATED.match(text, first)) and dated.end() <= start:
        first = dated.end()
    following = _END.search(text, end, end + _REACH)
    return first, following.end() if following else min(end + _REACH, len(text))


def _is_dated(lower: str, start: int, last: int) -> bool:
    """The date may stand before the full stop or after it."""
    return bool(_DATED.search(lower, max(start - 1, 0), last) or _DATED.match(lower, last))


def _is_quoted(text: str, first: int, start: int, last: int) -> bool:
    return any(m.start() < start < m.end() for m in _QUOTED.finditer(text, first, last))


def _is_claim(kind: Decay, before: str, sentence: str) -> bool:
    """Whether it says how things stand, and not what to do or what once happened."""
    if Scan(before).first(STALENESS_WORDS, "condition"):
        return False
    is_number = kind in (Decay.COUNT, Decay.SCORE)
    return not (is_number and Scan(sentence).first(STALENESS_WORDS, "lasting-number"))


def _is_term(kind: Decay, before: str, rest: str) -> bool:
    """Whether the status word that opens `rest` names a kind of thing, as in "WIP commits"."""
    names = Scan(before + rest).matches(STALENESS_WORDS, "term")
    word = len(before + rest) - len(rest.lstrip(_MARKUP))
    if any(name.start() <= word < name.end() for name in names):
        return True
    # After a pause, an instruction may go on to say how things stand.
    is_ordered = instructs(without_bullet(before)) and not _PAUSE.search(before)
    return is_ordered and kind is Decay.PROGRESS


def _has_passed(words: str, today: date) -> bool:
    """A date without a year cannot be judged, and is no use to a later reader either."""
    if numeric := _NUMERIC_DATE.search(words):
        return tuple(map(int, numeric.groups())) < (today.year, today.month, today.day)
    year = re.search(r"\b20\d\d\b", words)
    if not year:
        return True
    name = re.search(rf"\b(?:{'|'.join(_MONTHS)})", words)
    day = re.search(r"\b\d\d?(?!\d)", words)
    due = (int(year[0]), _MONTHS.index(name[0]) + 1 if name else 12, int(day[0]) if day else 31)
    return due < (today.year, today.month, today.day)
