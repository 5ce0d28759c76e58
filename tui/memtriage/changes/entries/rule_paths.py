"""Check the `paths:` that a move gives to a rule, and say when the rule will load."""

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.claude.rule_globs import checked_globs, matches_a_file, no_match_sentence
from memtriage.files.document import split_globs
from memtriage.intents import MoveTo
from memtriage.memory.entry import Entry, Tier


def checked(intent: MoveTo) -> tuple[str, ...]:
    """The patterns as Claude Code needs them. One that cannot limit a rule is refused."""
    if intent.paths and intent.tier is not Tier.RULES:
        raise Refusal(f"Only a rule can be limited to some files, not an entry in {intent.tier}.")
    return checked_globs(glob for text in intent.paths for glob in split_globs(text) or ("",))


def note_reach(draft: Draft, entry: Entry, intent: MoveTo) -> None:
    before = entry.context.paths
    if intent.for_all_projects:
        draft.note("It applies in every project of yours.")
    if intent.paths:
        draft.note(f"It loads when the agent reads a file that matches {', '.join(intent.paths)}.")
        project = draft.places.project
        if project and not intent.for_all_projects and not matches_a_file(project, intent.paths):
            draft.note(no_match_sentence(intent.paths))
    if intent.paths and (lost := [glob for glob in before if glob not in intent.paths]):
        draft.note(f"It is no longer limited to {', '.join(lost)}.")
