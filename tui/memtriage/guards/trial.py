"""Ask the runner whether rules fire on example calls, without running or logging anything."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.claude.hook_settings import PROJECT_VARIABLE
from memtriage.guards.launch import batch_command
from memtriage.guards.rule import Example, Response, Rule
from memtriage.guards.runner.call import OFF_DISK
from memtriage.guards.runner.events import AFTER_TOOL, BEFORE_TOOL, BRANCH, EARLIER, STOP
from memtriage.guards.runner.firings import TRIAL
from memtriage.guards.runner.verdict import CALL_SECONDS


@dataclass(frozen=True)
class Verdict:
    response: Response
    message: str


def call_for(example: Example, root: Path) -> dict[str, Any]:
    """The hook's input for an example. It holds all that a rule needs, whatever is on disk."""
    tool, tool_input = "Bash", {"command": example.text}
    if example.path:
        path = root / os.path.expanduser(example.path)
        tool, tool_input = "Write", {"file_path": str(path), "content": example.text}
    if example.tool:
        tool, tool_input = example.tool, dict(example.input)
    call: dict[str, Any] = {"hook_event_name": STOP, "cwd": str(root), OFF_DISK: True}
    if not example.is_stop:
        call |= {"hook_event_name": BEFORE_TOOL, "tool_name": tool, "tool_input": tool_input}
    if example.output:
        call |= {"hook_event_name": AFTER_TOOL, "tool_response": {"stdout": example.output}}
    if example.branch:
        call[BRANCH] = example.branch
    if example.earlier:
        steps = (Example(False, step.command, step.edited) for step in example.earlier)
        call[EARLIER] = [call_for(step, root) for step in steps]
    return call


def verdicts(
    rules: Sequence[Rule], calls: Sequence[dict[str, Any]], root: Path
) -> list[Verdict | None]:
    """Judges each call by what it holds itself, in one process that a slow pattern cannot hang."""
    batch = {"rules": [rule.to_json() for rule in rules], "calls": list(calls)}
    result = json.loads(_run(batch_command(), batch, root, timeout=None))
    if result["problems"]:
        raise Refusal(f"The {result['problems'][0]}.".replace(" was skipped,", " cannot be used,"))
    return [Verdict(Response(each[0]), each[1]) if each else None for each in result["verdicts"]]


def failed_examples(rule: Rule, root: Path) -> list[Example]:
    found = verdicts([rule], [call_for(example, root) for example in rule.examples], root)
    return [
        example
        for example, verdict in zip(rule.examples, found, strict=True)
        if example.blocks != (verdict is not None)
    ]


def run_installed(hook: dict[str, Any], call: dict[str, Any], project: Path) -> Verdict | None:
    """Runs a hook entry as the client would. The caller must trust the entry and its runner."""
    words = [hook.get("command", ""), *hook.get("args", [])]
    command = [str(word).replace(PROJECT_VARIABLE, str(project)) for word in words]
    output = _run(command, call, project, timeout=2 * CALL_SECONDS)
    if not output.strip():
        return None
    try:
        answer = json.loads(output)
        if "systemMessage" in answer:
            raise Refusal(answer["systemMessage"])
        if answer.get("decision") == "block":
            return Verdict(Response.DENY, answer["reason"])
        fields = answer["hookSpecificOutput"]
        if "permissionDecision" not in fields:
            return Verdict(Response.REMIND, fields["additionalContext"])
        return Verdict(Response(fields["permissionDecision"]), fields["permissionDecisionReason"])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Refusal(f"The guard's answer is not a verdict: {output[:200]}") from None


def _run(command: list[str], given: object, project: Path, timeout: float | None) -> str:
    try:
        ran = subprocess.run(
            command,
            input=json.dumps(given),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=project if project.is_dir() else None,
            env={**os.environ, "CLAUDE_PROJECT_DIR": str(project), TRIAL: "1"},
            timeout=timeout,
        )
    except OSError as error:
        raise Refusal(f"The guard cannot start {command[0]}: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise Refusal(f"The guard gave no answer in {timeout} s.") from None
    if ran.stderr.startswith("Timeout ("):  # from the runner's watchdog
        raise Refusal(f"A rule's pattern is too slow (over {CALL_SECONDS} s).")
    if ran.returncode:
        lines = ran.stderr.strip().splitlines()
        raise Refusal(lines[-1] if lines else f"The guard failed with exit code {ran.returncode}.")
    return ran.stdout
