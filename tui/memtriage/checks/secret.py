"""Tokens, keys and passwords, in every tier and in the archive."""

import hashlib
from collections.abc import Iterator

from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Redact
from memtriage.memory.document import Document
from memtriage.memory.model import Memory
from memtriage.text.plain import clip
from memtriage.text.secrets import MASK, mask


def check(memory: Memory) -> Iterator[Finding]:
    for document in memory.documents.values():
        if document.secrets:
            yield finding_for(memory, document)


def finding_for(memory: Memory, document: Document) -> Finding:
    rows = list(dict.fromkeys(document.row_at(secret.start) for secret in document.secrets))
    holders = [
        entry.id
        for entry in memory.entries_of(document)
        if entry.rows is None or any(row in entry.rows for row in rows)
    ]
    kinds = ", ".join(dict.fromkeys(secret.kind for secret in document.secrets))
    readers = (
        "everyone who has the repository" if memory.places.is_shared(document.path) else "the model"
    )
    masked = mask(document.text).split("\n")
    values = "\0".join(document.text[secret.start : secret.end] for secret in document.secrets)
    return Finding(
        "secret",
        Severity.ERROR,
        tuple(holders) or (memory.places.name_of(document.path),),
        f"It holds a secret ({kinds}), which {readers} can read. Redact it and rotate it.",
        tuple(f"line {row + 1}: {clip(masked[row].strip(), 160)}" for row in rows),
        (MASK,),
        (Fix("Redact it", Redact(document.path)),),
        at=(document.path, rows[0] + 1),
        about=hashlib.sha256(values.encode()).hexdigest(),  # Another secret is a new finding.
    )
