from unicodedata import normalize

import pytest

from memtriage.app.workspace import Workspace
from memtriage.intents import (
    CorrectDescription,
    CorrectIndexLine,
    NewText,
    Reword,
    Rewrite,
    Several,
)
from support import memo

OLD, NEW = "캐시는 매일 비운다", "캐시는 배포할 때 비운다"


def index_after(store, index, intent, body="Empty the cache.", description=OLD):
    store.memos({"MEMORY.md": index, "a.md": memo(body, description), "b.md": memo("Other.")})
    workspace = Workspace.open(store.project)
    workspace.apply(intent)
    after = store.read("MEMORY.md")
    workspace.undo()
    assert store.read("MEMORY.md") == index
    return after


@pytest.mark.parametrize(
    "line",
    [
        "- [Cache](a.md) — {}\n",
        "\ufeff- [Cache](a.md): {}.\r\n",
        "- **[Cache](a.md)** — (original) {}",
        "- [{}](a.md) — my own words\n",
        "1. {}. [Cache](a.md)\n",
        "- [[a]] - {}\n",
        "| Memo | About |\n| --- | --- |\n| [Cache](a.md) | {} |\n",
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_line_that_repeats_the_description_follows_it(store, line, form):
    index = normalize(form, line.format(OLD))
    assert index_after(store, index, CorrectDescription("a.md", OLD, NEW)) == line.format(NEW)


@pytest.mark.parametrize(
    "line",
    [
        "- [Cache](a.md) — {}, except on Sundays\n",
        "- [Cache](a.md) — not true: {}\n",
        "- [Cache](a.md), [Other](b.md) — {}\n",
        "- [Cache](a.md)\n- [Other](b.md) — {}\n",
    ],
)
def test_a_line_that_says_more_or_is_about_more_stays(store, line):
    index = line.format(OLD)
    assert index_after(store, index, CorrectDescription("a.md", OLD, NEW)) == index


def test_a_narrowed_rule_reaches_its_line_under_always(store):
    text = NewText("Never skip `lint`.", "Never skip `lint` on main.")
    index = "## Always\n\n- Never skip `lint`. [Lint](a.md) — mine\n"
    after = index_after(store, index, Rewrite("a.md", text), text.old_body, "")
    assert after == index.replace("`lint`", "`lint` on main")


def test_a_description_that_runs_on_from_the_label_becomes_the_label(store):
    old, new = "Never retry a payment", "Retry a payment only with its [key]"
    index = "- [Never retry](a.md) — a payment\n"
    after = index_after(store, index, CorrectDescription("a.md", old, new), description=old)
    assert after == "- [Retry a payment only with its \\[key\\]](a.md)\n"


def test_corrected_words_reach_the_line_and_leave_its_target(store):
    index = "- [[a]] — a\n"
    assert (
        index_after(store, index, Reword("a.md", "a", "b c"), description="a") == "- [[a]] — b c\n"
    )


def test_a_line_that_is_corrected_in_the_same_step_keeps_its_correction(store):
    line = f"- [Cache](a.md) — {OLD}"
    both = (CorrectDescription("a.md", OLD, NEW), CorrectIndexLine("a.md", line, "on deploys"))
    assert index_after(store, line, Several(both, "Both")) == "- [Cache](a.md) — on deploys"
