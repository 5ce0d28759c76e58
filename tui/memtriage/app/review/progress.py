"""What a review stores: how far it has come."""

from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from typing import Any

from memtriage.app.review.figures import Figures

VERSION = 1
RESUMABLE = timedelta(days=21)  # after that, it is the next month's review


@dataclass
class Progress:
    before: Figures
    known: list[str]  # the ids of the entries when it began
    seen: list[str] = field(default_factory=list)  # the keys of the cards that are done with
    started: str = field(default_factory=lambda: date.today().isoformat())
    version: int = VERSION
    guesses: int = 0  # how many of the cards that are done with were guesses
    caused: list[str] = field(default_factory=list)  # the keys of cards that its changes raised

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Any) -> "Progress | None":
        try:
            before = {str(name): int(number) for name, number in data["before"].items()}
            is_recent = date.today() - date.fromisoformat(data["started"]) <= RESUMABLE
            known, seen = (list(map(str, data[key])) for key in ("known", "seen"))
            guesses = int(data.get("guesses", 0))
            progress = cls(before, known, seen, data["started"], data["version"], guesses)
            progress.caused = list(map(str, data.get("caused", ())))
        except (AttributeError, KeyError, TypeError, ValueError):
            return None
        return progress if is_recent and progress.version == VERSION else None
