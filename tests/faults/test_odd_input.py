"""Files as Windows saves them, private files, and odd surroundings."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from faults.harness import CHANGING, LOOKING, crashes
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.intents import RecordRepeat
from support import memo, transcript

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs modes, or names that are bytes")
BOM, NOT_UTF8 = "\ufeff".encode(), "caf\udce9"


def files(store):
    return {path: data for path, data in store.tree().items() if data}


def test_every_command_keeps_line_ends_and_bom(full, run):
    run("dismiss", "bank-shape", "memory-bank")
    run("promote", "force")
    for path, data in files(full).items():
        path.write_bytes(BOM + data.replace(b"\n", b"\r\n"))
    saved = set(files(full))
    for words in CHANGING:
        assert run(*words).code == 0, words
        now = files(full)
        saved &= now.keys()
        for path in saved:
            assert now[path].startswith(BOM) and now[path].count(BOM) == 1, (words, path)
            assert not re.search(rb"(?<!\r)\n|\r(?!\n)", now[path]), (words, path)
        for path in now.keys() - saved:
            assert BOM not in now[path][1:], (words, path)
            assert now[path].count(b"\r") in (0, now[path].count(b"\n")), (words, path)


@posix_only
def test_a_new_file_is_as_private_as_its_neighbours(full, run):
    for path in (full.folder, full.project, *full.tree()):
        path.chmod(0o700 if path.is_dir() else 0o600)
    for words in CHANGING:
        assert run(*words).code == 0, words
        assert [path for path in full.tree() if path.stat().st_mode & 0o077] == [], words


@posix_only
def test_one_private_neighbour_does_not_hide_a_new_file(full, run):
    (full.folder / "cdn.md").chmod(0o600)
    run(*CHANGING[0])
    [new] = full.folder.glob("quote-*")
    assert new.stat().st_mode == (full.folder / "pnpm.md").stat().st_mode


def test_a_log_whose_lines_end_in_cr_alone(full, run):
    full.files({"work/refunds/log.md": "[2026-01-05 10:00] [A] One\r[2026-01-05 10:01] [B] Two\r"})
    lines = run("work", "tail", "refunds", "--json").json["lines"]
    assert [line["words"] for line in lines] == ["One", "Two"]


def test_a_merge_copies_no_link_to_the_memo_that_it_archives(full, run):
    full.memos({"self.md": memo("Rotate keys yearly, as [this rule](self.md) demands.")})
    assert run("merge", "cdn", "self").code == 0
    assert "Rotate keys yearly, as this rule demands." in full.read("cdn.md")


@posix_only
def test_a_read_by_way_of_a_symlink_counts(full, home):
    (home / "alias").symlink_to(full.folder)
    transcript(full, "one", [("Read", {"file_path": str(home / "alias" / "cdn.md")})])
    assert list(Workspace.open(full.project).reads().days) == ["cdn.md"]


def test_an_argument_that_is_not_utf8(full, run):
    commands = [
        [*words[:at], word + NOT_UTF8, *words[at + 1 :]]
        for words in [
            *CHANGING,
            ["verify", "cdn", "--how", "Looked"],
            ["mark", "cdn", "copy", "CLAUDE.md"],
            ["hooks", "edit", "pnpm", "--reason", "So", "--blocks", "npm install"],
            ["move", "pnpm", "index", "--rule", "Use pnpm"],
            ["-C", ".", "list"],
        ]
        for at, word in enumerate(words)
        if at and not word.startswith("-")
    ]
    assert crashes(run, commands) == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(full, run):
    name = f"{NOT_UTF8}.md"
    full.memos({"MEMORY.md": full.read("MEMORY.md"), name: memo("No `git stash`. [C](cdn.md)")})
    full.files({f"memory-bank/{name}": "# A\n\nB.\n", f"work/{NOT_UTF8}/log.md": "Began\n"})
    full.commit()
    own = [["move", name, tier] for tier in ("index", "on-demand", "archive")]
    own = [["fix", "unreachable", name], ["promote", name], ["similar", name], *own]
    own += [["work", "log", NOT_UTF8, "NOTE", "On"], ["work", "close", NOT_UTF8], ["history"]]
    assert crashes(run, [*LOOKING, *own, *CHANGING]) == []


def test_without_git(full, run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert crashes(run, [*LOOKING, *CHANGING]) == []


def command(*words):
    return [sys.executable, "-m", "memtriage", *map(str, words)]


@pytest.mark.parametrize("forced", [{}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_the_c_locale(full, forced):
    environment = os.environ | {"LANG": "C", "LC_ALL": "C"} | forced
    words = command("-C", full.project, "move", "postcodes", "archive", "--dry-run")
    ran = subprocess.run(words, env=environment, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


@posix_only
def test_a_closed_pipe_leaves_a_whole_change_and_no_noise(full):
    reader, writer = os.pipe()
    os.close(reader)
    words = command("-C", full.project, "move", "cdn", "archive")
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    ran = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE, env=environment)
    os.close(writer)
    assert (full.folder / ".archive" / "cdn.md").exists()
    assert ran.stderr == b""


@posix_only
def test_a_deleted_working_directory(full, home, monkeypatch):
    (home / "gone").mkdir()
    monkeypatch.chdir(home / "gone")
    (home / "gone").rmdir()
    with pytest.raises(Refusal, match="current folder"):
        Workspace.open(Path())
    assert Workspace.open(full.project).apply(RecordRepeat("cdn.md"))
