"""One line of text that is made to fit its width. A click on a key's hint presses that key."""

import re
from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget

_KEYS = {"esc": "escape", "⏎": "enter", "←": "left", "↑↓": "down", "J K": "J", ",": "comma"}


class Bar(Widget):
    def __init__(self, draw: Callable[[int], Text], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def on_click(self, event: events.Click) -> None:
        if shown := event.style.meta.get("key"):
            key = re.sub(r"\^(?=.)", "ctrl+", _KEYS.get(shown, shown))
            [binding] = Binding.make_bindings([Binding(key, "")])
            self.app.post_message(events.Key(binding.key, key if len(key) == 1 else None))

    def line(self, y: int) -> Text:
        return self._draw(self.size.width)

    def render_line(self, y: int) -> Strip:
        strip = Strip(self.line(y).render(self.app.console))
        return strip.apply_style(self.rich_style).adjust_cell_length(
            self.size.width, self.rich_style
        )
