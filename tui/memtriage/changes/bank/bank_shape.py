"""Bring a memory bank back to its six files."""

import re
from pathlib import Path

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.bank import bank
from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink
from memtriage.changes.entries import archiving
from memtriage.claude.places import BANK_FILES, Area
from memtriage.intents import AbsorbBankFiles, AddBankFiles, ArchiveBankFiles, PointAtBank
from memtriage.judge import verdicts
from memtriage.memory.entry import Entry, Kind, Tier


def add_files(draft: Draft, intent: AddBankFiles) -> str:
    for name in intent.names:
        path = bank.bank_path(draft, name)
        if not draft.memory.document(path):
            draft.write(path, bank.bank_title(path))
    return f"Add {count(len(intent.names), 'file')} to the bank"


def point_at_bank(draft: Draft, intent: PointAtBank) -> str:
    bank.point_at_bank(draft)
    return "Point to the bank from MEMORY.md"


def absorb_files(draft: Draft, intent: AbsorbBankFiles) -> str:
    for path in intent.paths:
        entry = _file_as_entry(draft, path)
        home = bank.bank_path(draft, _core_for(draft, entry))
        if home == path:
            raise Refusal(f"{entry.id} is one of the bank's six files.")
        bank.absorb(draft, entry, home)
        # Before archiving, which would cut the index's pointer to it.
        relink.repoint(draft, draft.memory.graph.references_to(path), home)
        archived = draft.places.name_of(archiving.archive(draft, _file_as_entry(draft, path)))
        draft.note(f"{entry.id} goes into {home.name}, and the original to {archived}.")
    return f"Absorb {_named(draft, intent.paths)} into the bank"


def archive_files(draft: Draft, intent: ArchiveBankFiles) -> str:
    for path in intent.paths:
        archiving.archive(draft, _file_as_entry(draft, path))
    return f"Archive {_named(draft, intent.paths)}"


def _file_as_entry(draft: Draft, path: Path) -> Entry:
    """An entry for a whole bank file. Memory lists only the sections of such a file."""
    name, document = draft.places.name_of(path), draft.memory.documents.get(path)
    if not document or draft.memory.area_of(path) is not Area.BANK:
        raise Refusal(f"{name} is no longer in the bank.")
    return Entry(name, Tier.STRUCTURED, Kind.MEMO, document)


def _core_for(draft: Draft, entry: Entry) -> str:
    """The core file with a similar name, progress.md for a dated file, or else the best fit."""
    letters = re.sub(r"[\W_]", "", entry.path.stem).casefold()
    if same := [name for name in BANK_FILES if name.casefold() in letters]:
        return same[0]
    if re.search(r"\d{4}[-_]\d\d[-_]\d\d", entry.path.stem):
        return "progress"
    return verdicts.bank_file(draft.memory, entry).detail


def _named(draft: Draft, paths: tuple[Path, ...]) -> str:
    return draft.places.name_of(paths[0]) if len(paths) == 1 else count(len(paths), "file")
