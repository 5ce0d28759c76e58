"""Start a task, update its context, and close it."""

import os
import re
from itertools import count
from pathlib import Path
from textwrap import indent
from unicodedata import normalize

from memtriage import intents
from memtriage.base.display import count as counted
from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.changes.draft import RESERVED_ON_WINDOWS, Draft
from memtriage.changes.editing import splice
from memtriage.changes.plan import MoveFolder
from memtriage.changes.work.log import add_line, file_of, one_line, validated
from memtriage.files.document import Document
from memtriage.markdown.blocks import BULLET, parse
from memtriage.markdown.code import backticks_around
from memtriage.markdown.plain import clip, slug, without_bullet
from memtriage.work.resume import lesson_lines
from memtriage.work.task import (
    ARCHIVE,
    CONTEXT,
    LOG,
    TASK,
    Criterion,
    Task,
    labelled_rows,
    part_of,
    part_rows,
    readable,
)

_PARTS = {"done": "Done", "blocked": "Blocked", "next": "Next"}
_BOX = re.compile(rf"( ?{BULLET} +)(?:\[[ xX]?\] *)?")
MAX_LESSONS_SHOWN = 10


def start(draft: Draft, intent: intents.StartTask) -> str:
    title = one_line(intent.name, "The name")
    folder = _new_folder(draft, title)
    goal = one_line(intent.goal, "The goal")
    criteria = [f"- [ ] {one_line(text, 'A criterion')}" for text in intent.criteria]
    commands = "\n".join(validated(text, "A command").strip() for text in intent.commands)
    fence = backticks_around(commands, at_least=3)
    blocks = [
        f"# {title}",
        "## Goal",
        f"\\{goal}" if _opens_section_or_code(goal) else goal,
        "## Done when",
        "\n".join(criteria),
        "## Before starting",
        f"{fence}\n{commands}\n{fence}" if commands else "",
    ]
    draft.write(folder / TASK, "\n\n".join(filter(None, blocks)) + "\n")
    draft.write(folder / CONTEXT, "\n\n".join(f"## {part}" for part in _PARTS.values()) + "\n")
    # The log starts empty, so that undo has nothing to take out of it once it has grown.
    draft.write(folder / LOG, "")
    if not criteria:
        draft.note("It has no criteria, so nobody can tell when it is done. Add some to task.md.")
    return f"Start {draft.places.name_of(folder)}"


def _opens_section_or_code(line: str) -> bool:
    """Such a line would end its section, or take in the sections below it."""
    return any(block.kind in ("heading", "code", "comment", "html") for block in parse(line))


def _new_folder(draft: Draft, title: str) -> Path:
    if not draft.places.work_roots:
        raise Refusal("Work folders belong to a project. Name one with -C.")
    name = slug(title)
    if not name:
        raise Refusal("The name needs a letter or a digit.")
    if name == ARCHIVE or name in RESERVED_ON_WINDOWS:
        raise Refusal(f"“{name}” is reserved, here or on Windows. Choose another name.")
    taken = [task.folder for task in draft.memory.tasks if slug(task.name) == name]
    root = draft.places.work_roots[0]
    taken += [path for path in root.glob("*") if _folded(path.name) == _folded(name)]
    if taken:
        raise Refusal(f"{draft.places.name_of(taken[0])} already exists. Choose another name.")
    return root / name


def _folded(name: str) -> str:
    """The name as a file system that ignores case and Unicode form compares it."""
    return normalize("NFC", name).casefold()


def update_context(draft: Draft, intent: intents.UpdateContext) -> str:
    task = draft.memory.task(intent.task)
    path = file_of(draft, task, CONTEXT)
    given = {key: text for key in _PARTS if (text := getattr(intent, key)) is not None}
    if not given:
        raise Refusal("Say what is done, what is blocked or what comes next.")
    for key, text in given.items():
        words = visible(validated(text, f"“{_PARTS[key]}”")).strip()
        draft.write(path, _with_part(draft.document(path), key, words))
    return f"Update the context of {task.id}"


def _with_part(document: Document, key: str, words: str) -> str:
    """Lists and code stay as typed, unless they would run into the other parts."""
    if _has_structure(words):
        text = _with_block(document, key, f"{words}\n")
        written = Document(document.path, text)
        if part_of(written, key).split() == readable(written, words).split():
            return text
    items = [" ".join(item.split()) for item in map(without_bullet, words.split("\n")) if item]
    if part_rows(document, key) is None and (labelled := labelled_rows(document, key)):
        rows, label = labelled
        return splice.replaced(document, rows, f"{label} {'; '.join(items)}".rstrip() + "\n")
    return _with_block(document, key, "".join(f"- {item}\n" for item in items))


def _has_structure(words: str) -> bool:
    """Whether a text is more than plain lines, which become one item each."""
    blocks = parse(words)
    is_laid_out = any(not line[:1].strip() for line in words.splitlines())
    return is_laid_out or any(block.kind in ("item", "code", "table") for block in blocks)


def _with_block(document: Document, key: str, block: str) -> str:
    if (rows := part_rows(document, key)) is not None:
        below = "\n" if rows.stop < len(document.lines) else ""
        return document.spliced(rows, f"\n{block}{below}" if block else below)
    if labelled := labelled_rows(document, key):
        rows, label = labelled
        return splice.replaced(document, rows, f"{label}\n{indent(block, '  ')}")
    return splice.appended(document, f"## {_PARTS[key]}\n\n{block}")


def close(draft: Draft, intent: intents.CloseTask) -> str:
    task = draft.memory.task(intent.task)
    file_of(draft, task, TASK)  # refuses an unreadable file, which would seem to have no criteria
    if set(intent.met) - {criterion.row for criterion in task.criteria}:
        raise Refusal(f"The criteria of {task.id} have changed. Go through them again.")
    unmet = [each for each in task.criteria if not _is_met(each, intent)]
    total = counted(len(task.criteria), "criterion", "criteria")
    named = "; ".join(f"{task.criteria.index(each) + 1}. {clip(each.text, 80)}" for each in unmet)
    if unmet and not intent.anyway:
        raise intents.Question(
            f"{task.id} has not met {len(unmet)} of its {total}: {named}.",
            "anyway",
            [("Close it anyway", True)],
            "--met N or --anyway",
        )
    _tick(draft, task, intent)
    outcome = f"{len(task.criteria) - len(unmet)} of {total} met."
    add_line(draft, task, "CLOSED", f"{outcome} Not met: {named}" if unmet else outcome)
    target = _free_folder(task.folder.parent / ARCHIVE, task.folder.name)
    draft.direct_steps.append(MoveFolder(task.folder, target))
    lessons = lesson_lines(task)
    for line in lessons[-MAX_LESSONS_SHOWN:]:
        draft.note(f"This may be a lesson: {clip(line.words, 200)}")
    if len(lessons) > MAX_LESSONS_SHOWN:
        draft.note(
            f"So may {counted(len(lessons) - MAX_LESSONS_SHOWN, 'earlier line')} of the log."
        )
    return f"Close {task.id} into {draft.places.name_of(target)}"


def _is_met(criterion: Criterion, intent: intents.CloseTask) -> bool:
    return criterion.row in intent.met or (criterion.is_met and criterion.row not in intent.unmet)


def _tick(draft: Draft, task: Task, intent: intents.CloseTask) -> None:
    for criterion in task.criteria:
        if task.task and _is_met(criterion, intent) != criterion.is_met:
            document, row = draft.document(task.task.path), range(criterion.row, criterion.row + 1)
            ticked = _BOX.sub(
                r"\1[ ] " if criterion.is_met else r"\1[x] ", document.slice(row), count=1
            )
            draft.write(document.path, document.spliced(row, ticked))


def _free_folder(archive: Path, name: str) -> Path:
    taken = set(map(_folded, os.listdir(archive) if archive.is_dir() else ()))
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return archive / next(each for each in names if _folded(each) not in taken)
