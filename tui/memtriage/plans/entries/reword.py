"""Fixes that change an entry's own words."""

import re
from collections.abc import Callable
from datetime import date
from unicodedata import normalize

from memtriage import intents
from memtriage.errors import Refusal
from memtriage.memory import frontmatter
from memtriage.memory.entry import Entry, Kind
from memtriage.plans import splice
from memtriage.plans.draft import Draft
from memtriage.plans.redaction import redact_everywhere
from memtriage.text.markup import BULLET
from memtriage.text.plain import clip
from memtriage.text.secrets import MASK, find_secrets

_LABELS = {"reason": "Why", "alternative": "Instead"}
# "./src/a.ts" is "src/a.ts"; "web/src/a.ts" and "src/a.ts.map" are other files.
_WORD_START = r"(?:(?<![A-Za-z0-9_/-])|(?<=(?<![\w./])\./))"
_WORD_END = r"(?![A-Za-z0-9_]|(?<=[a-z0-9])[.-][a-z0-9])"
_ITEM = re.compile(rf"\s*{BULLET} +")


def typed(text: str, what: str) -> str:
    """One line from the user, fit to be saved."""
    if not text.strip():
        raise Refusal(f"{what} is empty.")
    if find_secrets(text):
        raise Refusal(f"{what} holds a secret. Say where it is kept instead.")
    return " ".join(text.split())


def add_lines(draft: Draft, entry: Entry, paragraphs: list[str]) -> None:
    """Write more at the end of an entry, in a way that keeps it one entry."""
    document = entry.document
    if entry.rows is None:
        text = splice.appended(document, "\n\n".join(paragraphs))
    elif entry.kind is Kind.ALWAYS:
        last = range(entry.rows.stop - 1, entry.rows.stop)
        words = " ".join([document.slice(last).rstrip(), *" ".join(paragraphs).split()])
        text = document.spliced(last, words + "\n")
    elif item := _ITEM.match(entry.source):
        lines = "\n".join(paragraphs).split("\n")
        text = splice.with_lines(
            document, entry.rows.stop, "\n".join(" " * item.end() + x for x in lines)
        )
    else:
        text = splice.with_block(document, entry.rows.stop, "\n\n".join(paragraphs))
    draft.write(entry.path, text)


def scope(draft: Draft, intent: intents.Scope) -> str:
    entry = draft.memory.entry(intent.id)
    lines = [f"**Applies when:** {typed(intent.when, 'When it applies')}"]
    if intent.unless.strip():
        lines.append(f"**Does not apply when:** {typed(intent.unless, 'The exception')}")
    add_lines(draft, entry, lines)
    return f"Say when {entry.id} applies"


def complete(draft: Draft, intent: intents.Complete) -> str:
    entry, text = draft.memory.entry(intent.id), typed(intent.text, f"The {intent.gap}")
    if intent.gap == "description":
        draft.write(entry.path, frontmatter.with_keys(entry.document.text, {"description": text}))
    else:
        add_lines(draft, entry, [f"**{_LABELS[intent.gap]}:** {text}"])
    return f"Add the {intent.gap} to {entry.id}"


def _day_written(entry: Entry) -> str:
    """A clone or a copy resets a file's time, so what the entry itself says comes first."""
    stamp = entry.document.modified
    saved = str(date.fromtimestamp(stamp) if stamp else date.today())
    for text in (entry.meta.get("modified", ""), entry.path.name, entry.body):
        if days := [day for day in re.findall(r"20\d\d-[01]\d-[0-3]\d", text) if day <= saved]:
            return str(max(days))
    return saved


def date_values(draft: Draft, intent: intents.DateValues) -> str:
    entry = draft.memory.entry(intent.id)
    day = _day_written(entry)

    def dated(sentence: str) -> str:
        end = len(sentence.rstrip(".。| "))
        return f"{sentence[:end]} (as of {day}){sentence[end:]}"

    _replace(draft, entry, intent.sentences, dated)
    return f"Date the values in {entry.id}"


def reword(draft: Draft, intent: intents.Reword) -> str:
    entry, new = draft.memory.entry(intent.id), typed(intent.new, "The new text")
    _replace(draft, entry, (intent.old,), lambda old: new)
    return f"Reword {entry.id}"


def _whole_words(old: str) -> str:
    if " " in old:  # The quotation of a long sentence may begin or end within a word.
        return rf"[A-Za-z0-9]{{0,30}}{re.escape(old)}[A-Za-z0-9]{{0,30}}"
    return _WORD_START + re.escape(old) + _WORD_END


def _replace(draft: Draft, entry: Entry, olds: tuple[str, ...], new: Callable[[str], str]) -> None:
    forms = {normalize(form, old) for old in olds for form in ("NFC", "NFD")}
    pattern = re.compile("|".join(map(_whole_words, sorted(forms, key=len, reverse=True))))
    document = entry.document
    start, end = (
        document.span(entry.rows) if entry.rows else (document.body_start, len(document.text))
    )
    body = pattern.sub(lambda match: new(match[0]), document.text[start:end])
    text = document.text[:start] + body + document.text[end:]
    description = entry.meta.get("description", "")
    if pattern.search(description):
        changed = pattern.sub(lambda match: new(match[0]), description)
        text = frontmatter.with_keys(text, {"description": changed})
    if text == document.text and any(MASK in old for old in olds):
        raise Refusal(f"Those words of {entry.id} hold a secret. Redact it first.")
    if text == document.text:
        raise Refusal(f"{entry.id} no longer has those words.")
    draft.write(entry.path, text)


def redact_file(draft: Draft, intent: intents.Redact) -> str:
    if others := redact_everywhere(draft, intent.path):
        names = clip(", ".join(map(draft.places.name_of, others)), 200)
        draft.note(f"The same secret stands in {names}, and is redacted there too.")
    draft.note("The undo history keeps the secret until it is purged (`history --purge`).")
    return f"Redact {draft.places.name_of(intent.path)}"
