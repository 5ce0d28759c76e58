"""What the gates do, whichever planner or screen the text comes from."""

import json

import pytest

from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.gates.leaks import without_leaks
from memtriage.changes.plan import Append, Move, Plan, Write
from memtriage.cli import output
from memtriage.memory.entry import Tier
from memtriage.secrets import MASK, StoreSecrets
from memtriage.ui.styling import text as styling
from memtriage.work import secret_search

VALUE = "Tür!kettle-2291"
LINE = f"Type {VALUE}\n"


@pytest.fixture
def login(store):
    return store.memos({"login.md": f"Passwort: {VALUE}\n", "use.md": LINE})


def gated(store, *steps):
    return without_leaks(Plan(LINE, steps, (LINE,)), intents.Slim(), store.memory())


@pytest.mark.parametrize(
    "intent",
    [
        intents.AddLesson(f"{'Log in ' * 11}with {VALUE}"),
        intents.AddConditions("use.md", when=VALUE),
        intents.StartTask("ship", "Ship it", (f"{VALUE} works",)),
        intents.Several((intents.MoveTo(("use.md",), Tier.INDEX, rule=VALUE),), "Move"),
        intents.RecordRepeat("use.md", "pw: plum47tree"),
    ],
)
def test_typed_text_with_a_secret_is_refused(login, intent):
    with pytest.raises(Refusal, match="Say where it is kept"):
        Workspace.open(login.project).preview(intent)


def test_a_secret_may_move_in_private_memory_but_the_summary_does_not_quote_it(login):
    steps = Write(login.folder / "use.md", LINE, ""), Write(login.folder / "new.md", None, LINE)
    assert gated(login, *steps) == Plan("Type REDACTED\n", steps, ("Type REDACTED\n",))


def test_a_copy_a_shared_file_a_state_file_a_log_and_a_name_are_refused(login):
    use = login.folder / "use.md"
    for steps in (
        [Write(login.folder / "new.md", None, LINE)],
        [Write(use, LINE, LINE * 2)],
        [Move(use, login.project / "CLAUDE.md", LINE)],
        [Write(use, LINE, None), Write(login.folder / ".memtriage/a.jsonl", None, LINE)],
        [Append(login.project / "work/a/log.md", "NOTE", LINE)],
        [Write(login.folder / "use-tür-kettle-2291" / "a.md", None, "Clean\n")],
    ):
        with pytest.raises(Refusal, match="a secret"):
            gated(login, *steps)


def test_the_users_own_edit_is_saved_as_typed(login):
    edit = intents.Edit(login.folder / "use.md", LINE, LINE * 2)
    Workspace.open(login.project).apply(intents.Several((edit,), "Edit"))
    assert login.read("use.md") == LINE * 2


def test_the_printer_masks_text_json_and_errors(login, capsys):
    output.open_with_masking(login.project)
    text, masked = f"{VALUE} pw: plum47", f"{MASK} pw: {MASK}"
    output.say((text, "bold"))
    output.print_json({text: [text]})
    line, data = capsys.readouterr().out.splitlines()
    assert (line, json.loads(data)) == (masked, {masked: [masked]})
    assert output.refusal_text(Refusal(text)) == masked


def test_the_text_builder_masks(monkeypatch):
    monkeypatch.setattr(styling, "_secrets", lambda: StoreSecrets(frozenset([VALUE])))
    assert styling.styled(VALUE, (" pw: plum47", "muted")).plain == f"{MASK} pw: {MASK}"


def test_a_long_log_is_searched_whole_and_then_only_where_it_may_hold_a_secret(store, monkeypatch):
    monkeypatch.setattr(secret_search, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(secret_search, "OVERLAP_BYTES", 100)
    later = "".join(f"Step {number}\n" for number in range(2000))
    store.memos({"use.md": LINE}).files({"work/a/log.md": f"{'x' * 992} pw: {VALUE}\n{later}"})
    assert VALUE not in Workspace.open(store.project).memory.entry("use.md").body
    searched, search = [], secret_search.values_of
    monkeypatch.setattr(
        secret_search, "values_of", lambda text: searched.append(text) or search(text)
    )
    assert VALUE not in Workspace.open(store.project).memory.entry("use.md").body
    assert not any("Step 1000\n" in text for text in searched)


def test_a_note_that_is_not_utf8_is_searched(store, run):
    store.memos({"use.md": "Type plum47tree\n"}).files({"work/a/task.md": "# A\n"})
    (store.project / "work/a/notes.md").write_bytes("Café pw: plum47tree\n".encode("latin-1"))
    assert "notes.md" in run("check", "--only", "secret").out
    assert "plum47tree" not in run("list").out


@pytest.mark.parametrize("value", ["ISO-27001", "eu-west-2", "Keycloak-24.0"])
def test_a_value_that_may_be_a_name_stays_in_other_files(store, run, value):
    store.memos({"login.md": f"password: {value}\n", "other.md": f"About {value}\n"})
    run("fix", "secret", "login.md")
    assert store.read("other.md") == f"About {value}\n"


def test_the_kept_copy_of_a_log_is_masked_and_is_no_rewrite_when_the_label_goes(login, run, home):
    login.files({"work/a/log.md": f"[2026-05-01 10:00] [NOTE] {LINE}"})
    assert run("check", "--only", "log-rewritten").code == 0
    [copy] = home.rglob("*-lines.json")
    assert f"Type {MASK}" in json.loads(copy.read_text())["text"]
    (login.folder / "login.md").unlink()
    assert run("check", "--only", "log-rewritten", "--json").json["findings"] == []
