"""Which of the memory bank's six files a text belongs in."""

from memtriage.base.word_lists import Scan
from memtriage.claude.places import BANK_FILES
from memtriage.judge.guesses.words import BANK_WORDS

_TITLE_WEIGHT = 3
_DEFAULT = "systemPatterns"


def bank_file_for(title: str, text: str) -> str:
    """The file whose subjects the title and the opening name most, without .md."""
    heading, opening = Scan(title), Scan(text[:1500])

    def subjects(scan: Scan, file: str) -> int:
        return len({match[0] for match in scan.matches(BANK_WORDS, file)})

    return max(
        (_DEFAULT, *BANK_FILES),
        key=lambda file: _TITLE_WEIGHT * subjects(heading, file) + subjects(opening, file),
    )
