"""A guard as one plain sentence, with its conditions."""

from collections.abc import Iterator, Sequence

from memtriage.guards.runner.rule import BaseRule, Response, RuleKind

_VERBS = {Response.DENY: "Deny", Response.ASK: "Ask before", Response.REMIND: "Remind on"}
_MISSING = "…"  # stands for a field that is still to be filled in


def sentence(parts: Sequence[BaseRule]) -> str:
    """The rules of one guard. A verb is said again only where it changes."""
    clauses: list[str] = []
    last_verb = ""
    for part in parts:
        verb, clause = _verb(part), _subject(part) + "".join(_conditions(part))
        if not clauses:
            clauses.append(f"{verb} {clause}")
        else:
            clauses.append(f"also {clause}" if verb == last_verb else f"{verb.lower()} {clause}")
        last_verb = verb
    return "; ".join(clauses)


def _verb(rule: BaseRule) -> str:
    # These two kinds have one way of answering, whatever their response is.
    verbs = {RuleKind.BEFORE_STOP: "Ask for", RuleKind.ON_SYMPTOM: "Show the memo when"}
    return verbs.get(rule.kind) or _VERBS[rule.response]


def _any_of(words: Sequence[str]) -> str:
    return " or ".join(words) or _MISSING


def _subject(rule: BaseRule) -> str:
    commands, flags, paths = map(_any_of, (rule.commands, rule.flags, rule.paths))
    text = _text(rule)
    if rule.kind is RuleKind.ON_SYMPTOM:
        return f"{commands if rule.commands else 'a command'} prints {text}"
    if rule.kind is RuleKind.BEFORE_STOP:
        changed = paths if rule.paths else "a file"
        return f"a passing run of {commands} before finishing, if {changed} changed"
    if rule.kind is RuleKind.FORBID_TOOL:
        holding = f" with {text}" if rule.text else ""
        return f"calls of {_any_of(rule.tools)}{holding}{f' on {paths}' if rule.paths else ''}"
    if rule.tools and not rule.paths:
        paths = "the input"
    elif rule.is_regex and not _whole_word(rule.text) and rule.statement and not rule.whole_file:
        # Few people can read a pattern, so the rule's own words stand for it.
        return f"{'edits' if rule.paths else 'commands'} that break “{rule.statement}”"
    lacking = f"without {text}{' anywhere in the file' if rule.whole_file else ''}"
    return {
        RuleKind.FORBID_FLAG: f"{commands} with {flags}",
        RuleKind.REQUIRE_FLAG: f"{commands} without {flags}",
        RuleKind.FORBID_COMMAND_TEXT: f"{text} in {commands if rule.commands else 'a command'}",
        RuleKind.PROTECT_PATH: f"changes to {paths}",
        RuleKind.FORBID_TEXT: f"{text} {'anywhere in' if rule.whole_file else 'in'} {paths}",
        RuleKind.REQUIRE_TEXT: f"{paths} {lacking}",
        RuleKind.APPEND_ONLY: f"changes other than appending to {paths}",
        RuleKind.OWN_TASK: f"changes to another task's folder in {paths}",
    }.get(rule.kind, commands)


def _conditions(rule: BaseRule) -> Iterator[str]:
    if rule.tools and rule.kind is not RuleKind.FORBID_TOOL:
        yield f" in calls of {_any_of(rule.tools)}"
    if rule.fields:
        yield f", in the field {_any_of(rule.fields)}"
    if rule.branches:
        yield f" on the branch {_any_of(rule.branches)}"
    if rule.except_paths:
        yield f", except in {_any_of(rule.except_paths)}"
    excuses = []
    if rule.unless:
        excuses.append(_any_of([f"“{text}”" for text in rule.unless]) + " is there")
    if rule.after:
        excuses.append(f"{_any_of(rule.after)} has passed since the last edit")
    if excuses:
        yield f", unless {_any_of(excuses)}"


def _text(rule: BaseRule) -> str:
    plain = _whole_word(rule.text) if rule.is_regex else rule.text
    if not rule.text:
        return _MISSING
    return f"“{plain}”" if plain else f"the pattern “{rule.text}”"


def _whole_word(pattern: str) -> str:
    """The plain text of a pattern that only adds word boundaries to it."""
    inner = pattern.removeprefix(r"\b").removesuffix(r"\b")
    text = inner.replace("\\", "")
    escaped = "".join("\\" + char if char in "()[]{}?*+-|^$.&~# " else char for char in text)
    return text if escaped == inner != pattern else ""
