"""Folders that only their owner can open."""

from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Path.mkdir would give the mode to the last folder only."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)
