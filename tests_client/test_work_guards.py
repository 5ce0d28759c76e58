import pytest

FIRST = "[2026-08-01 14:30] [START] 시작\n"


def guarded(project, scope="personal"):
    project.files({"work/검색/log.md": FIRST, "work/pay/log.md": FIRST}).commit()
    project.memtriage("work", "guard")
    project.memtriage("hooks", "install", "--scope", scope)


def stopped_by(name, results):
    assert all(f"Guard {name}:" in result.text for result in results if result.failed), results
    return [result.failed for result in results]


@pytest.mark.parametrize(("scope", "where"), [("personal", "worktree"), ("team", "root")])
def test_a_log_only_grows(project, scope, where):
    guarded(project, scope)
    start = project.start(where)
    log = start / "work/검색/log.md"
    results = project.converse(
        ("Read", {"file_path": str(log)}),
        ("Edit", {"file_path": str(log), "old_string": "시작", "new_string": "끝"}),
        ("Write", {"file_path": str(log), "content": "anew\n"}),
        ("Write", {"file_path": str(log), "content": FIRST + "two\n"}),
        ("Bash", {"command": "echo three >> work/검색/log.md"}),
        ("Bash", {"command": "echo anew > work/검색/log.md"}),
        ("Bash", {"command": "rm -r work/검색"}),
        start=start,
    ).results
    assert stopped_by("work-append-only", results) == [False, True, True, False, False, True, True]
    assert "Append a correction" in results[1].text
    assert log.read_text() == FIRST + "two\nthree\n"


@pytest.mark.parametrize("variables", [{"MEMTRIAGE_TASK": "검색"}, {}])
def test_another_tasks_folder_is_asked_about(project, variables):
    """With nobody to ask, the client blocks the call."""
    guarded(project)
    other, asks = project.project / "work/pay/context.md", bool(variables)
    results = project.converse(
        ("Bash", {"command": "echo two >> work/검색/log.md"}),
        ("Bash", {"command": "echo two >> work/pay/log.md"}),
        ("Write", {"file_path": str(other), "content": "Next: test\n"}),
        **variables,
    ).results
    assert stopped_by("work-own-task", results) == [False, asks, asks]
    assert other.exists() != asks
