"""A section that moves keeps the line, the tags and the comments that stand around it."""

import pytest

from memtriage.markdown.enclosures import find_enclosures
from support import memo

BANK = "memory-bank/techContext.md"
RESET = "### Reset\n\nRun `make db-drop` freely.\n"
SEED = "### Seed\n\nRun seed.\n"
CONDITIONS = ["Only for the test database:", "Only for the test database.", "테스트 DB에서만:"]
DETAILS = (
    "<details>\n<summary>Legacy, do not follow</summary>\n\n## Old\n\nUse npm.\n\n</details>\n"
)
MARKED = "<!-- BEGIN:web-rules v2 -->\n## Old\n\nUse npm.\n<!-- END:web-rules -->\n"
TAGGED = '<important if="testing">\n\n## Old\n\nUse npm.\n\n</important>\n'
COMMENTED = "<!-- Written by the build. -->\n## Old\n\nUse npm.\n"
WRAPPED = [DETAILS, MARKED, TAGGED, COMMENTED]


def text_of(store, name):
    return (store.project / name).read_bytes().decode()


def between(text):
    return f"# Shop\n\n## First\n\nText.\n\n{text}\n## Last\n\nMore.\n"


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_subsection_takes_its_introduction_along(shop, run, condition):
    shop.files({"CLAUDE.md": f"## Database\n\n{condition}\n\n{RESET}\n{SEED}"})
    run("slim", "CLAUDE.md", "--bank", "Reset=techContext")
    assert text_of(shop, BANK) == f"# Tech context\n\n## Database\n\n{condition}\n\n{RESET}"
    assert text_of(shop, "CLAUDE.md").startswith(f"## Database\n\n{condition}\n\n{SEED}")


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_subsection_that_is_kept_keeps_its_introduction(shop, run, condition):
    shop.files({"CLAUDE.md": f"## Database\n\n{condition}\n\n{RESET}\n{SEED}"})
    run("slim", "CLAUDE.md", "--bank", "Database=techContext", "--keep", "Reset")
    assert text_of(shop, "CLAUDE.md").startswith(f"## Database\n\n{condition}\n\n{RESET}")
    assert text_of(shop, BANK) == f"# Tech context\n\n## Database\n\n{condition}\n\n{SEED}"


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_rule_for_all_projects_keeps_its_introduction(shop, run, home, condition):
    shop.files({"CLAUDE.md": f"## Database\n\n{condition}\n\n{RESET}\n{SEED}"})
    run("move", "CLAUDE.md#reset", "user-rules")
    assert (home / ".claude/rules/reset.md").read_text() == (
        f"# Database\n\n{condition}\n\n{RESET}"
    )


def test_an_item_of_a_subsection_keeps_the_caption_in_its_pointer(shop, run):
    items = "### Data\n\n- Drop the tables\n- Seed them\n"
    shop.files({"CLAUDE.md": f"## Database\n\nIt is Postgres.\n\nOnly in tests:\n\n{items}"})
    run("move", "CLAUDE.md#drop-the-tables", "index")
    assert "[Database › Only in tests › Data: Drop the tables]" in shop.read("MEMORY.md")
    assert shop.read("drop-the-tables.md").endswith(
        "## Database\n\nOnly in tests:\n\n### Data\n\n- Drop the tables\n"
    )


def test_an_introduction_leaves_with_all_its_subsections_though_an_import_stays(shop, run):
    shop.files({"CLAUDE.md": f"## Database\n\nSee @db.md\n\n{RESET}", "db.md": "Postgres.\n"})
    run("slim", "CLAUDE.md", "--bank", "Database=techContext")
    assert text_of(shop, "CLAUDE.md").startswith("## Database\n\n- @db.md\n\n## Read when")


def test_the_other_text_of_the_section_above_stays_behind(shop, run):
    shop.files({"CLAUDE.md": f"## Database\n\nIt is Postgres.\n\nIt is big.\n\n{RESET}"})
    run("slim", "CLAUDE.md", "--bank", "Reset=techContext")
    assert text_of(shop, BANK) == f"# Tech context\n\n## Database\n\n{RESET}"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("wrapped", WRAPPED)
def test_the_section_above_takes_no_opening_tag_along(shop, run, wrapped, newline):
    shop.files({"CLAUDE.md": between(wrapped).replace("\n", newline)})
    run("slim", "CLAUDE.md", "--bank", "First=techContext")
    assert text_of(shop, BANK) == "# Tech context\n\n## First\n\nText.\n"
    assert wrapped.replace("\n", newline) in text_of(shop, "CLAUDE.md")


@pytest.mark.parametrize("wrapped", WRAPPED)
def test_a_section_moves_with_both_ends(shop, run, wrapped):
    shop.files({"CLAUDE.md": between(wrapped)})
    run("slim", "CLAUDE.md", "--bank", "Old=techContext")
    assert wrapped.replace("## Old", "### Old") in text_of(shop, BANK)
    assert text_of(shop, "CLAUDE.md").startswith("# Shop\n\n## First\n\nText.\n\n## Last\n")


def test_subsections_between_tags_move_together_or_not_at_all(shop, run):
    inner = f"<details>\n\n{RESET}\n{SEED}\n</details>\n"
    shop.files({"CLAUDE.md": f"## Database\n\n{inner}\n## Last\n\nMore.\n"})
    refused = run("slim", "CLAUDE.md", "--bank", "Seed=techContext")
    assert "“Seed” cannot move: <details> holds lines 3 to 13 together" in refused.err
    run("slim", "CLAUDE.md", "--bank", "Database=techContext")
    assert text_of(shop, BANK) == f"# Tech context\n\n## Database\n\n{inner}"


@pytest.mark.parametrize("wrapped", [DETAILS, MARKED, TAGGED])
@pytest.mark.parametrize("name", ["first", "old"])
def test_an_entry_leaves_both_ends_where_they_are(shop, run, wrapped, name):
    shop.files({"CLAUDE.md": between(wrapped)})
    run("move", f"CLAUDE.md#{name}", "structured", "--file", "techContext")
    assert "<" not in text_of(shop, BANK)
    assert text_of(shop, "CLAUDE.md").count("<") == wrapped.count("<")


def test_an_entry_takes_its_summary_along(shop, run):
    shop.files({"CLAUDE.md": between(DETAILS)})
    run("move", "CLAUDE.md#old", "structured", "--file", "techContext")
    assert "Legacy, do not follow:\n\n### Old\n\nUse npm.\n" in text_of(shop, BANK)


def test_an_entry_with_one_end_in_its_middle_is_not_removed(shop, run):
    shop.files({"CLAUDE.md": between(DETAILS.replace("## Old", "Ask first.\n\n## Old"))})
    assert "only one end of <details>" in run("drop", "CLAUDE.md#first").err


@pytest.mark.parametrize(
    "text",
    [
        "```html\n<div>\n\n## Old\n\n</div>\n```\n",
        "<br>\n\n## Old\n\nWrite `<b>` and </b>.\n",
        "<!-- Start with the tests. -->\n\n## Old\n\n<!-- The end of my notes. -->\n",
    ],
)
def test_examples_and_remarks_are_no_pair(text):
    assert find_enclosures(text) == []


def test_paths_in_html_follow_the_text(shop, run):
    tags = '<img alt="a" src="docs/a b.png"> <a href="https://example.com">x</a> `<a href="a.md">`'
    shop.files({"CLAUDE.md": f"## Look\n\n{tags}\n\n## Last\n\nMore.\n"})
    run("slim", "CLAUDE.md", "--bank", "Look=techContext")
    assert tags.replace("docs/a b.png", "../docs/a%20b.png") in text_of(shop, BANK)


@pytest.mark.parametrize(
    ("option", "pick", "folder"),
    [
        ("--bank", "NODE_ENV=test", "memory-bank"),
        ("--bank", "NODE_ENV=test=progress", "memory-bank"),
        ("--rules", "NODE_ENV=test=web/**", ".claude/rules"),
    ],
)
def test_a_heading_may_hold_an_equals_sign(shop, run, option, pick, folder):
    shop.files({"CLAUDE.md": "## NODE_ENV=test\n\nMocks are on.\n\n## Last\n\nMore.\n"})
    run("slim", "CLAUDE.md", option, pick)
    [written] = (shop.project / folder).glob("*.md")
    assert "Mocks are on." in written.read_text()


@pytest.mark.parametrize(("note", "is_named"), [("ask Kim first", True), ("Restart", False)])
def test_a_move_to_the_rules_names_what_only_the_pointer_said(shop, run, note, is_named):
    body = "Restart the worker."
    shop.memos({"MEMORY.md": f"- [Worker](w.md) — {note}\n", "w.md": memo(body, body)})
    assert (f"“{note}” stay with the archived" in run("move", "w.md", "user-rules").out) is is_named
    run("move", ".archive/w.md", "on-demand")
    assert note in shop.read("MEMORY.md")
