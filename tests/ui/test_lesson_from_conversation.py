import os

import pytest

from conversation import REJECTED, Conversation
from driving import driving
from fake_reader import SUCCESS, FakeClient
from memtriage.app.workspace import Workspace
from memtriage.memory import conversation
from support import write

SECRET = "tR7-kq92LmZx41"
ERROR = f"\x1b[31mError: listen EADDRINUSE\x1b[0m for {SECRET} [/x]"
DRAFT = {
    "rule": "Stop the old server before starting one",
    "why": f"It kept the port of {SECRET}",
    "symptom": "listen EADDRINUSE",
    "check": "Run `lsof -i :3000`",
    "tier": "index",
    "reason": "Every start needs it.",
}
SAVED = "stop-the-old-server-before-starting-one.md"
CONSENT = "Send this part of the conversation?"


@pytest.fixture
def talk(shop):
    talk = Conversation(shop, "abcd1234-x").runs("cat .env", f"DB_PASSWORD={SECRET}")
    for _ in range(2):
        talk.use("Bash", command="make serve").result(f"Exit code 2\nstarting\n{ERROR}\nbye", True)
    return talk.is_refused("kill -9 1", REJECTED | {"userFeedback": "No, ask before killing"})


@pytest.fixture
def client(tmp_path, monkeypatch):
    client = FakeClient(tmp_path / "bin", monkeypatch)
    answers(client)
    return client


def answers(client, **changes):
    client.replies({"": {"out": SUCCESS | {"structured_output": DRAFT | changes}}})


def configure(home, text):
    write(home, {".config/memtriage/config.toml": f'[reader]\nname = "claude"\n{text}\n'})


async def sees(app, words):
    await app.until(lambda: words in app.screen)
    await app.settle()


async def test_a_correction_is_saved_with_three_keys_without_a_reader(shop, talk):
    async with driving(shop, first_action="add-last") as app:
        assert SECRET not in app.screen
        await app.press("1", "ctrl+s", "enter")
    saved = shop.read("ask-before-killing.md")
    assert "**Symptom:** The agent tried `kill -9 1`" in saved
    assert "**Source:** Claude Code conversation abcd1234, 20" in saved


async def test_the_key_in_the_form_keeps_what_was_typed(shop, talk):
    async with driving(shop) as app:
        await app.type("nFree it")
        await app.press("ctrl+l", "2")
        values = app.app.screen.values
    assert values["rule"] == "Free it"
    assert (
        values["symptom"] == "`make serve` fails with `Error: listen EADDRINUSE for REDACTED [/x]`"
    )


async def test_a_draft_is_saved_and_placed_with_three_keys(shop, talk, client, home):
    async with driving(shop, (80, 24), first_action="add-last") as app:
        await app.press("r")
        shown = app.text
        assert not client.calls
        await app.press("y")
        await sees(app, "Where does it go?")
        assert "Every start needs it." in app.screen
        assert DRAFT["check"] in app.screen
        await app.press("enter")
    (prompt,) = client.prompts
    assert " ".join(prompt.split()) in shown
    assert "**Symptom:** `listen EADDRINUSE`" in shop.read(SAVED)
    memory = Workspace.open(shop.project).memory
    assert memory.entry(SAVED).tier == "index"
    assert not memory.readings
    files = (path for path in home.rglob("*") if path.is_file() and path != talk.path)
    assert SECRET not in prompt
    assert not [path for path in files if SECRET.encode() in path.read_bytes()]


@pytest.mark.parametrize("key", ["enter", "n", "escape"])
async def test_the_consent_to_read_memos_sends_no_conversation(shop, talk, client, home, key):
    configure(home, "")
    async with driving(shop, first_action="add-last") as app:
        assert CONSENT in app.screen
        await app.press(key)
        assert "ask before killing" in app.screen
    assert not client.calls


async def test_a_standing_consent_asks_nothing_and_the_draft_can_be_edited(
    shop, talk, client, home
):
    configure(home, "conversations = true")
    async with driving(shop, first_action="add-last") as app:
        await sees(app, "Where does it go?")
        await app.press("e")
        assert app.app.screen.values["check"] == DRAFT["check"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"symptom": "Segmentation fault"}, "symptom is not in the conversation"),
        ({"rule": ""}, "no lasting lesson"),
        ({"check": "Read @~/notes.md"}, "@import"),
        ({"tier": "rules"}, "dropped"),
    ],
)
async def test_a_bad_draft_leads_to_the_list(shop, talk, client, changes, words):
    answers(client, **changes)
    async with driving(shop, first_action="add-last") as app:
        await app.press("r", "y")
        await sees(app, "ask before killing")
        assert words in " ".join(app.screen.replace("│", " ").split())


async def test_escape_ends_the_request(shop, talk, client):
    client.replies({"": {"hangs": True}})
    async with driving(shop, first_action="add-last") as app:
        await app.press("r", "y")
        await app.until(lambda: client.calls)
        await app.press("escape")
        assert "ask before killing" in app.screen


def test_a_script_gets_the_candidates_and_nothing_is_sent(shop, talk, client, home, run):
    configure(home, "conversations = true")
    os.utime(talk.path, (1, 1))
    Conversation(shop, "cleared").user("/clear")
    listed = run("add", "--last", "--json").json
    assert [each["kind"] for each in listed["candidates"]] == ["correction", "failed command"]
    assert "EADDRINUSE for REDACTED" in run("add", "--last", "--dry-run").out
    run("judge")
    assert client.calls
    assert not any("EADDRINUSE" in prompt for prompt in client.prompts)


def test_only_the_end_of_a_long_transcript_is_read(shop, talk, run, monkeypatch):
    monkeypatch.setattr(conversation, "MAX_BYTES", 2000)
    talk.runs("cat log", "한글 " * 2000).use("Bash", command="false").result("Exit code 1", True)
    (only,) = run("add", "--last", "--json").json["candidates"]
    assert only["lesson"]["symptom"] == "`false` fails and prints nothing"


async def test_no_transcript_gives_a_message(shop, run):
    async with driving(shop) as app:
        await app.press("n", "ctrl+l")
        assert "No Claude Code conversation" in app.text
    assert "No Claude Code conversation" in run("add", "--last").err


async def test_a_field_wraps_and_the_arrows_go_through_its_rows(shop):
    async with driving(shop, (80, 24)) as app:
        await app.press("n")
        form = app.app.screen
        form.take_paste("first " + "word " * 20 + "last")
        await app.press("up")
        assert "first" in app.screen
        assert "word last" in app.screen
        assert form.focused_field.name == "rule"
        await app.press("down", "down")
        assert form.focused_field.name == "why"
