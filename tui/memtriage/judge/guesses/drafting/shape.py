"""The shape of a sentence: its words, with a mark in place of each command, path or other name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from memtriage.base.word_lists import lower, word_lists
from memtriage.judge.guesses.words import DRAFTING_WORDS

_FIRST_MARK, _MARKS = 0xE000, 256  # private-use characters, which no word list can match
_MARK = "[\ue000-\ue0ff]"
_AND = r"(?:,? (?:or|and|nor) |, | ?[/·、或和や] ?|(?:이나|나|와|과|랑| 또는| 및) )"
_NAMES = f"{_MARK}(?:{_AND}{_MARK})*"
_BREAK = re.compile(r" ?[,;:—–→(，；、：（] ?| --? | (?=because |since |so that |as it )")


def _expanded(fragment: str, language: str) -> str:
    fragment = re.sub(r"\{([a-z_]+)\}", lambda key: _any_of(key[1], language), fragment)
    return re.sub(r"(?<!\?P)<(\w+)>", lambda slot: f"(?P<{slot[1]}>{_NAMES})", fragment)


@cache
def _any_of(key: str, language: str = "en") -> str:
    fragments = word_lists(DRAFTING_WORDS)[key].get(language, ["(?!)"])
    return f"(?:{'|'.join(_expanded(fragment, language) for fragment in fragments)})"


@cache
def words(key: str) -> re.Pattern[str]:
    """Any fragment of the list, in any language."""
    either = "|".join(_any_of(key, language) for language in word_lists(DRAFTING_WORDS)[key])
    return re.compile(re.sub(r"\(\?P<\w+>", "(?:", either))


@cache
def _forms(key: str, is_ascii: bool) -> list[re.Pattern[str]]:
    opening = words("opening").pattern
    return [
        re.compile(f"(?:{opening})*{_expanded(form, language)}{_any_of('closing', language)}*")
        for language, forms in word_lists(DRAFTING_WORDS)[key].items()
        if language == "en" or not is_ascii
        for form in forms
    ]


@cache
def _name() -> re.Pattern[str]:
    flag = r"--?[a-zA-Z][\w=-]*"
    return re.compile(
        rf"""`(?P<ticked>[^`]+)`
        | (?<!\w) ["“] (?P<quoted>[^"“”`]+) ["”]
        | (?<![\w./*-])
          (?: {_any_of("program")} (?:[ ]{_any_of("subcommand")}\b)*
              (?:[ ]{flag})* (?:[ ]\.(?=[ ,]))?
            | {flag}
            | (?-x:{_any_of("literal")})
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
        marked = re.sub(r"[*_]", "", marked).replace("’", "'")
        # A cross stays, as it may mark the sentence as the wrong way.
        self._cased = re.sub(r"^[^\w\ue000-\ue0ff❌✗]+", "", marked).rstrip(" .!。！")
        self.words = lower(self._cased)

    def _mark(self, match: re.Match[str]) -> str:
        if len(self.names) == _MARKS:
            return "\ufffd"
        self.names.append((match["ticked"] or match["quoted"] or match[0]).strip())
        return chr(_FIRST_MARK + len(self.names) - 1)

    def names_in(self, part: str) -> tuple[str, ...]:
        return tuple(self.names[ord(mark) - _FIRST_MARK] for mark in re.findall(_MARK, part))

    def recommended(self, part: str) -> tuple[str, ...]:
        return self.names_in(words("mention").sub("", part))

    def written(self, rest: str) -> str:
        """The end of the sentence that has this shape, with its names in backticks."""
        cased = self._cased[len(self._cased) - len(rest) :]
        cased = cased.removesuffix(")") if "(" not in cased else cased
        cased = cased[:1].upper() + cased[1:]
        return re.sub(_MARK, lambda mark: f"`{self.names_in(mark[0])[0]}`", cased) + "."

    def says(self, key: str) -> bool:
        return words(key).search(self.words) is not None

    def clauses(self, key: str) -> Iterator[Clause]:
        """The longest first, so that a list of names is read to its end."""
        breaks = [found.span() for found in _BREAK.finditer(self.words)][:8]
        for end, resume in reversed([*breaks, (len(self.words), len(self.words))]):
            for form in _forms(key, self.sentence.isascii()):
                if match := form.fullmatch(self.words, 0, end):
                    groups = ((slot, part) for slot, part in match.groupdict().items() if part)
                    slots = {slot: self.names_in(part) or (part,) for slot, part in groups}
                    yield Clause(slots, match[0], self.words[resume:])
