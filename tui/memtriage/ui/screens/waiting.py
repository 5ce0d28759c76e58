"""A dialog that stays open until some work has ended, or the user leaves it."""

import asyncio
from collections.abc import Iterable
from typing import Any

from textual.widget import Widget
from textual.widgets import Static

from memtriage.ui.screens.dialog import Dialog
from memtriage.ui.styling.text import styled


class Waiting(Dialog[bool]):
    """It ends with True when the work is done."""

    def __init__(self, title: str, message: str, work: asyncio.Future[Any]) -> None:
        super().__init__(title)
        self._message = message
        self._work = work

    def contents(self) -> Iterable[Widget]:
        yield Static(styled(self._message), id="intro")

    def ready(self) -> None:
        self._work.add_done_callback(lambda _: self.call_later(self.finish, True))

    def hints(self) -> list[tuple[str, str]]:
        return [("esc", "cancel")]
