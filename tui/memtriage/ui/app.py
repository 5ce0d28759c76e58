"""The App: themes, background work, and running one flow at a time."""

import asyncio
import gc
import signal
import sys
import time
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import SystemCommand
from textual.screen import Screen
from textual.theme import Theme, ThemeProvider
from textual.worker import WorkerFailed

from memtriage.app.workspace import Workspace
from memtriage.base.config import config_folder
from memtriage.base.errors import Refusal, crash_report
from memtriage.base.folders import bundled
from memtriage.ui.actions import ACTIONS, BY_ID
from memtriage.ui.keymap import keymap
from memtriage.ui.listing.views import Listing
from memtriage.ui.runtime import unsaved
from memtriage.ui.runtime.background import in_background
from memtriage.ui.runtime.file_watcher import watch
from memtriage.ui.runtime.keyboard import OrderedKeysApp
from memtriage.ui.screens.command_palette import Palette
from memtriage.ui.screens.main_screen import MainScreen
from memtriage.ui.styling.text import safe_text
from memtriage.ui.styling.themes import load_themes, text_styles

if TYPE_CHECKING:
    from memtriage.ui.flow_context import FlowContext


class MemtriageApp(OrderedKeysApp):
    TITLE = "memtriage"
    CSS_PATH = "app.tcss"
    COMMAND_PALETTE_BINDING = ""  # The palette is one of the actions, with keys of its own.

    def __init__(
        self,
        workspace: Workspace,
        first_action: str | None = None,
        given: dict[str, str] | None = None,
    ) -> None:
        super().__init__()
        self.workspace = workspace
        config = workspace.places.settings
        self.keys = keymap(config)
        self._first_action = first_action
        self._analysing = asyncio.Lock()
        for name in list(self.available_themes):
            self.unregister_theme(name)
        for theme in load_themes(bundled("themes"), config_folder() / "themes"):
            self.register_theme(theme)
        if config.theme not in self.available_themes:
            known = ", ".join(self.available_themes)
            raise config.error(
                "", "theme", f"there is no theme “{config.theme}”. Choose from {known}."
            )
        self.theme = config.theme
        self.console.push_theme(text_styles(self.current_theme))
        self.main = MainScreen(workspace, self.keys)
        self._given = given or {}
        self._started = time.time()
        self._is_in_flow = False
        self.ending_signals: list[int] = []  # those that the app listens for
        self.ending_signal: int | None = None
        # Set by a flow that collects typed text from many forms, until that flow ends.
        self.read_notes: Callable[[], str] | None = None

    @cached_property
    def flow(self) -> "FlowContext":
        from memtriage.ui.flow_context import FlowContext

        return FlowContext(self, self.main, self.workspace, given=self._given)

    def get_default_screen(self) -> Screen[None]:
        return self.main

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

    def _keep_typed(self) -> str | None:
        typed, self.read_form = self.read_form and self.read_form(), None
        notes, self.read_notes = self.read_notes and self.read_notes(), None
        if notes:
            typed = unsaved.Typed(notes + (typed.text if typed else ""))
        return unsaved.keep(self.workspace.cache, typed, self._started)

    async def on_ready(self) -> None:
        self.theme_changed_signal.subscribe(self, self._restyle)
        self._start_work()
        if self._first_action:
            self.start_flow(BY_ID[self._first_action].run)
        else:
            self.listen()

    async def open_store(self, workspace: Workspace) -> None:
        self.workspace = self.main.workspace = self.flow.workspace = workspace
        self.main.reads = None
        self.main.take(await asyncio.to_thread(Listing, workspace.memory))
        self._start_work()

    def _restyle(self, theme: Theme) -> None:
        self.console.pop_theme()
        self.console.push_theme(text_styles(theme))
        self.main.take(self.main.listing)

    def _start_work(self) -> None:
        notice = unsaved.take_notice(self.workspace.cache)
        for sentence in filter(None, [*self.workspace.recovered, notice]):
            self.notify(safe_text(sentence), severity="warning", markup=False, timeout=20)
        self.analyse()
        self.run_worker(watch(self.workspace, self._reload), group="watch", exclusive=True)
        self.run_worker(self._read_transcripts(), group="transcripts", exclusive=True)

    async def _read_transcripts(self) -> None:
        await self.checked()
        gc.freeze()  # Or each full collection would walk the whole store, and a key would wait.
        if reads := await in_background(self.workspace.reads):
            self.main.reads = reads
            self.main.take(self.main.listing)

    async def _reload(self) -> None:
        try:
            await asyncio.to_thread(self.workspace.reload)
        except Refusal as refusal:
            self.flow.tell(str(refusal), problem=True)
        await self.main.take_memory()

    def analyse(self) -> None:
        self.run_worker(self.checked, group="analysis")  # type: ignore[arg-type]

    async def checked(self) -> Listing:
        """The listing, once its findings belong to the Memory on the screen."""
        async with self._analysing:
            while not (shown := self.main.listing).is_checked:
                listing = await in_background(partial(shown.checked, self.workspace))
                if not self.is_running:  # The screen is being taken down.
                    return listing
                if self.main.listing is shown:
                    self.main.take(listing)
        return self.main.listing

    def start_flow(self, name: str) -> None:
        if self._is_in_flow:  # A key and the palette may each ask for one at the same moment.
            return
        self._is_in_flow = True
        self.hold_keys()
        self.run_worker(self._run_flow(name), group="flow")

    async def _run_flow(self, name: str) -> None:
        try:
            await self.flow.run(name)
        except Refusal as refusal:
            self.flow.tell(str(refusal), problem=True)
        self._is_in_flow, self.read_form, self.read_notes = False, None, None
        # The app was opened for this one sitting.
        if self._first_action and self.ending_signal is None:
            self.exit(self.flow.last_told)
        self.listen()

    async def action_quit(self) -> None:
        from memtriage.ui.screens.form import Form

        if isinstance(self.screen, Form) and not self.screen.is_untouched:
            self.screen.action_leave()  # It warns first.
        else:
            self.exit()

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(id="--command-palette"))

    def search_themes(self) -> None:
        self.push_screen(Palette(providers=[ThemeProvider], placeholder="Search for themes…"))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for action in ACTIONS if screen is self.main else ():
            if action.is_flow or action.id.startswith(("view-", "sort", "select-", "quit")):
                keys = " or ".join(self.main.keys_of(action))
                yield SystemCommand(
                    action.help, f"Key: {keys}", partial(self.main.action_do, action.id)
                )
        yield SystemCommand(
            "Change the theme", "For this run; config.toml makes it last", self.action_change_theme
        )

    def _fatal_error(self) -> None:
        """Textual's own report prints locals and the error's message, which may be memo text."""
        error = self._exception
        cause = error.error if isinstance(error, WorkerFailed) else error
        sentences = [crash_report(cause or RuntimeError()), self._keep_typed()]
        self.panic(*(Text(sentence) for sentence in sentences if sentence))
