import shlex
import sys

import pytest
from textual import events

from driving import driving
from support import memo

RULE = "Resize product photos before uploading them."
SHRINK = "t = open(sys.argv[1]).read(); open(sys.argv[1], 'w').write(t.replace('Resize', 'Shrink'))"


@pytest.fixture
def twins(store):
    store.memos({"a.md": memo(RULE), "b.md": memo(RULE)})
    return store


@pytest.fixture
def editor(monkeypatch):
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", f"import sys; {SHRINK}"]))


async def open_merge(app):
    await app.press("c", "enter", "down", "enter")
    assert "edit the result" in app.screen


async def test_the_edited_result_is_shown_again_and_then_written(twins, editor):
    async with driving(twins) as app:
        await open_merge(app)
        await app.press("e")
        assert "Shrink product photos" in app.screen
        assert twins.read("a.md") == memo(RULE)
        await app.press("enter")
    assert twins.read("a.md") == memo(RULE.replace("Resize", "Shrink"))


async def test_without_an_editor_there_is_a_text_area(twins):
    async with driving(twins) as app:
        await open_merge(app)
        await app.press("e", "down", "end", "space", "O", "K", "ctrl+s", "escape")
        assert "Throw away your edit?" in app.screen
        await app.press("enter", "enter")
    assert twins.read("a.md") == memo(f"{RULE} OK")


async def test_keys_that_arrive_at_once_keep_their_order(twins):
    async with driving(twins) as app:
        await open_merge(app)
        await app.press("e")
        for key in ("down", "end", "x", "y", "backspace", "enter", "z", "ctrl+s"):
            app.pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await app.until(lambda: "edit the result" in app.screen)
        await app.press("enter")
    assert twins.read("a.md") == memo(f"{RULE}x\nz")


def test_the_command_line_edits_too(twins, editor, run):
    assert "+Shrink product" in run("merge", "a.md", "b.md", "--edit", "--dry-run").out
    assert twins.read("a.md") == memo(RULE)
    assert run("merge", "a.md", "b.md", "--edit").code == 0
    assert twins.read("a.md") == memo(RULE.replace("Resize", "Shrink"))


def test_an_editor_that_fails_changes_nothing(twins, run, monkeypatch):
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", "raise SystemExit(3)"]))
    before = twins.tree()
    assert "status 3" in run("merge", "a.md", "b.md", "--edit").err
    assert twins.tree() == before


@pytest.mark.parametrize("keys", [("c", "enter", "down", "enter"), ("m", "4")])
async def test_only_enter_applies_a_diff(twins, keys):
    before = twins.tree()
    async with driving(twins) as app:
        await app.press(*keys, "y")
        assert twins.tree() == before
        await app.press("enter")
        assert twins.tree() != before
