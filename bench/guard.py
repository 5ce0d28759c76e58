"""How long the hook takes on each event with 50 rules, as a multiple of `python3 -c pass`."""

import json
import os
import statistics
import subprocess
import tempfile
import time
import venv
from pathlib import Path
from typing import Any

from memtriage.guards import launch
from memtriage.guards.installed import rules_text
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.runner.events import AFTER_FAILURE, AFTER_TOOL, BEFORE_TOOL, STOP
from memtriage.guards.runner.paths import RULES_NAME, RUNNER_NAME

TARGET = 2.0
ROUNDS = 60
SOURCE = "const n = 1;\n" * 300


def fifty_rules(memo: Path) -> list[Rule]:
    shapes: list[tuple[RuleKind, dict[str, Any]]] = [
        (RuleKind.FORBID_COMMAND, {"commands": ("git stash drop",)}),
        (RuleKind.USE_INSTEAD, {"commands": ("npm install",), "instead": "pnpm add"}),
        (RuleKind.FORBID_FLAG, {"commands": ("git push",), "flags": ("--force",)}),
        (RuleKind.REQUIRE_FLAG, {"commands": ("pytest",), "flags": ("-x",)}),
        (RuleKind.FORBID_COMMAND_TEXT, {"text": "DROP TABLE"}),
        (RuleKind.FORBID_COMMAND_TEXT, {"commands": ("psql",), "text": r"(?i)\bdelete from\b"}),
        (RuleKind.PROTECT_PATH, {"paths": ("db/migrations/**", "*.lock")}),
        (RuleKind.FORBID_TEXT, {"paths": ("src/**/*.{js,ts}",), "text": "console.log("}),
        (RuleKind.FORBID_TEXT, {"paths": (".env",), "text": r"^\w+\s*=\s*[A-Za-z]"}),
        (RuleKind.REQUIRE_TEXT, {"paths": ("*.sh",), "text": "set -e"}),
        (RuleKind.APPEND_ONLY, {"paths": ("work/*/log.md", "tasks/*/log.md", "CHANGELOG.md")}),
        (RuleKind.OWN_TASK, {"paths": ("work", "tasks")}),
        (RuleKind.FORBID_COMMAND, {"commands": ("git push",), "branches": ("main", "release/*")}),
        (RuleKind.FORBID_COMMAND, {"commands": ("git push",), "after": ("pytest",)}),
        (RuleKind.FORBID_TOOL, {"tools": ("mcp__db__*",), "text": "TRUNCATE", "unless": ("tmp_",)}),
        (RuleKind.BEFORE_STOP, {"commands": ("npm run lint",), "paths": ("src/**",)}),
        (RuleKind.ON_SYMPTOM, {"text": "ECONNREFUSED", "memo": str(memo)}),
    ]
    return [
        Rule(
            f"rule-{number}",
            kind,
            statement="Keep to the way that this project does it.",
            reason="The other way broke the build twice.",
            is_regex="\\" in fields.get("text", ""),
            examples=(Example(True, "npm install left-pad"), Example(False, "pnpm add left-pad")),
            **fields,
        )
        for number, (kind, fields) in enumerate((shapes * 5)[:50])
    ]


def call(event: str, tool: str, **tool_input: str) -> dict[str, Any]:
    return {"hook_event_name": event, "tool_name": tool, "tool_input": tool_input}


def edited(root: Path) -> dict[str, Any]:
    return call(AFTER_TOOL, "Write", file_path=str(root / "src/cart.ts"), content=SOURCE)


def events(root: Path) -> list[tuple[str, dict[str, Any], bytes]]:
    """What is timed, the hook's input, and a part of the right answer."""
    log = root / "work/search/log.md"
    log.parent.mkdir(parents=True)
    log.write_text("[2026-08-01 14:30] [NOTE] one more step\n" * 1000, encoding="utf-8")
    (root / ".git").mkdir()
    (root / ".git/HEAD").write_text("ref: refs/heads/main\n", encoding="utf-8")
    (root / "memo.md").write_text("Start the database first.\n" * 20, encoding="utf-8")
    dotenv = {"file_path": str(root / ".env"), "content": 'NAME="shop"\nPORT=80\n'}
    rewrite = {"file_path": str(log), "old_string": "[NOTE]", "new_string": "[DONE]"}
    allowed, output = "git status && pytest -x > log", "tests/test_cart.py ....\n" * 200
    ran = call(AFTER_TOOL, "Bash", command="pytest -x") | {"tool_response": {"stdout": output}}
    failed = call(AFTER_FAILURE, "Bash", command="pytest -x") | {"error": output}
    deny = b'"deny"'
    return [
        ("an allowed command", call(BEFORE_TOOL, "Bash", command=allowed), b""),
        ("a denied command", call(BEFORE_TOOL, "Bash", command="cd web && npm i left-pad"), deny),
        ("a push, by branch and order", call(BEFORE_TOOL, "Bash", command="git push"), deny),
        ("a file of 300 lines", edited(root) | {"hook_event_name": BEFORE_TOOL}, b""),
        ("a file under a regular expression", call(BEFORE_TOOL, "Write", **dotenv), b""),
        ("an edit in a log of 1,000 lines", call(BEFORE_TOOL, "Edit", **rewrite), deny),
        ("a call of an MCP tool", call(BEFORE_TOOL, "mcp__db__query", sql="SELECT 1"), b""),
        ("after an edit", edited(root), b""),
        ("after a command", ran, b""),
        ("after a failed command", failed, b""),
        ("showing a memo", failed | {"error": "ECONNREFUSED"}, b"Start the database"),
        ("finishing", {"hook_event_name": STOP}, b""),
        ("asking before finishing", {"hook_event_name": STOP}, b'"block"'),
    ]


def measure() -> list[tuple[str, float, float]]:
    """What was timed, its ratio to an empty start of the interpreter, and the target."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        # An empty environment, as a shim or installed packages would slow the yardstick.
        venv.create(root / "bare", symlinks=os.name != "nt")
        python = str(root / "bare" / ("Scripts/python" if os.name == "nt" else "bin/python"))
        rules = fifty_rules(root / "memo.md")
        (root / RULES_NAME).write_text(rules_text(rules), encoding="utf-8")
        (root / RUNNER_NAME).mkdir(exist_ok=True)
        for path, source in launch.runner_files(root / RUNNER_NAME, rules).items():
            path.write_text(source, encoding="utf-8")
        homes = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_STATE_HOME")
        env = {**os.environ, **dict.fromkeys((*homes, "CLAUDE_PROJECT_DIR"), scratch)}
        env["MEMTRIAGE_TASK"] = "search"
        hook = [python, *launch.hook_entry(scratch)["args"]]

        def seconds(command: list[str], given: bytes, expected: bytes) -> float:
            start = time.perf_counter()
            ran = subprocess.run(command, input=given, capture_output=True, env=env, check=True)
            taken = time.perf_counter() - start
            if expected not in ran.stdout or bool(expected) != bool(ran.stdout):
                raise RuntimeError(f"wrong answer to {given[:200]!r}: {ran.stdout[:200]!r}")
            return taken

        def encoded(event: dict[str, Any], session: str) -> bytes:
            return json.dumps({**event, "cwd": scratch, "session_id": session}).encode()

        results = []
        for what, event, expected in events(root):
            ratios = []
            for number in range(ROUNDS):
                # What happens once in a conversation needs a new one for each round.
                session = f"{what} {number if expected else 0}"
                if expected == b'"block"':
                    seconds(hook, encoded(edited(root), session), b"")
                taken = seconds(hook, encoded(event, session), expected)
                ratios.append(taken / seconds([python, "-c", "pass"], b"", b""))
            results.append((f"guard, 50 rules: {what}", statistics.median(ratios), TARGET))
        return results


if __name__ == "__main__":
    for what, ratio, target in measure():
        print(f"{what:<55}{ratio:5.2f} x  (target {target:.0f} x)")
