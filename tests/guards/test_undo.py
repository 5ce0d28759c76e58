import json

import pytest

from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.guards.doctor import examine
from memtriage.guards.installed import installed
from support import Store, git, memo


def project(home, name, command):
    store = Store(home / "code" / name)
    store.memos({"MEMORY.md": "- [Ban](ban.md)\n", "ban.md": memo(f"Never run `{command}`.")})
    store.commit()
    workspace = Workspace.open(store.project)
    workspace.apply(intents.Enqueue(("ban.md",)))
    return workspace


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        ("a.install b.install a.undo", ["terraform destroy"]),
        ("a.install b.install a.undo b.undo", []),
        ("a.install b.install a.undo b.remove", []),
        ("a.install b.install a.remove b.undo", []),
        ("a.install b.install a.undo a.redo", ["npm publish", "terraform destroy"]),
        ("a.install a.undo b.install a.redo", ["npm publish", "terraform destroy"]),
        ("a.install a.remove b.install a.undo a.redo", ["terraform destroy"]),
        ("a.install b.install b.undo a.remove b.redo", ["terraform destroy"]),
    ],
)
def test_projects_share_the_hook_of_the_scope_all(home, steps, left):
    projects = {
        "a": project(home, "a", "npm publish"),
        "b": project(home, "b", "terraform destroy"),
    }
    for step in steps.split():
        name, action = step.split(".")
        if action == "install":
            projects[name].apply(intents.InstallGuards((), "all", False))
        elif action == "remove":
            projects[name].apply(intents.UninstallGuards(("ban.md",)))
        else:
            getattr(projects[name], action)()
    found = examine(Workspace.open(home / "code" / "a").memory, run_examples=False)
    assert [health.problem for health in found] == [None] * len(left)
    assert sorted(health.rule.commands[0] for health in found) == left
    assert (home / ".claude" / "settings.json").exists() == bool(left)


def test_a_settings_file_that_has_gained_a_value_stays_out_of_git(home):
    workspace = project(home, "a", "npm publish")
    workspace.apply(intents.InstallGuards((), "personal", False))
    root = workspace.places.project
    path = root / ".claude" / "settings.local.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"env": {"A": "b"}}))
    for step in (workspace.undo, workspace.redo, workspace.undo):
        step()
        git(root, "check-ignore", str(path))  # fails unless the file is ignored
    assert json.loads(path.read_text()) == {"env": {"A": "b"}}


@pytest.mark.parametrize(
    ("steps", "are_left"),
    [
        ("a.undo", True),
        ("b.undo", True),
        ("a.undo b.undo", False),
        ("b.undo a.undo", False),
        ("a.undo b.undo a.redo", True),
        ("a.undo b.undo a.redo b.redo a.undo", True),
        ("a.undo a.redo b.undo", True),
    ],
)
def test_a_rule_that_two_projects_installed_stays_until_both_undo(home, steps, are_left):
    projects = {name: project(home, name, "npm publish") for name in "ab"}
    names = ("work-append-only", "work-own-task")
    for workspace in projects.values():
        workspace.apply(intents.QueueWorkGuards())
        workspace.apply(intents.InstallGuards(names, "all", False))
    for step in steps.split():
        name, action = step.split(".")
        getattr(projects[name], action)()
    guards = installed(Workspace.open(home / "code" / "b").memory)
    assert tuple(guard.id for guard in guards) == (names if are_left else ())
    assert (home / ".claude" / "settings.json").exists() == are_left
