"""Check the `paths:` that a move gives to a rule, and say when the rule will load."""

from pathlib import PureWindowsPath

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.files.document import split_globs
from memtriage.intents import MoveTo
from memtriage.memory.entry import Entry, Tier


def checked(intent: MoveTo) -> tuple[str, ...]:
    """The patterns as Claude Code needs them. One that cannot limit a rule is refused."""
    if intent.paths and intent.tier is not Tier.RULES:
        raise Refusal(f"Only a rule can be limited to some files, not an entry in {intent.tier}.")
    typed = (glob for text in intent.paths for glob in split_globs(text) or ("",))
    globs = tuple(dict.fromkeys(glob.removeprefix("./") for glob in typed))
    for glob in globs:
        if not glob or not glob.isprintable():
            raise Refusal("A pattern is one line of text, such as src/**/*.ts.")
        path = PureWindowsPath(glob)  # It knows both kinds of separator, and drives.
        if path.anchor or glob.startswith("~/") or ".." in path.parts:
            raise Refusal(f"Write {glob} from the project's root, as in src/**/*.ts.")
        if glob == "**":
            raise Refusal("** matches every file. A rule for all files needs no pattern.")
    return globs


def note_reach(draft: Draft, entry: Entry, intent: MoveTo) -> None:
    before = entry.context.paths
    if intent.for_all_projects:
        draft.note("It applies in every project of yours.")
    if intent.paths:
        draft.note(f"It loads when the agent reads a file that matches {', '.join(intent.paths)}.")
    if intent.paths and (lost := [glob for glob in before if glob not in intent.paths]):
        draft.note(f"It is no longer limited to {', '.join(lost)}.")
