"""Overwrite the secrets in a log, which is the only change to its earlier lines."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from memtriage.base.display import count
from memtriage.changes.draft import Draft
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.plan import Append, Overwrite, Step
from memtriage.files.document import Unreadable
from memtriage.markdown.plain import clip
from memtriage.secrets import REDACTED, recurrences, to_hide, values_of

MAX_REDACTED_BYTES = 64 * 2**20


def values_in_log(draft: Draft, path: Path) -> frozenset[str]:
    return values_of(_whole_log(draft, path))


def redact_log(draft: Draft, path: Path, known: Collection[str]) -> None:
    """Each placeholder is exactly as long as its secret, so that appends can go on meanwhile."""
    on_disk = _whole_log(draft, path)
    text = _with_earlier_redactions(draft, path, on_disk)
    spans = [(secret.start, secret.end) for secret in to_hide(text, known)]
    edits = [((a, b), re.sub(r"\S[^\r\n]*", _placeholder, text[a:b])) for a, b in spans]
    old, new = (_bytes(each).split(b"\n") for each in (on_disk, with_spans(text, edits)))
    offset, numbers = 0, []
    for number, (old_line, new_line) in enumerate(zip(old, new, strict=True), 1):
        if old_line != new_line:
            before, after = (
                line.decode("utf-8", "surrogateescape") for line in (old_line, new_line)
            )
            draft.direct_steps.append(Overwrite(path, offset, before, after))
            numbers.append(str(number))
        offset += len(old_line) + 1
    if numbers:
        where = f"{count(len(numbers), 'line')}: {clip(', '.join(numbers), 200)}"
        draft.direct_steps.append(Append(path, REDACTED, f"Blanked out secrets in {where}"))


def _with_earlier_redactions(draft: Draft, path: Path, text: str) -> str:
    """Apply the redactions that this batch has already planned, and remove their steps."""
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


def _placeholder(secret: re.Match[str]) -> str:
    size = len(_bytes(secret[0]))
    return REDACTED.ljust(size, "*") if size >= len(REDACTED) else "*" * size
