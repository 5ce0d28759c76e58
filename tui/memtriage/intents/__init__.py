"""What a user wants done, as plain data. `plans` turns each into a Plan."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from memtriage.base.errors import Refusal
from memtriage.memory.entry import Tier

if TYPE_CHECKING:
    from memtriage.guards.rule import Rule


@dataclass(frozen=True)
class Intent:
    pass


@dataclass(frozen=True)
class Shareable(Intent):
    """It may carry text or files to where git sees them."""

    _: KW_ONLY
    share: bool = False  # also what is private, or what git ignores


class Question(Refusal):
    """Planning needs a decision. Set the intent's `field` to one of the choices and plan again."""

    def __init__(
        self, message: str, field: str, choices: list[tuple[str, object]], option: str
    ) -> None:
        super().__init__(message)
        self.field = field
        self.choices = choices  # a label and a value each; with none, the answer is typed
        self.option = option  # how to answer on the command line


@dataclass(frozen=True)
class Several(Shareable):
    """One undoable step. Each intent is planned on the result of those before it."""

    intents: tuple[Intent, ...]
    summary: str


@dataclass(frozen=True)
class MoveTo(Intent):
    ids: tuple[str, ...]
    tier: Tier
    share: bool = False  # private text may enter the repository
    bank_file: str | None = None  # one of the six, without .md; by default the proposed one
    rule: str | None = None  # the line under "## Always"; by default taken from the entry
    leaving: str | None = None  # the id that leaves a full "## Always"


@dataclass(frozen=True)
class HideArchive(Shareable):
    """Move everything in the memory's archive/ to .archive/."""


@dataclass(frozen=True)
class Drop(Shareable):
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Edit(Intent):
    """A file was edited from `before` to `after`. What others wrote meanwhile is kept."""

    path: Path
    before: str
    after: str


@dataclass(frozen=True)
class Enqueue(Intent):
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Dequeue(Intent):
    ids: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Editable(Intent):
    """Its Plan has a `proposal`: a text that the user may replace before it is written."""

    result: str | None = None  # the user's text
    edited_from: str | None = None  # the proposal that the user started from


@dataclass(frozen=True)
class Merge(Editable):
    """Keep one entry, add what only the other says, and archive the other."""

    keep: str
    other: str
    repeated: bool = False  # the lesson was saved twice because the mistake happened twice
    share: bool = False


@dataclass(frozen=True)
class Slim(Shareable):
    to: int | None = None  # lines; by default as many as load with room to spare


@dataclass(frozen=True)
class Split(Shareable):
    id: str


@dataclass(frozen=True)
class AddConditions(Shareable):
    id: str
    when: str = ""
    unless: str = ""


@dataclass(frozen=True)
class AddMissingPart(Shareable):
    id: str
    gap: Literal["reason", "alternative", "description"]
    text: str = ""


@dataclass(frozen=True)
class DateValues(Shareable):
    id: str
    sentences: tuple[str, ...]
    day: str = ""  # as YYYY-MM-DD; without it, the day on which each was written


@dataclass(frozen=True)
class Reword(Shareable):
    """Replace some words wherever the entry has them."""

    id: str
    old: str
    new: str = ""


@dataclass(frozen=True)
class Redact(Intent):
    path: Path


@dataclass(frozen=True)
class FixDeadLink(Shareable):
    """Aim a file's dead links at another file or, with None, take them out."""

    path: Path
    dead: str
    target: Path | None


@dataclass(frozen=True)
class MarkRole(Intent):
    id: str
    role: Literal["original", "copy"] | None
    source: str = ""  # what a copy was made from, relative to the project


@dataclass(frozen=True)
class Verify(Intent):
    id: str
    how: str = ""  # the user's own account, where a search cannot tell


@dataclass(frozen=True)
class PointAtSource(Shareable):
    id: str


@dataclass(frozen=True)
class Dismiss(Intent):
    check: str
    entries: tuple[str, ...]
    fingerprint: str


@dataclass(frozen=True)
class Undismiss(Intent):
    """Bring back every dismissed finding."""


@dataclass(frozen=True)
class RecordRepeat(Intent):
    """The mistake has happened again."""

    id: str
    account: str = ""  # what happened this time


@dataclass(frozen=True)
class SetRule(Intent):
    """Queue an entry with this rule."""

    id: str
    rule: "Rule"


@dataclass(frozen=True)
class InstallGuards(Intent):
    ids: tuple[str, ...] = ()  # by default every queued rule that passes its examples
    scope: str = "personal"
    share: bool = False


@dataclass(frozen=True)
class UninstallGuards(Intent):
    names: tuple[str, ...]  # ids of rules or of their memos


@dataclass(frozen=True)
class ExportTest(Intent):
    id: str
    share: bool = False


@dataclass(frozen=True)
class AddLesson(Intent):
    """Save a new lesson."""

    rule: str
    why: str = ""
    symptom: str = ""
    check: str = ""  # or the alternative
    source: str = ""
    tier: Tier = Tier.ON_DEMAND
    share: bool = False
    bank_file: str | None = None
    leaving: str | None = None


@dataclass(frozen=True)
class InstallSkill(Intent):
    pass


@dataclass(frozen=True)
class RestoreMemo(Shareable):
    """Bring back a memo that something else deleted."""

    id: str
    text: str
    pointer: str = ""


@dataclass(frozen=True)
class NoteReview(Intent):
    """Record that a review has ended, with the points that two reviewers left open."""

    reviewers: tuple[str, ...] = ()
    parked: tuple[tuple[str, str], ...] = ()  # a card's fingerprint, and both views


@dataclass(frozen=True)
class SaveReport(Intent):
    path: Path
    text: str


@dataclass(frozen=True)
class AddUserRule(Intent):
    """Make a lesson one of the user's own rules, which load in every project."""

    title: str
    text: str


@dataclass(frozen=True)
class StartTask(Intent):
    name: str
    goal: str
    criteria: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()  # to run before starting


@dataclass(frozen=True)
class UpdateContext(Intent):
    """Overwrite these parts of a task's context. None leaves a part as it is."""

    task: str
    done: str | None = None
    blocked: str | None = None
    next: str | None = None


@dataclass(frozen=True)
class AppendLog(Intent):
    task: str
    tag: str
    text: str


@dataclass(frozen=True)
class CorrectLog(Intent):
    task: str
    text: str
    wrong: str = ""  # words of the line that is corrected; by default the last line


@dataclass(frozen=True)
class CloseTask(Shareable):
    task: str
    met: tuple[int, ...] = ()  # the rows of the criteria that the user has found to be met
    anyway: bool = False  # although some are not
    unmet: tuple[int, ...] = ()  # rows that are ticked, but that the user has found not to be met


@dataclass(frozen=True)
class QueueWorkGuards(Intent):
    """Logs may only grow, and an agent asks before it writes in another task's folder."""

    append_only: tuple[str, ...] = ()  # globs of shared documents that may only grow as well


@dataclass(frozen=True)
class AddBankFiles(Intent):
    names: tuple[str, ...]  # of the six, without .md


@dataclass(frozen=True)
class AbsorbBankFiles(Shareable):
    """Put each extra file's text into the core file that fits, and archive the file."""

    paths: tuple[Path, ...]


@dataclass(frozen=True)
class ArchiveBankFiles(Shareable):
    paths: tuple[Path, ...]


@dataclass(frozen=True)
class PointAtBank(Intent):
    pass
