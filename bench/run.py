"""Prints each measure as a ratio from this one run. Names of measures limit it to those."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import guard
from stores import MEDIAN_BYTES, SHORT_BYTES, make_store
from terminal import Terminal, terminal

HERE, BIN = Path(__file__).parent, Path(sys.executable).parent
SCRATCH = tempfile.TemporaryDirectory(prefix="memtriage-bench-")
# A scratch home, and bytecode as an installed package has it.
ENV = {
    "HOME": SCRATCH.name,
    "XDG_CACHE_HOME": f"{SCRATCH.name}/cache",
    "PATH": os.environ["PATH"],
    "PYTHONPYCACHEPREFIX": f"{SCRATCH.name}/bytecode",
    "TERM": "xterm-256color",
    "LANG": "C.UTF-8",
}
Row = tuple[str, float, float, str]  # what, the figure, the most that it may be, its parts


def store(memos: int, size: int = MEDIAN_BYTES) -> str:
    folder = Path(SCRATCH.name, f"store-{memos}-{size}", "memory")
    return str(folder if folder.exists() else make_store(folder, memos, size))


def memtriage(folder: str, *words: str) -> list[str]:
    return [str(BIN / "memtriage"), "-C", folder, *words]


def in_turns(
    first: Callable[[], float], second: Callable[[], float], rounds: int
) -> tuple[float, float]:
    """The median of each, after a round that warms the caches of the disk."""
    times = [(first(), second()) for _ in range(rounds + 1)][1:]
    return median(a for a, _ in times), median(b for _, b in times)


def ratio(what: str, ours: float, theirs: float, target: float) -> Row:
    return what, ours / theirs, target, f"{ours * 1000:,.0f} ms against {theirs * 1000:,.0f} ms"


def forget_caches() -> None:
    shutil.rmtree(ENV["XDG_CACHE_HOME"], ignore_errors=True)


def run(command: list[str]) -> tuple[float, float]:
    """Seconds from cold, and the peak of memory in MB."""
    forget_caches()
    started = time.perf_counter()
    process = subprocess.Popen(command, env=ENV, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):  # 1 is for findings.
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def launch() -> Iterator[Row]:
    def until(command: list[str], text: str, *, is_first: bool = False) -> float:
        if is_first:
            forget_caches()
        with terminal(command, ENV) as screen:
            return screen.seconds_until(text)

    title = Path(store(1000), "MEMORY.md").read_text("utf-8").split("[")[3].partition(" ")[0]
    for name, is_first in (("first launch", True), ("later launch", False)):
        ours, bare = in_turns(
            partial(until, memtriage(store(1000)), title, is_first=is_first),
            partial(until, [sys.executable, str(HERE / "bare_app.py")], "Row number 3"),
            rounds=9,
        )
        yield ratio(f"{name} at 1,000 memos / a bare Textual app", ours, bare, 1.5)


def _key_times(memos: int) -> dict[str, list[float]]:
    def timed(screen: Terminal, key: str, painted: str) -> float:
        screen.rest()
        screen.press(key)
        return screen.seconds_until(painted)

    with terminal(memtriage(store(memos)), ENV) as screen:
        screen.seconds_until("On-demand")
        timed(screen, "6", "duplicate")
        timed(screen, "2", "▌")
        times = {"cursor": [timed(screen, "j", "▌") for _ in range(40)]}
        times["tier switch"] = [timed(screen, key, "▌") for key in "42" * 20]
        times["filter"] = []
        for word in ("memo-0004", "bakoru", "because", "qzqzqz", "deploy", "tarenmi"):
            timed(screen, "/", "keep the filter")
            times["filter"] += [
                timed(screen, word[n], f"On-demand /{word[: n + 1]}") for n in range(len(word))
            ]
            timed(screen, "\x1b", "▌")
        return times


def keys() -> Iterator[Row]:
    small, large = _key_times(100), _key_times(10_000)
    for name, times in large.items():
        yield ratio(
            f"{name}, key to paint at 10,000 / at 100", median(times), median(small[name]), 1.5
        )
        yield f"{name} at 10,000, 95th percentile in ms", quantiles(times, n=20)[-1] * 1000, 50, ""


def peer() -> Iterator[Row]:
    for name, size in (("memos", MEDIAN_BYTES), ("short memos", SHORT_BYTES)):
        folder = store(1000, size)
        ours, theirs = in_turns(
            lambda folder=folder: run(memtriage(folder, "check"))[0],
            lambda folder=folder: run([str(BIN / "cml"), "check", "--dangling-links", folder])[0],
            rounds=3,
        )
        yield ratio(f"check of 1,000 {name} / cml check --dangling-links", ours, theirs, 0.2)


def growth() -> Iterator[Row]:
    small, large = (memtriage(store(memos), "check") for memos in (1000, 10_000))
    ours, theirs = in_turns(lambda: run(large)[0], lambda: run(small)[0], rounds=3)
    yield ratio("check at 10,000 / at 1,000", ours, theirs, 12)
    yield "check at 10,000, peak MB", run(large)[1], 500, ""


def recheck() -> Iterator[Row]:
    command = [sys.executable, str(HERE / "recheck.py"), store(1000)]

    def from_cold() -> list[bytes]:
        forget_caches()
        return subprocess.check_output(command, env=ENV).split()

    runs = [from_cold() for _ in range(6)][1:]
    cold, warm = (median(float(each[side]) for each in runs) for side in (0, 1))
    yield ratio("findings after one edit / a cold check", warm, cold, 0.2)


def guards() -> Iterator[Row]:
    yield from ((what, figure, target, "") for what, figure, target in guard.measure())


if __name__ == "__main__":
    with SCRATCH:
        for measure in (launch, keys, peer, growth, recheck, guards):
            for what, figure, target, parts in (
                measure() if measure.__name__ in sys.argv or not sys.argv[1:] else ()
            ):
                verdict = "ok" if figure <= target else "MISSED"
                print(f"{what:58}{figure:7.2f}  at most {target:<4} {verdict:7}{parts}", flush=True)
