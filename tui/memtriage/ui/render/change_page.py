"""The page about one change that something else has made."""

from memtriage.app.since.change import Change, keys_of
from memtriage.changes.diff import diff
from memtriage.changes.plan import Plan, Write
from memtriage.claude.places import INDEX_NAME
from memtriage.files.document import Document
from memtriage.markdown import frontmatter
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.secrets import StoreSecrets, values_of
from memtriage.ui.render.parts import Parts
from memtriage.ui.styling.text import diff_lines, styled

_COLOURS = {"deleted": "error", "changed": "warning", "renamed": "warning", "added": "success"}
_PUTTING_BACK = {
    "deleted": "restores it",
    "changed": "brings back the earlier text",
    "renamed": "brings back the earlier name and text",
    "added": "deletes it",
}


def question_parts(memory: Memory, change: Change, *, can_put_back: bool) -> Parts:
    name = f"{change.old_name} → {change.name}" if change.kind == "renamed" else change.name
    kind = (f"{change.kind.capitalize()}: ", _COLOURS[change.kind])
    if change.name == INDEX_NAME:
        yield styled(kind, (name, "bold"))
    else:
        yield styled(kind, (_title(memory, change), "bold"), (f"  {name}", "muted"))
    enter = "leaves it for later" if change.is_deleted else "keeps it as it is now"
    putting_back = [("b", "key"), (f" {_PUTTING_BACK[change.kind]}.", "muted")]
    yield styled(
        ("Enter", "key"), (f" {enter}. ", "muted"), *(putting_back if can_put_back else ()), "\n"
    )


def _title(memory: Memory, change: Change) -> str:
    """A deleted memo gets the title that it had, from its last text and its pointer."""
    if entry := memory.by_id.get(change.name):
        return entry.title
    path, known = memory.places.memory / change.name, frozenset(_secrets(memory, change).values)
    label = next((link.label for link in Document(path, change.pointer).links), "")
    document = Document(path, change.after, known=known)
    return Entry(change.name, Tier.ON_DEMAND, Kind.MEMO, document, label=label).title


def _secrets(memory: Memory, change: Change) -> StoreSecrets:
    return memory.secrets.including(values_of(f"{change.before or ''}\n{change.after}"))


def diff_parts(memory: Memory, change: Change) -> Parts:
    secrets = _secrets(memory, change)
    before, after = (change.after, "") if change.is_deleted else (change.before or "", change.after)
    step = Write(memory.places.memory / change.name, _shown(before, after), _shown(after, before))
    lines = diff(Plan("", (step,)), memory.places, secrets.values).split("\n")[2:]
    if lines:
        yield from diff_lines("\n".join(lines))
    else:
        yield styled(("Its text is the same." if before else "It is empty.", "muted"))
    if change.pointer and change.kind != "changed":
        verb = "was" if change.is_deleted else "is"
        yield styled((f"\nIts line in {INDEX_NAME} {verb}:", "muted"))
        yield styled(secrets.mask(change.pointer))


def _shown(text: str, other: str) -> str:
    """The text, without its frontmatter unless that differs from the other version's."""
    body = text[frontmatter.header_end(text) :].lstrip("\r\n")
    return text if other and keys_of(text) != keys_of(other) else body
