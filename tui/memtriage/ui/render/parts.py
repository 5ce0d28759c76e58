"""Small pieces that many pages are made of."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.rule import Rule

from memtriage.ui.styling.text import Piece, styled

Parts = Iterator[RenderableType]


def indented(*pieces: Piece) -> RenderableType:
    return Padding(styled(*pieces), (0, 0, 0, 2))


def titled_line(title: str) -> RenderableType:
    return Rule(styled((title, "muted")), align="left", style="faint")
