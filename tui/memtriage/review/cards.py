"""The decisions of a review, the most harmful first. Each card is a Finding."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from memtriage.checks.dismissed import without_dismissed
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Drop, MoveTo, Restore, Reword, Several
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.memory.reads import Reads
from memtriage.placement.propose import propose
from memtriage.placement.usage import usage_of
from memtriage.review.snapshot import Changes
from memtriage.secrets import mask, values_of

_MECHANICAL = ("dead-link", "unreachable", "dead-path")


def key_of(card: Finding) -> str:
    return "\n".join([card.check, card.about, *card.entries])


def is_doubtful(card: Finding) -> bool:
    """A guess about two entries is too weak to act on by default."""
    return card.severity is Severity.HINT and card.check in ("duplicate", "conflict")


def cards(
    memory: Memory,
    findings: Sequence[Finding],
    changes: Changes | None,
    reads: Reads | None,
    seen: Collection[str] = (),
    known: Collection[str] | None = None,
) -> list[Finding]:
    """Without those whose keys are in `seen`.

    So that the pile only shrinks, nothing is guessed about an entry that has had a card, nor about
    one that the review itself has made and that is therefore not `known`.
    """
    settled = {name for key in seen for name in key.split("\n")[2:]}
    settled |= memory.by_id.keys() - set(known) if known is not None else set()
    flagged = settled.union(*(finding.entries for finding in findings))
    misplaced = [
        c for entry in memory.entries if entry.id not in flagged for c in _placement(entry, reads)
    ]
    deleted = [_deleted(memory, memo) for memo in changes.deleted] if changes else []
    deleted = [card for card in deleted if card.entries[0] not in memory.by_id]
    fresh = {*changes.new, *changes.changed} if changes else set()

    def rank(card: Finding) -> tuple[int, bool]:
        is_fresh = any(name.partition("#")[0] in fresh for name in card.entries)
        return list(Severity).index(card.severity), not is_fresh

    found = [
        _spent_first(memory, finding, reads)
        for finding in findings
        if finding.severity is not Severity.HINT or settled.isdisjoint(finding.entries)
    ]
    ranked = sorted([*found, *without_dismissed(memory, misplaced)], key=rank)
    return [card for card in [*deleted, *ranked] if key_of(card) not in seen]


def _spent_first(memory: Memory, card: Finding, reads: Reads | None) -> Finding:
    """A lost memo that belongs in the archive should not get a pointer first."""
    entry = memory.by_id.get(card.entries[0]) if card.check == "unreachable" else None
    if not entry or propose(entry, usage_of(entry, reads)).tier is not Tier.ARCHIVE:
        return card
    archive = MoveTo((entry.id,), Tier.ARCHIVE)
    return replace(card, fixes=tuple(sorted(card.fixes, key=lambda fix: fix.intent != archive)))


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


def _deleted(memory: Memory, memo: Restore) -> Finding:
    message = f"{memo.id} has been deleted since the last review, and not by memtriage."
    secrets = memory.secret_values | values_of(memo.text)
    evidence = (f"its pointer was: {mask(memo.pointer, secrets)}",) if memo.pointer else ()
    return Finding(
        "deleted", Severity.WARNING, (memo.id,), message, evidence, fixes=(Fix("Restore it", memo),)
    )


def batch(card: Finding, waiting: Sequence[Finding]) -> Several | None:
    """The fixes of all cards of this kind, if they need no judgement."""

    def kind_of(each: Finding) -> object:
        intent = each.fixes[0].intent if each.check in _MECHANICAL else None
        if each.check == "dead-path" and not isinstance(intent, Reword):
            return None
        return intent and (each.check, getattr(intent, "tier", None))

    fixes = tuple(
        each.fixes[0].intent for each in waiting if kind_of(each) and kind_of(each) == kind_of(card)
    )
    return Several(fixes, f"Fix {len(fixes)} {card.check} findings") if len(fixes) > 1 else None
