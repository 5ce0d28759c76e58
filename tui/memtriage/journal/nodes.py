"""What a path can hold (a file, a symlink, a folder or nothing), and how that can change."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.base.merge_json import merge_json
from memtriage.base.merge_lines import merge
from memtriage.changes.plan import MoveFolder, Overwrite
from memtriage.journal import attributes

MAX_CHANGE_BYTES = 64 * 2**20


class Conflict(Refusal):
    """Someone else has since changed the very lines or names that would be put back."""


@dataclass(frozen=True)
class File:
    text: str  # surrogate escapes carry the bytes of a moved file that is not UTF-8
    mode: int | None = field(default=None, compare=False)
    modified_ns: int | None = field(default=None, compare=False)
    attributes: dict[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Link:
    points_to: str


@dataclass(frozen=True)
class Folder:
    mode: int | None = field(default=None, compare=False)


Node = File | Link | Folder | None


@dataclass(frozen=True)
class Swap:
    path: Path
    before: Node
    after: Node


@dataclass(frozen=True)
class Rename:
    source: Path
    target: Path


@dataclass(frozen=True)
class Logged:
    """A line was appended to a log or, if withdrawn, a correction that takes it back."""

    path: Path
    line: str
    withdrawn: bool = False


Effect = Swap | Rename | MoveFolder | Logged | Overwrite


def read(path: Path) -> Node:
    try:
        status = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISLNK(status.st_mode):
        return Link(os.readlink(path))
    if stat.S_ISDIR(status.st_mode):
        return Folder(mode)
    if not stat.S_ISREG(status.st_mode):
        raise Refusal(f"{path} is a pipe, socket or device, which memtriage does not change.")
    check_size(status.st_size, path)
    text = path.read_bytes().decode("utf-8", "surrogateescape")
    return File(text, mode, status.st_mtime_ns, attributes.read(path))


def check_size(size: int, path: Path) -> None:
    if size > MAX_CHANGE_BYTES:
        raise Refusal(f"{path} takes this change past the limit of {MAX_CHANGE_BYTES >> 20} MiB.")


def create(path: Path, node: File | Link) -> None:
    """Create and sync a file. It has no wider permissions than its mode while it is written."""
    if isinstance(node, Link):
        path.symlink_to(node.points_to)
        return
    mode = 0o666 if node.mode is None else node.mode
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(node.text.encode("utf-8", "surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
    attributes.write(path, node.attributes)
    if node.modified_ns is not None:
        os.utime(path, ns=(node.modified_ns, node.modified_ns))
    if node.mode is not None:
        path.chmod(node.mode)


def mode_among(folder: Path) -> int | None:
    """A mode for a new file that is no wider than its neighbours'. None means the umask's."""
    nearest = next(each for each in (folder, *folder.parents) if os.path.isdir(each))
    allowed = 0
    with suppress(OSError), os.scandir(nearest) as listing:
        for item in listing:
            if not item.name.startswith(".") and item.is_file():
                allowed |= item.stat().st_mode
                if allowed & stat.S_IROTH:
                    return None
    allowed = allowed or nearest.stat().st_mode
    return None if allowed & stat.S_IROTH else allowed & 0o660 | 0o600


def folder_in(parent: Node) -> Folder:
    """A new folder is closed to others if its parent is."""
    mode = parent.mode if isinstance(parent, Folder) else None
    return Folder(None if mode is None or mode & stat.S_IROTH else mode | 0o700)


def check_replaceable(path: Path, node: Node) -> None:
    """Windows would let a read-only file be set aside, but not be removed afterwards."""
    if os.name == "nt" and isinstance(node, File) and node.mode and not node.mode & stat.S_IWUSR:
        raise Refusal(f"{path} is read-only.")


def reverted(swap: Swap, current: Node) -> Node:
    """What the path should hold with the swap taken back and later writes kept."""
    if current == swap.before:
        return current
    before, after = swap.before, swap.after
    if (before, after) == (None, File("")) and isinstance(current, File) and current.text:
        return current  # a new log that has grown since stays as it is
    if isinstance(before, File | None) and isinstance(after, File) and isinstance(current, File):
        merger = merge_json if swap.path.suffix == ".json" else merge
        text = merger(after.text, before.text if before else "", current.text)
        if text is None:
            raise Conflict(f"the same lines of {swap.path} have been changed since")
        return File(text, current.mode) if text or before else None
    if current == swap.after:
        return swap.before
    if current is None:
        raise Conflict(f"{swap.path} has been removed since")
    happened = "created" if swap.after is None else "replaced"
    raise Conflict(f"{swap.path} has been {happened} since")
