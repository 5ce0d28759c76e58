"""Which of the memory bank's six files a text belongs in."""

import re

from memtriage.base.word_lists import Scan
from memtriage.claude.places import BANK_FILES
from memtriage.judge.guesses.words import BANK_WORDS
from memtriage.judge.verdict import Verdict
from memtriage.memory.entry import Entry, Tier

_TITLE_WEIGHT = 3
_DEFAULT = "systemPatterns"


def guess_bank_file(entry: Entry) -> Verdict[str]:
    # An extra file of the bank is named after its subject.
    name = re.sub("[-_]", " ", entry.path.stem) if entry.tier is Tier.STRUCTURED else ""
    file = bank_file_for(f"{name} {entry.title}".strip(), entry.body)
    return Verdict("bank-file", (entry.id,), f"It fits {file}.md best.", file)


def guess_current_work(entry: Entry) -> Verdict[None] | None:
    if words := Scan(entry.title).first(BANK_WORDS, "activeContext"):
        return Verdict("current-work", (entry.id,), f"Its title says “{words}”.", None)
    return None


def bank_file_for(title: str, text: str) -> str:
    """The file whose subjects the title and the opening name most, without .md."""
    heading, opening = Scan(title), Scan(text[:1500])

    def subjects(scan: Scan, file: str) -> int:
        return len({match[0] for match in scan.matches(BANK_WORDS, file)})

    return max(
        (_DEFAULT, *BANK_FILES),
        key=lambda file: _TITLE_WEIGHT * subjects(heading, file) + subjects(opening, file),
    )
