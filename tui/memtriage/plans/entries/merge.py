"""Merge duplicates: one text, plus what only the other said."""

import re
from pathlib import Path

from memtriage.checks.conflict import contradict
from memtriage.errors import Refusal
from memtriage.intents import Merge, MoveTo
from memtriage.memory import frontmatter
from memtriage.memory.document import Document
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.links import Style
from memtriage.plans import definitions, relink
from memtriage.plans.draft import Draft
from memtriage.plans.entries import merge_head, move
from memtriage.plans.entries.reword import add_lines
from memtriage.plans.splice import with_spans
from memtriage.text.markup import LIST_ITEM
from memtriage.text.similarity.additions import additions
from memtriage.text.similarity.sentences import compare, units
from memtriage.text.terms import groups, terms

_TITLE = re.compile(r"\A\s*# .*")


def merge(draft: Draft, intent: Merge) -> str:
    keep, other = draft.memory.entry(intent.keep), draft.memory.entry(intent.other)
    _refuse_if_unfit(draft, keep, other, intent)
    was_seen = _is_in_view(draft, other)
    theirs = _text_for(draft, other, keep)
    head = merge_head.only_in_head(draft, keep, other, f"{_text(keep)}\n{theirs}")
    head, homeless = merge_head.split_by_room(draft, keep, head)
    theirs = _with_remarks(theirs, homeless)
    if additions(_text(keep), theirs) or any(head):
        move.require_consent(draft, other, keep.path, intent.share)
        draft.note(f"{keep.id} gains what only {other.id} said.")
    elif other.meta.get("role") in (None, keep.meta.get("role")):
        draft.note(f"{other.id} says nothing that {keep.id} does not.")
    if not (keep.is_part or other.is_part):
        found = draft.memory.graph.references_to(other.path)
        relink.repoint(draft, [r for r in found if r.document.path == keep.path], None)
    archived = move.archive(draft, draft.find(other), keep.path)
    draft.note(f"{other.id} goes whole to {draft.places.name_of(archived)}.")
    draft.new_ids[other.id] = keep.id
    kept = draft.find(keep)
    _add(draft, kept, theirs)
    if not keep.is_part:
        _carry_facts(draft, keep, other, intent)
        merge_head.carry(draft, keep, other, head)
        # What was verified is the other's text, so the kept one may say no more than that.
        if not compare(_text(other), _text(keep)).only_b:
            merge_head.carry_verification(draft, keep, other)
    merge_head.carry_role(draft, keep, other)
    # A part without a heading is named after its words, which may now be more.
    entries = draft.memory.entries_of(draft.document(keep.path))
    kept = next((e for e in entries if (e.is_part, e.line) == (kept.is_part, kept.line)), kept)
    if kept.id != keep.id:
        draft.new_ids |= {keep.id: kept.id, other.id: kept.id}
        draft.new_ids.pop(kept.id, None)
    _keep_in_view(draft, kept, other, was_seen)
    return f"Merge {other.id} into {keep.id}"


def _refuse_if_unfit(draft: Draft, keep: Entry, other: Entry, intent: Merge) -> None:
    if keep.path == other.path and (keep.id == other.id or not (keep.is_part and other.is_part)):
        raise Refusal("An entry cannot be merged with itself, nor with the file that holds it.")
    for entry in (keep, other):
        if entry.tier is Tier.ARCHIVE or entry.kind is Kind.SUB_INDEX:
            what = "archived" if entry.tier is Tier.ARCHIVE else "a list of pointers"
            raise Refusal(f"{entry.id} is {what}, so it cannot be merged.")
    if keep.is_part and intent.repeated:
        raise Refusal(f"{keep.id} is part of a file, and only a memo can count repeats.")
    if contradict(draft.memory, keep, other):
        raise Refusal(f"{keep.id} and {other.id} contradict each other. Archive or edit one.")


def _span(entry: Entry) -> tuple[int, int]:
    document = entry.document
    start, end = document.span(entry.rows) if entry.rows else (document.body_start, None)
    return start + document.text.startswith("\ufeff", start), end or len(document.text)


def _text(entry: Entry) -> str:
    return entry.document.text[slice(*_span(entry))]


def _text_for(draft: Draft, other: Entry, keep: Entry) -> str:
    """The other's text as it must read in the kept file. A secret is not copied."""
    if other.is_part and other.path != keep.path:
        text = relink.carried(draft, other, keep.path).removeprefix("\ufeff")
    else:
        text = relink.rebased(draft, other.document, _span(other), keep.path)
    text = definitions.fitted(text.replace("\r\n", "\n"), keep.document)
    merged = {entry.path for entry in (keep, other) if not entry.is_part}
    text = _without_links_to(draft, Document(keep.path, text), merged)
    return other.document.redact(text if text.strip() else other.description)


def _with_remarks(text: str, remarks: list[str]) -> str:
    """As sentences, and ahead of any label, so that they join the rule."""
    closed = (r if r.endswith((".", "!", "?", "。")) else f"{r}." for r in remarks)
    return f"{' '.join(closed)}\n{_TITLE.sub('', text)}" if remarks else text


def _without_links_to(draft: Draft, document: Document, paths: set[Path]) -> str:
    """Such a link leaves its words, and a sentence that only pointed leaves nothing."""
    graph, text, end = draft.memory.graph, document.text, 0
    links = [
        link
        for link in document.links
        if link.style is not Style.NAME and not link.in_code
        if graph.resolve(document, link) in paths
    ]
    edits = []
    for unit in units(text) if links else ():
        start = text.index(unit, end)
        end = start + len(unit)
        held = [link for link in links if start <= link.span[0] < end]
        rest = with_spans(text[:end], [(link.span, "") for link in held])[start:]
        if held and not set(terms(rest)).difference(*groups("pointing")):
            edits.append(((start, end), ""))
        else:
            edits += [(link.span, link.label or link.target) for link in held]
    return with_spans(text, edits)


def _add(draft: Draft, keep: Entry, theirs: str) -> None:
    document, ours = keep.document, _text(keep)
    is_item = keep.is_part and (keep.kind is Kind.ALWAYS or LIST_ITEM.match(keep.source))
    # A link's definition is no sentence to add to, or to be added.
    news = additions(definitions.blanked(ours), definitions.blanked(theirs), in_place=not is_item)
    if is_item:
        if lines := [addition.text.strip() for addition in news if not addition.replaces]:
            add_lines(draft, keep, lines)
        news = [addition for addition in news if addition.replaces]
    start, _ = _span(keep)
    edits: dict[tuple[int, int], str] = {}
    for at, text, replaces in news:
        span = (start + at - replaces, start + at)
        edits[span] = edits.get(span, "") + text.replace("\n", document.newline)
    merged = with_spans(draft.document(keep.path).text, list(edits.items()))
    source = Document(keep.path, theirs)
    draft.write(keep.path, definitions.completed(merged, source, document.newline))


def _carry_facts(draft: Draft, keep: Entry, other: Entry, intent: Merge) -> None:
    repeats = keep.repeats + other.repeats if intent.repeated else max(keep.repeats, other.repeats)
    keys = {"repeats": str(repeats)} if repeats != keep.repeats else {}
    if "enforced" in other.meta and "enforced" not in keep.meta:
        keys["enforced"] = other.meta["enforced"]
    draft.write(keep.path, frontmatter.with_keys(draft.document(keep.path).text, keys))


def _keep_in_view(draft: Draft, keep: Entry, other: Entry, was_seen: bool) -> None:
    """The lesson stays as much in sight as the better placed of the two was."""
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
