"""Turn what a reader has said about one entry into verdicts."""

from typing import TypeVar

from memtriage.judge.proposal import QUESTIONS, SPECIFICATION, Answer, Proposal
from memtriage.judge.reading import records
from memtriage.judge.reading.records import Claim, EntryReading, Placement
from memtriage.judge.verdict import SURE, UNSURE, Basis, Quote, Staleness, Summary, Verdict
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

Detail = TypeVar("Detail")
_QUOTE_WIDTH = 200


def reading_on(memory: Memory, entry: Entry, question: str) -> EntryReading | None:
    """The entry's reading, if it decides `question`, which names a field of `EntryReading`."""
    # Readings are kept by text, so an archived entry still has the one from before it left.
    if entry.tier is Tier.ARCHIVE or entry.kind in (Kind.SUB_INDEX, Kind.CATCH_ALL):
        return None
    reading = records.reading_of(memory, entry)
    return reading if reading and question not in reading.undecided else None


def over_general(entry: Entry, reading: EntryReading) -> Verdict[None] | None:
    if not (claim := reading.over_general):
        return None
    harm = f" Where it does harm: {claim.harm}" if claim.harm else ""
    return _verdict("over-general", entry, claim, None, reason=claim.reason + harm)


def perishable(entry: Entry, reading: EntryReading) -> Verdict[Staleness] | None:
    if not (claim := reading.perishable):
        return None
    staleness = Staleness(claim.sure, claim.is_whole_entry)
    return _verdict("perishable", entry, claim, staleness, quotes=claim.quotes)


def repeated(memory: Memory, entry: Entry) -> Verdict[int] | None:
    reading = reading_on(memory, entry, "repeated")
    if not reading or not (claim := reading.repeated):
        return None
    return _verdict("repeated", entry, claim, claim.times)


def checkable(memory: Memory, entry: Entry) -> Verdict[None] | None:
    reading = records.reading_of(memory, entry)
    if not reading or not reading.checkable:
        return None
    return _verdict("checkable", entry, reading.checkable, None)


def wrong_summary(memory: Memory, entry: Entry, summary: Summary) -> Verdict[Summary] | None:
    if not memory.readings or entry.is_part or entry.tier is Tier.ARCHIVE:
        return None
    read = records.description_reading if summary == "description" else records.index_line_reading
    reading = read(memory, entry)
    if not reading or not (claim := reading.wrong):
        return None
    return _verdict("stale-summary", entry, claim, summary)


def placement(entry: Entry, claim: Placement, read_in: Tier, guess: Proposal) -> Verdict[Proposal]:
    """The guess supplies the bank file where the reader named none."""
    evidence: tuple[str, ...] = (claim.reason, f"“{clip(claim.quote, _QUOTE_WIDTH)}”")
    tier = claim.tier
    if entry.tier not in (tier, Tier.RULES) and (why := _why_it_stays(entry, claim, read_in)):
        tier, evidence = entry.tier, (why,)
    outcome = f"The reading places it in {tier}." if tier else "The reading finds no use for it."

    def answer(asked: Tier) -> Answer:
        # A rule that is always needed is a single lesson too, for a user who answers no to that.
        is_yes = asked is tier or (tier, asked) == (Tier.INDEX, Tier.ON_DEMAND)
        return Answer(is_yes, evidence if is_yes else (*evidence, outcome))

    leaves_the_rules = claim.sure and (
        tier is Tier.ARCHIVE or (tier is Tier.STRUCTURED and len(entry.body) > SPECIFICATION)
    )
    is_in_bank = entry.tier is Tier.STRUCTURED
    proposal = Proposal(
        tuple(answer(asked) for _, asked in QUESTIONS),
        lambda: guess.bank_file if is_in_bank else claim.bank_file or guess.bank_file,
        stays_a_rule=entry.tier is Tier.RULES and not leaves_the_rules,
        basis=Basis.READING,
    )
    return _verdict("placement", entry, claim, proposal)


def _why_it_stays(entry: Entry, claim: Placement, read_in: Tier) -> str | None:
    if entry.tier is not read_in:
        return "It was moved here after it was read."
    if entry.tier is Tier.STRUCTURED and not claim.sure:
        return "It is already part of the memory bank, and the reader is not sure of another place."
    return None


def _verdict(
    label: str,
    entry: Entry,
    claim: Claim,
    detail: Detail,
    *,
    reason: str = "",
    quotes: tuple[str, ...] = (),
) -> Verdict[Detail]:
    texts = tuple(dict.fromkeys(quotes or (claim.quote,)))
    return Verdict(
        label,
        (entry.id,),
        reason or claim.reason,
        detail,
        quotes=tuple(Quote(entry.id, text) for text in texts),
        marks=texts,
        confidence=SURE if claim.sure else UNSURE,
        basis=Basis.READING,
    )
