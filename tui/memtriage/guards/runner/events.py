"""The events of Claude Code that the runner answers, and the tools that a rule must see on each."""

from __future__ import annotations

from .rule import BaseRule, RuleKind

BEFORE_TOOL, AFTER_TOOL, AFTER_FAILURE = "PreToolUse", "PostToolUse", "PostToolUseFailure"
STOP = "Stop"
SHELL_TOOLS, FILE_TOOLS = ("Bash", "PowerShell"), ("Write", "Edit", "NotebookEdit")
MONITOR = "Monitor"  # It runs a command too. A matcher that lists Bash by name gets it.

# In a call that is off disk, these keys stand in for what the runner would look up.
BRANCH = "memtriage_branch"  # the branch that is checked out
EARLIER = "memtriage_earlier"  # the calls that have run before it, the oldest first
REPLAYED = "memtriage_replayed"  # in a batch: the earlier calls of its session have run before it

FILE_KINDS = (
    RuleKind.PROTECT_PATH,
    RuleKind.FORBID_TEXT,
    RuleKind.REQUIRE_TEXT,
    RuleKind.APPEND_ONLY,
    RuleKind.OWN_TASK,
)


def tool_globs(rule: BaseRule) -> tuple[str, ...]:
    """As in the client's permissions, `mcp__server` stands for all tools of that server."""
    names = [name.strip() for name in rule.tools if name.strip()]
    servers = [name for name in names if name.startswith("mcp__") and name.count("__") == 1]
    return (*names, *(f"{name}__*" for name in servers if "*" not in name))


def tools_by_event(rule: BaseRule) -> dict[str, tuple[str, ...]]:
    """The events that the rule needs, and on each the tools, by name or glob."""
    named = tool_globs(rule)
    needs: dict[str, tuple[str, ...]] = {}
    if rule.after or rule.kind is RuleKind.BEFORE_STOP:
        needs = {AFTER_TOOL: (*SHELL_TOOLS, *FILE_TOOLS), AFTER_FAILURE: SHELL_TOOLS}
    if rule.kind is RuleKind.BEFORE_STOP:
        return {**needs, AFTER_TOOL: (*needs[AFTER_TOOL], *named), STOP: ()}
    if rule.kind is RuleKind.ON_SYMPTOM:
        tools = named or SHELL_TOOLS
        return {event: (*needs.get(event, ()), *tools) for event in (AFTER_TOOL, AFTER_FAILURE)}
    usual = (*SHELL_TOOLS, *FILE_TOOLS) if rule.kind in FILE_KINDS else SHELL_TOOLS
    return {BEFORE_TOOL: named or usual, **needs}
