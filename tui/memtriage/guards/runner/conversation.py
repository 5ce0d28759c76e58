"""What the runner remembers of a conversation: marks, each of which is set or is not.

A mark is an empty file, so hooks that run at the same time cannot damage it, and it holds nothing
of a command or a path. Claude Code's transcript is not read, as its format may change.
"""

from __future__ import annotations

import os

from .errors import Problem
from .paths import state_folder

MAX_CONVERSATIONS = 200
_PRIME = 0xC96C5795D7870F75


def _name(*parts: object) -> str:
    """A checksum, as importing `hashlib` would slow every call."""
    return f"{int.from_bytes(ascii(parts).encode(), 'big') % _PRIME:016x}"


class Marks:
    """The marks of a conversation that is only tried or replayed."""

    def __init__(self) -> None:
        self._marks: set[tuple[object, ...]] = set()

    def has(self, mark: tuple[object, ...]) -> bool:
        return mark in self._marks

    def put(self, mark: tuple[object, ...], is_set: bool) -> bool:
        """Whether this changed it."""
        was_set = mark in self._marks
        (self._marks.add if is_set else self._marks.discard)(mark)
        return was_set != is_set


class StoredMarks(Marks):
    """The marks of a real conversation. If they cannot be kept, their rules are skipped."""

    def __init__(self, session: str) -> None:
        readable = "".join(char for char in session[:64] if char.isascii() and char.isalnum())
        self._root = os.path.join(state_folder(), "conversations-1")  # The 1 is the format.
        self.folder = os.path.join(self._root, f"{readable}-{_name(session)}")
        self._is_open = False

    def has(self, mark: tuple[object, ...]) -> bool:
        return os.path.exists(self._path(mark))

    def put(self, mark: tuple[object, ...], is_set: bool) -> bool:
        path = self._path(mark)
        try:
            if is_set:
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
            else:
                os.remove(path)
        except (FileExistsError, FileNotFoundError):
            return False
        except OSError as error:
            raise Problem(f"{self.folder} cannot be written: {error.strerror}") from None
        return True

    def _path(self, mark: tuple[object, ...]) -> str:
        if not self._is_open and not os.access(self.folder, os.W_OK):
            self._make_folder()
        self._is_open = True
        return os.path.join(self.folder, _name(*mark))

    def _make_folder(self) -> None:
        if not os.path.isabs(self._root):
            raise Problem("there is no home folder in which to keep notes on the conversation")
        try:
            for folder in (os.path.dirname(self._root), self._root, self.folder):
                os.makedirs(folder, 0o700, exist_ok=True)
        except OSError as error:
            raise Problem(f"{self.folder} cannot be made: {error.strerror}") from None
        if not os.access(self.folder, os.W_OK):
            raise Problem(f"{self.folder} cannot be written")
        self._forget_oldest()

    def _forget_oldest(self) -> None:
        try:
            folders = [
                each for each in os.scandir(self._root) if each.is_dir(follow_symlinks=False)
            ]
            if len(folders) <= MAX_CONVERSATIONS:
                return
            others = [each for each in folders if each.path != self.folder]
            others.sort(key=lambda each: each.stat().st_mtime)
            for folder in others[: len(folders) - MAX_CONVERSATIONS]:
                for name in os.listdir(folder):
                    os.remove(os.path.join(folder, name))
                os.rmdir(folder)
        except OSError:
            pass  # Another hook is removing them at the same time.
