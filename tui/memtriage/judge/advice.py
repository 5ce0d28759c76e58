"""What is worth saying about a lesson before it is saved."""

from dataclasses import astuple
from datetime import date

from memtriage.intents import AddLesson
from memtriage.judge.guesses.breadth import too_broad
from memtriage.judge.guesses.staleness import find_temporary
from memtriage.markdown.blocks import parse
from memtriage.memory.lesson import Lesson, bans_without_alternative
from memtriage.secrets import find_secrets

_LABELS = ("", "**Why:** ", "**Symptom:** ", "**How to apply:** ", "**Source:** ")


def lesson_body(lesson: AddLesson) -> str:
    parts = astuple(Lesson(lesson.rule, lesson.why, lesson.symptom, lesson.check, lesson.source))
    labelled = zip(_LABELS, map(str.strip, parts), strict=True)
    passages = (after_label(label, text) for label, text in labelled if text)
    return "\n\n".join(passages).replace("\r\n", "\n")


def after_label(label: str, text: str) -> str:
    """A code block or a list must begin its line."""
    is_block = (
        label
        and "\n" in text
        and any(block.fence or block.kind == "item" for block in parse(text)[:1])
    )
    return f"{label.rstrip()}\n{text}" if is_block else label + text


def objection(lesson: AddLesson) -> str | None:
    """Why it cannot be saved."""
    if not lesson.rule.strip():
        return "A lesson needs its rule."
    if secrets := find_secrets(lesson_body(lesson)):
        return f"It holds a secret ({secrets[0].kind}). Say where that is kept instead."
    return None


def advice(lesson: AddLesson) -> list[str]:
    body, found = lesson_body(lesson), []
    if breadth := too_broad(body):
        found.append(f"Too broad? {breadth.reason} Say when it applies.")
    if not lesson.check.strip() and bans_without_alternative(lesson.rule):
        found.append("It bans something and gives no alternative. Say what to do instead.")
    if passing := find_temporary(f"{lesson.rule}\n\n{lesson.check}", date.today()):
        found.append(f"Temporary state: “{passing[0].words}” will soon be untrue.")
    return found
