"""Cards of one kind, which can be decided together."""

from collections.abc import Sequence

from memtriage.app.review.proposals import PLACEMENT
from memtriage.checks.finding import Finding, Severity
from memtriage.intents import DateValues, Several
from memtriage.judge.verdict import Basis
from memtriage.memory.model import Memory

SMALLEST_GROUP = 3
_NOUNS = {
    "catch-all": "long files that could be split",
    "conflict": "pairs that may conflict",
    "dead-link": "dead links",
    "dead-path": "entries that cite a missing path",
    "deleted": "deleted memos",
    "duplicate": "similar pairs",
    "incomplete": "lessons with no reason, alternative or description",
    "low-value": "entries that may say little",
    "over-general": "rules that may be too broad",
    "perishable": "entries that may be out of date",
    "placement": "entries that may belong elsewhere",
    "unreachable": "memos without a pointer",
}


def kind_of(memory: Memory, card: Finding) -> object:
    """Equal for cards that make the same claim and propose the same sort of change."""
    is_exact_pair = card.check == "duplicate" and card.basis is Basis.FACT
    fix = card.fixes[0] if card.fixes else None
    # A reading comes with a rewrite of its own, unless it only proposes a move or a date.
    is_plain = card.check == PLACEMENT or (fix and isinstance(fix.intent, DateValues))
    is_read_fault = card.basis is Basis.READING and not is_plain
    if card.severity is Severity.ERROR or is_exact_pair or is_read_fault:
        return id(card)  # Each of these is shown in full.
    change = (type(fix.intent), getattr(fix.intent, "tier", None), fix.loses_nothing) if fix else ()
    is_located = card.at or card.entries[0] in memory.by_id
    is_shared = bool(is_located and memory.places.is_shared(card.location(memory)[0]))
    return card.check, card.basis, card.is_doubtful, change, is_shared


def like_the_first(memory: Memory, waiting: Sequence[Finding]) -> list[Finding]:
    first = waiting[0]
    kind = kind_of(memory, first)
    return [card for card in waiting if card.check == first.check and kind_of(memory, card) == kind]


def group_name(group: Sequence[Finding]) -> str:
    check = group[0].check
    noun = _NOUNS.get(check, f"{check} findings")
    return f"{len(group)} {noun}"


def batch(group: Sequence[Finding]) -> Several | None:
    """The first fix of each card. None if one needs words, or chooses between two entries."""
    for card in group:
        is_pair = card.check in ("duplicate", "conflict")
        if is_pair or not card.fixes or card.fixes[0].asks:
            return None
    intents = tuple(dict.fromkeys(card.fixes[0].intent for card in group))
    return Several(intents, f"Fix {group_name(group)}") if len(group) > 1 else None
