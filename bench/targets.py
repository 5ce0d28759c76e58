"""The measures that have a target, most of them as ratios against the released commit."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from memtriage.claude.locate import project_key
from rig import HERE, Program, Rig, Row, ratio
from stores import Writer, catch_all, make_store
from terminal import terminal

_ROUNDS = {100: 7, 1000: 3}


def _against_released(rig: Rig, command: str, memos: int, target: float) -> Iterator[Row]:
    peaks = []

    def seconds(program: Program, is_cold: bool) -> float:
        cost = program.run(rig.store(memos), command, is_cold=is_cold)
        if program is rig.current:
            peaks.append(cost.peak_mb)
        return cost.seconds

    for caches in ("cold", "warm") if memos in _ROUNDS else ("cold",):
        sides = (partial(seconds, each, caches == "cold") for each in (rig.current, rig.released))
        times = rig.in_turns(_ROUNDS.get(memos, 1), *sides)
        yield ratio(f"{command} at {memos:,}, {caches} / released", *times, target)
    if memos >= 1000:
        yield Row(f"{command} at {memos:,}, peak MB", max(peaks), 300)


def check(rig: Rig) -> Iterator[Row]:
    for memos in rig.sizes:
        yield from _against_released(rig, "check", memos, 0.6 if memos < 1000 else 1.0)


def listing(rig: Rig) -> Iterator[Row]:
    yield from _against_released(rig, "list", 100, 0.6)


def projects(rig: Rig) -> Iterator[Row]:
    writer, machine = Writer(), rig.scratch / "machine"
    for number in range(50):
        project = machine / f"project-{number}"
        project.mkdir(parents=True)
        folder = make_store(
            writer, machine / "claude" / "projects" / project_key(project) / "memory", 100
        )
        (folder.parent / "talk.jsonl").write_text(json.dumps({"cwd": str(project)}) + "\n")
    for each in (rig.current, rig.released):
        each.use_config(machine / "claude")
    for caches, target in (("cold", None), ("warm", 0.2)):
        times = (
            each.run(project, "projects", is_cold=caches == "cold").seconds
            for each in (rig.current, rig.released)
        )
        yield ratio(f"projects, 50 stores of 100, {caches} / released", *times, target)


def _change_of(rig: Rig, program: Program, text: str, *words: str) -> float:
    folder = rig.copy(10)
    (folder / "long.md").write_text(text, encoding="utf-8")
    return program.run(folder, *words, is_cold=True).seconds


def merge(rig: Rig) -> Iterator[Row]:
    _, text = Writer().memo(0, 1_900_000)
    times = (
        _change_of(rig, each, text, "merge", "long.md", "memo-00001.md")
        for each in (rig.current, rig.released)
    )
    yield ratio("merge of a 1.9 MB memo, cold / released", *times, 0.25)


def split(rig: Rig) -> Iterator[Row]:
    sides = (
        partial(_change_of, rig, rig.current, catch_all(Writer(), lessons), "split", "long.md")
        for lessons in (400, 100)
    )
    yield ratio("split of 400 lessons / of 100, cold", *rig.in_turns(3, *sides), 6)


def first_title(store: Path) -> str:
    """A word that the app paints with its first rows."""
    return (store / "MEMORY.md").read_text("utf-8").split("[")[3].partition(" ")[0]


def launch(rig: Rig) -> Iterator[Row]:
    def until(command: list[str], text: str, is_cold: bool = False) -> float:
        if is_cold:
            rig.current.forget()
        with terminal(command, rig.current.env) as screen:
            return screen.seconds_until(text)

    store = rig.store(100)
    ours = partial(until, rig.current.command(store), first_title(store))
    bare = partial(until, [sys.executable, str(HERE / "bare_app.py")], "Row number 3")
    for side in (ours, bare):  # This compiles the libraries.
        side()
    for caches in ("cold", "warm"):
        times = rig.in_turns(7, partial(ours, caches == "cold"), bare)
        yield ratio(f"launch at 100, {caches} / a bare Textual app", *times, 1.3)
        rig.current.run(store, "check")  # An app that is stopped at once has stored nothing yet.
