"""The shape of a sentence: its words, with one mark in place of each command, path or other name."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from memtriage.text.lesson import lower

_FIRST_MARK, _MARKS = 0xE000, 256  # private-use characters, which no word list can match
_MARK = "[\ue000-\ue0ff]"
_AND = r"(?:,? (?:or|and|nor) |, | ?[/·、或和や] ?|(?:이나|나|와|과|랑| 또는| 및) )"
_NAMES = f"{_MARK}(?:{_AND}{_MARK})*"
_BREAK = re.compile(r" ?[,;:—–→(，；、：（] ?| --? | (?=because |since |so that |as it )")


@cache
def _lists() -> dict[str, list[str]]:
    """Uncompiled, unlike the lexicon's, since a form is put together from other lists."""
    source = files("memtriage.text") / "words" / "drafting.toml"
    lists = tomllib.loads(source.read_text(encoding="utf-8"))
    return {key: [f for each in by.values() for f in each] for key, by in lists.items()}


@cache
def _expanded(fragment: str) -> str:
    fragment = re.sub(r"\{([a-z_]+)\}", lambda key: _any_of(key[1]), fragment)
    return re.sub(r"(?<!\?P)<(\w+)>", lambda slot: f"(?P<{slot[1]}>{_NAMES})", fragment)


def _any_of(key: str) -> str:
    return f"(?:{'|'.join(map(_expanded, _lists()[key]))})"


@cache
def words(key: str) -> re.Pattern[str]:
    return re.compile(_any_of(key))


@cache
def _form(fragment: str) -> re.Pattern[str]:
    return re.compile(f"{_any_of('opening')}*{_expanded(fragment)}{_any_of('closing')}*")


@cache
def _name() -> re.Pattern[str]:
    flag = r"--?[a-zA-Z][\w=-]*"
    return re.compile(
        rf"""`(?P<ticked>[^`]+)`
        | (?<!\w) ["“] (?P<quoted>[^"“”`]+) ["”]
        | (?<![\w./*-])
          (?: {_any_of("program")} (?:[ ]{_any_of("subcommand")}\b)* (?:[ ]{flag})* (?:[ ]\.(?=[ ,]))?
            | {flag}
            | (?i:co-authored-by|signed-off-by)
            | [\w*.-]* (?:[/*]|\.(?=[a-zA-Z])) (?:[\w*./-]*[\w*/])? (?:\(\))?
          ) (?![\w/*-]|\.\w)""",
        re.VERBOSE | re.ASCII,
    )


@dataclass(frozen=True)
class Clause:
    """The start of a sentence that matches a form."""

    slots: dict[str, tuple[str, ...]]  # the names in each slot, or the word that a group matched
    words: str
    rest: str  # the shape of what follows it


class Shape:
    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.names: list[str] = []
        marked = _name().sub(self._mark, re.sub(_MARK, "\ufffd", sentence))
        marked = re.sub(r"[*_]", "", lower(marked)).replace("’", "'")
        self.words = re.sub(r"^[^\w\ue000-\ue0ff]+|[ .!。！]+$", "", marked)

    def _mark(self, match: re.Match[str]) -> str:
        if len(self.names) == _MARKS:
            return "\ufffd"
        self.names.append((match["ticked"] or match["quoted"] or match[0]).strip())
        return chr(_FIRST_MARK + len(self.names) - 1)

    def names_in(self, part: str) -> tuple[str, ...]:
        return tuple(self.names[ord(mark) - _FIRST_MARK] for mark in re.findall(_MARK, part))

    def says(self, key: str) -> bool:
        return words(key).search(self.words) is not None

    def clauses(self, key: str) -> Iterator[Clause]:
        """The longest first, so that a list of names is read to its end."""
        breaks = [found.span() for found in _BREAK.finditer(self.words)][:8]
        for end, resume in reversed([*breaks, (len(self.words), len(self.words))]):
            for fragment in _lists()[key]:
                if match := _form(fragment).fullmatch(self.words, 0, end):
                    groups = ((slot, part) for slot, part in match.groupdict().items() if part)
                    slots = {slot: self.names_in(part) or (part,) for slot, part in groups}
                    yield Clause(slots, match[0], self.words[resume:])
