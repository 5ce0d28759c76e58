from driving import Driver, driving
from memtriage.app.workspace import Workspace
from memtriage.ui.app import MemtriageApp
from support import memo


async def test_a_notification_shows_once_under_a_dialog_and_after_it(shop):
    async with MemtriageApp(Workspace.open(shop.project), None).run_test(
        notifications=True
    ) as pilot:
        app = Driver(pilot)

        def shown():
            screens = app.app.screen_stack
            return sum(toast.display for screen in screens for toast in screen.query("Toast"))

        await app.settle()
        app.app.tell("Saved", seconds=600)
        await app.until(shown)
        await app.press("m")
        await app.until(lambda: app.app.screen.query("Toast"))
        assert shown() == 1
        await app.press("escape")
        assert shown() == 1


async def test_the_pair_review_fits_its_title(store):
    index = "".join(f"- [Suite {n}](m{n}.md)\n" for n in range(17))
    memos = {f"m{n}.md": memo(f"We currently build part{n} on node{n}.") for n in range(17)}
    async with driving(store.memos(memos | {"MEMORY.md": index}), size=(80, 24)) as app:
        await app.type("TA\nB\n")
        assert "left out" in app.screen.split("\n")[0]
        await app.press("a", "full_stop", "ctrl+s")
        title = app.screen.split("\n")[0]
        assert "1 parked" in title and "…" not in title


async def test_a_group_without_a_joint_fix_leads_to_its_fixes_and_a_skip_is_no_decision(store):
    rules = (
        "Resize product photos to twelve hundred pixels before uploading them to the shop",
        "Restart the invoice worker after changing currency tables in the billing database",
        "Translate every newsletter headline into Korean once marketing approves its draft",
    )
    store.memos({f"no-description-{n}.md": memo(f"{rule}.") for n, rule in enumerate(rules)})
    async with driving(store, first_action="review") as app:
        assert "fixed one by one" in app.text and "no automatic fix ─" not in app.screen
        await app.press("s", "enter")
        assert "3 cards seen" in app.told


async def test_the_projects_list_says_that_it_does_not_count_hints(store):
    store.memos({"node.md": memo("We currently build with Node 20.", "Node version")})
    async with driving(store) as app:
        assert app.main.listing.findings
        await app.press("P")
        await app.until(lambda: "1 entry, " in app.screen)
        assert "1 entry, 0 errors or warnings" in app.screen
