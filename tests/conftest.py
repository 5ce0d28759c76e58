import compileall
import gc
import importlib
import io
import os
import pkgutil
import re

import pytest

import memtriage
from memtriage.cli import main
from memtriage.guards import runner
from memtriage.secrets.shapes import SHAPES, compiled
from support import Ran, Store, memo


def warm_up():
    """Do once what each forked child, and each start of the runner, would otherwise repeat."""
    for module in pkgutil.walk_packages(memtriage.__path__, "memtriage."):
        if not module.name.startswith("memtriage.ui") and not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    for shape in SHAPES:
        compiled(shape.source, re.ASCII)
    # A trial reads the runner's bytecode but writes none. An installed package comes with it.
    compileall.compile_dir(runner.__path__[0], quiet=1)


def pytest_collection_finish():
    warm_up()
    # Keep the thousands of collected tests out of each garbage collection.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """A flush matters only in a power cut. A killed process loses nothing without it."""

    def fsync(descriptor):
        pass

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see the real home folder, or the settings of whoever runs it."""
    scratch = tmp_path.resolve() / "home"
    scratch.mkdir()
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "CLAUDE", "XDG_", "GIT_", "MEMTRIAGE_")) or name in (
            "NO_COLOR",
            "EDITOR",
            "VISUAL",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("USERPROFILE", str(scratch))
    monkeypatch.setenv("MEMTRIAGE_MANAGED_FOLDER", str(tmp_path.resolve() / "managed"))
    return scratch


@pytest.fixture(scope="session", autouse=True)
def no_real_client(tmp_path_factory):
    """A `claude` that only fails stands first on PATH, so that no test finds the real one."""
    folder = tmp_path_factory.mktemp("bin")
    for name in ("claude", "claude.exe"):
        (folder / name).write_text("#!/bin/sh\necho 'Tests must use FakeClient.' >&2\nexit 99\n")
        (folder / name).chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        yield


@pytest.fixture
def store(home):
    return Store(home / "code" / "shop")


@pytest.fixture
def shop(store):
    """A store with three sound memos."""
    return store.memos(
        {
            "MEMORY.md": "# Memory\n\n"
            "- [Use pnpm](pnpm.md) — my own hook, edited by hand\n"
            "- [Purge the CDN](cdn.md) — after replacing a photo\n"
            "- [우편번호](postcodes.md) — 앞자리 0\n",
            "pnpm.md": memo(
                "Never run `npm install`, use `pnpm add`.\n\n**Why:** a second lockfile broke CI.",
                "Add dependencies with pnpm",
            ),
            "cdn.md": memo(
                "Purge the CDN after replacing a photo.\n\n**Why:** the edge caches it for a year.",
                "Replaced photos need a purge",
            ),
            "postcodes.md": memo(
                "우편번호는 문자열로 저장한다.\n\n**Why:** 숫자로 바꾸면 앞자리 0이 사라진다.",
                "우편번호는 문자열",
            ),
        }
    )


@pytest.fixture
def run(store, monkeypatch, capsys):
    """Run the command line in the store's project."""

    def run_command(*words, stdin=""):
        monkeypatch.chdir(store.project)
        monkeypatch.setattr("sys.argv", ["memtriage", *map(str, words)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code, *capsys.readouterr())

    return run_command
