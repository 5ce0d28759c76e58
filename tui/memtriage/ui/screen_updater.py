"""Keep the main screen up to date: watch the files and run the checks in the background."""

import asyncio
import gc
from functools import partial
from typing import TYPE_CHECKING

from memtriage.app.workspace import Workspace
from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.ui.listing.views import Listing
from memtriage.ui.runtime import unsaved
from memtriage.ui.runtime.background import in_background
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.screens.main_screen import MainScreen
from memtriage.ui.styling.text import safe_text

if TYPE_CHECKING:
    from memtriage.ui.runtime import file_watcher
else:
    file_watcher = deferred("memtriage.ui.runtime.file_watcher")


class ScreenUpdater:
    def __init__(self, app: BaseApp, main: MainScreen) -> None:
        self.app = app
        self.main = main
        self._listing = asyncio.Lock()
        self._checking = asyncio.Lock()

    def start(self) -> None:
        notice = unsaved.take_notice(self.app.workspace.cache)
        for sentence in filter(None, [*self.app.workspace.recovered, notice]):
            self.app.notify(safe_text(sentence), severity="warning", markup=False, timeout=20)
        self._check_soon()
        watching = file_watcher.watch(self.app.workspace, self.reload)
        self.app.run_worker(watching, group="watch", exclusive=True)
        self.app.run_worker(self._read_transcripts(), group="transcripts", exclusive=True)

    async def _read_transcripts(self) -> None:
        listing = await self.checked_listing()
        for finding in listing.findings or ():
            if finding.check == "moved-project":  # An empty list gives no reason to look there.
                self.app.notify(safe_text(finding.message), markup=False, timeout=20)
        gc.freeze()  # Otherwise each full garbage collection walks the store and delays a key.
        if reads := await in_background(self.app.workspace.reads):
            self.main.reads = reads
            self.main.show_listing(self.main.listing)

    async def checked_listing(self) -> Listing:
        """Run the checks until the findings belong to the Memory on the screen."""
        async with self._checking:
            while not (current := self.main.listing).is_checked:
                listing = await in_background(partial(current.checked, self.app.workspace))
                if not self.app.is_running:  # The screen is being taken down.
                    return listing
                if self.main.listing is current:
                    self.main.show_listing(listing)
        return self.main.listing

    async def show_memory(self, *, anyway: bool = False) -> None:
        """Show the workspace's Memory as it now is. Its findings follow when they are ready."""
        async with self._listing:
            memory = self.app.workspace.memory
            if anyway or memory is not self.main.listing.memory:
                self.main.show_listing(
                    await asyncio.to_thread(self.main.listing.following, memory, self.main.view)
                )
                self._check_soon()

    async def open_store(self, workspace: Workspace) -> None:
        self.app.workspace = workspace
        self.main.reads = None
        self.main.show_listing(await asyncio.to_thread(Listing, workspace.memory))
        self.start()

    async def reload(self) -> None:
        try:
            await asyncio.to_thread(self.app.workspace.reload)
        except Refusal as refusal:
            self.app.tell(str(refusal), problem=True)
        await self.show_memory()

    def _check_soon(self) -> None:
        self.app.run_worker(self.checked_listing, group="analysis")  # type: ignore[arg-type]
