"""Where a Markdown text holds code or a comment, which no edit may cut into."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from memtriage.markdown.blocks import code_blocks, parse

# Most texts have no sign of a block of code or of a comment, and so need no parse.
_MARKS_OF_A_BLOCK = ("```", "~~~", "<!--")
_INDENTED_BLOCK = re.compile(r"(?:\A|\n[ \t\r>]*\n|#.*\n)>? ?(?: {4}| {0,3}\t)")
# markdown-it-py gives no offsets inside a block. A span ends within its own paragraph or item.
# Each choice opens with a character outside any group, so that the search skips all others.
_INLINE = re.compile(
    r"\\[\\`]|<(?P<comment>!--(?s:.{0,2000}?)-->)|`(?P<more_ticks>`*+)"
    r"(?:(?P<code>(?:[^`\n]++|\n(?![ \t]*(?:\r?\n|[-*+] |\d+[.)] |#+ |\|))"
    r"|(?!`(?P=more_ticks)(?!`))`++)*+)`(?P=more_ticks)(?!`))?"
)


class CodeSpan(NamedTuple):
    start: int
    end: int
    is_block: bool  # whole lines, as opposed to a part of a paragraph
    is_comment: bool = False


@lru_cache(maxsize=256)
def block_spans(text: str) -> tuple[CodeSpan, ...]:
    """The offsets of fenced code, indented code and block comments, with their line ends."""
    if not any(map(text.__contains__, _MARKS_OF_A_BLOCK)) and not _has_indented_block(text):
        return ()
    offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    return tuple(
        CodeSpan(offsets[rows.start], min(offsets[rows.stop], len(text)), True, is_comment)
        for rows, is_comment in code_blocks(text)
    )


def _has_indented_block(text: str) -> bool:
    return ("    " in text or "\t" in text) and _INDENTED_BLOCK.search(text) is not None


def code_spans(text: str) -> list[CodeSpan]:
    """All code and comments, as blocks and inside paragraphs, in the order of the text."""
    if "`" not in text and "<!--" not in text:
        return list(block_spans(text))
    spans: list[CodeSpan] = []
    position = 0
    for block in (*block_spans(text), CodeSpan(len(text), len(text), is_block=True)):
        spans += [
            CodeSpan(*match.span(), False, bool(match["comment"]))
            for match in _INLINE.finditer(text, position, block.start)
            if match["comment"] or match["code"]
        ]
        spans.append(block)
        position = block.end
    return spans[:-1]


def code_mask(text: str, last: int | None = None) -> bytearray:
    """For each character, whether it is in code or in a comment.

    With `last`, the mask may end after the paragraph of that offset, and the rest is not parsed.
    """
    # A comment inside a paragraph may go on past a blank row.
    if last is not None and "<!--" not in text and (end := text.find("\n\n", last)) >= 0:
        text = text[: end + 1]
    mask = bytearray(len(text))
    for span in code_spans(text):
        mask[span.start : span.end] = b"\1" * (span.end - span.start)
    return mask


def without_code(text: str, *, inline: bool = True) -> str:
    """The text with spaces in place of code and comments, so that offsets and rows still hold."""
    return blanked(text, code_spans(text) if inline else block_spans(text))


def blanked(text: str, spans: Iterable[CodeSpan]) -> str:
    pieces, position = [], 0
    for span in spans:
        lines = text[span.start : span.end].split("\n")
        pieces += [text[position : span.start], "\n".join(" " * len(line) for line in lines)]
        position = span.end
    return "".join(pieces) + text[position:]


def closing_line(text: str) -> str:
    """The line that must be added before anything else can be appended; empty if none."""
    blocks = parse(text) if block_spans(text) else ()
    if not blocks or not blocks[-1].is_unclosed:
        return ""
    return f"{blocks[-1].fence or '-->'}\n"


def backticks_around(text: str, at_least: int = 1) -> str:
    """Enough backticks that none in the text can close them."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(longest + 1, at_least)
