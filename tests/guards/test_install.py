import json
import subprocess
import sys

import pytest

from memtriage.guards.scopes import HookScope, site_for
from support import git, memo, tree, write

SCOPES = ["personal", "team", "all"]
FORCE = memo("No `git push --force`.\n\n**Why:** it lost a day's work.")
TOKEN = "ghp_" + "a8Xk2LmQ9zTb4Wc7Ye1Rf5Ug3Hj6Nd0PsVoB"


@pytest.fixture
def queued(shop, run):
    shop.commit()
    assert run("promote", "pnpm").code == 0
    return shop


def site(store, scope="personal"):
    return site_for(store.memory().places, HookScope(scope))


def files(home):
    """Without the journal and caches."""
    found = tree(home / "code", home / ".claude", home / ".local" / "share")
    return {path: data for path, data in found.items() if data is not None}


def guards(run):
    return [
        (each["scope"], each["id"]) for each in run("hooks", "list", "--json").json["installed"]
    ]


def change_json(path, change):
    value = json.loads(path.read_text())
    change(value)
    path.write_text(json.dumps(value, indent="\t", sort_keys=True))


@pytest.mark.parametrize("scope", SCOPES)
def test_twice_changes_nothing_and_remove_leaves_nothing(shop, run, home, scope):
    exclude = shop.project / ".git" / "info" / "exclude"
    before = files(home), exclude.read_bytes()
    run("promote", "pnpm")
    assert "hook passes" in run("hooks", "install", "--scope", scope, "--share").out
    assert "enforced: " in shop.read("pnpm.md")
    once = files(home)
    for names in ([], ["pnpm"], [guards(run)[0][1]]):
        assert "Nothing to change" in run("hooks", "install", *names, "--scope", scope).out
    assert files(home) == once
    assert run("hooks", "remove", "pnpm", guards(run)[0][1]).code == 0
    assert (files(home), exclude.read_bytes()) == before


@pytest.mark.parametrize("way_back", [["undo"], ["hooks", "remove", "pnpm"]])
@pytest.mark.parametrize("before", [None, {}, {"hooks": {"PreToolUse": []}, "model": "x"}])
def test_a_permission_added_later_stays(queued, run, way_back, before):
    if before is not None:
        queued.files({".claude/settings.local.json": json.dumps(before)})
    run("hooks", "install")
    permissions = {"permissions": {"allow": ["Bash(ls:*)"]}}
    change_json(site(queued).settings, lambda value: value.update(permissions))
    assert run(*way_back).code == 0
    assert json.loads(site(queued).settings.read_text()) == (before or {}) | permissions
    assert not site(queued).runner.exists()


@pytest.mark.parametrize("way_back", [["undo"], ["hooks", "remove", "pnpm"]])
def test_a_hook_that_joined_our_group_stays(queued, run, way_back):
    run("hooks", "install")
    other, path = {"type": "command", "command": "true"}, site(queued).settings
    change_json(path, lambda value: value["hooks"]["PreToolUse"][0]["hooks"].append(other))
    assert run(*way_back).code == 0
    [group] = json.loads(path.read_text())["hooks"]["PreToolUse"]
    assert group == {"matcher": "Bash|PowerShell", "hooks": [other]}


def test_the_users_own_empty_settings_are_not_deleted(queued, run):
    queued.files({".claude/settings.json": "{}\n"}).commit()
    assert run("hooks", "install", "--scope", "team", "--share").code == 0
    run("hooks", "remove", "pnpm")
    assert git(queued.project, "status", "--porcelain") == ""


def test_settings_that_do_not_parse_are_left_alone(queued, run, home):
    queued.files({".claude/settings.local.json": '{\n  "a": 1\n  "b": 2\n}'})
    before = files(home)
    ran = run("hooks", "install")
    assert (ran.code, "line 3" in ran.err, files(home)) == (2, True, before)


def test_linked_user_settings_stay_a_link(queued, run, home):
    write(home, {"dotfiles/settings.json": '{"model": "x"}'})
    (home / ".claude" / "settings.json").symlink_to(home / "dotfiles" / "settings.json")
    assert run("hooks", "install", "--scope", "all").code == 0
    assert "PreToolUse" in (home / "dotfiles" / "settings.json").read_text()


def test_personal_stays_out_of_git_from_a_worktree(queued, run, home):
    git(queued.project, "worktree", "add", "-q", str(home / "fix"))
    assert run("-C", home / "fix", "hooks", "install").code == 0
    assert site(queued).settings.exists()
    assert [git(each, "status", "--porcelain") for each in (queued.project, home / "fix")] == [
        ""
    ] * 2


def test_personal_stays_out_of_git_where_the_repository_lies_elsewhere(queued, run, home):
    git(queued.project, "init", "-q", "--separate-git-dir", str(home / "shop.git"))
    assert run("hooks", "install").code == 0
    assert guards(run)
    assert git(queued.project, "status", "--porcelain") == ""


def test_tracked_local_settings_are_refused(queued, run):
    queued.files({".claude/settings.local.json": "{}"}).commit()
    assert "git tracks" in run("hooks", "install").err


def test_the_team_gets_private_words_only_when_asked(queued, run):
    queued.files({".gitignore": ".claude/\n"})
    assert "--share" in run("hooks", "install", "--scope", "team").err
    said = run("hooks", "install", "--scope", "team", "--share").out
    assert "subfolder" in said
    assert "git ignores .claude/settings.json" in said


def test_an_installed_guard_can_be_given_another_scope(queued, run):
    run("hooks", "install")
    assert "--share" in run("hooks", "install", "pnpm", "--scope", "team").err
    assert "installed too" in run("hooks", "install", "pnpm", "--scope", "all").out
    assert [scope for scope, _ in guards(run)] == ["personal", "all"]
    run("hooks", "edit", "pnpm", "--response", "ask")
    assert "keeps the earlier rule" in run("hooks", "install").out


def test_a_rule_that_is_not_ready_is_named(queued, run):
    run("hooks", "install")
    run("promote", "cdn")
    assert "cdn.md stays queued" in run("hooks", "install").out
    assert run("hooks", "install", "cdn").code == 2


def test_a_rule_of_an_instruction_file_is_known_again(store, run):
    store.files({"CLAUDE.md": "# Rules\n\n- Never run `npm install`, use `pnpm add`.\n"})
    [name] = [entry.id for entry in store.memory().entries]
    run("promote", name)
    assert run("hooks", "install", name).code == 0
    assert "Nothing to change" in run("hooks", "install", name).out
    assert run("hooks", "remove", name).code == 0
    assert guards(run) == []


@pytest.mark.parametrize("is_enforced", [False, True])
def test_a_moved_memo_keeps_its_rule(queued, run, is_enforced):
    if is_enforced:
        run("hooks", "install")
    run("move", "pnpm", "archive")
    assert run("hooks", "install", ".archive/pnpm.md").code == 0
    assert len(guards(run)) == 1
    assert run("hooks", "remove", ".archive/pnpm.md").code == 0
    assert "enforced" not in queued.read(".archive/pnpm.md")


def test_a_dropped_memo_leaves_the_queue_but_its_guard_stays(queued, run):
    queued.memos({"force.md": FORCE})
    run("hooks", "install")
    run("promote", "force")
    run("drop", "force", "pnpm")
    assert run("hooks", "list", "--json").json["queue"] == []
    assert run("hooks", "doctor").code == 0
    assert run("hooks", "remove", guards(run)[0][1]).code == 0


def repeated(run):
    return [
        f["entries"] for f in run("check", "--json").json["findings"] if f["check"] == "repeated"
    ]


@pytest.mark.parametrize("is_enforced", [False, True])
def test_a_merged_memo_needs_no_second_guard(queued, run, is_enforced):
    queued.memos({"again.md": memo("Never run `npm install`, use `pnpm add`.", repeats=3)})
    assert repeated(run) == [["again.md"]]
    if is_enforced:
        run("hooks", "install")
    assert run("merge", "again", "pnpm").code == 0
    assert repeated(run) == []
    run("hooks", "install")
    assert len(guards(run)) == 1


def test_a_renamed_project_keeps_its_guards(queued, run, home):
    run("hooks", "install")
    before = guards(run)
    queued.project = queued.project.rename(home / "code" / "store")
    assert "another path" in run("hooks", "doctor").out
    assert run("hooks", "install").code == 0
    assert guards(run) == before


def test_two_rules_about_one_file_do_not_fail_each_other(store, run):
    store.memos({"a.md": memo("Quote string values in `.env`."), "b.md": memo("Hands off.")})
    run("promote", "a")
    run("hooks", "edit", "b", "--kind", "protect-path", "--path", ".env")
    assert run("hooks", "install").code == 0
    assert len(guards(run)) == 2


def test_no_secret_is_stored(store, run, home):
    store.memos(
        {
            "a.md": memo(f"No `git push --force`.\n\n**Why:** it leaked {TOKEN}."),
            "b.md": memo(f"Never run `deploy {TOKEN}`."),
            "c.md": memo(f"Be careful with {TOKEN} in scripts.", name=TOKEN),
        }
    )
    run("promote", "a", "b", "c")
    assert run("hooks", "edit", "c", "--command", "deploy").code == 0
    assert "secret" in run("hooks", "edit", "c", "--blocks", f"deploy {TOKEN}").err
    stored = store.read(".memtriage/queue.jsonl")
    assert "b.md stays queued" in run("hooks", "install").out
    assert len(guards(run)) == 2
    assert TOKEN[4:20].lower() not in (stored + site(store).rules.read_text()).lower()


def test_an_exported_test_runs_under_pytest(store, run):
    store.memos({"env.md": memo("Quote string values in `.env`.", repeats=2)})
    run("promote", "env")
    assert run("hooks", "export", "env", "--share").code == 0
    assert repeated(run) == []
    run("promote", "env")
    assert run("hooks", "export", "env", "--share").code == 0
    [test] = (store.project / "tests").iterdir()
    for text, code in (('NAME="a b"\n', 0), ("NAME=a b\n", 1)):
        store.files({"app/.env": text})
        command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
        ran = subprocess.run(command, cwd=store.project, capture_output=True, text=True)
        assert (ran.returncode, "app/.env:1" in ran.stdout) == (code, bool(code))
    test.unlink()
    assert repeated(run) == [["env.md"]]
