"""The files through which any model can do the reading: questions out, and answers in."""

import json
import os
import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.judge.reading.question import ReaderQuestion

MAX_ANSWER_BYTES = 20_000_000
MAX_BAD_LINES = 5_000
# Models often leave a line break or a tab in a string unescaped.
_DECODER = json.JSONDecoder(strict=False)
# Blank space, a code fence, or the punctuation of an array that has one answer on each line.
_FILLER = re.compile(r"(?:[\s,\ufeff]+|(?:```|~~~)[`~\w]*|[\[\]](?=[ \t\r]*(?:\n|\Z|\{)))*+")


def write_questions(workspace: Workspace, path: Path, questions: Sequence[ReaderQuestion]) -> None:
    """Write one question a line, into a file that only its owner can read."""
    target = Path(os.path.realpath(path))
    is_in_memory = target.is_relative_to(workspace.places.memory.resolve())
    if target.is_file() and (
        target.suffix.lower() in (".md", ".mdc") or (is_in_memory and not _holds_questions(target))
    ):
        raise Refusal(f"The questions would overwrite {path}. Name a new file.")
    workspace.readings.note_asked(questions)
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            path.chmod(0o600)  # It may have been there before.
        for question in questions:
            line = json.dumps(question.to_json(), ensure_ascii=False)
            # Some programs end a line at these characters too.
            line = re.sub("[\x85\u2028\u2029]", lambda found: json.dumps(found[0])[1:-1], line)
            file.write(f"{line}\n".encode(errors="backslashreplace"))


def _holds_questions(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(7) in (b"", b'{"id": ')


@dataclass
class Answers:
    found: list[tuple[str, object]] = field(default_factory=list)  # a question's id, its answer
    dropped: list[str] = field(default_factory=list)  # the cause, for each bad line


def read_answers(file: BinaryIO, name: str) -> Answers:
    content = file.read(MAX_ANSWER_BYTES + 1)
    if len(content) > MAX_ANSWER_BYTES:
        raise Refusal(f"{name} is larger than the limit of {MAX_ANSWER_BYTES:,} bytes.")
    try:
        return _answers_in(content.decode("utf-8-sig"), name)
    except UnicodeDecodeError:
        raise Refusal(f"{name} is not UTF-8 text. Save it as UTF-8.") from None


def _answers_in(text: str, name: str) -> Answers:
    """Take each object with an id and an answer, on one line or on several."""
    answers, position, bad_lines, is_after_bad_line = Answers(), 0, 0, False
    while (start := _after_filler(text, position)) < len(text):
        try:
            value, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, dict) and isinstance(value.get("id"), str) and "answer" in value:
            answers.found.append((value["id"], value["answer"]))
            is_after_bad_line = False
            continue
        if isinstance(value, dict):
            cause = 'has no "id" in quotes, or no "answer"'
        else:
            cause = "is not a JSON object"
            position = text.find("\n", start) + 1 or len(text)
        # The later lines of a broken object are not counted again.
        if not (is_after_bad_line and (text[start - 1] in " \t" or text[start] == "}")):
            line = text.count("\n", 0, start) + 1
            answers.dropped.append(f"line {line} {cause}")
        is_after_bad_line = True
        bad_lines += 1
        if bad_lines > MAX_BAD_LINES:
            raise Refusal(f"{name} has more than {MAX_BAD_LINES:,} lines that are not answers.")
    return answers


def _after_filler(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position
