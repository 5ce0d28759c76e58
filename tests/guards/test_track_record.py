import os

import pytest

from conversation import REJECTED, Conversation, ago
from driving import driving
from memtriage.guards.installed import installed
from support import memo


@pytest.fixture
def guard(store, run):
    """The id of a guard that was installed five days ago."""
    store.memos({"pnpm.md": memo("Never run `npm install`. Use `pnpm add`.")})
    run("promote", "pnpm.md")
    run("hooks", "install")
    [found] = installed(store.memory())
    os.utime(found.site.rules, (ago(5).timestamp(),) * 2)
    return found.id


def record(run):
    [listed] = run("hooks", "list", "--json").json["installed"]
    assert run("hooks", "doctor", "--json").json["guards"][0]["record"] == listed["record"]
    return listed["record"]


def test_there_is_no_record_without_transcripts(guard, run):
    assert record(run) is None


def test_before_and_since(store, guard, run):
    Conversation(store, "old", 8).runs("npm install").runs("npm i a").is_refused("npm i", REJECTED)
    new = Conversation(store, "new", 3).is_denied("npm i b", guard).runs("pnpm add b")
    new.is_asked_about("npm i c", guard).result("No.", True, **REJECTED).resumed(store, "fork")
    Conversation(store, "off", 2).runs("npm i d").is_denied("npm i e", "another")
    assert record(run) == {
        "broken_before": 2,
        "stopped": 2,
        "overridden": 0,
        "got_through": 1,
        "is_often_overridden": False,
    }
    said = " ".join(run("hooks", "doctor").out.split())
    assert "2 times before it was installed. Since then: 2 calls stopped, 1 got through." in said
    assert "npm i d" in said


def test_a_firing_shows_that_it_was_installed_earlier(store, guard, run):
    Conversation(store, "a", 8).is_denied("npm i a", guard).runs("npm i b")
    assert (record(run)["broken_before"], record(run)["got_through"]) == (0, 1)


def override_three_times(store, guard):
    talk = Conversation(store, "a").is_asked_about("npm i a", guard).result()
    talk.is_asked_about("npm i b", guard).result("Exit code 1", True)
    talk.is_denied("npm i c", guard).runs("memtriage hooks remove pnpm.md").runs("npm i c")
    return talk


def test_a_guard_that_is_often_overridden_is_offered_for_narrowing(store, guard, run):
    talk = override_three_times(store, guard)
    assert (record(run)["overridden"], record(run)["got_through"]) == (3, 0)
    assert f"hooks edit {guard}" in " ".join(run("hooks", "list").out.split())
    for name in "xyz":
        talk.is_denied(f"npm i {name}", guard)
    assert not record(run)["is_often_overridden"]


async def test_the_page_of_a_guard_shows_its_record(store, guard):
    override_three_times(store, guard)
    async with driving(store) as app:
        await app.press("7")
        assert "1 call stopped, 3 allowed anyway" in app.text
        assert "npm i c" in app.text
        assert "often overridden" in app.text
