"""Split a catch-all file into one memo for each lesson."""

from memtriage.errors import Refusal
from memtriage.intents import Split
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.outline import outline, sections
from memtriage.plans import definitions, splice
from memtriage.plans.draft import Draft
from memtriage.plans.entries import memos, move
from memtriage.plans.index import pointers
from memtriage.text.plain import count


def split(draft: Draft, intent: Split) -> str:
    document = draft.memory.entry(intent.id).document
    whole, *lessons = draft.memory.entries_of(document)
    if whole.is_part or whole.tier is Tier.ARCHIVE:
        raise Refusal(f"{intent.id} is not a live memo. Move its parts one by one instead.")
    if whole.kind is Kind.SUB_INDEX:
        raise Refusal(f"{whole.id} is a list of pointers, not of lessons.")
    lessons = lessons or _parts(whole)
    if len(lessons) < 2:
        raise Refusal(f"{whole.id} has no two sections, and is no list, to split it at.")
    lines = []
    for lesson in lessons:
        now = draft.find(lesson)
        path = memos.copy_to_memo(draft, now, whole.path.parent)
        memos.remove_part(draft, now, path)
        lines.append(memos.pointer_to(draft, now, path))
    memos.remove_spent_definitions(draft, lessons)
    pointers.add_pointers(draft, lines)
    rest = draft.find(whole)
    if any(line.strip("-* ") and not line.startswith("#") for line in rest.body.split("\n")):
        draft.note(f"{whole.id} keeps the text that belongs to no lesson.")
    elif whole.tier is Tier.INDEX:
        draft.note(f'{whole.id} stays, for its rule under "## Always".')
    else:
        draft.note(f"What is left of it goes to {draft.places.name_of(move.archive(draft, rest))}.")
    return f"Split {whole.id} into {count(len(lessons), 'memo')}"


def _parts(whole: Entry) -> list[Entry]:
    """The sections of the highest level that has two or, with none, the items of a list."""
    document = whole.document
    for level in (2, 3):
        found = [
            (range(section.rows.start, splice.end_of(document, section.rows)), section.title)
            for section in sections(document, level)
            if section.heading and section.heading.level == level and section.blocks
        ]
        if len(found) > 1:
            break
    else:
        blocks = [
            block
            for block in outline(document)
            if block.kind not in ("heading", "comment", "ruler")
            and not definitions.only_defines(document.slice(block.rows))
        ]
        found = [(block.rows, "") for block in blocks if block.kind == "item"]
        found = found if len(blocks) - len(found) < 2 else []
    return [
        Entry(f"{whole.id}#{rows.start}", Tier.ON_DEMAND, Kind.LESSON, document, rows, title)
        for rows, title in found
    ]
