"""The app: it builds the main screen and runs the action of each key, one flow at a time."""

import gc
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from textual.app import SystemCommand
from textual.screen import Screen
from textual.theme import Theme, ThemeProvider

from memtriage.app.workspace import Workspace
from memtriage.base.config import config_folder
from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.base.folders import bundled
from memtriage.ui.actions import ACTIONS, LAST_IN_FOOTER
from memtriage.ui.background_reading import BackgroundReading
from memtriage.ui.flow_context import Flow, FlowContext
from memtriage.ui.keymap import key_names, keymap
from memtriage.ui.listing.views import Listing
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.screen_updater import ScreenUpdater
from memtriage.ui.screens.command_palette import Palette
from memtriage.ui.screens.main_screen import MainScreen
from memtriage.ui.styling.text import mask_with
from memtriage.ui.styling.themes import load_themes, text_styles

if TYPE_CHECKING:
    from memtriage.ui.flows import since_last_look
    from memtriage.ui.screens import form
else:
    form = deferred("memtriage.ui.screens.form")
    since_last_look = deferred("memtriage.ui.flows.since_last_look")

ALLOCATIONS_PER_COLLECTION = 2_000


class MemtriageApp(BaseApp):
    TITLE = "memtriage"
    CSS_PATH = "app.tcss"
    COMMAND_PALETTE_BINDING = ""  # The palette is one of the actions, with keys of its own.

    def __init__(
        self,
        workspace: Workspace,
        first_action: str | None = None,
        given: dict[str, str] | None = None,
    ) -> None:
        super().__init__(workspace)
        config = workspace.places.settings
        keys = keymap(config)
        names = {action_id: key_names(bound) for action_id, bound in keys.items()}
        self.actions = {action.id: action._replace(keys=keys[action.id]) for action in ACTIONS}
        self._first_action = first_action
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
        mask_with(lambda: self.workspace.memory.secrets)
        self.main = MainScreen(Listing(workspace.memory), names, self._footer_hints)
        for action in self.actions.values():
            self.main.bind_keys(action.keys, f"app.perform('{action.id}')")
        self.updater = ScreenUpdater(self, self.main)
        self.reading = BackgroundReading(self, self.updater, names["read"][0])
        actions = list(self.actions.values())
        self.flow = FlowContext(
            self, self.main, self.updater, self.reading, actions, names, given or {}
        )
        self._is_in_flow = False

    def get_default_screen(self) -> Screen[None]:
        return self.main

    async def on_ready(self) -> None:
        # The start ran with rare collections. From now on they must be short, or a key would wait.
        gc.freeze()
        gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
        self.theme_changed_signal.subscribe(self, self._restyle)
        self.updater.start()
        self.listen()
        if self._first_action:
            await self.action_perform(self._first_action)
        else:
            self.run_worker(self._open_with_changes(), group="since")

    async def _open_with_changes(self) -> None:
        """The list is usable meanwhile. A user who has begun something is not interrupted."""
        changes = await since_last_look.waiting_changes(self.flow)
        if not changes or not self.is_running:
            return
        if self._is_in_flow or self.screen is not self.main or self.main.is_filtering:
            since_last_look.tell_waiting(self.flow, changes)
        else:
            await self.action_perform("since")

    def _restyle(self, theme: Theme) -> None:
        self.console.pop_theme()
        self.console.push_theme(text_styles(theme))
        self.main.show_listing(self.main.listing)

    def _footer_hints(self) -> list[tuple[str, str]]:
        usable = [action for action in ACTIONS if action.footer and not action.obstacle(self.main)]
        usable.sort(key=lambda action: (action.id == "help", action.id in LAST_IN_FOOTER))
        return [(self.flow.key_names[action.id][0], action.footer) for action in usable]

    async def on_main_screen_row_opened(self) -> None:
        await self.action_perform("open")

    async def action_perform(self, action_id: str) -> None:
        action = self.actions[action_id]
        if self.main.is_filtering and action_id == "open":
            self.main.leave_filter()
        elif obstacle := action.obstacle(self.main):
            self.tell(obstacle, problem=True)
        elif isinstance(action.run, str):
            await self.main.run_action(action.run)
        elif not self._is_in_flow:  # A key and the palette may each start one at the same moment.
            self._is_in_flow = True
            self.hold_keys()
            self.run_worker(self._run_flow(action.run), group="flow")

    async def _run_flow(self, run: Flow) -> None:
        try:
            if self._first_action == "review":
                await since_last_look.go_through(self.flow)
            await run(self.flow)
        except Refusal as refusal:
            self.tell(str(refusal), problem=True)
        self._is_in_flow, self.read_form, self.read_notes = False, None, None
        # A command such as `memtriage review` opened the app for this flow alone.
        if self._first_action and self.ending_signal is None:
            self.exit("\n".join(filter(None, [self.last_message, self.reading.stop_for_exit()])))
        self.listen()

    async def action_quit(self) -> None:
        if filled := form.filled_form(self.screen):
            filled.action_leave()  # It warns first.
        else:
            self.exit(self.reading.stop_for_exit() or None)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(id="--command-palette"))

    def search_themes(self) -> None:
        self.push_screen(Palette(providers=[ThemeProvider], placeholder="Search for themes…"))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for action in ACTIONS if screen is self.main else ():
            if callable(action.run) or action.id.startswith(("view-", "sort", "select-", "quit")):
                keys = " or ".join(self.flow.key_names[action.id])
                yield SystemCommand(
                    action.help, f"Key: {keys}", partial(self.action_perform, action.id)
                )
        yield SystemCommand(
            "Change the theme", "For this run; config.toml makes it last", self.action_change_theme
        )
