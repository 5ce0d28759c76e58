"""The rules, names and descriptions that a reader wrote for one change, as a text to edit.

They end up in several files, so the user edits them as a list with one labelled line each.
"""

from collections import Counter
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.judge.reading.passages import fault_of_line

_HEADING = "# The reader wrote these lines. Edit the words after each label."


class ReadersLines:
    def __init__(self, edited: dict[str, str] | None = None) -> None:
        self._edited = edited or {}
        self._proposed: dict[str, str] = {}
        self._kinds: Counter[str] = Counter()

    def use(self, kind: str, words: str) -> str:
        """List the reader's words, and return them or the user's edit of them."""
        self._kinds[kind] += 1
        label = f"{kind} {self._kinds[kind]}"
        self._proposed[label] = words
        return self._edited.get(label, words)

    @property
    def text(self) -> str | None:
        lines = "".join(f"{label}: {words}\n" for label, words in self._proposed.items())
        return f"{_HEADING}\n{lines}" if lines else None

    def after_edit(self, text: str) -> "ReadersLines":
        """The lines for a second draft of the same change, from the user's edit of `text`."""
        edited: dict[str, str] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip() or line.startswith("#"):
                continue
            label, _, words = " ".join(normalize("NFC", line).split()).partition(":")
            if label not in self._proposed or label in edited:
                raise Refusal(f"Line {number} does not start with a label of its own.")
            edited[label] = words.strip()
        for label in self._proposed:
            if not edited.get(label):
                raise Refusal(f"“{label}” is missing or empty.")
            if fault := fault_of_line(edited[label]):
                raise Refusal(f"“{label}” is not used, because {fault}.")
        return ReadersLines(edited)
