"""Edits to the text of one file that leave every other byte alone."""

from collections.abc import Iterable

from memtriage.files.document import Document
from memtriage.markdown.code import closing_line

Replacement = tuple[tuple[int, int], str]


def replaced(document: Document, rows: range, text: str) -> str:
    """Replace whole lines. A file without a final newline stays without one."""
    result = document.spliced(rows, text)
    is_open = document.text.lstrip("\ufeff") and not document.text.endswith("\n")
    return result.removesuffix(document.newline) if is_open else result


def without_rows(document: Document, rows: range) -> str:
    """Take rows out, and with them a blank line that would otherwise be doubled."""
    lines, start, stop = document.lines, rows.start, rows.stop
    blank_above = start > 0 and not lines[start - 1].strip()
    if (blank_above or start == 0) and stop < len(lines) and not lines[stop].strip():
        stop += 1
    elif blank_above and stop == len(lines):
        start -= 1
    return replaced(document, range(start, stop), "")


def with_lines(document: Document, row: int, text: str) -> str:
    return replaced(document, range(row, row), _closing(document, row) + text.rstrip("\r\n") + "\n")


def _closing(document: Document, row: int) -> str:
    """The line that ends a fence or a comment which is still open at the end of the file."""
    if any(line.strip() for line in document.lines[row:]):
        return ""
    return closing_line(document.text[document.body_start :])


def with_block(document: Document, row: int, text: str) -> str:
    """Insert text with a blank line on each side."""
    lines = document.lines
    above = "\n" if row > 0 and lines[row - 1].strip("\ufeff \t\r\n") else ""
    below = "\n" if row < len(lines) and lines[row].strip("\ufeff \t\r\n") else ""
    if closing := _closing(document, row):
        above = f"{closing}\n"
    return replaced(document, range(row, row), above + text.strip("\r\n") + "\n" + below)


def appended(document: Document, text: str) -> str:
    return with_block(document, len(document.lines), text)


def with_spans(text: str, edits: Iterable[Replacement]) -> str:
    """Replace spans of offsets. Of two that overlap, the earlier one is made."""
    pieces, position = [], 0
    for (start, end), replacement in sorted(edits):
        if start >= position:
            pieces += [text[position:start], replacement]
            position = end
    return "".join(pieces) + text[position:]


def end_of(document: Document, rows: range) -> int:
    """The row after the last one here that is not blank."""
    return next((row + 1 for row in reversed(rows) if document.lines[row].strip()), rows.start)
