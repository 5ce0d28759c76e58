"""Scrolls any amount of styled text."""

from collections.abc import Iterable

from rich.console import RenderableType
from textual.geometry import Size
from textual.strip import Strip

from memtriage.ui.widgets.line_view import LineView


class Pager(LineView):
    def __init__(self, parts: Iterable[RenderableType] = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._parts = list(parts)
        self._strips: list[Strip] = []
        self._width = 0

    @property
    def text(self) -> str:
        return "\n".join(strip.text.rstrip() for strip in self._strips)

    def show(self, parts: Iterable[RenderableType], *, keep_place: bool = False) -> None:
        self._parts = list(parts)
        self._lay_out(self._width)
        if not keep_place:
            self.scroll_to(y=0, animate=False, immediate=True)

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._width:
            self._lay_out(self.scrollable_content_region.width)

    def _lay_out(self, width: int) -> None:
        self._width = width
        if width > 0:
            console = self.app.console
            options = console.options.update(
                width=width, height=None, highlight=False, markup=False
            )
            lines = (console.render_lines(part, options, pad=False) for part in self._parts)
            self._strips = [Strip(line) for part in lines for line in part or [[]]]
            self.virtual_size = Size(width, len(self._strips))
            self.refresh()

    def step(self, lines: int) -> None:
        self.scroll_to(y=self.scroll_target_y + lines, animate=False, immediate=True)

    def line(self, row: int, width: int) -> Strip:
        return self._strips[row] if row < len(self._strips) else Strip([])
