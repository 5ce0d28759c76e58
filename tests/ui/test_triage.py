import shlex
import sys

import pytest
from textual import events
from textual.worker import WorkerFailed

from driving import driving
from support import memo, write


async def test_tiers_counts_and_preview(shop):
    shop.files({"CLAUDE.md": "- Write tests first.\n- Keep commits small.\n"})
    async with driving(shop) as app:
        words = " ".join(app.screen.split())
        assert "On-demand 3" in words
        assert "Rules 2" in words
        assert "5/200 lines" in words
        assert "a second lockfile broke CI" in app.text
        await app.press("j")
        assert "the edge caches it" in app.text


async def test_no_memory_says_where_it_looked(store):
    async with driving(store, size=(200, 30)) as app:
        assert "looked in ~/.claude/projects/" in app.text
        assert "memtriage demo" in app.text
        await app.press("m")
        assert "Move the cursor to an entry" in app.told


async def test_the_cut_off_is_marked_between_the_right_entries(store):
    store.memos({f"m{n:03}.md": f"Fact {n}." for n in range(202)})
    async with driving(store) as app:
        await app.press("G")
        lines = app.screen.split("\n")
        cut = next(row for row, line in enumerate(lines) if "not loaded from here on" in line)
        assert "m199" in lines[cut - 1]
        assert "m200" in lines[cut + 1]
        assert "2 entries never load" in lines[0]


@pytest.mark.parametrize("typed", ["cdn", "PURGE", "prge", "purgw the", "edge caches"])
async def test_filter(shop, typed):
    async with driving(shop) as app:
        await app.type(f"/{typed}\n")
        assert [entry.id for entry in app.main.rows.items] == ["cdn.md"]
        await app.press("escape")
        assert len(app.main.rows.items) == 3
        assert app.main.entry.id == "cdn.md"


async def test_sorting(shop):
    async with driving(shop) as app:
        await app.press("o")
        assert [entry.id for entry in app.main.rows.items] == ["cdn.md", "pnpm.md", "postcodes.md"]
        assert "by title" in app.screen


async def test_placing_by_the_four_questions_then_undo_after_a_restart(shop):
    before = shop.tree()
    async with driving(shop) as app:
        await app.press("j", "p")
        assert "A guess: no" in app.text
        await app.press("a", "n", "n", "y")
        assert "Move cdn.md to archive" in app.screen
        assert shop.tree() == before
        await app.press("enter")
    assert (shop.folder / ".archive/cdn.md").exists()
    async with driving(shop) as app:
        await app.press("u")
        assert "Undid “Move cdn.md to archive”" in app.told
        assert shop.tree() == before
        await app.press("U")
    assert (shop.folder / ".archive/cdn.md").exists()


async def test_accepting_the_proposals_names_the_tier(shop):
    async with driving(shop) as app:
        await app.press("j", "p", "a", "a")
        assert "stays in on-demand" in app.told


async def test_four_noes_offer_to_drop(shop):
    async with driving(shop) as app:
        await app.press("p", "n", "n", "n", "n", "enter")
    assert not (shop.folder / "pnpm.md").exists()
    assert "pnpm" not in shop.read("MEMORY.md")


async def test_a_selection_moves_as_one_change(shop):
    before = shop.tree()
    async with driving(shop) as app:
        await app.press("space", "space", "m", "4", "enter")
        assert {path.name for path in (shop.folder / ".archive").iterdir()} == {"pnpm.md", "cdn.md"}
        await app.press("u")
    assert shop.tree() == before


async def test_enter_alone_never_shares_private_text(shop):
    before = shop.tree()
    async with driving(shop) as app:
        await app.press("m", "3", "4")
        assert "everyone who has the repository" in " ".join(app.screen.replace("│", "").split())
        await app.press("enter")
        assert shop.tree() == before
        await app.press("m", "3", "4", "y", "enter")
    assert "npm install" in (shop.project / "memory-bank/techContext.md").read_text()


async def test_a_change_that_differs_from_its_preview_is_shown_again(shop):
    async with driving(shop) as app:
        await app.press("d")
        write(shop.folder, {"pnpm.md": shop.read("pnpm.md") + "The agent adds this.\n"})
        await app.press("enter")
        assert "The files changed while you looked" in app.text
        assert "-The agent adds this." in app.text
        await app.press("escape")
    assert "The agent adds this." in shop.read("pnpm.md")


async def test_the_queue_survives_a_restart(shop):
    async with driving(shop) as app:
        await app.press("h")
    async with driving(shop) as app:
        await app.press("7")
        assert app.main.entry.id == "pnpm.md"
        await app.press("h")
        assert not app.main.listing.queued
        assert "could be guards" in app.screen


def use_editor(monkeypatch, code):
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", f"import sys; {code}"]))


async def test_an_edit_keeps_what_the_agent_wrote_and_can_be_undone(shop, monkeypatch):
    original, real = shop.read("pnpm.md"), str(shop.folder / "pnpm.md")
    use_editor(
        monkeypatch,
        "t = open(sys.argv[1]).read(); open(sys.argv[1], 'w').write(t.replace('Never', 'Do not'));"
        f"open({real!r}, 'a').write('Agent.\\n')",
    )
    async with driving(shop) as app:
        await app.press("e")
        assert shop.read("pnpm.md") == original.replace("Never", "Do not") + "Agent.\n"
        await app.press("u")
    assert shop.read("pnpm.md") == original + "Agent.\n"


async def test_an_edit_that_cannot_be_merged_is_kept_aside(shop, monkeypatch, home):
    real = str(shop.folder / "pnpm.md")
    use_editor(
        monkeypatch, f"open(sys.argv[1], 'w').write('mine'); open({real!r}, 'w').write('its')"
    )
    async with driving(shop) as app:
        await app.press("e")
        kept = app.told.partition("Your version is kept in ")[2]
    assert shop.read("pnpm.md") == "its"
    assert (home / kept).read_text() == "mine"


async def test_a_missing_editor_is_named(shop, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with driving(shop) as app:
        await app.press("e")
        assert "“no-such-editor” did not start" in app.told


async def test_what_the_agent_writes_appears_with_the_cursor_kept(shop):
    async with driving(shop) as app:
        await app.press("j")
        index = shop.read("MEMORY.md").replace("- [Use", "- [Fresh](fresh.md)\n- [Use")
        write(shop.folder, {"fresh.md": memo("New."), "MEMORY.md": index})
        await app.until(lambda: "Fresh" in app.screen)
        assert app.main.entry.id == "cdn.md"


async def test_text_is_never_markup_or_an_escape_sequence(store):
    hostile = "[/x] [@click=app.quit]go list[str] <b>tag</b> \x1b[2J"
    store.memos({"MEMORY.md": "- [[@click=app.quit] t](x.md)\n", "x.md": memo(hostile, hostile)})
    async with driving(store) as app:
        for keys in ([], ["p"], ["escape", "d"]):
            await app.press(*keys)
            assert hostile.replace("\x1b", "␛") in app.text
            assert "\x1b" not in app.screen
        await app.press("escape", "m")
        assert "[@click=app.quit] t" in app.screen


async def test_letter_keys_work_with_a_korean_input_method(shop):
    async with driving(shop) as app:
        await app.press("ㅓ")
        assert app.main.entry.id == "cdn.md"
        await app.press("slash", "우", "편", "enter")
        assert app.main.entry.id == "postcodes.md"


async def test_keys_typed_ahead_reach_the_dialog_that_they_are_meant_for(shop):
    async with driving(shop) as app:
        for key in ("slash", "c", "d", "n", "enter", "m", "4", "enter"):
            app.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await app.until(lambda: "Moved cdn.md" in app.told)
    assert [path.name for path in (shop.folder / ".archive").iterdir()] == ["cdn.md"]


async def test_the_mouse_picks_rows_and_views(shop):
    async with driving(shop) as app:
        await app.pilot.click("#list", offset=(5, 3))
        await app.settle()
        assert "앞자리 0이 사라진다" in app.text
        await app.pilot.click("#views", offset=(5, 4))
        await app.settle()
        assert "The archive is empty" in app.text
        footer = app.screen.split("\n")[39]
        await app.pilot.click(offset=(footer.index("help"), 39))
        await app.until(lambda: "Place it: four questions find its tier" in app.text)


async def test_help_and_palette(shop):
    async with driving(shop) as app:
        await app.press("question_mark")
        assert "p Place it: four questions find its tier" in app.text
        await app.press("escape", "ctrl+p")
        await app.type("history")
        await app.until(lambda: "Show the history" in app.screen)
        await app.press("enter")
        await app.until(lambda: "changed nothing here yet" in app.screen)


async def test_a_crash_prints_no_memo_text(shop, monkeypatch, capsys):
    async def fail(flow, entries):
        text = flow.main.entry.body
        raise KeyError(text)

    monkeypatch.setattr("memtriage.ui.flows.move_entries.choose_tier", fail)
    with pytest.raises(WorkerFailed):
        async with driving(shop) as app:
            await app.press("m")
    report = capsys.readouterr().err
    assert "crashed with KeyError" in report
    assert "lockfile" not in report


async def test_what_has_moved_out_of_sight_is_no_longer_selected(shop):
    async with driving(shop) as app:
        await app.press("space", "m", "1", "enter", "d")
        assert "Drop cdn.md" in app.screen
