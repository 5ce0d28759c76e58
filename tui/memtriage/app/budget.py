"""The start-up budget as rows with bars, for the app and the command line alike."""

from collections import defaultdict
from math import ceil
from pathlib import Path
from typing import NamedTuple

from memtriage.base.display import count
from memtriage.claude.loading import Load, When
from memtriage.claude.places import Area, shorten
from memtriage.memory.mentions import is_bank_found, is_named_in_rules
from memtriage.memory.model import Memory
from memtriage.memory.startup import startup_loads, store_obstacle

BAR_WIDTH = 12
NAMED_MEMOS = 3
_POINTED_AT = "read only when the agent follows a pointer"
_HEADINGS = {When.ON_REQUEST: "Not at the start, but on request", When.NEVER: "Never loaded"}


class Row(NamedTuple):
    bar: str  # This and the next have one width in all rows.
    tokens: str
    name: str
    why: str


class Group(NamedTuple):
    heading: str
    loads: bool
    rows: list[Row]


def all_loads(memory: Memory) -> list[tuple[Load, int]]:
    """What loads at every start, then what loads on request, then the rest; the largest first.

    Each comes with its tokens, which take long to estimate for a whole store.
    """
    files = startup_loads(memory, is_thorough=True)
    loads = [*files, *_memo_loads(memory), *_bank_loads(memory, files)]
    counted = [(load, load.tokens) for load in loads]
    return sorted(counted, key=lambda each: (each[0].when.value, -each[1]))


def _memo_loads(memory: Memory) -> list[Load]:
    """One row for the memos that the agent can find, and one for each reason why it cannot."""
    places, obstacle = memory.places, store_obstacle(memory)
    groups: dict[str, list[Path]] = defaultdict(list)
    for path in _files_in(memory, Area.MEMORY):
        route = memory.graph.route_to(path)
        # The client replaces a missing index, and what an unreadable one points to is unknown.
        if not memory.index or (route and route.loaded) or is_named_in_rules(memory, path):
            why = _POINTED_AT
        else:
            why = "only pointers below the cut-off lead to" if route else "no pointer leads to"
        groups[obstacle or why].append(path)
    loads = []
    for why, paths in groups.items():
        names = ", ".join(map(places.name_of, paths[:NAMED_MEMOS]))
        if len(paths) > NAMED_MEMOS:
            names += f" and {len(paths) - NAMED_MEMOS:,} more"
        reason = why if why in (obstacle, _POINTED_AT) else f"{why} {names}"
        loads.append(_folder_load(memory, places.memory, paths, "memo", reason))
    return loads


def _bank_loads(memory: Memory, files: list[Load]) -> list[Load]:
    bank, paths = memory.places.bank, _files_in(memory, Area.BANK)
    if not bank or not paths:
        return []
    texts = (
        f"{memory.places.name_of(load.path)} {load.sent}"
        for load in files
        if load.when is not When.NEVER
    )
    why = _POINTED_AT if is_bank_found(memory, bank, texts) else "no pointer leads to the bank"
    return [_folder_load(memory, bank, paths, "file", why)]


def _files_in(memory: Memory, area: Area) -> list[Path]:
    """Without the index and imported files, which have rows of their own."""
    places = memory.places
    paths = (path for path in memory.documents if places.area_of(path) is area)
    return [path for path in paths if path != places.index and path not in memory.rule_files]


def _folder_load(memory: Memory, folder: Path, paths: list[Path], noun: str, why: str) -> Load:
    when = When.ON_REQUEST if why == _POINTED_AT else When.NEVER
    text = "\n".join(memory.documents[path].text for path in paths)
    return Load(folder, when, f"{count(len(paths), noun)}: {why}", text=text)


def budget_groups(memory: Memory) -> list[Group]:
    """A full bar stands for the largest file that loads at every start."""
    loads = all_loads(memory)
    loaded = [tokens for load, tokens in loads if load.loads]
    largest = max(loaded, default=0)
    heading = "Nothing loads at the start."
    if loaded:
        total = count(sum(loaded), "token")
        heading = f"At every start: about {total}, from {count(len(loaded), 'file')}"
    groups = []
    for when in When:
        rows = [_row(memory, load, tokens, largest) for load, tokens in loads if load.when is when]
        if rows or when is When.AT_START:
            groups.append(Group(_HEADINGS.get(when, heading), when is When.AT_START, rows))
    return groups


def _row(memory: Memory, load: Load, tokens: int, largest: int) -> Row:
    length = min(ceil(BAR_WIDTH * tokens / max(largest, 1)), BAR_WIDTH)
    bar = ("█" if load.loads else "░") * length
    places = memory.places
    name = shorten(load.path) if load.path == places.memory else places.name_of(load.path)
    return Row(bar.ljust(BAR_WIDTH), f"{tokens:>7,}", name, load.why)
