"""Guess the rule by which a hook could enforce an entry."""

from memtriage.files.sections import headings_above
from memtriage.guards.installed import guard_id
from memtriage.guards.rule import Rule
from memtriage.judge.guesses.drafting import draft_rule
from memtriage.judge.verdict import Quote, Verdict
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.secrets import MASK, REDACTED


def guess_guard_rule(memory: Memory, entry: Entry) -> Verdict[Rule] | None:
    """A rule is stored, so it is drafted from the words without their secrets."""
    said = entry.body, entry.description
    rule = draft_rule(guard_id(memory, entry), *said)
    if rule and entry.is_part:  # Most parts state no rule, and their file need not be parsed.
        rule = draft_rule(rule.id, *said, *_titles_above(entry))
    if not rule or rule.problem():
        return None
    matched = " ".join([*rule.commands, *rule.flags, *rule.paths, rule.text])
    if MASK in matched or REDACTED in matched:
        return None
    quotes = (Quote(entry.id, rule.statement),)
    return Verdict("guard", (entry.id,), "A hook could enforce this rule.", rule, quotes)


def _titles_above(part: Entry) -> tuple[str, ...]:
    """The file's description, and the headings that the part stands under."""
    headings = headings_above(part.document, part.line - 1)
    titles = (part.document.meta.get("description", ""), *(each.text for each in headings))
    return tuple(map(part.document.redact, titles))
