"""One record for each action. The keys, the footer, the help and the palette all come from it.

To add an action, write `async def name(flow: FlowContext)` in flows/ and add its record to ACTIONS.
Name a new module of flows in both branches of the import below.
A test then asks for its row in docs/keys-and-commands.md.
"""

from typing import TYPE_CHECKING

from memtriage.app.guard_candidates import Candidate
from memtriage.base.deferred import deferred
from memtriage.checks.finding import Finding
from memtriage.memory.entry import Kind
from memtriage.ui.flow_context import WORK_ACTIONS, Action
from memtriage.ui.listing.items import Installed, Unattached
from memtriage.ui.listing.views import View
from memtriage.ui.screens.main_screen import MainScreen
from memtriage.work.task import Task

if TYPE_CHECKING:
    from memtriage.ui.flows import (
        ask_reader,
        edit_files,
        fix_findings,
        manage_guards,
        mark_and_verify,
        monthly_review,
        move_entries,
        open_item,
        pair_review,
        restructure_entries,
        save_lesson,
        show_budget,
        show_keys,
        since_last_look,
        switch_project,
        undo_history,
        work_folders,
    )
else:
    ask_reader = deferred("memtriage.ui.flows.ask_reader")
    edit_files = deferred("memtriage.ui.flows.edit_files")
    fix_findings = deferred("memtriage.ui.flows.fix_findings")
    manage_guards = deferred("memtriage.ui.flows.manage_guards")
    mark_and_verify = deferred("memtriage.ui.flows.mark_and_verify")
    monthly_review = deferred("memtriage.ui.flows.monthly_review")
    move_entries = deferred("memtriage.ui.flows.move_entries")
    open_item = deferred("memtriage.ui.flows.open_item")
    pair_review = deferred("memtriage.ui.flows.pair_review")
    restructure_entries = deferred("memtriage.ui.flows.restructure_entries")
    save_lesson = deferred("memtriage.ui.flows.save_lesson")
    show_budget = deferred("memtriage.ui.flows.show_budget")
    show_keys = deferred("memtriage.ui.flows.show_keys")
    since_last_look = deferred("memtriage.ui.flows.since_last_look")
    switch_project = deferred("memtriage.ui.flows.switch_project")
    undo_history = deferred("memtriage.ui.flows.undo_history")
    work_folders = deferred("memtriage.ui.flows.work_folders")


def _needs_entry(main: MainScreen) -> str | None:
    return None if main.chosen else "Move the cursor to an entry first."


def _needs_file(main: MainScreen) -> str | None:
    return None if isinstance(main.current, Finding | Task) else _needs_entry(main)


def _needs_finding(main: MainScreen) -> str | None:
    item = main.current if isinstance(main.current, Task) else main.entry
    has_one = item and (item.id in main.listing.findings_of or main.listing.findings is None)
    return None if has_one or isinstance(main.current, Finding) else "It has no finding."


def _needs_file_of_lessons(main: MainScreen) -> str | None:
    is_one = main.entry and main.entry.kind in (Kind.CATCH_ALL, Kind.LESSON)
    return None if is_one else "Only a file that holds several lessons can be split."


def _needs_queueable(main: MainScreen) -> str | None:
    return None if isinstance(main.current, Unattached | Installed) else _needs_entry(main)


def _needs_queued(main: MainScreen) -> str | None:
    is_queued = main.entry and main.entry.id in main.listing.queued
    return (
        None
        if is_queued or isinstance(main.current, Installed | Unattached)
        else "Queue it for a hook first."
    )


def _needs_rule(main: MainScreen) -> str | None:
    if isinstance(main.current, Candidate):
        return None
    return _needs_queued(main) or (None if main.entry else "No memo in this store belongs to it.")


def _needs_task(main: MainScreen) -> str | None:
    return None if isinstance(main.current, Task) else "Move the cursor to a task in Work first."


_ENTRIES, _STORE, _LIST, _APP = "Entries", "The whole store", "The list", "The app"
# fmt: off
ACTIONS = (
    Action(_ENTRIES, "place", "p", "Place it: four questions find its tier", move_entries.place, "place", _needs_entry),
    Action(_ENTRIES, "move", "m", "Move it to a tier", move_entries.move, "move", _needs_entry),
    Action(_ENTRIES, "fix", "f", "Fix one of its findings", fix_findings.fix, "fix", _needs_finding),
    Action(_ENTRIES, "dismiss", "x", "Dismiss a finding until the text changes", fix_findings.dismiss, "dismiss", _needs_finding),
    Action(_ENTRIES, "hook", "h", "Queue it for a hook, or remove its hook or guard", manage_guards.toggle_queue, "hook", _needs_queueable),
    Action(_ENTRIES, "install", "i", "Replay its rule on past conversations, and install it", manage_guards.install, "install", _needs_queued),
    Action(_ENTRIES, "rule", "E", "Edit and try its rule", manage_guards.edit_rule, "rule", _needs_rule),
    Action(_ENTRIES, "repeat", "r", "Record that the agent made this mistake again", manage_guards.repeat, "happened again", _needs_entry),
    Action(_ENTRIES, "edit", "e", "Edit it in $EDITOR", edit_files.edit, "", _needs_file),
    Action(_ENTRIES, "drop", "d,delete", "Drop it: delete it and its links", move_entries.drop, "", _needs_entry),
    Action(_ENTRIES, "compare", "c", "Compare it with a similar entry, or merge them", restructure_entries.compare, "", _needs_entry),
    Action(_ENTRIES, "split", "B", "Break a catch-all file into one memo for each lesson", restructure_entries.split, "split", _needs_file_of_lessons),
    Action(_ENTRIES, "verify", "v", "Verify it against the project", mark_and_verify.verify, "", _needs_entry),
    Action(_ENTRIES, "mark", "O", "Mark it as the original or as a copy", mark_and_verify.mark, "", _needs_entry),
    Action(WORK_ACTIONS, "log", "l", "Append a line to the log", work_folders.append, "log", _needs_task),
    Action(WORK_ACTIONS, "context", "C", "Update the context", work_folders.update_context, "context", _needs_task),
    Action(WORK_ACTIONS, "resume", "Y", "Show and copy the hand-off for the agent", work_folders.hand_over, "hand-off", _needs_task),
    Action(WORK_ACTIONS, "tag", "t", "Filter the log by tag", work_folders.filter_by_tag, "tag", _needs_task),
    Action(WORK_ACTIONS, "correct", "A", "Append a correction", work_folders.correct, "correct", _needs_task),
    Action(WORK_ACTIONS, "harvest", "L", "Turn a log line into a lesson", work_folders.to_lesson, "lesson", _needs_task),
    Action(WORK_ACTIONS, "close", "Z", "Close the task", work_folders.close, "close", _needs_task),
    Action(WORK_ACTIONS, "start", "w", "Start a task", work_folders.start),
    Action(WORK_ACTIONS, "work-guards", "W", "Queue the guards for work folders", work_folders.queue_guards),
    Action(_STORE, "add", "n", "Save a new lesson", save_lesson.add, "new lesson"),
    Action(_STORE, "add-last", "ctrl+l", "Take a lesson from the latest conversation", save_lesson.add_from_conversation),
    Action(_STORE, "since", "V", "See what has changed since you last looked", since_last_look.show),
    Action(_STORE, "review", "R", "Review: the monthly cleanup", monthly_review.review, "review"),
    Action(_STORE, "read", "M", "Have a model read what is new or changed", ask_reader.read, "ask a model"),
    Action(_STORE, "pair-review", "T", "Review together: two people vote", pair_review.pair_review),
    Action(_STORE, "projects", "P", "Switch to another project", switch_project.switch),
    Action(_STORE, "slim", "S", "Slim MEMORY.md, or a long CLAUDE.md", restructure_entries.slim),
    Action(_STORE, "loads", "dollar_sign", "Show what loads at every start, in tokens", show_budget.show),
    Action(_STORE, "doctor", "D", "Check that the guards work", manage_guards.doctor),
    Action(_STORE, "undo", "u", "Undo the last change", undo_history.undo, "undo"),
    Action(_STORE, "redo", "U,ctrl+r", "Redo", undo_history.redo),
    Action(_STORE, "history", "H", "Show the history", undo_history.history),
    Action(_STORE, "undismiss", "X", "Bring back the dismissed findings", fix_findings.undismiss),
    Action(_STORE, "purge", "ctrl+x", "Purge the history, snapshots and caches", fix_findings.purge),
    Action(_STORE, "skill", "ctrl+k", "Install the skills for Claude Code", save_lesson.install_skill),
    Action(_STORE, "edit-index", "I", "Edit MEMORY.md in $EDITOR", edit_files.edit_index),
    Action(_LIST, "down", "j,down", "Down", "step(1)"),
    Action(_LIST, "up", "k,up", "Up", "step(-1)"),
    Action(_LIST, "page-down", "pagedown,ctrl+d", "A page down", "page(1)"),
    Action(_LIST, "page-up", "pageup,ctrl+u", "A page up", "page(-1)"),
    Action(_LIST, "top", "g,home", "To the top", "step(-1000000)"),
    Action(_LIST, "bottom", "G,end", "To the bottom", "step(1000000)"),
    Action(_LIST, "preview-down", "J,shift+down", "Scroll the preview down", "scroll_preview(1)"),
    Action(_LIST, "preview-up", "K,shift+up", "Scroll the preview up", "scroll_preview(-1)"),
    Action(_LIST, "open", "enter", "Read it on the whole screen", open_item.open_item),
    Action(_LIST, "next-view", "right,tab,right_square_bracket", "The next view", "turn(1)"),
    Action(_LIST, "previous-view", "left,shift+tab,left_square_bracket", "The previous view", "turn(-1)"),
    *(
        Action(_LIST, f"view-{number}", str(number), f"Show {view}", f"view({number - 1})")
        for number, view in enumerate(View, 1)
    ),
    Action(_LIST, "select", "space", "Select or deselect", "select", "select", _needs_entry),
    Action(_LIST, "select-all", "ctrl+a", "Select all that the list shows", "select_all"),
    Action(_LIST, "filter", "slash", "Filter", "filter", "filter"),
    Action(_LIST, "sort", "o", "Change the order", "sort", "order"),
    Action(_LIST, "clear", "escape", "Clear the selection, then the filter", "clear"),
    Action(_APP, "palette", "ctrl+p,colon", "Search all commands", "app.command_palette"),
    Action(_APP, "quit", "q,ctrl+c", "Quit", "app.quit", "quit"),
    Action(_APP, "help", "question_mark", "Show the keys", show_keys.show_help, "help"),
)
# fmt: on
# A narrow footer leaves these out first.
LAST_IN_FOOTER = {"dismiss", "repeat", "review", "read", "select", "sort", "correct", "harvest"}
