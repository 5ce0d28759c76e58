"""Render Markdown without hiding any of its words."""

import re
from collections.abc import Iterable
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.segment import Segment
from rich.text import Text
from rich.theme import Theme

from memtriage.base.display import visible
from memtriage.ui.render.reflow import reflow
from memtriage.ui.styling.text import safe_text, styled

MAX_CHARACTERS = 20_000
# HTML and link definitions would vanish, and a table's cells be cut short: all stay as typed.
_PARSER = MarkdownIt("commonmark", {"html": False}).disable(
    ["reference", "entity", "image", "escape"]
)
_WORD_END = re.compile(r"[\w/.)\]]", re.ASCII)
_STYLES = {
    "code": "code",
    "link": "primary",
    "link_url": "muted",
    "item.bullet": "muted",
    "item.number": "muted",
    "list": "none",
    "block_quote": "muted",
    "hr": "faint",
}


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain, "heading")


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.text.plain.rstrip(), "code")


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
    }


def _keep_as_typed(tokens: list[Token]) -> None:
    """The marks of __init__.py, a*b*c and src/**/test/** are not emphasis, and stay."""
    opened = []
    for at, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(at)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            before, inner = (
                "".join(" " if each.type == "hardbreak" else each.content for each in part)
                for part in (tokens[max(start - 3, 0) : start], tokens[start:at])
            )
            is_in_word = _WORD_END.fullmatch(before[-1:])
            if "_" in token.markup or is_in_word or inner != inner.strip("/").lstrip("."):
                for mark in (tokens[start], token):
                    mark.type, mark.tag, mark.nesting, mark.content = "text", "", 0, mark.markup


class Prose:
    """A renderable. The marked words are highlighted."""

    def __init__(self, text: str, marks: Iterable[str] = ()) -> None:
        self._text = text
        self._marks = [mark.strip("`*") for mark in marks if mark.strip("`* ")]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        markdown = _Markdown("", hyperlinks=False)
        markdown.parsed = _PARSER.parse(safe_text(self._text)[:MAX_CHARACTERS])
        for block in markdown.parsed:
            reflow(block.children or [])
            _keep_as_typed(block.children or [])
        styles = {f"markdown.{name}": console.get_style(style) for name, style in _STYLES.items()}
        with console.use_theme(Theme(styles, inherit=False)):
            lines = console.render_lines(markdown, options, pad=False)
        while lines and not Segment.get_line_length(lines[0]):
            del lines[0]
        for line in lines:
            text = Text.assemble(*((visible(s.text), s.style or "") for s in line), no_wrap=True)
            if self._marks:
                text.highlight_words(self._marks, "marked", case_sensitive=False)
            yield text
        if len(self._text) > MAX_CHARACTERS:
            yield styled((f"\n… {len(self._text) - MAX_CHARACTERS:,} more characters", "muted"))
