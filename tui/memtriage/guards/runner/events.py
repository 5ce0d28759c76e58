"""The events of Claude Code that the runner answers, and the tools that a rule must see on each."""

from __future__ import annotations

from .rule import BaseRule, RuleKind

BEFORE_TOOL, AFTER_TOOL, AFTER_FAILURE = "PreToolUse", "PostToolUse", "PostToolUseFailure"
STOP = "Stop"
SHELL_TOOLS, FILE_TOOLS = ("Bash", "PowerShell"), ("Write", "Edit", "NotebookEdit")
MONITOR = "Monitor"  # It runs a command too. A matcher that lists Bash by name gets it.

# In a call that is off disk, these keys stand in for what the runner would look up.
BRANCH = "memtriage_branch"  # the branch that is checked out
FAILED = "memtriage_failed"  # it has failed or was interrupted, once it had started
EARLIER = "memtriage_earlier"  # the calls that have run before it, the oldest first
REPLAYED = "memtriage_replayed"  # in a batch: it continues its session and, if true, has run

FILE_KINDS = (
    RuleKind.PROTECT_PATH,
    RuleKind.FORBID_TEXT,
    RuleKind.REQUIRE_TEXT,
    RuleKind.APPEND_ONLY,
    RuleKind.OWN_TASK,
)


def judged_tools(rule: BaseRule) -> tuple[str, ...]:
    """The tools that the rule is about, by name or glob. For before-stop, those that edit."""
    names = [name.strip() for name in rule.tools if name.strip()]
    if not names:
        is_about_files = rule.kind in FILE_KINDS or rule.kind is RuleKind.BEFORE_STOP
        return (*SHELL_TOOLS, *FILE_TOOLS) if is_about_files else SHELL_TOOLS
    # As in the client's permissions, `mcp__server` stands for all the tools of that server.
    servers = [name for name in names if name.startswith("mcp__") and name.count("__") == 1]
    return (*names, *(f"{name}__*" for name in servers if "*" not in name))


def follows_order(rule: BaseRule) -> bool:
    """Whether the rule must know which edits and commands have come before."""
    return bool(rule.after) or rule.kind is RuleKind.BEFORE_STOP


def tools_by_event(rule: BaseRule) -> dict[str, tuple[str, ...]]:
    """The events that the rule needs, and the tools that it must see on each."""
    tools = judged_tools(rule)
    done = (*SHELL_TOOLS, *FILE_TOOLS) if follows_order(rule) else ()
    failed = SHELL_TOOLS if follows_order(rule) else ()
    if rule.kind is RuleKind.BEFORE_STOP:
        return {AFTER_TOOL: (*done, *tools), AFTER_FAILURE: failed, STOP: ()}
    if rule.kind is RuleKind.ON_SYMPTOM:
        return {AFTER_TOOL: (*done, *tools), AFTER_FAILURE: (*failed, *tools)}
    return {BEFORE_TOOL: tools, **({AFTER_TOOL: done, AFTER_FAILURE: failed} if done else {})}
