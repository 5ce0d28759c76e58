"""The main screen: views, list and preview."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from memtriage.app.guard_candidates import Candidate
from memtriage.base.display import count
from memtriage.checks.finding import Finding
from memtriage.memory.entry import Entry
from memtriage.memory.state import last_review
from memtriage.ui.listing.items import Installed, Item, key_of
from memtriage.ui.listing.views import Listing, Sort, View
from memtriage.ui.render import list_rows, preview, top_line
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.styling.text import key_hints, safe_text, styled
from memtriage.ui.widgets.bar import Bar
from memtriage.ui.widgets.pager import Pager
from memtriage.ui.widgets.rows import Rows

if TYPE_CHECKING:
    from memtriage.claude.reads import Reads

PREVIEW_DELAY = 0.06  # longer than a held key takes to repeat
_KEYS_WHILE_FILTERING = ("up", "down", "pageup", "pagedown", "enter", "escape", "ctrl+c")


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (116, "wide")]  # noqa: RUF012

    class RowOpened(Message):
        """A row of the list was double-clicked."""

    def __init__(
        self,
        listing: Listing,
        key_names: dict[str, list[str]],
        footer_hints: Callable[[], list[tuple[str, str]]],
    ) -> None:
        super().__init__()
        self.listing = listing
        self._key_names = key_names
        self._footer_hints = footer_hints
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
        self._status = Text()
        self._status_bar = Bar(lambda width: self._status, id="status")
        self._status_bar.display = False
        self._cursors: dict[View, int] = {}
        self._preview_timer: Timer | None = None
        self._previewed: object = None

    def bind_keys(self, keys: str, action: str) -> None:
        for key in filter(None, keys.split(",")):
            self._bindings.bind(key, action, show=False, priority=True)

    @property
    def current(self) -> Item | None:
        return self.rows.current

    @property
    def entry(self) -> Entry | None:
        """The entry under the cursor; of a finding, the last that it names."""
        item = self.current
        if isinstance(item, Finding):
            return self.listing.memory.by_id.get(item.entries[-1])
        if isinstance(item, Installed | Candidate):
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
        yield self._status_bar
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

    def show_status(self, line: Text) -> None:
        """Show a line about work in the background, above the footer."""
        self._status, self._status_bar.display = line, True
        self._status_bar.refresh()

    def show_listing(self, listing: Listing) -> None:
        self.listing = listing
        if listing.reads is not self.reads:
            listing.reads, listing.proposals = self.reads, {}
        self._show_views()
        self.selected &= listing.memory.by_id.keys()
        self._fill(self.rows.cursor, key_of(self.current))
        self._propose_for_visible_rows()
        self.query_one("#top").refresh()

    def _propose_for_visible_rows(self) -> None:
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
        status = [f"{len(self.selected)} selected"] if self.selected else []
        if self.sort is not Sort.PLACE:
            status.append(self.sort)
        if self.rows.border_subtitle != " · ".join(status):
            self.rows.border_subtitle = " · ".join(status)
        if self._preview_timer:
            self._preview_timer.stop()
        self._preview_timer = self.set_timer(PREVIEW_DELAY, self._show_preview)

    def _show_preview(self) -> None:
        item, self._preview_timer = self.current, None
        parts = (
            preview.describe(self.listing, item, self._key_names, self.log_tag)
            if item
            else preview.empty_view_parts(self.listing, self.view, self.query_text)
        )
        self.preview.show(parts, keep_place=key_of(item) == self._previewed)
        self.preview.border_title = Content(safe_text(item.id) if isinstance(item, Entry) else "")
        self._previewed = key_of(item)
        self._propose_for_visible_rows()
        self.footer.refresh()

    def _draw_view(self, view: View) -> tuple[Text, Text]:
        size = self.listing.size(view)
        number = list(View).index(view) + 1
        amount = "…" if size is None else str(size)
        if view is View.INDEX and size is not None and self.listing.memory.index:
            # A bare number would be read as the length of MEMORY.md, whose links it leaves out.
            amount = count(size, "entry", "entries") if size else "only links"
        return styled((f"{number} ", "key"), view), styled((amount, "muted"))

    def _draw_item(self, item: Item) -> tuple[Text, Text]:
        return list_rows.label(self.listing, item, selected=key_of(item) in self.selected)

    def _draw_footer(self, width: int) -> Text:
        if self.is_filtering:
            hints = key_hints([("enter", "keep the filter"), ("↑↓", "move"), ("esc", "clear")])
            return styled(("/", "key"), self.query_text, ("▏  ", "accent"), hints)
        return key_hints(self._footer_hints(), width)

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
            return event.key not in _KEYS_WHILE_FILTERING
        self._fill(0)
        self.footer.refresh()
        return True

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
        if isinstance(self.current, Entry | Candidate):
            self.selected ^= {self.current.id}
            self.rows.redraw()
            self.action_step(1)

    def action_select_all(self) -> None:
        self.selected |= {
            item.id for item in self.rows.items if isinstance(item, Entry | Candidate)
        }
        self._fill(self.rows.cursor)

    def action_filter(self) -> None:
        self.is_filtering = True
        self.footer.refresh()

    def leave_filter(self) -> None:
        self.is_filtering = False
        self._after_moving()

    def action_clear(self) -> None:
        if self.selected and not self.is_filtering:
            self.selected.clear()
        else:
            self.query_text, self.is_filtering = "", False
        self._fill(self.rows.cursor, key_of(self.current))

    def on_screen_suspend(self) -> None:
        """A dialog shows the notifications itself, and these would show through beside them."""
        self.query("ToastRack").add_class("covered")

    def on_screen_resume(self) -> None:
        self.query("ToastRack").remove_class("covered")

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        if not cast(BaseApp, self.app).is_listening:
            return
        self.leave_filter()
        if event.rows is self.views:
            self.action_view(self.views.cursor)
        elif event.twice:
            self.post_message(self.RowOpened())
