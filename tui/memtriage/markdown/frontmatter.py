"""Read frontmatter as Claude Code does, and change single keys without touching the rest."""

import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal

if TYPE_CHECKING:
    from memtriage.markdown import yaml_header
else:
    yaml_header = deferred("memtriage.markdown.yaml_header")

MAX_NESTING = 100
_TOP_KEYS = ("name", "description")
_HEADER = re.compile(r"\ufeff?---[ \t]*\r?\n((?:.*\n)*?)---[ \t]*(?:\r?\n|\Z)")
_KEY_LINE = re.compile(r"^([ \t]*)([\w-]+)[ \t]*:(?:[^\S\n]++(.*\S)?)?[^\S\n]*$", re.MULTILINE)
_BLOCK_SCALAR = re.compile(r"(?m)^([\w-]+:)[ \t]++[|>][+-]?[ \t]*((?:\n[ \t].*)+)")
_WRAPPED_VALUE = re.compile(r"(?m)^([\w-]+:[^\S\n]++.*\S) *((?:\n[^\S\n]++(?![\w-]+:\s|#).+)+)")
_PLAIN = re.compile(r"[^\W\d][\w./-]*|\d{4}-\d\d-\d\d|[1-9]\d{0,8}")


def header_end(text: str) -> int:
    """The offset at which the body starts."""
    if match := _HEADER.match(text):
        return match.end()
    return 1 if text.startswith("\ufeff") else 0


def nests_too_deep(text: str) -> bool:
    """The loader could overflow the stack on such frontmatter."""
    match = _HEADER.match(text)
    if not match or sum(map(match[1].count, "[{-?:")) <= MAX_NESTING:
        return False
    return yaml_header.nests_deeper_than(match[1], MAX_NESTING)


def read(text: str) -> dict[str, str]:
    """Keys in lower case, from the top level and from under `metadata:` alike."""
    match = _HEADER.match(text)
    if not match or nests_too_deep(text):
        return {}
    header = match[1].replace("\r\n", "\n")
    values = _as_yaml(header)
    if not values:
        return _line_by_line(header)
    if " #" in header:  # The client keeps what YAML would cut off as a comment.
        for indent, key, value in _KEY_LINE.findall(header):
            if not indent and key.lower() in _TOP_KEYS and _has_comment(value):
                values[key.lower()] = value
    return values


def _as_yaml(header: str) -> dict[str, str]:
    """Empty if the header is not valid YAML."""
    values = _scalars(yaml_header.load(header))
    try:
        "".join(values.values()).encode()  # Only the loader in C rejects a lone surrogate.
    except UnicodeEncodeError:
        return {}
    return values


def _line_by_line(header: str) -> dict[str, str]:
    """For frontmatter that is not valid YAML: each value as it was typed, on one line."""
    for pattern in (_BLOCK_SCALAR, _WRAPPED_VALUE):
        header = pattern.sub(lambda match: " ".join([match[1], *match[2].split()]), header)
    lines = sorted(_KEY_LINE.findall(header), key=lambda line: not line[0] and line[1] in _TOP_KEYS)
    return {key.lower(): _unquoted(value) for _, key, value in lines}


def _has_comment(value: str) -> bool:
    return " #" in f" {value}" and value[0] not in "\"'|>"


def _unquoted(value: str) -> str:
    match = re.fullmatch(r"\"([^\"]*)\"|'([^']*)'", value)
    return (match[1] or match[2] or "") if match else value


def _scalars(mapping: Mapping[str, Any], *, top: bool = True) -> dict[str, str]:
    values: dict[str, str] = {}
    nested: dict[str, str] = {}
    for key, value in mapping.items():
        if isinstance(value, str):
            values[key.lower()] = value.strip()
        elif isinstance(value, list):
            values[key.lower()] = ", ".join(v for v in value[:100] if isinstance(v, str))
        elif top and key.lower() == "metadata":
            nested = _scalars(value, top=False)
    return values | nested | {key: values[key] for key in _TOP_KEYS if key in values}


def scalar(value: str) -> str:
    """A value as it is written after a key. JSON strings are valid YAML."""
    is_keyword = value.lower() in ("true", "false", "yes", "no", "on", "off", "null")
    if _PLAIN.fullmatch(value) and not is_keyword and "---" not in value:
        return value
    # The client ends frontmatter at any three hyphens, also inside a line.
    return re.sub("-(?=--)", r"\\u002d", json.dumps(value, ensure_ascii=False))


def with_keys(text: str, values: Mapping[str, str | None]) -> str:
    """Set keys, or with None remove them. All but name and description go under `metadata:`."""
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    match = _HEADER.match(text)
    lines = re.findall(r".*\n", match[1]) if match else []
    for key, value in values.items():
        _set(lines, key, value, newline)
    if match:
        return text[: match.start(1)] + "".join(lines) + text[match.end(1) :]
    if not lines:
        return text
    start = header_end(text)
    return f"{text[:start]}---{newline}{''.join(lines)}---{newline}{newline}{text[start:]}"


def _span(lines: list[str], key: str, indent: str, rows: range) -> range | None:
    """The rows of a key and of the lines that continue its value."""
    for row in rows:
        match = _KEY_LINE.match(lines[row])
        if match and match[1] == indent and match[2].lower() == key:
            end = row + 1
            for later in range(end, rows.stop):
                if lines[later].startswith((f"{indent} ", f"{indent}\t", f"{indent}- ")):
                    end = later + 1
                elif lines[later].strip():
                    break
            return range(row, end)
    return None


def _set(lines: list[str], key: str, value: str | None, newline: str) -> None:
    def line(indent: str) -> list[str]:
        return [] if value is None else [f"{indent}{key}: {scalar(value)}{newline}"]

    top = _span(lines, key, "", range(len(lines)))
    if key in _TOP_KEYS:
        name = _span(lines, "name", "", range(len(lines))) or range(0)
        top = top or range(name.stop, name.stop)
        lines[top.start : top.stop] = line("")
        return
    if top:
        del lines[top.start : top.stop]
    block = _span(lines, "metadata", "", range(len(lines)))
    if block is None:
        if value is not None:
            lines += [f"metadata:{newline}", *line("  ")]
        return
    inline = lines[block.start].partition(":")[2].strip()
    if inline and not inline.startswith("#"):
        unfolded = _unfolded("".join(lines[block.start : block.stop]), newline)
        lines[block.start : block.stop] = unfolded
        block = range(block.start, block.start + len(unfolded))
    children = range(block.start + 1, block.stop)
    indent = next((m[1] for row in children if (m := _KEY_LINE.match(lines[row]))), "  ")
    old = _span(lines, key, indent, children) or range(block.stop, block.stop)
    lines[old.start : old.stop] = line(indent)
    if value is None and old == children:
        del lines[block.start]


def _unfolded(flow: str, newline: str) -> list[str]:
    """`metadata: {a: b}` as one line a key, with each key and value as it was typed."""
    pairs = yaml_header.inner_pairs(flow)
    if pairs is None:
        raise Refusal("The memo's `metadata:` is not a mapping of keys. Edit it first.")
    return [f"metadata:{newline}", *(f"  {pair}{newline}" for pair in pairs)]
