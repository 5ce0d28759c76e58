"""The keys here are those that Claude Code 2.1.358 used."""

import json
import sys
from pathlib import Path, PurePosixPath
from unicodedata import normalize

import pytest

from memtriage.base.errors import Refusal
from memtriage.claude.locate import locate, project_key
from memtriage.memory.reader import read_memory
from support import git, write


def chosen(folder):
    return json.dumps({"autoMemoryDirectory": str(folder)})


def test_each_utf16_unit_that_is_no_letter_or_digit_becomes_a_hyphen():
    assert project_key(PurePosixPath("/p/가게 😀_x")) == "-p-------x"


def test_a_long_key_is_cut_and_hashed():
    path = PurePosixPath("/tmp/shop", "d" * 120, "e" * 120)
    assert project_key(path) == f"-tmp-shop-{'d' * 120}-{'e' * 69}-36bjcz"


def test_a_decomposed_name_keeps_its_own_key_on_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert project_key(PurePosixPath(normalize("NFD", "/p/한글"))) == "-p-------"


def test_a_subfolder_and_a_worktree_share_the_main_store(store, home):
    store.files({"src/a.py": ""}).commit()
    git(store.project, "worktree", "add", "-q", str(home / "side"))
    expected = home / ".claude/projects" / project_key(store.project) / "memory"
    assert locate(store.project / "src").memory == expected
    side = locate(home / "side" / "src")
    assert (side.memory, side.project) == (expected, home / "side")


def test_outside_git_the_start_folder_is_the_key(home):
    write(home, {"notes/deep/a.txt": ""})
    assert locate(home / "notes/deep").memory.parent.name == project_key(home / "notes/deep")


def test_the_config_folder_and_the_key_can_be_named(store, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "work")
    assert locate(store.project).memory == store.folder
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "other"))
    assert locate(store.project).memory == home / "other/projects/work/memory"


def test_local_settings_win_over_the_projects_and_the_users(store, home):
    write(home, {".claude/settings.json": chosen("~/user")})
    assert locate(store.project).memory == home / "user"
    store.files({".claude/settings.json": "\ufeff" + chosen(home / "team")})
    assert locate(store.project).memory == home / "team"
    store.files({".claude/settings.local.json": chosen("~/mine")})
    assert locate(store.project).memory == home / "mine"


@pytest.mark.parametrize(
    "settings", ["{,}", "[]", chosen("relative"), chosen("/a\0b"), chosen("/a\ud800"), b"\xff"]
)
def test_useless_settings_are_passed_over(store, settings):
    store.files({".claude/settings.json": settings})
    assert locate(store.project).memory == store.folder


def test_a_memory_folder_finds_its_project_from_a_transcript(store):
    assert locate(store.folder).project is None
    write(store.folder.parent, {"a.jsonl": json.dumps({"cwd": str(store.project / "src")})})
    places = locate(store.folder)
    assert (places.memory, places.project) == (store.folder, store.project)


@pytest.mark.parametrize("folder", [".claude/memory", ".claude/agent-memory/tester", "docs"])
def test_a_memory_folder_inside_a_repository_is_shared(store, folder):
    store.files({f"{folder}/MEMORY.md": "- a\n"})
    places = locate(store.project / folder)
    assert (places.memory, places.project) == (store.project / folder, store.project)
    assert places.memory_is_shared


@pytest.mark.parametrize("bank", ["memory-bank", "apps/web/memory-bank"])
@pytest.mark.parametrize("inner", ["", "archive"])
def test_a_bank_that_is_named_is_shown(store, bank, inner):
    store.files({f"{bank}/progress.md": "## Done\nSearch.\n", f"{bank}/archive/.keep": ""})
    memory = read_memory(locate(store.project / bank / inner))
    assert [(e.id, e.tier) for e in memory.entries] == [(f"{bank}/progress.md#done", "structured")]
    assert memory.places.memory == store.folder


def test_a_bank_outside_git_is_shown(home):
    write(home, {"site/memory-bank/progress.md": "## Done\nSearch.\n"})
    assert locate(home / "site/memory-bank").project == home / "site"


def test_what_is_no_folder_is_refused(store):
    store.files({"a.txt": ""})
    with pytest.raises(Refusal, match="is not a folder"):
        locate(store.project / "a.txt")
    with pytest.raises(Refusal, match="does not exist"):
        locate(Path(store.project, "gone"))
