"""What two texts both say, and what only one of them says, sentence by sentence."""

import re
from collections import defaultdict
from typing import NamedTuple
from unicodedata import normalize

from thefuzz import fuzz

from memtriage.text.lexicon import pattern
from memtriage.text.plain import without_bullet
from memtriage.text.terms import terms

_FENCE_OR_LINE = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)[`~]*[ \t\r]*$|\Z)|^.+",
    re.MULTILINE,
)
_CODE_OR_STOP = re.compile(
    r"`[^`]*`|(?P<stop>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![\d.])[.!?][*\"”)]*(?=\s)"
    r"|(?<=\w\d)\.(?= [A-Z])|[。！？][*」）”]*)"
)
_FACT = re.compile(r"`[^`]+`|[-$~/.]*[a-z0-9_]+(?:[-./:=@][a-z0-9_]+)*%?|[<>=≤≥≠+#]")
_SAME_WORDING = 80


class Comparison(NamedTuple):
    shared: list[tuple[str, str]]
    only_a: list[str]
    only_b: list[str]


def units(text: str) -> list[str]:
    """The sentences, lines and fenced blocks, each exactly as in the text."""
    found = []
    for match in _FENCE_OR_LINE.finditer(text):
        line = match[0]
        whole = match["fence"] or line.lstrip().startswith(("|", "#"))
        stops = [] if whole else [m.end() for m in _CODE_OR_STOP.finditer(line) if m["stop"]]
        found += [line[i:j].strip() for i, j in zip([0, *stops], [*stops, None], strict=True)]
    return [unit for unit in found if unit]


def compare(a: str, b: str) -> Comparison:
    """A unit of b is shared only if nothing is lost by dropping it in favour of one of a."""
    ours = dict.fromkeys(units(a))
    same = {_wording(unit): unit for unit in ours}
    holders = defaultdict(list)
    for unit in ours:
        for term in terms(_wording(unit)):
            holders[term].append(unit)
    shared, only_b = [], []
    for unit in units(b):
        wording = _wording(unit)
        rarest = min((holders[term] for term in terms(wording)), key=len, default=[])[:20]
        match = same.get(wording) or next((u for u in rarest if _covers(_wording(u), wording)), "")
        if match:
            shared.append((match, unit))
        else:
            only_b.append(unit)
    matched = {unit for unit, _ in shared}
    return Comparison(shared, [unit for unit in units(a) if unit not in matched], only_b)


def _wording(unit: str) -> str:
    text = normalize("NFC", unit).replace("\r\n", "\n")
    return text if "\n" in text else " ".join(without_bullet(text).replace("**", "").split())


def _covers(ours: str, theirs: str) -> bool:
    if "\n" in ours or "\n" in theirs or not terms(theirs) <= terms(ours):
        return False
    negation = pattern("similarity", "negation")
    return (
        len(negation.findall(ours.lower())) == len(negation.findall(theirs.lower()))
        and _facts(ours) == _facts(theirs)
        and fuzz.ratio(ours.lower(), theirs.lower()) >= _SAME_WORDING
    )


def _facts(wording: str) -> list[str]:
    return [fact for fact in _FACT.findall(wording.lower()) if not fact.isalpha()]
