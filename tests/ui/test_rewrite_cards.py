import pytest

from driving import driving
from second_round import SecondRound, rewriting, too_broad
from support import memo

BROAD = "Skip the linter.\n\n**Why:** it was slow once."
NARROW = BROAD.replace("linter.", "linter in drafts/.")


@pytest.fixture
def read(store):
    store.memos({"a.md": memo(BROAD, "When to lint")})
    round_ = SecondRound(store, {"a.md": too_broad("Skip the linter")})
    round_.answer(rewrites=rewriting("linter.", "linter in drafts/."))
    return store


async def test_enter_leaves_a_rewrite(read):
    async with driving(read, size=(80, 24), first_action="review") as app:
        assert "linter in drafts/." in app.screen
        await app.press("enter")
    assert read.memory().entry("a.md").body == BROAD


async def test_one_key_accepts_it(read):
    async with driving(read, first_action="review") as app:
        assert "invents: `drafts/`" in app.screen
        await app.press("a")
    assert read.memory().entry("a.md").body == NARROW


async def test_it_is_edited_from_the_card(read):
    async with driving(read, first_action="review") as app:
        await app.press("e", *["down"] * 6, "end", "space", "O", "K", "ctrl+s")
        assert read.memory().entry("a.md").body == BROAD
        await app.press("enter")
    assert read.memory().entry("a.md").body == NARROW.replace("drafts/.", "drafts/. OK")
