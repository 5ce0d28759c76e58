"""Queue the two guards of work folders. They belong to no memo, and hold no private text."""

import os
from dataclasses import replace
from pathlib import Path

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.guards.queue import put_on_queue
from memtriage.claude.places import inside
from memtriage.guards.examples import examples_for
from memtriage.guards.installed import installed
from memtriage.guards.rule import Response, Rule, RuleKind
from memtriage.guards.runner.call import TASK_VARIABLE
from memtriage.judge.guard_draft import queued_rules
from memtriage.memory.model import Memory
from memtriage.work.task import ARCHIVE, LOG

_APPEND_ONLY = Rule(
    "work-append-only",
    RuleKind.APPEND_ONLY,
    statement="This file may only grow: what it holds stays as its beginning.",
    reason="It is a record of what happened, which others rely on.",
    instead="Append a correction below the last line. To put a finished task away, "
    "run `memtriage work close NAME`.",
)
_OWN_TASK = Rule(
    "work-own-task",
    RuleKind.OWN_TASK,
    Response.ASK,
    statement=f"This changes another task's folder than the one that {TASK_VARIABLE} names.",
    reason="Another agent may be at work on that task.",
    instead="Note it in your own task's log, or ask the user.",
)
WORK_GUARDS = (_APPEND_ONLY.id, _OWN_TASK.id)


def is_stock(rule: Rule) -> bool:
    """Whether it is one of the two, in words that are not the user's."""
    told = (rule.id, rule.statement, rule.reason, rule.instead)
    return any(told == (s.id, s.statement, s.reason, s.instead) for s in (_APPEND_ONLY, _OWN_TASK))


def queue(draft: Draft, intent: intents.QueueWorkGuards) -> str:
    memory, project = draft.memory, draft.places.project
    if not project or not draft.places.work_roots:
        raise Refusal("Guards for work folders need a project. Start memtriage in one.")
    roots = tuple(draft.places.settings.work_folders)
    names = sorted({LOG, *(task.log.path.name for task in memory.tasks if task.log)})
    logs = [
        f"{root}/{at}/{name}" for at in ("*", f"{ARCHIVE}/*") for root in roots for name in names
    ]
    added = [_from_root(glob.strip(), project) for glob in intent.append_only if glob.strip()]
    growing = tuple(dict.fromkeys([*added, *_guarded_so_far(memory), *logs]))
    for blank, paths in ((_APPEND_ONLY, growing), (_OWN_TASK, roots)):
        rule = replace(blank, paths=paths)
        rule = replace(rule, examples=examples_for(rule))
        if problem := rule.problem():
            raise Refusal(problem)
        put_on_queue(draft, rule.id, rule)
        draft.note(f"{rule.id}: {rule.describe()}")
    draft.note("`memtriage hooks install` installs them.")
    return "Queue the guards for work folders"


def _from_root(glob: str, project: Path) -> str:
    path = Path(os.path.normpath(project / os.path.expanduser(glob)))
    if not inside(path.parent, project):
        raise Refusal(f"{glob} is not inside the project. Give a glob from its root.")
    is_whole = os.path.isabs(glob) or glob.startswith("~")
    return f"./{path.relative_to(project).as_posix()}" if is_whole else glob.replace("\\", "/")


def _guarded_so_far(memory: Memory) -> list[str]:
    """So that naming one more document does not free the others."""
    rules = [queued_rules(memory).get(_APPEND_ONLY.id), *(g.rule for g in installed(memory))]
    return [path for rule in rules if rule and rule.id == _APPEND_ONLY.id for path in rule.paths]
