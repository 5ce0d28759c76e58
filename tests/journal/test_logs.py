import errno
import itertools
import os
import re
import subprocess
import sys

import pytest

from memtriage.base.errors import MovedOn, Refusal
from memtriage.changes.plan import Append, MoveFolder, Overwrite, Plan, Write
from memtriage.journal import in_place
from support import exit_code, start_script

STAMP = rb"\[\d{4}-\d\d-\d\d \d\d:\d\d\] "
WRITER = """
from memtriage.journal.journal import Journal
from memtriage.changes.plan import Append, Plan
for number in range(20):
    journal = Journal(state)
    assert journal.recover() == []
    line = Append(log, "NOTE", f"{name}-{number} " + "가" * 2000)
    journal.apply(Plan("Log", (line,)))
"""
# Dies just before its nth call that changes or syncs the disk.
VICTIM = """
import os
from memtriage.journal.journal import Journal
def fatal(real):
    def call(*args, **options):
        global left
        left -= 1
        return os._exit(9) if left < 0 else real(*args, **options)
    return call
for name in ("replace", "rename", "link", "unlink", "mkdir", "rmdir", "fsync"):
    setattr(os, name, fatal(getattr(os, name)))
Journal(state).apply(plan)
"""


@pytest.fixture
def log(store):
    return store / "work/log.md"


@pytest.fixture
def closing(store, log):
    log.write_bytes(b"old secret\n")
    (store / "work/task.md").write_bytes(b"open\n")
    steps = (
        Write(store / "work/task.md", "open\n", "ticked\n"),
        Overwrite(log, 0, "old secret", "old ******"),
        Append(log, "CLOSED", "all met"),
        MoveFolder(store / "work", store / "archive/work"),
    )
    return Plan("Close", steps)


def note(path, text="hello"):
    return Plan("Log", (Append(path, "NOTE", text),))


def unstamped(path):
    return re.sub(STAMP, b"", path.read_bytes())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b"[NOTE] hello\n"),
        (b"a\n", b"a\n[NOTE] hello\n"),
        (b"a", b"a\n[NOTE] hello\n"),
        (b"a\r\nb", b"a\r\nb\r\n[NOTE] hello\r\n"),
        (b"\xef\xbb\xbf", b"\xef\xbb\xbf[NOTE] hello\n"),
        (b"caf\xe9\n", b"caf\xe9\n[NOTE] hello\n"),
    ],
)
def test_a_line_fits_the_file(journal, log, before, after):
    if before:
        log.write_bytes(before)
    journal.apply(note(log))
    assert unstamped(log) == after
    assert len(re.findall(STAMP, log.read_bytes())) == 1


def test_a_log_past_every_limit_takes_a_line(journal, log):
    with log.open("wb") as file:
        file.truncate(200 * 2**20)
    journal.apply(note(log))
    journal.undo()
    with log.open("rb") as file:
        file.seek(200 * 2**20)
        assert re.findall(rb"\[([A-Z]+)\]", file.read()) == [b"NOTE", b"CORRECTION"]


def test_what_cannot_take_a_line(journal, store, log):
    log.write_text("a\n", "utf-16")
    with pytest.raises(Refusal, match="UTF-16"):
        journal.apply(note(log))
    with pytest.raises(MovedOn):
        journal.apply(note(store / "gone/log.md"))
    assert (journal.history(), (store / "gone").exists()) == ([], False)


def test_many_writers_at_once(journal, state, log):
    writers = [start_script(WRITER, state=state, log=log, name=f"w{n}") for n in range(20)]
    expected = [f"[NOTE] w{n}-{m} " + "가" * 2000 for n in range(20) for m in range(20)]
    for writer in writers:
        while writer.exitcode is None:
            expected.append(f"agent {len(expected)}")
            with log.open("ab") as file:
                file.write(f"{expected[-1]}\n".encode())
            writer.join(0.005)
        assert writer.exitcode == 0
    assert sorted(filter(None, unstamped(log).decode().split("\n"))) == sorted(expected)
    assert len(journal.history()) == 400


def test_undo_and_redo_only_add(journal, log):
    journal.apply(note(log))
    for step in (journal.undo, journal.redo, journal.undo):
        before = log.read_bytes()
        step()
        assert log.read_bytes().startswith(before)
    lines = unstamped(log).decode().splitlines()
    assert lines[::2] == ["[NOTE] hello"] * 2
    assert [line[:34] for line in lines[1::2]] == ["[CORRECTION] Withdrawn: “hello” of"] * 2


@pytest.mark.skipif(os.name == "nt", reason="Windows does not move a folder with an open file")
def test_a_writer_that_keeps_the_log_open(journal, log, closing):
    with log.open("ab", buffering=0) as agent:
        journal.apply(closing)
        agent.write(b"late\n")
        journal.undo()
        agent.write(b"later\n")
    lines = unstamped(log).splitlines()
    assert lines[:3] + lines[4:] == [b"old secret", b"[CLOSED] all met", b"late", b"later"]


def test_a_kill_at_every_step(journal, state, store, log, closing, snapshot):
    before, told = snapshot(store), set()
    for step in itertools.count():
        entries = len(journal.history())
        if exit_code(start_script(VICTIM, state=state, plan=closing, left=step)) == 0:
            break
        told.update(journal.recover())
        if len(journal.history()) > entries:
            assert unstamped(store / "archive/work/log.md") == b"old ******\n[CLOSED] all met\n"
            assert (store / "archive/work/task.md").read_bytes() == b"ticked\n"
            journal.undo()
            log.write_bytes(b"old secret\n")
        assert snapshot(store) == before
    assert {sentence.rpartition("been ")[2] for sentence in told} == {"rolled back.", "finished."}


def test_a_line_that_cannot_be_written_takes_the_rest_back(
    journal, store, closing, snapshot, monkeypatch
):
    def full(path, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(store)
    monkeypatch.setattr(in_place, "append", full)
    with pytest.raises(Refusal, match="No space"):
        journal.apply(closing)
    assert (snapshot(store), journal.history()) == (before, [])


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_half_a_line_is_taken_out_again(log):
    log.write_bytes(b"a\n")
    script = (
        "import pathlib, resource, sys; from memtriage.journal.in_place import append;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9));"
        "append(pathlib.Path(sys.argv[1]), 'far more than fits')"
    )
    ran = subprocess.run([sys.executable, "-c", script, log], capture_output=True, text=True)
    assert "no room for the whole line" in ran.stderr
    assert log.read_bytes() == b"a\n"


def test_symlinks_in_a_moved_folder_still_resolve(journal, store, snapshot):
    (store / "work/out.md").symlink_to("../a.md")
    (store / "work/in.bin").symlink_to("data.bin")
    before, target = snapshot(store), store / "archive/work"
    journal.apply(Plan("Close", (MoveFolder(store / "work", target),)))
    after = snapshot(store)
    assert (target / "out.md").read_bytes() == b"a\n"
    assert os.readlink(target / "in.bin") == "data.bin"
    journal.undo()
    assert snapshot(store) == before
    journal.redo()
    assert snapshot(store) == after
