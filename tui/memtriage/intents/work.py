"""Intents that change work folders."""

from typing import Annotated

from memtriage.intents.base import Intent, Shareable, Typed


class StartTask(Intent):
    name: Annotated[str, Typed("The name")]
    goal: Annotated[str, Typed("The goal")]
    criteria: Annotated[tuple[str, ...], Typed("A criterion")] = ()
    commands: Annotated[tuple[str, ...], Typed("A command")] = ()  # to run before starting


class UpdateContext(Intent):
    """Overwrite these parts of a task's context. None leaves a part as it is."""

    task: str
    done: Annotated[str | None, Typed("The text")] = None
    blocked: Annotated[str | None, Typed("The text")] = None
    next: Annotated[str | None, Typed("The text")] = None


class AppendLog(Intent):
    task: str
    tag: Annotated[str, Typed("The tag")]
    text: Annotated[str, Typed("The text")]


class CorrectLog(Intent):
    task: str
    text: Annotated[str, Typed("The correction")]
    wrong: str = ""  # words of the line that is corrected; by default the last line


class CloseTask(Shareable):
    task: str
    met: tuple[int, ...] = ()  # the rows of the criteria that the user has found to be met
    anyway: bool = False  # close it although some criteria are not met
    unmet: tuple[int, ...] = ()  # rows that are ticked, but that the user has found not to be met
