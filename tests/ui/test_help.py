import pytest

from driving import driving
from memtriage.ui.listing.views import View
from support import memo


def leading(app):
    lines = app.screen.split("\n")
    start = next(row for row, line in enumerate(lines) if "Most useful here" in line)
    end = next(row for row, line in enumerate(lines) if row > start and " Entries " in line)
    assert end - start == 12  # the heading, ten keys and a blank line
    return "\n".join(lines[start:end])


@pytest.mark.parametrize("number", range(1, len(View) + 1))
async def test_the_help_leads_with_ten_keys_that_work_here(store, number):
    store.memos({"MEMORY.md": "- [A](a.md)\n", "a.md": memo("The port is 80.", "A fact")})
    async with driving(store) as app:
        await app.press(str(number), "question_mark")
        view, keys = list(View)[number - 1], leading(app)
        assert ("Start a task" in keys) == (view is View.WORK)
        assert "Append a line" not in keys
        if view is not View.FINDINGS:
            assert ("Move it to a tier" in keys) == (view is View.ON_DEMAND)


@pytest.mark.parametrize(("key", "meaning"), [("p", "leave it"), ("m", "choose")])
async def test_a_dialog_lists_its_keys_and_goes_on(store, key, meaning):
    store.memos({"MEMORY.md": "- [A](a.md)\n", "a.md": memo("The port is 80.", "A fact")})
    async with driving(store) as app:
        await app.press(key)
        dialog = app.app.screen
        await app.press("question_mark")
        assert app.app.screen.heading == "Keys"
        assert meaning in app.text
        await app.press("escape")
        assert app.app.screen is dialog
        await app.press("escape")
        assert app.app.screen is app.app.main
