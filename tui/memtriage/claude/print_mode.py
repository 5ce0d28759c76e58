"""Ask the user's own `claude -p` one question, with no tools, files or project settings.

The client signs in by itself. Nothing here reads or handles a token.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.claude.print_replies import Reply, read_reply

_ENVIRONMENT = {
    # Otherwise "@/some/file" in a memo sends that file, even with no tools.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    # Otherwise a rate limit or an expired login is retried for three minutes.
    "CLAUDE_CODE_MAX_RETRIES": "1",
}
_ISOLATION = (
    "--safe-mode",
    # In safe mode, a project's settings could still run a command.
    *("--setting-sources", "user"),
    # The variables are repeated here because the user's settings would override the environment.
    *("--settings", json.dumps({"verbose": False, "env": _ENVIRONMENT})),
    "--strict-mcp-config",
    "--disable-slash-commands",
    *("--tools", ""),
    "--no-session-persistence",
)
# Each time limit is a base, plus one second for so many characters of the question.
FIRST_BYTE_SECONDS, FIRST_BYTE_CHARACTERS = 20, 4_000  # for each of two tries
ANSWER_SECONDS, ANSWER_CHARACTERS = 60, 120
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Client:
    program: Path
    model: str = ""  # the client's default, if empty

    @classmethod
    def find(cls, model: str = "") -> "Client":
        """Search PATH, but not the current folder, where a cloned project could put a `claude`."""
        name = "claude.exe" if sys.platform == "win32" else "claude"
        for folder in map(Path, os.get_exec_path()):
            program = folder / name
            is_program = os.path.isfile(program) and os.access(program, os.X_OK)
            if is_program and folder.is_absolute() and not folder.samefile("."):
                return cls(program, model)
        raise Refusal(
            f"There is no `{name}` on PATH. Install Claude Code, or let another model read "
            "with `memtriage judge --questions FILE`."
        )

    def ask(self, system: str, prompt: str, schema: dict[str, Any], cancelled: Event) -> Reply:
        """Wait for the answer. The client is ended if it takes too long, or on `cancelled`."""
        command = [str(self.program), "-p", *_ISOLATION, "--system-prompt", system]
        command += ["--model", self.model] if self.model else []
        command += ["--effort", "medium", "--output-format", "json"]
        command += ["--json-schema", json.dumps(schema)]
        if prompt.lstrip().startswith("/"):  # The client would take it for a command.
            prompt = f"Question:\n{prompt}"
        size = len(system) + len(prompt)
        seconds = ANSWER_SECONDS + size // ANSWER_CHARACTERS
        first_byte = FIRST_BYTE_SECONDS + size // FIRST_BYTE_CHARACTERS
        environment = {"API_TIMEOUT_MS": str(first_byte * 1000), **os.environ, **_ENVIRONMENT}
        try:
            ended = _run(command, environment, prompt, seconds, cancelled)
        except OSError as error:
            return Reply(problem=f"{self.program} cannot be started: {error.strerror}.")
        if ended:
            return read_reply(*ended)
        if cancelled.is_set():
            return Reply()
        return Reply(problem=f"Claude Code gave no answer in {seconds} seconds, and was stopped.")


def _run(
    command: list[str], environment: dict[str, str], prompt: str, seconds: float, cancelled: Event
) -> tuple[int, str, str] | None:
    """Return the status, stdout and stderr, or None if the command had to be ended."""
    deadline = time.monotonic() + seconds
    # With files in place of pipes, a client that does not read or close them blocks nothing.
    with (
        tempfile.TemporaryDirectory(prefix="memtriage-", ignore_cleanup_errors=True) as empty,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stdout,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr,
    ):
        stdin.write(prompt.encode(errors="replace"))
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            cwd=empty,
            env=environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            while (status := process.poll()) is None:
                if cancelled.wait(_POLL_SECONDS) or time.monotonic() > deadline:
                    return None
        finally:
            _end(process)
        stdout.seek(0)
        stderr.seek(0)
        return status, stdout.read(), stderr.read()


def _end(process: subprocess.Popen[bytes]) -> None:
    """End a client that still runs, and whatever it has started."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            # It gets a moment to finish writing its own files.
            os.killpg(process.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
