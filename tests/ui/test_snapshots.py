"""The main screens as pictures. `make screenshots` copies them into the docs."""

import os
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from driving import Driver
from memtriage.app.demo import demo_workspace
from memtriage.ui.app import MemtriageApp

NOW = datetime(2026, 11, 2, 12, tzinfo=ZoneInfo("UTC"))
# The size, the keys, and words that must be in sight before the picture is taken.
SCENES = {
    "main": ((140, 40), ["j", "j"], "similar?"),
    "small": ((80, 24), ["G"], "not loaded"),
    "place": ((100, 28), ["j", "p", "a"], "A guess: yes"),
    "move": ((100, 28), ["j", "m", "4"], "rename"),
    "duplicate": ((116, 34), ["j", "j", "f"], "Merge into"),
    "rule": ((110, 26), ["j", "h", "E"], "blocks npm install"),
    "lesson": ((110, 24), ["n", *"Never npm install"], "Use pnpm add"),
    "review": ((100, 32), ["R", "n", *"s" * 10], "conflict"),
    "pair": ((100, 32), ["T", *"Left", "enter", *"Right", "enter", "a"], "✓ accepts"),
    "work": ((140, 40), ["8"], "log.md"),
}


@pytest.mark.parametrize("scene", SCENES)
def test_screen(scene, snap_compare, home, time_machine):
    size, keys, words = SCENES[scene]
    time_machine.move_to(NOW)
    workspace = demo_workspace(home / "code")
    for path in workspace.memory.documents:
        os.utime(path, (NOW.timestamp(), NOW.timestamp()))
    workspace.reload()

    async def act(pilot):
        app = Driver(pilot)
        await app.settle()
        await app.press(*("space" if key == " " else key for key in keys))
        await app.until(lambda: words in app.screen)
        await app.until(lambda: {work.group for work in app.app.workers} <= {"watch", "flow"})
        app.app.clear_notifications()
        await app.settle()

    assert snap_compare(MemtriageApp(workspace), terminal_size=size, run_before=act)
