"""Two people's votes on the cards, and the report that comes of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from memtriage.app.review.cards import is_limited, key_of
from memtriage.app.review.figures import Figures
from memtriage.base.display import count, visible
from memtriage.checks.finding import Finding
from memtriage.intents import Intent, NoteReview, Several
from memtriage.markdown.code import backticks_around

Outcome = Literal["changed", "kept", "parked", "skipped"]
_SECTIONS: dict[Outcome, str] = {
    "changed": "Agreed changes",
    "kept": "Dismissed",
    "parked": "Open points",
    "skipped": "Skipped",
}


@dataclass(frozen=True)
class Decision:
    card: Finding
    fingerprint: str
    proposal: str
    votes: tuple[bool | None, ...]  # for the change, against it, or none
    notes: tuple[str, ...]
    intent: Intent | None = None  # what is staged for it
    contexts: tuple[str, ...] = ()  # of its entries, as they stood at the vote
    effects: tuple[str, ...] = ()  # the notes of its Plan, such as where each section goes

    @property
    def outcome(self) -> Outcome:
        if None in self.votes:
            return "skipped"
        if all(self.votes):
            return "changed"
        return "parked" if any(self.votes) else "kept"

    def views(self, names: tuple[str, ...]) -> list[str]:
        words = {True: "accept", False: "dismiss", None: "no vote"}
        return [
            f"{name}: {words[vote]}" + (f" ({note})" if note else "")
            for name, vote, note in zip(names, self.votes, self.notes, strict=True)
        ]


@dataclass
class PairReview:
    names: tuple[str, ...]
    decisions: list[Decision] = field(default_factory=list)
    left_out: str = ""  # the cards beyond the limit, in words
    other_notes: list[str] = field(default_factory=list)  # on cards that were not decided

    @property
    def seen(self) -> set[str]:
        return {key_of(decision.card) for decision in self.decisions}

    @property
    def guesses(self) -> int:
        return sum(is_limited(decision.card) for decision in self.decisions)

    def tally(self, outcome: Outcome) -> int:
        return sum(decision.outcome == outcome for decision in self.decisions)

    def staged(self, *more: Intent) -> Several:
        agreed = [decision.intent for decision in self.decisions if decision.intent]
        summary = (
            f"Pair review by {' and '.join(self.names)}: {count(self.tally('changed'), 'change')}"
        )
        return Several((*agreed, *more), summary)

    def record(self) -> NoteReview:
        parked = [decision for decision in self.decisions if decision.outcome == "parked"]
        return NoteReview(
            self.names, tuple((d.fingerprint, "; ".join(d.views(self.names))) for d in parked)
        )

    def report(self, before: Figures, after: Figures, *, applied: bool) -> str:
        status = "were applied as one step" if applied else "were not applied"
        lines = [
            f"# Memory review, {date.today()}",
            "",
            f"Reviewed by {' and '.join(map(_as_text, self.names))}. The agreed changes {status}.",
            "",
            "| | Before | After |",
            "| --- | ---: | ---: |",
            *(f"| {name} | {before[name]:,} | {number:,} |" for name, number in after.items()),
        ]
        if self.left_out:
            lines += ["", f"The review left out {self.left_out}."]
        for outcome, heading in _SECTIONS.items():
            decided = [decision for decision in self.decisions if decision.outcome == outcome]
            if decided:
                lines += ["", f"## {heading}", ""]
            lines += [line for decision in decided for line in self._item(decision)]
        if self.other_notes:
            lines += ["", "## Other notes", "", *(f"- {_as_text(n)}" for n in self.other_notes)]
        return "\n".join(lines) + "\n"

    def _item(self, decision: Decision) -> Iterator[str]:
        card = decision.card
        yield f"- **{card.check}** in {', '.join(map(_as_text, card.entries[:5]))}"
        yield from (f"  - Context: {_as_text(context)}" for context in decision.contexts)
        yield f"  - Proposal: {_as_text(decision.proposal)}"
        yield from (f"  - Effect: {_as_text(effect)}" for effect in decision.effects)
        yield f"  - Finding, a {card.basis}: {_as_text(card.message)}"
        yield from (f"  - Evidence: {_as_text(line)}" for line in card.evidence[:3])
        yield from (f"  - {_as_text(view)}" for view in decision.views(self.names))


def _as_text(words: str) -> str:
    """Make a code span, in which sites such as GitHub ignore @names, #numbers and links."""
    text = " ".join(visible(words).split())
    fence = backticks_around(text)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
