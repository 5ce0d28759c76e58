"""Whether each guard still works, and how often it has fired."""

import os
import shlex
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.claude import hook_settings
from memtriage.claude.settings import managed_settings
from memtriage.files.document import Document
from memtriage.guards import launch, trial
from memtriage.guards.installed import former_site, rules_at, version_for
from memtriage.guards.matchers import matchers_for
from memtriage.guards.rule import Response, Rule
from memtriage.guards.runner.firings import log_path
from memtriage.guards.runner.paths import RUNNER_NAME
from memtriage.guards.runner.text import text_on_disk
from memtriage.guards.scopes import HookScope, Site, sites
from memtriage.memory.model import Memory


@dataclass(frozen=True)
class Health:
    site: Site
    rule: Rule | None  # None if the site's rules cannot be read at all
    problem: str | None
    fired: int = 0
    last_fired: datetime | None = None

    @property
    def summary(self) -> str:
        last = f", last on {self.last_fired.astimezone():%Y-%m-%d}" if self.last_fired else ""
        return f"{self.problem or 'Works.'} Fired {count(self.fired, 'time')}{last}."


def examine(memory: Memory, *, run_examples: bool = True) -> list[Health]:
    fired, found = firings(), []
    for site in sites(memory.places):
        try:
            rules = rules_at(memory, site)
            if not rules and _has_stray_hook(memory, site):
                raise Refusal(_stray_hook_problem(memory, site))
        except Refusal as refusal:
            found.append(Health(site, None, str(refusal)))
            continue
        shared = site_problem(memory, site) if rules else None
        for rule in rules:
            problem = shared or (example_problem(memory, site, rule) if run_examples else None)
            found.append(Health(site, rule, problem, *fired.get(rule.id, (0, None))))
    return found


def firings() -> dict[str, tuple[int, datetime]]:
    """How often each rule has fired, and when last, as far back as the bounded log reaches."""
    found: dict[str, tuple[int, datetime]] = {}
    for path in (log_path() + ".old", log_path()):
        for line in (text_on_disk(path) or "").splitlines():
            seconds, _, rule_id = line.partition("\t")
            if rule_id and seconds.isdecimal() and len(seconds) <= 10:
                count = found[rule_id][0] if rule_id in found else 0
                found[rule_id] = count + 1, datetime.fromtimestamp(int(seconds), UTC)
    return found


def _has_stray_hook(memory: Memory, site: Site) -> bool:
    document = memory.document(site.settings)
    return bool(document and RUNNER_NAME in document.text and launch.hook_folders(document))


def _stray_hook_problem(memory: Memory, site: Site) -> str:
    mend = f"`memtriage hooks install --scope {site.scope}`"
    if former_site(memory, site):
        return f"They were installed when the project had another path. {mend} takes them over."
    return f"{site.settings} has a hook whose rules, {site.rules}, are gone. {mend} takes it out."


def site_problem(memory: Memory, site: Site) -> str | None:
    """Why no guard of the site works. None means that its hook is ours, and safe to run."""
    try:
        # Naming a guard keeps the queue out of the repair.
        words = ["memtriage", "hooks", "install", *(r.id for r in rules_at(memory, site)[:1])]
        again = f"`{' '.join(map(_as_typed, words))} --scope {site.scope}` puts it back."
        document, one_file_hook = memory.document(site.settings), _one_file_hook(memory, site)
        hook = one_file_hook or launch.settings_entry(site.folder_in_hook)
        rules = rules_at(memory, site)
        matchers = launch.ONE_FILE_MATCHERS if one_file_hook else matchers_for(rules)
        if one_file_hook and version_for(rules) > 1:
            return f"Its runner, from an earlier version, cannot read its rules. {again}"
        if not document or not launch.EDITOR.has_hook(document, hook, matchers):
            if document and _one_file_entries(document):
                return (
                    f"Its runner or its hook, from an earlier version, is gone or changed. {again}"
                )
            return f"Its hook is missing from {site.settings}, or was changed. {again}"
        hook_settings.require_accepted(document)
        if not one_file_hook and (problem := _runner_problem(memory, site, again)):
            return problem
    except Refusal as refusal:
        return str(refusal)
    if not _interpreter(hook):
        names = " or ".join(launch.interpreters_of(hook))
        return f"There is no {names} on PATH, so Claude Code lets every call through."
    return _switched_off(memory)


def _runner_problem(memory: Memory, site: Site, again: str) -> str | None:
    files = launch.runner_files(site.runner, rules_at(memory, site))
    for path, source in files.items():
        copy = memory.document(path)
        if not copy or copy.text.replace("\r\n", "\n") != source:
            return f"Its runner is {'not that of this version' if copy else 'missing'}. {again}"
    # Python would import a folder `hook` or a library `hook.so` in place of hook.py.
    modules = {path.stem for path in files}
    for path in site.runner.iterdir():
        name, _, ending = path.name.lower().partition(".")
        if name in modules and ending != "py" and (not ending or ending.endswith(("so", "pyd"))):
            return f"{path} is no part of its runner, and could run in its place. Remove it."
    return None


def _one_file_entries(document: Document) -> list[dict[str, Any]]:
    hooks = launch.EDITOR.own_hooks(document)
    return [hook for hook in hooks if str(launch.runner_of(hook)).endswith(launch.ONE_FILE_NAME)]


def _one_file_hook(memory: Memory, site: Site) -> dict[str, Any] | None:
    """The hook entry that the first release wrote, if its code and its runner are unchanged."""
    document, runner = memory.document(site.settings), memory.document(site.one_file_runner)
    if not document or not runner:
        return None
    for hook in _one_file_entries(document):
        for code in hook["args"]:
            if launch.is_one_file_release(runner.text.replace("\r\n", "\n"), code):
                return launch.hook_entry(site.folder_in_hook, code, launch.ONE_FILE_NAME)
    return None


def _as_typed(word: str) -> str:
    return word if word.replace("-", "").isalnum() else shlex.quote(word)


def _interpreter(hook: dict[str, Any]) -> str | None:
    """A relative folder on PATH, and on Windows the current one, may hold a clone's programs."""
    folders = list(filter(os.path.isabs, os.get_exec_path()))
    paths = (
        os.path.join(folder, name + ending)
        for name in launch.interpreters_of(hook)
        for folder in folders
        for ending in ("", ".exe")
    )
    return next((p for p in paths if os.path.isfile(p) and os.access(p, os.X_OK)), None)


def _switched_off(memory: Memory) -> str | None:
    for key in ("allowManagedHooksOnly", "disableAllHooks"):
        setting = managed_settings().first(key)
        if setting and setting.value is True:
            return f"{key} in {setting.file} turns it off. Only your administrator can change that."
    for site in sites(memory.places):  # Only the local file can turn hooks on again.
        try:
            document = memory.document(site.settings)
            if not document:
                continue
            hook_settings.require_accepted(document)  # A file that is ignored switches nothing off.
            values = hook_settings.parsed(document)
        except Refusal:
            continue
        value = values.get("disableAllHooks") if isinstance(values, dict) else None
        if value is True:
            return f"disableAllHooks in {site.settings} turns it off."
        if value is False and site.scope is HookScope.PERSONAL:
            return None
    return None


def example_problem(memory: Memory, site: Site, rule: Rule) -> str | None:
    """Run the installed command on the rule's examples. Only for a site with no problem."""
    if not any(example.blocks for example in rule.examples):
        return "It has no example that it must block, so nothing shows that it works."
    root = memory.places.project or memory.places.start
    one_file_hook = _one_file_hook(memory, site)
    # A team's shell line is left out, as the shell would also search relative folders on PATH.
    hook = one_file_hook or launch.hook_entry(site.folder_in_hook)
    hook["command"] = _interpreter(one_file_hook or launch.settings_entry(site.folder_in_hook))
    for example in rule.examples:
        try:
            verdict = trial.run_installed(hook, trial.call_for(example, root), root)
        except Refusal as refusal:
            return f"It does not run: {refusal}"
        fired = bool(verdict and f"Guard {rule.id}:" in verdict.message)
        # Another rule may stop what this one allows, or deny before this one is asked.
        is_denied = bool(verdict and verdict.response is Response.DENY)
        if example.blocks != fired and not (example.blocks and is_denied):
            does = "lets through" if example.blocks else "stops"
            return f"It {does} its own example “{example}”."
    return None
