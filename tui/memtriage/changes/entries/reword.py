"""Fixes that change an entry's own words."""

import re
from collections.abc import Callable
from datetime import date
from unicodedata import normalize

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import splice
from memtriage.files.document import Document
from memtriage.files.line_dates import day_named, days_written
from memtriage.markdown import frontmatter
from memtriage.markdown.blocks import BULLET, Block, walk
from memtriage.markdown.code import code_spans, without_code
from memtriage.memory.citations import cited_paths
from memtriage.memory.entry import Entry, Kind
from memtriage.secrets import MASK

_Offsets = tuple[int, int]
_Finder = Callable[[str, re.Pattern[str]], list[_Offsets]]

_LABELS = {"reason": "Why", "alternative": "Instead"}
# "./src/a.ts" is "src/a.ts"; "web/src/a.ts" and "src/a.ts.map" are other files.
_WORD_START = r"(?:(?<![A-Za-z0-9_/-])|(?<=(?<![\w./])\./))"
_WORD_END = r"(?![A-Za-z0-9_]|(?<=[a-z0-9])[.-][a-z0-9])"
_ITEM = re.compile(rf"\s*{BULLET} +")


def typed(text: str, what: str) -> str:
    """One line from the user, fit to be saved."""
    if not text.strip():
        raise Refusal(f"{what} is empty.")
    return " ".join(text.split())


def add_lines(draft: Draft, entry: Entry, paragraphs: list[str]) -> None:
    """Write more at the end of an entry, in a way that keeps it one entry."""
    document = entry.document
    rows = entry.rows or range(document.body_row, len(document.lines))
    blocks = [block for block in walk(document.blocks) if block.rows.start in rows]
    is_one_item = entry.is_part and blocks and blocks[0].rows.stop >= rows.stop
    item = _ITEM.match(entry.source) if is_one_item else None
    is_one_paragraph = [b.kind for b in blocks] in (["paragraph"], ["item", "paragraph"])
    if entry.kind is Kind.ALWAYS and is_one_paragraph:
        last = range(rows.stop - 1, rows.stop)
        words = " ".join([document.slice(last).rstrip(), *" ".join(paragraphs).split()])
        draft.write(entry.path, document.spliced(last, words + "\n"))
        return
    row = rows.stop
    if blocks and blocks[-1].is_unclosed:
        row = blocks[-1].rows.stop
        closing = _closing_line(document, blocks[-1])
        document = Document(
            document.path, splice.replaced(document, range(row, row), f"{closing}\n")
        )
        row += 1
    if item:
        lines = "\n".join(paragraphs).split("\n")
        indented = "\n".join(" " * len(item[0].expandtabs(4)) + line for line in lines)
        # Directly below a nested item or a table, a line would become a part of that.
        text = splice.with_lines(document, row, indented if is_one_paragraph else f"\n{indented}")
    else:
        text = splice.with_block(document, row, "\n\n".join(paragraphs))
    draft.write(entry.path, text)


def _closing_line(document: Document, block: Block) -> str:
    """What ends an open fence or comment, inside the items and quotes that hold it."""
    margin = document.slice(block.rows).partition(block.fence or "<!--")[0]
    return re.sub(r"[^>\t]", " ", margin) + (block.fence or "-->")


def scope(draft: Draft, intent: intents.AddConditions) -> str:
    entry = draft.memory.entry(intent.id)
    lines = [f"**Applies when:** {typed(intent.when, 'When it applies')}"]
    if intent.unless.strip():
        lines.append(f"**Does not apply when:** {typed(intent.unless, 'The exception')}")
    add_lines(draft, entry, lines)
    return f"Say when {entry.id} applies"


def complete(draft: Draft, intent: intents.AddMissingPart) -> str:
    entry, text = draft.memory.entry(intent.id), typed(intent.text, f"The {intent.gap}")
    if intent.gap == "description":
        draft.set_keys(entry.path, {"description": text})
    else:
        add_lines(draft, entry, [f"**{_LABELS[intent.gap]}:** {text}"])
    return f"Add the {intent.gap} to {entry.id}"


def date_values(draft: Draft, intent: intents.DateValues) -> str:
    entry = draft.memory.entry(intent.id)
    document, pattern = entry.document, _pattern(intent.sentences)
    spans = _in_body(entry, pattern, _in_prose)
    rows = {document.row_at(start) for start, _ in spans}
    if _in_prose(entry.meta.get("description", ""), pattern):
        rows.add(_description_row(document))
    if intent.day:
        days = dict.fromkeys(rows, _valid_day(intent.day))
    else:
        days = {row: day for row, day in days_written(document, rows).items() if day}
    if rows - days.keys():
        message = (
            f"Neither git nor the file tells when line {min(rows - days.keys()) + 1} of "
            f"{draft.places.name_of(entry.path)} was written. Give the day as YYYY-MM-DD."
        )
        named = day_named("\n".join(intent.sentences), entry.body, entry.description)
        message += f" Its text names {named}." if named else ""
        raise _day_question(message, named)
    headers = _date_tables_once(entry, days)

    def dated(sentence: str, row: int) -> str:
        if row not in days:
            return sentence
        # A lead-in must still end in its colon, and a line in bold in its asterisks.
        is_bold_line = sentence.startswith("**") and sentence.count("**") == 2
        end = len(sentence.rstrip(".。|:：* " if is_bold_line else ".。|:： "))
        return f"{sentence[:end]} (as of {days[row]}){sentence[end:]}"

    _replace(draft, entry, (*intent.sentences, *headers), dated, _in_prose)
    return f"Date the values in {entry.id}"


def _date_tables_once(entry: Entry, days: dict[int, str]) -> list[str]:
    """Move a day that a table's rows share to its header row, and return those headers."""
    document, headers = entry.document, []
    for table in (block for block in walk(document.blocks) if block.kind == "table"):
        top, rows = table.rows.start, [row for row in table.rows if row in days]
        header = document.lines[top].strip().removeprefix("\ufeff")
        is_own = not entry.rows or top in entry.rows
        is_one_day = len(rows) > 1 and len({days[row] for row in rows}) == 1
        if is_own and is_one_day and "(as of " not in header:
            day = days[rows[0]]
            for row in rows:
                del days[row]
            days[top] = day
            headers.append(header)
    return headers


def _day_question(message: str, suggestion: str) -> intents.Question:
    return intents.Question(message, "day", [], "--day YYYY-MM-DD", suggestion)


def _valid_day(text: str) -> str:
    """A mistyped day is asked for again."""
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        raise _day_question("The day must be a date in the form YYYY-MM-DD.", text) from None
    if day > date.today():
        raise _day_question(f"{day} is in the future.", text)
    return str(day)


def _description_row(document: Document) -> int:
    header = enumerate(document.lines[: document.body_row])
    return next((row for row, line in header if line.lstrip().startswith("description")), 0)


def reword(draft: Draft, intent: intents.Reword) -> str:
    entry, new = draft.memory.entry(intent.id), typed(intent.new, "The new text")
    is_path = normalize("NFC", intent.old) in cited_paths(entry)
    _replace(draft, entry, (intent.old,), lambda *_: new, _as_path if is_path else _in_prose)
    return f"Reword {entry.id}"


def _whole_words(old: str) -> str:
    if " " in old:  # The quotation of a long sentence may begin or end within a word.
        return rf"[A-Za-z0-9]{{0,30}}{re.escape(old)}[A-Za-z0-9]{{0,30}}"
    return _WORD_START + re.escape(old) + _WORD_END


def _pattern(olds: tuple[str, ...]) -> re.Pattern[str]:
    forms = {normalize(form, old) for old in olds for form in ("NFC", "NFD")}
    return re.compile("|".join(map(_whole_words, sorted(forms, key=len, reverse=True))))


def _in_prose(text: str, pattern: re.Pattern[str]) -> list[_Offsets]:
    """Matches that code only quotes are left out. One that reaches into code takes all of that."""
    code, found = code_spans(text), []
    for match in pattern.finditer(text):
        start, end = match.span()
        touched = [span for span in code if span.start < end and start < span.end]
        is_quoted = any(span.start < start and end < span.end for span in touched)
        if not is_quoted and not any(span.is_block for span in touched):
            edges = [start, end, *(edge for span in touched for edge in (span.start, span.end))]
            found.append((min(edges), max(edges)))
    return found


def _as_path(text: str, pattern: re.Pattern[str]) -> list[_Offsets]:
    """A path is mended in code spans too, but in a block of code only if it is nowhere else."""
    outside_blocks = [match.span() for match in pattern.finditer(without_code(text, inline=False))]
    return outside_blocks or [match.span() for match in pattern.finditer(text)]


def _in_body(entry: Entry, pattern: re.Pattern[str], find: _Finder) -> list[_Offsets]:
    document = entry.document
    start, end = (
        document.span(entry.rows) if entry.rows else (document.body_start, len(document.text))
    )
    return [
        (start + first, start + last) for first, last in find(document.text[start:end], pattern)
    ]


def _replace(
    draft: Draft, entry: Entry, olds: tuple[str, ...], new: Callable[[str, int], str], find: _Finder
) -> None:
    """`new` is given the words that were found, and their row."""
    document, pattern = entry.document, _pattern(olds)
    edits = [
        ((start, end), new(document.text[start:end], document.row_at(start)))
        for start, end in _in_body(entry, pattern, find)
    ]
    text = splice.with_spans(document.text, edits)
    description, row = entry.meta.get("description", ""), _description_row(document)
    if spans := find(description, pattern):
        edits = [(span, new(description[slice(*span)], row)) for span in spans]
        text = frontmatter.with_keys(text, {"description": splice.with_spans(description, edits)})
    if text == document.text and any(MASK in old for old in olds):
        raise Refusal(f"Those words of {entry.id} hold a secret. Redact it first.")
    if text == document.text and pattern.search(entry.body):
        raise Refusal(f"{entry.id} has those words only in code, which is left as it is.")
    if text == document.text:
        raise Refusal(f"{entry.id} no longer has those words.")
    draft.write(entry.path, text)
    draft.reworded.setdefault(entry.path, entry)
