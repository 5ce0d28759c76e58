"""The list that the app opens with when something else has changed the memos."""

import pytest

from driving import driving
from support import memo

TITLE = "Since you last looked"


@pytest.fixture
def changed(store, run):
    store.memos({"a.md": memo("Use pnpm."), "b.md": memo("Deploy on Mondays.")})
    run("list")
    (store.folder / "a.md").unlink()
    (store.folder / "b.md").write_text(memo("Deploy on Fridays."))
    (store.folder / "c.md").write_text(memo("Write tests [bold]first."))
    return store


async def opened(app):
    await app.until(lambda: TITLE in app.screen)
    await app.settle()


async def test_nothing_shows_on_a_first_opening(shop):
    async with driving(shop) as app:
        await app.press("V")
        assert "No memo has been added" in app.told


async def test_one_key_each_and_the_rest_waits(changed):
    async with driving(changed) as app:
        await opened(app)
        assert "Deleted: a a.md" in app.text and "Use pnpm." in app.text
        await app.press("b")
        assert (changed.folder / "a.md").exists()
        assert "-Deploy on Mondays. +Deploy on Fridays." in app.text
        await app.press("a", "u")
        assert "Changed: b b.md" in app.text
        await app.press("enter", "escape")
        assert "1 change to look at" in app.told
    async with driving(changed) as app:
        await opened(app)
        assert "1 of 1" in app.screen and "[bold]first" in app.text


async def test_enter_does_not_let_a_deleted_memo_go(changed, run):
    async with driving(changed) as app:
        await opened(app)
        await app.press("enter", "enter", "enter")
    assert "a.md has been deleted" in run("check").out


async def test_keep_all(changed, run):
    async with driving(changed) as app:
        await opened(app)
        await app.press("A", "V")
        assert "No memo has been added" in app.told
    assert "has been deleted" not in run("check").out


async def test_leaving_the_four_questions_decides_nothing(changed):
    async with driving(changed) as app:
        await opened(app)
        await app.press("s", "p")
        assert TITLE not in app.screen
        await app.press("escape")
        assert "Changed: b b.md" in app.text


@pytest.mark.parametrize(("action", "is_shown"), [("add", False), ("review", True)])
async def test_it_comes_before_the_review_but_not_the_form(changed, action, is_shown):
    async with driving(changed, first_action=action) as app:
        assert (TITLE in app.screen) is is_shown


async def test_the_review_restores_a_deleted_memo_but_not_on_enter(shop, run):
    text = shop.read("pnpm.md")
    run("list")
    (shop.folder / "pnpm.md").unlink()
    (shop.folder / "MEMORY.md").write_text("- [CDN](cdn.md)\n- [우편번호](postcodes.md)\n")
    for key, is_restored in (("enter", False), ("a", True)):
        async with driving(shop) as app:
            await opened(app)
            await app.press("escape", "R", key)
        assert (shop.folder / "pnpm.md").exists() is is_restored
    assert shop.read("pnpm.md") == text
    assert "my own hook, edited by hand" in shop.read("MEMORY.md")


async def test_a_change_is_named_by_its_title_also_after_a_deletion(store, run):
    index = "- [배포 요일](a.md)\n- [Package manager](b.md)\n"
    store.memos({"MEMORY.md": index, "a.md": memo("Mondays."), "b.md": memo("Use pnpm.")})
    run("list")
    (store.folder / "a.md").unlink()
    (store.folder / "b.md").write_text(memo("Use bun."))
    async with driving(store) as app:
        await opened(app)
        assert "Deleted: 배포 요일 a.md" in app.text
        await app.press("s")
        assert "Changed: Package manager b.md" in app.text
