"""The rules that are queued, and those that are installed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from memtriage.base import json_text
from memtriage.base.caching import per_memory
from memtriage.base.errors import Refusal
from memtriage.claude.hook_settings import LEVELS, parsed
from memtriage.claude.places import path_key
from memtriage.files.document import Document
from memtriage.guards.launch import hook_folders
from memtriage.guards.rule import Rule
from memtriage.guards.runner.rule import FORMAT, VERSIONS
from memtriage.guards.scopes import HookScope, Site, sites
from memtriage.markdown.plain import slug
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory


@dataclass(frozen=True)
class Guard:
    site: Site
    rule: Rule

    @property
    def id(self) -> str:
        return self.rule.id


def rules_at(memory: Memory, site: Site) -> list[Rule]:
    document = memory.document(site.rules)
    return rules_in(document) if document else []


def rules_in(document: Document) -> list[Rule]:
    data = parsed(document)
    if data == {}:
        return []
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Refusal(f"{document.path} is not a file of guards.")
    if data.get("version") not in VERSIONS:
        raise Refusal(f"{document.path} was written by a newer memtriage. Upgrade to use it.")
    if not isinstance(data.get("rules"), list):
        raise Refusal(f"{document.path} holds no list of rules.")
    return [Rule.from_json(each) for each in data["rules"]]


def version_for(rules: Iterable[Rule]) -> int:
    """The lowest version that holds the rules, as an earlier runner may be the one to read them."""
    return max((rule.version for rule in rules), default=1)


def rules_text(rules: list[Rule], settings_had: Sequence[str] = ()) -> str:
    listed = [rule.to_json() for rule in rules]
    label = {"format": FORMAT, "version": version_for(rules)}
    return json_text.dumps({**label, "settings_had": settings_had, "rules": listed})


def settings_had(memory: Memory, site: Site) -> list[str]:
    """The LEVELS that the settings file had before the first of the site's rules."""
    document = memory.document(site.rules)
    return settings_had_in(document) if document else []


def settings_had_in(document: Document) -> list[str]:
    had = parsed(document).get("settings_had")
    return [level for level in LEVELS if isinstance(had, list) and level in had]


def former_site(memory: Memory, site: Site) -> Site | None:
    """After a project is renamed or copied, its hook still runs the rules of the old path."""
    document = memory.document(site.settings) if site.scope is HookScope.PERSONAL else None
    for folder in hook_folders(document) if document else ():
        former = replace(site, folder=folder, folder_in_hook=str(folder))
        if folder.parent == site.folder.parent and rules_at(memory, former):
            return former
    return None


def installed(memory: Memory) -> list[Guard]:
    """A rules file that cannot be read is left out here; the doctor names it."""
    guards: list[Guard] = []
    for site in sites(memory.places):
        with suppress(Refusal):
            guards += [Guard(site, rule) for rule in rules_at(memory, site)]
    return guards


def _digest(memory: Memory, entry: Entry) -> str:
    return path_key(memory.places.memory / entry.id)[:4]


def exported_test(entry: Entry) -> str | None:
    """The exported test that the entry names as its enforcer."""
    mark = entry.meta.get("enforced", "")
    return mark if mark.endswith(".py") else None


def guard_id(memory: Memory, entry: Entry) -> str:
    """Lessons of several projects meet in one rules file, so a name alone would not do."""
    if entry.meta.get("enforced") and not exported_test(entry):
        return entry.meta["enforced"]
    return f"{slug(entry.title, 32) or 'guard'}-{_digest(memory, entry)}"


@per_memory
def _by_digest(memory: Memory) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for entry in memory.entries:
        found.setdefault(_digest(memory, entry), []).append(entry)
    return found


def entry_of(memory: Memory, guard: Guard) -> Entry | None:
    """A part of a file has no frontmatter for a mark, and is known by the id alone."""
    marked = [entry for entry in memory.entries if guard.id in entry.document.text]
    candidates = [*marked, *_by_digest(memory).get(guard.id[-4:], ())]
    return next((entry for entry in candidates if guard_id(memory, entry) == guard.id), None)


def guards_named(memory: Memory, name: str) -> list[Guard]:
    """By a rule's id, or by the id of the memo that it enforces."""
    guards = installed(memory)
    if not any(guard.id == name for guard in guards):
        name = guard_id(memory, memory.entry(name))
    return [guard for guard in guards if guard.id == name]
