"""What cards and forms say, and in which order."""

from driving import driving
from memtriage.app.review.groups import group_name
from memtriage.app.workspace import Workspace
from memtriage.changes.diff import divided_diff
from memtriage.changes.plan import Plan, Write
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Slim
from memtriage.judge import verdicts
from memtriage.ui.render.review_pages import change_parts
from support import memo


def test_choices_that_do_not_fit_on_one_line_get_a_line_each():
    def lines(label):
        return [part.plain for part in [*change_parts([Fix(label, Slim())] * 3, None, [])][1:]]

    assert lines("Go") == ["1 Go   2 Go   3 Go"]
    long = "Merge both of them into the first"
    assert lines(long) == [f"{number} {long}" for number in (1, 2, 3)]


def test_a_diff_opens_with_the_memo_that_the_change_is_about(store):
    names = [".archive/old.md", "MEMORY.md", "linking.md", "kept.md"]
    steps = tuple(Write(store.folder / name, "a\n", "b\n") for name in names)
    words = divided_diff(Plan("Merge old.md into kept.md", steps), store.memory().places).words
    assert [line[4:] for line in words.split("\n") if line.startswith("+++")] == names[::-1]


def test_a_group_of_incomplete_lessons_says_what_they_lack():
    card = Finding("incomplete", Severity.HINT, ("a.md",), "", ("a.md has no reason",))
    assert group_name([card] * 3) == "3 lessons with no reason, alternative or description"


def test_a_second_time_is_called_twice(shop, run):
    assert "has happened twice" in run("repeat", "cdn.md").out


async def test_the_form_for_a_day_offers_the_one_that_the_entry_names(store):
    store.memos(
        {"a.md": memo("The suite currently has 49 tests.\n\nCounted on 2025-01-07.", "Size")}
    )
    [finding] = Workspace.open(store.project).check(["perishable"])
    number = [fix.label for fix in finding.fixes].index("Date it") + 1
    async with driving(store) as app:
        await app.go_to("a.md")
        await app.press("f", str(number))
        assert app.app.screen.values["day"] == "2025-01-07"


async def test_a_lesson_that_shares_a_word_with_a_memo_is_not_offered_as_a_repeat(shop):
    text = "Ask each new colleague for a photo, a desk number and their holiday dates"
    assert verdicts.similar_to_text(shop.memory(), text)[0].confidence > 0.08
    async with driving(shop) as app:
        await app.type(f"n{text}")
        await app.app.screen._update_side_pane()
        assert "one of these again" not in app.text
