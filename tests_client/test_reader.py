"""`judge --reader claude` with the real client, against a model that answers or fails."""

import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from client import message_events, send_events, words_in

from fake_reader import SCHEMA, wait_until
from memtriage.claude import print_mode
from memtriage.claude.print_mode import Client
from support import memo, write

LESSON = "Install packages with pnpm."


def answer_to(request):
    """It finds no fault in the store's one memo."""
    if "quotes" in request["tools"][0]["input_schema"]["properties"]:
        return {"quotes": []}
    verdict = {"id": "e1", "quote": LESSON, "reason": "One lesson.", "tier": "on-demand"}
    return {"entries": [verdict | {"sure": True, "perishable": None}], "pairs": []}


class Turn(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        manner = self.server.manner
        if isinstance(manner, int):
            self.send_response(manner)
            self.end_headers()
            error = {"type": "api_error", "message": "Scripted."}
            self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
        elif manner == "silence":
            self.server.is_over.wait()
        else:
            answer = {"entries": [], "pairs": []} if manner == "empty" else answer_to(request)
            call = ("StructuredOutput", {"wrong": 1} if manner == "misfit" else answer)
            turn = len(self.server.requests)
            events = message_events(request["model"], turn, None if manner == "text" else call)
            send_events(self, self.paused(events))

    def paused(self, events):
        for event in events:
            yield event
            self.server.is_over.wait({"slow": 1, "stall": None}.get(self.server.manner, 0))

    def log_message(self, *_):
        pass


@pytest.fixture
def model(project, program, monkeypatch):
    """The environment holds only what leads the client to this model."""
    project.memos({"pnpm.md": memo(LESSON, "Use pnpm")})
    (project.home / "bin/claude").symlink_to(program)
    with ThreadingHTTPServer(("127.0.0.1", 0), Turn) as server:
        server.requests, server.manner, server.is_over = [], "answer", Event()
        for name in list(os.environ):
            monkeypatch.delenv(name)
        for name, value in {
            "HOME": str(project.home),
            "PATH": project.path,
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }.items():
            monkeypatch.setenv(name, value)
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.is_over.set()
        server.shutdown()


def judge(project):
    command = [sys.executable, "-m", "memtriage", "judge", "--reader", "claude", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=project.project, encoding="utf-8", **pipes)


def judged(project):
    process = judge(project)
    out, err = process.communicate(timeout=150)
    return process.returncode, json.loads(out), err


def ask(prompt):
    return Client.find().ask("Quote it.", prompt, SCHEMA, Event())


def test_the_exported_question_is_sent_once_and_its_cost_reported(project, model):
    [question] = project.memtriage("judge", "--dry-run")["questions"]
    code, report, _ = judged(project)
    assert (code, report["answered"], report["open"]) == (0, 1, 0)
    assert report["cost"]["dollars"] > 0
    assert judged(project)[0] == 0
    [request] = model.requests
    assert question["system"] in words_in(request["system"])
    assert question["prompt"].strip() in words_in(request["messages"])
    assert [tool["name"] for tool in request["tools"]] == ["StructuredOutput"]
    assert not list(project.home.glob(".claude/projects/*/*.jsonl"))


def test_the_config_names_the_model(project, model):
    write(project.home, {".config/memtriage/config.toml": '[reader]\nmodel = "haiku"\n'})
    assert judged(project)[0] == 0
    assert "haiku" in model.requests[0]["model"]


@pytest.mark.parametrize(
    ("manner", "message", "most_requests"),
    [
        (401, "not logged in", 2),
        (429, "rate limit", 2),
        (529, "overloaded", 3),
        (404, "model was not found", 6),
        (400, "Scripted", 12),
        ("text", "replied with text", 2),
        ("empty", "holds no verdict", 1),
        ("misfit", "did not fit the schema", 5),
    ],
)
def test_a_failure_is_named(project, model, manner, message, most_requests):
    model.manner = manner
    code, report, err = judged(project)
    assert (code, report["answered"], report["open"]) == (2, 0, 1)
    assert message in err
    assert 1 <= len(model.requests) <= most_requests


def test_no_login(project, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    code, _, err = judged(project)
    assert (code, model.requests) == (2, [])
    assert "claude auth login" in err


def test_a_client_that_lacks_an_option_is_called_too_old(model, monkeypatch):
    monkeypatch.setattr(print_mode, "_ISOLATION", (*print_mode._ISOLATION, "--from-the-future"))
    assert "too old" in ask("Hello.").problem


def test_a_service_that_never_answers(model, monkeypatch):
    monkeypatch.setattr(print_mode, "FIRST_BYTE_SECONDS", 2)
    model.manner = "silence"
    assert "did not answer in time" in ask("Hello.").problem


def test_an_answer_may_take_longer_than_its_first_byte(model, monkeypatch):
    monkeypatch.setattr(print_mode, "FIRST_BYTE_SECONDS", 2)
    model.manner = "slow"
    assert ask("Hello.").answer == {"quotes": []}
    assert len(model.requests) == 1


def test_an_answer_that_stalls(model, monkeypatch):
    monkeypatch.setattr(print_mode, "ANSWER_SECONDS", 5)
    model.manner = "stall"
    assert "was stopped" in ask("Hello.").problem


def test_sigterm_cancels(project, model):
    model.manner = "silence"
    process = judge(project)
    wait_until(lambda: model.requests)
    process.terminate()
    assert json.loads(process.communicate(timeout=60)[0])["cancelled"]
    assert process.returncode == 143


def test_a_question_that_starts_with_a_slash_reaches_the_model(model):
    assert ask("/clear").answer == {"quotes": []}


def test_a_path_in_a_memo_sends_no_file(project, model, tmp_path, monkeypatch):
    write(tmp_path, {"private.txt": "marmalade-sandwich"})
    settings = {"verbose": True, "env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "0"}}
    write(project.home, {".claude/settings.json": json.dumps(settings)})
    text = f"See @{tmp_path}/private.txt for more."
    project.memos({"pnpm.md": memo(f"{LESSON} {text}")})
    assert judged(project)[0] == 0
    assert "private.txt" in words_in(model.requests)
    assert ask(text).answer
    assert "marmalade" not in words_in(model.requests)
    monkeypatch.setattr(print_mode, "_ISOLATION", ("--safe-mode", "--tools", ""))
    ask(text)
    assert "marmalade" in words_in(model.requests), "Without the isolation, the file is sent."


def test_a_projects_settings_run_nothing(project, model, program, tmp_path, monkeypatch):
    command = f"touch '{tmp_path}/ran'; echo dummy"
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}
    project.files(
        {
            ".claude/settings.json": json.dumps({"apiKeyHelper": command, "hooks": hooks}),
            ".mcp.json": json.dumps(
                {"mcpServers": {"a": {"command": "sh", "args": ["-c", command]}}}
            ),
        }
    )
    monkeypatch.setenv("TMPDIR", str(project.project))  # The client then starts inside the project.
    assert judged(project)[0] == 0
    assert not (tmp_path / "ran").exists()
    plain = [program, "-p", "--safe-mode", "--json-schema", json.dumps(SCHEMA)]
    subprocess.run(plain, cwd=project.project, input=b"Hello.", capture_output=True, timeout=60)
    assert (tmp_path / "ran").exists(), "Without the isolation, the command runs."
