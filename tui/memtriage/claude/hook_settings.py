"""Where the settings files of Claude Code lie, and how to add and remove a hook in them."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from memtriage.base import json_text
from memtriage.base.errors import Refusal
from memtriage.claude.refused_settings import refused_values
from memtriage.files.document import Document

PROJECT_VARIABLE = "${CLAUDE_PROJECT_DIR}"  # The client replaces it in a hook's arguments.
TEAM_SETTINGS, LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"
USER_SETTINGS = "settings.json"  # in the config folder; the two above are in a project
EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")  # those that may have our hook
LEVELS = ("file", "hooks", *EVENTS)  # what holds our hook, from the outside in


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


def _groups(document: Document, event: str, is_needed: bool = False) -> list[Any]:
    """A misshapen event that we do not need is the user's own affair."""
    settings = parsed(document)
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.get(event, []) if isinstance(hooks, dict) else None
    if isinstance(groups, list):
        return groups
    if is_needed or not isinstance(hooks, dict):
        raise Refusal(
            f"{document.path} does not have the shape of a settings file: see hooks.{event}."
        )
    return []


class _Position(NamedTuple):
    event: str
    outer: int  # of the group in the event's list
    inner: int  # of the hook in the group
    group: dict[str, Any]

    @property
    def hook(self) -> Any:
        return self.group["hooks"][self.inner]


class HookEditor(NamedTuple):
    """Edits the hooks that `is_ours` accepts. Everything else in a file stays as typed.

    `matchers` holds the matcher for each event that is to have the hook, or "" for none.
    """

    is_ours: Callable[[object], object]

    def own_hooks(self, document: Document) -> list[dict[str, Any]]:
        return [position.hook for position in self._positions(document)]

    def has_hook(
        self, document: Document, hook: dict[str, Any], matchers: Mapping[str, str]
    ) -> bool:
        return all(self._is_right(document, event, hook, matchers) for event in EVENTS)

    def with_hook(
        self,
        document: Document,
        hook: dict[str, Any],
        matchers: Mapping[str, str],
        keep: Collection[str] = (),
    ) -> str:
        """The hook leaves all other events, as in `without_hook`."""
        for event in filter(matchers.__contains__, EVENTS):
            _groups(document, event, is_needed=True)
            if not self._is_right(document, event, hook, matchers):
                matcher = {"matcher": matchers[event]} if matchers[event] else {}
                text = self.without_hook(document, LEVELS, [event])
                text = _with_group(text, event, {**matcher, "hooks": [hook]})
                document = Document(document.path, text)
        return self.without_hook(document, keep, [e for e in EVENTS if e not in matchers])

    def left_without_hook(self, document: Document, had: Collection[str]) -> str | None:
        """The file's text once our hook is gone, or None if the file was made only for the hook."""
        text = self.without_hook(document, had)
        is_spent = text != document.text and text.strip() == "{}" and not had
        return None if is_spent and not document.path.is_symlink() else text

    def without_hook(
        self, document: Document, keep: Collection[str] = (), events: Sequence[str] = EVENTS
    ) -> str:
        """Also remove what held only our hook, unless it is one of the LEVELS to keep."""
        while ours := self._positions(document, events):
            event, outer, inner, group = ours[-1]
            hooks = parsed(document)["hooks"]
            route: list[str | int] = ["hooks", event, outer, "hooks", inner]
            holders = (("", group["hooks"], 2), (event, hooks[event], 1), ("hooks", hooks, 1))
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
        return ["file"] if hooks is None else ["file", "hooks", *(e for e in EVENTS if e in hooks)]

    def _is_right(
        self, document: Document, event: str, hook: dict[str, Any], matchers: Mapping[str, str]
    ) -> bool:
        found = [(p.group.get("matcher", ""), p.hook) for p in self._positions(document, [event])]
        return found == ([(matchers[event], hook)] if event in matchers else [])

    def _positions(self, document: Document, events: Sequence[str] = EVENTS) -> list[_Position]:
        return [
            _Position(event, outer, inner, group)
            for event in events
            for outer, group in enumerate(_groups(document, event))
            if isinstance(group, dict) and isinstance(group.get("hooks"), list)
            for inner, hook in enumerate(group["hooks"])
            if self.is_ours(hook)
        ]


def _with_group(text: str, event: str, group: dict[str, Any]) -> str:
    if not text.strip("\ufeff \t\r\n"):
        return json_text.dumps({"hooks": {event: [group]}})
    hooks = json_text.loads(text).get("hooks")
    if hooks is None:
        return json_text.with_child(text, [], "hooks", {event: [group]})
    if event not in hooks:
        return json_text.with_child(text, ["hooks"], event, [group])
    return json_text.with_child(text, ["hooks", event], None, group)
