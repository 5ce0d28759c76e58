"""The intent that slims an instruction file, and the question that its planner asks."""

from collections.abc import Mapping
from dataclasses import dataclass

from memtriage.files.document import Document
from memtriage.intents.base import Question, Shareable
from memtriage.memory.long_instructions import Destination, movable_sections, with_subsections


@dataclass(frozen=True)
class SectionPick:
    """It also holds for the subsections that have no pick of their own."""

    section: str  # its number, its heading, or its anchor after a #
    to: Destination | None  # None keeps it in the file


class SlimInstructions(Shareable):
    """If no pick moves anything, the reader's proposal holds for the sections without a pick."""

    file: str
    picks: tuple[SectionPick, ...] = ()
    by_hand: bool = False  # ask for the picks even if the reader has a proposal


class WhichSections(Question):
    """Its answer is a tuple of picks. The message lists the sections."""

    def __init__(self, name: str, document: Document, proposed: Mapping[int, Destination]) -> None:
        lines = [f"Choose the sections that leave {name}. Each takes its subsections along."]
        lines.append("   #  tokens  section")
        for each in movable_sections(document):
            tokens = sum(inner.tokens for inner in with_subsections(document, each))
            to = f"  → {proposed[each.number]}" if each.number in proposed else ""
            lines.append(f"{each.number:4} {tokens:7,}  {'  ' * len(each.above)}{each.title}{to}")
        if not proposed:
            lines.append("`memtriage judge` has the reader propose this for a long file.")
        option = "`slim FILE --bank SECTION[=BANK_FILE] --rules SECTION=GLOB`"
        super().__init__("\n".join(lines), "picks", [], option)
        self.name = name
        self.document = document
        self.proposed = proposed
