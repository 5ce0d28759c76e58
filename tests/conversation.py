"""Writes transcripts with the lines and keys that Claude Code 2.1.358 writes."""

import json
from datetime import UTC, datetime, timedelta

DENIED_BY_RULE = {
    "toolDenialKind": "permission-rule",
    "permissionDecision": {"decision": "reject", "source": "config"},
}
REJECTED = {
    "toolDenialKind": "user-rejected",
    "toolDenialByPerson": True,
    "permissionDecision": {"decision": "reject", "source": "user_reject"},
}
NOBODY_TO_ASK = DENIED_BY_RULE | {"toolDenialKind": "user-rejected"}


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


class Conversation:
    def __init__(self, store, session, days_ago=1, agent="", branch="main"):
        name = f"{session}/subagents/{agent}" if agent else session
        self.path = store.folder.parent / f"{name}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.time, self.count = ago(days_ago), 0
        self.common = {"isSidechain": bool(agent), "sessionId": session, "gitBranch": branch}
        self.common["cwd"] = str(store.project)

    @property
    def call_id(self):
        return f"toolu_{self.path.stem}_{self.count}"

    def line(self, kind, **keys):
        self.time += timedelta(milliseconds=1)
        stamp = self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        line = {"type": kind, "uuid": stamp, "timestamp": stamp, **self.common, **keys}
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps(line, separators=(",", ":"), ensure_ascii=False), file=file)
        return self

    def user(self, content, **keys):
        return self.line("user", message={"role": "user", "content": content}, **keys)

    def use(self, tool, **given):
        self.count += 1
        block = {"type": "tool_use", "id": self.call_id, "name": tool, "input": given}
        return self.line("assistant", message={"content": [block], "stop_reason": "tool_use"})

    def result(self, text="", is_error=False, **keys):
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": text}
        return self.user([block | {"is_error": is_error}], **keys)

    def hook_says(self, **said):
        stdout = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **said}})
        hook = {"type": "hook_success", "toolUseID": self.call_id, "stdout": stdout}
        return self.line("attachment", attachment=hook)

    def finishes(self):
        message = {"content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn"}
        return self.line("assistant", message=message)

    def runs(self, command, output=""):
        return self.use("Bash", command=command).result(output)

    def writes(self, path, content="x"):
        return self.use("Write", file_path=str(path), content=content).result()

    def is_refused(self, command, how):
        return self.use("Bash", command=command).result("No.", True, **how)

    def is_denied(self, command, guard):
        how = DENIED_BY_RULE | {"permissionDecision": {"decision": "reject", "source": "hook"}}
        reason = f"PreToolUse:Bash hook error: Guard {guard}: Do not.\nWhy: it broke."
        return self.use("Bash", command=command).result(reason, True, **how)

    def is_asked_about(self, command, guard):
        said = {"permissionDecision": "ask", "permissionDecisionReason": f"Guard {guard}: Sure?"}
        return self.use("Bash", command=command).hook_says(**said)

    def recalls(self, path):
        recalled = {"type": "relevant_memories", "memories": [{"path": str(path)}]}
        return self.line("attachment", attachment=recalled)

    def resumed(self, store, session):
        """A fork, which copies every line under its own session id."""
        fork = Conversation(store, session, days_ago=0.1)
        own = f'"sessionId":"{self.common["sessionId"]}"'
        text = self.path.read_text("utf-8").replace(own, f'"sessionId":"{session}"')
        fork.path.write_text(text, "utf-8")
        return fork
