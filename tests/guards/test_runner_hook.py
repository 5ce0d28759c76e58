"""The installed runner, started as the client starts it."""

import ast
import json
import os
import shutil
import subprocess
import sys
import unicodedata
from datetime import UTC, datetime
from pathlib import Path

import platformdirs
import pytest

from memtriage.guards import doctor, launch
from memtriage.guards.runner import firings, kinds
from memtriage.guards.runner.call import Call
from memtriage.guards.runner.paths import RULES_NAME, RUNNER_NAME, matches_glob
from memtriage.guards.runner.rule import read_rule

NPM = {"id": "npm", "kind": "use-instead", "commands": ["npm install"], "instead": "pnpm add"}
LOGS = {"id": "logs", "kind": "forbid-text", "paths": ["src/**/*.{js,ts}"], "text": "console.log("}
STRICT = {"id": "strict", "kind": "require-text", "paths": ["*.sh"], "text": "set -e"}
SLOW = {"id": "slow", "kind": "forbid-command-text", "text": "(a+)+$", "is_regex": True}


class Project:
    def __init__(self, root):
        self.root, self.hooks = root, root / ".claude" / "hooks"
        self.hooks.mkdir(parents=True)
        (root / ".git").mkdir()
        self.runner, self.rules = self.hooks / RUNNER_NAME, self.hooks / RULES_NAME
        (self.runner).mkdir(exist_ok=True)
        for path, source in launch.runner_files(self.runner).items():
            path.write_text(source, encoding="utf-8")
        self.install(NPM)

    def install(self, *rules, version=1):
        stored = {"format": "memtriage-guards", "version": version, "rules": rules}
        self.rules.write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8-sig")

    def put(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def start(self, given, start=""):
        command = [sys.executable, *launch.hook_entry(str(self.hooks))["args"]]
        env = {**os.environ, "CLAUDE_PROJECT_DIR": str(self.root / start)}
        return subprocess.run(
            command, input=given, capture_output=True, encoding="utf-8", cwd=self.root, env=env
        )

    def call(self, tool, start="", **tool_input):
        call = {"tool_name": tool, "tool_input": tool_input, "cwd": str(self.root / start)}
        return self.start(json.dumps(call, ensure_ascii=False), start)

    def denies(self, tool, name=None, **tool_input):
        if name:
            tool_input["file_path"] = str(self.root / name)
        ran = self.call(tool, **tool_input)
        assert (ran.returncode, ran.stderr) == (0, "")
        return '"deny"' in ran.stdout


@pytest.fixture
def project(home):
    return Project(home / "내 가게")


def test_a_denial_gives_the_rule_the_reason_and_the_alternative(project):
    project.install({**NPM, "statement": 'No "npm install".', "reason": "잠금"})
    assert json.loads(project.call("Bash", command="npm i").stdout)["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": 'Guard npm: No "npm install".\nWhy: 잠금\nInstead: pnpm add',
    }


@pytest.mark.parametrize("tool", ["Bash", "Read", "Write"])
def test_no_objection_prints_nothing(project, tool):
    ran = project.call(tool, command="pnpm add x")
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("responses", "decision"),
    [(["remind"], None), (["remind", "ask"], "ask"), (["ask", "deny", "remind"], "deny")],
)
def test_the_strongest_response_wins(project, responses, decision):
    project.install(*({**NPM, "response": each} for each in responses))
    fields = json.loads(project.call("Bash", command="npm i").stdout)["hookSpecificOutput"]
    assert fields.get("permissionDecision") == decision
    assert ("additionalContext" in fields) == (decision is None)


def test_an_edit_is_judged_by_the_lines_it_makes(project):
    project.install(LOGS)
    old = "\ufeffconsole.log(1)\r\nconsole.warn(2)\r\nend"
    project.put("src/a.ts", old)
    assert project.denies("Edit", "src/a.ts", old_string="warn", new_string="log")
    assert project.denies("Edit", "src/a.ts", old_string="end", new_string="console.log(1)")
    assert not project.denies("Edit", "src/a.ts", old_string="(2)\nend", new_string="(3)")
    assert not project.denies("Write", "src/a.ts", content="console.log(1)\nmore\n")
    assert project.denies("Write", "src/b.ts", content=old)
    assert not project.denies("Write", "web/src/b.ts", content=old)


def test_replace_all_is_followed(project):
    project.install(LOGS)
    project.put("src/a.js", "warn\nconsole.warn(2)\n")
    edit = {"old_string": "warn", "new_string": "log"}
    assert not project.denies("Edit", "src/a.js", **edit)
    assert project.denies("Edit", "src/a.js", replace_all=True, **edit)


def test_required_text_may_not_be_left_out_or_taken_out(project):
    project.install(STRICT)
    project.put("good.sh", "set -e\nls\n")
    project.put("old.sh", "ls\n")
    assert project.denies("Write", "bin/new.sh", content="ls\n")
    assert project.denies("Edit", "good.sh", old_string="set -e\n", new_string="")
    assert not project.denies("Edit", "good.sh", old_string="ls", new_string="pwd")
    assert not project.denies("Edit", "old.sh", old_string="ls", new_string="pwd")


def test_globs_start_at_the_checkout_that_holds_the_file(project):
    project.install({"id": "p", "kind": "protect-path", "paths": ["db/**", ".claude/**", "lib/x/"]})
    project.put(".claude/worktrees/w/.git", "gitdir: ../../../.git/worktrees/w")
    project.put("lib/x/.git", "gitdir: ../../.git/modules/x")
    assert project.denies("Write", "db/a", start="web")
    assert not project.denies("Write", "web/db/a", start="web")
    assert project.denies("Write", ".claude/worktrees/w/db/a")
    assert not project.denies("Write", ".claude/worktrees/w/a")
    assert project.denies("Write", "lib/x/a")
    assert not project.denies("Write", "../db/a")


def test_a_protected_file_is_known_by_its_other_names(project):
    project.install({"id": "p", "kind": "protect-path", "paths": ["설정/값.txt", "~/keys/*"]})
    project.put("설정/값.txt", "")
    (project.root / "link").symlink_to(project.root / "설정")
    assert project.denies("Write", unicodedata.normalize("NFD", "설정/값.txt"))
    assert project.denies("Write", "link/값.txt")
    assert project.denies("Bash", command="rm 설정/*.txt")
    assert project.denies("Bash", command="touch $HOME/keys/a")
    assert not project.denies("Bash", command="rm 설정/*.log")


def test_windows_paths(monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", r"C:\shop")
    rule = read_rule({"kind": "protect-path", "paths": ["db/*.sql"]})

    def fires(tool, **tool_input):
        call = {"tool_name": tool, "tool_input": tool_input, "cwd": r"C:\shop\web"}
        return kinds.fires(rule, Call(call))

    assert fires("Write", file_path=r"C:\shop\db\1.sql")
    assert fires("Bash", command="rm /c/shop/db/1.sql")
    assert not fires("Write", file_path=r"C:\shop\web\db\1.sql")


@pytest.mark.parametrize(
    ("glob", "path", "matches"),
    [
        (".env", "a/b/.env", True),
        (".env", ".env.local", False),
        ("./.env", "a/.env", False),
        ("/dist", "dist/a.js", True),
        ("dist/", "web/dist/a.js", True),
        ("*.js", "next.js/README.md", False),
        ("src/*.py", "src/a/b.py", False),
        ("src/**/*.py", "src/b.py", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("v[0-9]?.md", "docs/v12.md", True),
        ("a*a", "a", False),
    ],
)
def test_globs(glob, path, matches):
    assert matches_glob(glob, path) == matches


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda project: shutil.rmtree(project.runner), "the runner is missing"),
        (lambda project: (project.runner / "shell.py").unlink(), "No module named"),
        (lambda project: (project.runner / "hook.py").unlink(), "No module named"),
        (lambda project: (project.runner / "hook.py").write_text("def ("), "SyntaxError"),
        (lambda project: (project.runner / "hook.py").write_text(""), "main"),
        (lambda project: project.rules.unlink(), "cannot be read"),
        (lambda project: project.rules.write_text('{"rules": [,]}'), "line 1"),
        (lambda project: project.rules.write_text("[]"), "not a file of guards"),
        (lambda project: project.install(NPM, version=3), "version 3"),
        (lambda project: project.install({**NPM, "response": "allow"}), "'allow' is unknown"),
    ],
)
def test_damage_is_shown_and_blocks_nothing(project, damage, cause):
    assert project.denies("Bash", command="npm i")
    damage(project)
    ran = project.call("Bash", command="npm i")
    assert (ran.returncode, ran.stdout) == (1, "")
    assert cause in ran.stderr


@pytest.mark.parametrize("given", ["", "{", "[]", '{"tool_name": "Bash", "tool_input": 3}'])
def test_bad_input_is_shown_and_blocks_nothing(project, given):
    ran = project.start(given)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert ran.stderr.startswith("memtriage guard: ")


@pytest.mark.parametrize(
    "bad", [7, {"kind": "new"}, {**NPM, "commands": "npm"}, {**SLOW, "text": "("}, SLOW]
)
def test_one_bad_rule_leaves_the_others_on(project, bad):
    asks = {**SLOW, "id": "good", "text": "^echo", "response": "ask"}
    project.install(bad, asks)
    answer = json.loads(project.call("Bash", command="echo | wc " + "a" * 60 + "!").stdout)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert "was skipped" in answer["systemMessage"]


def test_without_an_alarm_clock_the_watchdog_ends_a_slow_pattern(project):
    patterns, verdict = project.runner / "patterns.py", project.runner / "verdict.py"
    patterns.write_text(patterns.read_text().replace('sys.platform == "win32"', "True"))
    verdict.write_text(verdict.read_text().replace("CALL_SECONDS = 5", "CALL_SECONDS = 0.2"))
    project.install(SLOW)
    ran = project.call("Bash", command="a" * 60 + "!")
    assert (ran.returncode, ran.stdout) == (1, "")
    assert ran.stderr.startswith("Timeout (")


def test_no_code_is_taken_from_the_project_and_none_is_left_there(project):
    project.install({**SLOW, "text": "^npm"})
    for name in ("re.py", ".claude/hooks/re.py"):
        project.put(name, "raise SystemExit(2)")
    before = set(project.root.rglob("*"))
    assert project.denies("Bash", command="npm i")
    assert set(project.root.rglob("*")) == before


def test_firings_are_counted_without_the_command(project, monkeypatch):
    start = datetime.now(UTC).replace(microsecond=0)
    for command in ("npm i private-name", "ls", "npm i"):
        project.call("Bash", command=command)
    monkeypatch.setenv("MEMTRIAGE_GUARD_TRIAL", "1")
    project.call("Bash", command="npm i")
    ((rule_id, (count, last)),) = doctor.firings().items()
    assert (rule_id, count) == ("npm", 2)
    assert start <= last <= datetime.now(UTC)
    log = Path(firings.log_path())
    assert log.parent == platformdirs.user_state_path("memtriage", False)
    assert "private" not in log.read_text()


def test_the_log_is_bounded(monkeypatch):
    monkeypatch.setattr(firings, "MAX_LOG_BYTES", 150)
    for _ in range(100):
        firings.log([read_rule(NPM)])
    assert 10 <= doctor.firings()["npm"][0] <= 22


def test_a_log_that_cannot_be_written_does_not_matter(project):
    Path(firings.log_path()).mkdir(parents=True)
    assert project.denies("Bash", command="npm i")


@pytest.mark.parametrize("path", launch.runner_files(Path()), ids=str)
def test_the_runner_is_python_3_9_and_its_standard_library(path):
    nodes = list(ast.walk(ast.parse(launch.runner_files(Path())[path], feature_version=(3, 9))))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    assert all(node.level <= 1 for node in imports)
    modules = [node.module for node in imports if not node.level]
    modules += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert {name.partition(".")[0] for name in modules} <= sys.stdlib_module_names


def test_only_our_entry_is_ours():
    assert launch.runner_of(launch.hook_entry("${CLAUDE_PROJECT_DIR}/.claude/hooks"))
    assert launch.runner_of({"command": "py", "args": [r"C:\hooks\memtriage_guard.py"]})
    for other in (None, "x", {"args": 3}, {"args": [3, "/my_memtriage_guard.py"]}):
        assert not launch.runner_of(other)


def test_globs_start_also_at_a_project_with_guards_inside_a_larger_checkout(project):
    project.install(LOGS)
    given = {"start": "shop", "content": "console.log(1)"}
    assert not project.denies("Write", "shop/src/a.ts", **given)
    project.put("shop/.claude/settings.json", json.dumps(launch.hook_entry(str(project.hooks))))
    assert project.denies("Write", "shop/src/a.ts", **given)
    assert not project.denies("Write", "shop/lib/src/a.ts", **given)


@pytest.mark.parametrize(
    "named",
    [
        {"kind": "forbid-command", "commands": ["git push --force origin main"]},
        {"kind": "forbid-flag", "commands": ["git push"], "flags": ["--force origin main"]},
        {"kind": "forbid-flag", "commands": ["git push origin main"], "flags": ["-f"]},
    ],
)
def test_a_flag_with_operands_is_known_in_any_position(project, named):
    project.install({"id": "force", **named})
    for ending in ("origin main -f", "-f origin main", "origin --force main", "origin +main"):
        assert project.denies("Bash", command=f"git push {ending}")
    for ending in ("origin main", "--force origin topic"):
        assert not project.denies("Bash", command=f"git push {ending}")
