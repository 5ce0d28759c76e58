"""The past calls that each rule is about, and what became of them.

They are cached by conversation and rule. The cache says where a call is in its transcript and never
what it was, so it can hold no secret.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.places import Places
from memtriage.claude.transcript_files import conversations
from memtriage.claude.transcripts import Answer, Outcome, ToolCall, conversation_events, events_at
from memtriage.guards.launch import runner_files
from memtriage.guards.past_calls import Action, Judged, judged, shown
from memtriage.guards.rule import Rule, RuleKind
from memtriage.secrets import StoreSecrets

VERSION = 1
# A symptom is no breach, and the other two depend on what a transcript does not hold.
_UNCOUNTABLE = (RuleKind.ON_SYMPTOM, RuleKind.APPEND_ONLY, RuleKind.OWN_TASK)


class Fate(StrEnum):
    RAN = "ran"  # and the rule's guard said nothing
    REMINDED = "reminded"  # it ran, with the guard's reminder
    OVERRIDDEN = "overridden"  # it ran although the guard asked, or had just denied the same call
    STOPPED_BY_GUARD = "stopped-by-guard"
    STOPPED_OTHERWISE = "stopped-otherwise"  # by the user, a permission rule or another hook


class Hit(NamedTuple):
    fate: Fate
    time: datetime
    session: str
    id: str
    file: str
    offset: int

    @property
    def ran_unopposed(self) -> bool:
        return self.fate in (Fate.RAN, Fate.REMINDED)

    @property
    def was_stopped(self) -> bool:
        return self.fate in (Fate.STOPPED_BY_GUARD, Fate.STOPPED_OTHERWISE)

    def shown(self, secrets: StoreSecrets) -> str:
        """The day and the call, read from the transcript again."""
        for event in events_at(Path(self.file), self.offset):
            if event.id == self.id and isinstance(event, Action):
                return shown(event, secrets)
        return f"{self.time:%Y-%m-%d}"


class _Replayed(NamedTuple):
    """What is known of one conversation."""

    stamp: str  # changes with any of its transcripts
    hits: dict[str, list[Hit]]  # by the key of a rule


def is_countable(rule: Rule) -> bool:
    return not any(part.kind in _UNCOUNTABLE for part in rule.parts)


def hits_of(
    rules: Iterable[Rule], places: Places, folder: JsonFolder | None, name: str
) -> dict[Rule, list[Hit]]:
    """Each rule's hits, the oldest first. `name` is the cache's, which keeps only these rules."""
    keyed = {_key(rule): rule for rule in rules}
    files = conversations(places) if keyed else {}
    if not files:
        return {}
    stored = folder.get(name) if folder else None
    cached, known = _from_cache(stored), {}
    for path, transcripts in files.items():
        stamp, old = _stamp(transcripts), cached.get(str(path))
        held = old.hits if old and old.stamp == stamp else {}
        known[path] = _Replayed(stamp, {key: held[key] for key in keyed if key in held})
    _replay_missing(keyed, files, known, places.project or places.start)
    if folder and (now := _to_cache(known)) != stored:
        with suppress(Refusal):  # Without a cache it is only slower.
            folder.put(name, now)
    return {
        rule: _without_copies({path: each.hits.get(key, []) for path, each in known.items()})
        for key, rule in keyed.items()
    }


def _replay_missing(
    rules: dict[str, Rule], files: dict[Path, list[Path]], known: dict[Path, _Replayed], root: Path
) -> None:
    stale = [path for path, each in known.items() if rules.keys() - each.hits.keys()]
    keys = [key for key in rules if any(key not in known[path].hits for path in stale)]
    past = (conversation_events(files[path]) for path in stale)
    try:
        results = judged([rules[key] for key in keys], past, root)
        for path, result in zip(stale, results, strict=True):
            for at, key in enumerate(keys):
                known[path].hits[key] = list(_hits_in(result, at, rules[key].id))
    except Refusal:  # A rule that is damaged or too slow has no hits. The others keep theirs.
        for key in keys if len(keys) > 1 else ():
            _replay_missing({key: rules[key]}, files, known, root)


def _hits_in(conversation: Judged, position: int, guard: str) -> Iterator[Hit]:
    denied: list[object] = []
    is_still_owed = False  # One command that was left out is not a breach at every later turn.
    for action, fired in conversation:
        fires, response = position in fired, action.guards.get(guard)
        if isinstance(action, Answer):
            is_new = fires and not is_still_owed
            is_still_owed = fires or (is_still_owed and action.is_subagent)
            fate = Fate.STOPPED_BY_GUARD if response else Fate.RAN if is_new else None
        elif fires or response:
            what = action.input.get("command", action.input)
            fate = _fate(action, response, was_denied=what in denied)
            denied += [what] if response == "deny" else []
        else:
            continue
        with suppress(ValueError):  # A line without a time cannot be placed before or after.
            time = datetime.fromisoformat(action.time).astimezone(UTC)
            if fate:
                yield Hit(fate, time, action.session, action.id, str(action.file), action.offset)


def _fate(call: ToolCall, response: str | None, *, was_denied: bool) -> Fate | None:
    if call.was_stopped:
        return Fate.STOPPED_BY_GUARD if response in ("deny", "ask") else Fate.STOPPED_OTHERWISE
    if not call.has_run:
        return None
    if response == "remind":
        return Fate.REMINDED
    if response and call.outcome is Outcome.UNKNOWN:  # The user has not answered yet.
        return None
    return Fate.OVERRIDDEN if response or was_denied else Fate.RAN


def _without_copies(by_conversation: dict[Path, list[Hit]]) -> list[Hit]:
    """A resumed conversation repeats its past, perhaps under its own session id.

    The one with the most hits keeps what they share, so that a copy never adds a conversation.
    """
    unique: dict[object, Hit] = {}
    sessions = {path.stem for path in by_conversation}
    for path, hits in sorted(by_conversation.items(), key=lambda item: -len(item[1])):
        for hit in hits:
            # The original is judged better, since a copy lacks what its subagents did.
            if hit.session == path.stem or hit.session not in sessions:
                unique.setdefault((hit.id, hit.time) if hit.id else hit, hit)
    return sorted(unique.values(), key=lambda hit: hit.time)


def _key(rule: Rule) -> str:
    data = json.dumps(rule.to_json() | {"examples": None}, sort_keys=True)
    return hashlib.sha256(data.encode()).hexdigest()[:16]


def _stamp(transcripts: Sequence[Path]) -> str:
    try:
        return " ".join(f"{s.st_size}:{s.st_mtime_ns}" for s in map(Path.stat, transcripts))
    except OSError:
        return ""


@cache
def _version() -> str:
    """Another runner may judge the same call differently."""
    source = "".join(runner_files(Path()).values())
    return f"{VERSION} {hashlib.sha256(source.encode()).hexdigest()[:16]}"


def _to_cache(known: dict[Path, _Replayed]) -> dict[str, Any]:
    def row(hit: Hit) -> list[object]:
        return [hit.fate, hit.time.isoformat(), hit.session, hit.id, hit.file, hit.offset]

    listed = {
        str(path): [each.stamp, {key: list(map(row, hits)) for key, hits in each.hits.items()}]
        for path, each in known.items()
    }
    return {"version": _version(), "conversations": listed}


def _from_cache(stored: Any) -> dict[str, _Replayed]:
    """Ignore a cache that is damaged or of another version."""

    def hit(row: list[Any]) -> Hit:
        fate, time, session, call_id, file, offset = row
        when = datetime.fromisoformat(time).astimezone(UTC)
        return Hit(Fate(fate), when, str(session), str(call_id), str(file), int(offset))

    try:
        listed = stored["conversations"] if stored["version"] == _version() else {}
        return {
            path: _Replayed(stamp, {key: list(map(hit, rows)) for key, rows in by_rule.items()})
            for path, (stamp, by_rule) in listed.items()
        }
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}
