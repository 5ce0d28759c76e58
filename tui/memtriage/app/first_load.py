"""Read a large store without searching its unchanged files for secrets again."""

from contextlib import suppress

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.places import Places
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory
from memtriage.secrets import SHAPES_VERSION

MIN_FILES_TO_CACHE = 200
_NAME = "clean"
_VERSIONS = {"version": 1, "shapes": SHAPES_VERSION}


def first_load(places: Places, cache: JsonFolder, min_files: int = MIN_FILES_TO_CACHE) -> Memory:
    """Only this load trusts the cache. The `secret` check and every plan search all files."""
    known = _clean_files(cache)
    memory = read_memory(places, clean=known)
    stamps = ((hash(each.stamp), each) for each in memory.documents.values())
    clean = {stamp for stamp, document in stamps if stamp in known or not document.secrets}
    blocks = {block for file in memory.searched.values() for block in file.clean_blocks}
    clean |= blocks
    if clean != known and (blocks or len(clean) >= min_files):
        with suppress(Refusal):  # Without a cache it is only slower.
            cache.put(_NAME, _VERSIONS | {"stamps": list(clean)})
    return memory


def _clean_files(cache: JsonFolder) -> set[int]:
    stored = cache.get(_NAME)
    with suppress(KeyError, TypeError):
        if all(stored[key] == version for key, version in _VERSIONS.items()):
            return set(stored["stamps"])
    return set()
