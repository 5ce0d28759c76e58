"""`add --last` on transcripts that the real client wrote."""

import pytest

SECRET = "tR7-kq92LmZx41"


@pytest.mark.parametrize("where", ["project", "subfolder", "worktree"])
def test_the_failed_command_of_the_latest_conversation_is_offered(project, where):
    project.converse(("Bash", {"command": "ls older-folder"}))
    project.converse(
        ("Bash", {"command": f"echo DB_PASSWORD={SECRET}"}),
        ("Bash", {"command": f"ls {SECRET}"}),
        start=project.start(where),
    )
    (only,) = project.memtriage("add", "--last")["candidates"]
    assert only["lesson"]["symptom"] == (
        "`ls REDACTED` fails with `ls: cannot access 'REDACTED': No such file or directory`"
    )
