"""The guards of work folders: queued, installed, and then called as the client calls them."""

import json
from unicodedata import normalize

import pytest

from memtriage.guards import launch, trial
from memtriage.guards.runner import call as runner_call
from memtriage.guards.runner import targets
from memtriage.guards.scopes import HookScope, site_for
from memtriage.work import resume, task

LOG, FIRST = "work/search/log.md", "[2026-08-01 14:30] [START] 시작\n"
FILES = {
    LOG: FIRST,
    "work/search/task.md": "# Search\n",
    "work/search/notes/a.txt": "a",
    "work/결제/task.md": "# Pay\n",
    "work/archive/old/log.md": FIRST,
    "work/README.md": "Tasks\n",
    "tasks/mail/send.py": "",
    "docs/my decisions.md": "One.\n",
    "app/log.md": "Not a task's.\n",
}


@pytest.fixture
def judge(shop, run):
    shop.files(FILES)
    assert run("hooks", "work", "--append-only", "docs/my decisions.md").code == 0
    assert "hook passes" in run("hooks", "install").out
    hook = launch.hook_entry(site_for(shop.memory().places, HookScope.PERSONAL).folder_in_hook)

    def verdict(tool, **given):
        if "file_path" in given:
            given["file_path"] = str(shop.project / given["file_path"])
        call = {"tool_name": tool, "tool_input": given, "cwd": str(shop.project)}
        return trial.run_installed(hook, call, shop.project)

    return verdict


def responses(judge, commands, tool="Bash"):
    found = {command: judge(tool, command=command) for command in commands}
    return {command: verdict and verdict.response for command, verdict in found.items()}


def test_a_tool_may_only_append(judge, shop):
    assert not judge("Write", file_path=LOG, content=FIRST + "more\n")
    assert not judge("Edit", file_path=LOG, old_string="시작\n", new_string="시작\nmore\n")
    assert not judge("Write", file_path="work/new/log.md", content="first\n")
    assert not judge("Write", file_path="app/log.md", content="")
    assert "Append a correction" in judge("Write", file_path=LOG, content="more\n" + FIRST).message
    assert judge("Edit", file_path=LOG, old_string="[START]", new_string="[START] x")
    assert judge("Write", file_path="docs/my decisions.md", content="Two.\n")
    assert judge("Write", file_path="work/archive/old/log.md", content="")
    saved = "\ufeff" + normalize("NFD", FIRST).replace("\n", "\r\n")
    (shop.project / LOG).write_bytes(saved.encode())
    assert not judge("Write", file_path=LOG, content=FIRST + "more\n")


def test_a_command_may_only_append(judge):
    expected = {
        **dict.fromkeys(
            [
                f"echo x > {LOG}",
                f"echo x | tee {LOG}",
                f"echo x >> {LOG}; : > {LOG}",
                f"sed -i 1d {LOG}",
                f"truncate -s 0 {LOG}",
                f"mv {LOG} old.md",
                f"cp app/log.md {LOG}",
                "cd work/search && rm log.md",
                "rm work/*/*.md",
                "rm -rf work/search",
                "git rm -r work",
                "rm -r docs",
            ],
            "deny",
        ),
        **dict.fromkeys(
            [
                f"echo x >> {LOG}",
                f"cat >> {LOG} <<'END'\nrm {LOG}\nEND",
                f"make 2>&1 | tee -a {LOG}",
                f"make &>> {LOG}",
                f"touch {LOG}",
                f"sed -n 1p {LOG} > first.txt",
                f"cp {LOG} copy.md",
                "echo x > work/new/log.md",
                "rm -r work/search/notes work/결제 app tasks",
            ]
        ),
    }
    assert responses(judge, expected) == expected
    expected = {
        f"Add-Content {LOG} x": None,
        f"'x' | Out-File -Append {LOG}": None,
        f"'x' | Out-File {LOG}": "deny",
        f"Set-Content {LOG} x": "deny",
    }
    assert responses(judge, expected, "PowerShell") == expected


@pytest.mark.parametrize("own", ["결제", normalize("NFD", "결제"), "work/결제/", "", None])
def test_another_tasks_folder_asks_only_if_a_task_is_named(judge, monkeypatch, own):
    if own is not None:
        monkeypatch.setenv("MEMTRIAGE_TASK", own)
    foreign = [
        f"echo x >> {LOG}",
        "cd work/결제 && touch ../search/notes/b.txt",
        "rm -r work/search/notes",
        "echo x > tasks/new/task.md",
        "touch work/archive/old/context.md",
        "memtriage -C . work log search NOTE x",
    ]
    harmless = [
        f"cat {LOG} > work/결제/copy.md",
        "echo x > work/README.md",
        "touch tasks/mail/send.py app/work/search/a.md",
        "mv work/결제 work/archive/",
        "memtriage work log 결제 NOTE x; memtriage work resume search",
    ]
    expected = dict.fromkeys(foreign, "ask" if own else None) | dict.fromkeys(harmless)
    assert responses(judge, expected) == expected
    assert bool(judge("Write", file_path="work/search/context.md", content="x")) == bool(own)


def test_removing_the_work_folder_asks(shop, run, judge, monkeypatch):
    assert run("hooks", "remove", "work-append-only").code == 0
    monkeypatch.setenv("MEMTRIAGE_TASK", "search")
    assert responses(judge, ["rm -r work", "rm -r tasks"]) == {
        "rm -r work": "ask",
        "rm -r tasks": None,
    }


def test_the_team_gets_them_unasked_and_earlier_documents_stay(shop, run, monkeypatch):
    monkeypatch.setenv("MEMTRIAGE_TASK", "other-task")  # has no say in the examples
    for document in ("CHANGELOG.md", shop.project / "docs" / "*.md"):
        assert run("work", "guard", "--append-only", document).code == 0
        assert run("hooks", "install", "--scope", "team").code == 0
    listed = run("hooks", "list", "--json").json
    assert listed["queue"] == []
    assert listed["installed"][0]["rule"]["paths"][:3] == [
        "./docs/*.md",
        "CHANGELOG.md",
        "work/*/log.md",
    ]
    assert run("hooks", "doctor").out.count("Works.") == 2
    assert "Ask before changes to another task's folder in work or" in run("hooks", "list").out
    assert run("hooks", "install", "work-own-task").code == 0


def test_one_can_be_edited_and_then_needs_consent(run, judge):
    changes = ("--response", "deny", "--reason", "Mine")
    assert run("hooks", "edit", "work-own-task", *changes).code == 0
    assert "--share" in run("hooks", "install", "--scope", "team").err
    assert run("hooks", "install").code == 0
    assert "Deny changes to another task's folder" in run("hooks", "list").out


@pytest.mark.parametrize("name", ["work-append-only", "work-own-task"])
def test_one_can_be_edited_while_it_is_only_queued(shop, run, name):
    assert "Queue it with `work guard`" in run("hooks", "edit", name, "--response", "remind").err
    run("work", "guard")
    assert run("hooks", "edit", name, "--response", "remind").code == 0
    assert f"{name}  Remind on" in run("hooks", "list").out


def test_a_document_outside_the_project_is_refused(shop, run):
    assert "not inside the project" in run("hooks", "work", "--append-only", "../a.md").err


def test_replay_says_what_it_cannot_know(shop, run):
    calls = [
        {"type": "tool_use", "id": str(n), "name": "Bash", "input": {"command": command}}
        for n, command in enumerate([f"echo x >> {LOG}", f"rm {LOG}", "ls"])
    ]
    line = {"type": "assistant", "cwd": str(shop.project), "message": {"content": calls}}
    (shop.memory().places.memory.parent / "a.jsonl").write_text(json.dumps(line) + "\n")
    run("hooks", "work")
    said = " ".join(run("hooks", "replay").out.split())
    assert "1 of 3 calls. That counts a `>`" in said
    assert "2 of 3 calls. That counts the writes in every task's folder" in said


def test_the_runner_knows_work_folders_as_the_rest_does():
    assert (runner_call.TASK_VARIABLE, targets.ARCHIVE) == (resume.TASK_VARIABLE, task.ARCHIVE)
    assert {task.TASK, task.CONTEXT, task.LOG} == targets.TASK_FILES
