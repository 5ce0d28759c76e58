"""The starts of lessons that a conversation offers without a reader."""

import re
from dataclasses import dataclass

from memtriage.judge.guesses.symptom import FAILS_SILENTLY, LIKE_AN_ERROR, MAX_LETTERS, TRIED
from memtriage.markdown.code import backticks_around
from memtriage.markdown.plain import clip
from memtriage.memory.conversation import Conversation, Step, StepKind
from memtriage.memory.lesson import Lesson

NO_CANDIDATES = "The latest conversation has no failed command and no correction of yours."
MAX_CANDIDATES = 30
_MAX_RULE = 400
_MAX_COMMAND = 100
_LEADING_NO = re.compile(r"\A(?:(?:no|nope|stop|wait|아니야|아니요|아니)\s*[,.!]+\s*)+(?=\S)", re.I)
# A line that states an error, such as "KeyError: 'port'" or "fatal: not a git repository".
_STATED_ERROR = re.compile(r"(?:error|exception|fatal|panic)(?:\[\w+\]| \w+\d)?: \S", re.I)
# After a command, these can hide its failure or run something else.
_SHELL_OPERATOR = re.compile(r"[|;&<>#`$\n]")
# What stands before a command that is really run: "uv run", "cd api &&", "CI=1". Not "which".
_LAUNCHER = re.compile(r" (?:run|exec|npx|bunx|uvx|-m|&&|\w+=\S*)$")


@dataclass(frozen=True)
class Candidate:
    kind: StepKind  # a correction or a failure
    label: str
    lesson: Lesson


def candidates(conversation: Conversation) -> list[Candidate]:
    """The corrections and the failed commands, newest first and each once."""
    found: dict[str, Candidate] = {}
    following: Step | None = None
    for step in reversed(conversation.steps):
        if step.kind in (StepKind.CORRECTION, StepKind.FAILURE):
            source = conversation.source(step)
            candidate = (
                _from_correction(step, source)
                if step.kind is StepKind.CORRECTION
                else _from_failure(step, following, source)
            )
            found.setdefault(candidate.label, candidate)
        following = step
    return list(found.values())[:MAX_CANDIDATES]


def code_span(text: str) -> str:
    """The text in backticks, whatever backticks it holds."""
    fence, space = backticks_around(text), " " if "`" in text else ""
    return f"{fence}{space}{text}{space}{fence}"


def _from_correction(step: Step, source: str) -> Candidate:
    rule = _one_line(_LEADING_NO.sub("", step.text), _MAX_RULE)
    tried = _one_line(step.stopped, _MAX_COMMAND)
    symptom = f"{TRIED} {code_span(tried)}" if tried else ""
    return Candidate(step.kind, rule, Lesson(rule=rule, symptom=symptom, source=source))


def _from_failure(step: Step, following: Step | None, source: str) -> Candidate:
    command, error = _one_line(step.text, _MAX_COMMAND), _error_line(step.output)
    ending = f"fails with {code_span(error)}" if error else FAILS_SILENTLY
    label = f"{clip(command, 30)} → {error}" if error else command
    rule = ""
    if following and _is_mended_form(following, step.text):
        rule = f"Run {code_span(following.text)} instead of {code_span(step.text)}"
    symptom = f"{code_span(command)} {ending}"
    return Candidate(step.kind, label, Lesson(rule=rule, symptom=symptom, source=source))


def _is_mended_form(step: Step, failed: str) -> bool:
    """Whether the step succeeded, and is the failed command with a prefix or with more options."""
    if step.kind is not StepKind.COMMAND or len(step.text) > _MAX_COMMAND or "\n" in step.text:
        return False
    before, found, after = f" {step.text} ".partition(f" {failed} ")
    if not found or _SHELL_OPERATOR.search(after):
        return False
    if before and not _LAUNCHER.search(before):
        return False
    return after.startswith("-") if after else bool(before)


def _error_line(output: str) -> str:
    """It is cut without an ellipsis, so that a guard can look for it in later output."""
    lines = [line.strip() for line in output.split("\n") if line.strip()]
    stated = [line for line in lines if _STATED_ERROR.search(line)]
    if "Traceback (most recent call last):" in lines:
        stated.reverse()  # Python prints the error that ended the program last.
    likely = stated or [line for line in lines if LIKE_AN_ERROR.search(line)] or lines[-1:]
    return likely[0][:MAX_LETTERS].rstrip() if likely else ""


def _one_line(text: str, width: int) -> str:
    return clip(" ".join(text.split()), width)
