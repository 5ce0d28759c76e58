import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from memtriage.base.errors import MovedOn, Refusal
from memtriage.changes.plan import Move, Plan, Write
from memtriage.journal import history, nodes, renaming
from memtriage.journal import journal as journal_module
from support import exit_code, start_script

KILLED = 9
# Dies just before its nth call that changes the disk, or halfway through writing a file.
VICTIM = """
import os
from memtriage.journal.journal import Journal
def fatal(real):
    def call(*args, **options):
        global left
        left -= 1
        if left < 0:
            if real.__name__ == "fsync":
                os.ftruncate(args[0], 1)
            os._exit(9)
        return real(*args, **options)
    return call
for name in ("replace", "link", "unlink", "mkdir", "rmdir"):
    setattr(os, name, fatal(getattr(os, name)))
sync, fatal_sync = os.fsync, fatal(os.fsync)
os.fsync = lambda fd: (fatal_sync if os.fstat(fd).st_mode & 0o100000 else sync)(fd)
Journal(state).apply(plan) if plan else Journal(state).recover()
"""
COUNTER = """
import sys
from pathlib import Path
from memtriage.base.errors import MovedOn
from memtriage.journal.journal import Journal
from memtriage.changes.plan import Move, Plan, Write
state, path, done = Path(sys.argv[1]), Path(sys.argv[2]), 0
while done < 20:
    text = path.read_text()
    try:
        Journal(state).apply(Plan("Count", (Write(path, text, text + "x"),)))
        done += 1
    except MovedOn:
        pass
"""


def is_killed(state, plan, step):
    code = exit_code(start_script(VICTIM, state=state, plan=plan, left=step))
    assert code in (0, KILLED)
    return code == KILLED


def kill_after_the_index_is_swapped(state, store, plan, journal):
    index = (store / "MEMORY.md").read_bytes()
    for step in itertools.count(15):
        assert is_killed(state, plan, step)
        if (store / "MEMORY.md").read_bytes() != index:
            return
        journal.recover()


def edit(journal, path, text):
    return journal.apply(Plan(f"Write {text}", (Write(path, path.read_text(), text),)))


def strays(state):
    return [name for name in os.listdir(state) if name != "lock" and not name.endswith(".jsonl")]


def test_a_kill_at_every_step(journal, state, store, plan, snapshot):
    before = snapshot(store)
    journal.apply(plan)
    after = snapshot(store)
    journal.undo()
    told = set()
    for step in itertools.count():
        entries = len(journal.history())
        if not is_killed(state, plan, step):
            break
        told.update(journal.recover())
        assert (strays(state), journal.recover()) == ([], [])
        if len(journal.history()) > entries:
            assert snapshot(store) == after
            journal.undo()
        assert snapshot(store) == before
    assert told == {
        "“Tidy” was interrupted and has been rolled back.",
        "“Tidy” was interrupted and has been finished.",
    }


def test_recovery_keeps_later_writes_and_can_itself_be_killed(
    journal, state, store, plan, snapshot, tmp_path
):
    before = snapshot(store)
    kill_after_the_index_is_swapped(state, store, plan, journal)
    with (store / "MEMORY.md").open("ab") as index:
        index.write(b"\r\n- agent\r\n")
    mode, text = before["MEMORY.md"]
    for folder in (store, state):
        shutil.copytree(folder, tmp_path / "saved" / folder.name)
    for step in itertools.count():
        killed = is_killed(state, None, step)
        journal.recover()
        assert snapshot(store) == {**before, "MEMORY.md": (mode, text + b"\r\n- agent\r\n")}
        assert strays(state) == []
        if not killed:
            break
        for folder in (store, state):
            shutil.copytree(tmp_path / "saved" / folder.name, folder, dirs_exist_ok=True)
    assert step > 5


def test_recovery_rescues_a_text_that_it_cannot_merge(journal, state, store, plan):
    index = (store / "MEMORY.md").read_bytes()
    kill_after_the_index_is_swapped(state, store, plan, journal)
    (store / "MEMORY.md").unlink()
    sentences = journal.recover()
    [copy] = (state / "rescued").iterdir()
    assert copy.read_bytes() == index and str(copy) in sentences[1]
    journal.purge()
    assert not copy.exists()


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize(("call", "lasts"), [("fsync", True), ("mkdir", True), ("replace", False)])
def test_a_disk_error_at_every_step(journal, state, store, plan, snapshot, code, call, lasts):
    before, real = snapshot(store), getattr(os, call)
    state.mkdir(parents=True)

    def failing(*args, **options):
        count = next(calls)
        if count == step or (lasts and count > step):
            raise OSError(code, os.strerror(code))
        return real(*args, **options)

    for step in itertools.count():  # noqa: B007
        calls = itertools.count()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, call, failing)
            try:
                journal.apply(plan)
                break
            except Refusal as refusal:
                assert str(refusal).startswith(f"{os.strerror(code)}: {store.parent}")
        assert (snapshot(store), strays(state), journal.history()) == (before, [], [])
    assert step > 3


def test_a_rollback_that_cannot_write_is_finished_later(journal, store, plan, snapshot):
    before, real, calls = snapshot(store), os.replace, itertools.count()

    def failing(source, target):
        if next(calls) > 3:
            raise OSError(errno.EROFS, "Read-only file system")
        real(source, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", failing)
        with pytest.raises(Refusal, match=r"cannot be put in order yet.*Read-only"):
            journal.apply(plan)
        assert "cannot be put in order yet" in journal.recover()[0]
    assert "rolled back" in journal.recover()[0]
    assert snapshot(store) == before


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("moment", ["while staging", "between check and swap", "after the swap"])
def test_a_write_during_the_change_is_kept(
    journal, store, plan, snapshot, monkeypatch, moment, can_exchange
):
    before, index = snapshot(store), store / "MEMORY.md"
    real_create = nodes.create
    with index.open("ab", buffering=0) as agent:
        pending = [b"\r\n- agent\r\n"]

        def write_if(is_time):
            if is_time and pending:
                agent.write(pending.pop())

        def create(path, node):
            write_if(moment == "while staging")
            real_create(path, node)

        def watched(rename):
            def call(source, target):
                write_if(target == index and moment == "between check and swap")
                result = rename(source, target)
                write_if(target == index)
                return result

            return call

        monkeypatch.setattr(nodes, "create", create)
        monkeypatch.setattr(os, "replace", watched(os.replace))
        exchange = watched(renaming.exchange) if can_exchange else lambda one, other: False
        monkeypatch.setattr(renaming, "exchange", exchange)
        with pytest.raises(MovedOn, match="MEMORY"):
            journal.apply(plan)
    mode, text = before["MEMORY.md"]
    assert snapshot(store) == {**before, "MEMORY.md": (mode, text + b"\r\n- agent\r\n")}


@pytest.mark.skipif(sys.platform != "linux", reason="needs renameat2")
@pytest.mark.parametrize(
    ("rename", "name"), [("exchange", "MEMORY.md"), ("rename_to_free_name", "new/c.md")]
)
def test_a_file_put_in_place_after_the_check_is_kept(
    journal, store, plan, monkeypatch, rename, name
):
    real, pending = getattr(renaming, rename), ["- agent\n"]

    def overtaken(source, target):
        if target == store / name and pending:
            (store / "agent.tmp").write_text(pending.pop())
            (store / "agent.tmp").replace(target)
        return real(source, target)

    monkeypatch.setattr(renaming, rename, overtaken)
    with pytest.raises(MovedOn):
        journal.apply(plan)
    assert (store / name).read_text() == "- agent\n"
    assert (store / "a.md").read_text() == "a\n"


def test_a_kill_at_every_step_keeps_hard_links(journal, state, store, tmp_path):
    note, moved, other = store / "a.md", store / "moved.md", tmp_path / "other.md"
    other.hardlink_to(note)
    plan = Plan("Edit", (Move(note, moved), Write(moved, "a\n", "a longer text\n")))
    for step in itertools.count():
        was_killed = is_killed(state, plan, step)
        journal.recover()
        if moved.exists():
            assert (other.samefile(moved), other.read_text()) == (True, "a longer text\n")
            journal.undo()
        assert (other.samefile(note), other.read_text()) == (True, "a\n")
        assert not list(store.glob(".memtriage-*"))
        if not was_killed:
            break


def test_two_names_of_one_file_can_get_different_texts(journal, store):
    one, two = store / "a.md", store / "twin.md"
    two.hardlink_to(one)
    journal.apply(Plan("Edit", (Write(one, "a\n", "one\n"), Write(two, "a\n", "two\n"))))
    assert (one.read_text(), two.read_text()) == ("one\n", "two\n")


def test_two_processes_lose_no_change(journal, state, store):
    command = [sys.executable, "-c", COUNTER, state, store / "a.md"]
    assert [job.wait() for job in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert (store / "a.md").read_text() == "a\n" + "x" * 40
    assert [record.number for record in journal.history()] == list(range(40, 0, -1))


def test_a_held_lock_is_a_refusal(journal, state, plan, monkeypatch):
    monkeypatch.setattr(journal_module, "LOCK_SECONDS", 0)
    state.mkdir(parents=True)
    with FileLock(state / "lock"), pytest.raises(Refusal, match="Another memtriage"):
        journal.apply(plan)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-20],
        lambda data: b"\xff" + data,
        lambda data: b"[]\n",
        lambda data: data.replace(b"b\\n", b"c\\n"),
    ],
)
def test_a_damaged_record_is_named_and_stops_nothing_else(journal, state, store, damage):
    edit(journal, store / "a.md", "1")
    edit(journal, store / "b.md", "2")
    record = state / "000002-change-2.jsonl"
    record.write_bytes(damage(record.read_bytes()))
    assert [r.summary for r in journal.history()] == [f"Damaged record {record}", "Write 1"]
    edit(journal, store / "a.md", "3")
    journal.undo()
    with pytest.raises(Refusal, match=record.name):
        journal.undo()
    journal.undo(skip=True)
    journal.undo()
    assert ((store / "a.md").read_text(), (store / "b.md").read_text()) == ("a\n", "2")


def test_a_damaged_intent_is_set_aside(journal, state, store):
    state.mkdir(parents=True)
    (state / "intent.swapping").write_text("{")
    assert "damaged" in edit(journal, store / "a.md", "1").notes[0]
    assert journal.recover() == []


def test_a_newer_format_is_refused(journal, state, store):
    edit(journal, store / "a.md", "1")
    (state / "000002-change-2.jsonl").write_text('{"version": 3}\n')
    for call in (journal.history, journal.undo, lambda: edit(journal, store / "a.md", "2")):
        with pytest.raises(Refusal, match="newer memtriage"):
            call()
    assert (store / "a.md").read_text() == "1"


def test_the_history_is_bounded_and_can_be_purged(journal, state, store, monkeypatch):
    monkeypatch.setattr(history, "MAX_ENTRIES", 3)
    for number in range(5):
        edit(journal, store / "a.md", str(number))
    assert [record.number for record in journal.history()] == [5, 4, 3]
    monkeypatch.setattr(history, "MAX_BYTES", 10)
    edit(journal, store / "a.md", "last")
    assert [record.number for record in journal.history()] == [6]
    journal.undo()
    assert (store / "a.md").read_text() == "4"
    journal.purge()
    assert set(os.listdir(state)) <= {"lock"}
