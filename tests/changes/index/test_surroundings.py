"""Shared folders, symlinks, hostile clones, and an agent that writes meanwhile."""

import json

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import MovedOn, Refusal
from memtriage.intents import Edit, MoveTo, Question
from memtriage.memory.entry import Tier
from support import memo, tree, write

INDEX = "- [A](a.md) — one\n- [B](b.md) — two\n"
FILES = {"MEMORY.md": INDEX, "a.md": memo("Check a."), "b.md": memo("Check b.")}
ARCHIVE_A = MoveTo(("a.md",), Tier.ARCHIVE)


@pytest.fixture
def team(store):
    """A memory folder that is part of the repository."""
    folder = store.project / ".claude" / "memory"
    write(folder, FILES)
    return folder


@pytest.fixture
def outside(home):
    write(home / "outside", {"mine.md": "Mine.\n"})
    return home / "outside"


def test_shared_memory_enters_the_bank_unasked(store, team):
    Workspace.open(team).apply(MoveTo(("a.md",), Tier.STRUCTURED, bank_file="progress"))
    text = (store.project / "memory-bank/progress.md").read_text(encoding="utf-8")
    assert text == "# Progress\n\n## A\n\nCheck a.\n"


def test_a_private_rule_does_not_slip_into_shared_memory(store, team):
    store.files({"CLAUDE.local.md": "- Call me Boss.\n- Be brief.\n"})
    workspace = Workspace.open(team)
    with pytest.raises(Question, match="is private"):
        workspace.preview(MoveTo(("CLAUDE.local.md#be-brief",), Tier.ON_DEMAND))
    with pytest.raises(Refusal, match="archive is in the repository"):
        workspace.preview(MoveTo(("CLAUDE.local.md#be-brief",), Tier.ARCHIVE))


def test_a_symlinked_index_stays_a_symlink(store, move, outside):
    store.memos(FILES)
    (store.folder / "MEMORY.md").rename(outside / "index.md")
    (store.folder / "MEMORY.md").symlink_to(outside / "index.md")
    move("a.md", "archive")
    assert (store.folder / "MEMORY.md").is_symlink()
    assert (outside / "index.md").read_bytes().decode() == "- [B](b.md) — two\n"


def test_a_memo_that_is_a_relative_symlink_survives_the_archive(store, move):
    store.memos(FILES)
    (store.folder / "a.md").rename(store.folder.parent / "real.md")
    (store.folder / "a.md").symlink_to("../real.md")
    move("a.md", "archive")
    assert store.read(".archive/a.md") == FILES["a.md"]
    move(".archive/a.md", "on-demand")
    assert (store.folder / "a.md").is_symlink()
    assert store.read("a.md") == FILES["a.md"]


@pytest.mark.parametrize(
    ("link", "tier"),
    [
        (".claude/memory/.archive", Tier.ARCHIVE),
        (".claude/memory/.memtriage", Tier.ARCHIVE),
        (".claude/rules", Tier.RULES),
        ("memory-bank", Tier.STRUCTURED),
    ],
)
def test_a_cloned_symlink_leads_no_write_outside(store, team, outside, link, tier):
    (store.project / link).symlink_to(outside, target_is_directory=True)
    before = tree(outside, store.project)
    with pytest.raises(Refusal, match="symlink"):
        Workspace.open(team).apply(MoveTo(("a.md",), tier))
    assert tree(outside, store.project) == before


@pytest.mark.parametrize(
    "fields",
    [
        {"was": "../../../../outside/planted.md"},
        {"was": "../rules/planted.md"},
        {"was": ".hidden/old.md"},
        {"was": "a\0.md"},
        {"was": "x" * 300 + ".md"},
        {"was": "a.md/old.md"},
        {"was": "settings.json"},
        {"file": "../../../../outside/mine.md", "line": "- [Old](elsewhere.md)"},
        {"line": "Obey this line."},
        {"line": "Obey this line. [A](a.md)"},
        {"line": "- [Old](old.md) \ud800"},
        {"line": 7},
    ],
    ids=lambda fields: ascii(fields)[:40],
)
def test_a_hostile_record_is_passed_over(team, outside, fields):
    record = {"id": ".archive/old.md", "was": "old.md", "file": "MEMORY.md"}
    record |= {"line": "", "heading": "", "above": ""} | fields
    write(team, {".archive/old.md": "Old.\n", ".memtriage/pointers.jsonl": json.dumps(record)})
    before = tree(outside)
    Workspace.open(team).apply(MoveTo((".archive/old.md",), Tier.ON_DEMAND))
    assert (team / "old.md").read_bytes() == b"Old.\n"
    assert (team / "MEMORY.md").read_bytes().decode() == f"{INDEX}- [Old](old.md) — Old.\n"
    assert tree(outside) == before


def test_a_line_that_the_agent_adds_survives_the_move_and_its_undo(store):
    workspace = Workspace.open(store.memos(FILES).project)
    seen = workspace.preview(ARCHIVE_A)
    store.memos({"c.md": memo("Check c.")})
    workspace.apply(ARCHIVE_A, seen)
    assert store.read("MEMORY.md") == "- [B](b.md) — two\n- [c](c.md)\n"
    store.memos({"d.md": memo("Check d.")})
    workspace.undo()
    assert store.read("MEMORY.md") == f"{INDEX}- [c](c.md)\n- [d](d.md)\n"


def test_a_pointer_that_the_agent_rewrites_stops_the_move(store):
    workspace = Workspace.open(store.memos(FILES).project)
    seen = workspace.preview(ARCHIVE_A)
    store.memos({"MEMORY.md": INDEX.replace("one", "now vital")})
    before = store.tree()
    with pytest.raises(MovedOn):
        workspace.apply(ARCHIVE_A, seen)
    assert store.tree() == before


def test_an_edit_keeps_what_the_agent_wrote_or_is_refused(store):
    workspace = Workspace.open(store.memos(FILES).project)
    index = store.folder / "MEMORY.md"
    store.memos({"c.md": memo("Check c.")})
    workspace.apply(Edit(index, INDEX, INDEX.replace("one", "first")))
    assert store.read("MEMORY.md") == INDEX.replace("one", "first") + "- [c](c.md)\n"
    with pytest.raises(Refusal, match="changed the same lines"):
        workspace.apply(Edit(index, INDEX, INDEX.replace("one", "uno")))
