"""When a rule of each kind fires on a call."""

from __future__ import annotations

import posixpath
from collections import Counter

from .events import AFTER_FAILURE, AFTER_TOOL, BEFORE_TOOL, FILE_KINDS, STOP
from .patterns import holds_text, is_excused
from .rule import BaseRule, RuleKind
from .text import UNKNOWN, with_values_joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Run
    from .call import Call
    from .shell import Command
    from .targets import Target

_TEXT_KINDS = (RuleKind.FORBID_COMMAND_TEXT, RuleKind.FORBID_TEXT, RuleKind.REQUIRE_TEXT)


def fires(rule: BaseRule, call: Call) -> bool:
    """A before-stop or on-symptom rule that fires is marked, so that it does not fire again."""
    if rule.kind is RuleKind.BEFORE_STOP:
        return call.event == STOP and _asks_before_stop(rule, call)
    if rule.kind is RuleKind.ON_SYMPTOM:
        return call.event in (AFTER_TOOL, AFTER_FAILURE) and _shows_memo(rule, call)
    if call.event != BEFORE_TOOL or not call.is_by(rule):
        return False
    reads_fields = rule.kind in _TEXT_KINDS and not rule.commands and not call.is_understood(rule)
    if rule.kind is RuleKind.FORBID_TOOL or reads_fields:
        return _breaks_input_rule(rule, call) and _applies(rule, call, call.folder)
    if rule.kind in FILE_KINDS:
        return _breaks_file_rule(rule, call)
    script = call.script_for(rule)
    if script is None:
        return False
    from .commands import breaches

    found = breaches(rule, call, script)
    return any(_applies(rule, call, command.folder, command, run) for run, command in found)


def _applies(
    rule: BaseRule, call: Call, folder: str, command: Command | None = None, run: Run | None = None
) -> bool:
    """Whether the rule's `branches` and `after` leave it in force at this point of the call."""
    if rule.branches:
        from .branch import branches_of, checked_out, is_among

        if run and command:
            branches = branches_of(call, run, command)
        else:
            branches = [checked_out(call, folder, command)]
        if not is_among(branches, rule.branches):
            return False
    if rule.after:
        from .order import has_run_first

        return not has_run_first(rule, call, command)
    return True


def _asks_before_stop(rule: BaseRule, call: Call) -> bool:
    from .order import owed_mark

    # While any hook keeps the agent going, asking could make a loop.
    if call.is_kept_going or not call.marks.has(owed_mark(rule)):
        return False
    if is_excused(rule, [call.last_message]) or not _applies(rule, call, call.folder):
        return False
    return call.marks.put(owed_mark(rule), False)


def _shows_memo(rule: BaseRule, call: Call) -> bool:
    if not call.is_by(rule) or not holds_text(rule, call.outputs()):
        return False
    given = call.field_texts(())
    if is_excused(rule, [*given, *call.outputs()]):
        return False
    # The memo quotes its symptom, and reading it must not use up the one showing.
    if rule.memo and any(posixpath.dirname(rule.memo) in text for text in given):
        return False
    if rule.commands:
        from .commands import really_run

        script = call.script_for(rule)
        if not script or not really_run(rule.commands, script):
            return False
    if any(map(call.target_at(".", call.folder).matches, rule.except_paths)):
        return False
    # A subagent has a conversation of its own, under the same session.
    return _applies(rule, call, call.folder) and call.marks.put(
        ("shown", rule.id, call.agent), True
    )


def _breaks_input_rule(rule: BaseRule, call: Call) -> bool:
    """For a tool of which only the input fields are known."""
    if rule.paths or rule.except_paths:
        targets = call.targets(() if rule.text else rule.fields)
        counted = [each for each in targets if not any(map(each.matches, rule.except_paths))]
        if rule.paths and not any(each.matches(glob) for each in counted for glob in rule.paths):
            return False
        if targets and not counted:
            return False
    if is_excused(rule, call.field_texts(())):
        return False
    texts = call.field_texts(rule.fields)
    if rule.kind is RuleKind.REQUIRE_TEXT:
        # One cell of a notebook does not show what the whole file holds.
        return bool(rule.tools) and not holds_text(rule, texts)
    if rule.text:
        return holds_text(rule, texts)
    return not rule.fields or any(text not in ("", "false", "null") for text in texts)


def _breaks_file_rule(rule: BaseRule, call: Call) -> bool:
    if rule.kind is RuleKind.OWN_TASK and call.changes_other_task():
        return not is_excused(rule, call.field_texts(())) and _applies(rule, call, call.folder)
    for target in call.targets(rule.fields):
        if not _breaks_at(rule, call, target) or any(map(target.matches, rule.except_paths)):
            continue
        commands: list[Command | None] = [*call.commands_that_change(target)]
        for command in commands or [None]:
            if not _is_change_excused(rule, call, command) and _applies(
                rule, call, target.paths[0], command
            ):
                return True
    return False


def _is_change_excused(rule: BaseRule, call: Call, command: Command | None) -> bool:
    if not rule.unless or rule.kind in _TEXT_KINDS:  # These look at the lines that are written.
        return False
    if command and command.run:
        from .commands import has_excuse

        return has_excuse(rule, command.run, command)
    return is_excused(rule, call.field_texts(()))


def _breaks_at(rule: BaseRule, call: Call, target: Target) -> bool:
    if rule.kind is RuleKind.PROTECT_PATH:
        return any(map(target.is_under, rule.paths))
    if rule.kind is RuleKind.APPEND_ONLY:
        return any(call.rewrites(target, glob) for glob in rule.paths)
    if rule.kind is RuleKind.OWN_TASK:
        return call.is_in_other_task(target, rule.paths)
    if rule.paths and not any(map(target.matches, rule.paths)):
        return False
    change = call.text_change(target)
    if change is None:
        return False
    if rule.kind is RuleKind.REQUIRE_TEXT:
        return _lacks_text(rule, call, *change)
    return _adds_text(rule, target.paths[0], *change)


def _lacks_text(rule: BaseRule, call: Call, before: str | None, after: str) -> bool:
    if UNKNOWN in after or holds_text(rule, [after]) or is_excused(rule, [after]):
        return False
    # Off disk, an edit shows only a part of its file.
    return before is None or (rule.whole_file and not call.off_disk) or holds_text(rule, [before])


def _adds_text(rule: BaseRule, path: str, before: str | None, after: str) -> bool:
    if rule.whole_file:
        return holds_text(rule, after.split(UNKNOWN)) and not is_excused(rule, [after])
    if "\n" in rule.text and not rule.is_regex:
        is_added = after.count(rule.text) > (before or "").count(rule.text)
        return is_added and not is_excused(rule, [after])
    if rule.is_regex:
        before = with_values_joined(before or "", path, rule.text)
        after = with_values_joined(after, path, rule.text)
    elif rule.text not in after:
        return False
    old_lines = Counter(before.split("\n") if before else [])
    new_lines = Counter(after.removesuffix("\n").split("\n")) - old_lines
    known = [line for line in new_lines if UNKNOWN[0] not in line]
    return holds_text(rule, [line for line in known if not is_excused(rule, [line])])
