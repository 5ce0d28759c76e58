"""memtriage's own snapshots and caches: JSON files that only their owner can read."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.base.folders import make_private_folder


class JsonFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def made(self) -> Path:
        make_private_folder(self._folder)
        return self._folder

    def get(self, name: str) -> Any:
        """Return the stored value, or None if its file is missing or damaged."""
        try:
            return json.loads((self._folder / f"{name}.json").read_bytes())
        except (OSError, ValueError, RecursionError):
            return None

    def put(self, name: str, value: Any) -> None:
        """Store a value atomically. The value None removes the file."""
        path = self._folder / f"{name}.json"
        try:
            if value is None:
                path.unlink(missing_ok=True)
                return
            with tempfile.TemporaryDirectory(dir=self.made()) as scratch:
                Path(scratch, name).write_text(json.dumps(value), encoding="ascii")
                os.replace(Path(scratch, name), path)
        except OSError as error:
            raise Refusal(f"{path} cannot be written: {error.strerror}.") from None

    def clear(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)
