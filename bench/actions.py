"""The app's main actions, each timed from its key until its result is painted."""

import subprocess
import sys
from collections.abc import Iterator
from statistics import median, quantiles

from rig import HERE, Rig, Row, ratio
from targets import first_title
from terminal import Terminal, terminal

CURSOR = "▌"
ESCAPE = "\x1b"
# A name, a key, and a text that shows that the key has done its work.
SCREENS = (
    ("placing", "p", "Is it always needed"),
    ("comparing", "c", "Nearest to"),
    ("the lesson form", "n", "Save a lesson"),
    ("slimming", "S", "Slim MEMORY.md"),
    ("the review", "R", "Review"),
    ("the keys", "?", "Most useful here"),
)
CHANGES = (
    ("recording a repeat", "r", "Recorded that"),
    ("undo", "u", "Undid"),
    ("the diff of a drop", "d", "apply"),
    ("applying a drop", "\r", "Dropped"),
)


def _timed(screen: Terminal, key: str, painted: str) -> float:
    screen.rest()
    screen.press(key)
    return screen.seconds_until(painted)


def _moving(screen: Terminal) -> dict[str, list[float]]:
    times = {"cursor": [_timed(screen, "j", CURSOR) for _ in range(20)]}
    times["tier switch"] = [_timed(screen, key, CURSOR) for key in "42" * 10]
    times["filter"] = []
    for word in ("memo-0004", "because", "qzqz"):
        _timed(screen, "/", "keep the filter")
        times["filter"] += [
            _timed(screen, word[n], f"On-demand /{word[: n + 1]}") for n in range(len(word))
        ]
        _timed(screen, ESCAPE, CURSOR)
    return times


def _acting(screen: Terminal) -> Iterator[tuple[str, float]]:
    for name, key, painted in SCREENS:
        yield name, _timed(screen, key, painted)
        _timed(screen, ESCAPE, CURSOR)
    for name, key, painted in CHANGES:
        yield name, _timed(screen, key, painted)


def app(rig: Rig) -> Iterator[Row]:
    with terminal(rig.current.command(rig.scratch, "demo"), rig.current.env) as screen:
        yield Row("demo, ms", screen.seconds_until(CURSOR) * 1000)
    smallest: dict[str, list[float]] = {}
    for memos in rig.sizes:
        # With a new store and no snapshot, nothing has changed "since you last looked".
        store = rig.copy(memos)
        rig.current.forget()
        with terminal(rig.current.command(store), rig.current.env) as screen:
            yield Row(
                f"launch at {memos:,}, cold, ms", screen.seconds_until(first_title(store)) * 1000
            )
            yield Row(f"findings at {memos:,}, cold, ms", _timed(screen, "6", "duplicate") * 1000)
            _timed(screen, "2", CURSOR)
            moving = _moving(screen)
            smallest = smallest or moving
            for name, times in moving.items():
                what = f"{name} at {memos:,}, warm"
                yield Row(f"{what}, 95th percentile in ms", quantiles(times, n=20)[-1] * 1000, 50)
                if moving is not smallest:
                    medians = median(times), median(smallest[name])
                    yield ratio(f"{what} / at {rig.sizes[0]:,}", *medians, 1.5)
            for name, seconds in _acting(screen):
                yield Row(f"{name} at {memos:,}, warm, ms", seconds * 1000)


def recheck(rig: Rig) -> Iterator[Row]:
    rig.current.forget()
    command = [sys.executable, str(HERE / "recheck.py"), str(rig.copy(1000))]
    cold, warm = map(float, subprocess.check_output(command, env=rig.current.env).split())
    yield ratio("findings after one edit at 1,000 / a cold check", warm, cold, 0.2)
