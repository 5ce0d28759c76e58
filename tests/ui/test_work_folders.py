import re

import pytest

from driving import driving


@pytest.fixture
def working(shop):
    lines = [
        f"[2026-08-01 10:{n:02}] [{'ERROR' if n == 2 else 'NOTE'}] step {n}." for n in range(30)
    ]
    return shop.files(
        {
            "work/search/task.md": "# Search\n\n## Goal\n\nFind products by name.\n\n"
            "## Done when\n\n- [ ] `pnpm test search` passes\n",
            "work/search/context.md": "## Done\n\n- The index\n\n## Next\n\n- Ranking\n",
            "work/search/log.md": "\n".join([*lines, "a line in [/another] format"]) + "\n",
        }
    )


def read(store, name):
    return (store.project / "work" / name).read_text()


async def test_the_view_shows_the_goal_and_the_last_twenty_lines(working):
    async with driving(working) as app:
        await app.press("8")
        assert "Find products by name." in app.text
        assert "a line in [/another] format" in app.text
        assert "step 11." in app.text
        assert "step 10." not in app.text
        await app.press("t", "3")
        assert re.findall(r"step \d+\.", app.text.partition("log.md, only [ERROR]")[2]) == [
            "step 2."
        ]


async def test_start_a_task(shop):
    async with driving(shop) as app:
        await app.type("wgift cards\nSell them\nthe test passes; one is sold\n\n")
        await app.press("enter")
        assert app.main.current.name == "gift-cards"
    assert "- [ ] one is sold" in read(shop, "gift-cards/task.md")


async def test_undoing_an_append_adds_a_correction(working):
    before = read(working, "search/log.md")
    async with driving(working) as app:
        await app.type("8lChose trigrams\nDECISION\n")
        assert "DECISION Chose trigrams" in app.text
        await app.press("u")
    added = read(working, "search/log.md").removeprefix(before).splitlines()
    assert [re.findall(r"\] \[(\w+)\]", line)[0] for line in added] == ["DECISION", "CORRECTION"]


async def test_a_secret_is_refused_and_the_form_keeps_the_text(working):
    before = working.tree()
    async with driving(working) as app:
        await app.type("8lpassword: kettle-77!\n\n")
        assert "secret" in app.screen
        assert app.app.screen.values["text"] == "password: kettle-77!"
    assert working.tree() == before


async def test_the_context_changes_only_where_it_was_retyped(working):
    async with driving(working) as app:
        await app.type("8C\nNo test data\n\n")
        await app.press("enter")
        assert "blocked" in app.screen
    context = read(working, "search/context.md")
    assert "- The index\n" in context
    assert "No test data" in context


async def test_the_menu_leads_to_the_hand_off(working):
    async with driving(working) as app:
        await app.press("8", "enter", "Y")
        assert "MEMTRIAGE_TASK=search" in app.text
        await app.press("enter")
        assert "Find products by name." in app.app.clipboard


async def test_a_log_line_becomes_a_lesson(working):
    async with driving(working) as app:
        await app.press("8", "L", "2", "ctrl+s", "enter")
    assert "**Source:** the log of search" in working.read("step-29.md")


async def test_closing_goes_through_the_criteria_and_moves_the_folder(working):
    log = read(working, "search/log.md")
    async with driving(working) as app:
        await app.press("8", "Z")
        assert "pnpm test search passes" in app.screen.replace("`", "")
        await app.press("y", "c", "enter")
        assert app.main.listing.memory.tasks == ()
    assert "- [x] `pnpm test search`" in read(working, "archive/search/task.md")
    assert read(working, "archive/search/log.md").startswith(log)


async def test_the_guards_for_work_folders_are_queued_and_installed(working):
    async with driving(working) as app:
        await app.press("W", "enter", "7")
        assert [item.id for item in app.main.rows.items[:2]] == [
            "work-append-only",
            "work-own-task",
        ]
        await app.press("i", "enter", "enter")
        assert "The installed hook passes" in app.told


async def test_a_ticked_criterion_that_is_not_met_is_unticked(working):
    working.files({"work/search/task.md": read(working, "search/task.md").replace("[ ]", "[x]")})
    async with driving(working) as app:
        await app.press("8", "Z", "n", "c", "y", "enter")
    assert "- [ ] `pnpm test search`" in read(working, "archive/search/task.md")
    assert "0 of 1 criterion met" in read(working, "archive/search/log.md")


async def test_editing_the_context_keeps_its_lists_and_code(working):
    done = "## Done\n\n- Parser\n  - dates\n\n```sh\n# twice\nmake\n```\n\n1. Index"
    working.files({"work/search/context.md": f"{done}\n\n## Next\n\n- Ranking\n"})
    async with driving(working) as app:
        await app.press("8", "C", "end", "!", "ctrl+s", "enter")
    assert read(working, "search/context.md") == f"{done}!\n\n## Next\n\n- Ranking\n"
