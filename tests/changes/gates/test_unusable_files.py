import pytest

from memtriage.app.workspace import Workspace
from memtriage.intents import Edit
from support import memo, write

CONFLICT = "<<<<<<< HEAD\n- 포트는 80\n=======\n- 포트는 81\n>>>>>>> 가지\n"


def reported(run, check):
    return [f["entries"] for f in run("check", "--only", check, "--json").json["findings"]]


@pytest.mark.parametrize(
    "text",
    [
        CONFLICT,
        "\ufeff" + CONFLICT.replace("\n", "\r\n"),
        "Half done.\n>>>>>>> topic",
        CONFLICT * 2,
    ],
)
def test_a_conflict_is_reported_and_left_alone(shop, run, text):
    before = shop.memos({"ports.md": text}).tree()
    assert reported(run, "conflict-markers") == [["ports.md"]]
    for words in (["move", "ports.md", "archive"], ["merge", "cdn.md", "ports.md"]):
        assert "merge conflict" in run(*words).err
    assert shop.tree() == before
    assert run("move", "cdn.md", "archive").code == 0


@pytest.mark.parametrize(
    "text",
    [f"```\n{CONFLICT}```\n", f"~~~diff\n{CONFLICT}~~~\n", "Title\n=======\n", "`<<<<<<< x`"],
)
def test_an_example_or_a_heading_is_no_conflict(shop, run, text):
    shop.memos({"git.md": text})
    assert reported(run, "conflict-markers") == []


def test_an_edit_resolves_it(shop):
    shop.memos({"ports.md": CONFLICT})
    Workspace.open(shop.project).apply(Edit(shop.folder / "ports.md", CONFLICT, "- 포트는 81\n"))
    assert shop.read("ports.md") == "- 포트는 81\n"


@pytest.mark.parametrize("encoding", ["utf-16", "cp949"])
def test_an_unreadable_index_is_named_as_the_cause(shop, run, encoding):
    write(shop.folder, {"MEMORY.md": shop.read("MEMORY.md").replace("—", "-").encode(encoding)})
    before = shop.tree()
    assert "MEMORY.md cannot be read" in run("list").out
    assert reported(run, "unreachable") == []
    for words in (
        ["slim"],
        ["drop", "cdn.md"],
        ["merge", "cdn.md", "pnpm.md"],
        *(["move", "cdn.md", tier, "--share"] for tier in ("archive", "index", "rules")),
    ):
        assert "MEMORY.md cannot be read" in run(*words).err, words
    assert shop.tree() == before


def test_a_link_in_an_unreadable_memo_holds_only_its_own_target(shop, run):
    shop.memos({"list.md": memo("- [CDN](cdn.md)").encode("utf-16")})
    assert "list.md cannot be read" in run("move", "cdn.md", "archive").err
    assert run("move", "pnpm.md", "archive").code == 0


@pytest.mark.parametrize("name", ["task.md", "context.md"])
def test_an_unreadable_file_of_a_task_is_not_shown_as_empty(shop, run, name):
    run("work", "new", "t", "--goal", "g")
    shop.files({f"work/t/{name}": b"## Blocked\n- caf\xe9\n"})
    for words in (["resume", "t"], ["list"]):
        assert f"{name} cannot be read: it is not UTF-8" in run("work", *words).out


@pytest.mark.parametrize("name", ["t/notes.md", "archive/old/task.md", "archive/old/log.md"])
def test_a_note_that_could_not_be_searched_is_reported(shop, run, name):
    run("work", "new", "t", "--goal", "g")
    shop.files({f"work/{name}": "password: Zq7!plum-4431\n".encode("utf-16")})
    assert reported(run, "unreadable") == [[f"work/{name}"]]
