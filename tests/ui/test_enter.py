"""What Enter does and does not do, and what becomes of a guess."""

import subprocess

import pytest

from driving import driving
from memtriage.app.review.cards import MAX_GUESSES, cards
from memtriage.app.workspace import Workspace
from support import memo, write

STALE = memo("The suite currently has 412 tests, all passing.", "Suite size", type="project")
LOST = memo("Rotate the logs before a deploy.\n\n**Why:** The disk filled up.", "Log rotation")
SECRET = memo("Staging password: `blue-kettle-77`", "Login", type="reference")


def texts(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.md")}


def dated_summaries(number):
    return {
        f"2026-03-{day:02}-session-log.md": memo(
            f"## Completed\n\n- Form{day} and page{day}", f"Day{day}", type="project"
        )
        for day in range(1, number + 1)
    }


async def hold_enter(app):
    await app.press("R")
    for _ in range(40):
        if app.app.screen is app.main:
            return
        await app.press("enter")
    raise AssertionError("Enter does not reach the end of the review.")


async def test_enter_adds_a_missing_pointer_and_leaves_all_else(shop):
    shop.memos({"suite.md": STALE, "login.md": SECRET})
    write(shop.folder, {"rotation.md": LOST})
    before = texts(shop.folder)
    async with driving(shop) as app:
        await hold_enter(app)
        assert {"secret", "perishable"} <= {f.check for f in app.main.listing.findings}
    changed = [path.name for path, text in texts(shop.folder).items() if before.get(path) != text]
    assert changed == ["MEMORY.md"]
    assert "(rotation.md)" in shop.read("MEMORY.md")


async def test_enter_changes_nothing_in_a_memory_folder_that_git_sees(shop):
    write(shop.folder, {"rotation.md": LOST})
    subprocess.run(["git", "init", "-q", shop.folder], check=True)
    before = texts(shop.folder)
    async with driving(shop) as app:
        await hold_enter(app)
        assert texts(shop.folder) == before
        assert not (shop.folder / ".memtriage").exists()
        await app.press("R")
        assert "Enter changes nothing: the fix changes a shared file" in app.text
        await app.press("a")
    assert "(rotation.md)" in shop.read("MEMORY.md")


@pytest.mark.parametrize("lines", [250, 195])
async def test_enter_takes_no_rule_out_of_the_index(store, lines):
    rules = "".join(f"- Never touch host{n}.\n" for n in range(lines - 2))
    lost = {f"lost{n}.md": memo(f"Fact{n} holds.", f"Fact{n}") for n in range(9)}
    write(store.folder, {"MEMORY.md": f"# Memory\n\n{rules}"} | lost)
    async with driving(store) as app:
        await hold_enter(app)
    assert rules in store.read("MEMORY.md")


async def test_a_number_shows_its_change_before_anything_is_written(shop):
    shop.memos({"suite.md": STALE})
    async with driving(shop) as app:
        await app.press("R", "1")
        assert (shop.folder / "suite.md").exists()
        await app.press("enter")
    assert not (shop.folder / "suite.md").exists()


async def test_a_card_says_how_it_is_known_and_what_enter_does(shop):
    shop.memos({"suite.md": STALE})
    write(shop.folder, {"rotation.md": LOST})
    async with driving(shop) as app:
        await app.press("R")
        assert "Enter applies the fix" in app.text
        assert "unreachable (a fact)" in app.text
        await app.press("s")
        assert "Enter changes nothing" in app.text
        assert "perishable (a guess)" in app.text


async def test_enter_does_not_apply_a_fix_whose_files_changed_after_it_was_shown(shop):
    write(shop.folder, {"rotation.md": LOST})
    async with driving(shop) as app:
        await app.press("R")
        (shop.folder / "rotation.md").unlink()
        await app.press("enter")
    assert "rotation" not in shop.read("MEMORY.md")


@pytest.mark.parametrize("key", ["f", "p", "m"])
async def test_enter_accepts_no_guess_outside_the_review(shop, key):
    shop.memos({"suite.md": STALE})
    before = texts(shop.folder)
    async with driving(shop) as app:
        await app.go_to("suite.md")
        await app.press(key, *["enter"] * 6)
    assert texts(shop.folder) == before


@pytest.mark.parametrize("keys", [("R", "x", "enter"), ("p", "n", "y")])
async def test_a_rejected_move_leaves_the_list(shop, keys):
    shop.memos(dated_summaries(1))
    async with driving(shop) as app:
        await app.until(lambda: "→ archive?" in app.screen)
        await app.go_to("2026-03-01-session-log.md")
        await app.press(*keys)
    async with driving(shop) as app:
        await app.go_to("2026-03-01-session-log.md")
        assert "→ archive" not in app.screen


async def test_a_group_is_accepted_as_one_step_or_gone_through(shop):
    shop.memos(dated_summaries(3))
    async with driving(shop) as app:
        await app.press("R")
        assert "What about these 3 entries" in app.text
        await app.press("o", "s")
        assert "2 of 3" in app.screen
        await app.press("A", "enter")
    assert [path.name for path in shop.folder.glob("2026*")] == ["2026-03-01-session-log.md"]


async def test_the_review_stops_at_its_limit_of_guesses_even_when_resumed(shop):
    shop.memos(dated_summaries(MAX_GUESSES + 4))
    async with driving(shop) as app:
        await app.press("R")
        assert "4 guesses left out" in app.screen
        await app.press("o", "x", "escape", "R")
        assert f"these {MAX_GUESSES - 1} entries" in app.text
        await app.press("a")
        assert "left out 4 guesses" in app.text
    assert len(list(shop.folder.glob("2026*"))) == 5


def test_the_best_guess_is_not_among_those_left_out(shop):
    shop.memos(dated_summaries(MAX_GUESSES + 1) | {"suite.md": STALE})
    workspace = Workspace.open(shop.project)
    pile = cards(workspace.memory, workspace.check(), None)
    assert pile.waiting[0].entries == ("suite.md",)
    assert (len(pile.waiting), pile.left_out) == (MAX_GUESSES, 2)
