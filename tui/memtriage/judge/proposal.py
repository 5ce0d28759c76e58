"""The four questions, and the answers proposed for one entry."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Tier

QUESTIONS = (
    ("Is it always needed, and too late once the harm is done?", Tier.INDEX),
    ("Is it a single lesson or fact, needed now and then?", Tier.ON_DEMAND),
    ("Is it systematic background?", Tier.STRUCTURED),
    ("Is it for one particular task only?", Tier.ARCHIVE),
)
SPECIFICATION = 400  # characters of background that are worth moving out of the rules


class Answer(NamedTuple):
    yes: bool
    evidence: tuple[str, ...]  # never empty


@dataclass(frozen=True)
class Proposal:
    answers: tuple[Answer, ...]  # one for each question
    # Finding it is slow, and it is seldom asked for.
    find_bank_file: Callable[[], str] = field(compare=False, repr=False)
    stays_a_rule: bool = False  # an instruction file is the right home for an instruction
    basis: Basis = Basis.GUESS
    lead: float = 0  # of a guess: how far the signs for its tier outweigh those for the next best

    @property
    def bank_file(self) -> str:
        """Where it would go if it were structured, without .md."""
        return self.find_bank_file()

    @property
    def deciding(self) -> Answer:
        """The first yes or, after four noes, why it is not even needed now and then."""
        return next((answer for answer in self.answers if answer.yes), self.answers[1])

    @property
    def tier(self) -> Tier | None:
        """The first yes decides. Four noes propose to drop the entry."""
        if self.stays_a_rule:
            return Tier.RULES
        pairs = zip(QUESTIONS, self.answers, strict=True)
        return next((tier for (_, tier), answer in pairs if answer.yes), None)
