"""The keys of a dialog, on as many lines as they need."""

from collections.abc import Callable

from rich.text import Text
from textual.geometry import Size

from memtriage.ui.styling.text import key_hints
from memtriage.ui.widgets.bar import Bar


class HintLines(Bar):
    """After the hints have changed, call `refresh(layout=True)`."""

    def __init__(self, hints: Callable[[], list[tuple[str, str]]]) -> None:
        super().__init__(self._text, id="hints")
        self._hints = hints

    def _text(self, width: int) -> Text:
        rows: list[list[tuple[str, str]]] = []
        for hint in self._hints():
            if rows and key_hints([*rows[-1], hint]).cell_len <= width:
                rows[-1].append(hint)
            else:
                rows.append([hint])
        lines = Text("\n").join(map(key_hints, rows)).wrap(self.app.console, max(width, 1))
        return Text("\n").join(lines)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._text(width).split())

    def line(self, y: int) -> Text:
        lines = self._text(self.size.width).split()
        return lines[y] if y < len(lines) else Text()
