import hashlib
import json
import os
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs os.setxattr")
@pytest.mark.parametrize("is_linked", [True, False])
@pytest.mark.parametrize(
    ("words", "pattern"),
    [
        (("repeat", "pnpm"), "pnpm.md"),
        (("move", "pnpm", "archive"), "*archive/pnpm.md"),
        (("move", "pnpm", "index"), "pnpm.md"),
    ],
)
def test_attributes_and_links_last_through_a_change_its_undo_and_redo(
    shop, run, home, words, pattern, is_linked
):
    folder = shop.memory().places.memory
    note, other = folder / "pnpm.md", home / "다른.md"
    os.setxattr(note, "user.tag", b"\xffred")
    if is_linked:
        other.hardlink_to(note)
    for command, place in ((words, pattern), (["undo"], "pnpm.md"), (["redo"], pattern)):
        assert run(*command).code == 0
        [path] = folder.glob(place)
        assert os.getxattr(path, "user.tag") == b"\xffred"
        assert not is_linked or other.samefile(path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs os.setxattr")
@pytest.mark.parametrize("mode", [0o644, 0o400])
def test_a_deleted_file_returns_with_its_attributes(shop, run, mode):
    note = shop.folder / "pnpm.md"
    os.setxattr(note, "user.태그", b"\xffred")
    note.chmod(mode)
    for command in (["drop", "pnpm"], ["redo"]):
        assert run(*command).code == 0
        assert not note.exists()
        assert run("undo").code == 0
        assert os.getxattr(note, "user.태그") == b"\xffred"
        assert note.stat().st_mode & 0o777 == mode


def test_a_deletion_that_version_1_recorded_can_be_undone(shop, run, home):
    before = shop.tree()
    run("drop", "pnpm")
    [entry] = home.rglob("000001-change-1.jsonl")
    content = json.loads(
        entry.read_text().splitlines()[1],
        object_hook=lambda fields: {k: v for k, v in fields.items() if k != "attributes"},
    )
    body = json.dumps(content) + "\n"
    header = {"version": 1, "sha256": hashlib.sha256(body.encode()).hexdigest()}
    entry.write_bytes(f"{json.dumps(header)}\n{body}".encode())
    assert run("undo").code == 0
    assert shop.tree() == before
