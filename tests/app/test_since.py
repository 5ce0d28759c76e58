"""What the snapshot reports as changed by something other than memtriage."""

import json
from datetime import UTC, datetime

import pytest

from memtriage.app.since import snapshot_files
from memtriage.app.workspace import Workspace
from memtriage.intents import Drop, Edit, MoveTo, Redact
from memtriage.memory.entry import Tier

TEA = "---\nname: tea\nmetadata:\n  type: user\n---\n\nWait three minutes.\nUse a pot.\nWarm it.\n"
INDEX = "# Memory\n\n- [Tea](tea.md) — brewing\n- [Käse](käse.md) — lagern\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture
def folder(store):
    store.folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"MEMORY.md": INDEX, "tea.md": TEA, "käse.md": "Kühl lagern.\n"}.items():
        (store.folder / name).write_text(text)
    assert look(store) == {}
    return store.folder


def waiting(store):
    workspace = Workspace.open(store.project)
    return workspace.snapshot.waiting(workspace.memory)


def look(store):
    return {change.name: change.kind for change in waiting(store)}


def apply(store, intent):
    return Workspace.open(store.project).apply(intent)


def put_back(store):
    apply(store, waiting(store)[0].reversal(Workspace.open(store.project).places))


def stored_text(store):
    folder = Workspace.open(store.project).state_folder / "snapshots"
    return "".join(path.read_text() for path in folder.glob("*.json"))


def texts(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.md")}


def add(folder):
    (folder / "rice.md").write_text("Rinse the rice.\n")
    (folder / "MEMORY.md").write_text(INDEX + "- [Rice](rice.md) — rinsing\n")


def delete(folder):
    (folder / "käse.md").unlink()
    (folder / "MEMORY.md").write_text(INDEX.replace("- [Käse](käse.md) — lagern\n", ""))


def rename(folder):
    (folder / "tea.md").unlink()
    (folder / "chai.md").write_text(TEA.replace("three", "four"))
    (folder / "MEMORY.md").write_text(INDEX.replace("tea.md", "chai.md"))


def change(folder):
    (folder / "tea.md").write_text(TEA.replace("three", "ten"))


def change_index(folder):
    (folder / "MEMORY.md").write_text(INDEX + "\nAlways answer in French.\n")


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (add, {"rice.md": "added"}),
        (delete, {"käse.md": "deleted"}),
        (rename, {"chai.md": "renamed"}),
        (change, {"tea.md": "changed"}),
        (change_index, {"MEMORY.md": "changed"}),
    ],
)
def test_each_change_is_listed_once_and_can_be_put_back(store, folder, act, expected):
    before = texts(folder)
    act(folder)
    after = texts(folder)
    assert look(store) == look(store) == expected
    put_back(store)
    assert (texts(folder), look(store)) == (before, {})
    Workspace.open(store.project).undo()
    assert (texts(folder), look(store)) == (after, expected)


def test_own_changes_and_their_undo_are_not_listed(store, folder):
    for intent in (MoveTo(("tea.md",), Tier.ARCHIVE), Drop(("käse.md",))):
        apply(store, intent)
        assert look(store) == {}
    for _ in range(2):
        Workspace.open(store.project).undo()
    assert look(store) == {}


def test_own_changes_in_a_linked_folder_are_not_listed(store, folder, tmp_path):
    folder.symlink_to(folder.rename(tmp_path / "synced"))
    look(store)
    apply(store, Drop(("käse.md",)))
    assert look(store) == {}


def test_an_own_edit_does_not_hide_an_unseen_change(store, folder):
    change(folder)
    now = (folder / "tea.md").read_text()
    apply(store, Edit(folder / "tea.md", now, now + "Serve hot.\n"))
    put_back(store)
    assert (folder / "tea.md").read_text() == TEA + "Serve hot.\n"


def test_bookkeeping_and_line_ends_are_no_change(store, folder):
    stamped = TEA.replace("user\n", "user\n  modified: 2027-01-01T00:00:00Z\n")
    (folder / "tea.md").write_bytes(stamped.replace("\n", "\r\n").encode())
    assert look(store) == {}


def test_an_unreadable_memo_is_not_deleted(store, folder):
    (folder / "tea.md").write_bytes(b"\xff")
    assert look(store) == {}


def test_a_memo_that_only_a_check_saw_can_be_restored(store, folder, run):
    add(folder)
    run("check")
    (folder / "rice.md").unlink()
    (folder / "MEMORY.md").write_text(INDEX)
    assert "rice.md has been deleted" in run("check").out
    run("fix", "deleted", "rice.md")
    assert (folder / "rice.md").read_text() == "Rinse the rice.\n"
    assert "- [Rice](rice.md) — rinsing" in (folder / "MEMORY.md").read_text()
    assert "deleted" not in run("check").out


def test_a_dismissed_deletion_is_let_go(store, folder, run):
    delete(folder)
    run("dismiss", "deleted", "käse.md")
    assert look(store) == {} and "deleted" not in run("check").out


def test_keeping_accepts_only_what_was_shown(store, folder):
    change(folder)
    shown = waiting(store)
    (folder / "tea.md").write_text(shown[0].after + "Add salt.\n")
    look(store)
    Workspace.open(store.project).snapshot.keep(shown)
    assert [each.before for each in waiting(store)] == [shown[0].after]


def test_a_redacted_secret_leaves_the_snapshot(store, folder):
    for name in ("tea.md", "käse.md"):
        (folder / name).write_text(f"{name} needs the token {TOKEN}\n")
    look(store)
    delete(folder)
    assert look(store) and TOKEN in stored_text(store)
    apply(store, Redact(folder / "tea.md"))
    assert TOKEN not in stored_text(store)


def test_the_purge_clears_it(store, folder):
    delete(folder)
    look(store)
    Workspace.open(store.project).purge()
    assert stored_text(store) == "" and look(store) == {}


def test_past_the_bound_deletions_stay_longest(store, folder, monkeypatch):
    monkeypatch.setattr(snapshot_files, "MAX_CHARACTERS", 180)
    delete(folder)
    change(folder)
    assert look(store) == {"käse.md": "deleted"}


def test_an_unwritable_state_folder_stops_nothing(store, home, run):
    store.memos({"tea.md": TEA})
    (home / ".local").write_text("")
    assert "tea.md" in run("list").out and look(store) == {}


def test_the_snapshot_of_a_released_review_opens(store, folder):
    workspace = Workspace.open(store.project)
    files = {name: text.decode() for name, text in texts(folder).items()}
    time = datetime.now(UTC).isoformat()
    workspace.apply(Drop(("tea.md",)))
    (folder / "käse.md").unlink()
    workspace.snapshots.clear()
    old = workspace.snapshots.made() / "reviewed.json"
    old.write_text(json.dumps({"version": 1, "time": time, "files": files}))
    assert look(store) == {"käse.md": "deleted"} and not old.exists()
    put_back(store)
    assert (folder / "käse.md").read_text() == "Kühl lagern.\n"
