"""Turn an intent into a Plan: run its planner, keep all memos reachable, and check the result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes import former_store, redaction, user_config
from memtriage.changes.bank import bank_shape
from memtriage.changes.draft import Draft
from memtriage.changes.entries import (
    add,
    dead_links,
    drop,
    edit,
    hide_archive,
    move,
    provenance,
    put_back,
    reword,
    rewrite,
    split,
)
from memtriage.changes.gates import privacy, unusable_files
from memtriage.changes.gates.bounds import refuse_escapes
from memtriage.changes.gates.leaks import refuse_typed_secrets, without_leaks
from memtriage.changes.guards import for_work, hooks, queue
from memtriage.changes.index import slim
from memtriage.changes.instructions import slim_file
from memtriage.changes.merging import merge
from memtriage.changes.plan import Move, Plan, Write, paths_of
from memtriage.changes.settle import settle
from memtriage.changes.state import dismiss, reviews
from memtriage.changes.unloaded import with_loading_notes
from memtriage.changes.work import log, task
from memtriage.memory.model import Memory


def _several(draft: Draft, intent: intents.Several) -> str:
    for part in intent.intents:
        consent: dict[str, Any] = {"share": True} if intent.share and hasattr(part, "share") else {}
        _PLANNERS[type(part)](draft, replace(part, **consent))
    return intent.summary


# Each edits the draft and returns what it did, as a command: "Move x.md to archive".
_PLANNERS: dict[type[intents.Intent], Callable[[Draft, Any], str]] = {
    intents.Several: _several,
    intents.MoveTo: move.move,
    intents.HideArchive: hide_archive.hide_archive,
    intents.Relink: former_store.bring_over,
    intents.Drop: drop.drop,
    intents.Edit: edit.edit,
    intents.PutBack: put_back.put_back,
    intents.Enqueue: queue.enqueue,
    intents.Dequeue: queue.dequeue,
    intents.Merge: merge.merge,
    intents.MergeRewritten: merge.merge_rewritten,
    intents.Slim: slim.slim,
    intents.SlimInstructions: slim_file.slim_file,
    intents.Split: split.split,
    intents.AddConditions: reword.scope,
    intents.AddMissingPart: reword.complete,
    intents.DateValues: reword.date_values,
    intents.Reword: reword.reword,
    intents.Rewrite: rewrite.rewrite,
    intents.CorrectDescription: rewrite.correct_description,
    intents.CorrectIndexLine: rewrite.correct_index_line,
    intents.Redact: redaction.redact_file,
    intents.FixDeadLink: dead_links.mend,
    intents.MarkRole: provenance.mark,
    intents.Verify: provenance.verify,
    intents.PointAtSource: provenance.point_at_source,
    intents.Dismiss: dismiss.dismiss,
    intents.Undismiss: dismiss.undismiss,
    intents.RecordRepeat: queue.repeat,
    intents.SetRule: queue.set_rule,
    intents.QueueWorkGuards: for_work.queue,
    intents.InstallGuards: hooks.install,
    intents.UninstallGuards: hooks.uninstall,
    intents.ExportTest: hooks.export_test,
    intents.AddLesson: add.add,
    intents.RestoreMemo: add.restore,
    intents.AddUserRule: user_config.add_user_rule,
    intents.InstallSkill: user_config.install_skill,
    intents.NoteReview: reviews.note_review,
    intents.SaveReport: reviews.save_report,
    intents.AddBankFiles: bank_shape.add_files,
    intents.AbsorbBankFiles: bank_shape.absorb_files,
    intents.ArchiveBankFiles: bank_shape.archive_files,
    intents.PointAtBank: bank_shape.point_at_bank,
    intents.StartTask: task.start,
    intents.UpdateContext: task.update_context,
    intents.AppendLog: log.append,
    intents.CorrectLog: log.correct,
    intents.CloseTask: task.close,
}
# What the user typed is saved as typed.
_VERBATIM = (intents.Edit, intents.Redact)


def _with_users_lines(draft: Draft, intent: intents.UsesReadersLines) -> Draft:
    """Propose the reader's lines. If the user has edited them, draft the change again."""
    proposal = draft.readers_lines.text
    if proposal is None:
        if intent.result is not None:
            raise Refusal("The entries have changed since the reader wrote the edited lines.")
        return draft
    text = edit.propose(draft, intent, proposal)
    if text == proposal:
        return draft
    if draft.original.secrets.found_in(text):
        raise Refusal("The edited text holds a secret.")
    again = Draft(draft.original)
    again.proposal, again.readers_lines = proposal, draft.readers_lines.after_edit(text)
    _PLANNERS[type(intent)](again, intent)
    return again


def _drafted(memory: Memory, intent: intents.Intent) -> tuple[Draft, str]:
    if isinstance(intent, intents.Edit):
        log.refuse_rewriting(memory, intent.path)
    refuse_typed_secrets(memory.secrets, intent)
    draft = Draft(memory)
    try:
        summary = _PLANNERS[type(intent)](draft, intent)
        if isinstance(intent, intents.UsesReadersLines):
            draft = _with_users_lines(draft, intent)
        if not isinstance(intent, _VERBATIM):
            settle(draft)
    except UnicodeEncodeError:
        raise Refusal(
            "An argument or a file name is not valid UTF-8, or the locale is not a UTF-8 one."
        ) from None
    return draft, summary


def outcome(memory: Memory, intent: intents.Intent) -> Memory:
    """The memory as it would be afterwards."""
    return _drafted(memory, intent)[0].memory


def plan(memory: Memory, intent: intents.Intent) -> Plan:
    draft, summary = _drafted(memory, intent)
    planned = without_leaks(draft.plan(summary), intent, draft.memory)
    for step in planned.steps:
        if isinstance(step, Move) or (isinstance(step, Write) and step.before is not None):
            log.refuse_rewriting(memory, paths_of(step)[0])
    refuse_escapes(memory.places, [path for step in planned.steps for path in paths_of(step)])
    if not isinstance(intent, _VERBATIM):  # An edit is how a conflict gets resolved.
        unusable_files.refuse_conflicted(memory, planned)
    unusable_files.refuse_dead_pointers(memory, planned)
    privacy.require_consent(memory, intent, planned)
    return with_loading_notes(planned, draft.memory)
