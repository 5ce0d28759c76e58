"""Merge two duplicates: keep one text, and add what only the other says."""

from pathlib import Path
from textwrap import dedent

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, relink
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.entries import archiving, move, rewrite
from memtriage.changes.entries.edit import propose
from memtriage.changes.merging import merge_head
from memtriage.changes.merging.entries import boundary_after, context_beyond, merged_into
from memtriage.changes.merging.shapes import shifted
from memtriage.changes.merging.source import label_wording
from memtriage.files.document import MAX_BYTES, Document
from memtriage.intents import Merge, MergeRewritten, MoveTo
from memtriage.judge import verdicts
from memtriage.markdown.links import Style
from memtriage.markdown.render import scope_sentence, with_context
from memtriage.markdown.terms import groups, terms
from memtriage.memory.entry import Entry, Kind, Tier


def merge(draft: Draft, intent: Merge) -> str:
    keep, other = draft.memory.entry(intent.keep), draft.memory.entry(intent.other)
    _refuse_if_unfit(keep, other, intent)
    was_seen = _is_in_view(draft, other)
    ours, theirs = _text(keep), _text_for(draft, other, keep)
    head = merge_head.only_in_head(draft, keep, other, f"{ours}\n{theirs}")
    head, unplaced = merge_head.split_by_room(draft, keep, head)
    remarks = merge_head.as_paragraph(unplaced)
    if any(head) or _joined(keep, other, theirs, remarks) != ours:
        move.require_consent(draft, other, keep.path, intent.share)
        draft.note(f"{keep.id} gains what only {other.id} said.")
        _note_context(draft, keep, other)
    elif other.meta.get("role") in (None, keep.meta.get("role")):
        draft.note(f"{other.id} says nothing that {keep.id} does not.")
    if verdicts.conflict_between(draft.memory, keep, other):
        draft.note(f"Do {keep.id} and {other.id} contradict each other? The result says both.")
    _archive_other(draft, keep, other)
    current = draft.find(keep)
    result = propose(draft, intent, _joined(current, other, theirs, remarks))
    _write(draft, current, result, theirs)
    if not keep.is_part:
        _carry_facts(draft, keep, other, intent)
        merge_head.carry(draft, keep, other, head)
        # What was verified is the other's text, so the kept one may say no more than that.
        if "verified" in other.meta and _says_all(other, keep, result):
            merge_head.carry_verification(draft, keep, other)
    merge_head.carry_role(draft, keep, other)
    # A part without a heading is named after its words, which may now be more.
    entries = draft.memory.entries_of(draft.document(keep.path))
    current = next(
        (e for e in entries if (e.is_part, e.line) == (current.is_part, current.line)), current
    )
    if current.id != keep.id:
        draft.new_ids |= {keep.id: current.id, other.id: current.id}
        draft.new_ids.pop(current.id, None)
    _keep_in_view(draft, current, other, was_seen)
    return f"Merge {other.id} into {keep.id}"


def merge_rewritten(draft: Draft, intent: MergeRewritten) -> str:
    keep = draft.memory.entry(intent.keep)
    others = [draft.memory.entry(name) for name, _ in intent.others]
    for other, (_, body) in zip(others, intent.others, strict=True):
        if other.body != body:
            raise Refusal(f"{other.id} has changed since the reader wrote this.")
        _refuse_if_unfit(keep, other, intent)
        move.require_consent(draft, other, keep.path, intent.share)
        _note_context(draft, keep, other)
    were_seen = [_is_in_view(draft, other) for other in others]
    current = rewrite.write_new_text(draft, intent, keep, intent.text, replaced=[keep, *others])
    for other, was_seen in zip(others, were_seen, strict=True):
        _archive_other(draft, current, other)
        current = draft.find(current)
        if not current.is_part:
            _carry_facts(draft, current, other, intent)
        merge_head.carry_role(draft, current, other)
        _keep_in_view(draft, draft.find(current), other, was_seen)
    return f"Merge {move.name_or_count(others)} into {keep.id}"


def _archive_other(draft: Draft, keep: Entry, other: Entry) -> None:
    if not (keep.is_part or other.is_part):
        found = draft.memory.graph.references_to(other.path)
        relink.repoint(draft, [r for r in found if r.document.path == keep.path], None)
    archived = archiving.archive(draft, draft.find(other), keep.path)
    draft.note(f"{other.id} goes whole to {draft.places.name_of(archived)}.")
    draft.new_ids[other.id] = keep.id


def _refuse_if_unfit(keep: Entry, other: Entry, intent: Merge | MergeRewritten) -> None:
    if keep.path == other.path and (keep.id == other.id or not (keep.is_part and other.is_part)):
        raise Refusal("An entry cannot be merged with itself, nor with the file that holds it.")
    for entry in (keep, other):
        if entry.tier is Tier.ARCHIVE or entry.kind is Kind.SUB_INDEX:
            what = "archived" if entry.tier is Tier.ARCHIVE else "a list of pointers"
            raise Refusal(f"{entry.id} is {what}, so it cannot be merged.")
    if keep.is_part and intent.repeated:
        raise Refusal(f"{keep.id} is part of a file, and only a memo can count repeats.")


def _note_context(draft: Draft, keep: Entry, other: Entry) -> None:
    """Say what the added text comes under that it did not stand under before."""
    gained = context_beyond(carry.context_of(keep.document, keep.line - 1), other.context)
    if keep.is_part and gained.labels:
        draft.note(f"The text of {other.id} now stands under “{' › '.join(gained.labels)}”.")
    if gained.paths:
        draft.note(f"The text of {other.id} now loads only for {', '.join(gained.paths)}.")


def _span(entry: Entry) -> tuple[int, int]:
    document = entry.document
    start, end = document.span(entry.rows) if entry.rows else (document.body_start, None)
    return start + document.text.startswith("\ufeff", start), end or len(document.text)


def _text(entry: Entry) -> str:
    return entry.document.text[slice(*_span(entry))].replace("\r\n", "\n")


def _text_for(draft: Draft, other: Entry, keep: Entry) -> str:
    """The other's text as it must read in the kept file. A secret is not copied."""
    if other.is_part:
        alone = definitions.standing_alone(draft, other)
        text = relink.rebased_part(draft, alone, other.path, keep.path)
    else:
        text = relink.rebased(draft, other.document, _span(other), keep.path)
    text = _in_context(text.removeprefix("\ufeff").replace("\r\n", "\n"), other, keep)
    text = definitions.fitted(text, keep.document)
    merged = {entry.path for entry in (keep, other) if not entry.is_part}
    text = _without_links_to(draft, Document(keep.path, text), merged)
    return other.document.redact(text if text.strip() else other.description)


def _in_context(text: str, other: Entry, keep: Entry) -> str:
    """Put a text below the part of its context that the kept entry does not have."""
    theirs = carry.context_of(other.document, other.line - 1) if other.is_part else other.context
    context = context_beyond(theirs, keep.context)
    text = with_context(dedent(text) if theirs.parents else text, context)
    if context.paths:
        return f"## {scope_sentence(context.paths).rstrip('.')}\n\n{shifted(text, 3)}"
    return text


def _without_links_to(draft: Draft, document: Document, paths: set[Path]) -> str:
    """Replace links to these files with their words, and delete lines that only point there."""
    edits = []
    for link in document.links:
        if link.style is Style.NAME or link.in_code:
            continue
        if draft.memory.graph.resolve(document, link) in paths:
            row = document.row_at(link.span[0])
            start, end = document.span(range(row, row + 1))
            rest = document.text[start : link.span[0]] + document.text[link.span[1] : end]
            words = set(terms(rest))
            only_points = words and not words.difference(*groups("pointing"))
            edits.append(((start, end), "") if only_points else (link.span, link.words))
    return with_spans(document.text, edits)


def _joined(keep: Entry, other: Entry, theirs: str, remarks: str) -> str:
    """Merge the texts without link definitions. `_write` adds those that the result uses."""
    ours, theirs = _text(keep), definitions.without_any(theirs)
    joined = merged_into(keep, ours, other, theirs)
    if joined != ours and label_wording(keep.description) != label_wording(other.description):
        introduced = _below_description(other, theirs)
        joined = merged_into(keep, _below_description(keep, ours), other, introduced)
        if introduced != theirs and label_wording(remarks) == label_wording(other.description):
            return joined
    return merged_into(keep, joined, other, remarks) if remarks else joined


def _below_description(entry: Entry, text: str) -> str:
    caption = carry.caption_of(entry, text)
    body = text.lstrip("\n")
    return f"{text.removesuffix(body)}{caption}:\n\n{body}" if caption else text


def _says_all(other: Entry, keep: Entry, result: str) -> bool:
    return merged_into(other, _text(other), keep, result) == _text(other)


def _write(draft: Draft, keep: Entry, result: str, theirs: str) -> None:
    document = keep.document
    if result == _text(keep):
        return
    if not keep.is_part and _text(keep).startswith("\n") and not result.startswith("\n"):
        result = "\n" + result  # the blank line after the frontmatter
    result += boundary_after(keep, result)
    text = with_spans(document.text, [(_span(keep), result.replace("\n", document.newline))])
    text = definitions.completed(text, Document(keep.path, theirs), document.newline)
    if len(text.encode()) > MAX_BYTES:
        raise Refusal(f"{keep.id} would grow past the limit of {MAX_BYTES // 10**6} MB.")
    draft.write(keep.path, text)


def _carry_facts(draft: Draft, keep: Entry, other: Entry, intent: Merge | MergeRewritten) -> None:
    repeats = keep.repeats + other.repeats if intent.repeated else max(keep.repeats, other.repeats)
    keys = {"repeats": str(repeats)} if repeats != keep.repeats else {}
    if "enforced" in other.meta and "enforced" not in keep.meta:
        keys["enforced"] = other.meta["enforced"]
    draft.set_keys(keep.path, keys)


def _keep_in_view(draft: Draft, keep: Entry, other: Entry, was_seen: bool) -> None:
    """Move the merged entry up if the other one was more visible to the agent."""
    was_always = other.tier is Tier.INDEX and other.kind is not Kind.BLOCK
    if was_always and keep.tier is Tier.ON_DEMAND:
        move.move(draft, MoveTo((keep.id,), Tier.INDEX))
    elif was_seen and not _is_in_view(draft, keep):
        move.move(draft, MoveTo((keep.id,), Tier.ON_DEMAND))
    elif (was_always or other.tier is Tier.RULES) and keep.tier not in (Tier.INDEX, Tier.RULES):
        draft.note(f"{other.id} was always loaded, and {keep.id} is not.")


def _is_in_view(draft: Draft, entry: Entry) -> bool:
    route = draft.memory.route(entry)
    return entry.tier is not Tier.ON_DEMAND or (route is not None and route.loaded)
