import pytest

from memtriage.app.workspace import Workspace
from memtriage.intents import MoveTo
from memtriage.memory.entry import Tier


@pytest.fixture
def move(store):
    """Apply one move in a fresh workspace, as one run of the command does."""

    def apply(ids, tier, **options):
        intent = MoveTo((ids,) if isinstance(ids, str) else tuple(ids), Tier(tier), **options)
        workspace = Workspace.open(store.project)
        plan = workspace.preview(intent)
        workspace.apply(intent, plan)
        return plan

    return apply
