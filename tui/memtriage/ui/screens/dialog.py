"""What all dialogs share: a frame, a line of keys, and Escape."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar, cast

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from memtriage.ui.render.change import FOLD_KEY, Folded, unfolded
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.styling.text import safe_text, styled
from memtriage.ui.widgets.hint_lines import HintLines
from memtriage.ui.widgets.pager import Pager

T = TypeVar("T")
FAR = 10**6


def on_keys(keys: str, action: str) -> Binding:
    """Priority bindings run at once, so the next key already meets their result."""
    return Binding(keys, action, show=False, priority=True)


SCROLLING: list[BindingType] = [
    on_keys("down,j", "step(1)"),
    on_keys("up,k", "step(-1)"),
    on_keys("pagedown,ctrl+d", "page(1)"),
    on_keys("pageup,ctrl+u", "page(-1)"),
    on_keys("home,g", f"step(-{FAR})"),
    on_keys("end,G", f"step({FAR})"),
]
SHOW_KEYS = on_keys("question_mark", "show_keys")


def key_line(keys: str, meaning: str) -> RenderableType:
    return styled((f"  {keys:13} ", "key"), meaning)


class Dialog(ModalScreen[T | None]):
    """Ends with a value, or with None if the user leaves it."""

    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [on_keys("escape,ctrl+c", "leave")]

    def __init__(self, title: str, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.heading = title

    @property
    def base_app(self) -> BaseApp:
        return cast(BaseApp, self.app)

    def contents(self) -> Iterable[Widget]:
        raise NotImplementedError

    def hints(self) -> list[tuple[str, str]]:
        return [("esc", "close")]

    def ready(self) -> None:
        """Called once, before the first key."""

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = Content(safe_text(self.heading))
            yield from self.contents()
            yield HintLines(self.hints)

    def update_hints(self) -> None:
        self.query(HintLines).refresh(layout=True)  # None is left if the dialog has closed.

    def on_mount(self) -> None:
        self.ready()
        self.base_app.listen()

    def finish(self, result: T | None) -> None:
        if self.is_active:
            self.base_app.hold_keys(keep_picture=True)
            self.dismiss(result)

    def action_leave(self) -> None:
        self.finish(None)

    def action_show_keys(self) -> None:
        self.base_app.hold_keys()
        lines = [key_line(key, label) for key, label in self.hints()]
        self.app.push_screen(KeyList(lines), lambda _: self.base_app.listen())

    def action_step(self, rows: int) -> None:
        self.query(Pager).first().step(rows)

    def action_page(self, direction: int) -> None:
        for pager in self.query(Pager):
            pager.step(direction * max(pager.size.height - 2, 1))


class PageDialog(Dialog[T]):
    """A large dialog that holds one scrolling page of text."""

    BINDINGS: ClassVar[list[BindingType]] = [SHOW_KEYS]

    def __init__(self, title: str, parts: Iterable[RenderableType]) -> None:
        super().__init__(title, classes="large")
        self._parts = list(parts)
        self._pager = Pager(self._parts)
        self._is_unfolded = False
        if any(isinstance(part, Folded) for part in self._parts):
            self._bindings.bind(FOLD_KEY, "fold", show=False, priority=True)

    def contents(self) -> Iterable[Widget]:
        yield self._pager

    def action_fold(self) -> None:
        """Show the bookkeeping and scroll to it, or hide it again."""
        self._is_unfolded = not self._is_unfolded
        last_line = self._pager.virtual_size.height - 1
        parts = unfolded(self._parts) if self._is_unfolded else self._parts
        self._pager.show(parts)
        if self._is_unfolded:
            self.call_after_refresh(self._pager.step, last_line)


class KeyList(PageDialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*SCROLLING, on_keys("enter,q,question_mark", "leave")]

    def __init__(self, lines: Iterable[RenderableType]) -> None:
        super().__init__("Keys", lines)

    def hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "scroll"), ("esc", "close")]
