import json

import pytest

from support import git, memo, write

POINTERS = '{"format": "memtriage-pointers", "version": 1}\n' + json.dumps(
    {
        "id": "archive/old.md",
        "was": "old.md",
        "file": "MEMORY.md",
        "line": "- [Old](old.md) — my own words",
        "heading": "",
        "above": "",
    }
)


@pytest.fixture
def earlier(shop):
    """A store whose archive lies in archive/."""
    write(
        shop.folder,
        {
            "archive/old.md": memo(
                "See [the plan](지난%20계획.md), [cdn](../cdn.md), ![x](x.png)."
            ),
            "archive/지난 계획.md": "\ufeff# 계획\r\n",
            "archive/x.png": b"\xff\0",
            "archive/2025/latin.md": b"caf\xe9\n",
            "cdn.md": memo(
                "Purge. [Why](archive/old.md#why), `archive/old.md`, [[old]], `archive/`."
            ),
            ".memtriage/pointers.jsonl": POINTERS + "\n",
        },
    )
    return shop


def test_the_folder_is_still_the_archive_tier_and_is_reported(earlier, run):
    assert earlier.memory().entry("archive/old.md").tier == "archive"
    [finding] = run("check", "--only", "visible-archive", "--json").json["findings"]
    assert (finding["basis"], finding["fixes"]) == ("fact", ["Move archive/ to .archive/"])


def test_the_fix_moves_every_file_unchanged_and_links_follow(earlier, run):
    before, old = earlier.tree(), earlier.folder / "archive"
    assert run("fix", "visible-archive", "archive").code == 0
    for path, content in before.items():
        if content and old in path.parents:
            assert (earlier.folder / ".archive" / path.relative_to(old)).read_bytes() == content
            assert not path.exists()
    links = "[Why](.archive/old.md#why), `.archive/old.md`, [[old]], `.archive/`."
    assert links in earlier.read("cdn.md")
    assert run("check", "--only", "visible-archive,dead-link").code == 0
    run("undo")
    assert earlier.tree() == before


def test_nothing_is_overwritten_and_a_waiting_pointer_returns(earlier, run):
    write(earlier.folder, {".archive/OLD.md": "Newer.\n", "archive/old-2.md": "[It](old.md)\n"})
    run("fix", "visible-archive", "archive/")
    assert earlier.read(".archive/OLD.md") == "Newer.\n"
    assert earlier.read(".archive/old-2.md") == "[It](old-3.md)\n"
    assert "[Why](.archive/old-3.md#why)" in earlier.read("cdn.md")
    run("move", ".archive/old-3.md", "on-demand")
    assert "- [Old](old.md) — my own words" in earlier.read("MEMORY.md")
    assert "See [the plan](.archive/" in earlier.read("old.md")


def test_a_dismissal_and_the_queue_follow(earlier, run):
    write(earlier.folder, {"archive/login.md": memo("password: Zq7!plum-4431")})
    assert run("dismiss", "secret", "archive/login.md").code == 0
    assert run("promote", "archive/old.md").code == 0
    assert run("fix", "visible-archive", "archive").code == 0
    assert run("check", "--only", "secret").code == 0
    assert '".archive/old.md"' in earlier.read(".memtriage/queue.jsonl")


def test_a_move_into_the_old_folder_can_still_be_undone(shop, run, monkeypatch):
    before = shop.tree()
    with monkeypatch.context() as patch:
        patch.setattr("memtriage.claude.places.Places.archive", shop.folder / "archive")
        run("move", "cdn.md", "archive")
    assert (shop.folder / "archive/cdn.md").exists()
    assert run("fix", "visible-archive", "archive").code == 0
    assert [run("undo").code, run("undo").code] == [0, 0]
    assert shop.tree() == before


def test_a_cloned_symlink_cannot_pull_files_in(shop, run, home):
    write(home, {"diary/monday.md": "Mine.\n"})
    git(shop.folder, "init", "-q")
    (shop.folder / "archive").symlink_to(home / "diary")
    shop.project = shop.folder.rename(home / "clone")
    assert "symlink leads out" in run("fix", "visible-archive", "archive").err
    assert (home / "diary/monday.md").exists()


def test_the_emptied_folder_goes_and_undo_brings_it_back_as_it_was(earlier, run):
    old = earlier.folder / "archive"
    (old / "empty").mkdir()
    old.chmod(0o700)
    mode = old.stat().st_mode
    for command in (["fix", "visible-archive", "archive"], ["redo"]):
        assert run(*command).code == 0
        assert not old.exists()
        assert run("undo").code == 0
        assert (old / "empty").is_dir()
        assert old.stat().st_mode == mode
