"""Intents that change the memory bank."""

from pathlib import Path

from memtriage.intents.base import Intent, Shareable


class AddBankFiles(Intent):
    names: tuple[str, ...]  # of core files, without .md


class AbsorbBankFiles(Shareable):
    """Put each extra file's text into the core file that fits, and archive the file."""

    paths: tuple[Path, ...]


class ArchiveBankFiles(Shareable):
    paths: tuple[Path, ...]


class PointAtBank(Intent):
    pass
