import json

import pytest

from memtriage import intents
from memtriage.guards.doctor import examine
from memtriage.workspace import Workspace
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
            projects[name].apply(intents.Install((), "all", False))
        elif action == "remove":
            projects[name].apply(intents.Uninstall(("ban.md",)))
        else:
            getattr(projects[name], action)()
    found = examine(Workspace.open(home / "code" / "a").memory, run_examples=False)
    assert [health.problem for health in found] == [None] * len(left)
    assert sorted(health.rule.commands[0] for health in found) == left
    assert (home / ".claude" / "settings.json").exists() == bool(left)


def test_a_settings_file_that_has_gained_a_value_stays_out_of_git(home):
    workspace = project(home, "a", "npm publish")
    workspace.apply(intents.Install((), "personal", False))
    root = workspace.places.project
    path = root / ".claude" / "settings.local.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"env": {"A": "b"}}))
    for step in (workspace.undo, workspace.redo, workspace.undo):
        step()
        git(root, "check-ignore", str(path))  # fails unless the file is ignored
    assert json.loads(path.read_text()) == {"env": {"A": "b"}}
