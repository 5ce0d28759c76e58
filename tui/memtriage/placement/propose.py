"""Propose an answer to each of the four questions, by weighing what an entry looks like."""

from collections.abc import Iterable
from datetime import date

from memtriage.memory.entry import Entry, Kind, Tier, per_entry
from memtriage.memory.places import BANK_FILES
from memtriage.placement import signals
from memtriage.placement.bank import bank_file_for
from memtriage.placement.proposal import Answer, Proposal
from memtriage.placement.signals import Reading, Sign
from memtriage.placement.usage import Usage
from memtriage.text.plain import count

Signs = dict[Tier, list[Sign]]

# In this order a tie is settled: a memo is the cheapest place to be wrong.
_GENRES = {
    Tier.ON_DEMAND: "a single lesson or fact",
    Tier.ARCHIVE: "the record of one task",
    Tier.STRUCTURED: "systematic background",
}
_NO_SIGN = {
    Tier.INDEX: "It does not open with a ban on something irreversible, so it can be read when needed.",
    Tier.STRUCTURED: "Its name and opening do not describe the project's purpose, design or stack.",
    Tier.ARCHIVE: "Nothing ties it to one task: no date or plan in its name, no report of work.",
}
_ALREADY = {
    Tier.STRUCTURED: Sign(6, "It is already part of the memory bank."),
    Tier.ARCHIVE: Sign(6, "It has already been archived."),
}


def propose(entry: Entry, usage: Usage | None = None) -> Proposal:
    """Without `usage`, nothing is assumed about how often the entry is read."""
    if usage is None or entry.kind is not Kind.MEMO:
        return _from_text(entry)
    signs = {tier: list(found) for tier, found in _signs(entry).items()}
    if usage.is_neglected:
        unread = f"The agent has not read it in {count(usage.window_days, 'day')}."
        signs[Tier.ARCHIVE].append(Sign(1, unread))
    elif usage.is_recent(date.today()):
        read = f"The agent read it {count(usage.reads, 'time')}, last on {usage.last_read}."
        signs[Tier.ON_DEMAND].append(Sign(1, read))
    return _decide(entry, signs)


@per_entry
def _from_text(entry: Entry) -> Proposal:
    if entry.kind is Kind.SUB_INDEX:
        return _only_on_demand(entry, "It is a list of pointers, opened when its topic comes up.")
    if entry.kind is Kind.CATCH_ALL:
        return _only_on_demand(entry, "It holds several lessons; each is placed on its own.")
    return _decide(entry, _signs(entry))


def _only_on_demand(entry: Entry, reason: str) -> Proposal:
    return Proposal(tuple(Answer(n == 1, (reason,)) for n in range(4)), _bank_file(entry))


@per_entry
def _reading(entry: Entry) -> Reading:
    return Reading(entry)


@per_entry
def _signs(entry: Entry) -> Signs:
    reading = _reading(entry)
    signs = {
        Tier.INDEX: list(signals.irreversible_ban(reading)),
        Tier.ON_DEMAND: list(signals.lesson_signs(reading)),
        Tier.STRUCTURED: list(signals.background_signs(reading)),
        Tier.ARCHIVE: list(signals.task_signs(reading)),
    }
    if entry.tier in _ALREADY:
        signs[entry.tier].insert(0, _ALREADY[entry.tier])
    elif entry.tier is Tier.INDEX and entry.kind is not Kind.BLOCK:
        signs[Tier.INDEX].append(Sign(2, "It has already been put under “Always”."))
    return signs


def _decide(entry: Entry, signs: Signs) -> Proposal:
    if worthless := _sentences(signals.worthless_signs(_reading(entry))):
        return Proposal((Answer(False, worthless),) * 4, _bank_file(entry))
    weights = {tier: sum(sign.weight for sign in signs[tier]) for tier in _GENRES}
    # One weak sign is no reason to take an entry out of the agent's reach.
    weights[Tier.ON_DEMAND] = max(weights[Tier.ON_DEMAND], 1)
    genre = max(weights, key=weights.__getitem__)
    always = bool(signs[Tier.INDEX]) and genre is Tier.ON_DEMAND

    def answer(tier: Tier) -> Answer:
        yes = always if tier is Tier.INDEX else tier is genre
        evidence = _sentences(signs[tier])
        if yes:
            return Answer(True, evidence or ("It reads as one self-contained note.",))
        if not evidence and tier in _NO_SIGN:
            return Answer(False, (_NO_SIGN[tier],))
        rival = f"It reads more like {_GENRES[genre]}."
        return Answer(False, (rival, *_sentences(signs[genre])[:1], *map(_conceded, evidence)))

    order = (Tier.INDEX, Tier.ON_DEMAND, Tier.STRUCTURED, Tier.ARCHIVE)
    return Proposal(tuple(map(answer, order)), _bank_file(entry))


def _conceded(sentence: str) -> str:
    return f"On the other hand, {sentence[0].lower()}{sentence[1:]}"


def _sentences(signs: Iterable[Sign]) -> tuple[str, ...]:
    return tuple(sign.sentence for sign in sorted(signs, key=lambda sign: -sign.weight))


@per_entry
def _bank_file(entry: Entry) -> str:
    if entry.tier is Tier.STRUCTURED:
        for name in BANK_FILES:
            if name.lower() == entry.path.stem.lower():
                return name
    return bank_file_for(entry.title, f"{entry.description}\n{entry.body}")
