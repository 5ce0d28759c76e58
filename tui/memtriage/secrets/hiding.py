"""Text without its secrets. `known` holds the values of secrets that were found elsewhere."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from memtriage.secrets.finding import Secret, find_secrets, without_overlaps
from memtriage.secrets.recurring import recurrences, telling_values
from memtriage.secrets.values import MASK, REDACTED


def mask(text: str, known: Collection[str] = ()) -> str:
    """The text as it may be shown."""
    return _replace(text, to_hide(text, known), MASK)


def redact(text: str, known: Collection[str] = ()) -> str:
    """The text as it may be saved: a bare word is valid in every kind of YAML scalar."""
    return _replace(text, to_hide(text, known), REDACTED)


def to_hide(text: str, known: Collection[str] = ()) -> list[Secret]:
    """The secrets, and each place where one of their values or a known one stands again."""
    found = find_secrets(text)
    if not found and not known:
        return found
    own = recurrences(text, telling_values(text, found))
    return without_overlaps([*found, *own, *recurrences(text, known)])


def without_known(data: Any, known: Collection[str], stand_in: str) -> Any:
    """A text, or all the texts in JSON data, without these values. Nothing else is looked for."""
    if not known:
        return data
    if isinstance(data, str):
        found = without_overlaps(recurrences(data, known))
        return _replace(data, found, stand_in) if found else data
    if isinstance(data, dict):
        return {key: without_known(each, known, stand_in) for key, each in data.items()}
    if isinstance(data, list | tuple):
        return [without_known(each, known, stand_in) for each in data]
    return data


def _replace(text: str, secrets: Iterable[Secret], stand_in: str) -> str:
    parts, position = [], 0
    for secret in secrets:
        # Line by line, so that a key block keeps its line ends and indentation.
        hidden = re.sub(r"\S[^\r\n]*", stand_in, text[secret.start : secret.end])
        parts += [text[position : secret.start], hidden]
        position = secret.end
    return "".join(parts) + text[position:]
