"""A list that draws only its visible rows, so that a long list is as fast as a short one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.line_view import LineView

T = TypeVar("T")


class Divider(NamedTuple):
    """A labelled line across the list. The cursor passes over it."""

    label: str
    style: str = "muted"


class Rows(LineView, Generic[T]):
    @dataclass
    class Clicked(Message):
        rows: "Rows[Any]"
        twice: bool

    def __init__(self, draw: Callable[[T], tuple[Text, Text]], *, id: str | None = None) -> None:
        """`draw` gives a row's left and right side."""
        super().__init__(id=id)
        self._draw = draw
        self._drawn: dict[tuple[int, bool, int], Strip] = {}
        self.items: Sequence[T | Divider] = ()
        self.cursor = 0
        self.cursor_style = "cursor"

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.items else None
        return None if isinstance(item, Divider) else item

    @property
    def in_sight(self) -> Sequence[T | Divider]:
        top = self.scroll_offset.y
        return self.items[top : top + self.size.height]

    def show(self, items: Sequence[T | Divider], cursor: int = 0) -> None:
        self.items = items
        self.virtual_size = Size(0, len(items))
        self.go_to(cursor)
        self.redraw()

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def step(self, rows: int) -> None:
        self.go_to(self.cursor + rows, 1 if rows > 0 else -1)

    def go_to(self, row: int, direction: int = 1) -> None:
        row = max(min(row, len(self.items) - 1), 0)
        nearby = [row + direction * distance for distance in (0, 1, 2, -1, -2)]
        inside = (r for r in nearby if 0 <= r < len(self.items))
        self.refresh_line(self.cursor)
        self.cursor = next((r for r in inside if not isinstance(self.items[r], Divider)), row)
        self.refresh_line(self.cursor)
        self._keep_in_sight()

    def on_resize(self) -> None:
        self._keep_in_sight()

    def _keep_in_sight(self) -> None:
        margin = min(2, self.size.height // 4)
        region = Region(0, max(self.cursor - margin, 0), 1, 2 * margin + 1)
        if self.size.height:
            self.scroll_to_region(region, animate=False, force=True, immediate=True, x_axis=False)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y + self.scroll_offset.y < len(self.items):
            self.go_to(offset.y + self.scroll_offset.y)
            self.post_message(self.Clicked(self, twice=event.chain > 1))

    def line(self, row: int, width: int) -> Strip:
        key = (row, row == self.cursor, width)
        if row < len(self.items) and key not in self._drawn:
            self._drawn[key] = Strip(self._text(row, width).render(self.app.console))
        return self._drawn.get(key) or Strip([])

    def _text(self, row: int, width: int) -> Text:
        item = self.items[row]
        if isinstance(item, Divider):
            return styled((f" {item.label} ".center(width, "─") if item.label else "", item.style))
        left, right = self._draw(item)
        right.truncate(max(width * 3 // 5, width - left.cell_len - 4), overflow="ellipsis")
        gap = " " if right else ""
        left.truncate(max(width - right.cell_len - 2 - len(gap), 1), overflow="ellipsis", pad=True)
        line = styled(("▌" if row == self.cursor else " ", "accent"), left, gap, right, " ")
        if row == self.cursor:
            line.stylize_before(self.cursor_style)
        return line
