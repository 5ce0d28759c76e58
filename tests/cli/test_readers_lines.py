"""The reader's rule, names and descriptions are shown as its own, and can be edited."""

import shlex
import sys
from dataclasses import replace

import pytest

from driving import driving
from memtriage.base.errors import Refusal
from memtriage.intents import MoveTo
from memtriage.judge.reading import records
from memtriage.memory.entry import Tier
from second_round import SecondRound
from support import memo

STEPS = "".join(f"- Host {n} restarts on its own after a failure.\n" for n in range(12))
LESSONS = "".join(f"## Note {w}\n\nNever {w} on a Friday.\n\n" for w in ("ship", "tag", "merge"))
EDITOR = (
    "import sys, pathlib; old, new, name = sys.argv[1:]; path = pathlib.Path(name); "
    "path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))"
)


def with_rule(store):
    store.memos({"MEMORY.md": "- [CDN](cdn.md) — the cache\n", "cdn.md": memo("Purge the CDN.")})
    placement = records.Placement("Purge the CDN", "Others see it.", True, Tier.INDEX, "")
    round_ = SecondRound(store, {"cdn.md": records.EntryReading(placement=placement)})
    assert round_.answer(rules=[{"task": "t1", "line": "Purge after each Zebra release."}]) == []
    return round_


def with_name(store, files, task):
    name = {"task": task, "title": "Zebra notes", "description": "About the Zebra hosts"}
    assert SecondRound(store.memos(files)).answer(names=[name]) == []


@pytest.fixture(params=["move", "slim", "split"])
def command(request, store):
    if request.param == "move":
        with_rule(store)
        return "move", "cdn.md", "index"
    if request.param == "slim":
        with_name(store, {"MEMORY.md": f"# Memory\n\n## Misc\n\n{STEPS}"}, "t1")
        return ("slim",)
    with_name(store, {"lessons.md": f"# Lessons\n\n{LESSONS}"}, "t2")
    return "split", "lessons.md"


def test_the_output_says_and_shows_what_the_reader_wrote(store, run, command):
    lines = run(*command).out.splitlines()
    assert any("The reader wrote" in line and "Zebra" in line for line in lines)
    assert any(line.startswith("+") and "Zebra" in line for line in lines)
    assert "Zebra" in store.read("MEMORY.md")


def test_edit_replaces_the_readers_words_everywhere(store, run, command, monkeypatch):
    before = store.tree()
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", EDITOR, "Zebra", "얼룩말"]))
    ran = run(*command, "--edit")
    assert ran.code == 0
    assert "you edited" in ran.out
    assert "얼룩말" in store.read("MEMORY.md")
    for path in store.folder.glob("*.md"):
        assert "zebra" not in (path.name + store.read(path.name)).lower()
    run("undo")
    assert store.tree() == before


def test_without_the_readers_words_there_is_nothing_to_edit(shop, run):
    before = shop.tree()
    assert "no text to edit" in run("move", "cdn.md", "archive", "--edit").err
    assert shop.tree() == before


@pytest.mark.parametrize(
    ("edited", "cause"),
    [
        ("Purge it.", "Line 1 does not start with a label"),
        ("Rule 1: a\nRule 1: b", "Line 2 does not start with a label"),
        ("Rule 1:", "missing or empty"),
        ("Rule 1: Read @~/notes/private.md", "@import"),
        ("Rule 1: Use ghp_" + "a1B2c3D4e5F6" * 3, "secret"),
    ],
)
def test_an_unusable_edit_is_refused(store, edited, cause):
    with pytest.raises(Refusal, match=cause):
        with_rule(store).workspace.preview(MoveTo(("cdn.md",), Tier.INDEX, result=edited))


def test_an_edit_may_be_saved_with_crlf_and_a_bom(store):
    intent = MoveTo(("cdn.md",), Tier.INDEX)
    with_rule(store).apply(replace(intent, result="\ufeffRule 1: Purge: always.\r\n"))
    assert "- Purge: always. [CDN](cdn.md)" in store.read("MEMORY.md")


async def test_the_preview_in_the_app_edits_them(store):
    with_name(store, {"lessons.md": f"# Lessons\n\n{LESSONS}"}, "t2")
    async with driving(store) as app:
        await app.go_to("lessons.md")
        await app.press("B")
        assert "The reader wrote" in app.text
        await app.press("e", "down", "end", "space", "O", "K", "ctrl+s", "enter")
    assert store.memory().entry("zebra-notes-ok.md").description == "About the Zebra hosts"
