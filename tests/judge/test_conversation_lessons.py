import pytest

from conversation import Conversation
from memtriage.judge.conversation_lessons import candidates
from memtriage.memory.conversation import latest_conversation


def failing(store):
    return Conversation(store, "s").use("Bash", command="pytest").result("Error: no lxml", True)


def rules(store):
    return [each.lesson.rule for each in candidates(latest_conversation(store.memory()))]


@pytest.mark.parametrize("command", ["uv run pytest", "cd api && pytest", "pytest -p no:cov"])
def test_the_form_of_a_command_that_worked_becomes_the_rule(store, command):
    failing(store).runs(command)
    assert rules(store) == [f"Run `{command}` instead of `pytest`"]


@pytest.mark.parametrize(
    "command", ["pytest", "pytest || true", "pytest -q | tail", "pytest one.py", "which pytest"]
)
def test_a_success_that_proves_nothing_gives_no_rule(store, command):
    failing(store).runs(command)
    assert rules(store) == [""]


def test_a_success_after_an_edit_gives_no_rule(store):
    failing(store).writes(store.project / "a.py").runs("pytest -q")
    assert rules(store) == [""]
