"""`hooks` and its subcommands."""

from typing import Annotated, Any, Literal

import typer

from memtriage import intents
from memtriage.app.guard_candidates import candidates
from memtriage.base.errors import Refusal
from memtriage.cli.commands.work import queue_work_guards
from memtriage.cli.common import AsJson, DryRun, Id, Ids, Share, change, open_workspace, show_record
from memtriage.cli.output import print_json, say
from memtriage.cli.rule_options import edit
from memtriage.guards import replay
from memtriage.guards.doctor import examine
from memtriage.guards.installed import guards_named, installed
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.track_record import TrackRecord, track_records
from memtriage.guards.trial import call_for, verdicts
from memtriage.guards.typed_example import FINISHING, typed_example
from memtriage.judge.guard_draft import draft_note, queued_rules
from memtriage.memory.model import Memory

commands = typer.Typer()
hooks = typer.Typer(
    help="Turn lessons into guards: rules that a Claude Code hook enforces.", no_args_is_help=True
)
commands.add_typer(hooks, name="hooks")
AnyIds = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="By default, all.")]
Words = list[str] | None
_ON_HELP = (
    "Try the rule on this: a command, 'path: text', 'TOOL field=value', an output, or 'finishing'. "
    "It may end with '(on BRANCH; after an edit of FILE, then COMMAND)'."
)
_OK, _FAIL = ("ok   ", "green"), ("FAIL ", "bold red")


def _rules(memory: Memory, names: Words) -> list[Rule]:
    waiting = queued_rules(memory)
    if not names:
        rules = [*filter(None, waiting.values()), *(guard.rule for guard in installed(memory))]
        return list(dict.fromkeys(rules))
    found = []
    for name in names:
        guards = [] if name in waiting else guards_named(memory, name)
        is_exact = name in waiting or any(guard.id == name for guard in guards)
        # A queued rule comes first: it is the edit that is about to be installed.
        rule = waiting.get(name if is_exact else memory.entry(name).id)
        rule = rule or (guards[0].rule if guards else None)
        if not rule:
            raise Refusal(f"{name} has no rule. Queue it with `promote`, or use `hooks edit`.")
        found.append(rule)
    return found


def _record_json(record: TrackRecord | None) -> dict[str, object]:
    return {"record": record and record.to_json()}


def _say_record(record: TrackRecord | None, indent: int) -> None:
    if not record:
        return
    margin = " " * indent
    say(margin, record.summary)
    for call in record.passed_calls:
        say(margin, (f"  {call}", "dim"))
    if record.advice:
        say(margin, (record.advice, "yellow"))


@hooks.command("list")
def list_guards(context: typer.Context, as_json: AsJson = False) -> None:
    """List the queued, installed and possible guards."""
    workspace = open_workspace(context)
    memory = workspace.memory
    waiting, guards = queued_rules(memory), installed(memory)
    records = track_records(memory, workspace.cache)
    possible = candidates(workspace, memory)
    if as_json:
        queue = [_rule_json(name, rule, draft_note(memory, name)) for name, rule in waiting.items()]
        offered = [
            _rule_json(each.id, each.rule, each.note) | {"broken": each.times_broken}
            for each in possible
        ]
        active = [
            {"id": g.id, "scope": g.site.scope, "rule": g.rule.to_json()}
            | _record_json(records.get(g.id))
            for g in guards
        ]
        print_json({"queue": queue, "installed": active, "candidates": offered})
        return
    for name, rule in waiting.items():
        _say_rule(("queued    ", "yellow"), name, rule, draft_note(memory, name))
    for guard in guards:
        say((f"{guard.site.scope:10}", "green"), f"{guard.id}  ", (guard.rule.describe(), "dim"))
        _say_record(records.get(guard.id), indent=10)
    if not waiting and not guards:
        say("Nothing is queued or installed. Start with `memtriage promote ID`.")
    if possible:
        say(("\nThese could be guards; the most often broken come first.", "bold"))
    for each in possible:
        _say_rule(("could be  ", "cyan"), each.id, each.rule, each.note)
        if each.history:
            say(" " * 10, (each.history, "yellow"))


def _rule_json(name: str, rule: Rule | None, note: str) -> dict[str, Any]:
    return {"id": name, "rule": rule and rule.to_json(), "note": note}


def _say_rule(state: tuple[str, str], name: str, rule: Rule | None, note: str) -> None:
    say(state, f"{name}  ", (rule.describe() if rule else note, "dim"))
    if rule and note:
        say(" " * 10, (note, "dim"))


hooks.command()(edit)
hooks.command("work")(queue_work_guards)


@hooks.command()
def test(
    context: typer.Context,
    names: AnyIds = None,
    on: Annotated[str | None, typer.Option(help=_ON_HELP)] = None,
    as_json: AsJson = False,
) -> None:
    """Try each rule on its examples. Nothing is executed. Exits with 1 if one fails."""
    memory = open_workspace(context).memory
    root = memory.places.project or memory.places.start
    results: list[dict[str, Any]] = []
    for rule in _rules(memory, names):
        if on and not names and rule.kind is RuleKind.BEFORE_STOP and not on.startswith(FINISHING):
            continue
        examples: list[Example] = [typed_example(rule, on, True)] if on else list(rule.examples)
        judged = verdicts([rule], [call_for(example, root) for example in examples], root)
        results += [
            {
                "rule": rule.id,
                "example": str(example),
                "verdict": verdict.response if verdict else "pass",
                "ok": bool(on) or example.blocks == bool(verdict),
            }
            for example, verdict in zip(examples, judged, strict=True)
        ]
    if as_json:
        print_json({"results": results})
    elif not results:
        say("There is no rule to test.")
    else:
        for each in results:
            mark = _OK if each["ok"] else _FAIL
            say(mark, f"{each['verdict']:7}{each['example']}  ", (each["rule"], "dim"))
    if not all(each["ok"] for each in results):
        raise typer.Exit(1)


@hooks.command("replay")
def replay_rules(context: typer.Context, names: AnyIds = None, as_json: AsJson = False) -> None:
    """Show what each rule would have stopped in past conversations."""
    memory = open_workspace(context).memory
    found = [(rule.id, replay.replay(memory, rule)) for rule in _rules(memory, names)]
    if as_json:
        listed = [{"rule": name, "total": r.total, "stopped": r.stopped} for name, r in found]
        print_json({"replays": listed})
        return
    if not found:
        say("There is no rule to replay.")
    for name, result in found:
        say((name, "bold"), f"  {result.summary}")
        for line in result.stopped:
            say(f"  {line}")


@hooks.command()
def install(
    context: typer.Context,
    names: AnyIds = None,
    scope: Annotated[
        Literal["personal", "team", "all"],
        typer.Option(help="For you in this project, for the team, or for you in all projects."),
    ] = "personal",
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Install the queued rules that pass their examples. This also repairs a broken hook."""
    workspace = open_workspace(context)
    intent = intents.InstallGuards(tuple(names or ()), scope, share)
    if dry_run or as_json:
        change(workspace, intent, dry_run=dry_run, as_json=as_json)
        return
    record = workspace.apply(intent)
    show_record(workspace, record, as_json=False)
    if not record:
        for note in workspace.preview(intent).notes:
            say("  ", note)


@hooks.command()
def remove(
    context: typer.Context, names: Ids, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Remove guards, by their own ids or those of their memos."""
    intent = intents.UninstallGuards(tuple(names))
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@hooks.command()
def export(
    context: typer.Context,
    name: Id,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Turn a rule about the text of files into a stand-alone test."""
    intent = intents.ExportTest(name, share)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@hooks.command()
def doctor(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether each guard works, and how often it has fired. Exits with 1 if one is broken."""
    workspace = open_workspace(context)
    found, records = examine(workspace.memory), track_records(workspace.memory, workspace.cache)
    if as_json:
        keys = ("problem", "fired", "last_fired")
        rows = [
            {"id": h.rule and h.rule.id, "scope": h.site.scope}
            | {key: getattr(h, key) for key in keys}
            | _record_json(records.get(h.rule.id) if h.rule else None)
            for h in found
        ]
        print_json({"guards": rows})
    elif not found:
        say("No guard is installed.")
    else:
        for health in found:
            name = health.rule.id if health.rule else "guards"
            say(_FAIL if health.problem else _OK, f"{name} ({health.site.scope}): {health.summary}")
            _say_record(records.get(name), indent=5)
    if any(health.problem for health in found):
        raise typer.Exit(1)
