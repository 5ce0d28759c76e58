"""The rule for an entry: drafted from its words, or empty for the user to fill in."""

from dataclasses import replace
from typing import Any

from memtriage.files.sections import headings_above
from memtriage.guards.examples import examples_for
from memtriage.guards.installed import guard_id, guards_named, queued_rules
from memtriage.guards.rule import MATCHES_BY, Rule, RuleKind
from memtriage.judge.guesses.drafting.drafter import draft_rule
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import read_lesson, rule_sentence
from memtriage.memory.model import Memory
from memtriage.secrets import MASK, REDACTED


def drafted(memory: Memory, entry: Entry) -> Rule | None:
    """A rule is stored, so it is drafted from the words without their secrets."""
    said = entry.body, entry.description
    rule = draft_rule(guard_id(memory, entry), *said)
    if rule and entry.is_part:  # Most parts state no rule, and their file need not be parsed.
        rule = draft_rule(rule.id, *said, _titles_above(entry))
    matched = " ".join([*rule.commands, *rule.flags, *rule.paths, rule.text]) if rule else ""
    if not rule or MASK in matched or REDACTED in matched:
        return None
    return None if rule.problem() else rule


def _titles_above(part: Entry) -> tuple[str, ...]:
    """The file's description, and the headings that the part stands under."""
    headings = headings_above(part.document, part.line - 1)
    titles = (part.document.meta.get("description", ""), *(each.text for each in headings))
    return tuple(map(part.document.redact, titles))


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
    """With fields changed. The derived examples are made anew; the others stay."""
    new = replace(rule, **changes)
    used = {name.rstrip("?") for name in MATCHES_BY[new.kind]}
    unused: dict[str, Any] = {key: () for key in ("commands", "flags", "paths") if key not in used}
    new = (
        replace(new, **unused)
        if "text" in used
        else replace(new, **unused, text="", is_regex=False)
    )
    if (
        new.problem()
        or replace(new, statement=rule.statement, reason=rule.reason, response=rule.response)
        == rule
    ):
        return new
    derived = () if rule.problem() else examples_for(rule)
    own = [each for each in rule.examples if each not in derived and new.kind is rule.kind]
    return replace(new, examples=tuple(dict.fromkeys([*examples_for(new), *own])))
