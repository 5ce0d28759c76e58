"""Drive the app as a person would."""

import asyncio
from contextlib import asynccontextmanager

from memtriage.app.reader_offer import note_offered
from memtriage.app.workspace import Workspace
from memtriage.ui.app import MemtriageApp
from memtriage.ui.widgets.pager import Pager


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.main = pilot.app.main

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.01)

    async def settle(self):
        main = self.main
        for _ in range(2):
            await self.until(
                lambda: (
                    not self.app.is_running
                    or (self.app.is_idle and main.listing.is_checked and not main.is_previewing)
                )
            )
            if self.app.is_running:
                await self.pilot.pause()

    async def _send(self, keys):
        for key in keys:
            await self.pilot.press(key)
            await self.until(lambda: self.app.is_idle or not self.app.is_running)

    async def press(self, *keys):
        await self._send(keys)
        await self.settle()

    async def type(self, text):
        """The app handles each key in turn, but draws the screen only after the last."""
        with self.app.batch_update():
            await self._send({" ": "space", "\n": "enter"}.get(letter, letter) for letter in text)
        await self.settle()

    async def go_to(self, name):
        self.main.go_to(self.main.listing.memory.entry(name))
        await self.settle()

    @property
    def screen(self):
        """What is in sight, with the toasts."""
        strips = self.app.screen._compositor.render_strips()
        return "\n".join([*(strip.text for strip in strips), self.told])

    @property
    def told(self):
        return "\n".join(note.message for note in self.app._notifications)

    @property
    def text(self):
        """All that the screen's pagers hold, in or out of sight, without line breaks."""
        return " ".join(" ".join(pager.text for pager in self.app.screen.query(Pager)).split())


@asynccontextmanager
async def driving(store, size=(140, 40), first_action=None, is_reader_offered=False):
    """By default no review offers the reader, which would depend on a `claude` on PATH."""
    workspace = store if isinstance(store, Workspace) else Workspace.open(store.project)
    if not is_reader_offered:
        note_offered(workspace)
    async with MemtriageApp(workspace, first_action).run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
