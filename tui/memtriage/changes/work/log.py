"""All that may be done to a log: add a line, and redact a secret."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from unicodedata import normalize

from memtriage import intents
from memtriage.base.display import count, visible
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.plan import Append, Overwrite, Step
from memtriage.claude.places import inside
from memtriage.files.document import Unreadable
from memtriage.markdown.plain import clip
from memtriage.memory.model import Memory
from memtriage.secrets import (
    REDACTED,
    recurrences,
    to_hide,
    values_of,
)
from memtriage.work.log import CORRECTION, MAX_TAG_LENGTH, reference_to
from memtriage.work.task import LOG, Task

MAX_TEXT_LENGTH = 10_000
MAX_REDACTED_BYTES = 64 * 2**20


def checked(text: str, what: str) -> str:
    """The user's words, fit to be saved."""
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(f"{what} is longer than the limit of {MAX_TEXT_LENGTH:,} characters.")
    if re.search("[\ud800-\udfff]", text):
        raise Refusal(f"{what} is not valid Unicode.")
    return normalize("NFC", text)


def one_line(text: str, what: str) -> str:
    if not text.strip():
        raise Refusal(f"{what} is empty.")
    return visible(" ".join(checked(text, what).split()))


def file_of(draft: Draft, task: Task, name: str) -> Path:
    """One of the three files, however its name is capitalised. It need not exist."""
    for path, cause in draft.memory.unreadable.items():
        if path.parent == task.folder and path.name.lower() == name:
            raise Unreadable(path, cause)
    paths = (file.path for file in (task.task, task.context, task.log) if file)
    return next((path for path in paths if path.name.lower() == name), task.folder / name)


def add_line(draft: Draft, task: Task, tag: str, text: str) -> None:
    draft.direct_steps.append(Append(file_of(draft, task, LOG), tag, text))


def append(draft: Draft, intent: intents.AppendLog) -> str:
    task = draft.memory.task(intent.task)
    tag = one_line(intent.tag.strip().strip("[]"), "The tag").upper()
    if len(tag) > MAX_TAG_LENGTH or "[" in tag or "]" in tag:
        raise Refusal(f"A tag is a word of up to {MAX_TAG_LENGTH} characters, such as NOTE.")
    text = one_line(intent.text, "The text")
    add_line(draft, task, tag, text)
    return f"Log in {task.id}: [{tag}] {clip(text, 60)}"


def correct(draft: Draft, intent: intents.CorrectLog) -> str:
    task, text = draft.memory.task(intent.task), one_line(intent.text, "The correction")
    wrong = task.line_with(intent.wrong)
    add_line(draft, task, CORRECTION, f"{text} (corrects {reference_to(wrong)})")
    return f"Correct the log of {task.id}: {clip(text, 60)}"


def is_log(memory: Memory, path: Path) -> bool:
    """Also that of a closed task, and also by way of a symlink."""
    if not memory.tasks and path.name.lower() != LOG:
        return False
    real = Path(os.path.realpath(path))
    return any(
        each.name.lower() == LOG and inside(each, root)
        for each in (path, real)
        for root in memory.places.work_roots
    ) or any(task.log and Path(os.path.realpath(task.log.path)) == real for task in memory.tasks)


def refuse_rewriting(memory: Memory, path: Path) -> None:
    if is_log(memory, path):
        name = memory.places.name_of(path)
        raise Refusal(f"{name} is a log, which only grows. Add a correction (`work correct`).")


def values_in_log(draft: Draft, path: Path) -> frozenset[str]:
    return values_of(_whole_log(draft, path))


def redact_log(draft: Draft, path: Path, known: Collection[str]) -> None:
    """Each stand-in takes exactly the secret's bytes, so that appends can go on meanwhile."""
    on_disk = _whole_log(draft, path)
    text = _with_earlier_redactions(draft, path, on_disk)
    spans = [(secret.start, secret.end) for secret in to_hide(text, known)]
    edits = [((a, b), re.sub(r"\S[^\r\n]*", _stand_in, text[a:b])) for a, b in spans]
    old, new = (_bytes(each).split(b"\n") for each in (on_disk, with_spans(text, edits)))
    offset, numbers = 0, []
    for number, lines in enumerate(zip(old, new, strict=True), 1):
        if lines[0] != lines[1]:
            before, after = (line.decode("utf-8", "surrogateescape") for line in lines)
            draft.direct_steps.append(Overwrite(path, offset, before, after))
            numbers.append(str(number))
        offset += len(lines[0]) + 1
    if numbers:
        where = f"{count(len(numbers), 'line')}: {clip(', '.join(numbers), 200)}"
        draft.direct_steps.append(Append(path, REDACTED, f"Blanked out secrets in {where}"))


def _with_earlier_redactions(draft: Draft, path: Path, text: str) -> str:
    """Another fix of the same batch may have led to this log. Its steps give way to new ones."""
    data = bytearray(_bytes(text))
    for step in draft.direct_steps:
        if isinstance(step, Overwrite) and step.path == path:
            line = _bytes(step.after)
            data[step.offset : step.offset + len(line)] = line
    draft.direct_steps[:] = [step for step in draft.direct_steps if not _redacts(step, path)]
    return data.decode("utf-8", "surrogateescape")


def _redacts(step: Step, path: Path) -> bool:
    if isinstance(step, Append):
        return step.path == path and step.tag == REDACTED
    return isinstance(step, Overwrite) and step.path == path


def log_holds(draft: Draft, path: Path, values: Collection[str]) -> bool:
    return any(recurrences(_whole_log(draft, path), values))


def _whole_log(draft: Draft, path: Path) -> str:
    if cause := draft.memory.unreadable.get(path) or draft.places.escape_of(path):
        raise Unreadable(path, cause)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise Unreadable(path, "it is not a regular file that can be opened")
    if path.stat().st_size > MAX_REDACTED_BYTES:
        raise Unreadable(path, f"it is larger than the limit of {MAX_REDACTED_BYTES >> 20} MiB")
    return path.read_bytes().decode("utf-8", "surrogateescape")


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _stand_in(secret: re.Match[str]) -> str:
    size = len(_bytes(secret[0]))
    return REDACTED.ljust(size, "*") if size >= len(REDACTED) else "*" * size
