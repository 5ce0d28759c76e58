"""Whether a rule's command has passed since the last edit, for `after` and for before-stop."""

from __future__ import annotations

import os

from .paths import absolute
from .rule import BaseRule, RuleKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .call import Call
    from .shell import Command
    from .targets import Target


def _ran_mark(rule: BaseRule) -> tuple[object, ...]:
    """Set while one of the commands in `after` has passed since the last edit."""
    return "ran", rule.after, rule.except_paths


def owed_mark(rule: BaseRule) -> tuple[object, ...]:
    """Set from an edit until a before-stop rule's command has passed, or it has asked for that."""
    return "owed", rule.id, rule.commands, rule.paths, rule.except_paths, rule.tools


def record(rule: BaseRule, call: Call) -> None:
    """Note what a call has done, once it has run."""
    if rule.after and (done := _runs_and_edits(rule, call, rule.after, ())):
        call.marks.put(_ran_mark(rule), done[-1])
    if rule.kind is RuleKind.BEFORE_STOP and (
        done := _runs_and_edits(rule, call, rule.commands, rule.paths)
    ):
        call.marks.put(owed_mark(rule), not done[-1])


def _runs_and_edits(
    rule: BaseRule, call: Call, wanted: tuple[str, ...], globs: tuple[str, ...]
) -> list[bool]:
    """True for a run and False for an edit. Of a line that has failed, only the edits count."""
    steps = (is_run for _, is_run in _steps(rule, call, wanted, globs))
    return [each for each in steps if each is not None and not (each and call.has_failed)]


def has_run_first(rule: BaseRule, call: Call, command: Command | None) -> bool:
    """Within one line only `&&` counts, as the agent cannot see a failure before it goes on."""
    in_earlier_call, in_line = call.marks.has(_ran_mark(rule)), False
    for step, has_run in _steps(rule, call, rule.after, ()) if command and call.script else ():
        if step is None or step.follows not in ("&&", "|", ""):
            in_line = False
        if step is command:
            break
        if has_run is False:
            in_earlier_call = in_line = False
        elif has_run and step and step.follows != "||":
            in_line = True
    return in_earlier_call or in_line


def _steps(
    rule: BaseRule, call: Call, wanted: tuple[str, ...], globs: tuple[str, ...]
) -> Iterator[tuple[Command | None, bool | None]]:
    """Each command in turn, with True if it is a wanted one, False if it edits, and else None."""
    # The `tools` of a before-stop rule are further ones whose calls count as edits.
    is_named = rule.kind is RuleKind.BEFORE_STOP and call.is_by(rule)
    may_edit = call.is_file_tool or bool(call.script) or is_named
    targets = call.targets() if may_edit else []
    edits = [target for target in targets if _is_edit(rule, target, globs)]
    if not call.script:
        is_pathless_edit = may_edit and not targets and not globs
        yield None, False if edits or is_pathless_edit else None
        return
    from .commands import in_order, really_run

    editing = {command for target in edits for command in call.commands_that_change(target)}
    running = really_run(wanted, call.script)
    for command in in_order(call.script):
        # The log in `pytest | tee log` is no edit that came after the tests.
        is_output = command.source in running or not running.isdisjoint(command.members)
        if is_output:
            running.add(command)
        yield command, True if command in running else False if command in editing else None


def _is_edit(rule: BaseRule, target: Target, globs: tuple[str, ...]) -> bool:
    if any(map(target.matches, rule.except_paths)):
        return False
    if globs:
        return any(map(target.is_under, globs))
    # Scratch files, git's own files and saved memos are no changes to the project.
    config = absolute(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude", "/")
    if target.paths[0].startswith(f"{config}/projects/"):
        return False
    return any(not each.startswith((".git/", "$")) for each in target.relatives)
