"""Our one hook in a Claude Code settings file. Everything else in the file stays as typed."""

import json
from typing import Any

from memtriage.errors import Refusal
from memtriage.guards.launch import MATCHER, is_ours
from memtriage.memory.document import Document
from memtriage.text import json_text

_EVENT = "PreToolUse"


def parsed(document: Document) -> Any:
    try:
        return json_text.loads(document.text) if document.text.strip("\ufeff \t\r\n") else {}
    except json.JSONDecodeError as error:
        raise Refusal(
            f"{document.path} is not valid JSON at line {error.lineno}: {error.msg}. "
            "It is left alone, and none of its hooks run until it is mended."
        ) from None
    except RecursionError:
        raise Refusal(f"{document.path} nests too deeply to be read.") from None


def _groups(document: Document) -> list[Any]:
    settings = parsed(document)
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.get(_EVENT, []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list):
        raise Refusal(
            f"{document.path} does not have the shape of a settings file: see hooks.{_EVENT}."
        )
    return groups


def _ours(document: Document) -> list[tuple[int, int, dict[str, Any]]]:
    """Each of our hooks, with the position of its group and its position in that."""
    return [
        (outer, inner, group)
        for outer, group in enumerate(_groups(document))
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for inner, hook in enumerate(group["hooks"])
        if is_ours(hook)
    ]


def has_hook(document: Document, hook: dict[str, Any]) -> bool:
    found = [(group.get("matcher"), group["hooks"][inner]) for _, inner, group in _ours(document)]
    return found == [(MATCHER, hook)]


def with_hook(document: Document, hook: dict[str, Any]) -> str:
    if has_hook(document, hook):
        return document.text
    text, group = without_hook(document), {"matcher": MATCHER, "hooks": [hook]}
    if not text.strip("\ufeff \t\r\n"):
        return json_text.dumps({"hooks": {_EVENT: [group]}})
    hooks = json_text.loads(text).get("hooks")
    if hooks is None:
        return json_text.with_child(text, [], "hooks", {_EVENT: [group]})
    if _EVENT not in hooks:
        return json_text.with_child(text, ["hooks"], _EVENT, [group])
    return json_text.with_child(text, ["hooks", _EVENT], None, group)


def without_hook(document: Document) -> str:
    """Whatever held nothing but our hook goes with it."""
    while ours := _ours(document):
        outer, inner, group = ours[-1]
        hooks = parsed(document)["hooks"]
        route: list[str | int] = ["hooks", _EVENT, outer, "hooks", inner]
        for holder, steps in ((group["hooks"], 2), (hooks[_EVENT], 1), (hooks, 1)):
            if len(holder) > 1:
                break
            del route[-steps:]
        document = Document(document.path, json_text.without_child(document.text, route))
    return document.text
