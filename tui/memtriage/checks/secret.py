"""Tokens, keys and passwords, in every tier, in the archive and in work folders."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Redact
from memtriage.memory.document import Document
from memtriage.memory.model import Memory
from memtriage.memory.work.log_audit import MAX_KEPT, Audit
from memtriage.memory.work.log_reading import Leak
from memtriage.memory.work.unloaded import searched, unloaded_files
from memtriage.secrets import MASK, mask, recurrences
from memtriage.text.plain import clip


def check(memory: Memory, audits: Mapping[str, Audit]) -> Iterator[Finding]:
    folders = {task.folder for task in memory.tasks}
    repeating = [document for document in memory.documents.values() if document.known]
    for document in memory.documents.values():
        if document.secrets:
            folder = document.path.parent if document.path.parent in folders else None
            yield _in_document(memory, document, folder, repeating)
    for task in memory.tasks:
        if task.log and (audit := audits[task.id]).leaks:
            yield _in_log(memory, task.log.path, task.folder, audit.leaks, audit.leak_count)
    for folder, path in unloaded_files(memory):
        note, leaks = searched(path)
        if note:
            yield _in_document(memory, note, folder, [])
        elif leaks:
            yield _in_log(memory, path, folder, leaks[:MAX_KEPT], len(leaks))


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
    evidence = [f"line {leak.line}: {mask(leak.text, memory.secret_values)}" for leak in leaks]
    return Finding(
        "secret",
        Severity.ERROR,
        (memory.places.name_of(folder), memory.places.name_of(path)),
        _message(memory, path, folder, [leak.kind for leak in leaks]),
        (*evidence, *_more(total - len(leaks))),
        (MASK,),
        (Fix("Redact it", Redact(path)),),
        at=(path, leaks[0].line),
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
    masked = mask(document.text, memory.secret_values).split("\n")
    evidence = [f"line {row + 1}: {clip(masked[row].strip(), 160)}" for row in rows]
    values = "\0".join(document.text[secret.start : secret.end] for secret in document.secrets)
    return Finding(
        "secret",
        Severity.ERROR,
        tuple(holders) or (*tasks, memory.places.name_of(document.path)),
        _message(memory, document.path, folder, [secret.kind for secret in document.secrets]),
        (*evidence, *_repeats(memory, document, repeating)),
        (MASK,),
        (Fix("Redact it", Redact(document.path)),),
        at=(document.path, rows[0] + 1),
        about=hashlib.sha256(values.encode()).hexdigest(),  # Another secret is a new finding.
    )


def _repeats(memory: Memory, document: Document, repeating: list[Document]) -> list[str]:
    """They get no finding of their own: one fix ends them all, and so does one dismissal."""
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
