"""Record a repeated mistake, and queue, edit, install and check its guard."""

import asyncio

from memtriage import intents
from memtriage.base.display import how_often
from memtriage.base.errors import Refusal
from memtriage.guards.doctor import examine
from memtriage.guards.replay import replay
from memtriage.guards.rule import Rule, RuleKind
from memtriage.guards.scopes import HookScope, sites
from memtriage.judge.guard_draft import (
    awaits_rule,
    current_rule,
    draft_note,
    drafted,
    queued_rules,
    symptom_rule,
)
from memtriage.memory.entry import Entry
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows.ask_reader import read
from memtriage.ui.listing.items import Installed, Unattached
from memtriage.ui.render.command_keys import with_keys
from memtriage.ui.render.parts import Parts, indented
from memtriage.ui.screens.evidence_menu import EvidenceMenu
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.rule_form import RuleForm
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import styled

_SCOPES = {
    HookScope.PERSONAL: ("Install it for me, in this project", "stays out of git"),
    HookScope.TEAM: ("Install it for the team", "in .claude/, to be committed"),
    HookScope.ALL: ("Install it for me, in all projects", ""),
}


async def repeat(flow: FlowContext) -> None:
    await record_repeat(flow, flow.main.chosen[0])


async def record_repeat(flow: FlowContext, entry: Entry, account: str = "") -> None:
    is_plain = not entry.is_part and entry.tier != "archive"
    if not await flow.change(intents.RecordRepeat(entry.id, account), preview=not is_plain):
        return
    memory = flow.workspace.memory
    now = memory.by_id.get(entry.id)
    if now and now is not flow.main.entry:
        flow.main.go_to(now)
    if (
        now
        and now.id not in queued_rules(memory)
        and "enforced" not in now.meta
        and (rule := drafted(memory, now))
    ):
        intro = [
            styled(
                f"It has happened {how_often(now.repeats)}, and a hook could stop it: "
                + rule.describe()
            )
        ]
        choices = [Choice("Queue it for a hook", True, key="y"), Choice("Not now", False, key="n")]
        if await flow.ask(Menu("Stop it with a hook?", choices, intro)):
            await flow.change(intents.Enqueue((now.id,)), preview=False)


async def toggle_queue(flow: FlowContext) -> None:
    item = flow.main.current
    if isinstance(item, Installed):
        await flow.change(intents.UninstallGuards((item.id,)))
        return
    ids = (
        (item.id,)
        if isinstance(item, Unattached)
        else tuple(entry.id for entry in flow.main.chosen)
    )
    if all(name in flow.main.listing.queued for name in ids):
        await flow.change(intents.Dequeue(ids), preview=False)
        return
    await flow.change(intents.Enqueue(ids), preview=False)
    if len(ids) == 1 and not queued_rules(flow.workspace.memory).get(ids[0]):
        await _offer_a_rule(flow, flow.workspace.memory.entry(ids[0]))


async def _offer_a_rule(flow: FlowContext, entry: Entry) -> None:
    memory = flow.workspace.memory
    if not awaits_rule(memory, entry):
        await _edit(flow, entry, with_keys(draft_note(memory, entry.id), flow.key_names))
        return
    choices = [
        Choice("Have a model draft the rule", "reader", "and read what else is new", key="r"),
        Choice("Write the rule myself", "form", key="e"),
        Choice("Skip it for now", "later", key="s"),
    ]
    intro = [styled(f"“{entry.title}” is queued, and has no rule yet.")]
    choice = await flow.ask(Menu("Who writes its rule?", choices, intro, start=1))
    if choice == "reader":
        await read(flow)
    elif choice == "form":
        await _edit(flow, entry)


async def guard_symptom(flow: FlowContext, entry: Entry) -> None:
    """Queue an on-symptom rule, and preview its install. If that is declined, it stays queued."""
    rule = symptom_rule(flow.workspace.memory, entry)
    if not rule:
        raise Refusal(f"{entry.id} is saved, but holds no symptom that a guard could look for.")
    await flow.change(intents.SetRule(entry.id, rule), preview=False, quietly=True)
    await flow.change(intents.InstallGuards((entry.id,), HookScope.PERSONAL))


async def edit_rule(flow: FlowContext) -> None:
    await _edit(flow, flow.main.chosen[0])


async def _edit(flow: FlowContext, entry: Entry, note: str = "") -> bool:
    memory = flow.workspace.memory
    root = memory.places.project or memory.places.start
    form = RuleForm(f"The rule for “{entry.title}”", current_rule(memory, entry), root, note)
    if not await flow.ask(form):
        return False
    await flow.change(intents.SetRule(entry.id, form.rule), preview=False)
    return True


async def install(flow: FlowContext) -> None:
    """The replay comes first, so that a rule that is too wide shows before it is installed."""
    item = flow.main.current
    if isinstance(item, Installed) and not (
        flow.main.entry and flow.main.entry.id in flow.main.listing.queued
    ):
        await flow.change(intents.InstallGuards((item.id,), item.health.site.scope))
        return
    entry = flow.main.entry
    name = item.id if isinstance(item, Unattached) else entry.id if entry else ""
    while True:
        rule = queued_rules(flow.workspace.memory).get(name)
        choice = await _choose_scope(flow, rule, can_edit=bool(entry)) if rule else "edit"
        if choice != "edit" or not entry or not await _edit(flow, entry):
            break
    if choice == "test":
        await flow.change(intents.ExportTest(name))
    elif choice in _SCOPES:
        await flow.change(intents.InstallGuards((name,), str(choice)))


async def _choose_scope(flow: FlowContext, rule: Rule, *, can_edit: bool) -> str | None:
    places = flow.workspace.places
    past = await asyncio.to_thread(replay, flow.workspace.memory, rule)
    parts = [
        styled((rule.describe(), "bold")),
        styled(),
        styled((past.summary, "heading")),
        *map(indented, past.stopped),
    ]
    choices: list[Choice[str]] = [
        Choice(_SCOPES[site.scope][0], site.scope, _SCOPES[site.scope][1]) for site in sites(places)
    ]
    if rule.paths and rule.kind in (RuleKind.FORBID_TEXT, RuleKind.REQUIRE_TEXT):
        choices.append(Choice("Make it a test instead", "test", "for pytest, pre-commit or CI"))
    if can_edit:
        choices.append(Choice("Edit the rule first", "edit", key="e"))
    return await flow.ask(EvidenceMenu("Replay, then install", parts, choices))


async def doctor(flow: FlowContext) -> None:
    found = await asyncio.to_thread(examine, flow.workspace.memory)
    if not found:
        raise Refusal("No guard is installed.")

    def lines() -> Parts:
        for health in found:
            mark = ("✖ ", "error") if health.problem else ("✓ ", "success")
            name = health.rule.describe() if health.rule else "The guards"
            yield styled(mark, (name, "bold"), (f"  {health.site.scope}", "muted"))
            yield indented(health.summary)

    await flow.ask(TextViewer("Doctor", lines()))
