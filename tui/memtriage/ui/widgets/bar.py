"""One line of text that is made to fit its width."""

from collections.abc import Callable

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget


class Bar(Widget):
    def __init__(self, draw: Callable[[int], Text], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    @property
    def text(self) -> str:
        return self._draw(self.size.width).plain

    def render_line(self, y: int) -> Strip:
        strip = Strip(self._draw(self.size.width).render(self.app.console))
        return strip.apply_style(self.rich_style).adjust_cell_length(
            self.size.width, self.rich_style
        )
