import os

import pytest

from support import Store


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see the real home folder, or the settings of whoever runs it."""
    scratch = tmp_path.resolve() / "home"
    scratch.mkdir()
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "XDG_", "GIT_", "MEMTRIAGE_")) or name in (
            "NO_COLOR",
            "EDITOR",
            "VISUAL",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("USERPROFILE", str(scratch))
    return scratch


@pytest.fixture
def store(home):
    return Store(home / "code" / "shop")
