"""Moves to the user's own rules, and to rules for some files."""

import pytest

from driving import driving
from support import memo


@pytest.fixture
def tabs(store):
    store.memos({"tabs.md": memo("들여쓰기는 탭으로 한다.")})
    return store


def only_file(folder):
    [path] = folder.glob("*.md")
    return path.read_text()


def test_a_memo_becomes_a_rule_for_all_projects_and_undo_takes_it_back(tabs, run):
    index = tabs.memory().places.index.read_text()
    assert "to user-rules" in run("move", "tabs.md", "user-rules").out
    assert "들여쓰기는 탭으로 한다." in only_file(tabs.memory().places.user_rules)
    assert "tabs.md" not in tabs.memory().places.index.read_text()
    assert (tabs.memory().places.archive / "tabs.md").exists()
    run("undo")
    assert tabs.memory().places.index.read_text() == index
    assert not list(tabs.memory().places.user_rules.glob("*.md"))


def test_a_team_rule_takes_its_context_and_leaves_the_team_a_copy(store, run):
    rules = store.project / "CLAUDE.md"
    rules.write_text("## Never do these\n\n- Reset the database\n- Push to main\n")
    run("move", "CLAUDE.md#reset-the-database", "user-rules")
    assert "Never do these\n\n- Reset the database" in only_file(store.memory().places.user_rules)
    assert "Reset the database" in only_file(store.memory().places.rules_archive)


def test_paths_limit_the_rule(tabs, run):
    run("move", "tabs.md", "rules", "--share", "--paths", "./src/*.{c,h}", "--paths", "*.mk")
    text = only_file(tabs.project / ".claude/rules")
    assert text.startswith('---\npaths:\n  - "src/*.{c,h}"\n  - "*.mk"\n---\n')


@pytest.mark.parametrize(
    ("tier", "glob", "message"),
    [
        ("index", "src/**", "Only a rule"),
        ("rules", " ", "one line"),
        ("rules", "/srv/shop/**", "project's root"),
        ("rules", "../other/**", "project's root"),
        ("rules", "**", "every file"),
    ],
)
def test_a_pattern_that_cannot_limit_a_rule_is_refused(tabs, run, tier, glob, message):
    assert message in run("move", "tabs.md", tier, "--share", "--paths", glob).err
    assert (tabs.memory().places.memory / "tabs.md").exists()


async def test_the_move_menu_asks_which_files(tabs):
    async with driving(tabs) as app:
        await app.press("2", "m", "6", *"*.{c,h},doc/**", "enter", "y", "enter")
    assert '"*.{c,h}"\n  - "doc/**"' in only_file(tabs.project / ".claude/rules")


async def test_the_move_menu_offers_the_users_rules(tabs):
    async with driving(tabs) as app:
        await app.press("2", "m", "7", "enter")
    assert "탭으로" in only_file(tabs.memory().places.user_rules)


def test_a_glob_that_matches_no_file_is_pointed_out(shop, run):
    def said(tier, glob):
        return run("move", "cdn.md", tier, "--paths", glob, "--share", "--dry-run").out

    shop.files({"web/app.tsx": ""})
    assert "No file matches wbe/** yet" in said("rules", "wbe/**")
    assert "No file matches" not in said("rules", "web/**") + said("user-rules", "wbe/**")
