"""The demo's stand-in for a reader: it replays what a model once said about the demo's memos.

The recording holds stored readings, which are keyed by the memos' text. So it does not depend on
how the questions are worded or batched.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Event

from memtriage.app.judging import Progress
from memtriage.app.workspace import Workspace
from memtriage.base.folders import bundled
from memtriage.judge.reading.question import Json

STEPS = 4
STEP_SECONDS = 0.8


def recording_path() -> Path:
    return bundled("demo_memory") / "readings.json"


def recorded_readings() -> dict[str, Json]:
    readings: dict[str, Json] = json.loads(recording_path().read_bytes())
    return readings


class Replay:
    """It runs and is cancelled as a `Judging` is, and starts no program."""

    def __init__(self, workspace: Workspace, on_progress: Callable[[Progress], None]) -> None:
        self._readings = workspace.readings
        self._on_progress = on_progress
        self._cancelled = Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def run(self) -> Progress:
        recorded, progress = list(recorded_readings().items()), Progress(total=STEPS)
        self._on_progress(progress)
        for step in range(STEPS):
            if self._cancelled.wait(STEP_SECONDS):
                return replace(progress, is_cancelled=True)
            self._readings.add(dict(recorded[step::STEPS]))
            progress = replace(progress, answered=step + 1)
            self._on_progress(progress)
        return progress
