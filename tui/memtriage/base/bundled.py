"""Folders that ship with memtriage."""

from pathlib import Path


def bundled(name: str) -> Path:
    """Inside the package in a wheel; at the top of the checkout in an editable install."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name
