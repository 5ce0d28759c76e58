"""Take back a change to guards, whose files other projects and Claude Code write as well.

Each project has its own history, but all share the rules, the runner and the hook of the scope
`all`. So rules are taken back one by one, and the hook and the runner stay while any rule does.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.plan import Write
from memtriage.files.document import Document
from memtriage.guards import launch
from memtriage.guards.installed import rules_in, rules_text, settings_had_in, version_for
from memtriage.guards.rule import Rule
from memtriage.guards.scopes import EXCLUDED, HookScope, Site
from memtriage.journal.nodes import Conflict, Effect, File, Node, Swap
from memtriage.journal.simulation import Simulation


def take_back(draft: Simulation, effects: Sequence[Effect], sites: Sequence[Site]) -> None:
    """Take back all effects of a change, the last one first."""
    swaps = [effect for effect in effects if isinstance(effect, Swap)]
    settled: set[Path] = set()
    for site in sites:
        if _take_back_shared(draft, swaps, site):
            settled |= _files_of(site)
    exclusions = [swap for swap in swaps if _adds_exclusion(swap)]
    for effect in reversed(effects):
        if not (isinstance(effect, Swap) and (effect.path in settled or effect in exclusions)):
            draft.take_back(effect)
    for swap in exclusions:
        if any(_has_new_settings(draft, swaps, site) for site in sites):
            draft.notes.append("The personal settings file stays, so git goes on ignoring it.")
        else:
            draft.take_back(swap)
            # Its folder may have come with it, and was not empty when its own turn came.
            for folder in (each for each in swaps if each.path == swap.path.parent):
                draft.take_back(folder)


def _files_of(site: Site) -> set[Path]:
    runner = [site.one_file_runner, *launch.runner_paths(site.runner)]
    return {_real(path) for path in (site.rules, site.settings, *runner)}


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _text_of(node: Node) -> str | None:
    return node.text if isinstance(node, File) else None


def _before_and_after(
    draft: Simulation, swaps: list[Swap], path: Path
) -> tuple[str | None, str | None]:
    """The text before and after the change. For a file that it left alone, today's text twice."""
    own = [swap for swap in swaps if swap.path == _real(path)]
    if not own:
        return draft.text(path), draft.text(path)
    return _text_of(own[0].before), _text_of(own[-1].after)


def _adds_exclusion(swap: Swap) -> bool:
    was, became = (EXCLUDED[0] in (_text_of(node) or "") for node in (swap.before, swap.after))
    return swap.path.name == "exclude" and became and not was


def _has_new_settings(draft: Simulation, swaps: list[Swap], site: Site) -> bool:
    if site.scope is not HookScope.PERSONAL:
        return False
    before, _ = _before_and_after(draft, swaps, site.settings)
    return draft.text(site.settings) not in (None, before)


def _take_back_shared(draft: Simulation, swaps: list[Swap], site: Site) -> bool:
    """False if no rule of another history is involved, so that an exact reversal is right."""
    if not _files_of(site) & {swap.path for swap in swaps}:
        return False
    before, after = _before_and_after(draft, swaps, site.rules)
    current = draft.text(site.rules)
    old, new, present = (Document(site.rules, text or "") for text in (before, after, current))
    try:
        wanted, made, found = ({r.id: r for r in rules_in(each)} for each in (old, new, present))
    except Refusal:  # A damaged file is merged, or refused, like any other.
        return False
    one_file_before, one_file_after = _before_and_after(draft, swaps, site.one_file_runner)
    is_as_left = current == after and draft.text(site.one_file_runner) == one_file_after
    is_shared = site.scope is HookScope.ALL and wanted and found
    # The first release's runner must not come back to rules that it cannot read.
    is_readable = one_file_before is None or version_for(wanted.values()) == 1
    if is_as_left and is_readable and (not is_shared or one_file_before != one_file_after):
        return False
    if site.runner.is_symlink():
        raise Conflict(f"{site.runner} has become a link to another folder")
    rules = _merged_rules(wanted, made, found, site)
    had = settings_had_in(present if found else old)
    document = Document(site.settings, draft.text(site.settings) or "")
    if rules:
        _write(draft, site.rules, before if current == after else rules_text(rules, had))
        # A hook that the user has taken out by hand stays out, unless a rule comes back.
        is_outgrown = draft.text(site.one_file_runner) is not None and version_for(rules) > 1
        if is_outgrown or any(rule.id not in found for rule in rules):
            for path, source in launch.runner_files(site.runner, rules).items():
                _write(draft, path, source)
            _write(draft, site.one_file_runner, None)
            _write(
                draft, site.settings, launch.with_hooks(document, site.folder_in_hook, rules, had)
            )
        else:
            draft.notes.append("The hook and its runner stay, as other guards need them.")
            with suppress(Refusal):  # A damaged settings file is left for the doctor to name.
                if document.text:
                    _write(draft, site.settings, launch.with_hooks_fitted(document, rules, had))
    else:
        for path in (site.rules, site.one_file_runner, *launch.runner_paths(site.runner)):
            _write(draft, path, None)
        draft.remove_empty_folders(site.runner)
        if document.text:
            _write(draft, site.settings, launch.EDITOR.left_without_hook(document, had))
    return True


def _merged_rules(
    wanted: dict[str, Rule], made: dict[str, Rule], found: dict[str, Rule], site: Site
) -> list[Rule]:
    rules: dict[str, Rule | None] = dict(found)
    for name in {**wanted, **made}:
        rules[name] = _merged_rule(wanted.get(name), made.get(name), found.get(name), site)
    return [rule for rule in rules.values() if rule]


def _merged_rule(
    wanted: Rule | None, made: Rule | None, found: Rule | None, site: Site
) -> Rule | None:
    """A rule stays for as long as any store that installed it has not taken that back."""
    before, after, now = (rule.installers if rule else set() for rule in (wanted, made, found))
    left = (now - (after - before)) | (before - after)
    if wanted == made or (wanted is None and left and left != now):
        rule = found or wanted
    elif found in (wanted, made):
        rule = wanted
    else:
        name = next(each.id for each in (wanted, made) if each)
        raise Conflict(f"the guard {name} in {site.rules} has been changed since")
    if not rule or not left:
        return None
    return rule if rule.installers == left else replace(rule, installed_by=tuple(sorted(left)))


def _write(draft: Simulation, path: Path, text: str | None) -> None:
    step = Write(path, draft.text(path), text)
    if step.before != step.after:
        draft.play(step)
        draft.steps.append(step)
