"""After a split, a slim or a rewording, each block is what it was, under what it stood under."""

from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from changes.markdown_strategies import TOKEN, markdown_texts, procedures, token_places
from memtriage.base.errors import Refusal
from memtriage.changes.planner import outcome
from memtriage.intents import AddConditions, AddMissingPart, DateValues, Slim, Split
from memtriage.markdown.blocks import parse, walk

generated = settings(
    max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def tokens_of(labels):
    return [token for label in labels for token in TOKEN.findall(label)]


def codes(texts):
    return sorted(b.text for text in texts for b in walk(parse(text)) if b.kind == "code")


def bodies(memory):
    return {path: d.text[d.body_start :] for path, d in memory.documents.items()}


def assert_kept(before, texts):
    found = {}
    for text in texts:
        for token, places in token_places(text).items():
            found.setdefault(token, []).extend((p.kind, tokens_of(p.labels)) for p in places)
    for token, [place] in token_places(before).items():
        assert (place.kind, tokens_of(place.labels)) in found.get(token, []), token
    assert codes(texts) == codes([before])
    kept = [tokens_of(steps) for text in texts for steps in procedures(text)]
    assert all(tokens_of(steps) in kept for steps in procedures(before))
    for text in texts:
        blocks = parse(text)
        levels = [block.level or 7 for block in blocks] + [0]
        assert all(b.level < levels[n + 1] for n, b in enumerate(blocks) if b.level > 1), text


@generated
@given(text=markdown_texts(most_sections=4), name=st.sampled_from(["notes.md", "odds.md"]))
def test_split(store, text, name):
    index = store.folder / "MEMORY.md"
    memory = store.memory().after({store.folder / name: text, index: f"- [Odds]({name})\n"})
    try:
        after = bodies(outcome(memory, Split(name)))
    except Refusal as refusal:
        assert "no two sections" in str(refusal) or "stay together" in str(refusal)
        return
    del after[index]
    assert_kept(text, after.values())


@generated
@given(text=markdown_texts(most_sections=4))
def test_slim(store, text):
    index, text = store.folder / "MEMORY.md", f"# Memory\n\n{text}"
    assert_kept(text, bodies(outcome(store.memory().after({index: text}), Slim())).values())


@generated
@given(text=markdown_texts(), data=st.data())
def test_rewording(store, text, data):
    path = store.project / "CLAUDE.md"
    memory = store.files({"CLAUDE.md": text}).memory()
    entry = data.draw(st.sampled_from(memory.entries_of(memory.documents[path])))
    paragraphs = [b.text for b in walk(parse(entry.source)) if b.kind == "paragraph"]
    fixes = [
        AddConditions(entry.id, "on Fridays"),
        AddMissingPart(entry.id, "reason", "It is slow."),
    ]
    fixes += [DateValues(entry.id, (each,), "2025-02-03") for each in paragraphs]
    intent = data.draw(st.sampled_from(fixes))
    intent = replace(intent, share=True) if hasattr(intent, "share") else intent
    after = outcome(memory, intent).documents[path].text
    assert after != text
    assert_kept(text, [after])


@generated
@given(text=markdown_texts(most_sections=4), to=st.sampled_from([None, 8]), data=st.data())
def test_slim_among_pointers(store, text, to, data):
    lines, files = f"# Memory\n\n{text}".split("\n"), {}
    for block in walk(parse("\n".join(lines))):
        if block.kind == "item" and data.draw(st.booleans()):
            name = f"m{block.rows.start}.md"
            lines[block.rows.start] += f" [More]({name})"
            files[store.folder / name] = "A fact.\n"
    text = "\n".join(lines)
    memory = store.memory().after(files | {store.folder / "MEMORY.md": text})
    assert_kept(text, bodies(outcome(memory, Slim(to))).values())
