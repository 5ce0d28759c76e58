"""The user's config.toml. No project can bring one, so a clone cannot steer memtriage."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import platformdirs

from memtriage.base.errors import Refusal

VERSION = 1
MAX_BYTES = 100_000
# The lowest and the highest value of each threshold.
_RANGES = {
    "always_rules": (1, 100),
    "nearly_full_percent": (85, 100),
    "repeats_for_hook": (2, 100),
    "idle_days": (1, 3650),
}


def config_folder() -> Path:
    return platformdirs.user_config_path("memtriage", False)


@dataclass(frozen=True)
class Config:
    theme: str = "dark"
    keys: dict[str, str] = field(default_factory=dict, hash=False)  # action: keys with commas
    always_rules: int = 10
    nearly_full_percent: int = 90
    repeats_for_hook: int = 2
    idle_days: int = 30
    work_folders: tuple[str, ...] = ("work", "tasks")  # new tasks go into the first
    reader: str = ""  # Naming one is consent to send memos to it.
    reader_model: str = ""
    reader_conversations: bool = False  # standing consent to send the end of a conversation
    text: str = field(default="", repr=False)

    def error(self, table: str, key: str, problem: str) -> Refusal:
        """A refusal that names the line on which a key stands."""
        start = max(self.text.find(f"[{table}]"), 0) if table else 0
        pattern = re.compile(
            rf"""^[^#\n]*?(?<![\w-])["']?{re.escape(key)}["']?\s*[=\].]""", re.MULTILINE
        )
        match = pattern.search(self.text, start)
        line = self.text.count("\n", 0, match.start() if match else start) + 1
        return Refusal(f"{config_folder() / 'config.toml'}, line {line}: {problem}")


def load_config() -> Config:
    path = config_folder() / "config.toml"
    if not path.is_file():
        return Config()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
        tables = tomllib.loads(text)
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(f"{path} cannot be read: {error}") from None
    return Config(text=text, **_checked(Config(text=text), tables))


def _checked(source: Config, tables: dict[str, Any]) -> dict[str, Any]:
    def need(is_met: bool, table: str, key: str, problem: str) -> None:
        if not is_met:
            raise source.error(table, key, problem)

    shapes: dict[str, type] = {"version": int, "theme": str}
    shapes |= dict.fromkeys(("keys", "thresholds", "work", "reader"), dict)
    for key, value in tables.items():
        need(key in shapes, "", key, f"“{key}” is not one of {', '.join(shapes)}.")
        kind = {int: "a number", str: "a text in quotes", dict: "a table"}[shapes[key]]
        need(isinstance(value, shapes[key]), "", key, f"{key} must be {kind}.")
    need(tables.get("version", VERSION) == VERSION, "", "version", "it is for a newer memtriage.")
    values: dict[str, Any] = {"theme": tables.get("theme", source.theme), "keys": {}}
    for action, keys in tables.get("keys", {}).items():
        listed = keys if isinstance(keys, list) else [keys]
        is_text = bool(listed) and all(isinstance(key, str) and key for key in listed)
        need(is_text, "keys", action, f"{action} must be a key in quotes, or a list of keys.")
        values["keys"][action] = ",".join("comma" if key == "," else key for key in listed)
    for key, value in tables.get("thresholds", {}).items():
        need(key in _RANGES, "thresholds", key, f"“{key}” is not one of {', '.join(_RANGES)}.")
        low, high = _RANGES[key]
        is_fit = type(value) is int and low <= value <= high
        need(is_fit, "thresholds", key, f"{key} must be a whole number from {low} to {high}.")
        values[key] = value
    for key, folders in tables.get("work", {}).items():
        need(key == "folders", "work", key, f"“{key}” is not known. There is only folders.")
        is_fit = isinstance(folders, list) and bool(folders) and all(map(_is_subfolder, folders))
        need(is_fit, "work", key, "folders must be a list of folders inside the project.")
        values["work_folders"] = tuple(folder.strip("/") for folder in folders)
    for key, value in tables.get("reader", {}).items():
        known = ("name", "model", "conversations")
        need(key in known, "reader", key, f"“{key}” is not one of {', '.join(known)}.")
        if key == "name":
            need(value == "claude", "reader", key, 'name must be "claude".')
            values["reader"] = value
        elif key == "conversations":
            need(isinstance(value, bool), "reader", key, "conversations must be true or false.")
            values["reader_conversations"] = value
        else:
            is_fit = isinstance(value, str) and bool(re.fullmatch(r"\w[!-~]*", value))
            need(is_fit, "reader", key, 'model must be a name in quotes, such as "sonnet".')
            values["reader_model"] = value
    return values


def _is_subfolder(name: object) -> bool:
    path = PureWindowsPath(name) if isinstance(name, str) else None  # It knows both separators.
    return bool(path and path.parts and not path.anchor and not {"..", ".git"} & set(path.parts))
