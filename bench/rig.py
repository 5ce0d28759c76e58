"""The two programs that are compared, their scratch folders, and how a run is timed."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

from stores import Writer, make_store

HERE = Path(__file__).parent
_MAIN = "from memtriage.cli import main; main()"
_IMPORT_APP = "import memtriage.ui.app"
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Row(NamedTuple):
    what: str
    figure: float
    target: float | None = None  # the most that the figure may be
    parts: str = ""


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


class Program:
    """One version of memtriage, with a scratch home of its own."""

    def __init__(self, source: Path, home: Path) -> None:
        home.mkdir()
        self._own_files = home / "own"
        self.env = {
            "HOME": str(home),
            **{
                f"XDG_{name}_HOME": str(self._own_files / name.lower())
                for name in ("CACHE", "STATE", "DATA")
            },
            "PATH": os.defpath,
            "PYTHONPATH": str(source),
            "PYTHONPYCACHEPREFIX": str(home.parent / "bytecode"),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
        }
        # An installed package has its bytecode.
        compile_all = [sys.executable, "-m", "compileall", "-q", str(source)]
        subprocess.run(compile_all, env=self.env, check=True)

    def command(self, folder: Path, *words: str) -> list[str]:
        return [sys.executable, "-c", _MAIN, "-C", str(folder), *words]

    def use_config(self, folder: Path) -> None:
        """From now on, the stores of projects are looked for in this folder of Claude Code's."""
        self.env["CLAUDE_CONFIG_DIR"] = str(folder)

    def forget(self) -> None:
        """Make the next run cold: without memtriage's caches, snapshots and history."""
        shutil.rmtree(self._own_files, ignore_errors=True)

    def run(self, folder: Path, *words: str, is_cold: bool = False) -> Cost:
        if is_cold:
            self.forget()
        with tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen(
                self.command(folder, *words),
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            errors.seek(0)
            message = errors.read().decode(errors="replace").strip()
        # The status 1 is for findings, and also for an exception while Python starts.
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in message:
            raise RuntimeError(f"memtriage {' '.join(words)}: {message}")
        return Cost(seconds, usage.ru_maxrss / _MAXRSS_PER_MB)


class Rig:
    def __init__(self, scratch: Path, commit: str, sizes: list[int], is_quick: bool) -> None:
        self.scratch, self.sizes = scratch, sizes
        self._commit, self._is_quick = commit, is_quick
        self.current = Program(HERE.parent / "tui", scratch / "home")
        self._compile_libraries(self.current)

    @cached_property
    def released(self) -> Program:
        """It runs on this environment's libraries."""
        folder = self.scratch / "released"
        folder.mkdir()
        archive = subprocess.check_output(["git", "archive", self._commit], cwd=HERE.parent)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        program = Program(folder / "tui", self.scratch / "released-home")
        self._compile_libraries(program)
        return program

    def _compile_libraries(self, program: Program) -> None:
        subprocess.run([sys.executable, "-c", _IMPORT_APP], env=program.env, check=True)
        for words in (["check"], ["drop", "memo-00001.md", "--dry-run"]):
            program.run(self.store(10), *words)

    def store(self, memos: int) -> Path:
        """A store that no measure changes."""
        folder = self.scratch / f"store-{memos}" / "memory"
        return folder if folder.exists() else make_store(Writer(), folder, memos)

    def copy(self, memos: int, folder: Path | None = None) -> Path:
        folder = folder or Path(tempfile.mkdtemp(dir=self.scratch), "memory")
        return Path(shutil.copytree(self.store(memos), folder))

    def in_turns(self, rounds: int, *sides: Callable[[], float]) -> list[float]:
        """The median of each side."""
        times = [[side() for side in sides] for _ in range(1 if self._is_quick else rounds)]
        return [median(column) for column in zip(*times, strict=True)]


def ratio(what: str, ours: float, theirs: float, target: float | None = None) -> Row:
    return Row(what, ours / theirs, target, f"{ours * 1000:,.0f} against {theirs * 1000:,.0f} ms")
