"""Make installed guards follow a store that `relink` brings over."""

from dataclasses import replace
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.guards import hooks
from memtriage.claude.places import inside, path_key
from memtriage.guards.installed import (
    Guard,
    entry_of,
    former_site,
    guard_id,
    rules_at,
    rules_text,
    settings_had,
)
from memtriage.guards.rule import Rule
from memtriage.guards.scopes import HookScope, Site, site_for, sites


def follow_store(draft: Draft, former: Draft, project: Path | None) -> None:
    """`former` is a draft of the former store, and `project` is where that store's project was."""
    for site in sites(draft.places):
        present = rules_at(draft.memory, site)
        if site.scope is HookScope.PERSONAL:
            _bring_personal(draft, former, project, present)
        elif site.scope is HookScope.ALL:
            rules = [_followed(draft, former, site, rule) for rule in present]
            if rules != present:
                draft.write(site.rules, rules_text(rules, settings_had(draft.memory, site)))


def _bring_personal(draft: Draft, former: Draft, project: Path | None, present: list[Rule]) -> None:
    """The former folder of rules stays, as the hook of a copy of the project may still run it."""
    site = site_for(draft.places, HookScope.PERSONAL)
    source = former_site(draft.memory, site)
    if project and not source:
        source = replace(site, folder=site.folder.with_name(path_key(project)))
    earlier = rules_at(draft.memory, source) if source else []
    if not source or not earlier:
        return
    # Installing a guard after the rename has copied the earlier ones already.
    rules = {rule.id: rule for rule in (*earlier, *present)}.values()
    followed = [_followed(draft, former, site, rule) for rule in rules]
    hooks.put_personal_rules(draft, site, followed, settings_had(draft.memory, source))
    draft.note(f"Its guards come along: {', '.join(rule.id for rule in followed)}.")


def _followed(draft: Draft, former: Draft, site: Site, rule: Rule) -> Rule:
    """A rule names its store in its memo's path, its installers and, for a part, its id."""
    old, new = former.places.memory, draft.places.memory
    entry = entry_of(former.original, Guard(site, rule))
    if entry and entry.is_part:
        name, _, anchor = entry.id.partition("#")
        now = replace(entry, id=f"{former.new_ids.get(name) or name}#{anchor}")
        rule = replace(rule, id=guard_id(draft.memory, now))
    if rule.memo and inside(Path(rule.memo), old):
        memo = new / former.current_path(Path(rule.memo)).relative_to(old)
        rule = replace(rule, memo=str(memo))
    if path_key(old) in rule.installed_by:
        installers = {*rule.installed_by, path_key(new)} - {path_key(old)}
        rule = replace(rule, installed_by=tuple(sorted(installers)))
    return rule
