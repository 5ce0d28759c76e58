"""Pieces from which the JSON schema of an answer is built."""

from memtriage.judge.reading.question import Json

TEXT, FLAG = {"type": "string"}, {"type": "boolean"}


def object_of(required: Json, optional: Json | None = None) -> Json:
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required)}


def list_of(items: Json) -> Json:
    return {"type": "array", "items": items}


def choice_of(*values: str) -> Json:
    return {"type": "string", "enum": list(values)}
