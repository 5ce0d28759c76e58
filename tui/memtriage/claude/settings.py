"""The settings that are in force where Claude Code starts, from all of its settings files."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memtriage.claude.hook_settings import LOCAL_SETTINGS, TEAM_SETTINGS, USER_SETTINGS
from memtriage.claude.places import Places, inside, recorded_path, shorten
from memtriage.claude.refused_settings import refused_values
from memtriage.files.document import Unreadable, read_document

MANAGED_VARIABLE = "MEMTRIAGE_MANAGED_FOLDER"
DISABLING_VARIABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
MAX_CLIENT_STATE_BYTES = 50_000_000
_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}


class Setting(NamedTuple):
    value: Any
    file: Path


class Settings(NamedTuple):
    files: dict[Path, dict[str, Any]]  # A file overrides those after it.

    def every(self, key: str) -> Iterator[Setting]:
        for file, values in self.files.items():
            if key not in values:
                continue
            # The client ignores all of a file that has one value of the wrong type. Of a managed
            # file, it ignores only that value.
            if not refused_values({key: values[key]} if inside(file, managed_folder()) else values):
                yield Setting(values[key], file)

    def first(self, key: str) -> Setting | None:
        return next(self.every(key), None)


def managed_folder() -> Path:
    """Where an organisation keeps the settings and the CLAUDE.md that users cannot override."""
    usual = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
    return Path(os.environ.get(MANAGED_VARIABLE) or usual)


def managed_settings() -> Settings:
    folder = managed_folder()
    additions = folder / "managed-settings.d"
    found = sorted(additions.glob("[!.]*.json"), reverse=True) if os.path.isdir(additions) else []
    return _read([*found, folder / "managed-settings.json"])


def read_settings(start: Path, main_checkout: Path, config: Path) -> Settings:
    files = [main_checkout / LOCAL_SETTINGS, start / LOCAL_SETTINGS, start / TEAM_SETTINGS]
    return Settings(managed_settings().files | _read([*files, config / USER_SETTINGS]).files)


def settings_of(places: Places) -> Settings:
    return read_settings(places.start, places.main_checkout or places.start, places.config)


def _read(files: list[Path]) -> Settings:
    found = {}
    for file in dict.fromkeys(files):
        try:
            values = json.loads(read_document(file).text.removeprefix("\ufeff"))
        except (Unreadable, ValueError, RecursionError):
            continue  # The client passes over such a file too.
        if isinstance(values, dict):
            found[file] = values
    return Settings(found)


def client_projects(config: Path) -> dict[Path, Any]:
    """The client's own record of each project, which outlasts the transcripts."""
    for path in (config / ".claude.json", config.with_name(".claude.json")):
        try:
            if path.is_file() and path.stat().st_size <= MAX_CLIENT_STATE_BYTES:
                projects = json.loads(path.read_bytes())["projects"]
                return {root: projects[name] for name in projects if (root := recorded_path(name))}
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            continue
    return {}


def outside_imports_approved(places: Places) -> bool | None:
    """The user's answer about imports from outside the start folder, or None if there is none."""
    record = client_projects(places.config).get(places.main_checkout or places.start)
    if not isinstance(record, dict):
        return None
    if record.get("hasClaudeMdExternalIncludesApproved"):
        return True
    return False if record.get("hasClaudeMdExternalIncludesWarningShown") else None


def memory_switch(settings: Settings) -> str | None:
    """What switches the memory off, if anything does. The variable overrides the setting."""
    value, source = os.environ.get(DISABLING_VARIABLE, ""), "the environment"
    for variables, file in settings.every("env"):
        if DISABLING_VARIABLE in variables:
            value, source = str(variables[DISABLING_VARIABLE]), shorten(file)
            break
    if value.strip().lower() in ("1", "true", "yes", "on"):
        return f"{DISABLING_VARIABLE} is set in {source}"
    if value.strip().lower() in ("0", "false", "no", "off"):
        return None
    enabled = settings.first("autoMemoryEnabled")
    if enabled and not enabled.value:
        return f"autoMemoryEnabled is false in {shorten(enabled.file)}"
    return None
