"""After any move or drop in generated Markdown, each block has the context that it had."""

from dataclasses import replace

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from changes.markdown_strategies import TOKEN, markdown_texts, token_places
from memtriage.changes.planner import outcome
from memtriage.intents import Drop, MoveTo
from memtriage.markdown.blocks import parse, walk
from memtriage.markdown.context import is_caption
from memtriage.memory.entry import Tier


def tokens_in(labels):
    return TOKEN.findall(" ".join(labels))


def places_in(memory):
    """Each token with the file, the kind and the context of every place where it stands."""
    found = {}
    for path, document in memory.documents.items():
        for token, places in token_places(document.text).items() if path.suffix == ".md" else ():
            found.setdefault(token, []).extend((path, *place) for place in places)
    return found


def empty_introductions(document):
    """The headings and captions, apart from a title, that nothing stands under."""
    blocks = document.blocks
    return {
        block.text
        for block, below in zip(blocks, [*blocks[1:], None], strict=False)
        if block.level > 1 or (block.kind == "paragraph" and is_caption(block))
        if below is None or 0 < below.level <= (block.level or 6)
    }


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(markdown_texts(), st.data())
def test_each_block_keeps_its_context(store, text, data):
    homes = [
        store.project / ".claude/rules/team.md",
        store.project / "memory-bank/progress.md",
        store.folder / "MEMORY.md",
        store.folder / "notes.md",
    ]
    home = data.draw(st.sampled_from(homes))
    newline = data.draw(st.sampled_from(["\n", "\r\n"]))
    title = "# Memory\n\n" if home.stem in ("MEMORY", "progress") else ""
    before = store.memory().after({home: (title + text).replace("\n", newline)})
    before = replace(before, rule_files=frozenset(homes[:1]))
    assume(before.entries)
    entry = data.draw(st.sampled_from(before.entries))
    tier = data.draw(st.sampled_from([None, *(tier for tier in Tier if tier is not entry.tier)]))
    intent = MoveTo((entry.id,), tier, share=True) if tier else Drop((entry.id,))
    after = outcome(before, intent)

    now = places_in(after)
    for token, [(_, kind, labels)] in places_in(before).items():
        own = [place[1:] for place in now.get(token, ()) if place[1] == kind]
        wanted = tokens_in(labels)
        # A text without a heading gets one that is made of its own words.
        is_kept = any(tokens_in(found)[-len(wanted) :] == wanted or not wanted for _, found in own)
        may_go = not tier and (token in entry.source or token in tokens_in(entry.context.labels))
        assert is_kept or (may_go and not own), token
        for path, found_kind, found in now.get(token, ()):
            if path == home and found_kind == kind and path != after.places.index:
                assert tokens_in(found) == wanted, token
    for path, document in after.documents.items():
        was_empty = empty_introductions(before.documents[home]) if path == home else set()
        assert path.suffix != ".md" or empty_introductions(document) <= was_empty
    if after.always_rows and entry.is_part:
        line = after.index.slice(after.always_rows)
        assert set(tokens_in(entry.context.labels)) <= set(TOKEN.findall(line))
        assert line.count("`") % 2 == 0


def with_pointers(text, data):
    """The text with links in some of its items, and the tokens that now name memos."""
    lines, names = text.split("\n"), []
    for block in walk(parse(text)):
        if block.kind == "item" and data.draw(st.booleans()):
            [name] = TOKEN.findall(lines[block.rows.start])
            lines[block.rows.start] += f" [more]({name.upper()}.md)"
            names.append(name)
    return "\n".join(lines), names


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(markdown_texts(), st.data())
def test_an_index_with_pointers_keeps_its_contexts(store, text, data):
    text, names = with_pointers(text, data)
    assume(names)
    index = store.folder / "MEMORY.md"
    memos = {store.folder / f"{name.upper()}.md": "Flush the cache.\n" for name in names}
    before = store.memory().after({index: f"# Memory\n\n{text}", **memos})
    entry = data.draw(st.sampled_from(before.entries))
    tier = data.draw(st.sampled_from([None, Tier.ARCHIVE, Tier.STRUCTURED]))
    after = outcome(before, MoveTo((entry.id,), tier, share=True) if tier else Drop((entry.id,)))

    was, now = token_places(before.index.text), token_places(after.index.text)
    # A plain paragraph above pointers is an entry of its own, which the user may take away.
    blocks = before.index.blocks
    plain = tokens_in(b.text for b in blocks if b.kind == "paragraph" and not is_caption(b))
    for token, places in now.items():
        found, wanted = (tokens_in(each[0].labels) for each in (places, was[token]))
        assert [t for t in found if t not in plain] == [t for t in wanted if t not in plain], token
        assert places[0].kind == was[token][0].kind, token
    assert empty_introductions(after.index) <= empty_introductions(before.index)
    if not entry.is_part:
        [name] = TOKEN.findall(entry.path.stem.lower())
        assert was.keys() - now.keys() <= {name, *tokens_in(was[name][0].labels)}
