"""An entry's context in words, to show beside the entry."""

from collections.abc import Iterable

from memtriage.markdown.plain import clip, plain
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

LABEL_WIDTH = 120


def context_labels(entry: Entry) -> list[str]:
    """Its headings, lead-ins and parent items, the outermost first."""
    labels = [plain(entry.document.mask(label)) for label in entry.context.labels]
    # The text just below a file's title is named after that title.
    return labels[:-1] if labels and labels[-1] == entry.title else labels


def paths_text(entry: Entry) -> str:
    paths = entry.context.paths
    return f"paths: {', '.join(paths)}" if paths else ""


def context_text(entry: Entry) -> str:
    """Such as "under Deploys › Never do these; paths: infra/**". Empty if it has no context."""
    above = " › ".join(clip(label, LABEL_WIDTH) for label in context_labels(entry))
    return "; ".join(filter(None, (above and f"under {above}", paths_text(entry))))


def context_json(entry: Entry) -> dict[str, list[str]]:
    return {"under": context_labels(entry), "paths": list(entry.context.paths)}


def entries_with_context(memory: Memory, names: Iterable[str]) -> list[Entry]:
    entries = filter(None, map(memory.by_id.get, names))
    return [entry for entry in entries if context_text(entry)]
