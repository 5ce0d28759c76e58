"""Textual's command palette, made to close only once."""

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.message import Message


class Palette(CommandPalette):
    """Keys that arrive together are all queued before the first one has closed the palette."""

    def _ignore_if_closed(self, message: Message) -> None:
        if not self.is_active:
            message.prevent_default().stop()

    def on_input_submitted(self, message: Message) -> None:
        self._ignore_if_closed(message)

    def on_option_list_option_selected(self, message: Message) -> None:
        self._ignore_if_closed(message)

    def dismiss(self, result: None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()
