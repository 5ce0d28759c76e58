"""The decisions of a review, the most harmful first. Each card is a Finding."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from memtriage.app.review.groups import kind_of
from memtriage.app.review.proposals import placement_card, proposed_tier
from memtriage.app.review.splits import SPLIT, split_cards
from memtriage.base.display import count
from memtriage.checks.finding import Finding, Severity
from memtriage.claude.reads import Reads
from memtriage.intents import MoveTo, Reword
from memtriage.judge import verdicts
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Kind, Tier
from memtriage.memory.model import Memory
from memtriage.memory.usage import usage_of

MAX_GUESSES = 15


@dataclass(frozen=True)
class Pile:
    waiting: list[Finding]
    left_out: int  # guesses and unsure readings that the review does not show
    readings_left_out: int  # how many of those are readings
    found: Sequence[Finding] = ()  # every possible card, whether or not it is shown

    @property
    def left_out_in_words(self) -> str:
        """Empty if nothing is left out."""
        readings, guesses = self.readings_left_out, self.left_out - self.readings_left_out
        named = [count(readings, "unsure reading")] if readings else []
        if guesses:
            named.append(count(guesses, "guess", "guesses"))
        return " and ".join(named)


def key_of(card: Finding) -> str:
    return "\n".join([card.check, card.about, *card.entries])


def cards(
    memory: Memory,
    findings: Sequence[Finding],
    reads: Reads | None,
    seen: Collection[str] = (),
    known: Collection[str] | None = None,
    guesses_seen: int = 0,
    caused: Collection[str] = (),
) -> Pile:
    """The facts and sure readings, then the best of the rest, without the keys in `seen`.

    So that the pile only shrinks, nothing is guessed about an entry that has had a card, nor about
    one that the review itself has made and that is therefore not `known`. The cards that its
    own changes have `caused` are left for the next review.
    """
    settled = {name for key in seen for name in key.split("\n")[2:]}
    if known is not None:
        settled |= memory.by_id.keys() - set(known)
    misplaced = list(_placement_cards(memory, findings, settled, reads))

    def rank(card: Finding) -> tuple[int, bool, float]:
        doubt = 0 if card.basis is Basis.FACT else 1 - card.confidence
        return list(Severity).index(card.severity), card.basis is Basis.GUESS, doubt

    def is_held_back(card: Finding) -> bool:
        is_weak = card.basis is Basis.GUESS and card.severity is Severity.HINT
        # The proposal of a hook follows from the merge of a group, which has just had its card.
        return (
            is_weak
            and card.check not in ("repeated", SPLIT)
            and not settled.isdisjoint(card.entries)
        )

    found = [
        _archive_fix_first(memory, finding, reads)
        for finding in findings
        if not _proposes_a_hook_in_vain(memory, finding)
    ]
    found += [*split_cards(memory), *misplaced]
    done = {*seen, *caused}
    ranked = [card for card in sorted(found, key=rank) if key_of(card) not in done]
    ranked = list(_one_hint_of_a_kind(memory, ranked, seen))
    ranked = list(_each_correction_once(ranked, [card for card in found if key_of(card) in seen]))
    ranked = _index_conflicts_before_slimming(memory, ranked)
    # An error is never left out, even if it is only a guess.
    unlimited = [card for card in ranked if not is_limited(card)]
    guesses = [card for card in ranked if is_limited(card)]
    guesses.sort(key=lambda card: card.basis is Basis.GUESS)  # Unsure readings get the room first.
    room = max(MAX_GUESSES - guesses_seen, 0)
    shown = [card for card in guesses if not is_held_back(card)][:room]
    left_out = [card for card in guesses if card not in shown]
    readings = sum(card.basis is Basis.READING for card in left_out)
    return Pile(_kinds_together(memory, [*unlimited, *shown]), len(left_out), readings, found)


def _one_hint_of_a_kind(
    memory: Memory, ranked: Sequence[Finding], seen: Collection[str]
) -> Iterator[Finding]:
    """An entry gets one hint of each check in a review, such as one for a missing part."""
    asked = {(check, *entries) for check, _, *entries in (key.split("\n") for key in seen)}
    for card in ranked:
        is_small = card.severity is Severity.HINT and card.entries[0] in memory.by_id
        if not is_small or (card.check, *card.entries) not in asked:
            yield card
        asked.add((card.check, *card.entries))


def _proposes_a_hook_in_vain(memory: Memory, card: Finding) -> bool:
    """Whether only a reader saw the repeat, and it found nothing that a hook could check."""
    if card.check != "repeated" or card.basis is not Basis.READING:
        return False
    entry = memory.by_id[card.entries[0]]
    is_marked = entry.repeats >= memory.places.settings.repeats_for_hook
    return not (
        is_marked or verdicts.checkable(memory, entry) or verdicts.guard_rule(memory, entry)
    )


def _each_correction_once(ranked: Sequence[Finding], shown: Sequence[Finding]) -> Iterator[Finding]:
    """Outdated words that conflict with several newer entries get one card."""
    asked = {words for card in shown if (words := _correction(card))}
    for card in ranked:
        words = _correction(card)
        if words not in asked:
            yield card
        if words:
            asked.add(words)


def _correction(card: Finding) -> Reword | None:
    intents = (fix.intent for fix in card.fixes if card.check == "conflict")
    return next((intent for intent in intents if isinstance(intent, Reword)), None)


def _index_conflicts_before_slimming(memory: Memory, ranked: list[Finding]) -> list[Finding]:
    """Slimming regroups the blocks of MEMORY.md, after which their readings no longer apply."""

    def is_lost_by_slimming(card: Finding) -> bool:
        is_sure = card.check == "conflict" and card.basis is Basis.READING and not card.is_doubtful
        return is_sure and any(memory.by_id[name].kind is Kind.BLOCK for name in card.entries)

    at = next((n for n, card in enumerate(ranked) if card.check == "index-overflow"), len(ranked))
    return [*ranked[:at], *sorted(ranked[at:], key=lambda card: not is_lost_by_slimming(card))]


def is_limited(card: Finding) -> bool:
    """Whether it counts towards MAX_GUESSES."""
    return card.is_doubtful and card.severity is not Severity.ERROR


def _kinds_together(memory: Memory, ranked: Sequence[Finding]) -> list[Finding]:
    """Put cards of one kind together, at the place of the first of them."""
    kinds: dict[object, list[Finding]] = {}
    for card in ranked:
        kinds.setdefault(kind_of(memory, card), []).append(card)
    return [card for kind in kinds.values() for card in kind]


def _archive_fix_first(memory: Memory, card: Finding, reads: Reads | None) -> Finding:
    """A lost memo that belongs in the archive should not get a pointer first."""
    entry = memory.by_id.get(card.entries[0]) if card.check == "unreachable" else None
    if (
        not entry
        or verdicts.placement(memory, entry, usage_of(entry, reads)).detail.tier is not Tier.ARCHIVE
    ):
        return card
    archive = MoveTo((entry.id,), Tier.ARCHIVE)
    return replace(card, fixes=tuple(sorted(card.fixes, key=lambda fix: fix.intent != archive)))


def _placement_cards(
    memory: Memory, findings: Sequence[Finding], settled: set[str], reads: Reads | None
) -> Iterator[Finding]:
    """An entry that has a finding gets no such card, but a guess does not displace a reading."""
    taken = settled.union(*(each.entries for each in findings if each.basis is not Basis.GUESS))
    guessed = {name for each in findings if each.basis is Basis.GUESS for name in each.entries}
    for entry in memory.entries:
        # `slim` moves all blocks at once.
        if entry.id in taken or entry.kind is Kind.BLOCK or entry.tier is Tier.ARCHIVE:
            continue
        proposal = verdicts.placement(memory, entry, usage_of(entry, reads)).detail
        is_displaced = entry.id in guessed and proposal.basis is Basis.GUESS
        if not is_displaced and proposed_tier(memory, entry, proposal) is not entry.tier:
            yield placement_card(entry, proposal)
