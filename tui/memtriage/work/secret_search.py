"""The secrets that are labelled in logs, notes and closed tasks, which a Memory has no copy of.

A file is searched in blocks. A full block that held no secret is remembered by its checksum,
so that a long log is searched only where it has grown.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memtriage.files.document import checksum_of, stamp_of
from memtriage.secrets import telling_elsewhere, values_of

BLOCK_BYTES = 500_000
OVERLAP_BYTES = 10_000  # so that a label and its value, or a whole key, lie in one block
MAX_BLOCKS = 140  # from the end; more than the longest log that can be redacted


class SearchedFile(NamedTuple):
    stamp: tuple[int, ...]
    values: frozenset[str]
    clean_blocks: frozenset[int]


def search_files(
    paths: Iterable[Path], earlier: Mapping[Path, SearchedFile], clean: Container[int]
) -> dict[Path, SearchedFile]:
    """`clean` has the checksums of blocks that an earlier run found no secret in."""
    searched = {}
    for path in paths:
        with suppress(OSError):  # What cannot be read is not shown either.
            searched[path] = _search(path, earlier.get(path), clean)
    return searched


def _search(path: Path, earlier: SearchedFile | None, clean: Container[int]) -> SearchedFile:
    status = path.stat()
    if earlier and earlier.stamp == stamp_of(status):
        return earlier
    values: set[str] = set()
    clean_blocks = set()
    for block, is_full in _blocks(path, status.st_size):
        checksum = checksum_of(block)
        is_clean = checksum in clean or (earlier and checksum in earlier.clean_blocks)
        found = frozenset() if is_clean else values_of(block.decode("utf-8", "replace"))
        values |= found
        if is_full and not found:
            clean_blocks.add(checksum)
    return SearchedFile(stamp_of(status), telling_elsewhere(values), frozenset(clean_blocks))


def _blocks(path: Path, size: int) -> Iterator[tuple[bytes, bool]]:
    """Yield each block, extended to the end of a line, and whether more of the file follows."""
    with path.open("rb") as file:
        for start in range(0, size, BLOCK_BYTES)[-MAX_BLOCKS:]:
            file.seek(start)
            block = file.read(BLOCK_BYTES + OVERLAP_BYTES) + file.readline(OVERLAP_BYTES)
            yield block, file.tell() < size
