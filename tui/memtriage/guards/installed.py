"""The rules that are queued, and those that are installed."""

from contextlib import suppress
from dataclasses import dataclass

from memtriage.errors import Refusal
from memtriage.guards.rule import Rule
from memtriage.guards.scopes import Site, sites
from memtriage.guards.settings import parsed
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.memory.queue import queued
from memtriage.text import json_text

_LABEL = {"format": "memtriage-guards", "version": 1}


@dataclass(frozen=True)
class Guard:
    site: Site
    rule: Rule

    @property
    def id(self) -> str:
        return self.rule.id


def rules_at(memory: Memory, site: Site) -> list[Rule]:
    document = memory.document(site.rules)
    data = parsed(document) if document else {}
    if data == {}:
        return []
    if not isinstance(data, dict) or not isinstance(data.get("rules"), list):
        raise Refusal(f"{site.rules} holds no list of rules.")
    if data.get("version") != _LABEL["version"]:
        raise Refusal(f"{site.rules} was written by a newer memtriage. Upgrade to use it.")
    return [Rule.from_json(each) for each in data["rules"]]


def rules_text(rules: list[Rule]) -> str:
    return json_text.dumps({**_LABEL, "rules": [rule.to_json() for rule in rules]})


def installed(memory: Memory) -> list[Guard]:
    """A rules file that cannot be read is left out here; the doctor names it."""
    guards: list[Guard] = []
    for site in sites(memory.places):
        with suppress(Refusal):
            guards += [Guard(site, rule) for rule in rules_at(memory, site)]
    return guards


def queued_rules(memory: Memory) -> dict[str, Rule | None]:
    """By entry id. None where no rule could be drafted."""
    rules: dict[str, Rule | None] = {}
    for name, record in queued(memory).items():
        rules[name] = None
        with suppress(Refusal):
            rules[name] = Rule.from_json(record.get("rule"))
    return rules


def entry_of(memory: Memory, guard: Guard) -> Entry | None:
    marked = (entry for entry in memory.entries if guard.id in entry.document.text)
    return next((entry for entry in marked if entry.meta.get("enforced") == guard.id), None)


def guards_named(memory: Memory, name: str) -> list[Guard]:
    """By a rule's id, or by the id of the memo that it enforces."""
    guards = installed(memory)
    if not any(guard.id == name for guard in guards):
        name = memory.entry(name).meta.get("enforced", name)
    return [guard for guard in guards if guard.id == name]
