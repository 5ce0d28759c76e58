"""A repository from a stranger cannot lead a write out of its own folder."""

import json
import os
import shutil

import pytest

from faults.harness import CHANGING, LOOKING, crashes
from memtriage.guards.runner.paths import RUNNER_NAME
from support import git, memo, transcript, tree, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs symlinks and modes")


@pytest.fixture
def outside(home):
    write(home / "outside", {"notes.md": "# Notes\n\n- Mine alone, see [CDN](cdn.md).\n"})
    return home / "outside"


def lead_out(path, outside):
    target = outside / f"{path.parent.name}-{path.name}"
    if path.exists():
        path.rename(target)
    elif not path.suffix:
        target.mkdir()
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(target)


def name_memory(store, folder, file="settings.json"):
    store.files({f".claude/{file}": json.dumps({"autoMemoryDirectory": str(folder)})}).commit()


FOLDERS = ["memory-bank", "work", ".claude", "notes/.archive", "notes/.memtriage"]
INNER = ["memory-bank/archive", "work/archive", ".claude/hooks", ".claude/rules", "notes/cdn.md"]
FILES = ["memory-bank/progress.md", "work/refunds/log.md", "work/refunds/context.md", "CLAUDE.md"]
FILES += [".claude/settings.local.json", "notes/.memtriage/queue.jsonl", "notes/MEMORY.md"]


@pytest.mark.parametrize("names", [FOLDERS, INNER, FILES], ids=["folders", "inner", "files"])
def test_symlinks_lead_no_write_outside(full, run, outside, names):
    name_memory(full, shutil.move(full.folder, full.project / "notes"))
    for name in names:
        lead_out(full.project / name, outside)
    before = tree(outside)
    for words in [*LOOKING, *CHANGING]:
        assert crashes(run, [words]) == []
        assert tree(outside) == before, words


@pytest.mark.parametrize("name", [".archive", ".memtriage", "MEMORY.md", "force.md"])
def test_nor_do_those_of_a_repository_that_is_a_memory_folder(full, run, home, outside, name):
    clone = shutil.move(full.folder, home / "their-memory")
    git(clone, "init", "-q")
    lead_out(clone / name, outside)
    before = tree(outside)
    ran = [run("-C", clone, *words) for words in CHANGING[:7]]
    assert tree(outside) == before
    assert any("symlink leads out" in each.err for each in ran)


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize("folder", ["outside", ".claude/rules", "code/shop/.git/hooks"])
def test_its_settings_make_no_folder_a_memory(full, run, home, outside, folder, file):
    name_memory(full, f"~/{folder}", file)
    git(full.project, "add", "-f", f".claude/{file}")
    before = tree(home / folder), sorted((home / folder).glob("*"))
    for words in (CHANGING[0], ["move", "notes.md", "archive"], ["drop", "notes.md"]):
        assert run(*words).code == 2
    assert "autoMemoryDirectory" in run(*CHANGING[0]).err
    assert (tree(home / folder), sorted((home / folder).glob("*"))) == before


def test_its_settings_may_name_a_memory_that_exists(full, run, outside):
    name_memory(full, outside)
    write(outside, {"MEMORY.md": ""})
    assert run(*CHANGING[0]).code == 0


def test_links_names_and_imports_lead_no_write_outside(full, run, outside):
    up = os.path.relpath(outside, full.project / "notes")
    full.memos(
        {
            "cdn.md": memo(f"Purge. See [notes]({up}/notes.md).", name=f"{up}/cdn"),
            "gotchas.md": f"# G\n\n## {up}/clock\n\nUse UTC.\n\n## /{outside}/x\n\nClear it.\n",
            "MEMORY.md": full.read("MEMORY.md") + f"- [Notes]({up}/notes.md)\n- [All]({up}/)\n",
        }
    ).files({"CLAUDE.md": f"@{outside}/notes.md\n@~/outside/notes.md\n"})
    name_memory(full, shutil.move(full.folder, full.project / "notes"))
    before = tree(outside)
    direct = [["drop", f"{up}/notes.md"], ["drop", "~/outside/notes.md"]]
    assert crashes(run, [*CHANGING, *direct]) == []
    assert tree(outside) == before


def test_a_local_file_of_a_clone_cannot_offer_an_outside_file_for_editing(full, run, outside):
    full.files({"CLAUDE.local.md": "@~/outside/notes.md\n"}).commit()
    before = tree(outside)
    for entry in run("list", "--json").json["entries"]:
        if entry["id"].startswith("~/outside"):
            assert run("drop", entry["id"]).code == 2
    assert tree(outside) == before


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (RUNNER_NAME, "src"),
        (f"{RUNNER_NAME}/hook.py", "src/hook.py"),
        (f"{RUNNER_NAME}.py", "src/hook.py"),
    ],
)
def test_the_runner_replaces_no_other_code(full, run, link, target):
    full.files({"src/hook.py": "print()\n"})
    path = full.project / ".claude" / "hooks" / link
    path.parent.mkdir(parents=True)
    path.symlink_to(full.project / target)
    run("promote", "pnpm")
    assert run("hooks", "install", "--scope", "team", "--share").code == 2
    assert (full.project / "src/hook.py").read_text() == "print()\n"


def test_a_queue_of_its_own_installs_nothing(full, run, home):
    run("promote", "pnpm")
    name_memory(full, shutil.move(full.folder, full.project / "notes"))
    assert "pnpm.md" in run("hooks", "list").out
    assert crashes(run, [*LOOKING, *(words for words in CHANGING if words[0] != "hooks")]) == []
    assert not [p for p in home.rglob("settings*.json") if "hooks" in p.read_text()]


def plant_repository(store, folder, mark):
    """A folder that git takes for a bare repository, which fetches what it lacks by a command."""
    head = git(store.project, "rev-parse", "HEAD")
    config = (
        "[core]\nrepositoryformatversion = 1\n[extensions]\npartialClone = origin\n"
        f'[remote "origin"]\nurl = .\npromisor = true\nuploadpack = "touch {mark}; false"\n'
    )
    files = {"HEAD": head, "config": config, "objects/keep": "", "refs/keep": ""}
    write(store.project / folder, files)
    store.commit()


@pytest.mark.parametrize("folder", ["work/refunds", "memory-bank"])
def test_git_configuration_in_a_folder_runs_nothing(full, run, home, folder):
    full.files({"memory-bank/activeContext.md": "# Now\n\nRefunds.\n"})
    plant_repository(full, folder, home / "ran")
    assert crashes(run, LOOKING) == []
    assert not (home / "ran").exists()


def test_looking_writes_nothing_and_own_folders_are_private(full, run, home):
    transcript(full, "one", [("Read", {"file_path": str(full.folder / "cdn.md")})])

    def stamps():
        paths = [*full.project.rglob("*"), *(home / ".claude").rglob("*")]
        return {path: path.stat().st_mtime_ns for path in paths}

    assert run("promote", "pnpm").code == 0
    before = stamps()
    assert crashes(run, LOOKING) == []
    assert stamps() == before
    own = [path for path in home.glob(".*/**/memtriage/**/") if "memtriage-guard" not in path.parts]
    assert len(own) >= 6
    assert [path for path in own if path.stat().st_mode & 0o077] == []
