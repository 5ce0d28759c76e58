import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memtriage.base.errors import MovedOn, Refusal
from memtriage.changes.plan import Move, Plan, Write
from memtriage.journal import nodes
from memtriage.journal.journal import Journal
from memtriage.journal.nodes import Conflict


def change(journal, *steps):
    return journal.apply(Plan("Change", steps))


def append(path, text):
    with path.open("ab") as file:
        file.write(text.encode())


def test_apply_undo_and_redo_across_restarts(state, store, plan, snapshot):
    before, modified = snapshot(store), (store / "a.md").stat().st_mtime_ns
    record = Journal(state).apply(plan)
    after = snapshot(store)
    assert (record.number, record.kind, record.notes) == (1, "change", ("A note.",))
    assert after["MEMORY.md"][1] == "\ufeff# Index\r\n- [B](b.md)".encode()
    assert after["new/c.md"] == (before["b.md"][0], b"c\n")
    for name in ("work", "work/empty", "work/data.bin"):
        assert after[f"archive/{name}"] == before[name]
    assert (store / "archive/deep/a.md").stat().st_mtime_ns == modified
    assert sorted(os.listdir(store)) == ["MEMORY.md", "archive", "new"]
    assert state.stat().st_mode & 0o777 == 0o700
    for _ in range(2):
        Journal(state).undo()
        assert snapshot(store) == before
        Journal(state).redo()
        assert snapshot(store) == after


def test_looking_creates_nothing(journal, state):
    assert journal.history() == journal.recover() == []
    journal.purge()
    for call in (journal.undo, journal.redo, journal.preview_undo, lambda: journal.undo(skip=True)):
        with pytest.raises(Refusal, match="nothing to"):
            call()
    assert not state.parent.exists()


def test_previews_are_plans_that_do_the_same(journal, store, plan, tmp_path, snapshot):
    def texts():
        return {name: content for name, (_, content) in snapshot(store).items() if content}

    before = texts()
    journal.apply(plan)
    after = texts()
    other = Journal(tmp_path / "other")
    other.apply(journal.preview_undo())
    assert texts() == before
    other.undo()
    journal.undo()
    other.apply(journal.preview_redo())
    assert texts() == after


def test_history_and_a_new_change_clears_redo(journal, store):
    change(journal, Write(store / "a.md", "a\n", "1\n"))
    journal.undo()
    change(journal, Write(store / "a.md", "a\n", "2\n"))
    assert [(r.number, r.kind, r.undone, r.paths) for r in journal.history()] == [
        (3, "change", False, (store / "a.md",)),
        (2, "undo", False, (store / "a.md",)),
        (1, "change", True, (store / "a.md",)),
    ]
    with pytest.raises(Refusal, match="nothing to redo"):
        journal.redo()


@pytest.mark.parametrize("name", ["a.md", "b.md", "MEMORY.md", "new/c.md", "archive/work"])
def test_a_file_that_moved_on_stops_the_whole_plan(journal, store, plan, snapshot, name):
    (store / name).parent.mkdir(exist_ok=True)
    append(store / name, "agent\n")
    before = snapshot(store)
    with pytest.raises(MovedOn, match=Path(name).name):
        journal.apply(plan)
    assert (snapshot(store), journal.history()) == (before, [])


def test_steps_see_the_steps_before_them(journal, store, snapshot):
    before = snapshot(store)
    a, moved = store / "a.md", store / "x/a.md"
    change(journal, Move(a, moved), Write(moved, "a\n", "A\n"), Write(a, None, "stub\n"))
    assert (a.read_text(), moved.read_text()) == ("stub\n", "A\n")
    journal.undo()
    assert snapshot(store) == before


def test_symlinks_are_written_through_moved_and_restored(journal, store, snapshot):
    (store / "link.md").symlink_to("./b.md")
    (store / "work/out.md").symlink_to("../a.md")
    (store / "work/in.bin").symlink_to("data.bin")
    before = snapshot(store)
    change(journal, Write(store / "link.md", "b\n", "B\n"))
    assert snapshot(store) == {**before, "b.md": (before["b.md"][0], b"B\n")}
    change(
        journal,
        Move(store / "link.md", store / "x/l.md", "B\n"),
        Move(store / "work", store / "x/w"),
    )
    assert (store / "x/l.md").resolve() == store / "b.md"
    assert (store / "x/w/out.md").resolve() == store / "a.md"
    assert os.readlink(store / "x/w/in.bin") == "data.bin"
    change(journal, Write(store / "x/l.md", "B\n", None))
    assert (store / "b.md").exists() and not (store / "x/l.md").is_symlink()
    for _ in range(3):
        journal.undo()
    assert snapshot(store) == before


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="needs a second file system")
def test_a_folder_moves_across_file_systems(journal, store, snapshot):
    before, work = snapshot(store), snapshot(store / "work")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        change(journal, Move(store / "work", Path(other, "work")))
        assert snapshot(Path(other, "work")) == work and not (store / "work").exists()
        journal.undo()
        assert (snapshot(store), os.listdir(other)) == (before, [])


def test_odd_files_are_refused_by_name(journal, store, monkeypatch):
    os.mkfifo(store / "pipe")
    (store / "loop").symlink_to("loop")
    monkeypatch.setattr(nodes, "MAX_CHANGE_BYTES", 10)
    for step, cause in [
        (Write(store / "pipe", "", "x"), "is a pipe"),
        (Write(store / "loop", None, "x"), "loop of symlinks"),
        (Write(store / "a.md/x", None, "x"), "not a folder"),
        (Write(store / "x", None, "\ud800"), "not valid Unicode"),
        (Move(store / "work", store / "work/in"), "into itself"),
        (Move(store / "MEMORY.md", store / "x"), "past the limit"),
    ]:
        with pytest.raises(Refusal, match=cause):
            change(journal, step)


@pytest.mark.parametrize(
    ("before", "after", "appended", "undone"),
    [
        ("a\nb\n", "a\n", "c\n", "a\nb\nc\n"),
        ("a\nb", "a", "\nc\n", "a\nb\nc\n"),
        ("a", "a\nb", "c\n", "a\nc\n"),
        (None, "a\n", "c\n", "c\n"),
        (None, "a", "c\n", "c\n"),
    ],
)
def test_undo_keeps_an_appended_line(journal, tmp_path, before, after, appended, undone):
    index = tmp_path / "MEMORY.md"
    if before:
        index.write_text(before)
    change(journal, Write(index, before, after))
    append(index, appended)
    assert "meanwhile" in journal.undo().notes[0]
    assert index.read_text() == undone
    journal.redo()
    assert index.read_text() == after + appended


def test_undo_keeps_edits_of_moved_files_and_new_neighbours(journal, store, plan):
    journal.apply(plan)
    append(store / "archive/deep/a.md", "more\n")
    append(store / "archive/work/log.md", "log\n")
    append(store / "new/d.md", "d\n")
    journal.undo()
    assert (store / "a.md").read_text() == "a\nmore\n"
    assert (store / "work/log.md").read_text() == "log\n"
    assert os.listdir(store / "new") == ["d.md"] and not (store / "archive").exists()


@pytest.mark.parametrize("name", ["a.md", "b.md", "new/c.md"])
def test_a_conflict_is_named_and_can_be_skipped(journal, store, plan, snapshot, name):
    change(journal, Write(store / "older.md", None, "older\n"))
    journal.apply(plan)
    (store / name).write_text("the agent's\n")
    before = snapshot(store)
    for call in (journal.preview_undo, journal.undo):
        with pytest.raises(Conflict, match=f"{name}.*--skip"):
            call()
    assert journal.undo(skip=True).summary == "Skipped: Tidy"
    assert snapshot(store) == before
    journal.undo()
    assert snapshot(store) == {key: value for key, value in before.items() if key != "older.md"}


names = st.sampled_from(["a.md", "b.md", "d/a.md", "d/e/메모.md", "f/a.md", "link.md"])
texts = st.none() | st.text("ab \r\n\ufeff한", max_size=8)
steps = st.tuples(names, texts) | st.tuples(st.tuples(names | st.just("d"), names | st.just("f")))


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(steps, min_size=1, max_size=3), max_size=8))
def test_as_many_undos_restore_every_byte(tmp_path, snapshot, changes):
    def make(what, text=None):
        if isinstance(what, tuple):
            return Move(root / what[0], root / what[1])
        path = root / what
        return Write(path, path.read_bytes().decode() if path.is_file() else None, text)

    root = Path(tempfile.mkdtemp(dir=tmp_path), "store")
    (root / "d").mkdir(parents=True)
    (root / "a.md").write_bytes(b"a\r\nb")
    (root / "a.md").chmod(0o604)
    (root / "d/a.md").write_bytes(b"d\n")
    (root / "link.md").symlink_to("./d/a.md")
    journal, states = Journal(root.with_name("state")), [snapshot(root)]
    for wishes in changes:
        try:
            change(journal, *(make(*wish) for wish in wishes))
        except Refusal:
            assert snapshot(root) == states[-1]
        else:
            states.append(snapshot(root))
    for state in reversed(states[:-1]):
        journal.undo()
        assert snapshot(root) == state
    for state in states[1:]:
        journal.redo()
        assert snapshot(root) == state
