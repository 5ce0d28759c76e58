"""Each skill's commands run with no permission but the skill's own."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import memo, write

REPOSITORY = Path(__file__).parents[1]


def install_plugin(project):
    environment = {
        "HOME": str(project.home),
        "PATH": project.path,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    for words in (["marketplace", "add", REPOSITORY], ["install", "memtriage@memtriage"]):
        command = [project.program, "plugin", *words]
        subprocess.run(command, cwd=project.project, env=environment, check=True, timeout=120)


@pytest.fixture(params=["command", "plugin"])
def prefix(request, project):
    """Install the skills in one of the two ways, and give what then stands before their names."""
    if request.param == "plugin":
        install_plugin(project)
        return "memtriage:"
    project.memtriage("skill")
    return ""


@pytest.fixture
def project(project):
    launcher = f'#!/bin/sh\nexec "{sys.executable}" -m memtriage "$@"\n'
    write(project.home, {"bin/memtriage": launcher})
    (project.home / "bin/memtriage").chmod(0o755)
    project.memos({"mocks.md": memo("Never use mocks, anywhere.\n\n**Why:** one hid a fault.")})
    return project


def commands_in(skill):
    text = (REPOSITORY / "tui/memtriage/claude/skills" / skill / "SKILL.md").read_text("utf-8")
    return re.findall(r"```sh\s+(.+?)\s+```", text, re.DOTALL)


def bash(command):
    return "Bash", {"command": command}


def test_save_lesson_needs_no_further_permission(project, prefix):
    [dry_run] = commands_in("save-lesson")
    command = dry_run.replace("--dry-run ", "").replace("…", "Don'\\''t pass {\"a\": `$b`}")
    calls = [bash(command), bash("memtriage drop mocks.md")]
    saved, other = project.converse(*calls, skill=f"{prefix}save-lesson").results
    assert (saved.failed, other.failed) == (False, True)
    assert len(project.memtriage("list")["entries"]) == 2


def test_review_memory_reads_and_answers_with_no_further_permission(project, prefix):
    ask, take, show = commands_in("review-memory")
    [question] = map(Path, project.memtriage(*ask.split()[1:])["files"])
    claim = {"quote": "Never use mocks", "reason": "One fault became a ban.", "sure": True}
    verdict = {"id": "e1", "tier": "on-demand", "over_general": claim | {"harm": "Real mail."}}
    answer = json.dumps({"entries": [claim | verdict], "pairs": []})
    results = project.converse(
        bash(ask),
        ("Read", {"file_path": str(question)}),
        ("Write", {"file_path": str(question.with_suffix(".json")), "content": answer}),
        bash(take),
        bash(show),
        bash("memtriage judge --reader claude"),
        ("Write", {"file_path": str(project.project / "notes.json"), "content": "{}"}),
        skill=f"{prefix}review-memory",
    ).results
    assert [result.failed for result in results[:4]] == [False] * 4
    assert "Never use mocks" in results[1].text
    assert "Write the answer to" in results[1].text
    assert "One fault became a ban." in results[4].text
    assert "requires approval" in results[5].text
    assert "haven't granted" in results[6].text
