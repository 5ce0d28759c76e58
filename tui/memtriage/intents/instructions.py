"""The intent that slims an instruction file, and the question that its planner asks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memtriage.base.deferred import deferred
from memtriage.files.document import Document
from memtriage.intents.base import Question, Shareable

if TYPE_CHECKING:
    from memtriage.memory import long_instructions
    from memtriage.memory.long_instructions import Destination
else:
    long_instructions = deferred("memtriage.memory.long_instructions")


@dataclass(frozen=True)
class SectionPick:
    """It also holds for the subsections that have no pick of their own."""

    section: str  # its number, its heading, or its anchor after a #
    to: "Destination | None"  # None keeps it in the file


class SlimInstructions(Shareable):
    """If no pick moves anything, the reader's proposal holds for the sections without a pick."""

    file: str
    picks: tuple[SectionPick, ...] = ()
    by_hand: bool = False  # ask for the picks even if the reader has a proposal
    former_picks: tuple[SectionPick, ...] = ()  # where the question starts, if it is asked again


class WhichSections(Question):
    """Its answer is a tuple of picks. The message lists the sections."""

    def __init__(
        self,
        name: str,
        document: Document,
        proposed: "Mapping[int, Destination]",
        obstacle: "Callable[[Destination], str | None]",
        former_picks: tuple[SectionPick, ...],
    ) -> None:
        lines = [f"Choose the sections that leave {name}. Each takes its subsections along."]
        lines += long_instructions.section_table(document, proposed)
        lines.append("For a long file, `memtriage judge` has the reader propose the places.")
        option = "--bank SECTION[=BANK_FILE] or --rules SECTION=GLOB, once for each section"
        super().__init__("\n".join(lines), "picks", [], option)
        self.name = name
        self.document = document
        self.proposed = proposed
        self.obstacle = obstacle  # why no section of this file can go there
        self.former_picks = former_picks
