"""Content that slimming leaves in the index, and the line that a move to the index writes."""

import pytest

from memtriage.app.workspace import Workspace, readings_of
from memtriage.intents import Slim
from memtriage.judge.reading import records
from memtriage.memory.entry import Kind, Tier
from support import memo

RULES = "- Sketch the change first\n- Wait for a reply\n- List the files\n- Say what it costs\n"
NOTES = "## Servers\n\n" + "".join(f"- Server {n} is in rack {n + 4}\n" for n in range(12))


def slimmed(store):
    Workspace.open(store.project).apply(Slim())
    return store.read("MEMORY.md")


@pytest.mark.parametrize(
    ("heading", "stays"),
    [("Top-priority rule", True), ("절대 규칙", True), ("最重要", True), ("Habits", False)],
)
def test_a_short_block_stays_under_a_heading_that_gives_it_priority(store, heading, stays):
    index = slimmed(store.memos({"MEMORY.md": f"# Memory\n\n## {heading}\n\n{RULES}\n{NOTES}"}))
    assert (RULES in index) is stays
    assert "- Server 9" not in index


def test_a_long_block_leaves_whatever_its_heading_says(store):
    store.memos({"MEMORY.md": "# Memory\n\n" + NOTES.replace("Servers", "Top priority")})
    assert "- Server 9" not in slimmed(store)


def test_a_short_block_stays_if_a_reading_places_it_in_the_index(store):
    store.memos({"MEMORY.md": f"# Memory\n\n## Habits\n\n{RULES}\n{NOTES}"})
    memory = store.memory()
    block = next(e for e in memory.entries if e.kind is Kind.BLOCK and "Sketch" in e.body)
    claim = records.Placement(block.body, "Every task needs it.", True, Tier.INDEX, "")
    record = records.entry_record(block, records.EntryReading(claim))
    readings_of(memory.places)._add("readings", record, 1000)
    assert RULES in slimmed(store)


def test_slimming_is_not_offered_where_pointers_would_take_more_lines(store, run):
    passage = "The notes in `helpers/` are\nwritten by the helpers,\nand are kept\nin git.\n"
    notes = {f"helpers/{name}.md": memo(f"About {name}.", name) for name in ("ant", "bee", "cow")}
    store.memos(notes | {"MEMORY.md": f"# Memory\n\n## Helpers\n\n{passage}"})
    assert run("check", "--only", "inline-content", "--json").json["findings"] == []
    assert passage in slimmed(store)


def test_the_context_of_a_pointer_leads_its_line_under_always(store, move):
    index = "# Memory\n\n## 運用\n\n### 配備\n\n- [金曜日](a.md) — 週末の障害\n- [b](b.md)\n"
    store.memos({"MEMORY.md": index, "a.md": memo("金曜日には配備しない。"), "b.md": memo("B.")})
    move("a.md", "index")
    line = "- 運用 › 配備: 金曜日には配備しない。 [金曜日](a.md) — 週末の障害\n"
    assert line in store.read("MEMORY.md")
    move("a.md", "on-demand")
    assert store.read("MEMORY.md") == index
