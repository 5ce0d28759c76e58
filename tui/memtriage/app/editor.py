"""Let the user edit a copy of some text in $VISUAL or $EDITOR."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memtriage.base.errors import Refusal

_TAKE_A_LINE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "hx", "kak"}
# These return at once unless they are told to wait for the window.
_NEED_WAIT = {"code", "codium", "cursor", "subl", "zed"}
SECONDS_TO_END = 2


def chosen_editor() -> str | None:
    return os.environ.get("VISUAL") or os.environ.get("EDITOR")


@contextmanager
def working_copy(parent: Path, name: str, text: str) -> Iterator[Path]:
    """A file to edit. It is deleted afterwards, unless a refusal would lose the user's work."""
    folder = Path(tempfile.mkdtemp(prefix="edit-", dir=parent))
    copy = folder / name
    copy.write_bytes(text.encode())
    try:
        yield copy
    except Refusal as refusal:
        raise Refusal(f"{refusal} Your version is kept in {copy}") from None
    shutil.rmtree(folder, ignore_errors=True)


def run_editor(file: Path, line: int = 1) -> str | None:
    """Run the editor until it ends. Return what went wrong, or None."""
    default = "notepad" if os.name == "nt" else "vi"
    editor = chosen_editor() or default
    try:
        program, *words = shlex.split(editor, posix=os.name != "nt")
        name = Path(program).stem
        if name in _TAKE_A_LINE:
            words.append(f"+{line}")
        if name in _NEED_WAIT:
            words.append("--wait")
        code = _run([shutil.which(program.strip('"')) or program, *words, str(file)])
    except (OSError, ValueError) as error:
        return f"The editor “{editor}” did not start ({error}). Set $EDITOR."
    return f"The editor ended with status {code}." if code else None


def _run(command: list[str]) -> int:
    """If the wait is interrupted, the editor gets time to write its recovery file and end."""
    with subprocess.Popen(command) as process:
        try:
            return process.wait()
        except BaseException:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_TO_END)
            process.kill()
            raise
