"""Whether each guard still works, and how often it has fired."""

from dataclasses import dataclass
from datetime import datetime

from memtriage.errors import Refusal
from memtriage.guards import launch, settings, trial
from memtriage.guards.installed import rules_at
from memtriage.guards.rule import Rule
from memtriage.guards.scopes import Site, sites
from memtriage.memory.model import Memory
from memtriage.text.plain import count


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
    fired, found = launch.fired(), []
    for site in sites(memory.places):
        try:
            rules = rules_at(memory, site)
            if not rules and _has_stray_hook(memory, site):
                raise Refusal(f"{site.settings} calls a guard whose rules, {site.rules}, are gone.")
        except Refusal as refusal:
            found.append(Health(site, None, str(refusal)))
            continue
        shared = site_problem(memory, site) if rules else None
        for rule in rules:
            problem = shared or (example_problem(memory, site, rule) if run_examples else None)
            found.append(Health(site, rule, problem, *fired.get(rule.id, (0, None))))
    return found


def _has_stray_hook(memory: Memory, site: Site) -> bool:
    document = memory.document(site.settings)
    return bool(
        document
        and "memtriage" in document.text
        and settings.without_hook(document) != document.text
    )


def site_problem(memory: Memory, site: Site) -> str | None:
    """None also means that the hook is exactly ours, and so is safe to run."""
    again = f"`memtriage hooks install --scope {site.scope}` puts it back."
    try:
        document, runner = memory.document(site.settings), memory.document(site.runner)
        if not document or not settings.has_hook(document, launch.hook_entry(site.folder_in_hook)):
            return f"Its hook is missing from {site.settings}, or was changed. {again}"
    except Refusal as refusal:
        return str(refusal)
    if not runner or runner.text.replace("\r\n", "\n") != launch.runner_source():
        return f"Its runner is {'not that of this version' if runner else 'missing'}. {again}"
    return _switched_off(memory)


def _switched_off(memory: Memory) -> str | None:
    for site in sites(memory.places):  # The first file that has the key decides.
        try:
            document = memory.document(site.settings)
            values = settings.parsed(document) if document else {}
        except Refusal:
            continue
        if isinstance(values, dict) and "disableAllHooks" in values:
            is_off = values["disableAllHooks"] is True
            return f"disableAllHooks in {site.settings} turns it off." if is_off else None
    return None


def example_problem(memory: Memory, site: Site, rule: Rule) -> str | None:
    """Run the installed command on the rule's examples, as the client would."""
    root = memory.places.project or memory.places.start
    hook = launch.hook_entry(site.folder_in_hook)
    for example in rule.examples:
        try:
            verdict = trial.run_installed(hook, trial.call_for(example, root), root)
        except Refusal as refusal:
            return f"It does not run: {refusal}"
        # Another rule may rightly stop what this one allows.
        if example.blocks != bool(verdict and f"Guard {rule.id}:" in verdict.message):
            return (
                f"It {'lets through' if example.blocks else 'stops'} its own example “{example}”."
            )
    return None
