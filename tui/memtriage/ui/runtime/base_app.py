"""What every part of the UI may ask of the app, and how the app ends on a signal or a crash."""

import asyncio
import signal
import sys
import time
from collections.abc import Callable

from rich.text import Text
from textual.notifications import SeverityLevel
from textual.worker import WorkerFailed

from memtriage.app.workspace import Workspace
from memtriage.base.errors import crash_report
from memtriage.ui.runtime import unsaved
from memtriage.ui.runtime.keyboard import OrderedKeysApp
from memtriage.ui.styling.text import safe_text


class BaseApp(OrderedKeysApp):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.last_message = ""
        self.ending_signals: list[int] = []  # those that the app listens for
        self.ending_signal: int | None = None
        # Set by a form, until it is cancelled or its flow ends: a preview may still follow it.
        self.read_form: Callable[[], unsaved.Typed | None] | None = None
        # Set by a flow that collects typed text from many forms, until that flow ends.
        self.read_notes: Callable[[], str] | None = None
        self._started = time.time()

    def tell(self, message: str, *, problem: bool = False, seconds: int = 0) -> None:
        """Show a notification in place of the earlier ones."""
        self.last_message = safe_text(message)
        self.clear_notifications()
        severity: SeverityLevel = "warning" if problem else "information"
        timeout = seconds or (8 if problem else 4)
        self.notify(self.last_message, severity=severity, markup=False, timeout=timeout)

    def on_load(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                    asyncio.get_running_loop().add_signal_handler(number, self.end_on, number)
                    self.ending_signals.append(number)

    def end_on(self, number: int) -> None:
        """End in order on a signal, so that the terminal is restored and typed text is kept."""
        if self.ending_signal is None:
            self.ending_signal = number
            self.exit(self._keep_typed())

    def _fatal_error(self) -> None:
        """Textual's own report prints locals and the error's message, which may be memo text."""
        error = self._exception
        cause = error.error if isinstance(error, WorkerFailed) else error
        sentences = [crash_report(cause or RuntimeError()), self._keep_typed()]
        self.panic(*(Text(sentence) for sentence in sentences if sentence))

    def _keep_typed(self) -> str | None:
        typed = self.read_form() if self.read_form else None
        notes = self.read_notes() if self.read_notes else None
        self.read_form = self.read_notes = None
        if notes:
            typed = unsaved.Typed(notes + (typed.text if typed else ""))
        return unsaved.keep(self.workspace.cache, typed, self._started)
