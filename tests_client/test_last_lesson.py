"""`add --last` on transcripts that the real client wrote."""

import json
import subprocess
from threading import Thread

import pytest
from client import ScriptedModel, environment_for

from driving import driving

SECRET = "tR7-kq92LmZx41"


@pytest.mark.parametrize("where", ["project", "subfolder", "worktree"])
def test_the_failed_command_of_the_latest_conversation_is_offered(project, where):
    project.converse(("Bash", {"command": "ls older-folder"}))
    project.converse(
        ("Bash", {"command": f"echo DB_PASSWORD={SECRET}"}),
        ("Bash", {"command": f"ls {SECRET}"}),
        start=project.start(where),
    )
    (only,) = project.memtriage("add", "--last")["candidates"]
    assert only["lesson"]["symptom"] == (
        "`ls REDACTED` fails with `ls: cannot access 'REDACTED': No such file or directory`"
    )


def reject(project, command, words):
    """Reject the call, and then say why, as an editor that embeds the client does for its user."""
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    asking = ["--permission-mode", "default", "--permission-prompt-tool", "stdio"]
    with ScriptedModel([("Bash", {"command": command})]) as model:
        Thread(target=model.serve_forever, daemon=True).start()
        with subprocess.Popen(
            ["timeout", "60", project.program, "--print", *streams, *asking],
            cwd=project.project,
            env=environment_for(model, project.home, project.path),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as client:

            def send(**message):
                print(json.dumps(message), file=client.stdin, flush=True)

            for text in ("Add left-pad.", words):
                send(
                    type="user", message={"role": "user", "content": text}, origin={"kind": "human"}
                )
                for line in map(json.loads, client.stdout):
                    if line["type"] == "control_request":
                        denial = {"behavior": "deny", "message": "", "interrupt": True}
                        reply = {"subtype": "success", "request_id": line["request_id"]}
                        send(type="control_response", response=reply | {"response": denial})
                    elif line["type"] == "result":
                        break
            client.communicate()
        model.shutdown()


async def test_the_words_after_a_rejection_are_saved_with_three_keys(project):
    reject(project, "npm install left-pad", "Install packages with pnpm")
    async with driving(project, first_action="add-last") as app:
        await app.press("1", "ctrl+s", "enter")
    assert "The agent tried `npm install left-pad`" in project.read("install-packages-with-pnpm.md")


async def test_the_real_client_drafts_the_lesson_in_three_keys(project, monkeypatch):
    project.converse(("Bash", {"command": "ls dist"}))
    draft = {"rule": "Build first", "why": "No dist", "symptom": "cannot access 'dist'"}
    draft |= {"check": "Run make", "tier": "on-demand", "reason": "One lesson."}
    (project.home / "bin" / "claude").symlink_to(project.program)
    with ScriptedModel([("StructuredOutput", draft)]) as model:
        Thread(target=model.serve_forever, daemon=True).start()
        for name, value in environment_for(model, project.home, project.path).items():
            monkeypatch.setenv(name, value)
        async with driving(project, first_action="add-last") as app:
            await app.press("r", "y")
            await app.until(lambda: "Where does it go?" in app.screen)
            await app.press("enter")
        model.shutdown()
    assert "**Symptom:** `cannot access 'dist'`" in project.read("build-first.md")
