"""What a screen must show without scrolling, whole and only once."""

import pytest

from driving import driving
from memtriage.app.demo import demo_workspace
from memtriage.base.config import config_folder
from memtriage.ui.render.command_keys import with_keys
from support import memo, write

SMALL = (80, 24)


async def test_a_field_is_drawn_anew_when_its_width_changes(shop):
    why = "x " * 90  # Each width wraps it differently.
    shop.memos({"a.md": memo(f"Never run `make clean`, use `make tidy`.\n\n**Why:** {why}")})
    async with driving(shop, size=(160, 48)) as app:
        await app.go_to("a.md")
        await app.press("h", "E")
        form = app.app.screen
        before, field = form.rule, form.inputs["reason"]
        for _ in range(3):
            await app.press("ctrl+l")
            drawn = field.render_lines(field.size.region)
            rows = field.wrapped_document.get_sections(0)
            assert [row.text.strip() for row in drawn] == [row.strip() for row in rows]
        assert form.rule == before


async def test_the_text_that_a_merge_adds_is_in_sight(tmp_path):
    async with driving(demo_workspace(tmp_path / "demo"), size=SMALL) as app:
        await app.go_to("quote-env-values.md")
        await app.press("f")
        assert "+Quote string values" in app.screen
        assert "below it 3 other fixes" in app.screen
        await app.press(*["pagedown"] * 3)
        assert "4 Archive" in app.screen


async def test_a_long_change_gets_the_rows_that_the_question_leaves(shop):
    shop.memos({"a.md": memo("".join(f"See [note {n}](gone.md).\n" for n in range(40)))})
    async with driving(shop, size=(160, 48), first_action="review") as app:
        change, question = (app.app.screen.query_one(name) for name in ("#change", "#question"))
        assert change.size.height > question.size.height
        assert change.region.bottom == app.app.screen.query_one("#hints").region.y


async def test_a_conflict_shows_each_sentence_once(shop):
    rule = "rebase feature branches before a `release` is tagged."
    shop.memos({"a.md": memo(f"Always {rule}", "A"), "b.md": memo(f"Never {rule}", "B")})
    async with driving(shop, size=(200, 48)) as app:
        await app.press("R")
        assert "conflict" in app.text
        assert app.text.count("≠") == app.text.count("is tagged") == 2
        await app.press("escape", "6")
        assert app.text.count("≠") == app.text.count("is tagged") == 2


async def test_a_card_names_its_memo_above_the_evidence(shop):
    links = "".join(f"See [note {n}](gone.md).\n" for n in range(40))
    shop.memos({"long-notes.md": memo(links)})
    async with driving(shop, size=SMALL, first_action="review") as app:
        assert "long-notes.md · on-demand" in app.screen


async def test_the_bookkeeping_is_not_cut_off(shop):
    name = "a-memo-whose-name-is-long-enough-to-fill-the-row.md"
    shop.memos({name: memo("Tag the release.")})
    async with driving(shop, size=SMALL) as app:
        await app.go_to(name)
        await app.press("m", "4")
        assert f"→ .archive/{name}" in app.text


async def test_the_budget_wraps_a_path_between_its_words(shop):
    words = ["accessibility", "internationalisation", "administration", "troubleshooting"]
    shop.files({f".claude/rules/{'/'.join(words)}.md": "Label each field.\n"})
    async with driving(shop, size=SMALL) as app:
        await app.press("dollar_sign")
        assert all(word in app.screen for word in words)


async def test_a_narrow_form_names_all_its_keys(shop):
    async with driving(shop, size=SMALL) as app:
        await app.press("n")
        await app.type("Use pnpm add")
        await app.until(lambda: "it happened again" in app.screen)
        assert all(f"{key} {label}" in app.screen for key, label in app.app.screen.hints())
        assert "ctrl+l from the conversation" in app.screen


async def test_the_text_editor_says_what_escape_does(store):
    store.memos(dict.fromkeys(["a.md", "b.md"], memo("Resize photos before uploading them.")))
    async with driving(store, size=SMALL) as app:
        await app.press("c", "enter", "down", "enter", "e")
        assert "esc back, keeping the edit" in app.screen
        await app.press("down", "end", "O", "K", "escape")
        assert "them.OK" in app.screen


async def test_the_hook_queue_speaks_of_keys_and_in_words(shop):
    write(config_folder(), {"config.toml": '[keys]\nrule = "f5"\n'})
    shop.memos({"a.md": memo("Think of the reader of a changelog.", repeats=2)})
    async with driving(shop) as app:
        await app.press("7")
        assert "happened twice" in app.screen
        assert "Ask a model with the key M, or write one with the key f5." in app.text


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        (
            "Gone. `memtriage hooks install a --scope team` puts it back.",
            "Gone. The key i puts it back.",
        ),
        ("The reader's text loses: `judge`.", "The reader's text loses: `judge`."),
    ],
)
def test_only_advice_is_reworded(note, shown):
    assert with_keys(note, {"install": ["i"], "read": ["M"]}) == shown
