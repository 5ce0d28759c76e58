"""The votes and notes of a pair review, stored after each key so that it can be resumed."""

from dataclasses import asdict, dataclass, field
from typing import Any

from memtriage.base.json_folder import JsonFolder
from memtriage.intents import SectionPick
from memtriage.memory.long_instructions import Destination
from memtriage.secrets import StoreSecrets

VERSION = 1
_NAME = "pair-review"


@dataclass
class Ballot:
    fingerprint: str  # of the text that was voted on
    proposed: str  # the label of the fix; empty if the card has none
    votes: list[bool | None] = field(default_factory=lambda: [None, None])
    notes: list[str] = field(default_factory=lambda: ["", ""])
    answers: dict[str, Any] = field(default_factory=dict)  # what the fix asked for, by field
    is_closed: bool = False

    def reopen(self) -> None:
        """Take the votes back. The notes stay."""
        self.votes, self.answers, self.is_closed = [None, None], {}, False


@dataclass
class BallotBox:
    names: tuple[str, ...]
    ballots: dict[str, Ballot] = field(default_factory=dict)  # by the card's key, oldest first

    @property
    def is_empty(self) -> bool:
        return not any(
            ballot.is_closed or any(ballot.notes) or ballot.votes != [None, None]
            for ballot in self.ballots.values()
        )

    def save(self, snapshots: JsonFolder, secrets: StoreSecrets) -> None:
        ballots = {
            key: asdict(ballot) | {"notes": [secrets.mask(note) for note in ballot.notes]}
            for key, ballot in self.ballots.items()
        }
        stored = {"version": VERSION, "names": self.names, "ballots": ballots}
        snapshots.put(_NAME, None if self.is_empty else stored)

    @classmethod
    def load(cls, snapshots: JsonFolder) -> "BallotBox | None":
        """None if no review was left, or its file is damaged or of another version."""
        stored = snapshots.get(_NAME)
        try:
            left, right = map(str, stored["names"])
            ballots = {key: _ballot(each) for key, each in stored["ballots"].items()}
            return cls((left, right), ballots) if stored["version"] == VERSION else None
        except (AttributeError, KeyError, TypeError, ValueError):
            return None

    @staticmethod
    def discard(snapshots: JsonFolder) -> None:
        snapshots.put(_NAME, None)


def _ballot(stored: Any) -> Ballot:
    left_vote, right_vote = (vote if isinstance(vote, bool) else None for vote in stored["votes"])
    left_note, right_note = map(str, stored["notes"])
    answers = dict(stored["answers"])
    if "picks" in answers:
        answers["picks"] = tuple(map(_pick, answers["picks"]))
    return Ballot(
        str(stored["fingerprint"]),
        str(stored["proposed"]),
        [left_vote, right_vote],
        [left_note, right_note],
        answers,
        bool(stored["is_closed"]),
    )


def _pick(stored: Any) -> SectionPick:
    to = stored["to"]
    place = Destination(str(to["bank_file"]), tuple(map(str, to["globs"]))) if to else None
    return SectionPick(str(stored["section"]), place)
