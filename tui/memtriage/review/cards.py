"""The decisions of a review, the most harmful first. Each card is a Finding."""

from collections.abc import Collection, Iterator, Sequence

from memtriage.checks.dismissed import without_dismissed
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Drop, Intent, MoveTo, Restore, Reword, Several
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.memory.reads import Reads
from memtriage.placement.propose import propose
from memtriage.placement.usage import usage_of
from memtriage.review.snapshot import Changes
from memtriage.text.secrets import mask

_MECHANICAL = ("dead-link", "unreachable", "dead-path")


def key_of(card: Finding) -> str:
    return "\n".join([card.check, card.about, *card.entries])


def cards(
    memory: Memory,
    findings: Sequence[Finding],
    changes: Changes | None,
    reads: Reads | None,
    seen: Collection[str] = (),
) -> list[Finding]:
    """Without those whose keys are in `seen`."""
    decided = {name for key in seen for name in key.split("\n")[2:]}
    flagged = decided.union(*(finding.entries for finding in findings))
    misplaced = [
        card
        for entry in memory.entries
        if entry.id not in flagged
        for card in _placement(entry, reads)
    ]
    deleted = [_deleted(memo) for memo in changes.deleted] if changes else []
    deleted = [card for card in deleted if card.entries[0] not in memory.by_id]
    fresh = {*changes.new, *changes.changed} if changes else set()

    def rank(card: Finding) -> tuple[int, bool]:
        is_fresh = any(name.partition("#")[0] in fresh for name in card.entries)
        return list(Severity).index(card.severity), not is_fresh

    ranked = sorted([*findings, *without_dismissed(memory, misplaced)], key=rank)
    return [card for card in [*deleted, *ranked] if key_of(card) not in seen]


def _placement(entry: Entry, reads: Reads | None) -> Iterator[Finding]:
    proposal = propose(entry, usage_of(entry, reads))
    tier = proposal.tier
    if tier is entry.tier or entry.kind is Kind.BLOCK or entry.tier is Tier.ARCHIVE:
        return  # Blocks are for slim, all at once.
    deciding = next((answer for answer in proposal.answers if answer.yes), proposal.answers[1])
    bank_file = proposal.bank_file if tier is Tier.STRUCTURED else None
    fix = (
        Fix(f"Move it to {tier}", MoveTo((entry.id,), tier, bank_file=bank_file))
        if tier
        else Fix("Drop it", Drop((entry.id,)))
    )
    message = f"It is in {entry.tier}, but the four questions lead to {tier or 'four noes'}."
    yield Finding("placement", Severity.HINT, (entry.id,), message, deciding.evidence, fixes=(fix,))


def _deleted(memo: Restore) -> Finding:
    message = f"{memo.id} has been deleted since the last review, and not by memtriage."
    evidence = (f"its pointer was: {mask(memo.pointer)}",) if memo.pointer else ()
    return Finding(
        "deleted", Severity.WARNING, (memo.id,), message, evidence, fixes=(Fix("Restore it", memo),)
    )


def batch(card: Finding, waiting: Sequence[Finding]) -> Several | None:
    """The fixes of all cards of this kind, if they need no judgement."""

    def mechanical(each: Finding) -> Intent | None:
        intent = each.fixes[0].intent if each.check in _MECHANICAL else None
        return intent if each.check != "dead-path" or isinstance(intent, Reword) else None

    fixes = tuple(filter(None, (mechanical(each) for each in waiting if each.check == card.check)))
    if not mechanical(card) or len(fixes) < 2:
        return None
    return Several(fixes, f"Fix {len(fixes)} {card.check} findings")
