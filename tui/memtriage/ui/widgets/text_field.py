"""A field of a form. It wraps its text, and grows with it."""

from textual.widgets import TextArea


class WrappingTextArea(TextArea):
    def on_resize(self) -> None:
        """Textual wraps the text anew, but would keep the rows that it drew for the old width."""
        self.refresh()


class TextField(WrappingTextArea):
    SCOPED_CSS = False  # One rule depends on the dialog around it.
    DEFAULT_CSS = """
    TextField {
        height: auto;
        max-height: 10;
        scrollbar-size-vertical: 1;
        margin-bottom: 1;
        padding: 0;
        background: $background;
    }
    TextField:focus {
        background: $panel;
    }
    .split.narrow TextField {
        margin-bottom: 0;
    }
    """

    def __init__(self, value: str, placeholder: str, id: str) -> None:
        super().__init__(
            value, placeholder=placeholder, id=id, compact=True, highlight_cursor_line=False
        )
        self.cursor_blink = False
        self.match_cursor_bracket = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    @property
    def value(self) -> str:
        return self.text

    @value.setter
    def value(self, text: str) -> None:
        self.replace(text, (0, 0), self.document.end, maintain_selection_offset=False)

    def move_by_row(self, direction: int) -> bool:
        """Move the cursor up or down. False if the text has no further row that way."""
        if direction < 0 and not self.navigator.is_first_wrapped_line(self.cursor_location):
            self.action_cursor_up()
        elif direction > 0 and not self.navigator.is_last_wrapped_line(self.cursor_location):
            self.action_cursor_down()
        else:
            return False
        return True
