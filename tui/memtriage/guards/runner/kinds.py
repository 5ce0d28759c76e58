"""When a rule of each kind fires on a call."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator

from .arguments import Run, is_about_dry_runs
from .call import Call
from .errors import Problem
from .printed import UNKNOWN
from .programs import program_name
from .rule import BaseRule, RuleKind
from .script import Script
from .shell import Command
from .text import with_values_joined
from .wrappers import is_wrapped_like


def fires(rule: BaseRule, call: Call) -> bool:
    if rule.kind is RuleKind.PROTECT_PATH:
        return call.changes_any(rule.paths)
    if rule.kind is RuleKind.APPEND_ONLY:
        return any(call.rewrites(each, glob) for each in call.targets() for glob in rule.paths)
    if rule.kind is RuleKind.OWN_TASK:
        return call.leaves_its_task(rule.paths)
    if rule.kind in (RuleKind.FORBID_TEXT, RuleKind.REQUIRE_TEXT):
        return any(_breaks_text_rule(rule, *each) for each in call.text_changes(rule.paths))
    if call.script is None:
        return False
    if rule.kind is RuleKind.FORBID_COMMAND_TEXT and not rule.commands:
        return any(map(text_finder(rule), call.script.without_mentions(rule.text)))
    return any(_breaks_command_rule(rule, *each) for each in _named_runs(rule, call.script))


def _named_runs(rule: BaseRule, script: Script) -> Iterator[tuple[Run, Command, Run]]:
    for text in rule.commands:
        name = program_name(text.split()[0])
        for run, command in script.runs:
            if name in (run.name, run.program):
                named = Run([word.strip("\"'") for word in text.split()])
                if run.is_a(named) and not _is_alternative(rule, run, named):
                    yield run, command, named


def _is_alternative(rule: BaseRule, run: Run, named: Run) -> bool:
    """With "use `uv run pytest`, not `pytest`", the one must not be stopped as the other."""
    if rule.kind not in (RuleKind.FORBID_COMMAND, RuleKind.USE_INSTEAD):
        return False
    for text in rule.instead.split("`")[1::2] or [rule.instead]:
        words = text.strip(" .…").split()
        if not words:
            continue
        if is_wrapped_like(run, words):
            return True
        alternative = Run(words)
        if run.is_a(alternative) and alternative.is_a(named) and not named.is_a(alternative):
            return True
        if "/" in words[0] and "/" not in named.words[0] and run.words[0].endswith(words[0]):
            return True
    return False


def _breaks_command_rule(rule: BaseRule, run: Run, command: Command, named: Run) -> bool:
    if run.is_dry and not is_about_dry_runs(run, [*named.words[1:], *rule.flags, rule.text]):
        return False
    if rule.kind is RuleKind.FORBID_COMMAND_TEXT:
        return any(map(text_finder(rule), [command.typed, " ".join(run.words), *command.fed()]))
    only_asks = {"--help"} if run.operands else {"--help", "--version"}
    if (run.flags & only_asks) - {*rule.flags, *named.flags}:
        return False
    if rule.kind in (RuleKind.FORBID_FLAG, RuleKind.REQUIRE_FLAG):
        has_one = any(run.has_flag(flag, named) for flag in rule.flags)
        return has_one == (rule.kind is RuleKind.FORBID_FLAG)
    return True


def _breaks_text_rule(rule: BaseRule, path: str, before: str | None, after: str) -> bool:
    holds = text_finder(rule)
    if rule.kind is RuleKind.REQUIRE_TEXT:
        return UNKNOWN not in after and not holds(after) and (before is None or holds(before))
    if "\n" in rule.text and not rule.is_regex:
        return after.count(rule.text) > (before or "").count(rule.text)
    if rule.is_regex:
        before = with_values_joined(before or "", path, rule.text)
        after = with_values_joined(after, path, rule.text)
    old_lines = Counter(before.split("\n") if before else [])
    new_lines = Counter(after.removesuffix("\n").split("\n")) - old_lines
    return any(holds(line) for line in new_lines if UNKNOWN[0] not in line)


def text_finder(rule: BaseRule) -> Callable[[str], bool]:
    if not rule.is_regex:
        return lambda text: rule.text in text
    try:
        search = re.compile(rule.text).search
    except (re.error, OverflowError, RecursionError) as error:
        raise Problem(f"its pattern is not a regular expression: {error}") from None
    return lambda text: any(map(search, text.split("\n")))
