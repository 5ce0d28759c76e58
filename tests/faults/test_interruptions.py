"""Whole commands that are killed, fail to write, or share their files with other writers."""

import errno
import itertools
import os
import re
import shutil

import pytest

from faults.harness import CHANGING, KILLED, LOOKING, at_step, die, needs_fork, start, status
from memtriage.app.workspace import Workspace
from memtriage.intents import Slim
from support import tree

pytestmark = needs_fork
MANY_FILES = [["slim"], ["work", "close", "refunds", "--met", "1"], ["hooks", "install"]]


def users_files(home):
    found = tree(home / "code", home / ".claude", home / ".local" / "share")
    exclude = home / "code" / "shop" / ".git" / "info" / "exclude"
    return {
        path: re.sub(rb"\d{4}-\d\d-\d\d[ T]\d\d:\d\d[:\d.Z]*", b"", data) if data else data
        for path, data in (found | {exclude: exclude.read_bytes()}).items()
    }


@pytest.fixture
def rewind(full, run, home):
    """Puts the whole home folder back."""
    assert run("promote", "pnpm").code == 0
    shutil.rmtree(full.project / ".git" / "hooks", ignore_errors=True)
    saved = shutil.copytree(home, home.with_name("saved"))

    def put_back():
        shutil.rmtree(home)
        shutil.copytree(saved, home)

    return put_back


@pytest.mark.parametrize("words", MANY_FILES, ids=" ".join)
def test_a_kill_at_every_step(full, run, home, rewind, words):
    before = users_files(home)
    assert run(*words).code == 0
    after, outcomes = users_files(home), set()
    rewind()
    for step in itertools.count():
        if status(start(full.project, [words], at_step(step, die))) != KILLED:
            break
        told = Workspace.open(full.project).recovered
        now = users_files(home)
        assert now in (before, after)
        assert not list(home.rglob(".memtriage-*")) + list(home.rglob("intent.*"))
        outcomes |= {(sentence.rpartition("been ")[2], now == after) for sentence in told}
        if now == after:
            rewind()
    assert outcomes == {("rolled back.", False), ("finished.", True)}


def test_a_kill_while_a_report_is_saved_leaves_nothing(full, monkeypatch):
    before = full.tree()
    if not (process := os.fork()):
        replace = os.replace
        monkeypatch.setattr(
            os, "replace", lambda a, b: die(b) if "swap" in b.name else replace(a, b)
        )
        try:
            Workspace.open(full.project).save_report(full.project / "report.md", "Text\n")
        finally:
            os._exit(0)
    assert status(process) == KILLED
    assert full.tree() != before
    Workspace.open(full.project)
    assert full.tree() == before


def test_an_open_workspace_plans_on_no_half_made_change(full, run):
    workspace, index = Workspace.open(full.project), full.read("MEMORY.md")

    def die_once_changed(path):
        if full.read("MEMORY.md") != index:
            die(path)

    assert status(start(full.project, [["slim"]], die_once_changed)) == KILLED
    assert "rolled back" in workspace.apply(Slim()).notes[0]
    assert "step h" not in full.read("MEMORY.md")


@pytest.mark.parametrize("folder", [".claude", "code", ".local", ".cache"])
def test_a_folder_that_cannot_be_written(full, run, home, folder):
    def refuse(path):
        if path.startswith(str(home / folder)):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)

    for words in [*CHANGING, ["history", "--purge"]]:
        before = users_files(home)
        code = status(start(full.project, [words], refuse))
        assert code in (0, 2), words
        if code:
            assert users_files(home) == before, words
            run(*words)
    assert status(start(full.project, LOOKING, refuse)) <= 2


def adding(writer, count):
    return [["add", "--rule", f"Keep {writer} crate {n} dry", "--why", "Rot"] for n in range(count)]


def test_two_processes_lose_no_lesson(full, run):
    before = full.tree()
    writers = [start(full.project, adding(name, 8)) for name in ("red", "blue")]
    assert [status(each) for each in writers] == [0, 0]
    assert len(set(re.findall(r"\(keep-\w+-crate-\d-dry.md\)", full.read("MEMORY.md")))) == 16
    assert len(list(full.folder.glob("keep-*"))) == 16
    assert [run("undo").code for _ in range(16)] == [0] * 16
    assert full.tree() == before


@pytest.mark.parametrize("words", [["slim"], ["move", "cdn", "archive"], ["undo"]], ids=" ".join)
def test_a_line_that_the_agent_appends_at_any_step_is_kept(full, run, home, rewind, words):
    index, written = full.folder / "MEMORY.md", home.with_name("written")

    def append_once(path):
        if not os.path.exists(written):
            os.mkfifo(written)  # a mark that is not itself an audited write
            with index.open("ab") as file:
                file.write(b"\n- The agent's own line\n")

    for step in itertools.count():
        rewind()
        run("split", "gotchas")
        code = status(start(full.project, [words], at_step(step, append_once)))
        if not written.exists():
            break
        written.unlink()
        texts = [path.read_text(encoding="utf-8") for path in full.folder.rglob("*.md")]
        assert (code, "".join(texts).count("The agent's own line")) == (0, 1), step
    assert step > 10
