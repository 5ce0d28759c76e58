"""Add to and remove from valid JSON text, leaving its layout as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

KeyPath = Sequence[str | int]  # keys and positions, from the top
_GAP = re.compile(r"[\s,:\ufeff]*")
_STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*"|NaN|-?Infinity')
_DECODER = json.JSONDecoder()


class _Child(NamedTuple):
    name: str | int
    start: int  # of its key, if it has one
    value_start: int
    end: int


def loads(text: str) -> Any:
    """Parse JSON as strictly as Claude Code does, which rejects NaN and Infinity."""
    text = text.removeprefix("\ufeff")

    def refuse(word: str) -> None:
        unquoted = (match for match in _STRING_OR_CONSTANT.finditer(text) if match[0] == word)
        raise json.JSONDecodeError(f"{word} is not a JSON value", text, next(unquoted).start())

    return json.loads(text, parse_constant=refuse)


def dumps(value: Any, like: str = "") -> str:
    """A whole file, with the indentation and line ends of another text."""
    text = json.dumps(value, indent=_indent_of(like), ensure_ascii=False) + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in like else text


def with_child(text: str, route: KeyPath, key: str | None, value: Any) -> str:
    """Add a member with a key to an object, or without one an item to an array."""
    start = _start(text, route)
    children, close = _children(text, start)
    unit, newline = _indent_of(text), "\r\n" if "\r\n" in text else "\n"
    added = (f"{json.dumps(key)}: " if key else "") + dumps(value, text).rstrip()
    is_one_line = "\n" not in (text[start : children[0].start] if children else text.strip())
    if is_one_line and (children or route):
        added = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, ensure_ascii=False)
        at, comma = (children[-1].end, ", ") if children else (start + 1, "")
        return f"{text[:at]}{comma}{added}{text[at:]}"
    outer = newline + unit * len(route)
    inner = (
        newline + text[start + 1 : children[0].start].rpartition("\n")[2]
        if children
        else outer + unit
    )
    added = inner + added.replace(newline, inner)
    if children:
        return f"{text[: children[-1].end]},{added}{text[children[-1].end :]}"
    return f"{text[: start + 1]}{added}{outer}{text[close:]}"


def without_child(text: str, route: KeyPath) -> str:
    start = _start(text, route[:-1])
    children, close = _children(text, start)
    position = max(n for n, child in enumerate(children) if child.name == route[-1])
    if len(children) == 1:
        return text[: start + 1] + text[close:]
    if position:
        return text[: children[position - 1].end] + text[children[position].end :]
    return text[: children[0].start] + text[children[1].start :]


def _indent_of(text: str) -> str:
    match = re.search(r"\n([ \t]+)\S", text)
    return match[1] if match else "  "


def _skip(text: str, position: int) -> int:
    match = _GAP.match(text, position)
    return match.end() if match else position


def _start(text: str, route: KeyPath) -> int:
    position = _skip(text, 0)
    for name in route:  # Of two equal keys the last one counts.
        named = [child for child in _children(text, position)[0] if child.name == name]
        position = named[-1].value_start
    return position


def _children(text: str, start: int) -> tuple[list[_Child], int]:
    """The children of the object or array at `start`, and where it closes."""
    children: list[_Child] = []
    position = _skip(text, start + 1)
    while text[position] not in "}]":
        name: str | int = len(children)
        value_start = position
        if text[start] == "{":
            name, end = _DECODER.raw_decode(text, position)
            value_start = _skip(text, end)
        end = _DECODER.raw_decode(text, value_start)[1]
        children.append(_Child(name, position, value_start, end))
        position = _skip(text, end)
    return children, position
