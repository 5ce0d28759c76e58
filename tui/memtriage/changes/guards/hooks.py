"""Install and remove guards, or turn a file rule into a test."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memtriage import intents
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.bank.bank import project_of
from memtriage.changes.draft import Draft
from memtriage.changes.editing import splice
from memtriage.changes.guards.for_work import is_stock
from memtriage.claude import hook_settings
from memtriage.claude.places import path_key, shorten
from memtriage.files import git
from memtriage.guards import launch, trial
from memtriage.guards.export import check_source
from memtriage.guards.installed import (
    entry_of,
    exported_test,
    former_site,
    guards_named,
    installed,
    rules_at,
    rules_text,
    settings_had,
)
from memtriage.guards.rule import Rule, RuleKind
from memtriage.guards.scopes import EXCLUDED, HookScope, Site, site_for
from memtriage.judge.guard_draft import draft_note, queued_rules
from memtriage.markdown import frontmatter
from memtriage.markdown.plain import slug
from memtriage.memory.entry import Entry
from memtriage.memory.state import QUEUE

_TEAM_NOTE = (
    "Claude Code reads team settings only in the folder where it starts, "
    "so this guard is off when it is started in a subfolder."
)


def install(draft: Draft, intent: intents.InstallGuards) -> str:
    site = site_for(draft.places, HookScope(intent.scope))
    ready, document = _ready(draft, intent.ids, site), draft.memory.document(site.settings)
    ready = {name: _with_memo(draft, site, name, rule) for name, rule in ready.items()}
    source = site if rules_at(draft.memory, site) else former_site(draft.memory, site) or site
    present = rules_at(draft.memory, source)
    arriving = [_with_installers(draft, site, rule, present) for rule in ready.values()]
    rules = list({rule.id: rule for rule in [*present, *arriving]}.values())
    has_stray_hook = not rules and document and launch.hook_folders(document)
    if draft.notes and not ready and (intent.ids or not (rules or has_stray_hook)):
        raise Refusal("\n".join(["No queued rule is ready.", *draft.notes]))
    had = settings_had(draft.memory, source) if present else launch.EDITOR.levels_in(document)
    if has_stray_hook:
        _remove_hook(draft, site, had)
        return f"Take out a hook that has no rules ({site.scope})"
    if not rules:
        return "Install nothing"
    hook_settings.require_accepted(draft.document(site.settings))
    settings = launch.with_hooks(draft.document(site.settings), site.folder_in_hook, rules, had)
    draft.write(site.settings, settings)
    if site.scope is HookScope.TEAM:
        for name, rule in ready.items():
            if rule not in present and not is_stock(rule):
                _require_consent(draft, name, site.rules, intent.share)
        _note_reach(draft, site)
    elif site.scope is HookScope.PERSONAL:
        _keep_out_of_git(draft, site)
    if rules_text(rules) != rules_text(rules_at(draft.memory, site)):
        draft.write(site.rules, rules_text(rules, had))
    _copy_runner(draft, site, rules)
    for name, rule in ready.items():
        _settle_entry(draft, name, rule.id)
        draft.note(f"{rule.id}: {rule.describe()}")
        _note_copies(draft, site, rule)
    what = count(len(ready), "guard") if ready else "the guards again"
    return f"Install {what} ({site.scope})"


def put_personal_rules(draft: Draft, site: Site, rules: list[Rule], had: list[str]) -> None:
    """Make the project's personal hook run exactly these rules, which were installed before."""
    settings = draft.document(site.settings)
    hook_settings.require_accepted(settings)
    draft.write(site.settings, launch.with_hooks(settings, site.folder_in_hook, rules, had))
    _keep_out_of_git(draft, site)
    draft.write(site.rules, rules_text(rules, had))
    _copy_runner(draft, site, rules)


def _copy_runner(draft: Draft, site: Site, rules: list[Rule]) -> None:
    texts: dict[Path, str | None] = {site.one_file_runner: None}
    for path, source in launch.runner_files(site.runner, rules).items():
        if draft.document(path).text.replace("\r\n", "\n") != source:
            texts[path] = source
    draft.write_all(texts)


def _with_memo(draft: Draft, site: Site, name: str, rule: Rule) -> Rule:
    """A team does not have the user's memo, so its guard shows the words that the rule holds."""
    entry = draft.memory.by_id.get(name)
    shows_memo = any(part.kind is RuleKind.ON_SYMPTOM for part in rule.parts)
    if shows_memo and entry and not entry.is_part and site.scope is not HookScope.TEAM:
        return replace(rule, memo=str(entry.path))
    return replace(rule, memo="")


def _with_installers(draft: Draft, site: Site, rule: Rule, present: list[Rule]) -> Rule:
    """Several projects may install one rule, and an undo must know who else still needs it."""
    if site.scope is not HookScope.ALL:
        return replace(rule, installed_by=())
    earlier = {key for each in present if each.id == rule.id for key in each.installers}
    return replace(rule, installed_by=tuple(sorted({*earlier, path_key(draft.places.memory)})))


def _note_reach(draft: Draft, site: Site) -> None:
    draft.note(_TEAM_NOTE)
    for path in (site.settings, site.rules, site.runner / "hook.py"):
        if git.ignores(site.settings.parents[1], path):
            draft.note(f"git ignores {draft.places.name_of(path)}, so the team will not get it.")


def _note_copies(draft: Draft, site: Site, rule: Rule) -> None:
    for guard in installed(draft.memory):
        if guard.id == rule.id and guard.site != site:
            is_same = replace(guard.rule, memo=rule.memo) == rule
            state = "is installed too" if is_same else "keeps the earlier rule"
            draft.note(f"The {guard.site.scope} guard {rule.id} {state}, and still applies.")


def _ready(draft: Draft, names: tuple[str, ...], site: Site | None = None) -> dict[str, Rule]:
    """The queued or named rules that pass their examples. The notes say why others do not."""
    memory, ready = draft.memory, {}
    waiting = queued_rules(memory)
    for name in names or waiting:
        guards = [] if name in waiting else guards_named(memory, name)
        is_guard_id = any(guard.id == name for guard in guards)
        if name not in waiting and not is_guard_id:
            name = memory.entry(name).id
        if name in waiting:
            rule = waiting[name]
        elif not guards:
            raise Refusal(f"{name} is not on the hook queue. Queue it with `promote`.")
        elif any(guard.site == site for guard in guards):
            continue
        else:
            rule, entry = guards[0].rule, entry_of(memory, guards[0])
            name = entry.id if entry and entry.id not in waiting else name
        if rule and not (obstacle := _obstacle(draft, rule)):
            ready[name] = rule
            if name in waiting and (note := draft_note(memory, name)):
                draft.note(f"{name}: {note}")
        else:
            state = "stays queued" if name in waiting else "is not ready"
            draft.note(f"{name} {state}. {obstacle if rule else draft_note(memory, name)}")
    return ready


def _obstacle(draft: Draft, rule: Rule) -> str | None:
    if problem := rule.problem():
        return problem
    if not any(example.blocks for example in rule.examples):
        return "It has no example that it must block."
    try:
        failed = trial.failed_examples(rule, draft.places.project or draft.places.start)
    except Refusal as refusal:
        return str(refusal)
    return f"It fails its example “{failed[0]}”." if failed else None


def _require_consent(draft: Draft, name: str, home: Path, share: bool) -> None:
    entry = draft.memory.by_id.get(name)
    if not share and not (entry and draft.places.is_shared(entry.path)):
        message = (
            f"{name} is private. This puts its rule and reason into {shorten(home)}, "
            "where everyone who has the repository can read them."
        )
        raise intents.Question(message, "share", [("Share them", True)], "--share")


def _exclude_file(site: Site) -> Path | None:
    """A submodule keeps it in the repository that holds the submodule."""
    root = site.settings.parents[1]
    if (root / ".git").is_dir():
        return root / ".git" / "info" / "exclude"
    found = (root / ".git").exists() and git.run(root, "rev-parse", "--git-path", "info/exclude")
    return (root / found.rstrip("\n")).resolve() if found else None


def _keep_out_of_git(draft: Draft, site: Site) -> None:
    root, path = site.settings.parents[1], _exclude_file(site)
    if not path:
        return
    if git.run(root, "ls-files", "--", hook_settings.LOCAL_SETTINGS):
        raise Refusal(
            f"git tracks {site.settings}, so a guard in it would not be personal. "
            "Untrack it with `git rm --cached`, or choose another scope."
        )
    exclude = draft.document(path)
    if not git.ignores(root, site.settings) and EXCLUDED[0] not in exclude.text:
        draft.write(path, splice.with_lines(exclude, len(exclude.lines), "\n".join(EXCLUDED)))


def _stop_excluding(draft: Draft, site: Site) -> None:
    path = _exclude_file(site)
    if path and (exclude := draft.memory.document(path)):
        ours = exclude.newline.join([*EXCLUDED, ""])
        draft.write(path, exclude.text.replace(ours, ""))


def _settle_entry(draft: Draft, name: str, enforced_by: str) -> None:
    draft.change_state(QUEUE, without=name)
    _mark(draft, draft.memory.by_id.get(name), enforced_by)


def _mark(draft: Draft, entry: Entry | None, enforced_by: str | None) -> None:
    if entry and not entry.is_part and entry.meta.get("enforced") != enforced_by:
        text = frontmatter.with_keys(entry.document.text, {"enforced": enforced_by})
        draft.write(entry.path, text)


def uninstall(draft: Draft, intent: intents.UninstallGuards) -> str:
    before = draft.memory  # A guard may be named twice: by its id and by its memo.
    for name in intent.names:
        guards = guards_named(before, name)
        if not guards:
            raise Refusal(f"No guard is installed for {name}. `memtriage hooks list` shows them.")
        for guard in guards:
            site = site_for(draft.places, guard.site.scope)
            left = [rule for rule in rules_at(draft.memory, site) if rule.id != guard.id]
            had = settings_had(before, site)
            if left:
                draft.write(site.rules, rules_text(left, had))
                _fit_hook(draft, site, left, had)
            else:
                _remove_hook(draft, site, had)
        entry = entry_of(draft.memory, guards[0])
        _mark(draft, entry, exported_test(entry) if entry else None)
    return f"Remove the guard {', '.join(intent.names)}"


def _fit_hook(draft: Draft, site: Site, rules: list[Rule], had: list[str]) -> None:
    """A guard can be removed even while the settings file is damaged; the doctor names that."""
    with suppress(Refusal):
        if document := draft.memory.document(site.settings):
            draft.write(site.settings, launch.with_hooks_fitted(document, rules, had))


def _remove_hook(draft: Draft, site: Site, had: list[str]) -> None:
    runner = [site.one_file_runner, *launch.runner_paths(site.runner)]
    draft.write_all(dict.fromkeys([site.rules, *runner]))
    draft.vacated.append(site.runner)
    if document := draft.memory.document(site.settings):
        draft.write(site.settings, launch.EDITOR.left_without_hook(document, had))
    if site.scope is HookScope.PERSONAL and not draft.memory.document(site.settings):
        _stop_excluding(draft, site)


def export_test(draft: Draft, intent: intents.ExportTest) -> str:
    ready = _ready(draft, (intent.id,))
    if not ready:
        raise Refusal(" ".join(draft.notes))
    [(name, rule)] = ready.items()
    source = check_source(rule)
    path = project_of(draft) / "tests" / f"test_guard_{slug(rule.id).replace('-', '_')}.py"
    _require_consent(draft, name, path, intent.share)
    draft.write(path, source)
    is_guarded = any(guard.id == rule.id for guard in installed(draft.memory))
    _settle_entry(draft, name, rule.id if is_guarded else draft.places.name_of(path))
    draft.note(f"Run it with pytest, or as `python3 {draft.places.name_of(path)} [FILE...]`.")
    return f"Turn the rule of {name} into a test"
