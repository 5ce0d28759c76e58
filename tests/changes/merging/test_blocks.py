import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from changes.markdown_strategies import markdown_texts, procedures, token_places
from memtriage.changes.merging.blocks import merged
from memtriage.markdown.blocks import parse, walk

STEPS = "Release:\n\n1. Tag\n2. Build\n3. Deploy"


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        (
            "Nie löschen:\n- Rechnungen\n\nDarf weg:\n- Vorschau",
            "Darf weg:\n* Logs\n\nNie löschen:\n* Rechnungen\n* Verträge",
            "Nie löschen:\n- Rechnungen\n- Verträge\n\nDarf weg:\n- Vorschau\n- Logs",
        ),
        (
            "## 検証\n\n- 先に保存する。",
            "## 本番\n\n- 先に保存する。",
            "## 検証\n\n- 先に保存する。\n\n## 本番\n\n- 先に保存する。",
        ),
        ("## Staging\n\nA.", "### Live\n\nA.", "## Staging\n\nA.\n\n## Live\n\nA."),
        ("A.\n\n## Staging\n\nB.", "C.", "A.\n\nC.\n\n## Staging\n\nB."),
        (
            "## Tag\nA.\n## Deploy\nC.",
            "## Back up\nB.\n## Deploy\nC.\n## Tag\nD.",
            "## Tag\nA.\n\nD.\n\n## Back up\nB.\n\n## Deploy\nC.",
        ),
        ("**Go**\n\nC.", "**Save**\n\nB.\n\n**Go**\n\nC.", "**Save**\n\nB.\n\n**Go**\n\nC."),
        ("Never:\n- drop", "- vacuum", "Never:\n- drop\n\n---\n\n- vacuum"),
        ("**Never**\n\nDrop it.", "Vacuum it.", "Vacuum it.\n\n**Never**\n\nDrop it."),
        (
            "- Live\n  - read\n- Test\n  - write",
            "- Live\n  - back up",
            "- Live\n  - read\n  - back up\n- Test\n  - write",
        ),
        (
            STEPS,
            "Release:\n\n1. Build\n2. Back up\n   ```\n   dump\n   ```\n3. Deploy",
            "Release:\n\n1. Tag\n2. Build\n3. Back up\n   ```\n   dump\n   ```\n4. Deploy",
        ),
        (STEPS, "Release:\n\n1. Tag\n2. Deploy", STEPS),
        ("Run:\n```\nmake", "Then wait.", "Run:\n```\nmake\n```\n\nThen wait."),
        ("Wait. Then go.", "Wait.", "Wait. Then go."),
        (
            "Back up the app.",
            "Back up the app.config.",
            "Back up the app.\n\nBack up the app.config.",
        ),
        ("Skip `**/a/**`.", "Skip `/a/`.", "Skip `**/a/**`.\n\nSkip `/a/`."),
    ],
)
def test_each_block_lands_under_its_own_context(ours, theirs, result):
    assert merged(ours, theirs) == result


@pytest.mark.parametrize("steps", ["1. Build\n2. Tag", "1. Tag\n2. Sign\n3. Deploy", "1. Call Kim"])
def test_procedures_that_do_not_align_both_stay_whole(steps):
    assert merged(STEPS, f"Release:\n\n{steps}") == f"{STEPS}\n\nRelease:\n\n{steps}"


def assert_both_survive(ours, theirs):
    result = merged(ours, theirs)
    places, before = token_places(result), (token_places(ours), token_places(theirs))
    for side in before:
        for token, (place,) in side.items():
            assert place in places.get(token, ()), result
    for token, found in places.items():
        assert set(found) <= {side[token][0] for side in before if token in side}, result
    assert code_in(result) == code_in(ours) | code_in(theirs)
    for text in (ours, theirs):
        for steps in procedures(text):
            assert any(is_within(steps, each) for each in procedures(result)), result


def code_in(text):
    return {(b.text, b.is_unclosed) for b in walk(parse(text)) if b.kind == "code"}


def is_within(steps, procedure):
    rest = iter(procedure)
    return all(step in rest for step in steps)


@st.composite
def versions(draw, text):
    """The text without some of its blocks, at any depth."""
    blocks = [b for b in parse(text) if b.kind != "item"]
    blocks += [b for b in walk(parse(text)) if b.kind == "item" and b.list_row != b.rows.start]
    gone = draw(st.lists(st.sampled_from(blocks), max_size=4)) if blocks else []
    rows = {row for block in gone for row in block.rows}
    return "\n".join(line for row, line in enumerate(text.split("\n")) if row not in rows)


@settings(max_examples=60, deadline=None)
@given(markdown_texts("a"), markdown_texts("b"))
def test_two_different_texts_keep_their_blocks_and_contexts(ours, theirs):
    assert_both_survive(ours, theirs)


@settings(max_examples=60, deadline=None)
@given(markdown_texts(), st.data())
def test_two_versions_of_a_text_keep_their_blocks_and_contexts(text, data):
    assert_both_survive(data.draw(versions(text)), data.draw(versions(text)))
    assert merged(text, text) == text
