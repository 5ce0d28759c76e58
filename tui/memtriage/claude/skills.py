"""The skills of a project and of the user. memtriage only reads these."""

import os
from contextlib import suppress

from memtriage.claude.places import Places
from memtriage.files.document import Document, Unreadable, read_document

MAX_SKILLS = 500


def skills(places: Places) -> list[Document]:
    """The project's skills, then the user's. One that cannot be read is passed over."""
    projects = (places.start, places.project) if places.project else ()
    folders = dict.fromkeys([*(project / ".claude" for project in projects), places.config])
    paths = [path for folder in folders for path in sorted(folder.glob("skills/*/SKILL.md"))]
    found: dict[str, Document] = {}  # by real path, as skills are often linked
    for path in paths[:MAX_SKILLS]:
        with suppress(Unreadable):
            if not places.escape_of(path):
                found.setdefault(os.path.realpath(path), read_document(path))
    return list(found.values())
