"""A memo may be the original of what it says, or a copy of a file in the project."""

import hashlib
import os
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.claude.places import Places, inside
from memtriage.files.document import Unreadable, read_document
from memtriage.secrets import find_secrets, mask


def source_path(places: Places, source: str) -> Path:
    if not places.project:
        raise Refusal("This memory folder was opened without its project, which holds the source.")
    if find_secrets(source):
        raise Unreadable(Path(mask(source)), "its name holds a secret")
    path = Path(os.path.normpath(places.project / source.replace("\\", "/")))
    if not source.isprintable():
        raise Unreadable(path, "its name holds a control character")
    if not inside(path, places.project) or places.escape_of(path):
        raise Unreadable(path, "it lies outside the project")
    return path


def source_hash(places: Places, source: str) -> str:
    """A hash of the source that does not depend on its line ends or BOM."""
    text = read_document(source_path(places, source)).text.removeprefix("\ufeff")
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:12]
