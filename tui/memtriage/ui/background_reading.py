"""Run the reader while the user goes on working, and keep its state on the main screen."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from rich.text import Text

from memtriage.app.demo import DemoWorkspace
from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.screen_updater import ScreenUpdater

if TYPE_CHECKING:
    from memtriage.app import demo_reading, judging
    from memtriage.ui.render import reader_pages

    Run = judging.Judging | demo_reading.Replay
else:
    demo_reading = deferred("memtriage.app.demo_reading")
    judging = deferred("memtriage.app.judging")
    reader_pages = deferred("memtriage.ui.render.reader_pages")


REPORT_SECONDS = 15


class BackgroundReading:
    def __init__(self, app: BaseApp, updater: ScreenUpdater, key_name: str) -> None:
        self._app = app
        self._updater = updater
        self._key_name = key_name
        self._run: Run | None = None
        self.status = Text()  # one line on the run; empty before the first
        self.on_status: Callable[[], None] | None = None  # set by a page that covers that line
        self.on_change: Callable[[], None] | None = None  # set by the dialog, while it is open

    @cached_property
    def progress(self) -> "judging.Progress":
        return judging.Progress()

    @property
    def is_running(self) -> bool:
        return self._run is not None

    @property
    def is_recorded(self) -> bool:
        return isinstance(self._app.workspace, DemoWorkspace)

    @property
    def report(self) -> str:
        return reader_pages.report(self.progress, is_recorded=self.is_recorded)

    def prepare(self) -> "Run":
        """Make a run over the Memory as it is now, or refuse. Nothing is sent before `start`."""
        loop, workspace = asyncio.get_running_loop(), self._app.workspace

        def on_progress(progress: "judging.Progress") -> None:
            with suppress(RuntimeError):  # The app has ended, and its loop is closed.
                loop.call_soon_threadsafe(self._advance, progress)

        if self.is_recorded:
            return demo_reading.Replay(workspace, on_progress)
        return judging.Judging(workspace, judging.claude_reader(), on_progress)

    def start(self, run: "Run") -> None:
        self._run, self.progress = run, judging.Progress()
        self._show()
        self._app.run_worker(self._read(run), group="reading")

    def cancel(self) -> None:
        if self._run:
            self._run.cancel()

    def stop_for_exit(self) -> str:
        """Cancel a run that is under way, and return what to print about it."""
        if not self.is_running:
            return ""
        self.cancel()
        self.progress = replace(self.progress, is_cancelled=True)
        return self.report

    async def _read(self, run: "Run") -> None:
        try:
            # Python waits for this thread on exit, so that it can end the clients.
            self.progress = await asyncio.to_thread(run.run)
        except (Refusal, OSError) as error:
            self.progress = replace(self.progress, problems=(*self.progress.problems, str(error)))
        finally:
            run.cancel()  # The worker itself is cancelled when the app ends, for any cause.
        if not self._app.is_running:
            return
        await self._updater.reload()
        self._run = None
        if not self.on_change:
            self._app.tell(
                self.report, problem=bool(self.progress.problems), seconds=REPORT_SECONDS
            )
        self._show()

    def _advance(self, progress: "judging.Progress") -> None:
        if not self._app.is_running:
            return
        if progress.answered > self.progress.answered:
            self._app.run_worker(self._updater.reload, group="reading")  # type: ignore[arg-type]
        self.progress = progress
        self._show()

    def _show(self) -> None:
        self.status = reader_pages.status_line(
            self.progress, self._key_name, is_running=self.is_running, is_recorded=self.is_recorded
        )
        self._updater.main.show_status(self.status)
        if self.on_status:
            self.on_status()
        if self.on_change:
            self.on_change()
