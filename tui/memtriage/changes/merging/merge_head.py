"""Carry the description, pointer note and marks of a merged memo over to the one that is kept."""

import re
from contextlib import suppress
from typing import NamedTuple

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.entries import provenance
from memtriage.changes.index.pointers import is_index, pointer_spans
from memtriage.files.document import Document
from memtriage.intents import MarkRole
from memtriage.judge import verdicts
from memtriage.markdown.plain import plain, without_bullet
from memtriage.memory.entry import Entry
from memtriage.secrets import redact

_MARK = re.compile(r"\((?:original|copy)\)")
_ROLE_KEYS = {"original": ("role",), "copy": ("role", "source", "source_hash")}


class Head(NamedTuple):
    """Remarks that the kept entry lacks."""

    description: list[str]
    note: list[str]  # on the pointer


class _PointerNote(NamedTuple):
    document: Document
    end: int
    note: str  # all but its link and its mark


def only_in_head(draft: Draft, keep: Entry, other: Entry, bodies: str) -> Head:
    known = "\n".join([keep.title, keep.description, bodies])
    description = verdicts.new_remarks(known, redact(other.description))
    known = "\n".join([known, *description, *(p.note for p in _pointers(draft, keep))])
    return Head(description, _new_notes(draft, other, known))


def only_in_pointers(draft: Draft, entry: Entry) -> list[str]:
    """The remarks of a memo's pointers that the memo itself lacks."""
    return _new_notes(draft, entry, "\n".join([entry.title, entry.description, entry.body]))


def _new_notes(draft: Draft, entry: Entry, known: str) -> list[str]:
    notes = "\n".join(pointer.note for pointer in _pointers(draft, entry))
    return verdicts.new_remarks(known, draft.memory.secrets.redact(notes))


def split_by_room(draft: Draft, keep: Entry, head: Head) -> tuple[Head, list[str]]:
    """What the kept entry's own head can take, and what must go into its body."""
    if keep.is_part or not keep.meta:
        return Head([], []), [*head.description, *head.note]
    return (head, []) if _pointers(draft, keep) else (head._replace(note=[]), head.note)


def as_paragraph(remarks: list[str]) -> str:
    return " ".join(r if r.endswith((".", "!", "?", "。")) else f"{r}." for r in remarks)


def carry(draft: Draft, keep: Entry, other: Entry, head: Head) -> None:
    if head.description:
        ours, theirs = keep.meta.get("description", ""), redact(other.description)
        whole = theirs if ours.rstrip(".。") in theirs else _joined([ours, *head.description])
        draft.set_keys(keep.path, {"description": whole})
    if head.note and (found := _pointers(draft, keep)):
        document, end, note = found[0]
        separator = "; " if note else " — "
        gap = " " if document.text[:end].endswith((".", "。")) else separator
        added = with_spans(document.text, [((end, end), gap + _joined(head.note))])
        draft.write(document.path, added)


def carry_role(draft: Draft, keep: Entry, other: Entry) -> None:
    role = other.meta.get("role", "")
    if role not in _ROLE_KEYS:
        return
    keys = {key: other.meta[key] for key in _ROLE_KEYS[role] if key in other.meta}
    if keep.is_part or keep.meta.get("role") in _ROLE_KEYS:
        if any(keep.meta.get(key) != keys.get(key) for key in ("role", "source")):
            draft.note(f"{other.id} was marked as {role}, and {keep.id} cannot take that mark.")
        return
    with suppress(Refusal):  # A source that is gone is for `stale-copy` to report.
        as_copy = MarkRole(keep.id, "copy", keys.get("source", ""))
        provenance.mark(draft, as_copy if role == "copy" else MarkRole(keep.id, "original"))
    # Keep the old hash, so that a copy which is out of date is still reported.
    draft.set_keys(keep.path, {"source_hash": None, **keys})
    draft.note(f"{keep.id} is now marked as {role}, as {other.id} was.")


def carry_verification(draft: Draft, keep: Entry, other: Entry) -> None:
    if "verified" not in keep.meta:
        draft.set_keys(
            keep.path, {k: other.meta[k] for k in ("verified", "verified_by") if k in other.meta}
        )


def _joined(remarks: list[str]) -> str:
    return "; ".join(remark.rstrip(".。") for remark in remarks if remark)


def _pointers(draft: Draft, entry: Entry) -> list[_PointerNote]:
    """The index lines that lead to this memo and to no other."""
    graph, found = draft.memory.graph, []
    for reference in () if entry.is_part else graph.references_to(entry.path):
        document = reference.document
        if not is_index(draft.memory, document) or reference.row not in graph.pointer_rows(
            document
        ):
            continue
        [rows] = pointer_spans(draft, document, [reference.row])
        start, end = document.span(rows)
        here = [(k, to) for k, to in graph.targets(document) if start <= k.span[0] < end]
        if any(target != entry.path for _, target in here):
            continue
        words = with_spans(document.text[:end], [(link.span, " — ") for link, _ in here])[start:]
        words = " — ".join(map(without_bullet, _MARK.sub("", words).splitlines()))
        note = plain(words.replace("|", " — ")).strip(" —–:-")
        found.append(
            _PointerNote(document, start + len(document.text[start:end].rstrip("| \t\r\n")), note)
        )
    return found
