"""Move an entry into the archive that belongs to its file."""

from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink
from memtriage.changes.entries import memos, part_removal
from memtriage.changes.index import always, cutting
from memtriage.changes.state import waiting_pointers
from memtriage.claude.places import inside
from memtriage.files import git
from memtriage.memory.entry import Entry, Tier


def archive(draft: Draft, entry: Entry, successor: Path | None = None) -> Path:
    """Put an entry into its archive. Links to it go to its successor, if it has one."""
    folder = _archive_folder(draft, entry)
    if entry.is_part:
        path = memos.copy_to_memo(draft, entry, folder)
        part_removal.remove_part(draft, entry, successor or path)
        return path
    if entry.tier is Tier.INDEX:
        cut = always.cut_from_always(draft, entry, mentions=True)
    else:
        cut = cutting.cut_pointers(draft, entry.path)
    if successor:
        relink.repoint(draft, draft.memory.graph.references_to(entry.path), successor)
    within = entry.path.relative_to(folder.parent)
    path = draft.free_path(folder / within.parent, entry.path.stem)
    relink.move_file(draft, entry.path, path)
    waiting_pointers.keep_pointers(draft, path, entry.path, cut)
    return path


def _archive_folder(draft: Draft, entry: Entry) -> Path:
    """Private text goes to the private archive, and shared text to one in the repository."""
    places = draft.places
    if inside(entry.path, places.memory):
        return places.archive
    if places.bank and inside(entry.path, places.bank):
        return places.bank / "archive"
    if places.rules_archive and places.is_shared(entry.path):
        return places.rules_archive
    # For a file that git ignores, the finished plan asks for consent.
    if places.memory_is_shared and not git.ignore_rules([entry.path]):
        raise Refusal(f"{entry.id} is private, and this memory's archive is in the repository.")
    return places.archive
