"""Ask the runner which rules fire on the calls of past conversations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from memtriage.claude.transcripts import Answer, Event, Outcome, ToolCall, guards_in
from memtriage.guards.rule import Response, Rule, RuleKind
from memtriage.guards.runner.events import AFTER_TOOL, BEFORE_TOOL, BRANCH, FAILED, REPLAYED, STOP
from memtriage.guards.trial import verdicts
from memtriage.markdown.plain import clip
from memtriage.secrets import StoreSecrets

BATCH = 2_000  # One process judges whole conversations, until it has about this many events.

Action = ToolCall | Answer
# Each action of one conversation, with the positions of the rules that fire on it.
Judged = list[tuple[Action, set[int]]]


def judged(
    rules: Sequence[Rule], conversations: Iterable[Sequence[Event]], root: Path
) -> Iterator[Judged]:
    """One result for each conversation, in their order."""
    batch: list[list[Action]] = []
    for events in conversations:
        batch.append([event for event in events if isinstance(event, Action)])
        if sum(map(len, batch)) >= BATCH:
            yield from _judge_batch(rules, batch, root)
            batch = []
    yield from _judge_batch(rules, batch, root)


def shown(action: Action, secrets: StoreSecrets) -> str:
    """The day and the call. It is masked first, since half a secret is no longer recognised."""
    what = "finished without a passing run"
    if isinstance(action, ToolCall):
        path = action.input.get("file_path") or action.input.get("notebook_path") or ""
        what = str(action.input.get("command") or f"{action.tool} {path}")
    return f"{action.time[:10]}  {clip(' ⏎ '.join(secrets.mask(what).splitlines()), 300)}".strip()


def _judge_batch(rules: Sequence[Rule], batch: list[list[Action]], root: Path) -> list[Judged]:
    # After a denial the runner skips other rules, so here each one only reminds.
    numbered = [
        replace(rule, id=f"#{at}", response=Response.REMIND, examples=())
        for at, rule in enumerate(rules)
    ]
    positions = {rule.id: at for at, rule in enumerate(numbered)}
    with_output = any(part.kind is RuleKind.ON_SYMPTOM for rule in rules for part in rule.parts)
    results: list[Judged] = [[(action, set()) for action in actions] for actions in batch]
    asked = [
        (action, fired, hook_input)
        for session, result in enumerate(results)
        for action, fired in result
        for hook_input in _hook_inputs(action, str(session), with_output)
    ]
    answers = verdicts(numbered, [hook_input for *_, hook_input in asked], root) if asked else []
    for (action, fired, _), verdict in zip(asked, answers, strict=True):
        named = guards_in(verdict.message) if verdict else []
        found = (positions[name] for name in named if name in positions)
        fired.update(at for at in found if _can_judge(rules[at], action))
    return results


def _hook_inputs(action: Action, session: str, with_output: bool) -> Iterator[dict[str, Any]]:
    common = {"session_id": session, "cwd": action.cwd, BRANCH: action.branch}
    if isinstance(action, Answer):
        if not action.is_subagent:
            yield common | {"hook_event_name": STOP, REPLAYED: True}
        return
    call = common | {"tool_name": action.tool, "tool_input": action.input}
    has_failed = action.outcome in (Outcome.FAILED, Outcome.INTERRUPTED)
    yield call | {"hook_event_name": BEFORE_TOOL, REPLAYED: action.has_run, FAILED: has_failed}
    if with_output and action.output and action.has_run:
        response = {"stdout": action.output}
        yield call | {"hook_event_name": AFTER_TOOL, "tool_response": response, REPLAYED: False}


def _can_judge(rule: Rule, action: Action) -> bool:
    """A transcript holds only the changed piece of an edited file, not what the rest has."""
    needs_the_rest = any(
        part.whole_file and (part.kind is RuleKind.REQUIRE_TEXT or part.unless)
        for part in rule.parts
    )
    return not (needs_the_rest and isinstance(action, ToolCall) and action.tool == "Edit")
