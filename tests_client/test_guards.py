"""The home and the project have a space and Hangul in their paths, and memtriage is off PATH."""

import shutil

import pytest

from support import memo, write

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
