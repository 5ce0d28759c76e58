"""Hand the terminal to $EDITOR, and still end on a signal while it is open."""

import asyncio
import signal
from collections.abc import Iterable
from contextlib import ExitStack, nullcontext
from pathlib import Path

from memtriage.app.editor import run_editor
from memtriage.ui.runtime.base_app import BaseApp


class _Signalled(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


def open_in_editor(app: BaseApp, copy: Path, line: int = 1) -> str | None:
    """What went wrong, if anything did. A signal cancels the flow, which leaves the copy."""
    with nullcontext() if app.is_headless else app.suspend():
        try:
            return _run_until_signal(app.ending_signals, copy, line)
        except _Signalled as signalled:
            app.end_on(signalled.number)
    raise asyncio.CancelledError


def _run_until_signal(numbers: Iterable[int], copy: Path, line: int) -> str | None:
    """The event loop stands still meanwhile, so its own handlers would not be called."""

    def interrupt(number: int, frame: object) -> None:
        raise _Signalled(number)

    with ExitStack() as handlers:
        for number in numbers:
            handlers.callback(signal.signal, number, signal.signal(number, interrupt))
        return run_editor(copy, line)
