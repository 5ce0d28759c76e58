"""The home and the project have a space and Hangul in their paths, and memtriage is off PATH."""

import json
import shutil
import sys

import pytest

from support import git, memo, write

LESSONS = {
    "pnpm.md": memo("Never run `npm install`, use `pnpm add`.\n\n**Why:** 잠금 파일이 둘이 된다."),
    "force.md": memo("No `git push --force`."),
    "env.md": memo("Quote string values in `.env`, except numbers and booleans."),
}


def bash(command):
    return "Bash", {"command": command}


def guard(project, scope="personal", response="deny"):
    project.memos(LESSONS)
    project.memtriage("promote", *LESSONS)
    project.memtriage("hooks", "edit", "pnpm.md", "--response", response)
    project.memtriage("hooks", "install", "--scope", scope, "--share")


def is_stopped(result):
    return result.failed and "Guard " in result.text


@pytest.mark.parametrize(
    ("scope", "where"),
    [
        ("personal", "root"),
        ("personal", "subfolder"),
        ("personal", "worktree"),
        ("team", "root"),
        ("all", "subfolder"),
    ],
)
def test_commands_are_stopped_and_let_through(project, scope, where):
    guard(project, scope)
    commands = [
        "true && npm i left-pad",
        "git push -f",
        "pnpm add x",
        "git push --force-with-lease",
    ]
    npm, force, pnpm, lease = project.converse(
        *map(bash, commands), start=project.start(where)
    ).results
    assert is_stopped(npm)
    assert is_stopped(force)
    assert "잠금 파일이 둘이 된다" in npm.text
    assert "pnpm add" in npm.text
    assert pnpm == (False, "ran pnpm add x")
    assert "No configured push destination" in lease.text
    health = project.memtriage("hooks", "doctor")["guards"]
    found = {each["id"].split("-")[0]: (each["problem"], each["fired"]) for each in health}
    assert found == {"pnpm": (None, 1), "force": (None, 1), "env": (None, 0)}


def test_the_client_agrees_with_every_example(project):
    guard(project)
    installed = project.memtriage("hooks", "list")["installed"]
    examples = [example for each in installed for example in each["rule"]["examples"]]
    calls = [
        ("Write", {"file_path": f"{project.project}/{n}/{e['path']}", "content": e["text"]})
        if e["path"]
        else bash(f"cd '{project.project}'; {e['text']}")
        for n, e in enumerate(examples)
    ]
    results = project.converse(*calls).results
    assert len(examples) > 12
    assert list(map(is_stopped, results)) == [example["blocks"] for example in examples]


def test_an_edit_is_judged_by_its_own_lines(project):
    guard(project)
    project.files({".env": "OLD=not quoted\nPORT=1\n"})
    path = str(project.project / ".env")
    _, bad, good, rewritten = project.converse(
        ("Read", {"file_path": path}),
        ("Edit", {"file_path": path, "old_string": "PORT=1", "new_string": "NAME = a b"}),
        ("Edit", {"file_path": path, "old_string": "PORT=1", "new_string": "PORT=2"}),
        ("Write", {"file_path": path, "content": "NAME=a b\n"}),
    ).results
    assert (is_stopped(bad), good.failed, is_stopped(rewritten)) == (True, False, True)
    assert (project.project / ".env").read_text() == "OLD=not quoted\nPORT=2\n"


def test_ask_holds_the_call_when_nobody_answers(project):
    guard(project, response="ask")
    [result] = project.converse(bash("npm install")).results
    assert is_stopped(result)
    assert "ran npm" not in result.text


def test_remind_lets_it_run_and_tells_the_model(project):
    guard(project, response="remind")
    conversation = project.converse(bash("npm install"))
    assert "ran npm install" in conversation.results[0].text
    assert "잠금 파일이 둘이 된다" in conversation.ending
    assert "잠금 파일이 둘이 된다" not in conversation.opening


@pytest.mark.parametrize(
    "name", ["memtriage_guard", "memtriage_guard/shell.py", "memtriage-rules.json"]
)
def test_work_goes_on_when_a_file_of_the_guard_is_deleted(project, name):
    guard(project)
    [path] = (project.home / ".local" / "share").rglob(name)
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
    assert project.converse(bash("npm install")).results == [(False, "ran npm install")]


def test_a_team_guard_is_off_in_a_subfolder(project):
    guard(project, "team")
    conversation = project.converse(bash("npm install"), start=project.start("subfolder"))
    assert conversation.results == [(False, "ran npm install")]


@pytest.mark.parametrize(
    ("scope", "other", "is_on"),
    [
        ("personal", "settings.json", False),
        ("team", "settings.json", False),
        ("personal", "settings.local.json", True),
    ],
)
def test_the_doctor_reads_disable_all_hooks_as_the_client_does(project, scope, other, is_on):
    project.files({f".claude/{other}": '{"disableAllHooks": false}'})
    guard(project, scope)
    write(project.home, {".claude/settings.json": '{"disableAllHooks": true}'})
    [result] = project.converse(bash("npm install")).results
    works = project.memtriage("hooks", "doctor")["guards"][0]["problem"] is None
    assert is_stopped(result) == works == is_on


def install(project, name, body, *options):
    project.memos({name: memo(body)})
    project.memtriage("hooks", "edit", name, *options)
    project.memtriage("hooks", "install", name)


def edit(project, name):
    return "Write", {"file_path": str(project.project / name), "content": "x = 1\n"}


def test_a_branch_rule_holds_on_its_branch_alone(project):
    git(project.project, "switch", "-q", "-c", "release/2")
    options = "--command", "npm publish", "--branch", "release/*"
    install(project, "publish.md", "CI publishes releases.", *options)
    on_it, _, off_it = project.converse(
        bash("npm publish"), bash("git switch -q -c topic"), bash("npm publish")
    ).results
    assert is_stopped(on_it)
    assert off_it == (False, "ran npm publish")


def test_an_order_rule_wants_its_command_after_each_edit(project):
    options = "--command", "npm publish", "--after", "npm test"
    install(project, "order.md", "Test before you publish.", *options)
    publish = bash("npm publish")
    _, untested, _, tested, _, edited_again = project.converse(
        edit(project, "a.py"), publish, bash("npm test"), publish, edit(project, "b.py"), publish
    ).results
    assert (is_stopped(untested), is_stopped(edited_again)) == (True, True)
    assert tested == (False, "ran npm publish")


BEFORE_STOP = "--kind", "before-stop", "--command", "npm test", "--path", "*.py"
ON_SYMPTOM = "--kind", "on-symptom", "--text", "EADDRINUSE"
FAILING = "echo EADDR''INUSE >&2; exit 3"


@pytest.mark.parametrize(
    ("changed", "then", "times"),
    [
        ("a.py", "true", 1),
        ("a.py", "npm test", 0),
        ("a.py", "npm test && false", 1),
        ("notes.txt", "true", 0),
    ],
)
def test_before_stop_asks_once_and_only_after_a_change(project, changed, then, times):
    install(project, "finish.md", "끝내기 전에 시험을 돌린다.", *BEFORE_STOP)
    conversation = project.converse(edit(project, changed), bash(then))
    # The scripted model never obeys, so each request to go on leaves one more last word.
    assert conversation.ending.count("Finished.") == times
    assert ("끝내기 전에 시험을 돌린다" in conversation.ending) == bool(times)


@pytest.mark.parametrize("command", [FAILING, "echo EADDR''INUSE | cat"])
def test_on_symptom_shows_the_memo_once(project, command):
    install(project, "port.md", "Stop the old server.\n\n포트는 4173이다.", *ON_SYMPTOM)
    assert "포트는 4173이다" not in project.converse(bash("echo fine")).ending
    conversation = project.converse(bash(command), bash(command))
    assert conversation.ending.count("포트는 4173이다") == 1


def test_work_goes_on_at_every_event_when_the_runner_is_missing(project):
    install(project, "order.md", "Test first.", "--command", "npm publish", "--after", "npm test")
    install(project, "finish.md", "Test at the end.", *BEFORE_STOP)
    install(project, "port.md", "Stop the old server.", *ON_SYMPTOM)
    hooks = json.loads((project.project / ".claude/settings.local.json").read_text())["hooks"]
    assert set(hooks) == {"PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"}
    [runner] = (project.home / ".local" / "share").rglob("memtriage_guard")
    shutil.rmtree(runner)
    conversation = project.converse(edit(project, "a.py"), bash("npm publish"), bash(FAILING))
    written, published, failed = conversation.results
    assert not written.failed
    assert published == (False, "ran npm publish")
    assert failed == (True, "Exit code 3\nEADDRINUSE")
    assert "Finished." not in conversation.ending
    assert "memtriage_guard" not in conversation.ending


@pytest.mark.parametrize(
    ("programs", "stops"),
    [
        ({"py": 'shift; exec "$REAL" "$@"', "python": "exit 49"}, True),
        ({"python": 'exec "$REAL" "$@"'}, True),
        ({"python": "exit 2"}, False),
    ],
)
def test_a_team_guard_starts_one_of_the_interpreters_of_windows(project, programs, stops):
    guard(project, "team")
    for name, script in (programs | {"python3": "exit 49"}).items():
        write(project.home, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
        (project.home / "bin" / name).chmod(0o755)
    calls = bash("npm install"), bash("pnpm add x")
    banned, allowed = project.converse(*calls, OS="Windows_NT", REAL=sys.executable).results
    assert (banned.failed, banned.text.count("Guard ")) == (stops, int(stops))
    assert "ran pnpm" in allowed.text
