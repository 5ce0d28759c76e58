"""Keep what was read through a move between tiers, which rewrites headings, links and pointers."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain
from pathlib import Path
from typing import Any

from memtriage.judge.guesses import neighbours
from memtriage.judge.reading import followup_tasks, records
from memtriage.judge.reading.question import Json
from memtriage.judge.reading.quotes import find_quote
from memtriage.judge.reading.rule_records import rule_key, rule_reading, rule_record
from memtriage.judge.reading.texts import entries_by_key, index_line, readable, text_key
from memtriage.markdown.terms import terms
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

_MIN_SHARE_KEPT = 0.6  # of an entry's words; it may lose the file names in its links


def readings_after_move(
    before: Memory, after: Memory, written: Collection[Path]
) -> dict[str, Json]:
    """The records to add. `written` are the files that hold exactly what the move wrote."""
    successors = _successors(before, after, written)
    found = records.batches_with_new_keys(before, successors)
    for relation in records.Relation:
        for pair in records.pairs(before, relation):
            if pair.a in successors or pair.b in successors:
                a, b = (successors.get(entry, entry) for entry in (pair.a, pair.b))
                newer = successors.get(pair.newer, pair.newer) if pair.newer else None
                moved = replace(
                    pair, quote_a=_fitted(a, pair.quote_a), quote_b=_fitted(b, pair.quote_b)
                )
                found |= records.pair_record(replace(moved, a=a, b=b, newer=newer))
    for old, new in successors.items():
        if drafted := rule_reading(before, old):
            found |= rule_record(rule_key(new), drafted)
        if not (reading := records.reading_of(before, old)):
            continue
        found |= records.entry_record(new, _with_fitted_quotes(new, reading))
        # A line that the move itself wrote has no known fault. One that waited still waits.
        described = records.description_reading(before, old)
        if new.description != old.description:
            found |= records.description_record(new, None)
        elif described:
            found |= records.description_record(new, _with_fitted_quotes(new, described.wrong))
        pointed = records.index_line_reading(before, old)
        if records.index_line_reading(after, new):
            continue
        if index_line(after, new) != index_line(before, old):
            found |= records.index_line_record(after, new, None)
        elif pointed:
            found |= records.index_line_record(after, new, _with_fitted_quotes(new, pointed.wrong))
    return found | _second_round_as_before(
        before, replace(after, readings={**after.readings, **found})
    )


def _second_round_as_before(before: Memory, after: Memory) -> dict[str, Json]:
    """A second round that was finished stays so, although its tasks now have other hashes."""
    if followup_tasks.open_batches(before)[0]:
        return {}
    batches, passed_over = followup_tasks.open_batches(after)
    return followup_tasks.done_record(task.key for task in chain(*batches, passed_over))


def _with_fitted_quotes(entry: Entry, record: Any) -> Any:
    """An entry's reading, or one claim, with its quotes as they stand in the moved text."""
    if isinstance(record, records.EntryReading):
        fields = {name: _with_fitted_quotes(entry, each) for name, each in vars(record).items()}
        return records.EntryReading(**fields)
    if isinstance(record, records.Perishable):
        more = tuple(_fitted(entry, quote) for quote in record.more_quotes)
        record = replace(record, more_quotes=more)
    if isinstance(record, records.Claim):
        return replace(record, quote=_fitted(entry, record.quote))
    return record


def _fitted(entry: Entry, quote: str) -> str:
    """Of a quote that ran through a rewritten link or heading, the longest piece that is left."""
    if found := find_quote(entry, quote):
        return found
    match = SequenceMatcher(None, entry.body, quote, autojunk=False).find_longest_match()
    piece = quote[match.b : match.b + match.size]
    return (len(piece) * 3 >= len(quote) and find_quote(entry, piece)) or quote


def _successors(before: Memory, after: Memory, written: Collection[Path]) -> Mapping[Entry, Entry]:
    """For each entry that the move has rewritten or given another line, what it is now."""
    found = {}
    for new in readable(after):
        if copies := entries_by_key(before).get(text_key(new)):
            if all(_placing(before, old) != _placing(after, new) for old in copies):
                found[copies[0]] = new
        elif records.reading_of(before, new):  # It is back from the archive.
            found[new] = new
        elif new.path in written and (old := _origin(before, after, new)):
            found[old] = new
    return found


def _placing(memory: Memory, entry: Entry) -> tuple[str, ...]:
    return entry.body, entry.description, index_line(memory, entry)


def _origin(before: Memory, after: Memory, new: Entry) -> Entry | None:
    """Of the entries whose text is gone, the one whose words this entry has best kept."""
    same = before.by_id.get(new.id)
    if same and not same.is_part:  # Only its links have changed. A part's id may pass to another.
        return same
    candidates = [entry for entry, _ in neighbours.similar_to_text(before, new.body)]
    candidates += [same] if same else []
    words = set(terms(new.body))

    def likeness(old: Entry) -> tuple[float, int]:
        own = terms(old.body)
        kept = len(words.intersection(own))
        return kept / max(len(own), 1), kept

    gone = (old for old in candidates if text_key(old) not in entries_by_key(after))
    best = max(gone, key=likeness, default=None)
    return best if best and likeness(best)[0] >= _MIN_SHARE_KEPT else None
