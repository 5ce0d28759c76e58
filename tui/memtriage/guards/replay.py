"""What a rule would have stopped in this project's past conversations."""

from dataclasses import dataclass

from memtriage.base.display import count
from memtriage.claude.transcript_files import conversations
from memtriage.claude.transcripts import Answer, conversation_events
from memtriage.guards.past_calls import Action, judged, shown
from memtriage.guards.rule import Rule, RuleKind
from memtriage.guards.runner.events import FILE_TOOLS, MONITOR, SHELL_TOOLS
from memtriage.memory.model import Memory

# Where a transcript holds too little for an exact count.
_CAVEATS = {
    RuleKind.APPEND_ONLY: " That counts a `>` that created a file, and no Write.",
    RuleKind.OWN_TASK: " That counts the writes in every task's folder, the agent's own too.",
}


@dataclass(frozen=True)
class Replay:
    total: int
    noun: str
    stopped: tuple[str, ...]  # the day and the call, with secrets masked
    caveat: str = ""
    verb: str = "stopped"

    @property
    def summary(self) -> str:
        if not self.total:
            return f"This project's transcripts hold no {self.noun} to try it on."
        share = f"{len(self.stopped):,} of {count(self.total, self.noun)}"
        return f"It would have {self.verb} {share}.{self.caveat}"


def replay(memory: Memory, rule: Rule) -> Replay:
    places, noun = memory.places, _noun(rule)
    past = map(conversation_events, conversations(places).values())
    seen: set[str] = set()  # A resumed conversation repeats its past.
    total, stopped = 0, []
    for conversation in judged([rule], past, places.project or places.start):
        for action, fired in conversation:
            if action.identity not in seen and (fired or _is_a(noun, action)):
                total += 1
                stopped += [shown(action, memory.secrets)] if fired else []
                seen.update(filter(None, [action.identity]))
    verb = "shown the memo after" if rule.kind is RuleKind.ON_SYMPTOM else "stopped"
    caveat = _CAVEATS.get(rule.kind, "")
    return Replay(total, noun, tuple(sorted(stopped, reverse=True)), caveat, verb)


def _noun(rule: Rule) -> str:
    """What the rule looks at."""
    if rule.kind is RuleKind.BEFORE_STOP:
        return "finished turn"
    if rule.tools or rule.also or (rule.paths and not rule.text):
        return "call"
    return "edit" if rule.paths else "command"


def _is_a(noun: str, action: Action) -> bool:
    if isinstance(action, Answer):
        return noun == "finished turn" and not action.is_subagent
    tools = {"edit": FILE_TOOLS, "command": (*SHELL_TOOLS, MONITOR)}.get(noun, ())
    return noun == "call" or action.tool in tools
