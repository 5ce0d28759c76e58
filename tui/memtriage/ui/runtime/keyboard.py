"""An App that takes keys strictly in order, also from a Korean input method."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack

from textual import events
from textual.app import App

# Where each jamo lies on the standard two-set keyboard.
_LATIN = dict(
    zip(
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        "qwertyuiopasdfghjklzxcvbnmQWERTOP",
        strict=True,
    )
)
LONGEST_PAUSE = 0.25


class OrderedKeysApp(App[str]):
    """Keys typed ahead wait for the screen that they are meant for."""

    def __init__(self) -> None:
        super().__init__()
        self.is_listening = False
        self._typed_ahead: deque[events.Key | events.Paste] = deque()
        self._paused_painting = ExitStack()

    @property
    def is_idle(self) -> bool:
        return self.is_listening and not self._typed_ahead

    def hold_keys(self, *, keep_picture: bool = False) -> None:
        """With `keep_picture`, the main screen does not flash up between two dialogs."""
        self.is_listening = False
        if keep_picture:
            self._paused_painting.enter_context(self.batch_update())
            self.set_timer(LONGEST_PAUSE, self._paused_painting.close)

    def listen(self) -> None:
        self.is_listening = True
        self._paused_painting.close()
        self.call_later(self._feed_keys)

    def after_typing(self, then: Callable[[], object]) -> None:
        """Run something once the focused field has taken in all that was typed."""

        def resume() -> None:
            self.listen()
            then()

        self.hold_keys()
        (self.focused or self.screen).call_later(self.screen.call_later, resume)

    async def on_event(self, event: events.Event) -> None:
        is_quit = isinstance(event, events.Key) and event.key == "ctrl+q"
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded and not is_quit:
            self._typed_ahead.append(event)
            await self._feed_keys()
        else:
            await super().on_event(event)

    async def _feed_keys(self) -> None:
        while self._typed_ahead and self.is_listening:
            event = self._typed_ahead.popleft()
            takes_text = getattr(self.screen, "takes_text", None)
            if takes_text and takes_text(event):
                continue
            letter = _LATIN.get(event.character or "") if isinstance(event, events.Key) else None
            # A jamo counts as its Latin key unless a field has the focus.
            await super().on_event(
                events.Key(letter, letter) if letter and not self.focused else event
            )
