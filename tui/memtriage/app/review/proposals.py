"""The tier that the four questions propose for an entry, unless the user has rejected it."""

from memtriage.checks.dismissals import is_dismissed
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Drop, MoveTo
from memtriage.judge.proposal import Proposal
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory

PLACEMENT = "placement"
# These findings propose the archive too, so keeping an entry against them rejects that as well.
_PROPOSE_THE_ARCHIVE = ("perishable", "low-value")
# Below the default, as the four questions have less evidence than a check has.
_CONFIDENCE = 0.3
_PER_LEAD, _MAX_LEAD = 0.01, 10  # Stronger evidence orders a move before a weaker one.


def proposed_tier(memory: Memory, entry: Entry, proposal: Proposal) -> Tier | None:
    """The entry's own tier if the move was rejected. None proposes to drop it."""
    tier = proposal.tier
    if tier is entry.tier:
        return tier
    checks = (PLACEMENT, *(_PROPOSE_THE_ARCHIVE if tier in (Tier.ARCHIVE, None) else ()))
    is_rejected = any(
        is_dismissed(memory, Finding(check, Severity.HINT, (entry.id,), "")) for check in checks
    )
    return entry.tier if is_rejected else tier


def placement_card(entry: Entry, proposal: Proposal) -> Finding:
    tier = proposal.tier
    if tier:
        bank_file = proposal.bank_file if tier is Tier.STRUCTURED else None
        fix = Fix(f"Move it to {tier}", MoveTo((entry.id,), tier, bank_file=bank_file))
        message = f"It is in {entry.tier}. Does it belong in {tier}?"
    else:
        fix = Fix("Drop it", Drop((entry.id,)))
        message = "None of the four questions got a yes. Can it be dropped?"
    return Finding(
        PLACEMENT,
        Severity.HINT,
        (entry.id,),
        message,
        proposal.deciding.evidence,
        fixes=(fix,),
        basis=proposal.basis,
        confidence=_CONFIDENCE + _PER_LEAD * min(proposal.lead, _MAX_LEAD),
    )
