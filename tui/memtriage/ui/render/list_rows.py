"""The rows of the main list. Every colour comes with a word or a sign."""

from rich.text import Text

from memtriage.app.guard_candidates import Candidate
from memtriage.base.display import how_often
from memtriage.checks.finding import Finding, Severity
from memtriage.markdown.plain import clip, first_line
from memtriage.memory.context_text import context_labels, paths_text
from memtriage.memory.entry import Entry, Kind
from memtriage.ui.listing.items import Installed, Item, Unattached
from memtriage.ui.listing.views import Listing
from memtriage.ui.render.preview import check_name
from memtriage.ui.styling.text import SEVERITY_MARKS, STATE_STYLES, styled
from memtriage.work.task import Task

CONTEXT_WIDTH = 22

_BADGES = {
    "over-general": "too broad",
    "perishable": "outdated",
    "stale-summary": "old summary",
    "low-value": "says little",
    "inline-content": "text in index",
    "stale-copy": "old copy",
    "dead-link": "dead link",
    "dead-path": "file gone",
    "work-shape": "incomplete",
    "bank-shape": "bank layout",
    "log-rewritten": "log rewritten",
    "unreachable": "",  # The divider above it says so.
}
_KINDS = {Kind.SUB_INDEX: "sub-index", Kind.CATCH_ALL: "many lessons"}


def label(listing: Listing, item: Item, *, selected: bool) -> tuple[Text, Text]:
    if isinstance(item, Unattached):
        return styled(item.rule.describe() if item.rule else item.id), styled(("queued", "success"))
    if isinstance(item, Candidate):
        times = _happened(item.entry) if item.entry.repeats > 1 else ""
        if item.times_broken >= max(item.entry.repeats, 1):
            times = f"rule broken {how_often(item.times_broken)}"
        mark = ("✓ " if selected else "", "key")
        title = styled(mark, (_nearest_context(item.entry), "muted"), item.entry.title)
        return title, styled((times, "warning"))
    if isinstance(item, Task):
        badges = _finding_badges(listing.findings_of.get(item.id, []))
        badges.append(styled((item.state, STATE_STYLES[item.state])))
        return styled(item.name, (f"  {first_line(item.goal)}", "muted")), Text(" ").join(badges)
    if isinstance(item, Installed):
        health = item.health
        fired = f"fired {how_often(health.fired)}" if health.fired else "never fired"
        state = ("not working", "error") if health.problem else (fired, "muted")
        return styled(item.rule.describe()), styled((f"{health.site.scope} ", "success"), state)
    if isinstance(item, Finding):
        return _finding(listing, item), styled((check_name(item), item.severity))
    findings = listing.findings_of.get(item.id, [])
    is_flagged = findings and findings[0].severity is not Severity.HINT
    title = styled(
        ("✓ " if selected else "", "key"),
        "  " if item.kind is Kind.LESSON else "",
        (_nearest_context(item), "muted"),
        (item.title, findings[0].severity if is_flagged else ""),
    )
    if item.kind in (Kind.SECTION, Kind.RULE):
        title += styled((f"  {item.path.name.removesuffix('.md')}", "faint"))
    if listing.findings is not None and (paths := paths_text(item)):
        title += styled((f"  {paths}", "faint"))
    return title, Text(" ").join(_badges(listing, item, findings))


def _happened(entry: Entry) -> str:
    return f"happened {how_often(entry.repeats)}"


def _nearest_context(entry: Entry) -> str:
    """It goes before the title, which a narrow list cuts off. The preview has all of it."""
    if not entry.is_part:
        return ""
    labels = context_labels(entry)
    # A file's title would stand before every one of its sections.
    is_under_title_only = len(labels) == 1 and [h.level for h in entry.context.headings] == [1]
    if not labels or (entry.label and is_under_title_only):
        return ""
    return f"{clip(labels[-1], CONTEXT_WIDTH)} › "


def _finding(listing: Listing, finding: Finding) -> Text:
    by_id = listing.memory.by_id
    titles = [
        _nearest_context(by_id[name]) + by_id[name].title if name in by_id else name
        for name in finding.entries
    ]
    return styled((f"{SEVERITY_MARKS[finding.severity]} ", finding.severity), " + ".join(titles))


def _finding_badges(findings: list[Finding]) -> list[Text]:
    words: dict[str, str] = {}
    for finding in findings:
        name = check_name(finding)
        if word := _BADGES.get(name, name):
            words.setdefault(f"{word}?" if finding.is_doubtful else word, finding.severity)
    # The worst comes first. More than one would leave no room for the title.
    badges = [styled((word, style)) for word, style in words.items()]
    return badges if len(badges) < 2 else [badges[0], styled((f"+{len(badges) - 1}", "muted"))]


def _badges(listing: Listing, entry: Entry, findings: list[Finding]) -> list[Text]:
    # The count below already says that it was repeated.
    badges = _finding_badges([f for f in findings if f.check != "repeated" or entry.repeats < 2])
    if entry.kind in _KINDS:
        badges.append(styled((_KINDS[entry.kind], "faint")))
    if listing.findings is None:
        return badges  # The first picture does not wait for the frontmatter.
    if entry.repeats > 1:
        badges.append(styled((_happened(entry), "warning")))
    if entry.id in listing.queued:
        badges.append(styled(("queued", "success")))
        if not listing.rules[entry.id]:
            badges.append(styled(("no rule", "warning")))
    elif "enforced" in entry.meta:
        badges.append(styled(("enforced", "success")))
    if entry in listing.proposals and (tier := listing.proposed_tier(entry)) is not entry.tier:
        badges.append(styled((f"→ {tier or 'drop'}?", "accent")))
    return badges
