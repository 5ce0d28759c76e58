"""Where the settings files of Claude Code lie, and how to add and remove a hook in them."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from memtriage.base import json_text
from memtriage.base.errors import Refusal
from memtriage.claude.refused_settings import refused_values
from memtriage.files.document import Document

SHELL_TOOLS, FILE_TOOLS = ("Bash", "PowerShell"), ("Write", "Edit")
PROJECT_VARIABLE = "${CLAUDE_PROJECT_DIR}"  # The client replaces it in a hook's arguments.
TEAM_SETTINGS, LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"
USER_SETTINGS = "settings.json"  # in the config folder; the two above are in a project
_EVENT = "PreToolUse"
LEVELS = ("file", "hooks", _EVENT)  # what holds our hook, from the outside in


def parsed(document: Document) -> Any:
    try:
        return json_text.loads(document.text) if document.text.strip("\ufeff \t\r\n") else {}
    except json.JSONDecodeError as error:
        raise Refusal(
            f"{document.path} is not valid JSON at line {error.lineno}: {error.msg}. "
            "It is left alone, and none of its hooks run until it is mended."
        ) from None
    except (RecursionError, ValueError):
        raise Refusal(f"{document.path} holds a value too deep or long to be read.") from None


def require_accepted(document: Document) -> None:
    if clauses := refused_values(parsed(document)):
        raise Refusal(
            f"Claude Code ignores {document.path} and all its hooks, "
            f"because {'; '.join(clauses)}. Mend that by hand."
        )


def _groups(document: Document) -> list[Any]:
    settings = parsed(document)
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.get(_EVENT, []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list):
        raise Refusal(
            f"{document.path} does not have the shape of a settings file: see hooks.{_EVENT}."
        )
    return groups


@dataclass(frozen=True)
class HookEditor:
    """Edits the hooks that `is_ours` accepts. Everything else in a file stays as typed."""

    matcher: str
    is_ours: Callable[[object], object]

    def own_hooks(self, document: Document) -> list[dict[str, Any]]:
        return [group["hooks"][inner] for _, inner, group in self._positions(document)]

    def has_hook(self, document: Document, hook: dict[str, Any]) -> bool:
        found = [
            (group.get("matcher"), group["hooks"][inner])
            for _, inner, group in self._positions(document)
        ]
        return found == [(self.matcher, hook)]

    def with_hook(self, document: Document, hook: dict[str, Any]) -> str:
        if self.has_hook(document, hook):
            return document.text
        text, group = (
            self.without_hook(document, LEVELS),
            {"matcher": self.matcher, "hooks": [hook]},
        )
        if not text.strip("\ufeff \t\r\n"):
            return json_text.dumps({"hooks": {_EVENT: [group]}})
        hooks = json_text.loads(text).get("hooks")
        if hooks is None:
            return json_text.with_child(text, [], "hooks", {_EVENT: [group]})
        if _EVENT not in hooks:
            return json_text.with_child(text, ["hooks"], _EVENT, [group])
        return json_text.with_child(text, ["hooks", _EVENT], None, group)

    def left_without_hook(self, document: Document, had: Collection[str]) -> str | None:
        """The file's text once our hook is gone, or None if the file was made only for the hook."""
        text = self.without_hook(document, had)
        is_spent = text != document.text and text.strip() == "{}" and not had
        return None if is_spent and not document.path.is_symlink() else text

    def without_hook(self, document: Document, keep: Collection[str] = ()) -> str:
        """Also remove what held only our hook, unless it is one of the LEVELS to keep."""
        while ours := self._positions(document):
            outer, inner, group = ours[-1]
            hooks = parsed(document)["hooks"]
            route: list[str | int] = ["hooks", _EVENT, outer, "hooks", inner]
            holders = (("", group["hooks"], 2), (_EVENT, hooks[_EVENT], 1), ("hooks", hooks, 1))
            for level, holder, steps in holders:
                if len(holder) > 1 or level in keep:
                    break
                del route[-steps:]
            document = Document(document.path, json_text.without_child(document.text, route))
        return document.text

    def levels_in(self, document: Document | None) -> list[str]:
        """Those of LEVELS that are the user's own, and so stay when our hook goes."""
        if document is None:
            return []
        if self._positions(document):
            text = self.without_hook(document)
            return [] if text.strip() == "{}" else self.levels_in(Document(document.path, text))
        hooks = parsed(document).get("hooks")
        return list(LEVELS[: 1 if hooks is None else 2 + (_EVENT in hooks)])

    def _positions(self, document: Document) -> list[tuple[int, int, dict[str, Any]]]:
        """Each of our hooks, with the position of its group and its position in that."""
        return [
            (outer, inner, group)
            for outer, group in enumerate(_groups(document))
            if isinstance(group, dict) and isinstance(group.get("hooks"), list)
            for inner, hook in enumerate(group["hooks"])
            if self.is_ours(hook)
        ]
