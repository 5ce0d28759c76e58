"""Word lists: TOML files that hold regular expressions under [key], for each language.

Every pattern is meant for lower-cased text in NFC, and is compiled when it is first used.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

# In UTF-8, Chinese, Japanese and Korean characters begin with these bytes. A class of the
# characters themselves takes long to compile.
_CJK = re.compile(rb"[\xe3-\xed]")
_LINE = re.compile(".+")


@cache
def word_lists(file: Path) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


@cache
def pattern(file: Path, key: str, english_only: bool = False) -> re.Pattern[str]:
    """Any fragment of the list. Fragments bring their own word boundaries."""
    lists = word_lists(file)[key]
    languages = ["en"] if english_only else lists
    fragments = (each for language in languages for each in lists.get(language, ()))
    return re.compile("|".join(f"(?:{each})" for each in fragments) or "(?!)", re.MULTILINE)


@cache
def _cue_patterns(file: Path, key: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return one pattern for the English cues of a list, and one for all others.

    `re` searches several times faster when every choice begins with a plain character.
    """
    lists = word_lists(file)[key]
    rests: defaultdict[str, list[str]] = defaultdict(list)
    for cue in lists["en"]:
        rests[cue[0]].append(cue[1:])
    english = "|".join(f"{first}(?:{'|'.join(each)})" for first, each in rests.items())
    others = "|".join(cue for name, cues in lists.items() if name != "en" for cue in cues)
    return re.compile(f"[^a-z](?:{english})", re.MULTILINE), re.compile(others, re.MULTILINE)


def lower(text: str) -> str:
    """Lower case with plain spaces. It keeps the length, so a match can be quoted as written."""
    return text.replace("İ", "i").replace("\u00a0", " ").replace("\u202f", " ").lower()


@lru_cache(maxsize=1 << 14)  # Several checks ask the same of one sentence.
def says(text: str, file: Path, key: str) -> bool:
    return any(Scan(text).matches(file, key))


def words_in(text: str, file: Path, key: str) -> list[str]:
    """The words of a list that occur in the text, as written."""
    found = Scan(text).matches(file, key)
    return list(dict.fromkeys(text[m.start() : m.end()].strip(" ,;:—–-.。") for m in found))


class Scan:
    """A text that is searched line by line. Positions are valid in the original text."""

    def __init__(self, text: str, cues: tuple[Path, str] | None = None) -> None:
        """With a list of cues, the lines that hold none of them are passed over."""
        self.text = text
        self.lower = lower(text)
        self._english_only = text.isascii() or not _CJK.search(text.encode(errors="replace"))
        if cues:
            self._lines = self._lines_with(*cues)
        else:
            self._lines = [line.span() for line in _LINE.finditer(self.lower)]

    def _lines_with(self, file: Path, key: str) -> list[tuple[int, int]]:
        english, others = _cue_patterns(file, key)
        padded = f"\n{self.lower}\n"  # An offset in it is one more than in the text.
        places = [found.end() for found in english.finditer(padded)]
        places += [found.start() for found in others.finditer(padded)]
        return sorted({(padded.rfind("\n", 0, at), padded.find("\n", at) - 1) for at in places})

    def matches(self, file: Path, key: str) -> Iterator[re.Match[str]]:
        if self._lines:  # Otherwise the pattern need not be compiled.
            find = pattern(file, key, self._english_only).finditer
            for line in self._lines:
                yield from find(self.lower, *line)

    def first(self, file: Path, key: str) -> str:
        """The first words that match, as written; empty if none do."""
        match = next(self.matches(file, key), None)
        return self.text[match.start() : match.end()].strip() if match else ""
