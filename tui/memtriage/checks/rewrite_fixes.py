"""The fixes that apply what a reader has written."""

from memtriage.checks.finding import Fix
from memtriage.intents import CorrectDescription, CorrectIndexLine, MergeRewritten, NewText, Rewrite
from memtriage.judge.reading import records, written
from memtriage.judge.reading.passages import fault_of_line
from memtriage.judge.reading.texts import index_line
from memtriage.judge.reading.written import Purpose, Rewritten
from memtriage.judge.verdict import Verdict
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory
from memtriage.secrets import MASK


def rewrite_fixes(memory: Memory, verdict: Verdict[object]) -> tuple[Fix, ...]:
    """Empty if the reader wrote nothing for this verdict, or if the text has changed since."""
    entries = [memory.by_id[name] for name in verdict.entries]
    match verdict.label, verdict.detail:
        case "over-general", _:
            fix = _rewrite(memory, entries[0], Purpose.NARROW, "Use the reader's narrower rule")
        case "perishable", _:
            fix = _rewrite(memory, entries[0], Purpose.LASTING, "Keep only the lasting lesson")
        case "duplicate", _:
            fix = _merge(memory, entries)
        case "stale-summary" | "incomplete", "description":
            fix = _description(memory, entries[0])
        case "stale-summary", "index-line":
            fix = _index_line(memory, entries[0])
        case _:
            fix = None
    return (fix,) if fix else ()


def _new_text(entry: Entry, text: Rewritten) -> NewText:
    return NewText(entry.body, text.body, entry.description, text.description)


def _rewrite(memory: Memory, entry: Entry, purpose: Purpose, label: str) -> Fix | None:
    text = written.rewritten(memory, entry, purpose)
    return Fix(label, Rewrite(entry.id, _new_text(entry, text))) if text else None


def _merge(memory: Memory, entries: list[Entry]) -> Fix | None:
    merged = written.merged(memory, entries)
    if not merged:
        return None
    keep, others, text = merged
    # The reader does not choose what becomes of a rule or a bank section that the team shares.
    tiers = {each.tier for each in entries}
    if len(tiers) > 1 and tiers & {Tier.RULES, Tier.STRUCTURED}:
        return None
    is_repeated = len(others) > 1 and not keep.is_part
    seen = tuple((other.id, other.body) for other in others)
    label = f"Merge into “{keep.title}” in the reader's words"
    label += f", and count {len(others) + 1} entries as repeats" if is_repeated else ""
    return Fix(label, MergeRewritten(keep.id, _new_text(keep, text), seen, is_repeated))


def _corrected(reading: records.SummaryReading | None, old: str) -> str | None:
    words = reading.wrong.corrected if reading and reading.wrong else ""
    return words if words.strip() and MASK not in old and not fault_of_line(words) else None


def _description(memory: Memory, entry: Entry) -> Fix | None:
    words = _corrected(records.description_reading(memory, entry), entry.description)
    if not words or entry.is_part:
        return None
    return Fix(
        "Use the reader's description", CorrectDescription(entry.id, entry.description, words)
    )


def _index_line(memory: Memory, entry: Entry) -> Fix | None:
    line = index_line(memory, entry)
    words = _corrected(records.index_line_reading(memory, entry), line)
    if not words or not line:
        return None
    return Fix("Use the reader's index line", CorrectIndexLine(entry.id, line, words))
