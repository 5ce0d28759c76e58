"""Count a repeat, and put entries on the hook queue with their rules."""

from datetime import date

from memtriage import intents
from memtriage.base.display import how_often
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.entries.move import move, name_or_count
from memtriage.changes.entries.reword import add_lines, typed
from memtriage.claude.places import inside
from memtriage.guards.installed import guards_named, installed
from memtriage.guards.rule import Rule
from memtriage.judge.guard_draft import draft_note, drafted
from memtriage.markdown import frontmatter
from memtriage.memory import state
from memtriage.memory.entry import Tier
from memtriage.memory.lesson_text import after_label
from memtriage.memory.state import QUEUE, queued


def repeat(draft: Draft, intent: intents.RecordRepeat) -> str:
    entry = draft.memory.entry(intent.id)
    if entry.is_part and not inside(entry.path, draft.places.memory):
        raise Refusal(f"{entry.id} is not a memo, so it has no count. Queue it with `promote`.")
    if entry.is_part or entry.tier is Tier.ARCHIVE:
        move(draft, intents.MoveTo((entry.id,), Tier.ON_DEMAND))
        entry = draft.memory.entry(draft.new_ids.get(entry.id) or entry.id)
        draft.note(f"It is now the memo {entry.id}.")
    keys = {"repeats": str(entry.repeats + 1), "last_repeat": date.today().isoformat()}
    draft.write(entry.path, frontmatter.with_keys(entry.document.text, keys))
    if intent.account:
        typed(intent.account, "What happened")
        told = after_label(f"**Again on {date.today()}:** ", intent.account.strip())
        add_lines(draft, draft.find(entry), [told])
    is_handled = entry.id in queued(draft.memory) or "enforced" in entry.meta
    if not is_handled and drafted(draft.memory, entry):
        draft.note(f"A hook could stop this: queue it with `promote {entry.id}`.")
    return f"Record that {entry.id} has happened {how_often(entry.repeats + 1)}"


def enqueue(draft: Draft, intent: intents.Enqueue) -> str:
    entries = [draft.memory.entry(name) for name in intent.ids]
    for entry in entries:
        if entry.id in queued(draft.memory):
            continue
        guards = guards_named(draft.memory, entry.id)
        # A drafted rule is not stored in the queue, so that it follows the entry's text.
        put_on_queue(draft, entry.id, guards[0].rule if guards else None)
        rule = guards[0].rule if guards else drafted(draft.memory, entry)
        if rule:
            draft.note(f"{entry.id}: {rule.describe()}")
        if note := draft_note(draft.memory, entry.id):
            draft.note(note if rule else f"{entry.id} is queued. {note}")
    return f"Queue {name_or_count(entries)} for a hook"


def set_rule(draft: Draft, intent: intents.SetRule) -> str:
    if problem := intent.rule.problem():
        raise Refusal(problem)
    is_known = intent.id in queued(draft.memory) or any(
        guard.id == intent.id for guard in installed(draft.memory)
    )
    name = intent.id if is_known else draft.memory.entry(intent.id).id
    put_on_queue(draft, name, intent.rule)
    return f"Set the rule for {name}: {intent.rule.describe()}"


def put_on_queue(draft: Draft, name: str, rule: Rule | None) -> None:
    day = queued(draft.memory).get(name, {}).get("queued", date.today().isoformat())
    record: state.Record = {"id": name, "queued": day, **({"rule": rule.to_json()} if rule else {})}
    draft.change_state(QUEUE, add=[record], without=name)


def dequeue(draft: Draft, intent: intents.Dequeue) -> str:
    waiting = queued(draft.memory)
    names = [name if name in waiting else draft.memory.entry(name).id for name in intent.ids]
    for name in names:
        if name not in waiting:
            raise Refusal(f"{name} is not on the hook queue.")
        draft.change_state(QUEUE, without=name)
    return f"Take {', '.join(names)} off the hook queue"
