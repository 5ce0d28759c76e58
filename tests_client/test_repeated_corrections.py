"""Repeated corrections, in transcripts that the real client wrote for keys typed on a terminal."""

import json
import os
import pty
import re
import select
import subprocess
import time
from threading import Thread

from client import ScriptedModel, environment_for

from memtriage.claude.corrections import Occasion, corrections
from memtriage.claude.transcripts import conversation_events

WORDS = "Keep build output outside the repository"


def wait_for(terminal, is_so):
    """The client draws spaces as cursor movements, so `is_so` gets the screen without any."""
    drawn, screen, end = b"", "", time.monotonic() + 25
    while not is_so(screen):
        assert time.monotonic() < end, screen[-1500:]
        if select.select([terminal], [], [], 0.1)[0]:
            drawn += os.read(terminal, 65536)
            screen = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|\s", "", drawn.decode(errors="replace"))


def transcripts(project):
    return sorted(project.home.glob(".claude/projects/*/*.jsonl"), key=os.path.getmtime)


def occasions(project):
    found = (corrections(conversation_events([path])) for path in transcripts(project))
    return [each.occasion for conversation in found for each in conversation]


def correct(project, command, options, steps):
    """Each step waits for a text on the screen, and then types its keys."""
    settings = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(project.project): {"hasTrustDialogAccepted": True}},
    }
    (project.home / ".claude.json").write_text(json.dumps(settings))
    before, (terminal, inner) = len(occasions(project)), pty.openpty()
    with ScriptedModel([("Bash", {"command": command})]) as model:
        Thread(target=model.serve_forever, daemon=True).start()
        with subprocess.Popen(
            [project.program, "Build it.", "--permission-mode", "default", *options],
            cwd=project.project,
            env=environment_for(model, project.home, project.path) | {"TERM": "xterm"},
            stdin=inner,
            stdout=inner,
            stderr=inner,
        ) as client:
            try:
                for text, keys in steps:
                    wait_for(terminal, lambda screen, text=text: text in screen)
                    time.sleep(0.6)  # A dialog ignores keys for a moment after it opens.
                    os.write(terminal, keys.encode())
                wait_for(terminal, lambda _: len(occasions(project)) > before)
            finally:
                client.kill()
                model.shutdown()
                os.close(terminal)
                os.close(inner)


def test_a_rejection_with_feedback_and_an_interruption_make_one_card(project):
    project.memos({"MEMORY.md": "# Memory\n"})
    typed = [("", WORDS), ("", "\r")]
    correct(project, "mkdir out", [], [("proceed?", "\x1b[A"), ("", "\t"), *typed])
    slow = "sleep 20"
    correct(
        project, slow, ["--allowedTools", "Bash"], [("toruninbackground", "\x1b"), ("", ""), *typed]
    )
    assert occasions(project) == [Occasion.REJECTION, Occasion.INTERRUPTION]
    assert '"userFeedback"' in transcripts(project)[0].read_text()
    (card,) = (c for c in project.memtriage("review")["cards"] if c["check"] == "said-again")
    assert [WORDS in line for line in card["evidence"]] == [True, True]
