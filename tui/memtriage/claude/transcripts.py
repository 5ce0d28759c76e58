"""The events of a conversation, in order. Lines in an unknown format are skipped."""

import heapq
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from memtriage.claude.transcript_files import MAX_LINE_BYTES, whole_lines

Json = dict[str, Any]
# Most bytes of a transcript are in lines of other types, which need not be parsed.
_USEFUL = re.compile(rb'"type": ?"(?:assistant|user|hook_success|relevant_memories)"')
_MISSHAPEN = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
_HOOK_DENIAL = re.compile(r"PreToolUse:\S+ hook error: ")
_GUARD = re.compile(r"^Guard (.+?): ", re.MULTILINE)
_EXIT_CODE = re.compile(r"Exit code (\d{1,10})\b")
_STOP_FEEDBACK = "Stop hook feedback:"
_INTERRUPTION = "[Request interrupted by user"
# The client tags what it writes in the user's name. A slash command or a shell line was typed.
_CLIENTS_TAG = re.compile(r"<(?!command-|bash-input)[a-z]+-[a-z-]+[ >]")
_NOT_TYPED = ("isMeta", "isCompactSummary", "isSidechain", "toolUseResult")
# Older clients, such as 2.1.139, tell why a call did not run only in the text of its result.
_REJECTION = "The user doesn't want to proceed with this tool use."
_BEFORE_FEEDBACK = "To tell you how to proceed, the user said:\n"
_AFTER_FEEDBACK = "Note: The user's next message may contain a correction"
_RULE_DENIAL = re.compile(r"Permission to use .* has been denied\.\Z", re.DOTALL)


class Outcome(StrEnum):
    UNKNOWN = "unknown"  # the transcript holds no result yet
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    INTERRUPTED = "interrupted"  # by the user, while it ran
    INVALID = "invalid"  # the client refused its input, such as an edit of a missing file
    DENIED_BY_HOOK = "denied-by-hook"
    DENIED_BY_RULE = "denied-by-rule"  # by the permissions in the settings
    REJECTED = "rejected"  # by the user, when asked
    UNANSWERED = "unanswered"  # it needed approval, and there was nobody to ask


@dataclass(kw_only=True)
class Event:
    id: str
    time: str  # ISO 8601
    session: str  # A subagent has that of its parent.
    cwd: str
    branch: str  # empty outside git, and on a detached HEAD
    is_subagent: bool
    file: Path = Path()  # with the offset, where its line starts
    offset: int = 0

    @property
    def identity(self) -> str:
        """Equal for an event and its copy in a resumed conversation. Empty if it is unknown."""
        return f"{self.time} {self.id}" if self.id and self.time else ""


@dataclass(kw_only=True)
class ToolCall(Event):
    tool: str
    input: Json
    outcome: Outcome = Outcome.UNKNOWN
    output: str = ""  # what the agent was shown: the result, the error or the reason
    feedback: str = ""  # what the user said when rejecting it
    # The id of each guard that objected to it, with "deny", "ask" or "remind".
    guards: dict[str, str] = field(default_factory=dict)

    @property
    def exit_code(self) -> int | None:
        """That of a command that failed."""
        found = _EXIT_CODE.match(self.output) if self.outcome is Outcome.FAILED else None
        return int(found[1]) if found else None

    @property
    def was_stopped(self) -> bool:
        """Whether a hook, a permission rule or the user kept it from starting."""
        denied = (Outcome.DENIED_BY_HOOK, Outcome.DENIED_BY_RULE)
        return self.outcome in (*denied, Outcome.REJECTED, Outcome.UNANSWERED)

    @property
    def has_run(self) -> bool:
        """Whether it started, as far as the transcript tells."""
        return not self.was_stopped and self.outcome is not Outcome.INVALID


@dataclass(kw_only=True)
class Prompt(Event):
    """What the user typed."""

    text: str


@dataclass(kw_only=True)
class Interruption(Event):
    """The user stopped the agent's turn."""


@dataclass(kw_only=True)
class Answer(Event):
    """The agent ended its turn."""

    text: str
    guards: dict[str, str] = field(default_factory=dict)  # those that made it go on, with "deny"


@dataclass(kw_only=True)
class Recall(Event):
    """The client showed the agent these memos."""

    paths: tuple[str, ...]


def conversation_events(paths: Iterable[Path]) -> list[Event]:
    """The events of a conversation and its agents, by time. A file that is gone has none."""
    transcripts = []
    for path in paths:
        with suppress(OSError):
            transcripts.append(read_events(path))
    return list(heapq.merge(*transcripts, key=lambda event: event.time))


def read_events(path: Path, last_bytes: int | None = None) -> list[Event]:
    """The events of one transcript, or of its end, each call with its outcome. Raises OSError."""
    events: list[Event] = []
    calls: dict[str, ToolCall] = {}
    with path.open("rb") as file:
        if last_bytes is not None:  # A line that this cuts is no JSON, and is skipped.
            file.seek(max(path.stat().st_size - last_bytes, 0))
        for line in whole_lines(file):
            with suppress(*_MISSHAPEN):
                record = json.loads(line) if _USEFUL.search(line) else {}
                _complete_calls(record, calls)
                if events and isinstance(events[-1], Answer):
                    _complete_answer(record, events[-1])
                for event in _events_of(record):
                    event.file, event.offset = path, file.tell() - len(line)
                    event.session = event.session or path.stem
                    events.append(event)
                    if isinstance(event, ToolCall):
                        calls[event.id] = event
    return events


def events_in(line: bytes) -> list[Event]:
    """The events of one line. Its calls have no outcome, which is on a later line."""
    try:
        return list(_events_of(json.loads(line))) if _USEFUL.search(line) else []
    except _MISSHAPEN:
        return []


def events_at(path: Path, offset: int) -> list[Event]:
    """The events of the line at that offset, or none if the transcript is gone."""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            return events_in(file.readline(MAX_LINE_BYTES))
    except OSError:
        return []


def guards_in(message: str) -> list[str]:
    """The ids of the guards that speak in a hook's message."""
    return _GUARD.findall(message)


def _events_of(record: Json) -> Iterator[Event]:
    branch = str(record.get("gitBranch") or "")
    common: Json = {
        "id": str(record.get("uuid") or ""),
        "time": str(record.get("timestamp") or ""),
        # A line that a resumed conversation has copied may still name its first conversation.
        "session": str(record.get("requestSessionId") or record.get("sessionId") or ""),
        "cwd": str(record.get("cwd") or ""),
        "branch": "" if branch == "HEAD" else branch,
        "is_subagent": bool(record.get("isSidechain")),
    }
    kind = record.get("type")
    if kind == "attachment" and record["attachment"]["type"] == "relevant_memories":
        paths = tuple(str(memo["path"]) for memo in record["attachment"]["memories"])
        yield Recall(**common, paths=paths)
    elif kind == "assistant":
        message = record["message"]
        for use in _blocks(message["content"], "tool_use"):
            if isinstance(use["input"], dict):
                own: Json = common | {"id": str(use.get("id") or "")}
                yield ToolCall(**own, tool=str(use["name"]), input=use["input"])
        if message.get("stop_reason") == "end_turn" and (text := _text(message["content"])):
            yield Answer(**common, text=text)
    elif kind == "user" and (text := _text(record["message"]["content"])):
        if text.startswith(_INTERRUPTION):
            yield Interruption(**common)
        elif _was_typed(record, text):
            yield Prompt(**common, text=text)


def _was_typed(record: Json, text: str) -> bool:
    """A prompt has no origin in older clients, nor under `claude -p`."""
    if origin := record.get("origin"):
        return bool(origin.get("kind") == "human")
    return not any(map(record.get, _NOT_TYPED)) and not _CLIENTS_TAG.match(text)


def _complete_calls(record: Json, calls: dict[str, ToolCall]) -> None:
    """Add to the earlier calls what this line says about them."""
    if record.get("type") == "user":
        for result in _blocks(record["message"]["content"], "tool_result"):
            if call := calls.get(result["tool_use_id"]):
                _add_result(call, result, record)
    elif record.get("type") == "attachment":
        hook = record["attachment"]
        if hook["type"] == "hook_success" and (call := calls.get(hook["toolUseID"])):
            said = json.loads(hook["stdout"])["hookSpecificOutput"]
            message = said.get("permissionDecisionReason") or said.get("additionalContext", "")
            response = said.get("permissionDecision", "remind")
            call.guards |= dict.fromkeys(guards_in(message), response)


def _complete_answer(record: Json, answer: Answer) -> None:
    text = _text(record["message"]["content"]) if record.get("type") == "user" else ""
    if text.startswith(_STOP_FEEDBACK):
        answer.guards |= dict.fromkeys(guards_in(text), "deny")


def _add_result(call: ToolCall, result: Json, record: Json) -> None:
    call.output = _text(result.get("content") or "")
    call.outcome = _outcome(record, call.output) if result.get("is_error") else Outcome.SUCCEEDED
    if call.outcome is Outcome.REJECTED:
        quoted = call.output.partition(_BEFORE_FEEDBACK)[2].partition(_AFTER_FEEDBACK)[0]
        call.feedback = str(record.get("userFeedback") or quoted.strip())
    if call.outcome is Outcome.DENIED_BY_HOOK:
        call.guards |= dict.fromkeys(guards_in(_HOOK_DENIAL.sub("", call.output, 1)), "deny")


def _outcome(record: Json, error: str) -> Outcome:
    denial = record.get("toolDenialKind")
    source = (record.get("permissionDecision") or {}).get("source")
    if record.get("toolCallEnded") == "stopped_during_run":
        return Outcome.INTERRUPTED
    if denial == "user-rejected" or error.startswith(_REJECTION):
        is_unanswered = source == "config" and not record.get("toolDenialByPerson")
        return Outcome.UNANSWERED if is_unanswered else Outcome.REJECTED
    if _HOOK_DENIAL.match(error) or _GUARD.match(error) or (denial and source == "hook"):
        return Outcome.DENIED_BY_HOOK
    if denial or _RULE_DENIAL.match(error):
        return Outcome.DENIED_BY_RULE
    return Outcome.INVALID if error.startswith("<tool_use_error>") else Outcome.FAILED


def _blocks(content: Any, kind: str) -> list[Json]:
    return [] if isinstance(content, str) else [each for each in content if each["type"] == kind]


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in _blocks(content, "text"))
