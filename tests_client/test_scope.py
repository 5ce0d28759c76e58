import pytest

from support import memo

RULE = "Indent with tabs in this code"


def test_a_user_rule_loads_in_another_project(project):
    project.memos({"tabs.md": memo(f"{RULE}.")}).memtriage("move", "tabs.md", "user-rules")
    other = project.home / "other"
    other.mkdir()
    assert RULE in project.converse(start=other).opening


@pytest.mark.parametrize("tier", ["rules", "user-rules"])
def test_a_rule_with_paths_does_not_load_at_the_start(project, tier):
    project.memos({"tabs.md": memo(f"{RULE}.")})
    project.memtriage("move", "tabs.md", tier, "--share", "--paths", "app/*.py")
    assert RULE not in project.converse().opening


def test_relink_gives_a_renamed_project_its_index_and_its_guard(project):
    project.memos({"only-pnpm.md": memo("Never run `npm install`, use `pnpm add`.")})
    project.memtriage("promote", "only-pnpm.md")
    project.memtriage("hooks", "install")
    project.project = project.project.rename(project.home / "renamed")
    assert "only-pnpm" not in project.converse().opening
    project.memtriage("relink")
    conversation = project.converse(("Bash", {"command": "npm install"}))
    assert "only-pnpm" in conversation.opening
    assert conversation.results[0].failed
