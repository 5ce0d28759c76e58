"""Bring text into one form, however it was saved."""

from __future__ import annotations

import os
import re

# Stands for lines that only running the command would show.
UNKNOWN = "\0\n"


def composed(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def text_on_disk(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return clean(file.read().decode("utf-8", "replace"))
    except OSError:
        return None


def clean(text: str) -> str:
    return composed(text).removeprefix("\ufeff").replace("\r\n", "\n")


def with_values_joined(text: str, path: str, pattern: str) -> str:
    """For a pattern about assignments in a .env file: `a=b` within a quoted value is none.

    Such a value moves onto its first line, and the other lines keep their numbers.
    """
    if "=" not in pattern or ".env" not in path.rpartition("/")[2]:
        return text
    name = r"(?m)^[ \t]*(?:export[ \t]+)?[\w.-]+[ \t]*=[ \t]*"
    value = r"""(?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`)[ \t]*(?:#.*)?$"""
    return re.sub(name + value, lambda m: m[0].replace("\n", " ") + "\n" * m[0].count("\n"), text)
