"""Dismiss findings, and bring them back."""

from memtriage.changes.draft import Draft
from memtriage.checks.dismissals import DISMISSED
from memtriage.intents import Dismiss, Undismiss
from memtriage.memory import state


def dismiss(draft: Draft, intent: Dismiss) -> str:
    record = {
        "check": intent.check,
        "entries": intent.entries[:5],
        "fingerprint": intent.fingerprint,
    }
    draft.change_state(DISMISSED, add=[record])
    return f"Dismiss {intent.check} on {', '.join(intent.entries[:2])}"


def undismiss(draft: Draft, intent: Undismiss) -> str:
    text = state.changed(draft.memory, DISMISSED, remove=lambda record: True)
    draft.write(state.state_path(draft.memory, DISMISSED), text)
    return "Bring back the dismissed findings"
