"""Record that a review took place, and save its report."""

from datetime import date

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.intents import NoteReview, SaveReport
from memtriage.memory import state
from memtriage.memory.state import REVIEWS


def note_review(draft: Draft, intent: NoteReview) -> str:
    ended: state.Record = {"day": date.today().isoformat()}
    if intent.reviewers:
        ended["reviewers"] = [draft.memory.secrets.redact(name) for name in intent.reviewers]
    parked = [
        {"parked": card, "views": draft.memory.secrets.redact(views)}
        for card, views in intent.parked
    ]
    if parked or ended not in state.records(draft.memory, REVIEWS):
        draft.change_state(REVIEWS, add=[ended, *parked])
    return "Record the review"


def save_report(draft: Draft, intent: SaveReport) -> str:
    if draft.memory.document(intent.path):
        raise Refusal(f"{intent.path} exists already. Choose another name.")
    draft.write(intent.path, intent.text)
    return f"Save the report {intent.path.name}"
