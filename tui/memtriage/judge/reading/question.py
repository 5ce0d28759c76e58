"""A question for the reader, and what is taken from its answer."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Json = dict[str, Any]


class ReaderQuestion(NamedTuple):
    """It stands alone: a model needs nothing but `system`, `prompt` and `schema` to answer it."""

    subject: str  # a key of `subjects.SUBJECTS`, whose module takes the answer
    system: str
    prompt: str  # with secrets masked
    schema: Json
    about: Json  # what that module needs to take the answer; it is stored, and never sent

    @property
    def id(self) -> str:
        content = json.dumps([self.subject, self.system, self.prompt, self.schema, self.about])
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @property
    def size(self) -> int:
        """The number of characters that are sent."""
        return len(self.system) + len(self.prompt) + len(json.dumps(self.schema))

    def to_json(self) -> Json:
        return {"id": self.id, "system": self.system, "prompt": self.prompt, "schema": self.schema}


@dataclass
class Intake:
    """What is kept of one or more answers, and why the rest was dropped."""

    readings: dict[str, Json] = field(default_factory=dict)  # to add to `Memory.readings`
    dropped: list[str] = field(default_factory=list)  # the cause, for each verdict or answer
    answers: int = 0  # how many gave a reading; a subject need not set it
