"""What the preview pane says about a queued rule or an installed guard."""

from memtriage.claude.places import shorten
from memtriage.guards.doctor import Health
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.track_record import TrackRecord
from memtriage.ui.render.command_keys import KeyNames, with_keys
from memtriage.ui.render.parts import Parts, indented
from memtriage.ui.styling.text import styled


def expectation(rule: Rule, example: Example) -> str:
    """What the rule must do with the example, as the words that stand before it."""
    if rule.kind is RuleKind.ON_SYMPTOM:
        return "shown if " if example.blocks else "silent if "
    return "blocks " if example.blocks else "allows "


def rule_parts(rule: Rule | None, keys: KeyNames, note: str = "") -> Parts:
    """The note says who drafted the rule, or why there is none."""
    if rule is None:
        yield styled((with_keys(note, keys) or "It has no rule.", "warning"))
        return
    yield styled((rule.describe(), "heading"))
    if note:
        yield styled((note, "faint"))
    for label, words in (("Rule", rule.statement), ("Why", rule.reason), ("Instead", rule.instead)):
        if words:
            yield styled((f"{label}: ", "muted"), words)
    yield styled()
    for example in sorted(rule.examples, key=lambda example: not example.blocks):
        yield styled((expectation(rule, example), "muted"), (str(example), "code"))


def record_parts(record: TrackRecord) -> Parts:
    yield styled(record.summary)
    for call in record.passed_calls:
        yield indented((call, "code"))
    if record.is_often_overridden:
        yield styled(("It is often overridden. Edit the rule to narrow it.", "warning"))
    yield styled()


def health_parts(health: Health, keys: KeyNames) -> Parts:
    mark = ("✖ ", "error") if health.problem else ("✓ ", "success")
    yield styled(mark, with_keys(health.summary, keys))
    yield styled((f"{health.site.scope}, in {shorten(health.site.settings)}\n", "faint"))
