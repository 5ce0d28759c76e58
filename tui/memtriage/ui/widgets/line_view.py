"""A scrolling widget that is drawn line by line."""

from rich.style import Style
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip


class LineView(ScrollView, can_focus=False):
    _base = Style()
    _line_width = 0

    def line(self, row: int, width: int) -> Strip:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works these out anew each time, which costs more than drawing a line.
        self._base, self._line_width = self.rich_style, self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        strip = self.line(y + self.scroll_offset.y, self._line_width)
        return strip.apply_style(self._base).adjust_cell_length(self.size.width, self._base)
