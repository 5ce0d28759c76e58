"""memtriage's own folders: private ones that it makes, and those that ship with it."""

from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Path.mkdir would give the mode to the last folder only."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)


def bundled(name: str) -> Path:
    """Inside the package in a wheel; at the top of the checkout in an editable install."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name
