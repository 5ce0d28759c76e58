"""The main screen: views, list and preview."""

import asyncio
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer

from memtriage.app.workspace import Workspace
from memtriage.checks.finding import Finding
from memtriage.memory.entry import Entry
from memtriage.memory.state import last_review
from memtriage.ui.actions import ACTIONS, BY_ID, Action
from memtriage.ui.keymap import key_names
from memtriage.ui.listing.items import Installed, Item, key_of
from memtriage.ui.listing.views import Listing, Sort, View
from memtriage.ui.render import list_rows, top_line
from memtriage.ui.styling.text import key_hints, mask_with, safe_text, styled
from memtriage.ui.widgets.bar import Bar
from memtriage.ui.widgets.pager import Pager
from memtriage.ui.widgets.rows import Rows

if TYPE_CHECKING:
    from memtriage.claude.reads import Reads
    from memtriage.ui.app import MemtriageApp

PREVIEW_DELAY = 0.06  # longer than a held key takes to repeat
_ONLY_WITH_ROOM = {"dismiss", "repeat", "review", "select", "sort", "correct", "harvest"}


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (116, "wide")]  # noqa: RUF012

    def __init__(self, workspace: Workspace, keys: dict[str, str]) -> None:
        super().__init__()
        self._keys = keys
        for name, bound in keys.items():
            for key in filter(None, bound.split(",")):
                self._bindings.bind(key, f"do('{name}')", show=False, priority=True)
        self.workspace = workspace
        mask_with(lambda: self.workspace.memory.secrets)
        self.listing = Listing(workspace.memory)
        filled = (view for view in (View.ON_DEMAND, *View) if self.listing.size(view))
        self.view = next(filled, View.ON_DEMAND)
        self.sort = Sort.PLACE
        self.query_text = ""
        self.is_filtering = False
        self.log_tag = ""
        self.reads: Reads | None = None
        self.selected: set[str] = set()
        self.views = Rows(self._draw_view, id="views")
        self.rows = Rows(self._draw_item, id="list")
        self.preview = Pager(id="preview")
        self.footer = Bar(self._draw_footer, id="footer")
        self._cursors: dict[View, int] = {}
        self._preview_timer: Timer | None = None
        self._previewed: object = None
        self._taking = asyncio.Lock()

    @property
    def shell(self) -> "MemtriageApp":
        return cast("MemtriageApp", self.app)

    @property
    def current(self) -> Item | None:
        return self.rows.current

    @property
    def entry(self) -> Entry | None:
        """The entry under the cursor; of a finding, the last that it names."""
        item = self.current
        if isinstance(item, Finding):
            return self.listing.memory.by_id.get(item.entries[-1])
        if isinstance(item, Installed):
            return item.entry
        return item if isinstance(item, Entry) else None

    @property
    def chosen(self) -> list[Entry]:
        """What an action works on: the selection, or else the entry under the cursor."""
        if self.selected:
            return [entry for entry in self.listing.memory.entries if entry.id in self.selected]
        return [self.entry] if self.entry else []

    @property
    def is_previewing(self) -> bool:
        return self._preview_timer is not None

    def compose(self) -> ComposeResult:
        yield Bar(lambda width: top_line.top_line(self.listing.memory, width), id="top")
        with Horizontal():
            yield self.views
            with Container(id="panes"):
                yield self.rows
                yield self.preview
        yield self.footer

    def on_mount(self) -> None:
        self.views.border_title = "Tiers"
        self.views.cursor_style = "resting"
        self.watch(self.rows, "scroll_y", self._after_moving, init=False)
        self._show_views()
        self._fill(0)

    def _show_views(self) -> None:
        self.views.show(list(View), self.views.cursor)
        day = last_review(self.listing.memory)
        self.views.border_subtitle = Content(
            safe_text(f"review {day}" if day else "never reviewed")
        )

    async def take_memory(self, *, anyway: bool = False) -> None:
        """Show the workspace's Memory as it now is. Its findings follow when they are ready."""
        async with self._taking:
            memory = self.workspace.memory
            if anyway or memory is not self.listing.memory:
                self.take(await asyncio.to_thread(self.listing.following, memory, self.view))
                self.shell.analyse()

    def take(self, listing: Listing) -> None:
        self.listing = listing
        if listing.reads is not self.reads:
            listing.reads, listing.proposals = self.reads, {}
        self._show_views()
        self.selected &= listing.memory.by_id.keys()
        self._fill(self.rows.cursor, key_of(self.current))
        self._propose_in_sight()
        self.query_one("#top").refresh()

    def _propose_in_sight(self) -> None:
        """Proposals are too slow to work out while a key is held, so they follow the list."""
        listing = self.listing
        missing = [
            e for e in self.rows.in_sight if isinstance(e, Entry) and e not in listing.proposals
        ]
        if missing and listing.findings is not None:
            for entry in missing:
                listing.proposal(entry)
            self.rows.redraw()

    def go_to(self, entry: Entry) -> None:
        self.query_text = ""
        self.view = next(view for view in View if view.tier is entry.tier)
        self._fill(0, entry.id)

    def _fill(self, cursor: int, key: object = None) -> None:
        query = self.query_text
        rows = self.listing.rows(self.view, self.sort, query)
        if key is not None and not (cursor < len(rows) and key_of(rows[cursor]) == key):
            cursor = next((row for row, item in enumerate(rows) if key_of(item) == key), cursor)
        self.rows.show(rows, cursor)
        self.views.go_to(list(View).index(self.view))
        self.rows.border_title = Content(safe_text(f"{self.view} /{query}" if query else self.view))
        self._after_moving()

    def _after_moving(self) -> None:
        status = [f"{len(self.selected)} selected"] * bool(self.selected)
        status += [self.sort] * (self.sort is not Sort.PLACE)
        if self.rows.border_subtitle != " · ".join(status):
            self.rows.border_subtitle = " · ".join(status)
        if self._preview_timer:
            self._preview_timer.stop()
        self._preview_timer = self.set_timer(PREVIEW_DELAY, self._show_preview)

    def _show_preview(self) -> None:
        from memtriage.ui.render import preview

        item, self._preview_timer = self.current, None
        parts = (
            preview.describe(self.listing, item, self.log_tag)
            if item
            else preview.nothing_here(self.listing, self.view, self.query_text)
        )
        self.preview.show(parts, keep_place=key_of(item) == self._previewed)
        self.preview.border_title = Content(safe_text(item.id) if isinstance(item, Entry) else "")
        self._previewed = key_of(item)
        self._propose_in_sight()
        self.footer.refresh()

    def _draw_view(self, view: View) -> tuple[Text, Text]:
        size = self.listing.size(view)
        number = list(View).index(view) + 1
        return styled((f"{number} ", "key"), view), styled(
            ("…" if size is None else str(size), "muted")
        )

    def _draw_item(self, item: Item) -> tuple[Text, Text]:
        return list_rows.label(self.listing, item, selected=key_of(item) in self.selected)

    def _draw_footer(self, width: int) -> Text:
        if self.is_filtering:
            hints = key_hints([("enter", "keep the filter"), ("↑↓", "move"), ("esc", "clear")])
            return styled(("/", "key"), self.query_text, ("▏  ", "accent"), hints)
        usable = [action for action in ACTIONS if action.footer and not action.obstacle(self)]
        usable.sort(key=lambda action: (action.id == "help", action.id in _ONLY_WITH_ROOM))
        return key_hints([(self.keys_of(action)[0], action.footer) for action in usable], width)

    def keys_of(self, action: Action) -> list[str]:
        return key_names(self._keys[action.id])

    def takes_text(self, event: events.Key | events.Paste) -> bool:
        """While filtering, what is typed is the filter. A field would repaint the whole screen."""
        if not self.is_filtering:
            return False
        if isinstance(event, events.Paste):
            self.query_text += " ".join(event.text.split())
        elif event.is_printable:
            self.query_text += event.character or ""
        elif event.key in ("backspace", "ctrl+u"):
            self.query_text = self.query_text[:-1] if event.key == "backspace" else ""
        else:
            return event.key not in (
                "up",
                "down",
                "pageup",
                "pagedown",
                "enter",
                "escape",
                "ctrl+c",
            )
        self._fill(0)
        self.footer.refresh()
        return True

    async def action_do(self, name: str) -> None:
        action = BY_ID[name]
        if self.is_filtering and name == "open":
            self._leave_filter()
        elif obstacle := action.obstacle(self):
            self.shell.flow.tell(obstacle, problem=True)
        elif action.is_flow:
            self.shell.start_flow(action.run)
        else:
            await self.run_action(action.run)

    def action_step(self, rows: int) -> None:
        self.rows.step(rows)
        self._after_moving()

    def action_page(self, direction: int) -> None:
        self.action_step(direction * max(self.rows.size.height - 2, 1))

    def action_scroll_preview(self, direction: int) -> None:
        self.preview.step(direction * max(self.preview.size.height // 2, 1))

    def action_view(self, number: int) -> None:
        self._cursors[self.view] = self.rows.cursor
        self.view = list(View)[number]
        self.selected.clear()  # A selection out of sight would be acted on unawares.
        self._fill(self._cursors.get(self.view, 0))

    def action_turn(self, direction: int) -> None:
        self.action_view((list(View).index(self.view) + direction) % len(View))

    def action_sort(self) -> None:
        self.sort = list(Sort)[(list(Sort).index(self.sort) + 1) % len(Sort)]
        self._fill(0)

    def action_select(self) -> None:
        if isinstance(self.current, Entry):
            self.selected ^= {self.current.id}
            self.rows.redraw()
            self.action_step(1)

    def action_select_all(self) -> None:
        self.selected |= {item.id for item in self.rows.items if isinstance(item, Entry)}
        self._fill(self.rows.cursor)

    def action_filter(self) -> None:
        self.is_filtering = True
        self.footer.refresh()

    def _leave_filter(self) -> None:
        self.is_filtering = False
        self._after_moving()

    def action_clear(self) -> None:
        if self.selected and not self.is_filtering:
            self.selected.clear()
        else:
            self.query_text, self.is_filtering = "", False
        self._fill(self.rows.cursor, key_of(self.current))

    def action_palette(self) -> None:
        self.app.action_command_palette()

    def action_quit(self) -> None:
        self.app.exit()

    async def on_rows_clicked(self, event: Rows.Clicked) -> None:
        if not self.shell.is_listening:
            return
        self._leave_filter()
        if event.rows is self.views:
            self.action_view(self.views.cursor)
        elif event.twice:
            await self.action_do("open")
