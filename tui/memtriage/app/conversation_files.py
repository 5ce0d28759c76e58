"""Questions and answers as files that an agent can read and write inside a conversation.

They lie in the cache folder, so git does not see them, a purge deletes them, and a permission
rule can name them. The skill `review-memory` holds that rule.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.base.folders import make_private_folder
from memtriage.judge.reading.question import ReaderQuestion

PLACE = Path(":conversation")  # given to `judge` in place of a file's name
MAX_LINE = 1_900  # An agent's tool for reading may cut a line of 2,000 characters.
LINE_BREAK = "⤶\n"


def write_questions(workspace: Workspace, questions: Sequence[ReaderQuestion]) -> list[Path]:
    """Replace the earlier question files, and return the paths of the new ones."""
    folder, paths = _folder(workspace), []
    workspace.readings.note_asked(questions)
    for old in folder.glob("*.txt"):
        old.unlink()
    for question in questions:
        path = folder / f"{question.id}.txt"
        path.write_text(
            _page(question, path.with_suffix(".json")), "utf-8", "replace", newline="\n"
        )
        paths.append(path)
    return paths


@contextmanager
def written_answers(workspace: Workspace) -> Iterator[list[tuple[str, object]]]:
    """Give each question's id with its answer. The files are deleted once they have been taken."""
    folder = _folder(workspace)
    paths = sorted(folder.glob("*.json"))
    if not paths:
        raise Refusal(f"No answer has been written to {folder}.")
    yield [(path.stem, _answer_in(path)) for path in paths]
    for path in paths:
        path.unlink(missing_ok=True)


def _folder(workspace: Workspace) -> Path:
    folder = workspace.cache.made() / "conversation"
    make_private_folder(folder)
    return folder


def _page(question: ReaderQuestion, answer_path: Path) -> str:
    schema = json.dumps(question.schema, ensure_ascii=False, indent=1)
    parts = [
        question.system,
        question.prompt,
        f"The schema of the answer:\n{schema}",
        f"Write the answer to {answer_path}\n",
    ]
    return "\n".join(map(_broken, "\n\n".join(parts).split("\n")))


def _broken(line: str) -> str:
    return LINE_BREAK.join(line[at : at + MAX_LINE] for at in range(0, len(line), MAX_LINE))


def _answer_in(path: Path) -> object:
    try:
        return json.loads(path.read_text("utf-8-sig"), strict=False)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not UTF-8 JSON: {error}. Write it again.") from None
