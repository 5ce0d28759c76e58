"""Values that make Claude Code ignore a whole settings file, and with it the file's hooks.

Each key here was tried on Claude Code 2.1.358. It tolerates unknown keys, any value in `env`,
a bad item in `permissions.allow`, and any `theme`, `editorMode` or `effortLevel`.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple


class _Expected(NamedTuple):
    words: str
    fits: Callable[[Any], bool]


def _one_of(*choices: str) -> _Expected:
    return _Expected(" or ".join(f'"{each}"' for each in choices), lambda value: value in choices)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


_TEXT = _Expected("a string", lambda value: isinstance(value, str))
_SWITCH = _Expected("true or false, without quotes", lambda value: isinstance(value, bool))
_NUMBER = _Expected("a number, without quotes", _is_number)
_OBJECT = _Expected("an object", lambda value: isinstance(value, dict))
_LIST = _Expected("a list", lambda value: isinstance(value, list))
_TEXTS = _Expected(
    "a list of strings", lambda value: _LIST.fits(value) and all(map(_TEXT.fits, value))
)
_DAYS = _Expected(
    "a whole number from 1, without quotes",
    lambda value: _is_number(value) and value >= 1 and value % 1 == 0,
)
_PLUGIN = _Expected("true, false or a list", lambda value: isinstance(value, bool | list))
_HOOK_TYPE = _one_of("command", "prompt", "agent", "http", "mcp_tool")

# A dot leads into an object, and a star stands for each of its keys.
_KEYS = {
    _TEXT: """$schema agent apiKeyHelper attribution.commit attribution.pr autoMemoryDirectory
        awsAuthRefresh awsCredentialExport language minimumVersion model otelHeadersHelper
        outputStyle plansDirectory statusLine.command""",
    _SWITCH: """alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks
        enableAllProjectMcpServers fastMode includeCoAuthoredBy includeGitInstructions
        prefersReducedMotion respectGitignore sandbox.autoAllowBashIfSandboxed sandbox.enabled
        showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt
        spinnerTipsEnabled verbose voiceEnabled""",
    _OBJECT: """enabledPlugins env fileSuggestion modelOverrides permissions sandbox spinnerVerbs
        statusLine worktree""",
    _LIST: """availableModels companyAnnouncements permissions.allow permissions.ask
        permissions.deny sandbox.excludedCommands sandbox.network.allowedDomains""",
    _Expected("a list", lambda value: isinstance(value, list | None)): "hooks.PermissionRequest",
    _TEXTS: "claudeMdExcludes permissions.additionalDirectories",
    _NUMBER: "statusLine.padding",
    _DAYS: "cleanupPeriodDays",
    _PLUGIN: "enabledPlugins.*",
    _Expected("an object, true or false", lambda v: isinstance(v, dict | bool)): "attribution",
    _one_of("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"): (
        "permissions.defaultMode"
    ),
    _one_of("disable"): "permissions.disableBypassPermissionsMode",
    _one_of("command"): "statusLine.type",
    _one_of("latest", "stable", "rc"): "autoUpdatesChannel",
    _one_of("bash", "powershell"): "defaultShell",
}
# A misshapen hook of any other event is only passed over.
_STRICT_EVENTS = ("PreToolUse", "PermissionRequest")


def refused_values(settings: Any) -> list[str]:
    """One clause for each refused value. It names the key, never the value, which may be secret."""
    clauses = [
        f"{name} must be {expected.words}"
        for expected, keys in _KEYS.items()
        for key in keys.split()
        for name, value in _values_at(settings, key.split("."))
        if not expected.fits(value)
    ]
    for name, line in _values_at(settings, ["statusLine"]):
        clauses += _missing(name, line, "type", "command") if isinstance(line, dict) else []
    for event in _STRICT_EVENTS:
        for name, groups in _values_at(settings, ["hooks", event]):
            for position, group in enumerate(groups if isinstance(groups, list) else ()):
                clauses += _faults_of_group(f"{name}[{position}]", group)
    return clauses


def _values_at(value: Any, route: list[str], above: str = "") -> Iterator[tuple[str, Any]]:
    if not route:
        yield above.removeprefix("."), value
    elif isinstance(value, dict):
        for key in value:
            if route[0] in (key, "*"):
                yield from _values_at(value[key], route[1:], f"{above}.{key}")


def _missing(name: str, value: dict[str, Any], *keys: str) -> list[str]:
    return [f"{name}.{key} is missing" for key in keys if key not in value]


def _faults_of_object(name: str, value: Any, required: str, **members: _Expected) -> list[str]:
    if not isinstance(value, dict):
        return [f"{name} must be {_OBJECT.words}"]
    return _missing(name, value, required) + [
        f"{name}.{key} must be {expected.words}"
        for key, expected in members.items()
        if key in value and not expected.fits(value[key])
    ]


def _faults_of_group(name: str, group: Any) -> list[str]:
    if faults := _faults_of_object(name, group, "hooks", matcher=_TEXT, hooks=_LIST):
        return faults
    for position, hook in enumerate(group["hooks"]):
        place = f"{name}.hooks[{position}]"
        faults += _faults_of_object(place, hook, "type", type=_HOOK_TYPE, timeout=_NUMBER)
        if isinstance(hook, dict) and hook.get("type") in ("command", "prompt"):
            faults += _missing(place, hook, hook["type"])
    return faults
