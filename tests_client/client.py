"""Claude Code itself, talking to a model on loopback that makes the calls it is given."""

import json
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple


class Result(NamedTuple):
    failed: bool
    text: str


class Conversation(NamedTuple):
    opening: str  # all that the model was sent first
    ending: str  # and last
    results: list[Result]


def words_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(words_in, value)) if isinstance(value, list) else str(value)


def results_in(request):
    return [
        Result(bool(block.get("is_error")), words_in(block["content"]))
        for message in request["messages"]
        for block in message["content"]
        if isinstance(block, dict) and block["type"] == "tool_result"
    ]


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), Turn)
        self.calls, self.requests = calls, []

    def events(self, request):
        """One streamed message: the next call, or else a last word."""
        turn, is_main = len(results_in(request)), bool(request.get("tools"))
        if is_main:
            self.requests.append(request)
        call = self.calls[turn] if is_main and turn < len(self.calls) else None
        return message_events(request["model"], turn, call)


def message_events(model, turn, call):
    block, stop = {"type": "text", "text": ""}, "end_turn"
    delta = {"type": "text_delta", "text": "Finished."}
    if call:
        name, given = call
        block, stop = (
            {"type": "tool_use", "id": f"toolu_{turn}", "name": name, "input": {}},
            "tool_use",
        )
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    head = {"id": f"msg_{turn}", "role": "assistant", "model": model, "content": []}
    yield "message_start", {"message": {"type": "message", "usage": usage, **head}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": usage}
    yield "message_stop", {}


def send_events(handler, events):
    handler.send_response(200)
    handler.send_header("Content-Type", "text/event-stream")
    handler.end_headers()
    for name, fields in events:
        data = json.dumps({"type": name, **fields})
        handler.wfile.write(f"event: {name}\ndata: {data}\n\n".encode())


class Turn(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        send_events(self, self.server.events(request))

    def log_message(self, *_):
        pass


def environment_for(model, home, path):
    return {
        "HOME": str(home),
        "PATH": path,
        "LANG": "C.UTF-8",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def converse(command, home, path, start, calls, variables, skill=None):
    """Calls that the client allows really run. With a `skill`, only what that allows does."""
    with ScriptedModel(calls) as model:
        Thread(target=model.serve_forever, daemon=True).start()
        environment = environment_for(model, home, path) | variables
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Write,Edit"]
        words = [f"/{skill}", "--permission-mode", "default"] if skill else ["Begin.", *allowed]
        try:
            ran = subprocess.run(
                [*command, "--print", *words],
                cwd=start,
                env=environment,
                input="",
                capture_output=True,
                encoding="utf-8",
                timeout=120,
            )
        finally:
            model.shutdown()
    assert ran.returncode == 0, ran.stdout + ran.stderr
    first, last = model.requests[0], model.requests[-1]
    assert len(results_in(last)) == len(calls)
    return Conversation(words_in(first), words_in(last), results_in(last))
