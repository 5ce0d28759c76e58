from conversation import Conversation
from memtriage.app.workspace import Workspace
from memtriage.guards.runner.conversation import StoredMarks


def test_a_purge_clears_only_the_marks_of_this_projects_conversations(shop):
    Conversation(shop, "ours").runs("ls")
    Conversation(shop, "unmarked").runs("ls")
    for session in ("ours", "theirs"):
        StoredMarks(session).put(("owed",), True)
    Workspace.open(shop.project).purge()
    assert not StoredMarks("ours").has(("owed",))
    assert StoredMarks("theirs").has(("owed",))
