"""A three-way merge of JSON files. By lines alone, a comma could end up in the wrong place."""

from contextlib import suppress
from typing import Any

from memtriage.text.json_text import dumps, loads
from memtriage.text.merge import merge

_ABSENT: Any = object()


def merge_json(base: str, ours: str, theirs: str) -> str | None:
    """None if the two sides changed one value in different ways."""
    if theirs == base:
        return ours
    try:
        value = _merged(
            *(loads(text) if text.strip() else _ABSENT for text in (base, ours, theirs))
        )
    except (ValueError, RecursionError):
        return None
    by_lines = merge(base, ours, theirs)
    with suppress(ValueError):
        if by_lines and loads(by_lines) == value:
            return by_lines
    return "" if value is _ABSENT else dumps(value, like=theirs)


def _or_empty(kind: type, *sides: Any) -> list[Any]:
    return [kind() if side is _ABSENT else side for side in sides]


def _merged(base: Any, ours: Any, theirs: Any) -> Any:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    kinds = {type(side) for side in (base, ours, theirs) if side is not _ABSENT}
    result: Any
    if kinds == {dict}:
        old, mine, other = _or_empty(dict, base, ours, theirs)
        # A file that stays needs the keys that say what it is.
        label = {key: other[key] for key in ("format", "version") if key in other}
        merged = {
            key: _merged(*(side.get(key, _ABSENT) for side in (old, mine, other)))
            for key in {**other, **mine}
        }
        result = {key: value for key, value in merged.items() if value is not _ABSENT}
        result = label | result if result and ours is _ABSENT else result
    elif kinds == {list}:
        was, wanted, found = _or_empty(list, base, ours, theirs)
        result = [item for item in found if item in wanted or item not in was]
        result += [item for item in wanted if item not in was and item not in found]
    else:
        raise ValueError("both sides changed one value")
    return result if result or _ABSENT not in (ours, theirs) else _ABSENT
