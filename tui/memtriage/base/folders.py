"""memtriage's own folders: private ones that it makes, and those that ship with it."""

from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Create a folder and its missing parents, each of them open only to its owner."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)


def bundled(name: str) -> Path:
    """Find a folder in the package or, in an editable install, at the top of the checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name
