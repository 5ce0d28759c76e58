"""Read a store without searching its unchanged files for secrets again."""

from contextlib import suppress

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.places import Places
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory
from memtriage.secrets import FINDER_VERSION

_NAME = "clean"
_VERSIONS = {"version": 2, "finder": FINDER_VERSION}


def first_load(places: Places, cache: JsonFolder) -> Memory:
    """The cache goes by a checksum of each text, so no edit can pass for the text before it."""
    known = _clean_checksums(cache)
    memory = read_memory(places, clean=known)
    clean = {each.checksum for each in memory.documents.values() if not each.secrets}
    clean.update(*(file.clean_blocks for file in memory.searched.values()))
    if clean != known:
        with suppress(Refusal):  # Without a cache it is only slower.
            cache.put(_NAME, _VERSIONS | {"checksums": list(clean)})
    return memory


def _clean_checksums(cache: JsonFolder) -> set[int]:
    stored = cache.get(_NAME)
    with suppress(KeyError, TypeError):
        if all(stored[key] == version for key, version in _VERSIONS.items()):
            return set(stored["checksums"])
    return set()
