"""Guess whether an entry holds enough temporary state to mislead the agent later."""

import re
from datetime import date

from memtriage.base.caching import per_entry
from memtriage.judge.guesses.staleness import (
    Decay,
    Temporary,
    find_agenda,
    find_temporary,
    is_finished,
)
from memtriage.judge.guesses.wording import has_lesson_form, path_words
from memtriage.judge.verdict import Quote, Staleness, Verdict
from memtriage.memory.entry import Entry, Kind, Tier

STATE_FILES = ("activecontext", "progress")
SHORT = 500  # characters; in an entry this short, one sentence is much of what it says
_OPENING = 200
_LONG = 10_000  # each stretch of this length may hold one more passing remark
_HEADING = re.compile(r"\n#{1,6} +(.+)")
_DATED_NAME = re.compile(r"20\d\d[-_]?[01]\d[-_]?[0-3]\d")  # the log of one day
_LASTING_TYPES = ("feedback", "user", "reference")
_ALL_SIGNS = 4
_HEAVY = 4  # a weight: two statements in prominent places, or four in passing
_MANY_DIGITS = 0.02  # of all characters
_AGENDA = (Decay.DEADLINE, Decay.NEXT_STEPS)

_NAMES = {
    Decay.DEADLINE: "a deadline that has passed",
    Decay.PROGRESS: "work in progress",
    Decay.NEXT_STEPS: "next steps",
    Decay.SCORE: "a score",
    Decay.COUNT: "a count",
    Decay.MOMENT: "how things stood at the time",
}


def guess_perishable(entry: Entry) -> Verdict[Staleness] | None:
    if not (found := temporary_state(entry)):
        return None
    *names, last = dict.fromkeys(_NAMES[each.kind] for each in found)
    listed = f"{', '.join(names)} and {last}" if names else last
    signs = _count_signs(entry, found)
    # A long entry has more in it than what has gone stale.
    is_whole = len(entry.body) <= SHORT or any(each.kind is Decay.PROGRESS for each in found)
    return Verdict(
        "perishable",
        (entry.id,),
        f"Does it record {listed}? The agent would quote that as fact after it has changed.",
        Staleness(is_clear=signs == _ALL_SIGNS, is_whole_entry=is_whole),
        quotes=tuple(dict.fromkeys(Quote(entry.id, each.sentence) for each in found)),
        marks=tuple(dict.fromkeys(each.words for each in found)),
        confidence=0.3 + 0.6 * signs / _ALL_SIGNS,
    )


def _count_signs(entry: Entry, found: list[Temporary]) -> int:
    """Any one kind of evidence is often wrong, so a warning needs all of them to agree."""
    has_several_kinds = len({each.kind for each in found}) > 1
    is_prominent = _weight(entry, found) >= _HEAVY
    is_full_of_numbers = sum(map(str.isdigit, entry.body)) >= _MANY_DIGITS * len(entry.body)
    is_meant_to_last = entry.meta.get("type") in _LASTING_TYPES or entry.tier is Tier.RULES
    return sum((has_several_kinds, is_prominent, is_full_of_numbers, not is_meant_to_last))


def may_hold_state(entry: Entry) -> bool:
    """Whether the entry exists to hold state, or is judged part by part."""
    if entry.tier is Tier.STRUCTURED:
        return entry.path.stem.lower() in STATE_FILES
    return entry.tier is Tier.ARCHIVE or entry.kind in (Kind.SUB_INDEX, Kind.CATCH_ALL)


@per_entry
def temporary_state(entry: Entry) -> list[Temporary]:
    """What will not last in an entry; nothing if that is only a passing remark."""
    if may_hold_state(entry):
        return []
    found = find_temporary(f"{entry.description}\n\n{entry.body}", date.today())
    if agenda := _agenda(entry):
        return [agenda, *found]
    return found if found and _weight(entry, found) >= _weight_needed(entry, found) else []


def _agenda(entry: Entry) -> Temporary | None:
    """A plan goes stale as a whole, even if none of its sentences says so."""
    if entry.is_part or len(entry.body) <= SHORT or entry.meta.get("type") in _LASTING_TYPES:
        return None
    heading = _HEADING.match(f"\n{entry.body}")
    names = f"{path_words(entry)}\n{heading[1] if heading else ''}"
    agenda = find_agenda(names, entry.description or entry.body[:_OPENING])
    return agenda if agenda and not _is_history(entry) else None


def _is_history(entry: Entry) -> bool:
    return is_finished(path_words(entry), f"{entry.description}\n{entry.body[:_OPENING]}")


def _weight(entry: Entry, found: list[Temporary]) -> int:
    """A sentence counts twice if it lists work to do, is a heading, or opens the entry."""
    opening = f"{entry.description}\n{entry.body[:_OPENING]}"
    doubled = {t.sentence for t in found if t.kind in _AGENDA or t.sentence[:40] in opening}
    # Further down, scores are the evidence for a finding, so together they count once.
    scores = [t.sentence for t in found if t.kind is Decay.SCORE and t.sentence not in doubled]
    sentences = {each.sentence for each in found}.difference(scores[1:])
    return len(sentences) + len(doubled | sentences.intersection(_HEADING.findall(entry.body)))


def _weight_needed(entry: Entry, found: list[Temporary]) -> int:
    if len(entry.body) <= SHORT:
        return 1
    remarks = len(entry.body) // _LONG
    # What was open when a piece of work ended is part of its story.
    if _is_history(entry):
        return 5 + remarks
    is_unfinished = any(each.kind is Decay.PROGRESS for each in found)
    if is_unfinished and _DATED_NAME.search(entry.path.name):
        return 1
    is_lesson = has_lesson_form(entry) and entry.meta.get("type") != "project"
    return 2 + is_lesson + remarks
