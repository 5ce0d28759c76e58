"""What a reader has said about a store, and what it has been asked, in the state folder."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.judge.reading.question import Intake, Json, ReaderQuestion
from memtriage.memory.model import Memory

if TYPE_CHECKING:
    import filelock

    from memtriage.app import checked_answers
else:
    filelock = deferred("filelock")
    checked_answers = deferred("memtriage.app.checked_answers")


VERSION = 1
# Past these, the oldest are forgotten.
MAX_READINGS = 100_000
MAX_ASKED = 2_000


class StoredReadings:
    def __init__(self, folder: JsonFolder) -> None:
        self._folder = folder

    def load(self) -> dict[str, Json]:
        return self._load("readings")

    def note_asked(self, questions: Iterable[ReaderQuestion]) -> None:
        """Remember questions, so that their answers can be taken later and in any order."""
        asked = {each.id: checked_answers.record_of(each) for each in questions}
        self._add("asked", asked, MAX_ASKED)

    def take(self, memory: Memory, answers: Iterable[tuple[str, object]]) -> Intake:
        """Check each answer to the question with that id, and keep what passes."""
        taken = checked_answers.intake_of(memory, self._load("asked"), answers)
        self.add(checked_answers.lasting_readings(taken))
        return taken

    def add(self, readings: Mapping[str, Json]) -> None:
        """Keep readings that have been checked already."""
        self._add("readings", readings, MAX_READINGS)

    def clear(self) -> None:
        self._folder.clear()

    def _load(self, name: str) -> dict[str, Json]:
        """A damaged file, or one of another version, counts as empty."""
        stored = self._folder.get(name)
        if not isinstance(stored, dict) or stored.get("version") != VERSION:
            return {}
        items = stored.get("items")
        if not isinstance(items, dict):
            return {}
        return {key: value for key, value in items.items() if isinstance(value, dict)}

    def _add(self, name: str, new: Mapping[str, Json], limit: int) -> None:
        if not new:
            return
        with filelock.FileLock(self._folder.made() / "lock"):
            stored = self._folder.get(name)
            version = stored.get("version") if isinstance(stored, dict) else None
            if isinstance(version, int) and version > VERSION:
                raise Refusal("The stored readings are from a newer memtriage. Please upgrade.")
            items = [item for item in self._load(name).items() if item[0] not in new]
            newest = [*items, *new.items()][-limit:]
            self._folder.put(name, {"version": VERSION, "items": dict(newest)})
