"""A cited file that git shows was renamed or deleted. A path that git never had is ignored."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from memtriage.base.word_lists import Scan
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.words import PATHS_WORDS
from memtriage.files import git
from memtriage.files.deleted_paths import Departure, lineage, project_files
from memtriage.intents import MoveTo, Reword
from memtriage.judge import verdicts
from memtriage.judge.verdict import Basis
from memtriage.markdown.plain import clip
from memtriage.memory.citations import cited_paths
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

CHECK = Check(
    name="dead-path",
    rank=90,
    severity="warning; hint if only the end of a path matches, or the memo is named after a day",
    finds="A cited file or folder that git shows was renamed or deleted, in the last 5,000 "
    "commits that removed a path, unless git now ignores it",
    fixes="Write the new name; archive",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    project = memory.places.project
    history = lineage(project) if project else None
    if not project or not history:
        return
    present = cache(partial(project_files, project))
    for entry in memory.entries:
        if entry.tier is Tier.ARCHIVE or entry.kind in (Kind.CATCH_ALL, Kind.SUB_INDEX):
            continue
        for cited in cited_paths(entry):
            gone = history.departure(cited)
            if not gone or any(inputs.exists(project / path) for path in (gone.path, cited)):
                continue
            lines = [*entry.body.split("\n"), entry.description]
            line = next(line for line in lines if cited in line)
            has_namesake = gone.path != cited and any(
                f"/{p}".endswith(f"/{cited}") for p in present()
            )
            if has_namesake or Scan(line.replace(cited, "")).first(PATHS_WORDS, "known-gone"):
                continue
            # A file that git now ignores has left the repository, and each person has their own.
            if not _is_ignored(inputs, project, gone.path):
                yield _finding(memory, entry, cited, line, gone, history.present_name(gone))


def _is_ignored(inputs: Inputs, project: Path, path: str) -> bool:
    inputs.watch((inputs.memory.places.main_checkout or project) / ".git" / "info" / "exclude")
    for folder in Path(path).parents:
        inputs.watch(project / folder / ".gitignore")
    return git.ignores(project, project / path)


def _finding(
    memory: Memory, entry: Entry, cited: str, line: str, gone: Departure, now: str | None
) -> Finding:
    outcome = f"renamed to {now}" if now else "deleted"
    fixes = [Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE))]
    if now:
        fixes.insert(0, Fix(f"Write {now} instead", Reword(entry.id, cited, now)))
    # The end of a path may mean another file, and the record of one day tells how things were then.
    is_record = verdicts.dated_record(memory, entry)
    is_fact = gone.path == cited and not is_record
    consequence = (
        "The agent will look for it in vain." if is_fact else "Does that mislead the agent?"
    )
    return Finding(
        CHECK.name,
        Severity.WARNING if is_fact else Severity.HINT,
        (entry.id,),
        f"It cites {cited}, which was {outcome}. {consequence}",
        (f"git: {gone.path} left in commit {gone.commit} on {gone.day}", clip(line.strip(), 200)),
        (cited,),
        tuple(fixes),
        about=cited,
        basis=Basis.FACT if is_fact else Basis.GUESS,
        confidence=0.2 if is_record else 0.5,
    )
