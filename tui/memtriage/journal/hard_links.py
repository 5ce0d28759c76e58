"""Keep a file's other hard links when a change replaces or moves it."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.journal import nodes, renaming
from memtriage.journal.nodes import File, Swap


def hard_linked(swaps: list[Swap], origins: dict[Path, Path]) -> list[list[int]]:
    """For each file with other hard links: the positions of its swaps, as it leaves and arrives."""
    leaving = {swap.path: n for n, swap in enumerate(swaps) if isinstance(swap.before, File)}
    by_file: dict[tuple[int, int], list[list[int]]] = {}
    for position, swap in enumerate(swaps):
        origin = origins.get(swap.path)
        if origin not in leaving or (status := origin.stat()).st_nlink == 1:
            continue
        if swap.after != swaps[leaving[origin]].before and not os.access(origin, os.W_OK):
            raise Refusal(f"{origin} is read-only, so its other hard links cannot get the edit.")
        by_file.setdefault((status.st_dev, status.st_ino), []).append([leaving[origin], position])
    # Two names of one file that get different texts must become two files.
    return [
        pair
        for pairs in by_file.values()
        if len({swaps[arrives].after for _, arrives in pairs}) == 1
        for pair in pairs
    ]


def can_relink(original: Path, path: Path) -> bool:
    """Whether `original`, which was set aside, has other links and can take the place of `path`."""
    if not original.is_file() or path.is_symlink() or not path.is_file():
        return False
    old, new = original.stat(), path.stat()
    return old.st_nlink > 1 and old.st_dev == new.st_dev and old.st_ino != new.st_ino


def relink(original: Path, path: Path) -> None:
    """Give `original` the text of `path`, then its name. `path` is never half written."""
    current, status = nodes.read(path), path.stat()
    if isinstance(current, File) and nodes.read(original) != current:
        with original.open("r+b") as file:
            data = current.text.encode("utf-8", "surrogateescape")
            if sys.platform == "linux" and data:
                # A full disk must fail before any text is overwritten.
                os.posix_fallocate(file.fileno(), 0, len(data))
            file.write(data)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
        with suppress(PermissionError):  # Only the owner may set the time.
            os.utime(original, ns=(status.st_atime_ns, status.st_mtime_ns))
    if nodes.read(path) != current:
        return
    # After an exchange `original` names the file that was displaced, which may have a new write.
    if not renaming.exchange(original, path) or nodes.read(original) != current:
        os.replace(original, path)
