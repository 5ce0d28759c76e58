"""The subject that asks for the rule by which a hook could enforce an entry."""

from collections.abc import Sequence
from math import ceil

from memtriage.judge.reading import cards, entries, followup_tasks, records
from memtriage.judge.reading.question import Json, ReaderQuestion
from memtriage.judge.reading.rule_records import Outcome, rule_key, rule_reading
from memtriage.judge.reading.rules_answer import take_answer
from memtriage.judge.reading.rules_prompt import SCHEMA, SYSTEM
from memtriage.judge.reading.texts import readable
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.memory.state import queued

__all__ = ["open_questions", "take_answer"]

MAX_ENTRY = 30_000  # characters; a longer entry may have an exception that the reader cannot see
QUESTION_SIZE = 45_000  # characters of entries
MAX_ASKED = 20  # entries in a question, so that the answer stays within a model's output limit
ENTRIES_PER_QUESTION = 100  # of the store, for each question about entries that are not queued


def open_questions(memory: Memory) -> list[ReaderQuestion]:
    """Queued entries are asked about at once, and the others after the first round."""
    asked = [_question(memory, batch) for batch in _batches(_queued(memory))]
    batches = _batches(_checkable(memory))
    allowed = ceil(len(readable(memory)) / ENTRIES_PER_QUESTION)
    left_out = [entry for batch in batches[allowed:] for entry in batch]
    return asked + [_question(memory, batch, [*batch, *left_out]) for batch in batches[:allowed]]


def is_too_long(entry: Entry) -> bool:
    return len(entry.body) + len(entry.description) > MAX_ENTRY


def _queued(memory: Memory) -> list[Entry]:
    """Those without a rule of the user's own, about which the reader has not had its last word."""
    found = []
    for name, record in queued(memory).items():
        if "rule" not in record and (entry := memory.by_id.get(name)):
            reading = rule_reading(memory, entry)
            if not reading or not reading.is_final:
                found.append(entry)
    return found


def _checkable(memory: Memory) -> list[Entry]:
    """Those that the first round is sure a hook could check, the most often repeated first."""
    if not memory.readings or entries.unread(memory):
        return []
    waiting, found = queued(memory), []
    for entry in readable(memory):
        reading = records.reading_of(memory, entry)
        if not (reading and reading.checkable and reading.checkable.sure):
            continue
        if entry.id in waiting or "enforced" in entry.meta or rule_reading(memory, entry):
            continue
        # An edit costs two questions at most, and the second round has the first claim to one.
        if not (records.was_judged_alone(memory, entry) and followup_tasks.has_task(memory, entry)):
            found.append(entry)
    return sorted(found, key=lambda entry: (-entry.repeats, entry.is_part))


def _batches(waiting: list[Entry]) -> list[list[Entry]]:
    batches: list[list[Entry]] = []
    size = 0
    for entry in {rule_key(entry): entry for entry in waiting if not is_too_long(entry)}.values():
        own = len(entry.body) + len(entry.description)
        if not batches or size + own > QUESTION_SIZE or len(batches[-1]) == MAX_ASKED:
            batches.append([])
            size = 0
        batches[-1].append(entry)
        size += own
    return batches


def _question(memory: Memory, batch: list[Entry], settled: Sequence[Entry] = ()) -> ReaderQuestion:
    """Those in `settled` are not asked about again unless they are queued, whatever the answer."""
    asked = {f"m{number}": entry for number, entry in enumerate(batch, 1)}
    shown = {name: {"id": name} | _card(memory, entry) for name, entry in asked.items()}
    lines = ["# MEMOS", *map(cards.as_line, shown.values())]
    lines.append(f"# END\nAnswer each of these: {', '.join(asked)}.")
    about = {
        "shown": {name: rule_key(entry) for name, entry in asked.items()},
        "second_try": [name for name, card in shown.items() if "failure" in card],
        "settled": [rule_key(entry) for entry in settled],
    }
    return ReaderQuestion("rules", SYSTEM, memory.secrets.mask("\n".join(lines)), SCHEMA, about)


def _card(memory: Memory, entry: Entry) -> Json:
    opening = cards.card_to_compare(entry)
    card: Json = {key: opening[key] for key in ("name", "context", "paths") if key in opening}
    card |= {"description": entry.description, "text": entry.body}
    reading = rule_reading(memory, entry)
    if reading and reading.outcome is Outcome.FAILED_ONCE:
        card |= {"first_answer": reading.attempt, "failure": reading.reason}
    return {key: value for key, value in card.items() if value}
