"""Add a memo: a new lesson, or one that was deleted."""

import os
from collections.abc import Container
from pathlib import Path

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.entries import memos
from memtriage.changes.entries.move import move
from memtriage.changes.index import adding, pointers
from memtriage.claude.memo_format import memo_text
from memtriage.claude.places import Area, inside
from memtriage.files.document import Document
from memtriage.judge import verdicts
from memtriage.markdown.plain import first_line, phrase, slug
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.lesson import rule_sentence
from memtriage.memory.lesson_text import lesson_body, objection
from memtriage.memory.model import Memory

TITLE_WIDTH = 80
CLOSE = 0.3  # a similarity score


def unsaved_entry(lesson: intents.AddLesson, folder: Path) -> Entry:
    """The lesson as the memo that it would be, to propose a tier for."""
    sentence = phrase(rule_sentence(lesson.rule).rstrip(".。"), TITLE_WIDTH)
    title = (sentence or first_line(lesson.rule, TITLE_WIDTH)).rstrip(".。")
    name = slug(title) or "lesson"
    description = phrase(lesson.rule, memos.DESCRIPTION_WIDTH)
    text = memo_text(name, description, lesson_body(lesson.parts), {"type": "feedback"})
    return Entry(
        f"{name}.md", Tier.ON_DEMAND, Kind.MEMO, Document(folder / f"{name}.md", text), label=title
    )


def new_lesson(memory: Memory, known: Container[str], tier: Tier) -> Entry | None:
    """The entry that saving a lesson has added to those whose ids were `known`."""
    added = (entry for entry in reversed(memory.entries) if entry.id not in known)
    return next((e for e in added if e.tier is tier and e.kind is not Kind.SUB_INDEX), None)


def add(draft: Draft, intent: intents.AddLesson) -> str:
    if refused := objection(intent.parts):
        raise Refusal(refused)
    entry = unsaved_entry(intent, draft.places.memory)
    for fault in verdicts.advice(intent.parts):
        draft.note(fault.reason)
    for similar in verdicts.similar_to_text(draft.original, lesson_body(intent.parts), 3):
        if similar.confidence >= CLOSE:
            other = similar.detail
            draft.note(f"{other.id} is similar. If it is the same lesson, `repeat` that instead.")
    path = draft.free_path(draft.places.memory, entry.path.stem)
    draft.write(path, memo_text(path.stem, entry.description, entry.body, {"type": "feedback"}))
    hook = intent.symptom or intent.check or intent.why
    adding.add_pointers(draft, [pointers.pointer_line(entry.title, path, hook, draft.places.index)])
    name = draft.places.name_of(path)
    if intent.tier is not Tier.ON_DEMAND:
        move(
            draft,
            intents.MoveTo(
                (name,), intent.tier, intent.share, intent.bank_file, leaving=intent.leaving
            ),
        )
    return f"Save {name} in {intent.tier}"


def restore(draft: Draft, intent: intents.RestoreMemo) -> str:
    path = Path(os.path.normpath(draft.places.memory / intent.id))
    if not inside(path, draft.places.memory) or not draft.places.area_of(path):
        raise Refusal(f"{intent.id} is not the name of a memo.")
    if draft.memory.document(path):
        raise Refusal(f"{intent.id} exists again.")
    draft.write(path, intent.text)
    route = draft.memory.graph.route_to(path)
    if draft.places.area_of(path) is Area.MEMORY and not (route and route.loaded):
        entry = draft.memory.entry(intent.id)
        adding.add_pointers(draft, [intent.pointer or memos.pointer_to(draft, entry, path)])
    return f"Restore {intent.id}"
