"""Which changes Enter may make. Every other change takes a key of its own."""

from collections.abc import Sequence

from memtriage.changes.plan import Plan, Write, paths_of
from memtriage.checks.finding import Finding
from memtriage.claude.places import Places, inside
from memtriage.files import git
from memtriage.judge.verdict import Basis


def why_enter_leaves(cards: Sequence[Finding], plan: Plan | None, places: Places) -> str | None:
    """Return why Enter may not apply `plan`, the first fix of each card, or None if it may."""
    if any(card.basis is Basis.GUESS for card in cards):
        return "it is only a guess"
    if any(card.basis is Basis.READING for card in cards):
        return "it is a model's reading"
    if not all(card.fixes for card in cards):
        return "there is no automatic fix"
    if any(card.fixes[0].asks for card in cards):
        return "the fix needs your words"
    if not all(card.fixes[0].loses_nothing for card in cards):
        return "the fix is for you to judge"
    if plan is None:
        return "the fix cannot be made as it stands"
    if plan.has_readers_text:
        return "the fix has words that a model wrote"
    if changes_shared_files(plan, places):
        return "the fix changes a shared file"
    if cards[0].check == "unreachable" and _takes_lines_from_index(plan, places):
        return "other lines would leave the index to make room"
    return None


def _takes_lines_from_index(plan: Plan, places: Places) -> bool:
    return any(
        not set((step.before or "").splitlines()) <= set((step.after or "").splitlines())
        for step in plan.steps
        if isinstance(step, Write) and step.path == places.index
    )


def changes_shared_files(plan: Plan, places: Places) -> bool:
    """Only a memory folder that git does not see is private. Rules, bank and tasks never are."""
    paths = [path for step in plan.steps for path in paths_of(step)]
    if not all(inside(path, places.memory) for path in paths):
        return True
    # The folder may be a link into a repository other than the project's.
    folder = places.memory.resolve()
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    return root is not None and not all(git.ignores(root, path.resolve()) for path in paths)
