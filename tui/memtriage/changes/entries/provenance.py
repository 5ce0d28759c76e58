"""Mark a memo as an original or a copy, verify it, or replace a copy with a pointer."""

import re
from datetime import date

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink, splice
from memtriage.changes.entries import archiving
from memtriage.changes.entries.reword import typed
from memtriage.changes.index import adding
from memtriage.markdown.plain import plain
from memtriage.memory import evidence
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.sources import source_hash, source_path

_MARK = re.compile(r" (?:— )?\((?:original|copy)\)(?=\r?$)|(?<= )\((?:original|copy)\) ?")
_HOOK_START = re.compile(r"(?:\*\*)?(?: ?[—–:] | - )")


def whole_memo(draft: Draft, name: str) -> Entry:
    entry = draft.memory.entry(name)
    if entry.is_part:
        raise Refusal(
            f"{entry.id} has no frontmatter to record this in. Move it to on-demand first."
        )
    return entry


def mark(draft: Draft, intent: intents.MarkRole) -> str:
    entry = whole_memo(draft, intent.id)
    if entry.kind is Kind.SUB_INDEX:
        raise Refusal(f"{entry.id} is a list of pointers. Mark the memos that it leads to.")
    if intent.source and intent.role != "copy":
        raise Refusal("Only a copy has a source.")
    keys: dict[str, str | None] = {"role": intent.role, "source_hash": None}
    if intent.role == "copy":
        path = source_path(draft.places, typed(intent.source, "The source"))
        source = path.relative_to(draft.places.project or "").as_posix()
        keys |= {"source": source, "source_hash": source_hash(draft.places, source)}
    elif entry.meta.get("role") == "copy":
        keys["source"] = None
    draft.set_keys(entry.path, keys)
    _mark_pointers(draft, entry, intent.role)
    roles = {"copy": f"a copy of {intent.source}", "original": "the original", None: "neither"}
    return f"Mark {entry.id} as {roles[intent.role]}"


def _mark_pointers(draft: Draft, entry: Entry, role: str | None) -> None:
    """Write the role into the memo's pointers too, as the agent sees those first."""
    graph = draft.memory.graph
    last_links = {
        (reference.document.path, reference.row): reference
        for reference in graph.references_to(entry.path)
        if graph.is_sub_index(reference.document)
    }
    for (path, row), reference in last_links.items():
        document = draft.document(path)
        line = document.lines[row].rstrip("\r\n")
        end = reference.link.span[1] - reference.document.offsets[row]
        # A mark behind the next link is another memo's.
        own, bracket, others = line[end:].partition("](")
        head, tail = line[:end], _MARK.sub("", own, count=1) + bracket + others
        if role and (hook := _HOOK_START.match(tail)):
            tail = f"{hook[0]}({role}) {tail[hook.end() :]}"
        elif role:
            tail = f" ({role}){tail}"
        start = document.offsets[row]
        draft.write(
            path, splice.with_spans(document.text, [((start, start + len(line)), head + tail)])
        )


def verify(draft: Draft, intent: intents.Verify) -> str:
    entry = whole_memo(draft, intent.id)
    claims = evidence.search(draft.memory, entry)
    for claim in claims:
        draft.note(
            f"{'✓' if claim.hits else '✗'} {claim.cited}: {', '.join(claim.hits) or 'not found'}"
        )
    relink.note_referrers(draft, entry)
    found = sum(bool(claim.hits) for claim in claims)
    keys = {"verified": date.today().isoformat()}
    how = f"found {found} of {len(claims)} cited names in the project" if found else ""
    if entry.meta.get("role") == "copy" and (source := entry.meta.get("source")):
        keys["source_hash"] = source_hash(draft.places, source)
        how = how or f"confirmed against {source}"
    if intent.how:
        how = typed(intent.how, "How it was verified")
    if not how:
        cited = ", ".join(claim.cited for claim in claims)
        cause = (
            f"The project has none of {cited}"
            if claims
            else f"{entry.id} cites nothing to search for"
        )
        raise Refusal(f"{cause}, so there is no evidence. Say how you verified it (--how).")
    draft.set_keys(entry.path, keys | {"verified_by": how})
    return f"Record that {entry.id} was verified today"


def point_at_source(draft: Draft, intent: intents.PointAtSource) -> str:
    entry = whole_memo(draft, intent.id)
    source = entry.meta.get("source")
    if not source or entry.tier is Tier.ARCHIVE:
        raise Refusal(f"{entry.id} is not a live copy of a file.")
    source_hash(draft.places, source)  # Refuses a source that is gone, or outside the project.
    relink.note_referrers(draft, entry)
    draft.note(f"The copy goes to {draft.places.name_of(archiving.archive(draft, entry))}.")
    adding.add_pointers(draft, [f"- {entry.title}: read `{plain(source)}` in the project"])
    return f"Replace {entry.id} with a pointer to {source}"
