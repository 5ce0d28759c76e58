"""Renames that cannot overwrite a file which another program has just put in place (Linux)."""

import ctypes
import errno
import os
import sys
from pathlib import Path

_CURRENT_FOLDER, _NO_REPLACE, _EXCHANGE = -100, 1, 2
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP, errno.EPERM)
_LIBC = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def exchange(one: Path, other: Path) -> bool:
    """Swap the names of two files atomically. Return False where that is not supported."""
    return _rename(one, other, _EXCHANGE)


def rename_to_free_name(source: Path, target: Path) -> None:
    """Raises FileExistsError if the name is taken, where the system can tell."""
    if not _rename(source, target, _NO_REPLACE):
        os.replace(source, target)


def _rename(source: Path, target: Path, flag: int) -> bool:
    renameat2 = getattr(_LIBC, "renameat2", None)
    if renameat2 is None:
        return False
    sys.audit("os.rename", source, target, -1, -1)
    old, new = os.fsencode(source), os.fsencode(target)
    if renameat2(_CURRENT_FOLDER, old, _CURRENT_FOLDER, new, flag) == 0:
        return True
    code = ctypes.get_errno()
    if code in _UNSUPPORTED:
        return False
    raise OSError(code, os.strerror(code), str(target))
