"""How long a call with 50 rules takes, as a multiple of `python3 -c pass`."""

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
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.runner.paths import RULES_NAME, RUNNER_NAME

TARGET = 2.0
ROUNDS = 60


def fifty_rules() -> list[Rule]:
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


def measure() -> list[tuple[str, float, float]]:
    """What was timed, its ratio to an empty start of the interpreter, and the target."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        # An empty environment, as a shim or installed packages would slow the yardstick.
        venv.create(root / "bare", symlinks=os.name != "nt")
        python = str(root / "bare" / ("Scripts/python" if os.name == "nt" else "bin/python"))
        rules = [rule.to_json() for rule in fifty_rules()]
        stored = {"format": "memtriage-guards", "version": 1, "rules": rules}
        (root / RULES_NAME).write_text(json.dumps(stored, indent=2), encoding="utf-8")
        (root / RUNNER_NAME).mkdir(exist_ok=True)
        for path, source in launch.runner_files(root / RUNNER_NAME).items():
            path.write_text(source, encoding="utf-8")
        homes = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_STATE_HOME")
        env = {**os.environ, **dict.fromkeys((*homes, "CLAUDE_PROJECT_DIR"), scratch)}
        env["MEMTRIAGE_TASK"] = "search"
        hook = [python, *launch.hook_entry(scratch)["args"]]

        def seconds(command: list[str], given: bytes, denies: bool) -> float:
            start = time.perf_counter()
            ran = subprocess.run(command, input=given, capture_output=True, env=env, check=True)
            taken = time.perf_counter() - start
            if (b'"deny"' in ran.stdout) != denies:
                raise RuntimeError(f"wrong verdict on {given[:200]!r}")
            return taken

        source = {"file_path": str(root / "src/cart.ts"), "content": "const n = 1;\n" * 300}
        dotenv = {"file_path": str(root / ".env"), "content": 'NAME="shop"\nPORT=80\n'}
        log = root / "work/search/log.md"
        log.parent.mkdir(parents=True)
        log.write_text("[2026-08-01 14:30] [NOTE] one more step\n" * 1000, encoding="utf-8")
        rewritten = {"file_path": str(log), "old_string": "[NOTE]", "new_string": "[DONE]"}
        calls = [
            ("an allowed command", "Bash", {"command": "git status && pytest -x > log"}, False),
            ("a denied command", "Bash", {"command": "cd web && npm i left-pad"}, True),
            ("a file of 300 lines", "Write", source, False),
            ("a file under a regular expression", "Write", dotenv, False),
            ("an edit in a log of 1,000 lines", "Edit", rewritten, True),
        ]
        results = []
        for what, tool, tool_input, denies in calls:
            given = json.dumps({"tool_name": tool, "tool_input": tool_input, "cwd": scratch})
            ratios = [
                seconds(hook, given.encode(), denies) / seconds([python, "-c", "pass"], b"", False)
                for _ in range(ROUNDS)
            ]
            results.append((f"guard, 50 rules: {what}", statistics.median(ratios), TARGET))
        return results


if __name__ == "__main__":
    for what, ratio, target in measure():
        print(f"{what:<55}{ratio:5.2f} x  (target {target:.0f} x)")
