"""Check a reader's answers against the questions that were asked."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

import fastjsonschema

from memtriage.judge.reading import lesson
from memtriage.judge.reading.question import Intake, Json, ReaderQuestion
from memtriage.judge.reading.subjects import SUBJECTS
from memtriage.memory.model import Memory


def record_of(question: ReaderQuestion) -> Json:
    """What is stored of a question, to check its answer later."""
    record = {"subject": question.subject, "about": question.about, "schema": question.schema}
    return record | {"checksum": _checksum(record)}


def intake_of(
    memory: Memory, asked: Mapping[str, Json], answers: Iterable[tuple[str, object]]
) -> Intake:
    taken = Intake()
    for question_id, answer in answers:
        intake = _checked(memory, asked.get(question_id), answer)
        taken.readings |= intake.readings
        taken.dropped += intake.dropped
        if intake.readings:
            taken.answers += 1
        elif not intake.dropped:
            taken.dropped.append("it holds no verdict")
        memory = replace(memory, readings={**memory.readings, **intake.readings})
    return taken


def lasting_readings(taken: Intake) -> dict[str, Json]:
    return {k: v for k, v in taken.readings.items() if not k.startswith(lesson.KEY_PREFIX)}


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
