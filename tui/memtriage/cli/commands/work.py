"""`work` and its subcommands."""

import sys
from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.cli.commands.add import save_lesson
from memtriage.cli.common import (
    AsJson,
    CheckOrAlternative,
    DryRun,
    Share,
    Symptom,
    Why,
    change,
    open_workspace,
)
from memtriage.cli.output import print_json, say
from memtriage.cli.start_app import run_app
from memtriage.markdown.plain import first_line
from memtriage.memory.entry import Tier
from memtriage.work import resume as resuming
from memtriage.work.log import LogLine
from memtriage.work.task import LOG, Task

commands = typer.Typer()
work = typer.Typer(
    help="Keep a folder with the goal, context and log of a long task.", no_args_is_help=True
)
commands.add_typer(work, name="work")


@work.command("guard")
def queue_work_guards(
    context: typer.Context,
    append_only: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Another file that may only grow. Repeatable."),
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Queue the two guards for work folders.

    With them, a log may only grow, and an agent must ask before it changes another task's folder.
    """
    intent = intents.QueueWorkGuards(tuple(append_only or ()))
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


Name = Annotated[str, typer.Argument(metavar="NAME", help="A task, as `work list` names it.")]


def _line_json(line: LogLine) -> dict[str, Any]:
    return asdict(line) | {"time": line.time and line.time.isoformat(timespec="minutes")}


def _task_json(task: Task) -> dict[str, Any]:
    return {
        "id": task.id,
        "name": task.name,
        "goal": task.goal,
        "state": task.state,
        "last_worked": task.last_worked and task.last_worked.isoformat(timespec="minutes"),
        "criteria": [{"text": each.text, "met": each.is_met} for each in task.criteria],
        "context": {key: task.context_part(key) for key in ("done", "blocked", "next")},
        "unreadable": dict(task.unreadable),
    }


@work.command("list")
def list_tasks(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tasks, each with its state and its goal."""
    tasks = open_workspace(context).memory.tasks
    if as_json:
        print_json({"tasks": [_task_json(task) for task in tasks]})
        return
    for task in tasks:
        say((f"{task.state:8}", "cyan"), (task.id, "bold"), "  ", first_line(task.goal))
        for name in task.unreadable:
            say((f"{'':8}{task.problem_with(name)}", "red"))
    if not tasks:
        say("There are no tasks. `memtriage work new` starts one.")


@work.command()
def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="The task's name, which becomes the folder's.")],
    goal: Annotated[str, typer.Option(help="What the task is for.")],
    done: Annotated[
        list[str] | None, typer.Option(help="A criterion that can be checked. Repeatable.")
    ] = None,
    run: Annotated[
        list[str] | None, typer.Option(help="A command to run before starting. Repeatable.")
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Start a work folder: task.md, context.md and log.md."""
    intent = intents.StartTask(name, goal, tuple(done or ()), tuple(run or ()))
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@work.command("context")
def update_context(
    context: typer.Context,
    name: Name,
    done: Annotated[list[str] | None, typer.Option(help="What is done. Repeatable.")] = None,
    blocked: Annotated[
        list[str] | None, typer.Option(help='What is in the way; "" clears it.')
    ] = None,
    next_: Annotated[list[str] | None, typer.Option("--next", help="What comes next.")] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Overwrite the given parts of the context. The rest stays."""
    parts = ("\n".join(items) if items else None for items in (done, blocked, next_))
    intent = intents.UpdateContext(name, *parts)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@work.command()
def log(
    context: typer.Context,
    name: Name,
    tag: Annotated[str, typer.Argument(help="A word in any language, such as DONE or DECISION.")],
    text: Annotated[str, typer.Argument(help="What happened.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Append a line to the log."""
    intent = intents.AppendLog(name, tag, text)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@work.command()
def correct(
    context: typer.Context,
    name: Name,
    text: Annotated[str, typer.Argument(help="The corrected statement.")],
    wrong: Annotated[
        str, typer.Option(metavar="WORDS", help="Words of the wrong line, if it is not the last.")
    ] = "",
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Append a correction. The wrong line stays."""
    intent = intents.CorrectLog(name, text, wrong)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@work.command()
def tail(
    context: typer.Context,
    name: Name,
    tag: Annotated[str, typer.Option(help="Only lines with this tag.")] = "",
    number: Annotated[
        int, typer.Option("--lines", "-n", min=1, max=10**9, help="How many lines to print.")
    ] = resuming.TAIL_LINES,
    as_json: AsJson = False,
) -> None:
    """Print the end of the log."""
    task = open_workspace(context).memory.task(name)
    if problem := task.problem_with(LOG):
        raise Refusal(problem)
    lines = task.log.last(number, tag) if task.log else []
    if as_json:
        print_json({"lines": [_line_json(line) for line in lines]})
        return
    for line in lines:
        say(line.text)


@work.command()
def resume(context: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Print what an agent needs to take the task up again."""
    task = open_workspace(context).memory.task(name)
    if not as_json:
        say(resuming.resume(task))
        return
    print_json(
        _task_json(task)
        | {
            "hand_off": resuming.hand_off(task),
            "environment": {resuming.TASK_VARIABLE: task.name},
            "unverified": [_line_json(line) for line in resuming.unverified_claims(task)],
            "text": resuming.resume(task),
        }
    )


@work.command()
def lesson(
    context: typer.Context,
    name: Name,
    words: Annotated[
        str, typer.Argument(help="Words of the line. By default the last that looks like a lesson.")
    ] = "",
    rule: Annotated[str, typer.Option(help="One line; by default the log's own words.")] = "",
    why: Why = "",
    symptom: Symptom = "",
    check: CheckOrAlternative = "",
    tier: Annotated[Tier, typer.Option()] = Tier.ON_DEMAND,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Save a line of the log as a lesson. Without options, it opens a form."""
    workspace = open_workspace(context)
    task = workspace.memory.task(name)
    likely = [] if words else resuming.lesson_lines(task)
    if not (words or likely):
        raise Refusal(f"No line of {task.id} looks like a lesson. Give some words of the one.")
    line = likely[-1] if likely else task.line_with(words)
    intent = intents.AddLesson(
        line.words, why, symptom, check, f"the log of {task.name}", tier, share
    )
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if on_terminal and not (rule or why or symptom or check or dry_run or as_json):
        run_app(workspace, "add", {"rule": intent.rule, "source": intent.source})
        return
    if rule:
        intent = replace(intent, rule=rule, why=why or line.words)
    save_lesson(workspace, intent, dry_run=dry_run, as_json=as_json)


@work.command()
def close(
    context: typer.Context,
    name: Name,
    met: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Tick the Nth criterion. Repeatable.")
    ] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Close it even if criteria are unmet.")
    ] = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Close a task, and move its folder to archive/."""
    workspace = open_workspace(context)
    task = workspace.memory.task(name)
    for number in met or ():
        if not 1 <= number <= len(task.criteria):
            raise Refusal(f"There is no criterion {number}: {task.id} has {len(task.criteria)}.")
    rows = tuple(task.criteria[number - 1].row for number in met or ())
    intent = intents.CloseTask(task.id, rows, anyway, share=share)
    change(workspace, intent, dry_run=dry_run, as_json=as_json)
