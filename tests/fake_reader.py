"""A small subject and a fake `claude`, to test how questions and answers travel."""

import json
import os
import sys
import time
from unittest import mock

from memtriage.judge.reading.question import Intake, ReaderQuestion
from memtriage.judge.reading.subjects import SUBJECTS
from support import write

SCHEMA = {
    "type": "object",
    "properties": {"quotes": {"type": "array", "items": {"type": "string"}}},
    "required": ["quotes"],
    "additionalProperties": False,
}
SUCCESS = {
    "is_error": False,
    "subtype": "success",
    "structured_output": {"quotes": []},
    "total_cost_usd": 0.01,
    "usage": {"input_tokens": 100, "cache_read_input_tokens": 20, "output_tokens": 7},
}


class Quoting:
    """Asks about each of its texts, which it forgets to mask. "then:" opens a later question."""

    def __init__(self, texts):
        self.texts = texts

    def question(self, text):
        return ReaderQuestion("quoting", "Quote it.", text, SCHEMA, {"text": text})

    def open_questions(self, memory):
        waiting = []
        for text in self.texts:
            while text in memory.readings:
                text = text.partition("then:")[2]
            waiting += [self.question(text)] if text else []
        return waiting

    def take_answer(self, memory, about, answer):
        kept = [quote for quote in answer["quotes"] if quote in about["text"]]
        dropped = ["its quote is not in the text"] * (len(answer["quotes"]) - len(kept))
        return Intake({about["text"]: {"quotes": kept}}, dropped)


def only_subject(subject):
    return mock.patch.dict(SUBJECTS, {"quoting": subject}, clear=True)


_SCRIPT = """\
import json, os, pathlib, subprocess, sys, time
here, prompt = pathlib.Path(__file__).parent, sys.stdin.buffer.read().decode()
replies = json.loads((here / "replies.json").read_text())
reply = next(reply for cue, reply in replies.items() if cue in prompt)
pids = [os.getpid()]
if reply.get("hangs"):
    pids.append(subprocess.Popen(["sleep", "100"]).pid)
call = {"argv": sys.argv[1:], "prompt": prompt, "pids": pids, "env": dict(os.environ)}
call |= {"folder": os.getcwd(), "files": os.listdir()}
(here / f"{os.getpid()}.new").write_text(json.dumps(call))
(here / f"{os.getpid()}.new").rename(here / f"{os.getpid()}.call")
if reply.get("hangs"):
    time.sleep(100)
out = reply.get("out", "")
sys.stdout.write(out if isinstance(out, str) else json.dumps(out))
sys.stderr.write(reply.get("err", ""))
sys.exit(reply.get("status", 0))
"""


class FakeClient:
    """It stands first on PATH, and succeeds unless `replies` says otherwise."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        launcher = f'#!/bin/sh\nexec "{sys.executable}" -IS "{folder}/fake.py" "$@"\n'
        write(folder, {"claude": launcher, "fake.py": _SCRIPT})
        (folder / "claude").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
        self.replies({})

    def replies(self, by_cue):
        """Map a word of the prompt to `out`, `err` and `status`, or to `hangs`."""
        replies = by_cue | {"": by_cue.get("", {"out": SUCCESS})}
        write(self.folder, {"replies.json": json.dumps(replies)})

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in self.folder.glob("*.call")]

    @property
    def prompts(self):
        return sorted(call["prompt"] for call in self.calls)


def wait_until(is_so):
    for _ in range(3000):
        if is_so():
            return
        time.sleep(0.02)
    raise AssertionError("It never happened.")
