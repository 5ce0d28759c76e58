"""Word lists are data: words/FILE.toml holds regex fragments under [key], for each language.

Every pattern is meant for lower-cased text in NFC.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _lists(file: str) -> dict[str, dict[str, list[str]]]:
    words = files("memtriage.text") / "words" / f"{file}.toml"
    return tomllib.loads(words.read_text(encoding="utf-8"))


@cache
def pattern(file: str, key: str) -> re.Pattern[str]:
    """Any fragment of the list, in any language. Fragments bring their own word boundaries."""
    fragments = (fragment for language in _lists(file)[key].values() for fragment in language)
    return re.compile("|".join(f"(?:{fragment})" for fragment in fragments), re.MULTILINE)
