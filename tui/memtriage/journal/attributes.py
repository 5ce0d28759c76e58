"""A file's owner and, on Linux, its extended attributes. Any that cannot be set is skipped."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def read(path: Path) -> dict[str, str]:
    """Each value is in hexadecimal, so that the journal can store it."""
    found: dict[str, str] = {}
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(path):
                with suppress(OSError):
                    found[name] = os.getxattr(path, name).hex()
    return found


def write(path: Path, attributes: dict[str, str]) -> None:
    if sys.platform == "linux" and attributes:
        with suppress(OSError):
            mode = path.stat().st_mode
            for name, value in attributes.items():
                # A read-only file takes no attributes, and an access list resets the mode.
                path.chmod(mode | 0o200)
                with suppress(OSError):
                    os.setxattr(path, name, bytes.fromhex(value))
            path.chmod(mode)


def copy(source: Path, target: Path) -> None:
    if sys.platform == "win32":
        return
    with suppress(OSError):
        wanted, present = source.stat(), target.stat()
        if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
            os.chown(target, wanted.st_uid if os.geteuid() == 0 else -1, wanted.st_gid)
    write(target, read(source))
