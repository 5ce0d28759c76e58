import os

import pytest

from memtriage.changes.plan import Move, Plan, Write
from memtriage.journal.journal import Journal

INDEX = "\ufeff# Index\r\n- [A](a.md)\r\n- [B](b.md)"


@pytest.fixture
def store(tmp_path):
    folder = tmp_path.resolve() / "기억 store"
    (folder / "work/empty").mkdir(parents=True)
    (folder / "MEMORY.md").write_bytes(INDEX.encode())
    (folder / "a.md").write_bytes(b"a\n")
    (folder / "b.md").write_bytes(b"b\n")
    (folder / "b.md").chmod(0o640)
    (folder / "work/data.bin").write_bytes(b"\xff\x00\xed\xa0\x80")
    (folder / "work").chmod(0o750)
    return folder


@pytest.fixture
def state(tmp_path):
    return tmp_path.resolve() / "state/store"


@pytest.fixture
def journal(state):
    return Journal(state)


@pytest.fixture
def plan(store):
    """One step of every kind."""
    steps = (
        Move(store / "a.md", store / "archive/deep/a.md", "a\n"),
        Write(store / "MEMORY.md", INDEX, INDEX.replace("- [A](a.md)\r\n", "")),
        Write(store / "b.md", "b\n", None),
        Write(store / "new/c.md", None, "c\n", mode_from=store / "b.md"),
        Move(store / "work", store / "archive/work"),
    )
    return Plan("Tidy", steps, ("A note.",))


@pytest.fixture
def snapshot():
    def describe(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.stat().st_mode, path.read_bytes() if path.is_file() else None

    return lambda root: {str(path.relative_to(root)): describe(path) for path in root.rglob("*")}
