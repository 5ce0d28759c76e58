"""The places in a conversation where the user corrected the agent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from memtriage.claude.transcripts import Answer, Event, Interruption, Outcome, Prompt, ToolCall

_OPENING = 300  # characters in which a message must object; the rest is often pasted output
_OBJECTION = re.compile(
    r"^(?:no|nope|wrong|stop)\s*[,.!:;—–-]"
    r"|(?:^|[.!,;:]\s+|\bplease\s+)(?:don['’]?t|do not|never(?! mind)|always|stop \w+ing)\b"
    r"(?! (?:worry|know|care|mind))"
    r"|\bI(?:['’]ve| have)? (?:already |just )?(?:told you|said|asked you)\b"
    r"|\b(?:that|this)(?:['’]s| is) (?:wrong|not what)\b|\bfrom now on\b"
    r"|\byou (?:forgot|broke|should(?:n['’]t| not)? have)\b"
    r"|^아니(?:야|요|지)?[\s,.!]|지\s?마(?:라|세요|요)?(?![가-힣])|지 말(?:고|라|아)|말했잖|했잖아"
    r"|앞으로는|틀렸",
    re.IGNORECASE,
)
_ONLY_GO_ON = re.compile(
    r"(?:please |ok,? |sorry,? )?"
    r"(?:continue|go on|go ahead|carry on|proceed|resume|retry|try again|yes|no|ok|okay|stop|wait"
    r"|계속\s?\w*|진행\s?\w*|응|네)(?: please)?\W*",
    re.IGNORECASE,
)


class Occasion(StrEnum):
    REJECTION = "rejection"  # typed with, or directly after, the rejection of a call
    INTERRUPTION = "interruption"  # typed directly after stopping the agent
    WORDING = "wording"  # an ordinary message that is worded as an objection; a guess


@dataclass(frozen=True)
class Correction:
    text: str  # the user's words, with any secret still in them
    occasion: Occasion
    event: Event  # the prompt, or the rejected call if the words came with the rejection
    call: ToolCall | None  # the call that was rejected or interrupted, if there was one


def corrections(events: Iterable[Event]) -> list[Correction]:
    """The user's corrections in the events of one conversation, oldest first."""
    found = []
    occasion: Occasion | None = None
    stopped: ToolCall | None = None
    has_agent_acted = False
    for event in events:
        if isinstance(event, ToolCall) and event.outcome is Outcome.REJECTED:
            has_agent_acted, occasion, stopped = True, Occasion.REJECTION, event
            if _says_something(event.feedback):
                found.append(Correction(event.feedback.strip(), occasion, event, event))
                occasion = stopped = None
        elif isinstance(event, ToolCall) and event.outcome is Outcome.INTERRUPTED:
            has_agent_acted, occasion, stopped = True, Occasion.INTERRUPTION, event
        elif event.is_subagent:
            continue
        elif isinstance(event, Interruption):
            occasion = occasion or Occasion.INTERRUPTION
        elif isinstance(event, ToolCall | Answer):
            has_agent_acted, occasion, stopped = True, None, None
        elif isinstance(event, Prompt):
            text = event.text.strip()
            if not occasion and has_agent_acted and _OBJECTION.search(text[:_OPENING]):
                occasion = Occasion.WORDING
            if occasion and _says_something(text):
                found.append(Correction(text, occasion, event, stopped))
            occasion = stopped = None
    return found


def _says_something(text: str) -> bool:
    """Neither a bare "continue" nor a slash command or shell line, which the client tags."""
    text = text.strip()
    return (
        bool(text)
        and not text.startswith(("<command-", "<bash-"))
        and not _ONLY_GO_ON.fullmatch(text)
    )
