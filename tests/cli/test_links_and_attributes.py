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
