"""Write text together with its context, for a place where that context is missing."""

import re
from collections.abc import Iterable, Sequence
from textwrap import indent

from memtriage.markdown.blocks import Block
from memtriage.markdown.code import code_spans
from memtriage.markdown.context import Context

LABEL_WIDTH = 200
_LAST_STEP_NUMBER = re.compile(r" \(\d+\)\Z")


def with_context(text: str, context: Context) -> str:
    """Blocks below their headings and lead-ins, and nested in their parent items.

    The text starts at the left margin. `paths:` is not written: see `scope_sentence`.
    """
    for parent in reversed(context.parents):
        text = f"- {_joined(parent.text)}\n{indent(text, '  ')}"
    above = (f"{'#' * b.level} {_joined(b.text)}" if b.level else b.text for b in context.above)
    return "\n\n".join([*above, text])


def scope_sentence(paths: Sequence[str]) -> str:
    """What stands in for `paths:` where the client does not read it; empty if there are none."""
    return f"Applies only to {_globs(paths)}." if paths else ""


def line_with_context(line: str, context: Context) -> str:
    """One line after its context, as in "Never do these › Database: Drop a table"."""
    scope = [f"Only in {_globs(context.paths)}"] if context.paths else []
    return labelled(line, [*scope, *context.labels])


def labelled(line: str, labels: Iterable[str]) -> str:
    names = [re.sub(r"[:：.。]?(\*\*|__|)[:：]?\Z", r"\1", label) for label in labels]
    prefix = " › ".join(dict.fromkeys(filter(None, names)))
    return f"{prefix}: {line}" if prefix and line else prefix or line


def as_line(blocks: Sequence[Block]) -> str:
    """Blocks on one line. Steps keep their order, and nested items stand in brackets."""
    line, step = "", 0
    for block in blocks:
        step = step + 1 if block.is_step else 0
        if words := _words_of(block):
            is_ended = not line or line.rstrip("*_").endswith(tuple(".:;!?。：；！？"))
            line += f"{' ' if is_ended else '; '}{f'({step}) ' if step else ''}{words}"
    return line.strip()


def clip_outside_code(line: str, width: int) -> str:
    """Shorten a line between words. A code span is kept whole, even past the width."""
    if len(line) <= width:
        return line
    space = line.rfind(" ", width // 2, width)
    end = space if space > 0 else width - 1
    end = next((span.end for span in code_spans(line) if span.start < end < span.end), end)
    if not line[end:].strip(" .。"):
        return line
    return _LAST_STEP_NUMBER.sub("", line[:end]).rstrip(" ,;:") + "…"


def shortened_label(label: str) -> str:
    """Of a long lead-in, the start and the end: the last words introduce what follows."""
    if len(label) <= LABEL_WIDTH:
        return label
    start = len(label) - LABEL_WIDTH // 2
    start = label.rfind(" ", start - 20, start) + 1 or start
    start = next((span.start for span in code_spans(label) if span.start < start < span.end), start)
    return f"{clip_outside_code(label[:start], LABEL_WIDTH // 3)} {label[start:]}"


def _words_of(block: Block) -> str:
    if block.kind in ("comment", "ruler"):
        return ""
    if block.kind == "code":
        # Lines of code that are joined would be another command.
        code = block.text.strip()
        return "…" if "\n" in code or "`" in code else f"`{code}`"
    if len(block.cells) > 1:
        # Without its column's name, a cell could be read as the opposite of what it says.
        header, *rows = block.cells
        return "; ".join(filter(None, (_named_cells(header, row) for row in rows)))
    if block.kind == "item" and block.text:
        nested = as_line(block.children[1:])
        return _joined(block.text) + (f" ({nested})" if nested else "")
    return as_line(block.children) if block.children else _joined(block.text)


def _named_cells(header: Sequence[str], row: Sequence[str]) -> str:
    return ", ".join(labelled(cell, [name]) for name, cell in zip(header, row, strict=True) if cell)


def _globs(paths: Sequence[str]) -> str:
    return ", ".join(f"`{path}`" for path in paths)


def _joined(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n"))
