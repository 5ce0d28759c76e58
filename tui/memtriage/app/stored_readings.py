"""What a reader has said about a store, and what it has been asked, in the state folder."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

import fastjsonschema
from filelock import FileLock

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.judge.reading import lesson
from memtriage.judge.reading.question import Intake, Json, ReaderQuestion
from memtriage.judge.reading.subjects import SUBJECTS
from memtriage.memory.model import Memory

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
        asked = {}
        for each in questions:
            record = {"subject": each.subject, "about": each.about, "schema": each.schema}
            asked[each.id] = record | {"checksum": _checksum(record)}
        self._add("asked", asked, MAX_ASKED)

    def take(self, memory: Memory, answers: Iterable[tuple[str, object]]) -> Intake:
        """Check each answer to the question with that id, and keep what passes."""
        asked, taken = self._load("asked"), Intake()
        for question_id, answer in answers:
            intake = _checked(memory, asked.get(question_id), answer)
            taken.readings |= intake.readings
            taken.dropped += intake.dropped
            if intake.readings:
                taken.answers += 1
            elif not intake.dropped:
                taken.dropped.append("it holds no verdict")
            memory = replace(memory, readings={**memory.readings, **intake.readings})
        self.add({k: v for k, v in taken.readings.items() if not k.startswith(lesson.KEY_PREFIX)})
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
        with FileLock(self._folder.made() / "lock"):
            stored = self._folder.get(name)
            version = stored.get("version") if isinstance(stored, dict) else None
            if isinstance(version, int) and version > VERSION:
                raise Refusal("The stored readings are from a newer memtriage. Please upgrade.")
            items = [item for item in self._load(name).items() if item[0] not in new]
            newest = [*items, *new.items()][-limit:]
            self._folder.put(name, {"version": VERSION, "items": dict(newest)})


def _checksum(asked: Json) -> str:
    """With it, neither the validator nor a subject is ever given a damaged record."""
    content = json.dumps([asked.get(name) for name in ("subject", "about", "schema")])
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _checked(memory: Memory, asked: Json | None, answer: object) -> Intake:
    if not asked or asked.get("checksum") != _checksum(asked) or asked["subject"] not in SUBJECTS:
        return Intake(dropped=["no question with its id was asked"])
    try:
        json.dumps(answer, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return Intake(dropped=["it holds a broken character or number"])
    try:
        fitting = fastjsonschema.validate(asked["schema"], answer)
    except fastjsonschema.JsonSchemaValueException as error:
        return Intake(dropped=[f"it does not fit the schema ({error.message})"])
    return SUBJECTS[asked["subject"]].take_answer(memory, asked["about"], fitting)
