import shlex
import signal
import sys
from pathlib import Path

import pytest
import watchfiles.main
from textual import events
from watchfiles._rust_notify import WatchfilesRustInternalError

from driving import driving
from memtriage.ui.runtime import file_watcher
from memtriage.ui.screens.lesson_form import LessonForm
from support import memo


@pytest.mark.parametrize("keys", [("enter", "enter"), ("enter", "enter", "enter")])
async def test_keys_that_arrive_together_close_the_palette_once(shop, keys):
    async with driving(shop) as app:
        await app.press("ctrl+p")
        await app.type("save a lesson")
        await app.until(lambda: app.app.screen.query_one("CommandList").highlighted == 0)
        for key in keys:
            app.app.post_message(events.Key(key, None))
        await app.until(lambda: isinstance(app.app.screen, LessonForm) or app.app.return_code)
        await app.settle()
        assert [type(screen) for screen in app.app.screen_stack[1:]] == [LessonForm]


@pytest.mark.parametrize("keys", [(), ("ctrl+s",)])
async def test_a_lesson_that_a_signal_interrupts_is_offered_again(shop, keys):
    async with driving(shop) as app:
        await app.press("n")
        await app.type("Pin 버전")
        await app.press(*keys)
        app.app.end_on(signal.SIGTERM)
    parting = app.app.return_value
    assert "Rule: Pin 버전" in Path(parting.partition("kept in ")[2]).read_text("utf-8")
    async with driving(shop) as app:
        assert parting in app.told
        await app.press("n")
        assert app.app.screen.values["rule"] == "Pin 버전"


async def test_text_that_was_thrown_away_is_not_kept(shop):
    async with driving(shop) as app:
        await app.press("n", "x", "escape", "escape")
        app.app.end_on(signal.SIGTERM)
    assert app.app.return_value is None


@pytest.mark.parametrize("error", [WatchfilesRustInternalError, OSError])
async def test_without_inotify_new_memos_still_appear(shop, monkeypatch, error):
    def refuse(*arguments):
        raise error("Error creating recommended watcher: Too many open files (os error 24)")

    monkeypatch.setattr(watchfiles.main, "RustNotify", refuse)
    monkeypatch.setattr(file_watcher, "RETRY_SECONDS", 0.05)
    async with driving(shop) as app:
        shop.memos({"late.md": memo("Written later.")})
        await app.until(lambda: "late.md" in app.main.listing.memory.by_id or app.app.return_code)
        await app.settle()
        assert app.app.return_code is None


async def test_the_notes_of_a_pair_review_are_kept(shop):
    shop.memos({"one.md": memo("See [it](gone.md)."), "two.md": memo("See [that](lost.md).")})
    async with driving(shop) as app:
        await app.app.action_perform("pair-review")
        await app.settle()
        await app.press("A", "enter", "B", "enter", "d")
        await app.type("첫 note")
        await app.press("enter", "s", "i")
        await app.type("second")
        await app.press("enter", "x", "d")
        await app.type("half")
        app.app.end_on(signal.SIGTERM)
    assert "A says: half" in Path(app.app.return_value.partition("kept in ")[2]).read_text("utf-8")
    async with driving(shop) as app:
        await app.press("T", "enter")
        assert "A ✖ dismisses" in app.text
        assert "B “second”" in app.text
        await app.press("u")
        assert "A “첫 note”" in app.text


EDITOR_THAT_STAYS_OPEN = """
import os, pathlib, signal, sys, time
pathlib.Path(sys.argv[1]).write_text("Half done")
os.kill(os.getppid(), signal.SIGTERM)
time.sleep(20)
pathlib.Path(sys.argv[1]).write_text("The app waited")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
async def test_a_signal_ends_an_open_editor_and_keeps_its_copy(shop, monkeypatch):
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", EDITOR_THAT_STAYS_OPEN]))
    before = shop.tree()
    async with driving(shop) as app:
        app.app.ending_signals.append(signal.SIGTERM)  # An app without a terminal listens for none.
        await app.app.action_perform("edit-index")
        await app.until(lambda: app.app.ending_signal)
    assert Path(app.app.return_value.partition("kept in ")[2]).read_text() == "Half done"
    assert shop.tree() == before
