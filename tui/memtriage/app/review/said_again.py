"""The corrections that the user has had to repeat, and which of them a review has shown."""

from dataclasses import dataclass
from datetime import date

from memtriage.app.workspace import Workspace
from memtriage.checks.breaches import saved_by
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.claude.past_corrections import PastCorrection, past_corrections
from memtriage.intents import AddLesson, RecordRepeat
from memtriage.judge import verdicts
from memtriage.memory.entry import Entry

VERSION = 1
MAX_CARDS = 5  # in one review; the others wait for the next
_SHOWN = "said-again"


@dataclass(frozen=True)
class SaidAgain:
    question: str
    entry: Entry | None  # the one that already covers it
    said: tuple[PastCorrection, ...]  # oldest first

    @property
    def quotes(self) -> tuple[str, ...]:
        return tuple(f"{date.fromtimestamp(each.time)}: “{each.text}”" for each in self.said)

    @property
    def lesson(self) -> AddLesson:
        days = dict.fromkeys(str(date.fromtimestamp(each.time)) for each in self.said)
        return AddLesson(self.said[-1].text, source=f"Corrections on {', '.join(days)}")

    @property
    def finding(self) -> Finding:
        if self.entry:
            fix = Fix("Record a repeat", RecordRepeat(self.entry.id, self.quotes[-1]))
        else:
            fix = Fix("Save it as a lesson", self.lesson)
        entries = (self.entry.id,) if self.entry else ()
        return Finding(
            "said-again", Severity.HINT, entries, self.question, self.quotes, fixes=(fix,)
        )


def said_again(workspace: Workspace) -> list[SaidAgain]:
    """Those that no review has shown, the most often said first."""
    memory, shown, found = workspace.memory, _shown(workspace), []
    past = past_corrections(memory.places, memory.secrets, workspace.cache)
    for verdict in verdicts.recurring(memory, past):
        entry = memory.by_id[verdict.entries[0]] if verdict.entries else None
        said = verdict.detail
        if entry:
            saved = saved_by(entry, None)
            said = tuple(each for each in said if each.time > saved and each.key not in shown)
        if said and shown.isdisjoint(each.key for each in said):
            found.append(SaidAgain(verdict.reason, entry, said))
    return sorted(found, key=lambda card: -len(card.said))[:MAX_CARDS]


def note_shown(workspace: Workspace, card: SaidAgain) -> None:
    keys = _shown(workspace).union(each.key for each in card.said)
    workspace.snapshots.put(_SHOWN, {"version": VERSION, "shown": sorted(keys)})


def _shown(workspace: Workspace) -> set[str]:
    stored = workspace.snapshots.get(_SHOWN)
    try:
        return set(map(str, stored["shown"])) if stored["version"] == VERSION else set()
    except (KeyError, TypeError):
        return set()
