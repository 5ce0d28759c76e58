import pytest

from driving import driving
from memtriage.app.demo import demo_workspace
from memtriage.app.review.cards import cards, key_of
from memtriage.app.workspace import Workspace
from support import memo, write

STALE = memo("The suite currently has 412 tests, all passing.", "Suite size", type="project")


def waiting(store, seen=()):
    workspace = Workspace.open(store.project)
    return cards(workspace.memory, workspace.check(), None, seen).waiting


async def test_a_long_text_leaves_the_change_in_sight(shop):
    shop.memos({"long.md": memo("Ein Absatz.\n\n" * 40 + "See [it](gone.md).", "Lang")})
    async with driving(shop, size=(80, 24), first_action="review") as app:
        assert "-See [it](gone.md)." in app.screen
        before = shop.tree()
        await app.press("j", "k", "question_mark", "escape")
        assert "1 of" in app.screen
        assert shop.tree() == before


async def test_bookkeeping_is_folded_until_it_is_asked_for(shop):
    async with driving(shop, size=(80, 24)) as app:
        await app.press("n")
        await app.type("Pin it")
        await app.press("ctrl+s")
        assert "Bookkeeping: frontmatter of 1 file" in app.text
        assert "+name:" not in app.text
        await app.press("z")
        assert "+name:" in app.screen


async def test_a_card_shows_that_the_demos_answers_are_recorded(tmp_path):
    async with driving(demo_workspace(tmp_path / "demo"), size=(80, 24)) as app:
        await app.press("M", "y")
        await app.until(lambda: "The answers are recorded" in app.screen)
        await app.press("escape", "R")
        assert "Review" in app.screen
        assert "The answers are recorded" in app.screen.removesuffix(app.told)


async def test_a_move_to_the_bank_raises_no_card_about_its_other_files(shop):
    body = "# Architecture\n\n" + "The system consists of an API layer and a database. " * 12
    shop.memos({"architecture.md": memo(body, "Architecture overview", type="project")})
    async with driving(shop, first_action="review") as app:
        assert "Move it to structured" in app.text
        await app.press("a", "y", "enter")
        assert "bank lacks" not in app.text
        assert "The review is done" in app.screen + app.told.replace("done:", "done")
    assert "missing" in [card.about for card in waiting(shop)]


async def test_a_long_catch_all_file_is_offered_for_splitting(shop):
    sections = (f"## Thema {word}\n\n" + f"Zu {word}.\n" * 60 for word in "abcde")
    shop.memos({"notes.md": "# Notizen\n\n" + "\n".join(sections)})
    [card] = (card for card in waiting(shop) if card.check == "catch-all")
    assert card.fixes[0].label == "Split it into 5 memos"


def test_an_entry_gets_one_card_for_its_missing_parts(shop):
    shop.memos({"ban.md": "---\nname: ban\ntype: feedback\n---\nNever use the staging bucket.\n"})
    found = Workspace.open(shop.project).check(["incomplete"])
    assert len([each for each in found if each.entries == ("ban.md",)]) > 1
    [card] = (card for card in waiting(shop) if card.entries == ("ban.md",))
    assert not [each for each in waiting(shop, [key_of(card)]) if each.entries == ("ban.md",)]


@pytest.mark.parametrize("is_edited", [False, True])
async def test_a_resumed_pair_review_keeps_the_votes_on_unchanged_text(shop, is_edited):
    shop.memos(
        {"suite.md": STALE, "care.md": memo("Always be careful.\n\n**Why:** It broke.", "Care")}
    )
    async with driving(shop) as app:
        await app.type("TLeft\nRight\n")
        await app.press("a", "l", "escape")
    assert shop.read("suite.md") == STALE
    if is_edited:
        write(shop.folder, {"suite.md": STALE + "It takes a minute.\n"})
    async with driving(shop) as app:
        if is_edited:
            await app.until(lambda: "Since you last looked" in app.screen)
            await app.press("escape")
        await app.press("T")
        await app.press("enter")
        assert "Pair review" in app.screen
        assert ("1 staged" in app.screen) is not is_edited
        await app.press("f", "enter")
    assert (shop.folder / "suite.md").exists() == is_edited


def test_the_move_with_more_evidence_comes_first(shop):
    weak, strong = "2026-03-01-session.md", "2026-03-02-plan.md"  # Two signs, and three.
    shop.memos({weak: "# Session\n\nThe form.\n", strong: "# Plan\n\nWe will rename the form.\n"})
    assert [card.entries[0] for card in cards(shop.memory(), [], None).waiting] == [strong, weak]
