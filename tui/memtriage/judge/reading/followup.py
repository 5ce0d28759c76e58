"""The subject of the second round: decide the flagged pairs in full, and write the fixes."""

from memtriage.judge.reading import cards, entries
from memtriage.judge.reading.followup_answer import take_answer
from memtriage.judge.reading.followup_prompt import SCHEMA, SYSTEM
from memtriage.judge.reading.followup_tasks import MAX_ENTRY, Task, is_shown_whole, open_batches
from memtriage.judge.reading.question import Json, ReaderQuestion
from memtriage.judge.reading.texts import text_key
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

__all__ = ["open_questions", "take_answer"]


def open_questions(memory: Memory) -> list[ReaderQuestion]:
    if not memory.readings or entries.unread(memory):
        return []
    batches, passed_over = open_batches(memory)
    return [_question(memory, tasks, passed_over) for tasks in batches]


def _question(memory: Memory, tasks: list[Task], passed_over: list[Task]) -> ReaderQuestion:
    shown = dict.fromkeys(entry for task in tasks for entry in task.entries)
    ids = {entry: f"e{number}" for number, entry in enumerate(shown, 1)}
    asked = {
        f"t{number}": {"kind": str(task.kind), "entries": [ids[entry] for entry in task.entries]}
        for number, task in enumerate(tasks, 1)
    }
    lines = ["# ENTRIES", *(cards.as_line({"id": ids[e]} | _card(e)) for e in shown), "# TASKS"]
    for (name, each), task in zip(asked.items(), tasks, strict=True):
        finding = {"finding": task.finding} if task.finding else {}
        lines.append(cards.as_line({"task": name, **each, **finding}))
    lines.append(f"# END\nAnswer each of t1 to t{len(tasks)}, and merge the duplicates.")
    about = {
        "shown": {name: text_key(entry) for entry, name in ids.items()},
        "descriptions": {name: entry.description for entry, name in ids.items()},
        "tasks": asked,
        "settled": [task.key for task in tasks],
    }
    if passed_over:  # These are settled with the rest, or they would open a third round.
        about["left_out"] = [task.key for task in passed_over]
    return ReaderQuestion("followup", SYSTEM, memory.secrets.mask("\n".join(lines)), SCHEMA, about)


def _card(entry: Entry) -> Json:
    card = cards.card_to_compare(entry) | {"text": entry.body[:MAX_ENTRY]}
    if entry.description:
        card["description"] = entry.description[:MAX_ENTRY]
    return card if is_shown_whole(entry) else card | {"cut": True}
