import os

import pytest

from conversation import DENIED_BY_RULE, NOBODY_TO_ASK, REJECTED, Conversation, ago
from memtriage.app.workspace import Workspace
from memtriage.guards import hits
from support import memo

TOKEN = "ghp_" + "a8Xk2LmQ9zTb4Wc7Ye1Rf5Ug3Hj6Nd0PsVoB"
LESSON = "Never run `npm install`. Use `pnpm add`."


@pytest.fixture
def saved(store):
    store.memos({"pnpm.md": memo(LESSON, modified=ago(10).isoformat())})
    return store


@pytest.fixture
def broken(saved):
    Conversation(saved, "a", 3).runs("npm install").runs(f"GH={TOKEN} npm i")
    Conversation(saved, "b", 2, agent="workflows/r/agent-1").use("Monitor", command="npm i -D x")
    return saved


def repeated(run):
    return [f for f in run("check", "--json").json["findings"] if f["check"] == "repeated"]


def test_breaches_in_two_conversations_are_shown(broken, run):
    Conversation(broken, "before", 11).runs("npm install early")
    [finding] = repeated(run)
    assert "broken 3 times since you saved it, in 2 conversations" in finding["message"]
    assert finding["evidence"][0] == f"{ago(2):%Y-%m-%d}  npm i -D x"
    assert len(finding["evidence"]) == 3
    assert TOKEN[4:] not in str(finding)


def test_one_conversation_is_not_enough_however_it_is_continued(saved, run):
    talk = Conversation(saved, "m", 3).runs("npm install").runs("npm i")
    Conversation(saved, "m", 2, agent="agent-1").runs("npm i")
    talk.resumed(saved, "a").runs("ls")
    assert repeated(run) == []
    assert Workspace.open(saved.project).breaches()["pnpm.md"].times == 3


def test_a_call_that_did_not_run_is_no_breach(saved, run):
    for name, how in enumerate([REJECTED, DENIED_BY_RULE, NOBODY_TO_ASK]):
        Conversation(saved, str(name)).is_refused("npm install", how)
    Conversation(saved, "hook").is_denied("npm install", "another")
    Conversation(saved, "a").runs("npm install")
    assert repeated(run) == []
    Conversation(saved, "b").use("Bash", command="npm install").result("Exit code 1", True)
    [finding] = repeated(run)
    assert "broken 2 times" in finding["message"]
    assert finding["evidence"][-1] == "Not counted: 4 calls that did not get to run."


def test_without_a_stated_time_the_file_or_its_conversation_tells(store, run):
    store.memos({"pnpm.md": memo(LESSON, originSessionId="origin")})
    for name in "ab":
        Conversation(store, name, 2).runs("npm install")
    assert repeated(run) == []
    origin = Conversation(store, "origin", 5).runs("npm install").path
    os.utime(origin, (ago(4).timestamp(),) * 2)
    assert "broken 2 times" in repeated(run)[0]["message"]


def test_the_fixes_queue_and_then_install(broken, run):
    run("fix", "repeated", "pnpm.md", "--choice", "1")
    assert repeated(run)[0]["fixes"] == ["Install its rule"]
    run("fix", "repeated", "pnpm.md", "--choice", "1")
    assert len(run("hooks", "list", "--json").json["installed"]) == 1
    assert repeated(run) == []


def test_a_marked_memo_needs_no_rule(store, run):
    store.memos({"tone.md": memo("답변은 짧게 한다.")})
    assert repeated(run) == []
    run("repeat", "tone.md")
    assert "happened twice" in repeated(run)[0]["message"]


def test_only_changed_conversations_are_read_again(broken, monkeypatch):
    workspace, read, real = Workspace.open(broken.project), [], hits.conversation_events
    workspace.breaches()
    monkeypatch.setattr(hits, "conversation_events", lambda each: read.extend(each) or real(each))
    assert (workspace.breaches()["pnpm.md"].times, read) == (3, [])
    grown = Conversation(broken, "a").runs("npm install").path
    assert (workspace.breaches()["pnpm.md"].times, read) == (4, [grown])


def test_the_cache_holds_no_call_and_is_purged(broken):
    workspace = Workspace.open(broken.project)
    workspace.check()
    stored = workspace.cache.get("breaches")
    assert "npm i" not in str(stored)
    assert TOKEN[4:] not in str(stored)
    workspace.cache.put("breaches", stored | {"conversations": {"a": [1, {"k": [[]]}]}})
    assert workspace.breaches()["pnpm.md"].times == 3
    workspace.purge()
    assert workspace.cache.get("breaches") is None


def test_no_transcript_is_read_without_a_rule(store, monkeypatch):
    store.memos({"tone.md": memo("Keep answers short.")})
    Conversation(store, "a").runs("ls")
    monkeypatch.setattr(hits, "conversation_events", pytest.fail)
    assert Workspace.open(store.project).breaches() == {}
