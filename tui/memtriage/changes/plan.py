"""What a change will do to the disk. The preview, --dry-run and undo all come from one Plan."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Write:
    """Create (before is None), edit, or delete (after is None) one UTF-8 file."""

    path: Path
    before: str | None
    after: str | None
    mode_from: Path | None = None  # a new file is no more readable than where its text came from


@dataclass(frozen=True)
class Move:
    """Rename a file or a whole folder. The target must not exist."""

    source: Path
    target: Path
    content: str | None = None  # what a file held when the move was planned


@dataclass(frozen=True)
class MoveFolder:
    """One rename, last in its plan. No file is read or copied, and an open one stays open."""

    source: Path
    target: Path


@dataclass(frozen=True)
class Append:
    """Add one line to a log, whatever that holds by then. It is stamped when it is written."""

    path: Path
    tag: str
    text: str


@dataclass(frozen=True)
class Overwrite:
    """Redact one line of a log where it stands. Both texts take the same number of bytes."""

    path: Path
    offset: int
    before: str
    after: str
    restores: bool = False  # puts the secret back

    def reverse(self) -> "Overwrite":
        return Overwrite(self.path, self.offset, self.after, self.before, not self.restores)


Step = Write | Move | MoveFolder | Append | Overwrite


def paths_of(step: Step) -> tuple[Path, ...]:
    return (step.source, step.target) if isinstance(step, Move | MoveFolder) else (step.path,)


@dataclass(frozen=True)
class Plan:
    summary: str
    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    proposal: str | None = None  # the text that an Editable intent's `result` replaces
    vacated: tuple[Path, ...] = ()  # folders to remove if the steps leave no file in them
    has_readers_text: bool = False  # It writes words that a language model proposed.

    def changed_lines(self) -> list[object]:
        """Equal for two plans that add and remove the same lines, whatever stands around them."""
        changes: list[object] = []
        for step in self.steps:
            if isinstance(step, Write):
                before, after = (Counter((t or "").splitlines()) for t in (step.before, step.after))
                changes.append((step.path, before - after, after - before))
            elif isinstance(step, Move):
                changes.append((step.source, step.target))
            else:
                changes.append(step)
        return changes
