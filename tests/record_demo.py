"""Record the answers that the demo replays. CONTRIBUTING.md gives the steps.

python tests/record_demo.py questions FILE   writes the questions that the recording leaves open
python tests/record_demo.py answers FILE     adds a model's answers to the recording
"""

import json
import sys
import tempfile
from pathlib import Path

from memtriage.app.demo import demo_workspace
from memtriage.app.demo_reading import recorded_readings, recording_path
from memtriage.app.judging import open_questions
from memtriage.app.reader_files import read_answers, write_questions


def record(step, path, folder):
    workspace = demo_workspace(folder)
    workspace.readings.add(recorded_readings() if recording_path().exists() else {})
    workspace.reload()
    questions = open_questions(workspace.memory)
    if step == "questions":
        write_questions(workspace, path, questions)
        print(f"Open questions: {len(questions)}")
        return
    workspace.readings.note_asked(questions)
    with path.open("rb") as file:
        answers = read_answers(file, str(path))
    intake = workspace.readings.take(workspace.memory, answers.found)
    for cause in [*answers.dropped, *intake.dropped]:
        print(f"Dropped: {cause}")
    text = json.dumps(workspace.readings.load(), ensure_ascii=False, indent=1, sort_keys=True)
    recording_path().write_text(f"{text}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("questions", "answers"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        record(sys.argv[1], Path(sys.argv[2]), Path(scratch))
