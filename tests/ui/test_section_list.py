"""Slimming an instruction file in the app."""

from changes.test_slim_instructions import LONG
from driving import driving


async def test_the_user_picks_places_and_sees_the_sizes_before_the_change(shop):
    shop.files({"CLAUDE.md": LONG, "web/app.tsx": ""})
    async with driving(shop, size=(80, 24)) as app:
        await app.press("S", "4")
        assert "Choose the sections to move out" in app.screen
        await app.press("j", "m", "5", "j", "j", "m", "1", "j", "m", "2")
        await app.type("**\n")
        assert "matches every file" in app.screen
        await app.press("backspace", "backspace")
        await app.type("web/**\n")
        assert "→ rule for web/**" in app.screen
        await app.press("enter")
        assert "CLAUDE.md had 288 lines" in app.text
        assert (shop.project / "CLAUDE.md").read_text() == LONG
        await app.press("enter")
    text = (shop.project / "CLAUDE.md").read_text()
    assert "금요일" in text and "Table 7" not in text
    assert "Table 7" in (shop.project / "memory-bank/systemPatterns.md").read_text()
    assert "Components" in (shop.project / ".claude/rules/web.md").read_text()


async def test_leaving_the_list_changes_nothing(shop):
    shop.files({"CLAUDE.md": LONG})
    before = shop.tree()
    async with driving(shop) as app:
        await app.press("S", "4", "m", "3", "escape")
        assert "Throw away your choices?" in app.screen
        await app.press("y")
        assert app.app.screen is app.main
    assert shop.tree() == before


async def test_leaving_the_diff_leads_back_to_the_choices(shop):
    shop.files({"CLAUDE.md": LONG})
    async with driving(shop) as app:
        await app.press("S", "4", "j", "m", "5", "enter", "escape", "escape", "enter")
        assert "→ systemPatterns" in app.screen
        await app.press("enter", "enter")
    assert "Table 7" in (shop.project / "memory-bank/systemPatterns.md").read_text()


async def test_a_resumed_pair_review_keeps_the_chosen_sections(store, home):
    store.files({"CLAUDE.md": LONG, "web/app.tsx": ""})
    async with driving(store) as app:
        await app.press("T", "A", "enter", "B", "enter")
        await app.press("a", "l", "j", "m", "5", "G", "m", "2")
        await app.type("web/**\n")
        await app.press("enter")
    async with driving(store) as app:
        await app.press("T", "enter")
        await app.press("f", "enter", "enter")
    [report] = home.glob("memory-review-*.md")
    assert "” goes into .claude/rules/web.md." in report.read_text().partition("## Agreed")[2]
    assert "Table 7" in (store.project / "memory-bank/systemPatterns.md").read_text()
    assert "Components" in (store.project / ".claude/rules/web.md").read_text()


async def test_the_findings_fix_opens_the_list(store):
    store.files({"CLAUDE.md": LONG})
    async with driving(store) as app:
        await app.press("6", "f")
        assert "It asks: Which sections go where?" in app.screen
        await app.press("a")
        assert "Choose the sections to move out" in app.screen


async def test_without_an_index_only_the_long_file_is_offered(store):
    store.files({"CLAUDE.md": LONG})
    async with driving(store) as app:
        await app.press("S")
        assert "Slim a long file" in app.screen and "To 50 lines" not in app.screen
        await app.press("enter")
        assert "Choose the sections to move out" in app.screen


async def test_on_a_section_of_a_long_file_that_file_is_chosen_first(shop):
    shop.files({"CLAUDE.md": LONG})
    async with driving(shop) as app:
        await app.press("5", "S", "enter")
        assert "Choose the sections to move out" in app.screen
