"""Install and remove guards, or turn a file rule into a test."""

from pathlib import Path

from memtriage import intents
from memtriage.errors import Refusal
from memtriage.guards import launch, settings, trial
from memtriage.guards.export import check_source
from memtriage.guards.installed import entry_of, guards_named, queued_rules, rules_at, rules_text
from memtriage.guards.rule import Rule
from memtriage.guards.scopes import HookScope, Site, site_for
from memtriage.memory import frontmatter, git
from memtriage.memory.entry import Entry
from memtriage.memory.places import shorten
from memtriage.memory.queue import QUEUE
from memtriage.plans import splice
from memtriage.plans.bank import project_of
from memtriage.plans.draft import Draft
from memtriage.plans.kept import change_state
from memtriage.text.plain import count, slug

_TEAM_NOTE = (
    "Claude Code reads team settings only in the folder where it starts, "
    "so this guard is off when it is started in a subfolder."
)


def install(draft: Draft, intent: intents.Install) -> str:
    site = site_for(draft.places, HookScope(intent.scope))
    ready = _ready(draft, intent.ids)
    rules = {rule.id: rule for rule in [*rules_at(draft.memory, site), *ready.values()]}
    if not rules:
        if draft.notes:
            raise Refusal("\n".join(["No queued rule is ready.", *draft.notes]))
        return "Install nothing"
    entry = launch.hook_entry(site.folder_in_hook)
    draft.write(site.settings, settings.with_hook(draft.document(site.settings), entry))
    if site.scope is HookScope.TEAM:
        for name in ready:
            _require_consent(draft, name, site.rules, intent.share)
        draft.note(_TEAM_NOTE)
    elif site.scope is HookScope.PERSONAL:
        _keep_out_of_git(draft, site)
    if list(rules.values()) != rules_at(draft.memory, site):
        draft.write(site.rules, rules_text(list(rules.values())))
    if draft.document(site.runner).text.replace("\r\n", "\n") != launch.runner_source():
        draft.write(site.runner, launch.runner_source())
    for name, rule in ready.items():
        _settle_entry(draft, name, rule.id)
        draft.note(f"{rule.id}: {rule.describe()}")
    what = count(len(ready), "guard") if ready else "the guards again"
    return f"Install {what} ({site.scope})"


def _ready(draft: Draft, names: tuple[str, ...]) -> dict[str, Rule]:
    """The queued rules that pass their examples. The notes say why the others do not."""
    waiting, ready = queued_rules(draft.memory), {}
    for name in [n if n in waiting else draft.memory.entry(n).id for n in names] or waiting:
        if name not in waiting:
            if guards_named(draft.memory, name):
                continue
            raise Refusal(f"{name} is not on the hook queue. Queue it with `promote`.")
        rule = waiting[name]
        if rule and not (obstacle := _obstacle(draft, rule)):
            ready[name] = rule
        else:
            draft.note(f"{name} stays queued. {obstacle if rule else 'It has no rule yet.'}")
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


def _keep_out_of_git(draft: Draft, site: Site) -> None:
    root = site.settings.parents[1]
    if not (root / ".git").is_dir():
        return
    if git.run(root, "ls-files", "--", str(site.settings)):
        raise Refusal(
            f"git tracks {site.settings}, so a guard in it would not be personal. "
            "Untrack it with `git rm --cached`, or choose another scope."
        )
    if not git.ignores(root, site.settings):
        exclude = draft.document(root / ".git" / "info" / "exclude")
        line = "/.claude/settings.local.json"
        draft.write(exclude.path, splice.with_lines(exclude, len(exclude.lines), line))


def _settle_entry(draft: Draft, name: str, enforced_by: str) -> None:
    change_state(draft, QUEUE, without=name)
    _mark(draft, draft.memory.by_id.get(name), enforced_by)


def _mark(draft: Draft, entry: Entry | None, enforced_by: str | None) -> None:
    if entry and not entry.is_part:
        draft.write(
            entry.path, frontmatter.with_keys(entry.document.text, {"enforced": enforced_by})
        )


def uninstall(draft: Draft, intent: intents.Uninstall) -> str:
    for name in intent.names:
        guards = guards_named(draft.memory, name)
        if not guards:
            raise Refusal(f"No guard is installed for {name}. `memtriage hooks list` shows them.")
        for guard in guards:
            site = site_for(draft.places, guard.site.scope)
            left = [rule for rule in rules_at(draft.memory, site) if rule.id != guard.id]
            draft.write(site.rules, rules_text(left) if left else None)
            if not left:
                _remove_hook(draft, site)
        _mark(draft, entry_of(draft.memory, guards[0]), None)
    return f"Remove the guard {', '.join(intent.names)}"


def _remove_hook(draft: Draft, site: Site) -> None:
    draft.write(site.runner, None)
    if document := draft.memory.document(site.settings):
        text = settings.without_hook(document)
        is_spent = text != document.text and text.strip() == "{}" and not site.settings.is_symlink()
        draft.write(site.settings, None if is_spent else text)


def export_test(draft: Draft, intent: intents.ExportTest) -> str:
    ready = _ready(draft, (intent.id,))
    if not ready:
        raise Refusal(" ".join(draft.notes) or f"Queue {intent.id} again with `promote` first.")
    [(name, rule)] = ready.items()
    source = check_source(rule)
    path = project_of(draft) / "tests" / f"test_guard_{slug(rule.id).replace('-', '_')}.py"
    _require_consent(draft, name, path, intent.share)
    draft.write(path, source)
    _settle_entry(draft, name, draft.places.name_of(path))
    draft.note(f"Run it with pytest, or as `python3 {draft.places.name_of(path)} [FILE...]`.")
    return f"Turn the rule of {name} into a test"
