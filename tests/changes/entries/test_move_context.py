"""A move keeps what a block means: its context travels, and what stays is left whole."""

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.intents import Drop
from memtriage.memory.entry import Tier
from support import memo

BANS = ["Never do these", "Niemals tun", "してはいけないこと", "하지 말 것"]
BANK = "memory-bank/techContext.md"
TO_BANK = {"bank_file": "techContext", "share": True}
OTHER = "- [Fonts](fonts.md)\n"


@pytest.fixture(autouse=True)
def shop(store):
    store.memos({"MEMORY.md": OTHER, "fonts.md": memo("Use Inter."), "a.md": memo("Flush it.")})


def shared(store, name):
    return (store.project / name).read_bytes().decode()


def id_of(store, words, tier):
    [entry] = [e for e in store.memory().entries if words in e.body and e.tier is Tier(tier)]
    return entry.id


def always_line(store):
    return store.read("MEMORY.md").partition("## Always\n\n")[2].partition("\n")[0]


@pytest.mark.parametrize("ban", BANS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("level", ["#", "##"])
def test_a_ban_is_still_one_under_always(store, move, ban, newline, level):
    text = f"{level} {ban}\n\n- Reset the database\n- Push to main\n"
    store.files({"CLAUDE.md": text.replace("\n", newline)})
    move("CLAUDE.md#reset-the-database", "index")
    assert always_line(store) == f"- [{ban}: Reset the database](reset-the-database.md)"


@pytest.mark.parametrize("ban", BANS)
def test_a_ban_is_still_one_after_a_tour_of_the_tiers(store, move, ban):
    store.files({"CLAUDE.md": f"## {ban}\n\n- Reset the database\n- Push to main\n"})
    tier = "rules"
    for target in ("archive", "on-demand", "index", "structured", "rules"):
        move(id_of(store, "Reset the", tier), target, **TO_BANK)
        tier = target
        entry = store.memory().entry(id_of(store, "Reset the", tier))
        row = entry.document.lines.index("- Reset the database\n")
        assert entry.document.context_at(row).labels[-1] == ban
        assert all(ban in line for line in store.read("MEMORY.md").split("\n") if "Reset" in line)


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Tu das nie:\n\n- Tags löschen\n- Main pushen", "Tu das nie: Tags löschen; Main pushen"),
        ("Never do these:\n- Drop tables\n- Push", "Never do these: Drop tables; Push"),
        ("## 禁止\n\n- 删除数据库", "禁止: 删除数据库"),
        ("1. Stop the queue\n2. Run the migration", "(1) Stop the queue; (2) Run the migration"),
        ("- Run the seed\n  - only on a laptop", "Run the seed (only on a laptop)"),
        (
            "Never ignore `error. Try **/x` here. It hides more.",
            "Never ignore `error. Try **/x` here.",
        ),
        (f"Use {'very ' * 38}`a b c d e f` and more words", f"Use {'very ' * 38}`a b c d e f`…"),
    ],
)
def test_the_line_under_always(store, move, text, stated):
    store.memos({"MEMORY.md": f"{OTHER}- [A](a.md)\n", "a.md": memo(text)})
    move("a.md", "index")
    assert always_line(store) == f"- {stated} [A](a.md)"


def test_a_new_rule_does_not_join_a_list_of_bans(store, move):
    store.memos({"MEMORY.md": f"## Always\n\nNever:\n\n- Push\n\n## Rest\n\n{OTHER}"})
    move("a.md", "index")
    assert always_line(store).startswith("- Flush it.")
    assert "\n\nNever:\n\n- Push\n\n## Rest" in store.read("MEMORY.md")


def test_a_new_pointer_does_not_join_a_list_with_a_caption(store, move):
    store.memos({"MEMORY.md": f"Outdated:\n\n{OTHER}"})
    move("a.md", "on-demand")
    assert store.read("MEMORY.md").startswith(f"Outdated:\n\n{OTHER}\n## Other memos\n\n- [A]")


@pytest.mark.parametrize(
    ("text", "bodies"),
    [
        ("## Release\n\n1. Tag\n2. Push\n", ["## Release\n\n1. Tag\n2. Push"]),
        ("- Tabs\n- Quotes\n\n1. Tag\n2. Push\n", ["- Tabs", "- Quotes", "1. Tag\n2. Push"]),
    ],
)
def test_a_procedure_is_one_rule(store, text, bodies):
    entries = store.files({"CLAUDE.md": text}).memory().entries
    assert [entry.body for entry in entries if entry.tier is Tier.RULES] == bodies


def test_a_procedure_in_a_catch_all_is_no_list_of_lessons(store):
    store.memos({"notes.md": "1. Stop\n2. Migrate\n3. Start\n"})
    assert not [entry for entry in store.memory().entries if entry.is_part]


def test_a_step_that_is_a_pointer_moves_with_the_other_steps(store, move):
    store.memos({"MEMORY.md": f"{OTHER}\n## Release\n\n1. Stop\n2. [Flush](a.md)\n3. Start\n"})
    move("MEMORY.md#stop", "archive")
    assert store.read(".archive/stop.md").endswith("1. Stop\n2. [Flush](../a.md)\n3. Start\n")
    assert "Start" not in store.read("MEMORY.md")


def test_the_parts_of_one_procedure_move_as_one(store, move):
    store.memos({"MEMORY.md": f"{OTHER}\n## Release\n\n1. Stop\n2. [Flush](a.md)\n3. Start\n"})
    move(["MEMORY.md#start", "MEMORY.md#stop"], "archive")
    [archived] = (store.folder / ".archive").glob("*.md")
    assert archived.read_text("utf-8").endswith("1. Stop\n2. [Flush](../a.md)\n3. Start\n")


def test_a_step_stays_when_its_memo_leaves(store, move):
    store.memos({"MEMORY.md": "1. Stop\n2. [Flush](a.md)\n3. Start\n"})
    move("a.md", "archive")
    assert store.read("MEMORY.md") == "1. Stop\n2. Flush\n3. Start\n"


SCOPED = '---\npaths:\n  - "old/**"\n  - "*.{ts,tsx}"\n---\n\n- No async\n'


@pytest.mark.parametrize("tier", ["archive", "on-demand", "index"])
def test_paths_return_with_their_rule(store, move, tier):
    store.files({".claude/rules/old.md": SCOPED})
    move(".claude/rules/old.md#no-async", tier)
    assert not (store.project / ".claude/rules/old.md").exists()
    assert ("old/**" in store.read("MEMORY.md")) == (tier != "archive")
    move(id_of(store, "No async", tier), "rules", share=True)
    [rule] = (store.project / ".claude/rules").iterdir()
    assert rule.read_text("utf-8") == SCOPED.replace("- No async", "# No async\n\n- No async")


def test_a_section_of_the_bank_says_where_its_rule_applies(store, move):
    store.files({".claude/rules/old.md": SCOPED})
    move(".claude/rules/old.md#no-async", "structured", **TO_BANK)
    assert shared(store, BANK).endswith("Applies only to `old/**`, `*.{ts,tsx}`.\n\n- No async\n")


@pytest.mark.parametrize("tier", ["index", "on-demand", "structured", "archive"])
@pytest.mark.parametrize("written", ["@docs/style.md.", "**@docs/style.md**", "@Makefile"])
def test_an_import_keeps_loading(store, move, tier, written):
    text = f"## Style\n\n- Follow {written}\n- Use pnpm\n"
    store.files({"CLAUDE.md": text, "docs/style.md": "Tabs.\n", "Makefile": "all:\n"})
    move(id_of(store, "Follow", "rules"), tier)
    assert shared(store, "CLAUDE.md") == f"## Style\n\n- {written.strip('*.')}\n- Use pnpm\n"


def test_a_bare_import_is_not_moved_but_can_be_dropped(store, move):
    store.files({"CLAUDE.md": "- @style.md\n- Use `@style.md` of @team\n", "style.md": "Tabs.\n"})
    with pytest.raises(Refusal, match=r"only imports @style\.md"):
        move("CLAUDE.md#style-md", "index")
    plan = Workspace.open(store.project).preview(Drop(("CLAUDE.md#style-md",)))
    assert "no longer load" in plan.notes[0]
    move(id_of(store, "@team", "rules"), "archive")
    assert shared(store, "CLAUDE.md") == "- @style.md\n"


@pytest.mark.parametrize("nested", ["  - NIE auf Produktion\n", "  - [Fonts](fonts.md)\n"])
def test_what_is_nested_under_a_pointer_stays_in_the_index(store, move, nested):
    index = f"{OTHER}- [Cache](a.md) — how\n{nested}"
    store.memos({"MEMORY.md": index})
    move("a.md", "archive")
    assert store.read("MEMORY.md") == f"{OTHER}- Cache — how\n{nested}"
    move(".archive/a.md", "on-demand")
    assert store.read("MEMORY.md") == index


@pytest.mark.parametrize(
    "over", ["## Day 1\n\n### Cart\n\n", "## 禁止\n", "**Old**\n", "Veraltet:\n\n", "- Old:\n  "]
)
def test_what_a_pointer_leaves_empty_goes_and_returns_with_it(store, move, over):
    index = f"# Shop\n\n{over}- [A](a.md)\n\n## Rest\n\n{OTHER}"
    store.memos({"MEMORY.md": index})
    move("a.md", "archive")
    assert store.read("MEMORY.md") == f"# Shop\n\n## Rest\n\n{OTHER}"
    move(".archive/a.md", "on-demand")
    assert store.read("MEMORY.md") == index


def test_the_head_of_a_table_goes_and_returns_with_its_last_row(store, move):
    index = f"## Old\n\n| Memo | Use |\n|-|-|\n| [A](a.md) | cache |\n\n## Rest\n\n{OTHER}"
    store.memos({"MEMORY.md": index})
    move("a.md", "archive")
    assert store.read("MEMORY.md") == f"## Rest\n\n{OTHER}"
    move(".archive/a.md", "on-demand")
    assert store.read("MEMORY.md") == index


def test_a_long_context_stands_before_the_link(store, move):
    ban = "Was auf keinen Fall getan werden darf, auch nicht auf ausdrücklichen Wunsch"
    store.files({"CLAUDE.md": f"# Shop guide\n\n## {ban}\n\n- Tags löschen\n- Main pushen\n"})
    move("CLAUDE.md#main-pushen", "on-demand")
    assert store.read("MEMORY.md") == f"{OTHER}- {ban}: [Main pushen](main-pushen.md)\n"


def test_the_first_pointer_to_return_brings_the_heading(store, move):
    store.memos({"MEMORY.md": "## Old\n\n- [A](a.md)\n- [B](b.md)\n", "b.md": memo("B.")})
    move(["a.md", "b.md"], "archive")
    move(".archive/a.md", "on-demand")
    assert store.read("MEMORY.md") == "## Old\n\n- [A](a.md)\n"


def test_the_last_rules_take_their_headings_along(store, move):
    store.files({"CLAUDE.md": "# Shop\n\n## Git\n\n### Never\n\n- Push\n- Tag\n\n## CI\n\nWait.\n"})
    move(["CLAUDE.md#push", "CLAUDE.md#tag"], "archive")
    assert shared(store, "CLAUDE.md") == "# Shop\n\n## CI\n\nWait.\n"


def test_a_caption_stays_for_the_pointers_below_it(store, move):
    store.memos({"MEMORY.md": f"**Outdated**\n\n- The old port\n{OTHER}"})
    move("MEMORY.md#outdated", "archive")
    assert store.read("MEMORY.md") == f"**Outdated**\n\n{OTHER}"


@pytest.mark.parametrize(("opening", "end"), [("````sh", "````"), ("~~~", "~~~"), ("<!--", "-->")])
def test_nothing_is_appended_inside_open_code_or_a_comment(store, move, opening, end):
    store.files({BANK: f"# Tech\n\n{opening}\ncurl x"})
    store.memos({"MEMORY.md": f"## Notes\n\n{OTHER}\n{opening}\nmake\n"})
    move("a.md", "structured", **TO_BANK)
    assert f"curl x\n{end}\n\n## A\n" in shared(store, BANK)
    assert f"make\n{end}\n\n## Other memos\n" in store.read("MEMORY.md")


@pytest.mark.parametrize(("good", "bad"), [("Erlaubt", "Verboten"), ("허용", "금지")])
@pytest.mark.parametrize("opening", ["", "Git:\n\n"])
def test_a_table_under_always_names_the_column_of_each_cell(store, run, good, bad, opening):
    table = f"| {good} | {bad} |\n|---|---|\n| revert | reset |\n| | rebase |"
    store.memos({"a.md": memo(opening + table)})
    assert run("move", "a.md", "index").code == 0
    assert f"{good}: revert, {bad}: reset; {bad}: rebase" in store.read("MEMORY.md")
