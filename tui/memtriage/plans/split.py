"""Split a catch-all file into one memo for each lesson."""

from memtriage.errors import Refusal
from memtriage.intents import Split
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.outline import sections
from memtriage.plans import memos, move, pointers, splice
from memtriage.plans.draft import Draft
from memtriage.text.plain import count


def split(draft: Draft, intent: Split) -> str:
    document = draft.memory.entry(intent.id).document
    whole, *lessons = draft.memory.entries_of(document)
    if whole.is_part or whole.tier is Tier.ARCHIVE:
        raise Refusal(f"{intent.id} is not a live memo. Move its parts one by one instead.")
    lessons = lessons or _headed_parts(whole)
    if len(lessons) < 2:
        raise Refusal(f"{whole.id} has no two `##` sections to split it at.")
    for lesson in lessons:
        now = draft.find(lesson)
        path = memos.copy_to_memo(draft, now, whole.path.parent)
        memos.remove_part(draft, now, path)
        pointers.add_pointer(draft, memos.pointer_to(draft, now, path))
    rest = draft.find(whole)
    if any(line.strip("-* ") and not line.startswith("#") for line in rest.body.split("\n")):
        draft.note(f"{whole.id} keeps the text that belongs to no lesson.")
    else:
        draft.note(f"What is left of it goes to {draft.places.name_of(move.archive(draft, rest))}.")
    return f"Split {whole.id} into {count(len(lessons), 'memo')}"


def _headed_parts(whole: Entry) -> list[Entry]:
    document = whole.document
    return [
        Entry(
            f"{whole.id}#{section.title}",
            Tier.ON_DEMAND,
            Kind.LESSON,
            document,
            range(section.rows.start, splice.end_of(document, section.rows)),
            section.title,
        )
        for section in sections(document, 2)
        if section.heading and section.heading.level == 2 and section.blocks
    ]
