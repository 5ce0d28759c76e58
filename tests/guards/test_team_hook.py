"""One committed hook must start a Python on Linux, macOS and Windows, and never block by itself."""

import json
import subprocess
import sys

import pytest

from support import write

WORKS = f'exec "{sys.executable}" "$@"'
LAUNCHER = f'[ "$1" = -3 ] && shift && {WORKS}'
STORE_LINK, PYTHON_2 = "exit 49", "exit 2"


@pytest.mark.parametrize(
    ("system", "programs", "answers"),
    [
        ("", {"python3": WORKS}, 1),
        ("", {"python3": WORKS, "python": WORKS, "py": "exit 3"}, 1),
        ("", {}, 0),
        ("Windows_NT", {"py": LAUNCHER, "python": STORE_LINK, "python3": STORE_LINK}, 1),
        ("Windows_NT", {"python": WORKS, "python3": STORE_LINK}, 1),
        ("Windows_NT", {"py": LAUNCHER, "python": WORKS, "python3": WORKS}, 1),
        ("Windows_NT", {"python": PYTHON_2}, 0),
        ("Windows_NT", {}, 0),
    ],
)
def test_it_answers_once_or_lets_the_call_through(shop, run, home, system, programs, answers):
    run("promote", "pnpm.md")
    run("hooks", "install", "--scope", "team", "--share")
    settings = json.loads((shop.project / ".claude/settings.json").read_text("utf-8"))
    [hook] = settings["hooks"]["PreToolUse"][0]["hooks"]
    for name, script in programs.items():
        write(home, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
        (home / "bin" / name).chmod(0o755)
    project = shop.project.rename(home / "우리 $shop's `copy`")
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}, "cwd": str(project)}
    ran = subprocess.run(
        ["/bin/sh", "-c", hook["command"]],
        input=json.dumps(call),
        env={"HOME": home, "PATH": home / "bin", "OS": system, "CLAUDE_PROJECT_DIR": project},
        capture_output=True,
        text=True,
    )
    assert (ran.stdout.count('"deny"'), ran.returncode) == (answers, 0 if answers else 1)
