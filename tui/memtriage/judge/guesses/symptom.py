"""The words of a lesson's symptom that a command would print."""

import re

from memtriage.memory.lesson import read_lesson

MIN_LETTERS = 5  # A shorter text would be found in all kinds of output.
MAX_LETTERS = 120
# A symptom from a conversation that has these words quotes a command, and no output.
TRIED = "The agent tried"
FAILS_SILENTLY = "fails and prints nothing"

_QUOTED = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”|「([^」\n]+)」")
LIKE_AN_ERROR = re.compile(
    r"(?i:err|fail|exception|denied|refused|not found|cannot|unable|invalid|missing|no such)"
    r"|\bE[A-Z]{4,}\b"
)


def symptom_text(body: str) -> str:
    """A quoted message if the symptom has one, else the whole of a short symptom, else ""."""
    symptom = read_lesson(body).symptom.strip()
    if symptom.startswith(TRIED) or FAILS_SILENTLY in symptom:
        return ""
    quoted = ["".join(groups).strip() for groups in _QUOTED.findall(symptom)]
    # A symptom tends to name the command first, and what it printed last.
    texts = [text for text in quoted if LIKE_AN_ERROR.search(text)] or quoted[-1:]
    text = texts[-1] if texts else symptom.rstrip(".。")
    return text if MIN_LETTERS <= len(text) <= MAX_LETTERS and "\n" not in text else ""
