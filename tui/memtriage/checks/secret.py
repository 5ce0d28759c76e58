"""Tokens, keys and passwords, in every tier, in the archive and in work folders."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Redact
from memtriage.memory.document import Document
from memtriage.memory.model import Memory
from memtriage.memory.work.log_audit import Audit
from memtriage.text.plain import clip
from memtriage.text.secrets import MASK, mask


def check(memory: Memory, audits: Mapping[str, Audit]) -> Iterator[Finding]:
    for document in memory.documents.values():
        if document.secrets:
            yield finding_for(memory, document)
    for task in memory.tasks:
        if task.log and (leaks := audits[task.id].leaks):
            more = audits[task.id].leak_count - len(leaks)
            evidence = [f"line {leak.line}: {leak.text}" for leak in leaks]
            yield Finding(
                "secret",
                Severity.ERROR,
                (task.id, memory.places.name_of(task.log.path)),
                _message(memory, task.log.path, [leak.kind for leak in leaks]),
                (*evidence, *([f"and {more:,} more"] if more else [])),
                (MASK,),
                (Fix("Redact it", Redact(task.log.path)),),
                at=(task.log.path, leaks[0].line),
                about=task.log.path.name,
            )


def _message(memory: Memory, path: Path, kinds: list[str]) -> str:
    readers = "everyone who has the repository" if memory.places.is_shared(path) else "the model"
    task = next((task for task in memory.tasks if task.folder == path.parent), None)
    subject = f"{path.name} of the task {task.name}" if task else "It"
    named = ", ".join(dict.fromkeys(kinds))
    return f"{subject} holds a secret ({named}), which {readers} can read. Redact it and rotate it."


def finding_for(memory: Memory, document: Document) -> Finding:
    rows = list(dict.fromkeys(document.row_at(secret.start) for secret in document.secrets))
    holders = [
        entry.id
        for entry in memory.entries_of(document)
        if entry.rows is None or any(row in entry.rows for row in rows)
    ]
    tasks = [task.id for task in memory.tasks if task.folder == document.path.parent]
    masked = mask(document.text).split("\n")
    values = "\0".join(document.text[secret.start : secret.end] for secret in document.secrets)
    return Finding(
        "secret",
        Severity.ERROR,
        tuple(holders) or (*tasks, memory.places.name_of(document.path)),
        _message(memory, document.path, [secret.kind for secret in document.secrets]),
        tuple(f"line {row + 1}: {clip(masked[row].strip(), 160)}" for row in rows),
        (MASK,),
        (Fix("Redact it", Redact(document.path)),),
        at=(document.path, rows[0] + 1),
        about=hashlib.sha256(values.encode()).hexdigest(),  # Another secret is a new finding.
    )
