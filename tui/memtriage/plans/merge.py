"""Merge duplicates: one text, plus what only the other said."""

from memtriage.checks.conflict import contradict
from memtriage.errors import Refusal
from memtriage.intents import Merge, MoveTo
from memtriage.memory import frontmatter
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.plans import move, relink
from memtriage.plans.draft import Draft
from memtriage.plans.reword import add_lines
from memtriage.text.plain import count
from memtriage.text.similarity import compare


def merge(draft: Draft, intent: Merge) -> str:
    keep, other = draft.memory.entry(intent.keep), draft.memory.entry(intent.other)
    _refuse_if_unfit(draft, keep, other)
    was_seen = _is_in_view(draft, other)
    if extra := compare(_body(draft, keep, keep), _body(draft, other, keep)).only_b:
        move.require_consent(draft, other, keep.path, intent.share)
    draft.note(f"{keep.id} gains {count(len(extra), 'passage')} that only {other.id} had.")
    draft.note(f"{other.id} goes to {draft.places.name_of(move.archive(draft, other, keep.path))}.")
    draft.new_ids[other.id] = keep.id
    if extra:
        add_lines(draft, draft.find(keep), ["**Also:**\n" + "\n".join(map(_as_item, extra))])
    if keep.is_part:
        if intent.repeated:
            raise Refusal(f"{keep.id} is part of a file, and only a memo can count repeats.")
        return f"Merge {other.id} into {keep.id}"
    repeats = keep.repeats + other.repeats if intent.repeated else max(keep.repeats, other.repeats)
    if repeats != keep.repeats:
        text = draft.document(keep.path).text
        draft.write(keep.path, frontmatter.with_keys(text, {"repeats": str(repeats)}))
    # The lesson stays as much in sight as the better placed of the two was.
    if other.tier is Tier.INDEX and other.kind is not Kind.BLOCK and keep.tier is Tier.ON_DEMAND:
        move.move(draft, MoveTo((keep.id,), Tier.INDEX))
    elif was_seen and not _is_in_view(draft, draft.find(keep)):
        move.move(draft, MoveTo((keep.id,), Tier.ON_DEMAND))
    return f"Merge {other.id} into {keep.id}"


def _refuse_if_unfit(draft: Draft, keep: Entry, other: Entry) -> None:
    if keep.path == other.path and (keep is other or not (keep.is_part and other.is_part)):
        raise Refusal("An entry cannot be merged with itself, nor with the file that holds it.")
    for entry in (keep, other):
        if entry.tier is Tier.ARCHIVE or entry.kind is Kind.SUB_INDEX:
            what = "archived" if entry.tier is Tier.ARCHIVE else "a list of pointers"
            raise Refusal(f"{entry.id} is {what}, so it cannot be merged.")
    if contradict(draft.memory, keep, other):
        raise Refusal(f"{keep.id} and {other.id} contradict each other. Archive or edit one.")


def _is_in_view(draft: Draft, entry: Entry) -> bool:
    route = draft.memory.route(entry)
    return entry.tier is not Tier.ON_DEMAND or (route is not None and route.loaded)


def _body(draft: Draft, entry: Entry, keep: Entry) -> str:
    document = entry.document
    span = document.span(entry.rows) if entry.rows else (document.body_start, len(document.text))
    return relink.rebased(draft, document, span, keep.path).replace("\r\n", "\n")


def _as_item(passage: str) -> str:
    if passage.lstrip().startswith(("```", "~~~", "|")):
        return passage
    return f"- {passage.lstrip('# ') if passage.startswith('#') else passage.removeprefix('- ')}"
