"""`judge`."""

import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from memtriage.app import conversation_files
from memtriage.app.judging import (
    Estimate,
    Judging,
    Progress,
    claude_reader,
    left_out_sentences,
    open_questions,
)
from memtriage.app.reader_files import Answers, read_answers, write_questions
from memtriage.app.workspace import Workspace
from memtriage.base.config import config_folder, load_config
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.cli.common import AsJson, open_workspace
from memtriage.cli.output import print_json, progress, say
from memtriage.judge.reading.followup_tasks import count_left_out

commands = typer.Typer()

MAX_CAUSES_SHOWN = 20
_SEE_THE_FINDINGS = "`memtriage check` and `memtriage review` show what it found."


@commands.command()
def judge(
    context: typer.Context,
    reader: Annotated[
        Literal["claude"] | None,
        typer.Option(help="Send the questions through your own `claude`. This draws on your plan."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would be sent, and send nothing.")
    ] = False,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the open questions, for any model.")
    ] = None,
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take a model's answers; - reads stdin.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Have a language model read what is new or changed."""
    if sum(map(bool, (reader or dry_run, questions, answers))) > 1:
        raise Refusal("--questions and --answers cannot be combined with another option.")
    workspace = open_workspace(context)
    if questions == conversation_files.PLACE:
        _export_for_agent(workspace, as_json=as_json)
    elif questions:
        _export(workspace, questions, as_json=as_json)
    elif answers:
        _take(workspace, answers, as_json=as_json)
    elif dry_run:
        _show(workspace, as_json=as_json)
    elif reader or load_config().reader:
        _run(workspace, as_json=as_json)
    else:
        _offer(workspace, as_json=as_json)


def _offer(workspace: Workspace, *, as_json: bool) -> None:
    estimate = Estimate.of(open_questions(workspace.memory))
    if not estimate.questions:
        _report(Progress(left_out=count_left_out(workspace.memory)), 0, as_json=as_json)
        return
    raise Refusal(
        f"No reader is named, so nothing was sent.\n\n{estimate.disclosure}\n\n"
        "  memtriage judge --dry-run          shows the exact text\n"
        "  memtriage judge --reader claude    sends it\n"
        "  memtriage judge --questions FILE   writes it for another model\n\n"
        f'To agree for good, put name = "claude" under [reader] in {config_folder()}/config.toml.'
    )


def _show(workspace: Workspace, *, as_json: bool) -> None:
    questions = open_questions(workspace.memory)
    estimate = Estimate.of(questions)
    if as_json:
        print_json({"questions": [each.to_json() for each in questions], **_size_json(estimate)})
        return
    for number, question in enumerate(questions, 1):
        heading = f"Question {number} of {len(questions)}"
        say((f"── {heading}: system prompt", "bold"), f"\n{question.system}")
        say((f"── {heading}: prompt", "bold"), f"\n{question.prompt}")
        say((f"── {heading}: schema of the answer", "bold"))
        print_json(question.schema)
    say((f"{estimate.size}.", "bold"), " (dry run: nothing is sent)")


def _export(workspace: Workspace, path: Path, *, as_json: bool) -> None:
    questions = open_questions(workspace.memory)
    write_questions(workspace, path, questions)
    estimate = Estimate.of(questions)
    if as_json:
        print_json({"file": str(path), **_size_json(estimate)})
    elif questions:
        say(f"Wrote {path}: {estimate.size}.")
        say('Write one {"id", "answer"} line for each, and run `memtriage judge --answers FILE`.')
    else:
        say(f"No question is open, so {path} is empty.")


def _export_for_agent(workspace: Workspace, *, as_json: bool) -> None:
    questions = open_questions(workspace.memory)
    paths = [str(path) for path in conversation_files.write_questions(workspace, questions)]
    estimate = Estimate.of(questions)
    if as_json:
        print_json({"files": paths, **_size_json(estimate)})
    else:
        say("\n".join([f"Open: {estimate.size}.", *paths]) if paths else "No question is open.")


def _size_json(estimate: Estimate) -> dict[str, int]:
    return {
        "open": estimate.questions,
        "characters": estimate.characters,
        "tokens": estimate.tokens,
    }


@contextmanager
def _answers_at(workspace: Workspace, path: Path) -> Iterator[Answers]:
    if path == conversation_files.PLACE:
        with conversation_files.written_answers(workspace) as found:
            yield Answers(found)
    elif path == Path("-"):
        yield read_answers(sys.stdin.buffer, "The input")
    else:
        with path.open("rb") as file:
            yield read_answers(file, str(path))


def _take(workspace: Workspace, path: Path, *, as_json: bool) -> None:
    with _answers_at(workspace, path) as answers:
        intake = workspace.readings.take(workspace.memory, answers.found)
    dropped, left = [*answers.dropped, *intake.dropped], _count_open(workspace)
    left_out = count_left_out(workspace.memory)
    if as_json:
        counts = {"answered": intake.answers, "dropped": len(dropped), "open": left}
        print_json({**counts, "left_out": left_out, "causes": dropped})
        return
    took = f"Took {count(intake.answers, 'answer')}. Dropped {len(dropped):,}."
    say(" ".join([took, *left_out_sentences(left_out)]))
    _say_causes(dropped)
    if left:
        place = path if path == conversation_files.PLACE else "FILE"
        say(f"{count(left, 'question')} open. Run `memtriage judge --questions {place}` again.")
    else:
        say(f"No question is open. {_SEE_THE_FINDINGS}")


def _run(workspace: Workspace, *, as_json: bool) -> None:
    if not open_questions(workspace.memory):
        _report(Progress(left_out=count_left_out(workspace.memory)), 0, as_json=as_json)
        return
    with ExitStack() as line:

        def show(now: Progress) -> None:
            line.close()
            done = f"{now.answered + now.failed} of {count(now.total, 'question')}"
            line.enter_context(progress(f"Reading: {done} done. Ctrl+C stops."))

        judging = Judging(workspace, claude_reader(), show)
        with _cancelled_by_signals(judging) as received:
            outcome = judging.run()
    _report(outcome, _count_open(workspace), as_json=as_json)
    if received:
        raise typer.Exit(128 + received[0])
    if outcome.problems and not outcome.answered:
        raise Refusal("\n".join(outcome.problems))
    if not as_json:
        for problem in outcome.problems:
            say((problem, "yellow"))


@contextmanager
def _cancelled_by_signals(judging: Judging) -> Iterator[list[int]]:
    """Yield a list that gets the number of each signal that arrives."""
    received: list[int] = []

    def cancel(number: int, frame: object) -> None:
        received.append(number)
        judging.cancel()

    with ExitStack() as restore:
        for number in signal.Signals:
            is_ending = number.name in ("SIGINT", "SIGTERM", "SIGHUP")
            if is_ending and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                restore.callback(signal.signal, number, signal.signal(number, cancel))
        yield received


def _count_open(workspace: Workspace) -> int:
    workspace.reload()
    return len(open_questions(workspace.memory))


def _report(outcome: Progress, left: int, *, as_json: bool) -> None:
    if as_json:
        print_json(
            {
                "answered": outcome.answered,
                "failed": outcome.failed,
                "dropped": len(outcome.dropped),
                "open": left,
                "left_out": outcome.left_out,
                "causes": outcome.dropped,
                "problems": outcome.problems,
                "cost": asdict(outcome.cost),
                "cancelled": outcome.is_cancelled,
            }
        )
        return
    say(outcome.summary)
    _say_causes(outcome.dropped)
    if outcome.answered:
        say(_SEE_THE_FINDINGS)


def _say_causes(dropped: Sequence[str]) -> None:
    causes = Counter(dropped).most_common()
    for cause, times in causes[:MAX_CAUSES_SHOWN]:
        say(f"  {cause}", f" ({times} times)" if times > 1 else "")
    if len(causes) > MAX_CAUSES_SHOWN:
        say(f"  and {len(causes) - MAX_CAUSES_SHOWN:,} more, which --json lists")
