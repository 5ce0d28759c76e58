"""Tokens, keys and passwords, in every tier, in the archive and in work folders."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.files.document import Document, Unreadable, read_document, stamp_of
from memtriage.intents import Redact
from memtriage.judge.verdict import Basis
from memtriage.markdown.plain import clip
from memtriage.memory.model import Memory
from memtriage.secrets import MASK, recurrences
from memtriage.work.log_audit import MAX_BYTES, MAX_KEPT
from memtriage.work.masked_log import Leak, read_lines
from memtriage.work.notes import note_files
from memtriage.work.task import LOG

CHECK = Check(
    name="secret",
    rank=10,
    severity="error",
    finds="A token, key or password, also in any Markdown file of a work folder, open or closed",
    fixes="Redact",
)


class _Searched(NamedTuple):
    """The result of searching one file."""

    document: Document | None = None  # only if it holds a secret; never a log
    leaks: tuple[Leak, ...] = ()  # of a log


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    folders = {task.folder for task in memory.tasks}
    repeating = [document for document in memory.documents.values() if document.known]
    for document in memory.documents.values():
        if document.secrets:
            folder = document.path.parent if document.path.parent in folders else None
            yield _in_document(memory, document, folder, repeating)
    for task in memory.tasks:
        if task.log and (audit := inputs.log_audits[task.id]).leaks:
            yield _in_log(memory, task.log.path, task.folder, audit.leaks, audit.leak_count)
    for folder, path in note_files(memory):
        note, leaks = _search(path)
        if note:
            yield _in_document(memory, note, folder, [])
        elif leaks:
            yield _in_log(memory, path, folder, leaks[:MAX_KEPT], len(leaks))


def _search(path: Path) -> _Searched:
    """A file that cannot be read cannot be redacted either, and is passed over."""
    with suppress(OSError):
        status = path.stat()
        if status.st_size <= MAX_BYTES:
            return _search_version(path, stamp_of(status))
    return _Searched()


@lru_cache(maxsize=10_000)
def _search_version(path: Path, stamp: tuple[int, ...]) -> _Searched:
    """Search one file for secrets. `stamp` is in the cache's key, so that an edit is seen."""
    if LOG not in (os.path.basename(os.path.realpath(path)).lower(), path.name.lower()):
        with suppress(Unreadable):  # One that is too large, or not UTF-8, is read like a log.
            document = read_document(path)
            return _Searched(document if document.secrets else None)
    with path.open(encoding="utf-8", errors="replace") as file:
        return _Searched(leaks=tuple(read_lines(file, []).leaks))


def _message(memory: Memory, path: Path, folder: Path | None, kinds: list[str]) -> str:
    readers = "everyone who has the repository" if memory.places.is_shared(path) else "the model"
    subject = "It"
    if folder:
        task = "task" if any(task.folder == folder for task in memory.tasks) else "closed task"
        name = path.relative_to(folder).as_posix()
        subject = normalize("NFC", f"{name} of the {task} {folder.name}")
    named = ", ".join(dict.fromkeys(kinds))
    return f"{subject} holds a secret ({named}), which {readers} can read. Redact it and rotate it."


def _in_log(memory: Memory, path: Path, folder: Path, leaks: Sequence[Leak], total: int) -> Finding:
    evidence = [f"line {leak.line}: {memory.secrets.mask(leak.text)}" for leak in leaks]
    return Finding(
        CHECK.name,
        Severity.ERROR,
        (memory.places.name_of(folder), memory.places.name_of(path)),
        _message(memory, path, folder, [leak.kind for leak in leaks]),
        (*evidence, *_more(total - len(leaks))),
        (MASK,),
        (Fix("Redact it", Redact(path)),),
        at=(path, leaks[0].line),
        basis=Basis.FACT,
        about=path.name,
    )


def _in_document(
    memory: Memory, document: Document, folder: Path | None, repeating: list[Document]
) -> Finding:
    rows = list(dict.fromkeys(document.row_at(secret.start) for secret in document.secrets))
    holders = [
        entry.id
        for entry in memory.entries_of(document)
        if entry.rows is None or any(row in entry.rows for row in rows)
    ]
    tasks = [memory.places.name_of(folder)] if folder else []
    masked = memory.secrets.mask(document.text).split("\n")
    evidence = [f"line {row + 1}: {clip(masked[row].strip(), 160)}" for row in rows]
    values = "\0".join(document.text[secret.start : secret.end] for secret in document.secrets)
    return Finding(
        CHECK.name,
        Severity.ERROR,
        tuple(holders) or (*tasks, memory.places.name_of(document.path)),
        _message(memory, document.path, folder, [secret.kind for secret in document.secrets]),
        (*evidence, *_repeats(memory, document, repeating)),
        (MASK,),
        (Fix("Redact it", Redact(document.path)),),
        at=(document.path, rows[0] + 1),
        about=hashlib.sha256(values.encode()).hexdigest(),  # Another secret is a new finding.
        basis=Basis.FACT,
    )


def _repeats(memory: Memory, document: Document, repeating: list[Document]) -> list[str]:
    """List the other files that hold these secrets. One fix or dismissal covers them all."""
    values = document.labelled_values
    others = [other for other in repeating if other.known & values]
    lines = [
        f"also in {memory.places.name_of(other.path)}, line {other.row_at(first) + 1}"
        for other in others[:MAX_KEPT]
        for first in [min(each.start for each in recurrences(other.text, other.known & values))]
    ]
    return lines + _more(len(others) - len(lines))


def _more(number: int) -> list[str]:
    return [f"and {number:,} more"] if number else []
