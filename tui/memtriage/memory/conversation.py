"""The end of the project's latest conversation, as steps whose texts hold no secret."""

import heapq
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from unicodedata import normalize

from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.claude.corrections import corrections
from memtriage.claude.transcript_files import RETENTION_DAYS, conversations
from memtriage.claude.transcripts import (
    Answer,
    Event,
    Outcome,
    Prompt,
    ToolCall,
    read_events,
)
from memtriage.memory.model import Memory
from memtriage.secrets import StoreSecrets, telling_elsewhere, values_of

MAX_BYTES = 8_000_000  # from the end of the transcript
MAX_AGENTS = 10  # the latest subagents, of which less is read
MAX_AGENT_BYTES = 200_000
MAX_STEPS = 300
_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_EXIT_LINE = re.compile(r"\AExit code \d+\s*")


class StepKind(StrEnum):
    USER = "user"
    CORRECTION = "correction"
    AGENT = "agent"
    COMMAND = "command"
    FAILURE = "failed command"
    TOOL = "tool"


@dataclass(frozen=True)
class Step:
    kind: StepKind
    time: str  # ISO 8601
    text: str  # the words, the command, or the tool and its file
    output: str = ""  # of a command
    stopped: str = ""  # the call that a correction rejected or interrupted


@dataclass(frozen=True)
class Conversation:
    session: str
    steps: list[Step]  # oldest first
    secrets: StoreSecrets  # those of the store and of the conversation

    def source(self, step: Step) -> str:
        """What a lesson from this step names as its source."""
        return f"Claude Code conversation {self.session[:8]}, {step.time[:10]}".rstrip(", ")


def latest_conversation(memory: Memory) -> Conversation:
    """One in which the agent did nothing, as after `/clear`, is passed over."""
    found = conversations(memory.places)
    for path in sorted(found, key=_changed_at, reverse=True):
        events = _last_events(path, found[path])
        if any(isinstance(event, ToolCall | Answer) for event in events):
            # A value that one command prints with its label may stand bare in another's error.
            values = (value for text in _texts(events) for value in values_of(_plain(text)))
            secrets = memory.secrets.including(telling_elsewhere(values))
            return Conversation(visible(path.stem), _steps(events, secrets), secrets)
    raise Refusal(
        "No Claude Code conversation was found for this project. Claude Code keeps one for "
        f"{RETENTION_DAYS} days by default. `memtriage add` saves a lesson without one."
    )


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _last_events(own: Path, paths: list[Path]) -> list[Event]:
    agents = heapq.nlargest(MAX_AGENTS, (path for path in paths if path != own), key=_changed_at)
    transcripts = []
    for path in (own, *agents):
        with suppress(OSError):
            transcripts.append(read_events(path, MAX_BYTES if path == own else MAX_AGENT_BYTES))
    return list(heapq.merge(*transcripts, key=lambda event: event.time))


def _texts(events: list[Event]) -> Iterator[str]:
    for event in events:
        if isinstance(event, ToolCall):
            yield from (value for value in event.input.values() if isinstance(value, str))
            yield from (event.output, event.feedback)
        elif isinstance(event, Prompt | Answer):
            yield event.text


def _steps(events: list[Event], secrets: StoreSecrets) -> list[Step]:
    def safe(text: str) -> str:
        return secrets.redact(_plain(text)).strip()

    corrected = {id(each.event): each for each in corrections(events)}
    steps = []
    for event in events[-MAX_STEPS:]:
        time = visible(event.time)
        if correction := corrected.get(id(event)):
            stopped = safe(_described(correction.call)) if correction.call else ""
            steps.append(Step(StepKind.CORRECTION, time, safe(correction.text), stopped=stopped))
        elif isinstance(event, Prompt | Answer):
            kind = StepKind.USER if isinstance(event, Prompt) else StepKind.AGENT
            steps.append(Step(kind, time, safe(event.text)))
        elif isinstance(event, ToolCall) and event.has_run:
            if _command(event):
                kind = StepKind.FAILURE if event.outcome is Outcome.FAILED else StepKind.COMMAND
                output = safe(_EXIT_LINE.sub("", event.output))
                steps.append(Step(kind, time, safe(_command(event)), output))
            else:
                steps.append(Step(StepKind.TOOL, time, safe(_described(event))))
    return steps


def _command(call: ToolCall) -> str:
    return str(call.input.get("command") or "") if call.tool in ("Bash", "PowerShell") else ""


def _described(call: ToolCall) -> str:
    path = str(call.input.get("file_path") or "")
    return _command(call) or f"{call.tool} {path.removeprefix(f'{call.cwd}/')}"


def _plain(text: str) -> str:
    """Colours go before secrets are looked for, since they can part a value from its label."""
    encodable = _COLOUR.sub("", text).encode(errors="replace").decode()
    return visible("\n".join(normalize("NFC", encodable).splitlines()))
