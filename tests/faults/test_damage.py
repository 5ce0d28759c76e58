"""Every file that memtriage keeps for itself may be damaged. No command crashes on it."""

import json
import shutil

import pytest

from faults.harness import CHANGING, LOOKING, crashes
from memtriage.app.workspace import Workspace
from memtriage.intents import NoteReview
from support import transcript


def _with_leaves(value, leaf, depth):
    if depth and isinstance(value, dict):
        kept = ("version", "format", "id", "stamp", "branch")
        return {k: v if k in kept else _with_leaves(v, leaf, depth - 1) for k, v in value.items()}
    if depth and isinstance(value, list):
        return [_with_leaves(each, leaf, depth - 1) for each in value]
    return leaf


def retyped(leaf, depth):
    def damage(data):
        values = [data] if data.startswith(b"{\n") else data.splitlines()
        lines = (json.dumps(_with_leaves(json.loads(each), leaf, depth)) for each in values)
        return "\n".join(lines).encode()

    return damage


DAMAGES = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "binary": lambda data: b"\xff\0" * 9,
    "nested": lambda data: b"[" * 100_000,
    "newer": lambda data: data.replace(b'"version": 1', b'"version": 99'),
    "a list": retyped([1], 0),
    "null fields": retyped(None, 1),
    "numbers inside": retyped(7, 2),
    "odd texts": retyped("\ud800\0../x", 9),
    "objects inside": retyped({"a": []}, 9),
    "a folder": None,
}


@pytest.fixture
def tmp_path(tmp_path_factory):
    """The same empty folder for each test, as the files that they share hold absolute paths."""
    folder = tmp_path_factory.getbasetemp() / "damage"
    folder.mkdir()
    yield folder
    folder.rename(tmp_path_factory.mktemp("damaged") / "files")


def make_own_files(full, run):
    transcript(full, "one", [("Read", {"file_path": str(full.folder / "cdn.md")})])
    for words in (*CHANGING[1:7], ["promote", "force"], ["check"]):
        run(*words)
    full.files({"work/refunds/log.md": "[2026-01-05 10:00] [NOTE] Rewritten\n"})
    workspace = Workspace.open(full.project)
    workspace.apply(NoteReview(("one", "two"), (("card", "views"),)))
    workspace.reads()
    workspace.check()


@pytest.fixture
def own_files(full, run, home, tmp_path, tmp_path_factory):
    """The first test makes the files, and the others get a copy."""
    saved = tmp_path_factory.getbasetemp() / "undamaged"
    if saved.exists():
        home.rename(tmp_path / "replaced")
        shutil.copytree(saved, home, symlinks=True)
    else:
        make_own_files(full, run)
        shutil.copytree(home, saved, symlinks=True)
    folders = (
        home / ".local",
        home / ".cache",
        full.folder / ".memtriage",
        full.project / ".claude/hooks",
    )
    return [path for folder in folders for path in folder.rglob("*.json*")]


@pytest.mark.parametrize("name", DAMAGES)
def test_damage_is_refused_or_passed_over(own_files, run, name):
    assert {"queue", "pointers", "dismissed", "reviews", "reads"} <= {
        path.stem for path in own_files
    }
    for path in own_files:
        if DAMAGES[name]:
            path.write_bytes(DAMAGES[name](path.read_bytes()))
        else:
            path.unlink()
            path.mkdir()
    changing = [["undo"], ["move", ".archive/cdn.md", "on-demand"], *CHANGING[1:7], ["undismiss"]]
    assert crashes(run, [*LOOKING, *changing, ["history", "--purge"]]) == []


@pytest.mark.parametrize("name", [".local", ".cache", ".claude/projects/*/memory/.memtriage"])
def test_a_file_where_a_folder_should_be(full, run, home, name):
    (home / name.replace("*", full.folder.parent.name)).write_bytes(b"")
    assert crashes(run, [*LOOKING, *CHANGING, ["history", "--purge"]]) == []
