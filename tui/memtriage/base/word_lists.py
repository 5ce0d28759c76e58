"""Word lists: TOML files that hold regular expressions under [key], for each language.

Every pattern is meant for lower-cased text in NFC, and is compiled when it is first used.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

_CJK = re.compile("[ぁ-힣]")
_LINE = re.compile(".+")


@cache
def word_lists(file: Path) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


@cache
def pattern(file: Path, key: str, english_only: bool = False) -> re.Pattern[str]:
    """Any fragment of the list. Fragments bring their own word boundaries."""
    lists = word_lists(file)[key]
    languages = ["en"] if english_only else lists
    fragments = (f"(?:{each})" for language in languages for each in lists.get(language, ()))
    return re.compile("|".join(fragments) or "(?!)", re.MULTILINE)


def lower(text: str) -> str:
    """Lower case of the same length, so that a match can be quoted as it was written."""
    return text.replace("İ", "i").lower()


@lru_cache(maxsize=1 << 14)  # Several checks ask the same of one sentence.
def says(text: str, file: Path, key: str) -> bool:
    return any(Scan(text).matches(file, key))


def words_in(text: str, file: Path, key: str) -> list[str]:
    """The words of a list that occur in the text, as written."""
    found = Scan(text).matches(file, key)
    return list(dict.fromkeys(text[m.start() : m.end()].strip(" ,;:—–-.。") for m in found))


class Scan:
    """A text that is searched line by line. Positions are valid in the original text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = lower(text)
        self._english_only = not _CJK.search(text)

    def matches(self, file: Path, key: str) -> Iterator[re.Match[str]]:
        words = pattern(file, key, self._english_only)
        for line in _LINE.finditer(self.lower):
            yield from words.finditer(self.lower, *line.span())

    def first(self, file: Path, key: str) -> str:
        """The first words that match, as written; empty if none do."""
        match = next(self.matches(file, key), None)
        return self.text[match.start() : match.end()].strip() if match else ""
