"""From a repeated mistake to an installed guard."""

import asyncio
from collections.abc import Iterator

from rich.console import RenderableType

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.guards.doctor import examine
from memtriage.guards.installed import queued_rules
from memtriage.guards.replay import replay
from memtriage.guards.rule import Rule
from memtriage.guards.scopes import HookScope, sites
from memtriage.judge.guard_draft import current_rule, drafted
from memtriage.memory.entry import Entry
from memtriage.ui.desk import Desk
from memtriage.ui.items import Installed, Unattached
from memtriage.ui.render.preview import indented
from memtriage.ui.render.text import ink
from memtriage.ui.screens.card import Card
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.reading import Reading
from memtriage.ui.screens.rule_form import RuleForm

_SCOPES = {
    HookScope.PERSONAL: ("Install it for me, in this project", "stays out of git"),
    HookScope.TEAM: ("Install it for the team", "in .claude/, to be committed"),
    HookScope.ALL: ("Install it for me, in all projects", ""),
}


async def repeat(desk: Desk) -> None:
    await record_repeat(desk, desk.main.chosen[0])


async def record_repeat(desk: Desk, entry: Entry, account: str = "") -> None:
    is_plain = not entry.is_part and entry.tier != "archive"
    if not await desk.change(intents.RecordRepeat(entry.id, account), preview=not is_plain):
        return
    memory = desk.workspace.memory
    now = memory.by_id.get(entry.id)
    if now and now is not desk.main.entry:
        desk.main.go_to(now)
    if (
        now
        and now.id not in queued_rules(memory)
        and "enforced" not in now.meta
        and (rule := drafted(memory, now))
    ):
        intro = [
            ink(f"It has happened {now.repeats} times, and a hook could stop it: {rule.describe()}")
        ]
        choices = [Choice("Queue it for a hook", True, key="y"), Choice("Not now", False, key="n")]
        if await desk.ask(Choosing("Stop it with a hook?", choices, intro)):
            await desk.change(intents.Enqueue((now.id,)), preview=False)


async def toggle_queue(desk: Desk) -> None:
    item = desk.main.current
    if isinstance(item, Installed):
        await desk.change(intents.UninstallGuards((item.id,)))
        return
    ids = (
        (item.id,)
        if isinstance(item, Unattached)
        else tuple(entry.id for entry in desk.main.chosen)
    )
    if all(name in desk.main.listing.queued for name in ids):
        await desk.change(intents.Dequeue(ids), preview=False)
        return
    await desk.change(intents.Enqueue(ids), preview=False)
    if len(ids) == 1 and not queued_rules(desk.workspace.memory).get(ids[0]):
        note = "No rule could be drafted from the memo's own words. It is queued; write one here."
        await _edit(desk, desk.main.chosen[0], note)


async def edit_rule(desk: Desk) -> None:
    await _edit(desk, desk.main.chosen[0])


async def _edit(desk: Desk, entry: Entry, note: str = "") -> bool:
    memory = desk.workspace.memory
    root = memory.places.project or memory.places.start
    form = RuleForm(f"The rule for “{entry.title}”", current_rule(memory, entry), root, note)
    if not await desk.ask(form):
        return False
    await desk.change(intents.SetRule(entry.id, form.rule), preview=False)
    return True


async def install(desk: Desk) -> None:
    """The replay comes first, so that a rule that is too wide shows before it is installed."""
    item = desk.main.current
    if isinstance(item, Installed) and not (
        desk.main.entry and desk.main.entry.id in desk.main.listing.queued
    ):
        await desk.change(intents.InstallGuards((item.id,), item.health.site.scope))
        return
    entry = desk.main.entry
    name = item.id if isinstance(item, Unattached) else entry.id if entry else ""
    while True:
        rule = queued_rules(desk.workspace.memory).get(name)
        choice = await _choose_home(desk, rule, can_edit=bool(entry)) if rule else "edit"
        if choice != "edit" or not entry or not await _edit(desk, entry):
            break
    if choice == "test":
        await desk.change(intents.ExportTest(name))
    elif choice in _SCOPES:
        await desk.change(intents.InstallGuards((name,), str(choice)))


async def _choose_home(desk: Desk, rule: Rule, *, can_edit: bool) -> str | None:
    places = desk.workspace.places
    past = await asyncio.to_thread(replay, desk.workspace.memory, rule)
    parts = [
        ink((rule.describe(), "bold")),
        ink(),
        ink((past.summary, "heading")),
        *map(indented, past.stopped),
    ]
    choices: list[Choice[str]] = [
        Choice(_SCOPES[site.scope][0], site.scope, _SCOPES[site.scope][1]) for site in sites(places)
    ]
    if rule.paths and rule.text:
        choices.append(Choice("Make it a test instead", "test", "for pytest, pre-commit or CI"))
    if can_edit:
        choices.append(Choice("Edit the rule first", "edit", key="e"))
    return await desk.ask(Card("Replay, then install", parts, choices))


async def doctor(desk: Desk) -> None:
    found = await asyncio.to_thread(examine, desk.workspace.memory)
    if not found:
        raise Refusal("No guard is installed.")

    def lines() -> Iterator[RenderableType]:
        for health in found:
            mark = ("✖ ", "error") if health.problem else ("✓ ", "success")
            name = health.rule.describe() if health.rule else "The guards"
            yield ink(mark, (name, "bold"), (f"  {health.site.scope}", "muted"))
            yield indented(health.summary)

    await desk.ask(Reading("Doctor", lines()))
