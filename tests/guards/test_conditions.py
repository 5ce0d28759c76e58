"""Conditions and the kinds of version 2, through the hooks that `hooks install` writes."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.guards import launch, trial
from memtriage.guards.examples import examples_for
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.runner import conversation
from memtriage.guards.runner.call import Call
from memtriage.guards.runner.kinds import fires
from memtriage.guards.runner.paths import state_folder
from memtriage.guards.runner.rule import read_rule
from memtriage.guards.scopes import HookScope, site_for
from memtriage.secrets import find_secrets
from support import git, memo, write

NO_PUSH = Rule("no-push", RuleKind.FORBID_COMMAND, commands=("git push",), branches=("main",))
TEST_FIRST = Rule("test-first", RuleKind.FORBID_COMMAND, commands=("git push",), after=("pytest",))
LINT = Rule("lint", RuleKind.BEFORE_STOP, commands=("npm run lint",), paths=("src/**",))
SYMPTOM = Rule("db", RuleKind.ON_SYMPTOM, text="연결 거부", statement="Start the database.")
NO_DROP = Rule("drop", RuleKind.FORBID_TOOL, tools=("mcp__db-2",), text="DROP", fields=("sql",))
TOKEN = "ghp_" + "a8Xk2LmQ9zTb4Wc7Ye1Rf5Ug3Hj6Nd0PsVoB"


class Agent:
    """Sends events to the hooks in the settings whose matchers fit, as the client does."""

    def __init__(self, store):
        self.store, self.session, self.scope = store, "one", "personal"

    @property
    def site(self):
        return site_for(self.store.memory().places, HookScope(self.scope))

    def install(self, rule, name="pnpm.md"):
        workspace = Workspace.open(self.store.project)
        workspace.apply(intents.SetRule(name, replace(rule, examples=examples_for(rule))))
        workspace.apply(intents.InstallGuards((name,), self.scope, share=True))
        self.settings = self.site.settings

    def matchers(self):
        hooks = json.loads(self.settings.read_text())["hooks"]
        return {event: groups[-1].get("matcher") for event, groups in hooks.items()}

    def start(self, event, **given):
        root = str(self.store.project)
        for group in json.loads(self.settings.read_text())["hooks"].get(event, []):
            if re.fullmatch(group.get("matcher", ""), given.get("tool_name", "")):
                hook = group["hooks"][0]
                in_shell = ["sh", "-c", hook["command"]]
                given |= {"hook_event_name": event, "session_id": self.session, "cwd": root}
                return subprocess.run(
                    [sys.executable, *hook["args"]] if "args" in hook else in_shell,
                    input=json.dumps(given),
                    capture_output=True,
                    text=True,
                    env={**os.environ, "CLAUDE_PROJECT_DIR": root},
                )
        return subprocess.CompletedProcess([], 0, "", "")

    def send(self, event, **given):
        ran = self.start(event, **given)
        assert (ran.returncode, ran.stderr) == (0, "")
        return json.loads(ran.stdout or "{}")

    def is_stopped(self, command):
        return bool(self.send("PreToolUse", tool_name="Bash", tool_input={"command": command}))

    def ran(self, command, output="", event="PostToolUse", **more):
        result = {"tool_response": {"stdout": output}}
        if event == "PostToolUseFailure":
            result = {"error": output}
        answer = self.send(
            event, tool_name="Bash", tool_input={"command": command}, **result, **more
        )
        assert not answer or answer["hookSpecificOutput"]["hookEventName"] == event
        return answer and answer["hookSpecificOutput"]["additionalContext"]

    def edited(self, name):
        given = {"file_path": str(self.store.project / name), "content": ""}
        assert not self.send("PostToolUse", tool_name="Write", tool_input=given)


@pytest.fixture
def agent(shop):
    shop.commit()
    git(shop.project, "checkout", "-q", "-B", "main")
    return Agent(shop)


def stops(rule, root, tool="Bash", **tool_input):
    call = Call({"tool_name": tool, "tool_input": tool_input, "cwd": str(root), "session_id": "s"})
    return fires(read_rule(rule.to_json()), call)


def stopped(rule, root, commands):
    return [command for command in commands if stops(rule, root, command=command)]


ON_MAIN = ["git push", "git push origin", "git push -u origin HEAD", "git -C src push"]
TO_MAIN = [
    "git push origin HEAD:main",
    "git push origin +main",
    "git push origin topic:refs/heads/main",
    "git push --all origin",
    "git checkout main && git push",
    "git switch -q main; git push origin @",
]
ELSEWHERE = [
    "git push origin topic",
    "git push origin main:topic",
    "git push --tags",
    "git push --dry-run",
    "git checkout -b fix && git push",
    "git switch -c fix && git push -u origin HEAD",
    "ssh build git push",
]


@pytest.mark.parametrize(
    "rule", [NO_PUSH, Rule("", RuleKind.FORBID_COMMAND, commands=("git push origin main",))]
)
def test_a_ban_on_pushing_to_a_branch(agent, rule):
    root, commands = agent.store.project, [*ON_MAIN, *TO_MAIN, *ELSEWHERE]
    assert stopped(rule, root, commands) == [*ON_MAIN, *TO_MAIN]
    git(root, "checkout", "-q", "-b", "topic")
    assert stopped(rule, root, commands) == TO_MAIN


def test_a_bare_push_goes_to_the_remote_of_its_branch(agent):
    rule = Rule("", RuleKind.FORBID_COMMAND, commands=("git push upstream main",))
    assert not stops(rule, agent.store.project, command="git push")
    git(agent.store.project, "config", "branch.main.remote", "upstream")
    assert stops(rule, agent.store.project, command="git push")


def test_the_branch_is_that_of_the_folder_at_that_point_of_the_line(agent, home):
    root, other = agent.store.project, home / "작업"
    git(root, "worktree", "add", "-q", "-b", "release/1.2", str(other))
    rule = Rule("", RuleKind.FORBID_COMMAND, commands=("git commit",), branches=("release/*",))
    there = [f"cd {other} && git commit", f"git -C {other} commit"]
    there += [f"cd {other} && git checkout a.py && git commit"]
    here = [
        "git commit",
        f"(cd {other}) && git commit",
        f"git -C {other} switch -c release/2; git commit",
    ]
    assert stopped(rule, root, [*there, *here]) == there
    frozen = Rule("", RuleKind.PROTECT_PATH, paths=("*.sql",), branches=("release/*",))
    assert stops(frozen, root, "Write", file_path=str(other / "db/1.sql"))
    assert not stops(frozen, root, "Write", file_path=str(root / "db/1.sql"))
    git(other, "checkout", "-q", "--detach")
    assert not stopped(rule, root, there)


def test_unless_excuses_only_its_own_command_or_line(home):
    rule = Rule("", RuleKind.FORBID_COMMAND, commands=("git push",), unless=("--force", "HOTFIX=1"))
    commands = [
        "git push -f",
        "HOTFIX=1 git push",
        "git push --force-with-lease",
        "ls --force; git push",
    ]
    assert stopped(rule, home, commands) == commands[2:]
    rule = Rule("", RuleKind.FORBID_TEXT, paths=("*.py",), text="print(", unless=("# 허용",))
    assert not stops(rule, home, "Write", file_path="a.py", content="print(1)  # 허용\n")
    assert stops(rule, home, "Write", file_path="a.py", content="# 허용\nprint(1)\n")
    assert not stops(
        replace(rule, whole_file=True),
        home,
        "Write",
        file_path="a.py",
        content="# 허용\nprint(1)\n",
    )


def test_except_paths(home):
    rule = Rule("", RuleKind.PROTECT_PATH, paths=("db/**",), except_paths=("db/seeds/**",))
    commands = ["rm db/seeds/a", "rm db/seeds/a db/b", "rm -r db"]
    assert stopped(rule, home, commands) == commands[1:]
    rule = Rule("", RuleKind.FORBID_COMMAND, commands=("npm install",), except_paths=("old/",))
    commands = ["cd old && npm i", "cd old && npm i x", "npm i x"]
    assert stopped(rule, home, commands) == commands[2:]


def test_a_whole_file_counts_with_what_it_held_before(home):
    write(home, {"a.sh": "try\r\n  pass\r\nls\r\n"})
    edit = {"file_path": "a.sh", "old_string": "ls", "new_string": "pwd"}
    forbid = Rule("", RuleKind.FORBID_TEXT, paths=("*.sh",), text=r"^try\s+pass$", is_regex=True)
    require = Rule("", RuleKind.REQUIRE_TEXT, paths=("*.sh",), text="set -e")
    for rule in (forbid, require):
        assert not stops(rule, home, "Edit", **edit)
        assert stops(replace(rule, whole_file=True), home, "Edit", **edit)


def test_any_tool_and_its_fields(home):
    assert stops(NO_DROP, home, "mcp__db-2__query", batch=[{"sql": "DROP TABLE a"}])
    assert not stops(NO_DROP, home, "mcp__db-2__query", sql="SELECT 1", comment="no DROP")
    assert not stops(NO_DROP, home, "mcp__db-22__query", sql="DROP TABLE a")
    background = Rule("", RuleKind.FORBID_TOOL, tools=("Bash",), fields=("run_in_background",))
    assert stops(background, home, command="ls", run_in_background=True)
    assert not stops(background, home, command="ls", run_in_background=False)
    protect = Rule("", RuleKind.PROTECT_PATH, paths=("data/",))
    assert stops(protect, home, "NotebookEdit", notebook_path="data/a.ipynb")
    assert not stops(protect, home, "Read", file_path="data/a")
    assert stops(replace(protect, tools=("Read",)), home, "Read", file_path="data/a")
    assert not stops(replace(protect, tools=("Read",)), home, "Write", file_path="data/a")
    cell = Rule("", RuleKind.FORBID_TEXT, paths=("*.ipynb",), text="!pip")
    assert stops(cell, home, "NotebookEdit", notebook_path="a.ipynb", new_source="!pip install x")
    assert not stops(cell, home, "NotebookEdit", notebook_path="a.ipynb", new_source="x = 1")
    remote = Rule("", RuleKind.FORBID_COMMAND, commands=("npm install",), tools=("mcp__ssh__*",))
    assert stops(remote, home, "mcp__ssh__run", command="cd a && npm i")


def test_the_order_within_one_line(agent):
    passing = ["pytest && git push", "cd a && uv run pytest | tee log &&\n git add . && git push"]
    passing += ["echo x > a.py; pytest > log && git push", "bash -c 'pytest && git push'"]
    failing = [
        "git push && pytest",
        "pytest; git push",
        "pytest || git push",
        "echo pytest && git push",
    ]
    failing += ["pytest --help && git push", "pytest && sed -i s/a/b/ a.py && git push"]
    assert stopped(TEST_FIRST, agent.store.project, [*passing, *failing]) == failing


def test_the_order_across_calls(agent):
    agent.install(replace(TEST_FIRST, except_paths=("*.md",)))
    assert agent.is_stopped("git push")
    agent.ran("pytest -q > log", event="PostToolUseFailure")
    assert agent.is_stopped("git push")
    agent.ran("pytest -q > log")
    agent.ran("pytest -q > log && git push", event="PostToolUseFailure")
    agent.edited("README.md")
    agent.ran("git commit -am x > /dev/null; echo x > $TMPDIR/a")
    assert not agent.is_stopped("git push")
    assert agent.is_stopped("touch a.py; git push")
    for edit in (lambda: agent.edited("a.py"), lambda: agent.ran("pytest && echo x >> a.py")):
        edit()
        agent.ran("pytest", event="PostToolUseFailure", is_interrupt=True)
        assert agent.is_stopped("git push")
        agent.ran("pytest")
    agent.session = "two"
    assert agent.is_stopped("git push")


def test_before_stop_asks_once_after_a_matching_edit(agent):
    agent.install(LINT)
    agent.edited("docs/a.md")
    assert not agent.send("Stop")
    agent.ran("sed -i s/a/b/ src/a.ts")
    assert not agent.send("Stop", stop_hook_active=True)
    answer = agent.send("Stop")
    assert answer["decision"] == "block"
    assert "Run `npm run lint`" in answer["reason"]
    assert not agent.send("Stop")
    agent.edited("src/a.ts")
    agent.ran("npm run lint")
    assert not agent.send("Stop")


def test_before_stop_does_not_count_a_failed_run(agent):
    agent.install(LINT)
    agent.ran("npm run lint > src/lint.ts", event="PostToolUseFailure")
    assert not agent.send("Stop")
    agent.ran("sed -i s/a/b/ src/a.ts && npm run lint", event="PostToolUseFailure")
    assert "it has not passed" in agent.send("Stop")["reason"]
    assert not agent.send("Stop")


@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
def test_a_symptom_shows_the_memo_as_it_is_now_once_and_without_secrets(agent, event):
    agent.install(SYMPTOM)
    path = agent.store.folder / "pnpm.md"
    path.write_text(path.read_text() + f"\n새 줄. Log in with {TOKEN}.\n")
    assert not agent.ran("make", "fine", event)
    assert not agent.ran(f"cat {path}", "연결 거부", event)
    shown = agent.ran("make", "오류: 연결 \x1b[31m거부", event)
    assert "a second lockfile" in shown
    assert "새 줄. Log in with" in shown
    assert TOKEN[4:] not in shown
    assert "enforced:" not in shown
    assert not agent.ran("make", "연결 거부", event)
    assert agent.ran("make", "연결 거부", event, agent_id="helper") == shown


def test_a_long_memo_is_cut_a_moved_one_found_and_a_lost_one_replaced(agent):
    agent.install(SYMPTOM)
    path, moved = agent.store.folder / "pnpm.md", agent.store.folder / "archive/db.md"
    write(moved.parent, {moved.name: path.read_text() + "가😀" * 9000})
    path.unlink()
    assert 9900 < len(agent.ran("make", "연결 거부").encode("utf-16-le")) // 2 <= 10_000
    moved.unlink()
    agent.session = "two"
    assert agent.ran("make", "연결 거부") == "Guard db: Start the database."


def test_a_memo_that_cannot_be_masked_is_only_named(agent):
    agent.install(SYMPTOM)
    (agent.site.runner / "shapes.py").write_text("def (")
    path = agent.store.folder / "pnpm.md"
    assert (
        agent.ran("make", "연결 거부")
        == f"Guard db: Start the database.\nThe whole memo is {path}."
    )


def test_a_team_is_shown_the_stored_words(agent):
    agent.scope = "team"
    agent.install(SYMPTOM)
    assert "pnpm" not in agent.site.rules.read_text()
    assert agent.ran("make", "연결 거부") == "Guard db: Start the database."


def test_the_runners_files_hold_no_secret_and_their_names_differ():
    files = launch.runner_files(Path(), [replace(SYMPTOM, memo="a.md")])
    assert list(files) == launch.runner_paths(Path())
    assert not any(map(find_secrets, files.values()))


@pytest.mark.parametrize(
    "session", ["", "../../x", "/etc/x", "a\0b", "\ud800", "세션" * 5000], ids=range(6)
)
def test_marks_are_private_whatever_the_session_is_called(session):
    assert conversation.StoredMarks(session).put(("ran", "private"), True)
    assert conversation.StoredMarks(session).has(("ran", "private"))
    assert not conversation.StoredMarks(session + ".").has(("ran", "private"))
    [mark] = Path(state_folder()).glob("conversations-1/*/*")
    assert not mark.read_bytes()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (mark, mark.parent)] == [0o600, 0o700]


def test_only_the_latest_conversations_are_kept(monkeypatch):
    monkeypatch.setattr(conversation, "MAX_CONVERSATIONS", 3)
    for number in range(6):
        conversation.StoredMarks(f"s{number}").put(("ran",), True)
        os.utime(next(Path(state_folder()).glob(f"*/s{number}-*")), (number, number))
    assert sorted(path.name[:2] for path in Path(state_folder()).glob("*/*")) == ["s3", "s4", "s5"]


def test_an_order_rule_that_cannot_keep_notes_does_not_block_for_ever(agent):
    agent.install(TEST_FIRST)
    write(Path(state_folder()), {"conversations-1": "in the way"})
    ran = agent.start("PreToolUse", tool_name="Bash", tool_input={"command": "git push"})
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "test-first was skipped" in ran.stderr


def test_only_what_the_rules_need_is_hooked(agent, run):
    mine = '{"hooks": {"Stop": []}}'
    write(agent.site.settings.parent, {agent.site.settings.name: mine})
    agent.install(NO_DROP)
    one = agent.settings.read_text()
    hooks = json.loads(one)["hooks"]
    assert (hooks["Stop"], hooks["PreToolUse"][0]["matcher"]) == ([], "^(mcp__db-2|mcp__db-2__.*)$")
    agent.install(LINT, "cdn.md")
    assert agent.matchers() == {
        "PreToolUse": "^(mcp__db-2|mcp__db-2__.*)$",
        "PostToolUse": "Bash|PowerShell|Write|Edit|NotebookEdit",
        "PostToolUseFailure": "Bash|PowerShell",
        "Stop": None,
    }
    assert run("hooks", "doctor").code == 0
    assert run("hooks", "remove", "lint").code == 0
    assert agent.settings.read_text() == one
    assert run("undo").code == 0
    assert run("hooks", "remove", "drop").code == 0
    assert "PreToolUse" not in agent.matchers()
    assert run("hooks", "doctor").code == 0
    assert run("hooks", "remove", "lint").code == 0
    assert agent.settings.read_text() == mine


def test_the_doctor_notices_a_missing_event(agent, run):
    agent.install(TEST_FIRST)
    agent.settings.write_text(agent.settings.read_text().replace("PostToolUseFailure", "Setup"))
    assert "Its hook is missing" in run("hooks", "doctor").out


def test_an_undo_unhooks_what_no_other_project_needs(agent, home):
    agent.scope = "all"
    agent.install(LINT)
    other = Agent(type(agent.store)(home / "code" / "other"))
    other.scope = "all"
    other.store.memos({"MEMORY.md": "- [Push](push.md)\n", "push.md": memo("Not to main.")})
    other.store.commit()
    other.install(NO_PUSH, "push.md")
    Workspace.open(agent.store.project).undo()
    assert agent.matchers() == {"PreToolUse": "Bash|PowerShell"}


def test_a_missing_runner_lets_every_event_pass(agent):
    agent.install(TEST_FIRST)
    agent.install(LINT, "cdn.md")
    shutil.rmtree(agent.site.runner)
    for event, matcher in agent.matchers().items():
        ran = agent.start(event, tool_name="Bash" if matcher else "")
        assert (ran.returncode, ran.stdout) == (1, "")


SHAPES = [
    NO_PUSH,
    NO_DROP,
    LINT,
    SYMPTOM,
    replace(LINT, paths=()),
    replace(SYMPTOM, commands=("make",)),
    Rule("a", RuleKind.FORBID_TOOL, tools=("WebFetch",)),
    Rule("a", RuleKind.FORBID_FLAG, commands=("git commit",), flags=("--amend",)),
    Rule("a", RuleKind.FORBID_COMMAND_TEXT, text="DROP"),
    Rule("a", RuleKind.PROTECT_PATH, paths=("db/**",)),
    Rule("a", RuleKind.FORBID_TEXT, paths=("*.py",), text="TODO"),
    Rule("a", RuleKind.REQUIRE_TEXT, paths=("*.sh",), text="set -e"),
    Rule("a", RuleKind.APPEND_ONLY, paths=("log.md",)),
    replace(NO_PUSH, also=(Rule("", RuleKind.PROTECT_PATH, paths=("dist/",)),)),
]


@pytest.mark.parametrize(
    "condition",
    [
        {"branches": ("release/*",)},
        {"unless": ("--yes", "hot fix")},
        {"except_paths": ("db/old/**",)},
        {"after": ("make check",)},
        {"tools": ("mcp__box__*",)},
        {"tools": ("NotebookEdit",)},
        {"tools": ("Bash",)},
        {"tools": ("Edit", "Write")},
    ],
    ids=str,
)
def test_each_rule_passes_the_examples_derived_from_it(home, condition):
    for shape in SHAPES:
        rule = replace(shape, **condition)
        rule = replace(rule, examples=examples_for(rule))
        assert Rule.from_json(json.loads(json.dumps(rule.to_json()))) == rule
        assert any(example.blocks for example in rule.examples), rule
        assert trial.failed_examples(rule, home) == [], rule


def test_an_example_says_what_it_stands_for():
    first = examples_for(replace(LINT, branches=("main",)))[0]
    assert str(first) == "finishing (on main; after an edit of src/example.txt)"
    assert str(Example(True, "make", output="a\nb")) == "make prints a ⏎ b"
