import os
from datetime import date

import pytest

from driving import driving
from memtriage.app.demo import demo_workspace
from memtriage.app.workspace import Workspace
from support import Store, memo, transcript, write

STALE = memo("The suite currently has 412 tests, all passing.", "Suite size", type="project")


@pytest.fixture
def untidy(shop):
    """Two dead links, a stale number and a vague rule."""
    shop.memos(
        {"suite.md": STALE, "care.md": memo("Always be careful.\n\n**Why:** It broke.", "Care")}
    )
    write(shop.folder, {"MEMORY.md": shop.read("MEMORY.md") + "- [A](a.md)\n- [B](b.md)\n"})
    return shop


async def test_a_cleanup_from_first_key_to_files(untidy):
    async with driving(untidy) as app:
        assert "never reviewed" in app.screen
        await app.press("R")
        assert "1 of 4" in app.screen
        assert "-- [A](a.md)" in app.text
        await app.press("A", "enter")
        assert "3 of 4" in app.screen
        assert "rename suite.md → .archive/suite.md" in app.text
        await app.press("a", "x")
        assert "Lines loaded at each start 9 6 -3" in app.text
        assert "Findings 4 0 -4" in app.text
        await app.press("enter")
        assert f"review {date.today()}" in app.screen
    assert "a.md" not in untidy.read("MEMORY.md")
    assert untidy.read(".archive/suite.md") == STALE
    assert (untidy.folder / "care.md").exists()


async def test_it_resumes_where_it_was_left(untidy):
    async with driving(untidy) as app:
        await app.press("R", "s", "s", "escape")
        assert "2 cards left" in app.told
    async with driving(untidy, first_action="review") as app:
        assert "3 of 4" in app.screen
        assert "perishable" in app.text


async def test_undo_takes_the_last_decision_back(untidy):
    before = untidy.tree()
    async with driving(untidy) as app:
        await app.press("R", "a", "s", "u")
        assert untidy.tree() != before
        await app.press("u")
        assert "1 of 4" in app.screen
    assert untidy.tree() == before


async def test_a_pair_review_from_first_key_to_the_report(untidy, home):
    before = untidy.tree()
    async with driving(untidy) as app:
        await app.type("TLeft\n@right\n")
        await app.press("a", "l", "x", "full_stop", "l", "a")
        assert "2 staged" in app.screen
        await app.press("a", "full_stop")
        await app.type("too vague\n<b>fine</b>\n")
        assert untidy.tree() == before
        assert "Pair review by Left and @right: 2 changes" in app.screen
        await app.press("enter", "enter")
        assert untidy.read(".archive/suite.md") == STALE
        assert "(a.md)" not in untidy.read("MEMORY.md")
        assert "(b.md)" in untidy.read("MEMORY.md")
        await app.press("u")
    assert untidy.tree() == before
    report = (home / f"memory-review-{date.today()}.md").read_text()
    assert (
        report.index("## Agreed changes")
        < report.index("`suite.md`")
        < report.index("## Dismissed")
    )
    assert "`@right: dismiss (<b>fine</b>)`" in report.partition("## Open points")[2]


async def test_a_parked_point_comes_back_with_both_views(shop):
    shop.memos({"suite.md": STALE})
    async with driving(shop) as app:
        await app.type("TLeft\nRight\n")
        await app.press("a", "full_stop")
        await app.type("old\nuseful\n")
        await app.press("enter", "escape", "R")
        assert "Parked in a pair review. Left: accept (old); Right: dismiss (useful)" in app.text


@pytest.mark.parametrize(
    ("label", "refused", "correction", "result"),
    [
        ("Date it", "2024-05-3", "1", "(as of 2024-05-31)"),
        ("Replace the value", "See ghp_" + "a8Xk2LmQ9zTb4Wc7Ye1Rf5Ug3Hj6Nd0PsVoB", "", "See CI"),
    ],
)
async def test_the_votes_stand_while_an_answer_is_corrected(
    shop, label, refused, correction, result
):
    os.utime(shop.memos({"suite.md": STALE}).folder / "suite.md", (1e9, 1e9))
    [finding] = Workspace.open(shop.project).check(["perishable"])
    number = next(n for n, fix in enumerate(finding.fixes, 1) if fix.label.startswith(label))
    async with driving(shop) as app:
        await app.type(f"TLeft\nRight\n{number}al{refused}\n")
        assert list(app.app.screen.values.values()) == [refused]
        await app.press(*([] if correction else ["ctrl+u"]))
        await app.type(f"{correction or result}\n")
        assert "Pair review by Left and Right: 1 change" in app.screen
        await app.press("enter")
    assert result in shop.read("suite.md")


async def test_pointers_for_all_leave_out_a_parked_and_a_dismissed_memo(shop):
    facts = {"a": "Prices are in cents.", "b": "Tax is rounded up.", "c": "배송은 무료다."}
    facts["d"] = "Coupons expire at midnight."
    write(shop.folder, {f"{n}.md": memo(text, text, type="reference") for n, text in facts.items()})
    async with driving(shop) as app:
        await app.type("TLeft\nRight\n")
        await app.press("a", "full_stop", "ctrl+s", "x", "full_stop")
        assert "Add pointers to all 2 such memos" in app.text
        await app.press("3", "a", "l", "f", "enter")
    assert [name for name in facts if f"({name}.md)" in shop.read("MEMORY.md")] == ["c", "d"]


async def test_the_preview_says_when_a_memo_was_last_read(shop):
    async with driving(shop) as app:
        assert "no record of reads" in app.text
    transcript(shop, "one", [("Read", {"file_path": str(shop.folder / "pnpm.md")})], days_ago=9)
    async with driving(shop) as app:
        await app.until(lambda: "read in 1 conversation in the" in app.text)


async def test_switching_projects_and_promoting_a_common_lesson(shop, home):
    blog = Store(home / "code" / "blog").memos({"deps.md": shop.read("pnpm.md")})
    gone = Store(home / "code" / "old").memos({"x.md": STALE})
    for store in (blog, gone):
        transcript(store, "one", [("Bash", {"command": "ls"})])
    gone.project.rename(home / "code" / "elsewhere")
    async with driving(shop) as app:
        await app.press("P")
        await app.until(lambda: "learned in 2 stores" in app.screen)
        assert "project moved or gone" in next(
            x for x in app.screen.split("\n") if "~/code/old" in x
        )
        await app.press("G", "enter", "enter", "enter", "P", "1")
        assert app.main.entry.id == "deps.md"
        assert "~/code/blog" in app.screen
    [rule] = (home / ".claude/rules").iterdir()
    assert "use `pnpm add`" in rule.read_text()


async def test_enter_never_merges_on_a_guess_and_the_guesses_can_be_left(tmp_path):
    workspace = demo_workspace(tmp_path / "demo")
    async with driving(workspace) as app:
        await app.press("R")
        while "(a guess)" not in app.text:
            await app.press("s")
        while "similar" not in app.text:
            await app.press("enter")
        await app.press("enter", "f")
        assert "The review is done" in app.screen
    assert [record.summary for record in workspace.journal.history()] == ["Record the review"]


async def test_a_rule_is_not_proposed_for_one_projects_memory(shop, home):
    write(home / ".claude/rules", {"lint.md": "# Lint\n\nRun the linter before a commit.\n"})
    async with driving(shop) as app:
        await app.press("R")
        assert "The review is done" in app.screen


async def test_a_lost_log_is_proposed_for_the_archive_and_not_for_a_pointer(shop):
    write(
        shop.folder, {"2026-03-01-session-log.md": "# Session log\n\n## Completed\n\n- The form\n"}
    )
    async with driving(shop) as app:
        await app.press("R")
        assert "1 Archive it ← proposed" in app.text
