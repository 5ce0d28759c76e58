"""The rule for an entry: drafted from its words, or empty for the user to fill in."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.guards.examples import examples_for
from memtriage.guards.installed import guard_id, guards_named
from memtriage.guards.rule import MATCHES_BY, Rule, RuleKind
from memtriage.judge import verdicts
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


def draft_note(memory: Memory, name: str) -> str:
    """What the user should know about the rule of a queued entry, or about its lack of one."""
    return "" if queued_rules(memory).get(name) else "It has no rule yet."


def queued_rules(memory: Memory) -> dict[str, Rule | None]:
    """By entry id. None where no rule could be drafted."""
    rules: dict[str, Rule | None] = {}
    for name, record in queued(memory).items():
        rules[name] = None
        with suppress(Refusal):
            rules[name] = Rule.from_json(record.get("rule"))
    return rules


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


def revised(rule: Rule, **changes: Any) -> Rule:
    """The rule with fields changed. Its derived examples are made anew, and the others stay."""
    new = replace(rule, **changes)
    used = {name.rstrip("?") for name in MATCHES_BY[new.kind]}
    unused: dict[str, Any] = {key: () for key in ("commands", "flags", "paths") if key not in used}
    if "text" not in used:
        unused |= {"text": "", "is_regex": False}
    new = replace(new, **unused)
    reworded = replace(rule, statement=new.statement, reason=new.reason, response=new.response)
    if new.problem() or new == reworded:
        return new
    derived = () if rule.problem() else examples_for(rule)
    own = [each for each in rule.examples if each not in derived and new.kind is rule.kind]
    return replace(new, examples=tuple(dict.fromkeys([*examples_for(new), *own])))
