"""A file's extended attributes on Linux, as far as the user and the disk are allowed."""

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
