"""Everything that a reader can be asked about."""

from typing import Protocol

from memtriage.judge.reading import entries, followup, instructions, lesson, rules
from memtriage.judge.reading.question import Intake, Json, ReaderQuestion
from memtriage.memory.model import Memory


class Subject(Protocol):
    """A module that asks one kind of question."""

    def open_questions(self, memory: Memory) -> list[ReaderQuestion]:
        """The questions that `memory.readings` has no answer to yet."""

    def take_answer(self, memory: Memory, about: Json, answer: Json) -> Intake:
        """Check an answer against the text. It fits its schema, and is otherwise untrusted."""


SUBJECTS: dict[str, Subject] = {
    "entries": entries,
    "followup": followup,
    "rules": rules,
    "instructions": instructions,
    "lesson": lesson,
}


def open_questions(memory: Memory) -> list[ReaderQuestion]:
    return [each for subject in SUBJECTS.values() for each in subject.open_questions(memory)]
