"""Word lists are data: words/FILE.toml holds regex fragments under [key], for each language.

Every pattern is meant for lower-cased text in NFC.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ一-鿿]", "zh": "[一-鿿]"}
_NOT_LITERAL = re.compile(r"(?:\\.|\[(?:\\.|[^]\\])+\]|[.^$])")
_INNER_GROUP = re.compile(r"\([^()]*\)")
_REPEATED = re.compile(r".(?:[?*+]|\{[\d,]+\})[?+]?")


@cache
def word_lists(file: Path) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


@cache
def pattern(file: Path, key: str) -> re.Pattern[str]:
    """Any fragment of the list, in any language. Fragments bring their own word boundaries."""
    return _any_of(word_lists(file)[key].values())


def occurs(lower: str, file: Path, key: str) -> bool:
    """Whether a fragment matches. A text in ASCII is held against the English ones alone."""
    if _half(file, key, True).search(lower):
        return True
    return not lower.isascii() and bool(_half(file, key, False).search(lower))


@cache
def _half(file: Path, key: str, is_english: bool) -> re.Pattern[str]:
    lists = word_lists(file)[key]
    return _any_of(lists[language] for language in lists if (language == "en") is is_english)


def _any_of(lists: Iterable[list[str]]) -> re.Pattern[str]:
    choices = "|".join(f"(?:{fragment})" for fragments in lists for fragment in fragments)
    return re.compile(choices or "(?!)", re.MULTILINE)


def cue(fragment: str) -> str:
    """The longest literal that every match contains; empty if there is none."""
    rest, groups = _NOT_LITERAL.sub("\0", fragment), 1
    while groups:
        rest, groups = _INNER_GROUP.subn("\0", rest)
    literals = _REPEATED.sub("\0", rest).split("\0")
    # Of two that are as long, one that is no word stands in fewer texts.
    return "" if "|" in rest else max(literals, key=lambda each: (len(each), not each.islower()))


@cache
def _cued(file: Path, key: str, languages: tuple[str, ...]) -> list[tuple[str, str]]:
    lists = word_lists(file)[key]
    fragments = dict.fromkeys(each for language in languages for each in lists.get(language, ()))
    return [(cue(fragment), fragment) for fragment in fragments]


@cache
def _compiled(fragment: str) -> re.Pattern[str]:
    return re.compile(fragment, re.MULTILINE)


class Scan:
    """One text, ready to be searched with many lists, much faster than with `pattern`.

    A fragment is tried only if its script is in the text, and only on the lines that hold its
    cue, so no match spans lines. Positions are valid in the original text.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        # The one letter whose lower case is longer, which would shift every position.
        self.lower = text.replace("İ", "i").lower()
        foreign = not text.isascii() and _compiled("[ぁ-힣]").search(text)
        used = (name for name, script in _SCRIPTS.items() if _compiled(script).search(text))
        self._languages = ("en", *used) if foreign else ("en",)

    def matches(self, file: Path, key: str) -> Iterator[re.Match[str]]:
        """In the order of the list, not of the text."""
        lower = self.lower
        cued = _cued(file, key, self._languages)
        # One character is found much sooner than a word, and rules out many a cue.
        for literal, fragment in [c for c in cued if c[0][-1:] in lower and c[0] in lower]:
            at = lower.find(literal)
            while at >= 0:
                end = lower.find("\n", at)
                end = len(lower) if end < 0 else end
                yield from _compiled(fragment).finditer(lower, lower.rfind("\n", 0, at) + 1, end)
                at = lower.find(literal, end + 1)

    def first(self, file: Path, key: str) -> str:
        """The words that match first in the order of the list, as written; empty if none do."""
        match = next(self.matches(file, key), None)
        return self.text[match.start() : match.end()].strip() if match else ""
