"""A secret is followed to wherever a copy of it stands."""

import pytest

from driving import driving
from memtriage.app.workspace import Workspace
from memtriage.changes.diff import diff
from memtriage.intents import Drop, Redact, Several
from support import memo, tree

VALUE = "Hv4nRt8Wc2Ls"
STAMP = "[2026-05-01 10:00] [NOTE]"
KEY_LINES = ["MIIE" + "q7Zr2LmV9tXc" * 5, "Jw5T" + "4NbKp8Ys3GdF" * 5]
KEY = "\n".join(["-----BEGIN PRIVATE " + "KEY-----", *KEY_LINES, "-----END PRIVATE " + "KEY-----"])


def holders(value, *folders):
    return [path.name for path, data in tree(*folders).items() if value.encode() in (data or b"")]


@pytest.fixture
def login(store):
    return store.memos(
        {
            "MEMORY.md": f"- [Login {VALUE}](login.md) — use {VALUE}\n"
            f"- [Deploy](deploy.md)\n- [Old](gone.md) — was {VALUE}\n",
            "login.md": memo(f"password: {VALUE}\n\nType {VALUE} twice.", f"Use {VALUE}"),
            "deploy.md": memo(f"# Deploy with {VALUE}\n\nAlways answer the prompt with {VALUE}."),
        }
    ).files(
        {
            "work/ship/log.md": f"{STAMP} Typed {VALUE}\n",
            "work/ship/task.md": f"# Ship\n\n## Goal\n\nReplace {VALUE}\n",
            "work/archive/old/context.md": f"Tried {VALUE}\n",
        }
    )


@pytest.mark.parametrize(
    "name",
    [
        "archive/t/log.md",
        "archive/t/task.md",
        "archive/t/context.md",
        "t/notes.md",
        "t/more/notes.md",
    ],
)
def test_every_markdown_file_of_a_task_is_searched_and_redacted(shop, run, name):
    folder = "work/archive/t" if "archive" in name else "work/t"
    shop.files({f"{folder}/task.md": "# T\n", f"work/{name}": f"{STAMP} See [x](gone.md)\n"})
    before = run("check", "--json").json["findings"]
    shop.files({f"work/{name}": f"{STAMP} See [x](gone.md), password: {VALUE}\n"})
    ran = run("check", "--json")
    found, *others = ran.json["findings"]
    assert (found["check"], found["entries"]) == ("secret", [folder, f"work/{name}"])
    assert others == before
    assert VALUE not in ran.out + run("fix", "secret", folder, "--dry-run").out
    assert run("fix", "secret", f"{folder}/").code == 0
    assert holders(VALUE, shop.project) == []
    is_logged = "[REDACTED]" in (shop.project / "work" / name).read_text()
    assert is_logged == name.endswith("log.md")
    assert run("check", "--json").json["findings"] == before
    assert "has no secret finding" in run("fix", "secret", folder).err


def test_a_folder_that_is_no_task_is_not_searched(shop, run):
    shop.files({"work/lib/README.md": f"pw: {VALUE}\n", "work/archive/a/b.md": f"pw: {VALUE}\n"})
    assert run("check", "--only", "secret").code == 0


@pytest.mark.parametrize("later", [0, 99, 100, 250])
def test_a_line_of_a_key_is_not_copied_out_of_the_log(shop, run, later):
    log = f"{STAMP} The key\n{KEY}\n" + f"{STAMP} Went on\n" * later
    shop.files({"work/s/log.md": log})
    before = shop.tree()
    for words in ("MIIE", "Jw5T"):
        assert run("work", "correct", "s", "oops", "--wrong", words).code != 0
        assert run("work", "lesson", "s", words, "--rule", "Do x when y").code != 0
    assert shop.tree() == before
    assert shop.memory().task("s").line_with("The key").words == "The key"


def test_a_tagged_line_hides_a_value_whose_label_is_on_another_line(store):
    log = f"{STAMP} pw: {VALUE}\n" + f"{STAMP} On\n" * 400 + f"[2026-05-02 10:00] [FAIL] {VALUE}\n"
    log = store.files({"work/s/log.md": log}).memory().task("s").log
    assert [line.words for line in (*log.last(1, "fail"), *log.last(1))] == ["••••••••"] * 2


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check --json",
        "list --json",
        "similar login.md",
        "work tail ship",
        "work resume ship",
        "fix secret login.md --dry-run",
        "fix dead-link MEMORY.md --dry-run --json",
        "move deploy.md archive --dry-run",
    ],
)
def test_a_value_is_masked_where_it_has_no_label(login, run, command):
    ran = run(*command.split())
    assert ran.out
    assert VALUE.lower() not in (ran.out + ran.err).lower()


def test_what_the_app_shows_holds_no_value(login):
    workspace = Workspace.open(login.project)
    shown = [(e.id, e.title, e.body, e.description) for e in workspace.memory.entries]
    evidence = [finding.evidence for finding in workspace.check(["secret", "dead-link"])]
    plan = workspace.preview(Drop(("deploy.md",)))
    changes = diff(plan, workspace.places, workspace.memory.secrets.values)
    assert VALUE.lower() not in repr([shown, evidence, changes]).lower()
    assert "also in MEMORY.md, line 1" in evidence[0]


def test_a_value_without_its_label_stays_out_of_the_repository(login, run):
    ran = run("move", "deploy.md", "rules", "--share")
    assert (ran.code, "holds a secret" in ran.err) == (2, True)


def test_slim_copies_no_value_into_a_name_or_a_pointer(login, run):
    index = f"## Entering {VALUE}\n\nType {VALUE} at the prompt.\n" + "Then wait.\n" * 20
    login.memos({"MEMORY.md": index})
    assert run("slim").code == 0
    [made] = {path.name for path in login.folder.glob("entering*")}
    assert VALUE.lower() not in made
    assert VALUE not in login.read(made).split("---")[1]
    assert VALUE not in login.read("MEMORY.md").partition("- [")[2]


async def test_no_screen_shows_a_value(login):
    async with driving(login) as app:
        await app.press("8")
        assert "Replace" in app.text
        assert VALUE not in app.text
        await app.go_to("deploy.md")
        await app.press("d")
        assert "-Always answer the prompt" in app.text
        assert VALUE not in app.text


def test_a_value_is_hidden_from_when_its_label_appears_until_it_goes(store):
    workspace = Workspace.open(store.memos({"a.md": f"Use {VALUE}\n", "b.md": "B\n"}).project)
    for text, is_shown in (("B\n", True), (f"pw: {VALUE}\n", False), ("No more\n", True)):
        (store.folder / "b.md").write_text(text)
        workspace.reload()
        assert (VALUE in workspace.memory.entry("a.md").body) == is_shown
        assert not workspace.reload()


def test_an_archived_pointer_is_kept_without_the_value(login, run):
    assert "held a secret" in run("move", "login.md", "archive").out
    assert "held a secret" not in run("move", "deploy.md", "archive").out
    assert holders(VALUE, login.folder / ".memtriage") == []
    assert "use REDACTED" in login.read(".memtriage/pointers.jsonl")


def test_the_fix_and_a_purge_leave_no_copy_and_undo_brings_all_back(login, run, home):
    before = login.tree()
    run("check")
    assert "MEMORY.md" in run("fix", "secret", "login.md").out
    assert run("check", "--only", "secret,log-rewritten").code == 0
    assert VALUE not in run("undo", "--dry-run").out
    run("undo")
    assert holders(VALUE, login.folder, login.project) == [
        path.name for path, data in before.items() if VALUE.encode() in (data or b"")
    ]
    run("fix", "secret", "login.md")
    run("history", "--purge")
    assert holders(VALUE, home) == []


def test_two_fixes_that_lead_to_one_log_both_redact_it(login, home):
    login.memos({"db.md": "pw: plum47tree\n"})
    login.files({"work/ship/log.md": f"{STAMP} Typed {VALUE} and plum47tree\n{STAMP} plum47tree\n"})
    fixes = tuple(Redact(login.folder / name) for name in ("login.md", "db.md"))
    Workspace.open(login.project).apply(Several(intents=fixes, summary="Redact both"))
    for value in (VALUE, "plum47tree"):
        assert holders(value, login.folder, login.project) == []
    assert (login.project / "work/ship/log.md").read_text().count("[REDACTED]") == 1


@pytest.mark.parametrize("value", ["marmalade", "web-shop", "fig9!"])
def test_a_password_that_may_be_a_word_stays_in_other_files(store, run, value):
    store.memos({"login.md": f"password: {value}\n", "other.md": f"About {value}\n"})
    assert run("fix", "secret", "login.md").code == 0
    assert holders(value, store.folder) == ["other.md"]
