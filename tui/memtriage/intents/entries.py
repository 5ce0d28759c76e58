"""Intents that add, move, merge, split or remove entries."""

from pathlib import Path
from typing import Annotated

from memtriage.intents.base import Editable, Intent, Shareable, Typed, UsesReadersLines
from memtriage.memory.entry import Tier
from memtriage.memory.lesson import Lesson


class AddLesson(Intent):
    """Save a new lesson."""

    rule: Annotated[str, Typed("The rule")]
    why: Annotated[str, Typed("The reason")] = ""
    symptom: Annotated[str, Typed("The symptom")] = ""
    check: Annotated[str, Typed("The check")] = ""  # or the alternative
    source: Annotated[str, Typed("The source")] = ""
    tier: Tier = Tier.ON_DEMAND
    share: bool = False
    bank_file: str | None = None
    leaving: str | None = None

    @property
    def parts(self) -> Lesson:
        return Lesson(self.rule, self.why, self.symptom, self.check, self.source)


class AddUserRule(Intent):
    """Make a lesson one of the user's own rules, which load in every project."""

    title: Annotated[str, Typed("The title")]
    text: Annotated[str, Typed("The lesson")]


class MoveTo(UsesReadersLines):
    ids: tuple[str, ...]
    tier: Tier
    share: bool = False  # private text may enter the repository
    bank_file: str | None = None  # a core file's name without .md; by default the proposed one
    rule: Annotated[str | None, Typed("The rule")] = None  # the line under "## Always"
    leaving: str | None = None  # the id that leaves a full "## Always"
    paths: Annotated[tuple[str, ...], Typed("The pattern")] = ()  # the files that a rule is for
    for_all_projects: bool = False  # a rule goes to the user's own rules


class Drop(Shareable):
    ids: tuple[str, ...]


class RestoreMemo(Shareable):
    """Bring back a memo that something else deleted."""

    id: str
    text: str
    pointer: str = ""


class Merge(Editable):
    """Keep one entry, add what only the other says, and archive the other."""

    keep: str
    other: str
    repeated: bool = False  # the lesson was saved twice because the mistake happened twice
    share: bool = False


class Slim(UsesReadersLines, Shareable):
    to: int | None = None  # lines; by default as many as load with room to spare


class Split(UsesReadersLines, Shareable):
    id: str


class HideArchive(Shareable):
    """Move everything in the memory's archive/ to .archive/."""


class Relink(Shareable):
    """Bring over the store that this project had before it was renamed or moved."""

    store: Path
    project: Path | None = None  # where the project was, if that is known


class InstallSkill(Intent):
    pass
