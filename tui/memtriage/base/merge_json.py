"""A three-way merge of JSON files. By lines alone, a comma could end up in the wrong place."""

from contextlib import suppress
from typing import Any

from memtriage.base.json_text import dumps, loads
from memtriage.base.merge_lines import merge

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
    bom = "\ufeff" if theirs.startswith("\ufeff") else ""
    return "" if value is _ABSENT else bom + dumps(value, like=theirs)


def _or_empty(kind: type, *sides: Any) -> list[Any]:
    return [kind() if side is _ABSENT else side for side in sides]


def _merged_items(was: list[Any], wanted: list[Any], found: list[Any]) -> list[Any]:
    gone = [item for item in was if item not in wanted and item not in found]
    added = [item for item in wanted if item not in was and item not in found]
    result = []
    for item in found:
        old = _version_of(item, gone) if item not in was and item not in wanted else _ABSENT
        if old is _ABSENT:
            if item in wanted or item not in was:
                result.append(item)
        elif "matcher" in item:  # Another hook may have joined ours in its group.
            mine = _version_of(item, added)
            gone.remove(old)
            added = [each for each in added if each is not mine]
            result.append(_merged(old, mine, item))
        else:
            raise ValueError("both sides changed one item")
    return [item for item in result if item is not _ABSENT] + added


def _version_of(item: Any, others: list[Any]) -> Any:
    """The same rule, hook or group of hooks as it stands on another side."""
    for other in others if isinstance(item, dict) else ():
        if isinstance(other, dict) and any(
            key in item and item[key] == other.get(key) for key in ("id", "args", "matcher")
        ):
            return other
    return _ABSENT


def _merged(base: Any, ours: Any, theirs: Any) -> Any:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    kinds = {type(side) for side in (base, ours, theirs) if side is not _ABSENT}
    result: Any
    if kinds == {dict}:
        old, mine, other = _or_empty(dict, base, ours, theirs)
        # A file or a group of hooks that stays needs the keys that say what it is.
        label = {key: other[key] for key in ("format", "version", "matcher") if key in other}
        merged = {
            key: _merged(*(side.get(key, _ABSENT) for side in (old, mine, other)))
            for key in {**other, **mine}
        }
        result = {key: value for key, value in merged.items() if value is not _ABSENT}
        result = label | result if result and ours is _ABSENT else result
    elif kinds == {list}:
        result = _merged_items(*_or_empty(list, base, ours, theirs))
    else:
        raise ValueError("both sides changed one value")
    return result if result or _ABSENT not in (ours, theirs) else _ABSENT
