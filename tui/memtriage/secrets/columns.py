"""The cells of a Markdown table that stand under a heading such as "Password"."""

import re
from collections.abc import Callable, Iterator

from memtriage.secrets import shapes, values

HEADING_CUES = frozenset((*shapes.PASSWORD_LABELS, "key", "token", "secret"))
# Rows are found by their bars, since a piece of a table, or one in a log, counts as well.
_ROW = re.compile(r"(?m)^(?=[^\n|]*+\|)[ \t>]*+\|?(.*)")
_CELL = re.compile(r"((?:\\\||[^|])*+)\|?")

Column = tuple[str, Callable[[str], bool]]  # the kind of secret, and the test of a value


def secret_cells(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each value."""
    columns: dict[int, Column] = {}
    above: re.Match[str] | None = None
    for row in _ROW.finditer(text):
        if above and row.start() > above.end() + 1:
            columns, above = {}, None
        if above and not row[1].strip("|-: \t\r"):
            columns = dict(_secret_columns(_CELL.findall(above[1])))
        elif columns:
            filled_cell = shapes.compiled(shapes.CELL, re.ASCII)
            for number, cell in enumerate(_CELL.finditer(text, *row.span(1))):
                value = filled_cell.fullmatch(text, *cell.span(1)) if number in columns else None
                if value and value.lastindex:
                    kind, accepts = columns[number]
                    if accepts(value[value.lastindex]):
                        yield kind, *value.span(value.lastindex)
        above = row


def _secret_columns(headings: list[str]) -> Iterator[tuple[int, Column]]:
    # "Pass" also heads the results of tests.
    has_users = any(shapes.compiled(shapes.USER_LABEL).search(each) for each in headings)
    has_results = any("fail" in each.lower() for each in headings)
    for number, heading in enumerate(headings):
        if shapes.compiled(shapes.PASSWORD_HEADING).fullmatch(heading):
            yield number, ("password", _is_password)
        elif shapes.compiled(shapes.SHORT_PASSWORD_HEADING).fullmatch(heading):
            is_sure = has_users and not has_results
            yield number, ("password", _is_password if is_sure else values.is_unmistakable)
        elif shapes.compiled(shapes.KEY_HEADING).fullmatch(heading):
            yield number, ("key or token", values.is_key)


def _is_password(value: str) -> bool:
    if " " in value:
        return values.is_spaced_password(value) or values.is_word_list(value)
    if value.isascii():
        return values.is_literal(value)
    is_alphabetic = max(value) < "\u3000"
    return values.is_unlike_a_word(value) if is_alphabetic else values.is_in_other_script(value)
