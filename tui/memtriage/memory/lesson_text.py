"""Write a lesson as the body of a memo."""

from dataclasses import astuple

from memtriage.markdown.blocks import parse
from memtriage.memory.lesson import Lesson
from memtriage.secrets import find_secrets

_LABELS = ("", "**Why:** ", "**Symptom:** ", "**How to apply:** ", "**Source:** ")


def lesson_body(lesson: Lesson) -> str:
    labelled = zip(_LABELS, map(str.strip, astuple(lesson)), strict=True)
    passages = (after_label(label, text) for label, text in labelled if text)
    return "\n\n".join(passages).replace("\r\n", "\n")


def after_label(label: str, text: str) -> str:
    """Join a label and its text. A code block or a list starts on a line of its own."""
    first_block = parse(text)[:1] if label and "\n" in text else ()
    if any(block.fence or block.kind == "item" for block in first_block):
        return f"{label.rstrip()}\n{text}"
    return label + text


def objection(lesson: Lesson) -> str | None:
    """Why the lesson cannot be saved, if it cannot."""
    if not lesson.rule.strip():
        return "A lesson needs its rule."
    if secrets := find_secrets(lesson_body(lesson)):
        return f"It holds a secret ({secrets[0].kind}). Say where that is kept instead."
    return None
