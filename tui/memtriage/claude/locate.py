"""Find a project's memory the way Claude Code does."""

import json
import os
import re
import struct
import sys
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from unicodedata import normalize

from memtriage.base.config import load_config
from memtriage.base.errors import Refusal
from memtriage.claude.places import INDEX_NAME, Places, inside, recorded_path, shorten
from memtriage.claude.settings import managed_folder, read_settings
from memtriage.files import git

MAX_KEY_LENGTH = 200
_CWD = rb'"cwd": ?("(?:[^"\\]|\\.)*")'
_AGENT_STORES = ("agent-memory", "agent-memory-local")
_PROJECT_MARKS = ("memory-bank", "CLAUDE.md", "AGENTS.md", ".claude")


def _config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().resolve()


def project_key(root: Path) -> str:
    # On Linux the client takes the path as it is spelt. macOS has both spellings for one folder.
    path = normalize("NFC", str(root)) if sys.platform == "darwin" else str(root)
    encoded = path.encode("utf-16-le", "surrogatepass")
    units = [unit for (unit,) in struct.iter_unpack("<H", encoded)]
    key = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(key) <= MAX_KEY_LENGTH:
        return key
    hashed = 0
    for unit in units:
        hashed = (hashed * 31 + unit + 2**31) % 2**32 - 2**31
    digits, rest = "", abs(hashed)
    while rest or not digits:
        rest, digit = divmod(rest, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{key[:MAX_KEY_LENGTH]}-{digits}"


def client_folder(config: Path, root: Path) -> Path:
    """Where the client keeps this project's transcripts and, by default, its memory."""
    named = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return config / "projects" / (named or project_key(root))


def locate(path: Path, config: Path | None = None) -> Places:
    """The places for a project, a folder inside one, or a memory folder itself."""
    config = config or _config_folder()
    try:
        start = Path(os.path.realpath(os.path.expanduser(path)))
    except FileNotFoundError:
        raise Refusal("The current folder no longer exists.") from None
    if not start.is_dir():
        raise Refusal(f"{path} is not a folder." if start.exists() else f"{path} does not exist.")
    if _is_memory_folder(start, config):
        project = _project_of(start, config)
        return Places(start, project, config, project or start, "it was given")
    checkout = git.checkout_root(start)
    bank = _bank_around(start, checkout)
    if bank:
        start = bank.parent
    elif (
        not checkout
        and start.name in load_config().work_folders
        and next(start.glob("*/task.md"), None)
    ):
        start = start.parent
    root = git.main_root(checkout) if checkout else start
    if chosen := _chosen_in_settings(start, root, config):
        memory, found_by = chosen[0], f"autoMemoryDirectory in {shorten(chosen[1])} names it"
    else:
        memory = client_folder(config, root) / "memory"
        found_by = f"Claude Code keeps the memory of {shorten(root)} there"
    return Places(Path(os.path.realpath(memory)), checkout or start, config, start, found_by, bank)


def stranger_naming(places: Places) -> Path | None:
    """The tracked settings file, if only that file names an outside folder as the memory."""
    project, root = places.project, places.main_checkout
    if not project or not root or places.index.is_file():
        return None
    if inside(places.memory, project) and ".git" not in map(str.lower, places.memory.parts):
        return None
    folder, file = _chosen_in_settings(places.start, root, places.config) or (None, None)
    if not folder or not file or file.parent == places.config or inside(file, managed_folder()):
        return None
    if Path(os.path.realpath(folder)) != places.memory:
        return None
    # All of .claude may be one tracked symlink. Where git cannot tell, the file's name does.
    real, holder = os.path.realpath(file), root if file.parents[1] == root else project
    tracked = git.run(holder, "--literal-pathspecs", "ls-files", "--", str(file), real)
    return file if tracked or (tracked is None and ".local." not in file.name) else None


def _bank_around(start: Path, checkout: Path | None) -> Path | None:
    """A repository that is itself called memory-bank is a project, not a bank."""
    below = takewhile(lambda folder: folder != checkout, (start, *start.parents))
    return next((folder for folder in islice(below, 2) if folder.name == "memory-bank"), None)


def _chosen_in_settings(start: Path, root: Path, config: Path) -> tuple[Path, Path] | None:
    """The folder that autoMemoryDirectory names, and the settings file that says so."""
    for value, file in read_settings(start, root, config).every("autoMemoryDirectory"):
        if re.search("[\0\ud800-\udfff]", value):
            continue
        if value.startswith("~/") or os.path.isabs(value):
            return Path(value).expanduser(), file
    return None


def _is_memory_folder(folder: Path, config: Path) -> bool:
    if folder.parent.name in _AGENT_STORES:
        return True
    if folder.name == "memory-bank":
        return False
    if folder.name == "memory" and (
        folder.parent.parent == config / "projects" or folder.parent == config
    ):
        return True
    if (folder / INDEX_NAME).is_file():
        has_own_store = (client_folder(config, folder) / "memory").is_dir()
        return not (has_own_store or (folder / ".git").exists()) or _only_markdown(folder)
    return folder.name.endswith("memory") and _only_markdown(folder)


def _only_markdown(folder: Path) -> bool:
    files = [file for file in folder.glob("[!.]*") if not file.is_dir()]
    return bool(files) and all(file.suffix == ".md" for file in files)


def _project_of(memory: Path, config: Path) -> Path | None:
    if memory.name == "memory" and memory.parent.parent.name == "projects":
        recorded = recorded_project(memory.parent)
        return recorded if recorded and recorded.is_dir() else None
    if inside(memory, config):
        return None
    for folder in (memory, *memory.parents):
        if folder.name in (".claude", ".claude-memory") and folder.parent != Path.home():
            return git.checkout_root(folder) or folder.parent
    checkout = git.checkout_root(memory)
    if checkout and checkout not in (memory, Path.home()):
        return checkout
    is_project = any((memory.parent / mark).exists() for mark in _PROJECT_MARKS)
    return memory.parent if is_project and memory.parent != Path.home() else None


def recorded_project(folder: Path) -> Path | None:
    return next(recorded_projects(folder), None)


def recorded_projects(folder: Path) -> Iterator[Path]:
    """Read the project of each transcript in a folder, because its key cannot be decoded."""
    for transcript in islice(folder.glob("*.jsonl"), 20):
        if not transcript.is_file():
            continue
        try:
            with transcript.open("rb") as file:
                opening = file.read(8_000)  # This is enough for most, and much quicker.
                match = re.search(_CWD, opening) or re.search(_CWD, opening + file.read(492_000))
            start = recorded_path(json.loads(match[1])) if match else None
        except (OSError, ValueError):
            continue
        if start:
            keyed = (path for path in (start, *start.parents) if project_key(path) == folder.name)
            yield next(keyed, start)
