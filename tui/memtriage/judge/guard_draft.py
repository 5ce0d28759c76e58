"""The rule for an entry: drafted from its words, or empty for the user to fill in."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.guards.examples import examples_for
from memtriage.guards.installed import guard_id, guards_named
from memtriage.guards.rule import Rule, RuleKind, fields_of
from memtriage.judge import verdicts
from memtriage.judge.guesses.symptom import symptom_text
from memtriage.judge.reading.rule_records import Outcome, RuleReading, rule_reading
from memtriage.judge.reading.rules import is_too_long
from memtriage.judge.reading.texts import readable
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import read_lesson, rule_sentence
from memtriage.memory.model import Memory
from memtriage.memory.state import queued


def drafted(memory: Memory, entry: Entry) -> Rule | None:
    """The rule of the entry's guard verdict, if it has one."""
    verdict = verdicts.guard_rule(memory, entry)
    return verdict.detail if verdict else None


def drafted_rules(memory: Memory) -> dict[str, Rule]:
    """The drafted rule of each live entry that has one, queued or not, by entry id."""
    return {entry.id: rule for entry in readable(memory) if (rule := drafted(memory, entry))}


def queued_rules(memory: Memory) -> dict[str, Rule | None]:
    """By entry id: the user's own rule, or else the drafted one, or None if there is neither."""
    rules: dict[str, Rule | None] = {}
    for name, record in queued(memory).items():
        rules[name] = None
        if "rule" in record:
            with suppress(Refusal):
                rules[name] = Rule.from_json(record["rule"])
        elif entry := memory.by_id.get(name):
            rules[name] = drafted(memory, entry)
    return rules


def draft_note(memory: Memory, name: str) -> str:
    """That a model has drafted a queued entry's rule, or why it has none. Otherwise empty."""
    entry = memory.by_id.get(name)
    if not entry or "rule" in queued(memory).get(name, {}):
        return "" if queued_rules(memory).get(name) else "It has no rule yet."
    match rule_reading(memory, entry):
        case RuleReading(Outcome.PROVEN):
            return "Drafted by a model, and proven on its examples."
        case RuleReading(Outcome.NO_RULE_FITS, reason):
            return f"No rule fits, says the reader: {reason}"
        case RuleReading(Outcome.FAILED_TWICE, reason):
            return f"It has no rule, because the reader's rule failed twice. {reason}"
    if drafted(memory, entry):
        return ""
    if is_too_long(entry):
        return "It has no rule yet, and is too long for the reader. Write one with `hooks edit`."
    return "It has no rule yet. Ask a model with `judge`, or write one with `hooks edit`."


def awaits_rule(memory: Memory, entry: Entry) -> bool:
    """Whether the reader can still be asked for the entry's rule."""
    return rule_reading(memory, entry) is None and not is_too_long(entry)


def symptom_rule(memory: Memory, entry: Entry) -> Rule | None:
    """A rule that shows the entry when a command prints its symptom, if it names one."""
    text = symptom_text(entry.body)
    rule = revised(_blank(memory, entry), kind=RuleKind.ON_SYMPTOM, text=text) if text else None
    return rule if rule and not rule.problem() else None


def _blank(memory: Memory, entry: Entry) -> Rule:
    statement, lesson = rule_sentence(entry.body), read_lesson(entry.body)
    return Rule(
        guard_id(memory, entry),
        RuleKind.FORBID_COMMAND,
        statement=clip(" ".join(statement.split()), 300),
        reason=clip(" ".join(lesson.why.split()), 300),
        instead=clip(" ".join(lesson.check.split()), 300),
    )


def current_rule(memory: Memory, entry: Entry) -> Rule:
    """The rule to start from when the user edits that of an entry."""
    guards = guards_named(memory, entry.id)
    known = queued_rules(memory).get(entry.id) or (guards[0].rule if guards else None)
    return known or drafted(memory, entry) or _blank(memory, entry)


def of_kind(rule: Rule, kind: RuleKind) -> Rule:
    """Another kind starts with nothing to match, as a field that stayed would narrow it unasked."""
    if kind is rule.kind:
        return rule
    empty = Rule("", kind)
    matching = fields_of(rule.kind) | fields_of(kind)
    emptied = {name: getattr(empty, name) for name in matching - {"instead"}}
    return replace(rule, kind=kind, examples=(), **emptied)


def revised(rule: Rule, **changes: Any) -> Rule:
    """The rule with fields changed. Its derived examples are made anew, and the others stay."""
    new = replace(rule, **changes)
    unused = {"commands", "flags", "paths", "text", "is_regex", "whole_file"} - fields_of(new.kind)
    empty = Rule("", new.kind)
    new = replace(new, **{name: getattr(empty, name) for name in unused})
    reworded = replace(rule, statement=new.statement, reason=new.reason, response=new.response)
    if new.problem() or new == reworded:
        return new
    derived = () if rule.problem() else examples_for(rule)
    own = [each for each in rule.examples if each not in derived and new.kind is rule.kind]
    anew = examples_for(new)
    # An example that names no branch would otherwise pass once the rule is limited to one.
    branch = next((each.branch for each in anew if each.blocks), "")
    own = [replace(each, branch=each.branch or branch) for each in own]
    return replace(new, examples=tuple(dict.fromkeys([*anew, *own])))
