"""The four questions, one key each."""

from typing import ClassVar, Literal

from rich.padding import Padding
from textual.binding import BindingType

from memtriage.judge.proposal import QUESTIONS, Proposal
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Entry, Tier
from memtriage.ui.render.markdown import Prose
from memtriage.ui.render.parts import Parts, indented, titled_line
from memtriage.ui.render.preview import context_parts
from memtriage.ui.screens.dialog import SCROLLING, PageDialog, on_keys
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.pager import Pager

Placed = Tier | Literal["drop", "leave"]
_DESTINATIONS = {
    Tier.INDEX: "makes it a rule in MEMORY.md, which is always loaded",
    Tier.ON_DEMAND: "makes it a memo that MEMORY.md links to",
    Tier.STRUCTURED: "puts it in memory-bank/{file}.md",
    Tier.ARCHIVE: "puts it in the archive, out of the agent's sight",
}


def questions(proposal: Proposal, asked: int) -> Parts:
    """Those before `asked` have been answered with no."""
    for number, ((question, tier), answer) in enumerate(
        zip(QUESTIONS, proposal.answers, strict=True)
    ):
        if number != asked:
            said = ("  no", "muted") if number < asked else ""
            yield styled((f"  {number + 1}. {question}", "faint"), said)
            continue
        yield styled(("▶ ", "key"), (f"{number + 1}. {question}", "bold"))
        where = _DESTINATIONS[tier].format(file=proposal.bank_file)
        otherwise = "offers to delete it" if tier is Tier.ARCHIVE else "asks the next question"
        yield Padding(styled((f"Yes {where}. No {otherwise}.", "muted")), (0, 0, 0, 5))
        proposed = ("yes", "success") if answer.yes else ("no", "warning")
        source = "The model's answer" if proposal.basis is Basis.READING else "A guess"
        yield indented(f"   {source}: ", proposed)
        for sentence in answer.evidence[:3]:
            yield Padding(styled((sentence, "muted")), (0, 0, 0, 5))


class PlacementQuestions(PageDialog[Placed]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        on_keys("y", "answer(True)"),
        on_keys("n", "answer(False)"),
        on_keys("a", "answer"),
        on_keys("enter", "leave_in_place"),
        on_keys("backspace,left", "back"),
    ]

    def __init__(self, entry: Entry, proposal: Proposal) -> None:
        self._entry = entry
        self._proposal = proposal
        self._asked = 0
        super().__init__(f"Place “{entry.title}”", self._page())

    def _page(self) -> Parts:
        yield from questions(self._proposal, self._asked)
        yield styled()
        now = f"{self._entry.id}, now in {self._entry.tier}"
        yield titled_line(now)
        yield from context_parts(self._entry)
        yield Prose(self._entry.body)

    def hints(self) -> list[tuple[str, str]]:
        proposed = "yes" if self._proposal.answers[self._asked].yes else "no"
        keys = [("y", "yes"), ("n", "no"), ("a", f"accept “{proposed}”"), ("enter", "leave it")]
        return [*keys, ("←", "back"), ("↑↓", "scroll"), ("esc", "cancel")]

    def action_answer(self, yes: bool | None = None) -> None:
        if self._proposal.answers[self._asked].yes if yes is None else yes:
            self.finish(QUESTIONS[self._asked][1])
        elif self._asked + 1 == len(QUESTIONS):
            self.finish("drop")
        else:
            self._ask(self._asked + 1)

    def action_leave_in_place(self) -> None:
        self.finish("leave")

    def action_back(self) -> None:
        self._ask(max(self._asked - 1, 0))

    def _ask(self, number: int) -> None:
        self._asked = number
        self.query_one(Pager).show(self._page())
        self.update_hints()
