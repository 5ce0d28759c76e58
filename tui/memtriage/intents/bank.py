"""Intents that change the memory bank."""

from dataclasses import dataclass
from pathlib import Path

from memtriage.intents.base import Intent, Shareable


@dataclass(frozen=True)
class AddBankFiles(Intent):
    names: tuple[str, ...]  # of core files, without .md


@dataclass(frozen=True)
class AbsorbBankFiles(Shareable):
    """Put each extra file's text into the core file that fits, and archive the file."""

    paths: tuple[Path, ...]


@dataclass(frozen=True)
class ArchiveBankFiles(Shareable):
    paths: tuple[Path, ...]


@dataclass(frozen=True)
class PointAtBank(Intent):
    pass
