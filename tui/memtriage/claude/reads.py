"""When the agent read each memo, from the transcripts. Only their new lines are read each time."""

import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from memtriage.claude.places import Places
from memtriage.claude.transcript_files import transcript_files, whole_lines
from memtriage.claude.transcripts import Event, Recall, ToolCall, events_in

VERSION = 2
_DAY = re.compile(rb'"timestamp": ?"(\d{4}-\d\d-\d\d)')
_SHELL_STEP = re.compile(
    r"(?:\b(?P<move>cd|pushd|Set-Location)(?=\s)|\b(?:cat|head|tail|less|sed -n|bat|Get-Content)\b)"
    r"""(?P<operands>(?:"[^"\n]*"|'[^'\n]*'|[^|;&>)\n])*)"""
)
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\ |\S)+""")
_HOME = re.compile(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)")


@dataclass
class Scanned:
    """What one transcript showed, up to an offset."""

    offset: int = 0
    first_day: str = ""
    # By memo, then by conversation: the time and the id of the last read.
    read: dict[str, dict[str, str]] = field(default_factory=dict)
    written: dict[str, list[str]] = field(default_factory=dict)  # memo: conversations


class Reads(NamedTuple):
    since: date  # the first day that the transcripts cover
    days: dict[str, dict[str, date]]  # by memo, then by conversation; without those that wrote it


def scan(places: Places, cached: Any) -> tuple[Reads | None, dict[str, Any]]:
    """None without transcripts. The second value is what to pass as `cached` the next time."""
    known = _from_cache(cached)
    scans = {}
    for path in transcript_files(places):
        with suppress(OSError):
            scans[str(path)] = _scan_new_lines(path, known.get(str(path)), places)
    cache = {"version": VERSION, "files": {path: asdict(each) for path, each in scans.items()}}
    return _total_reads(list(scans.values())), cache


def _from_cache(cached: Any) -> dict[str, Scanned]:
    """Ignore a cache that is damaged or of another version."""
    try:
        known = {path: Scanned(**each) for path, each in cached["files"].items()}
        _total_reads(list(known.values()))
        is_sound = cached["version"] == VERSION and all(each.offset >= 0 for each in known.values())
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}
    return known if is_sound else {}


def _scan_new_lines(path: Path, known: Scanned | None, places: Places) -> Scanned:
    size = path.stat().st_size
    scanned = known if known and known.offset <= size else Scanned()
    if scanned.offset == size:
        return scanned
    with path.open("rb") as file:
        file.seek(scanned.offset)
        for line in whole_lines(file):
            if not scanned.first_day and (stamp := _DAY.search(line)):
                scanned.first_day = _day(stamp[1].decode())
            for event in events_in(line) if b".md" in line else ():
                _record(scanned, event, event.session or path.stem, places)
        scanned.offset = file.tell()
    return scanned


def _record(scanned: Scanned, event: Event, conversation: str, places: Places) -> None:
    for path in _paths_in(event):
        if path.endswith(".md") and (name := _memo_name(path, places.memory)):
            if isinstance(event, ToolCall) and event.tool in ("Write", "Edit"):
                scanned.written[name] = sorted({*scanned.written.get(name, ()), conversation})
            elif _day(event.time):
                scanned.read.setdefault(name, {})[conversation] = f"{event.time} {event.id}"


def _paths_in(event: Event) -> list[str]:
    if isinstance(event, Recall):
        return list(event.paths)
    if not isinstance(event, ToolCall):
        return []
    named = _joined(event.cwd, str(event.input.get("file_path", "")))
    return [named, *_read_by_shell(str(event.input.get("command", "")), event.cwd)]


def _read_by_shell(command: str, folder: str) -> list[str]:
    paths = []
    for step in _SHELL_STEP.finditer(command):
        words = [_unquoted(word) for word in _WORD.findall(step["operands"])]
        if not step["move"]:
            paths += [_joined(folder, word) for word in words]
        elif words:
            folder = _joined(folder, words[-1])
    return paths


def _unquoted(word: str) -> str:
    return re.sub(r"""(["'])(.*?)\1""", r"\2", word).replace("\\ ", " ")


def _joined(folder: str, path: str) -> str:
    return os.path.join(folder, _HOME.sub(lambda _: os.path.expanduser("~"), path))


def _memo_name(path: str, memory: Path) -> str | None:
    """The client may reach the folder by a symlink, as it does under /tmp on macOS."""
    home, written = Path(normalize("NFC", str(memory))), os.path.normpath(path)
    folder, name = os.path.split(written)
    with suppress(OSError, ValueError):
        for spelling in (written, os.path.join(_real_folder(folder), name)):
            if (full := Path(normalize("NFC", spelling))).is_relative_to(home):
                return full.relative_to(home).as_posix()
    return None


@lru_cache(maxsize=1024)
def _real_folder(folder: str) -> str:
    # On Windows, resolving a path that starts with two slashes would call on that server.
    return folder if folder.startswith(("//", "\\\\")) else os.path.realpath(folder)


def _day(stamp: str) -> str:
    try:
        return date.fromisoformat(stamp[:10]).isoformat()
    except ValueError:
        return ""


def _total_reads(scans: list[Scanned]) -> Reads | None:
    starts = [date.fromisoformat(each.first_day) for each in scans if each.first_day]
    wrote = {(name, who) for each in scans for name, all_ in each.written.items() for who in all_}
    days: dict[str, dict[str, date]] = {}
    counted: set[tuple[str, str]] = set()  # A resumed conversation copies the reads of its past.
    for each in scans:
        for name, readers in each.read.items():
            for who, last in readers.items():
                if (name, who) not in wrote and (name, last) not in counted:
                    seen = days.setdefault(name, {})
                    seen[who] = max(date.fromisoformat(last[:10]), seen.get(who, date.min))
                counted.add((name, last))
    return Reads(min(starts), days) if starts else None
