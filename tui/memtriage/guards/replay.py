"""What a rule would have stopped in this project's past conversations."""

from dataclasses import dataclass
from itertools import islice

from memtriage.base.display import count
from memtriage.claude.hook_settings import FILE_TOOLS, SHELL_TOOLS
from memtriage.claude.transcripts import ToolCall, tool_calls
from memtriage.guards.rule import Rule, RuleKind
from memtriage.guards.trial import verdicts
from memtriage.markdown.plain import clip
from memtriage.memory.model import Memory
from memtriage.secrets import StoreSecrets

BATCH = 2_000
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

    @property
    def summary(self) -> str:
        if not self.total:
            return f"This project's transcripts hold no {self.noun} to try it on."
        share = f"{len(self.stopped):,} of {count(self.total, self.noun)}"
        return f"It would have stopped {share}.{self.caveat}"


def replay(memory: Memory, rule: Rule) -> Replay:
    places = memory.places
    tools: tuple[str, ...]
    tools, noun = (FILE_TOOLS, "edit") if rule.paths and rule.text else (SHELL_TOOLS, "command")
    if rule.paths and not rule.text:
        tools, noun = (*SHELL_TOOLS, *FILE_TOOLS), "call"
    calls = (call for call in tool_calls(places) if call.tool in tools)
    total, stopped = 0, []
    while batch := list(islice(calls, BATCH)):
        total += len(batch)
        inputs = [{"tool_name": c.tool, "tool_input": c.input, "cwd": c.cwd} for c in batch]
        judged = zip(batch, verdicts([rule], inputs, places.project or places.start), strict=True)
        stopped += [_shown(call, memory.secrets) for call, verdict in judged if verdict]
    return Replay(total, noun, tuple(sorted(stopped, reverse=True)), _CAVEATS.get(rule.kind, ""))


def _shown(call: ToolCall, secrets: StoreSecrets) -> str:
    """Masked before it is clipped, since half a secret is no longer recognised."""
    what = call.input.get("command") or f"{call.tool} {call.input.get('file_path')}"
    return (
        f"{call.time[:10]}  {clip(' ⏎ '.join(secrets.mask(str(what)).splitlines()), 300)}".strip()
    )
