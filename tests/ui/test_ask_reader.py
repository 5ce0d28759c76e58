import os
import shutil

import pytest

from driving import driving
from fake_reader import FakeClient, Quoting, only_subject
from memtriage.app import demo_reading
from memtriage.app.demo import demo_workspace
from memtriage.app.workspace import Workspace
from memtriage.ui.actions import ACTIONS
from support import write

GIT = shutil.which("git")
SMALL = (80, 24)
CONSENT = "Let a model read the memory?"


@pytest.fixture
def client(tmp_path, monkeypatch):
    return FakeClient(tmp_path / "bin", monkeypatch)


@pytest.fixture
def two_questions():
    with only_subject(Quoting(["quick [/x] one", "slow one"])):
        yield


def name_the_reader(home):
    write(home, {".config/memtriage/config.toml": '[reader]\nname = "claude"\n'})


async def ended(app):
    await app.until(lambda: not app.app.reading.is_running)
    await app.settle()


async def half_way(app, client):
    await app.until(lambda: len(client.calls) == 2 and app.main.listing.memory.readings)
    await app.settle()


def is_gone(call):
    try:
        os.kill(call["pids"][0], 0)
    except ProcessLookupError:
        return True
    return False


@pytest.mark.parametrize("key", ["enter", "escape", "n"])
async def test_nothing_is_sent_without_a_yes(shop, client, key):
    async with driving(shop, SMALL) as app:
        await app.press("M")
        for words in (CONSENT, "Anthropic", "tokens", "plan", "config.toml"):
            assert words in app.screen
        await app.press("t", "enter", key)
        assert app.app.screen is app.main
        assert not app.app.reading.is_running
    assert not client.calls


async def test_the_text_that_is_shown_is_sent_and_the_cost_is_told(shop, client, two_questions):
    async with driving(shop, SMALL) as app:
        await app.press("M", "t")
        assert "quick [/x] one" in app.text
        await app.press("escape", "y")
        await ended(app)
        assert client.prompts == ["quick [/x] one", "slow one"]
        assert "$0.0200" in app.told
        await app.press("M")
        assert "nothing was sent" in app.told
    assert len(client.calls) == 2


async def test_the_user_works_on_and_a_cancel_keeps_what_arrived(shop, client, two_questions, home):
    name_the_reader(home)
    client.replies({"slow": {"hangs": True}})
    async with driving(shop, SMALL) as app:
        await app.press("M")
        await half_way(app, client)
        await app.press("j", "d", "enter")
        assert "Reading: 1 of 2 questions done" in app.screen
        assert len(app.main.listing.memory.entries) == 2
        await app.press("M", "c")
        await ended(app)
        assert "Cancelled. The reader answered 1 of 2" in app.screen
        assert all(map(is_gone, client.calls))
    assert list(Workspace.open(shop.project).memory.readings) == ["quick [/x] one"]


async def test_quitting_ends_the_client_and_says_so(shop, client, two_questions):
    client.replies({"slow": {"hangs": True}})
    async with driving(shop) as app:
        await app.press("M", "y")
        await half_way(app, client)
        await app.press("q")
    assert "answered 1 of 2" in app.app.return_value
    await app.until(lambda: all(map(is_gone, client.calls)))


async def test_a_failure_stays_in_sight_and_can_be_tried_again(shop, client, two_questions):
    client.replies({"": {"out": {"is_error": True, "result": "[/x] run /login"}, "status": 1}})
    async with driving(shop, SMALL) as app:
        await app.press("M", "y")
        await ended(app)
        assert "not logged in" in app.told
        app.app.clear_notifications()
        await app.settle()
        assert "The reader had a problem" in app.screen
        client.replies({})
        await app.press("M")
        assert "[/x]" in app.screen
        await app.press("r", "y")
        await ended(app)
        assert "answered 2 of 2" in app.told


async def test_without_a_client_a_review_offers_nothing(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "git").symlink_to(GIT)
    async with driving(shop, is_reader_offered=True) as app:
        await app.press("M")
        assert "on PATH" in app.told
        await app.press("R")
        assert CONSENT not in app.screen


async def test_only_the_first_review_offers_it_and_enter_declines(shop, client, home):
    name_the_reader(home)
    async with driving(shop, is_reader_offered=True) as app:
        await app.press("R")
        assert CONSENT in app.screen
        await app.press(*["enter"] * 6, "escape")
    async with driving(shop, is_reader_offered=True) as app:
        await app.press("R")
        assert CONSENT not in app.screen
    assert not client.calls


async def test_a_review_can_wait_for_the_reading(shop, client, two_questions):
    async with driving(shop, first_action="review", is_reader_offered=True) as app:
        await app.press("y")
        await ended(app)
        assert "answered 2 of 2" in app.screen
        await app.press("enter")
        assert "review" in app.screen.lower()


async def test_no_other_action_of_the_store_calls_a_model(shop, client, home):
    name_the_reader(home)
    others = [a for a in ACTIONS if a.group == "The whole store" and a.id != "read"]
    async with driving(shop) as app:
        for action in others:
            await app.press(action.keys.split(",")[0], "escape")
            assert not app.app.reading.is_running
    assert not client.calls


async def test_the_demo_replays_and_starts_no_client(client, home, monkeypatch):
    name_the_reader(home)
    monkeypatch.setattr(demo_reading, "STEP_SECONDS", 0)
    async with driving(demo_workspace(home / "demo"), SMALL) as app:
        await app.press("M")
        assert "The answers are recorded" in app.screen
        await app.press("y")
        await ended(app)
        assert app.main.listing.memory.readings == demo_reading.recorded_readings()
        await app.press("M")
        assert "no further recorded answers" in app.told
        assert "The answers are recorded" in app.screen
        await app.press("P", "enter", "M")
        assert "no further recorded answers" in app.told
    assert not client.calls
