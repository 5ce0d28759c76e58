"""What the preview pane says about the item under the cursor."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from rich.rule import Rule

from memtriage.app.guard_candidates import Candidate
from memtriage.base.deferred import deferred
from memtriage.base.display import count, how_often
from memtriage.checks.finding import Finding
from memtriage.judge.verdict import Basis
from memtriage.memory.context_text import context_text
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory
from memtriage.memory.summary import where_it_looked
from memtriage.memory.usage import usage_of
from memtriage.ui.listing.items import Installed, Item, Unattached
from memtriage.ui.listing.views import Listing, View
from memtriage.ui.render.parts import Parts, indented, titled_line
from memtriage.ui.styling.text import SEVERITY_MARKS, styled
from memtriage.work.task import Task

if TYPE_CHECKING:
    from memtriage.judge import guard_draft
    from memtriage.ui.render import guard_preview, markdown, task_preview
    from memtriage.ui.render import side_by_side as comparison
else:
    markdown = deferred("memtriage.ui.render.markdown")
    guard_draft = deferred("memtriage.judge.guard_draft")
    guard_preview = deferred("memtriage.ui.render.guard_preview")
    comparison = deferred("memtriage.ui.render.side_by_side")
    task_preview = deferred("memtriage.ui.render.task_preview")


MAX_EVIDENCE = 8
MAX_FINDINGS = 8
_EMPTY = {
    View.INDEX: (
        "MEMORY.md holds only links to memos, which are listed in On-demand. A rule that the "
        "agent must see in every conversation belongs here: move it to index."
    ),
    View.ON_DEMAND: "There are no memos.",
    View.STRUCTURED: "There is no memory bank. Moving an entry to structured starts one.",
    View.ARCHIVE: "The archive is empty.",
    View.RULES: "There is no CLAUDE.md, AGENTS.md or .claude/rules/.",
    View.FINDINGS: "Nothing is wrong.",
    View.WORK: "There is no work folder. Press w to start one for a task of several days.",
    View.QUEUE: "Nothing is queued. To have a hook enforce a lesson, press h on it in any tier.",
}


def empty_view_parts(listing: Listing, view: View, query: str) -> Parts:
    if query:
        yield styled(f"Nothing in {view} matches “{query}”. Escape clears the filter.")
    elif not listing.memory.index and view in (View.INDEX, View.ON_DEMAND):
        yield styled(where_it_looked(listing.memory.places))
    else:
        yield styled("Checking…" if listing.size(view) is None else _EMPTY[view])


def describe(
    listing: Listing, item: Item, keys: Mapping[str, list[str]], log_tag: str = ""
) -> Parts:
    if isinstance(item, Unattached):
        yield from guard_preview.rule_parts(item.rule, keys)
        yield styled(("\nNo memo belongs to it.", "muted"))
    elif isinstance(item, Task):
        yield from task_preview.task_head(item)
        for finding in listing.findings_of.get(item.id, [])[:MAX_FINDINGS]:
            yield from finding_parts(finding)
        yield from task_preview.task_files(item, log_tag)
    elif isinstance(item, Installed):
        yield from guard_preview.health_parts(item.health, keys)
        if item.record:
            yield from guard_preview.record_parts(item.record)
        yield from guard_preview.rule_parts(item.rule, keys)
    elif isinstance(item, Candidate):
        yield styled((item.entry.title, "bold"))
        yield from context_parts(item.entry)
        yield styled((" · ".join(filter(None, [item.id, item.history])) + "\n", "muted"))
        yield from guard_preview.rule_parts(item.rule, keys, item.note)
        yield Rule(style="faint")
        yield markdown.Prose(item.entry.body, [])
    elif isinstance(item, Entry):
        yield from _entry(listing, item, keys)
    else:
        yield from finding_with_entries(listing.memory, item)


def finding_with_entries(memory: Memory, finding: Finding) -> Parts:
    # Every memo of a group is merged, so every one is shown.
    names = finding.entries if finding.check == "duplicate" else finding.entries[:3]
    entries = list(filter(None, map(memory.by_id.get, names)))
    is_pair = len(entries) == 2 and finding.check in ("duplicate", "conflict")
    quotes = comparison.conflicting_words(finding) if is_pair else ()
    yield from finding_parts(replace(finding, evidence=()) if quotes else finding, evidence=200)
    if is_pair:
        yield Rule(style="faint")
        yield from comparison.side_by_side(entries[0], entries[1], finding.marks, quotes)
        return
    for entry in entries:
        yield styled()
        yield titled_line(entry.id)
        yield from context_parts(entry)
        yield markdown.Prose(entry.body, finding.marks)


def context_parts(entry: Entry) -> Parts:
    if context := context_text(entry):
        yield styled((context, "accent"))


def check_name(finding: Finding) -> str:
    """A pair that only shares words is not called a duplicate."""
    is_guessed_pair = finding.check == "duplicate" and finding.basis is Basis.GUESS
    return "similar" if is_guessed_pair else finding.check


def finding_parts(finding: Finding, evidence: int = MAX_EVIDENCE) -> Parts:
    mark = f"{SEVERITY_MARKS[finding.severity]} {check_name(finding)}"
    yield styled((mark, finding.severity), (f" (a {finding.basis})  ", "muted"), finding.message)
    for line in finding.evidence[:evidence]:
        quoted = styled((" ".join(line.split()), "muted"))
        if finding.marks:
            quoted.highlight_words(finding.marks, "marked", case_sensitive=False)
        yield indented(quoted)
    if len(finding.evidence) > evidence:
        yield indented((f"and {len(finding.evidence) - evidence} more", "muted"))


def _entry(listing: Listing, entry: Entry, keys: Mapping[str, list[str]]) -> Parts:
    findings = listing.findings_of.get(entry.id, [])
    yield styled((entry.title, "bold"))
    yield from context_parts(entry)
    if entry.description and not entry.body.startswith(entry.description):
        yield styled((entry.description, "muted"))
    yield styled((" · ".join(_facts(listing, entry)), "faint"))
    if listing.memory.is_cut_off(entry):
        yield styled(("✖ not loaded", "error"), "  It lies past the end of what Claude Code loads.")
    for finding in findings[:MAX_FINDINGS]:
        yield styled()
        yield from finding_parts(finding)
        others = [name for name in finding.entries if name != entry.id]
        if len(others) == 1 or (others and finding.check == "duplicate"):
            yield indented(("with ", "muted"), ", ".join(others))
    if entry.id in listing.queued:
        yield styled()
        yield from guard_preview.rule_parts(
            listing.rules[entry.id], keys, guard_draft.draft_note(listing.memory, entry.id)
        )
    if listing.findings is not None:
        yield from proposal_parts(listing, entry)
    yield Rule(style="faint")
    yield markdown.Prose(entry.body, [mark for finding in findings for mark in finding.marks])


def proposal_parts(listing: Listing, entry: Entry) -> Parts:
    proposal = listing.proposal(entry)
    if listing.proposed_tier(entry) is not entry.tier:
        where = f"{proposal.tier or 'drop'}"
        if proposal.tier is Tier.STRUCTURED:
            where += f" ({proposal.bank_file}.md)"
        yield styled()
        source = " (a reading)  " if proposal.basis is Basis.READING else "  "
        evidence = " ".join(proposal.deciding.evidence[:2])
        yield styled((f"→ {where}?", "accent"), (source, "muted"), evidence)


def _facts(listing: Listing, entry: Entry) -> Iterator[str]:
    yield "shared" if listing.memory.places.is_shared(entry.path) else "private"
    yield count(entry.body.count("\n") + 1, "line")
    if entry.is_part:
        yield f"from line {entry.line}"
    if entry.document.modified:
        yield f"changed {date.fromtimestamp(entry.document.modified)}"
    if listing.findings is not None and listing.proposal(entry).basis is Basis.READING:
        yield "read by a model"
    if entry.repeats > 1:
        yield f"happened {how_often(entry.repeats)}"
    if usage := usage_of(entry, listing.reads):
        yield usage.describe()
    elif entry.tier is Tier.ON_DEMAND and listing.is_checked:
        yield "no record of reads"
    route = listing.memory.route(entry)
    if route and route.hops > 1 and entry.tier is Tier.ON_DEMAND:
        yield f"reached through {route.last.document.path.name}"
