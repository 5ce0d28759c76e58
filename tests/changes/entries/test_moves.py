"""The exact text that each kind of move leaves on disk."""

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.diff import diff
from memtriage.intents import Drop, MoveTo, Question
from memtriage.memory.entry import Tier
from support import memo

TAGS = "- [Tags](tags.md) — in my own words\n"
PORTS = "- [Ports](ports.md) — which are taken\n"
INDEX = f"# Shop\n\n## Releases\n\n{TAGS}\n## Local\n\n{PORTS}"
MEMOS = {
    "tags.md": memo("Never move a published tag.", "Tags are final", "tags"),
    "ports.md": memo("The proxy listens on 8443.", "Local ports", "ports"),
}
BANK_LINE = (
    "- Background (purpose, architecture, stack, progress) is in the project's `memory-bank/`\n"
)


@pytest.fixture(autouse=True)
def shop(store):
    store.memos({"MEMORY.md": INDEX, **MEMOS})


def shared(store, name):
    return (store.project / name).read_bytes().decode()


def test_to_the_index_and_back(store, move):
    before = store.tree()
    move("tags.md", "index")
    assert store.read("MEMORY.md") == (
        f"# Shop\n\n## Always\n\n- Releases: Never move a published tag. {TAGS[2:]}\n"
        f"## Local\n\n{PORTS}"
    )
    move("tags.md", "on-demand")
    assert {p: text for p, text in store.tree().items() if p.name != ".memtriage"} == before


def test_always_goes_below_a_short_introduction(store, move):
    store.memos({"MEMORY.md": f"# Shop\n\nMy notes.\n\n## Local\n\n{PORTS}{TAGS}"})
    move("tags.md", "index", rule="Tags stay.")
    assert store.read("MEMORY.md") == (
        f"# Shop\n\nMy notes.\n\n## Always\n\n- Local: Tags stay. {TAGS[2:]}\n## Local\n\n{PORTS}"
    )


def test_a_flat_list_does_not_become_part_of_always(store, move):
    store.memos({"MEMORY.md": TAGS + PORTS})
    move("ports.md", "index", rule="Keep 8443 free.")
    assert store.read("MEMORY.md") == (
        f"## Always\n\n- Keep 8443 free. {PORTS[2:]}\n## Memos\n\n{TAGS}"
    )


def test_a_rule_in_the_users_words_is_carried_down_to_the_old_place(store, move):
    move("tags.md", "index", rule="Hands off tags.")
    move("tags.md", "on-demand")
    assert store.read("MEMORY.md") == INDEX.replace("- [Tags]", "- Hands off tags. [Tags]")


def test_a_full_always_asks_which_rule_leaves(store, move):
    rules = "".join(f"- [Rule {n}](rule-{n}.md)\n" for n in range(10))
    store.memos({f"rule-{n}.md": memo(f"Rule {n}.") for n in range(10)})
    store.memos({"MEMORY.md": f"## Always\n\n{rules}\n## Memos\n\n{TAGS}{PORTS}"})
    with pytest.raises(Question, match="Which one leaves") as asked:
        move("tags.md", "index")
    assert [name for _, name in asked.value.choices] == [f"rule-{n}.md" for n in range(10)]
    with pytest.raises(Refusal, match="one at a time"):
        move(["tags.md", "ports.md"], "index")
    with pytest.raises(Refusal, match="cannot leave"):
        move("tags.md", "index", leaving="ports.md")
    move("tags.md", "index", leaving="rule-0.md")
    first, _, rest = rules.partition("\n")
    assert store.read("MEMORY.md") == (
        f"## Always\n\n{rest}- Never move a published tag. {TAGS[2:]}\n## Memos\n\n{PORTS}{first}\n"
    )


def test_to_the_archive_and_back(store, move):
    plan = move("tags.md", "archive")
    assert plan.notes == ()
    assert store.read("MEMORY.md") == f"# Shop\n\n## Local\n\n{PORTS}"
    assert store.read(".archive/tags.md") == MEMOS["tags.md"]
    move(".archive/tags.md", "on-demand")
    assert (store.read("MEMORY.md"), store.read("tags.md")) == (INDEX, MEMOS["tags.md"])
    assert not (store.folder / ".memtriage/pointers.jsonl").exists()


def test_a_rule_is_archived_with_its_former_pointer(store, move):
    move("tags.md", "index")
    move("tags.md", "archive")
    assert store.read("MEMORY.md") == f"# Shop\n\n## Local\n\n{PORTS}"
    move(".archive/tags.md", "on-demand")
    assert store.read("MEMORY.md") == INDEX


def test_a_memo_returns_beside_one_that_took_its_name(store, move):
    move("tags.md", "archive")
    store.memos({"Tags.md": memo("Price tags are printed on Fridays.")})
    move(".archive/tags.md", "on-demand")
    assert store.read("tags-2.md") == MEMOS["tags.md"]
    assert "- [Tags](tags-2.md) — in my own words\n" in store.read("MEMORY.md")


def test_links_follow_a_memo_in_both_directions(store, move):
    texts = {"tags.md": "See [ports](ports.md).\n", "ports.md": "See [tags](tags.md#why).\n"}
    store.memos({"MEMORY.md": INDEX, **texts})
    assert move("tags.md", "archive").notes == ("tags.md is referred to by ports.md:1.",)
    assert store.read(".archive/tags.md") == "See [ports](../ports.md).\n"
    assert store.read("ports.md") == "See [tags](.archive/tags.md#why).\n"
    move(".archive/tags.md", "on-demand")
    assert {name: store.read(name) for name in texts} == texts


def test_a_memo_that_only_the_archived_one_led_to_gets_a_pointer(store, move):
    store.memos({"MEMORY.md": TAGS, "tags.md": "See [[ports]].\n"})
    move("tags.md", "archive")
    assert store.read("MEMORY.md") == "- [Local ports](ports.md)\n"


def test_content_of_the_index_becomes_a_memo(store, move):
    store.memos({"MEMORY.md": f"{TAGS}{PORTS}\n## Queues\n\n| Name | Use |\n|-|-|\n| a | mail |\n"})
    move("MEMORY.md#queues", "on-demand")
    assert store.read("MEMORY.md") == f"{TAGS}{PORTS}- [Queues](queues.md) — A table of Name, Use\n"
    assert store.read("queues.md") == (
        '---\nname: queues\ndescription: "Queues: A table of Name, Use"\nmetadata:\n'
        "  node_type: memory\n  type: project\n---\n\n"
        "## Queues\n\n| Name | Use |\n|-|-|\n| a | mail |\n"
    )


def test_a_lesson_leaves_its_catch_all(store, move):
    store.memos({"gotchas.md": "# Gotchas\n\n## Clock\n\nUse UTC.\n\n## Cache\n\nClear it.\n"})
    move("gotchas.md#clock", "archive")
    assert store.read("gotchas.md") == "# Gotchas\n\n## Cache\n\nClear it.\n"
    assert store.read(".archive/clock.md").endswith(
        "  from: gotchas.md\n---\n\n# Gotchas\n\n## Clock\n\nUse UTC.\n"
    )


@pytest.mark.parametrize("tier", ["structured", "rules"])
def test_private_text_needs_a_yes(store, move, tier):
    before = store.tree()
    with pytest.raises(Question, match="is private"):
        move("ports.md", tier)
    assert store.tree() == before


def test_a_secret_stays_out_of_the_repository_and_the_diff(store, move):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    store.memos({"MEMORY.md": INDEX, "ports.md": f"The token is {token}\n"})
    with pytest.raises(Refusal, match="holds a secret"):
        move("ports.md", "structured", share=True)
    workspace = Workspace.open(store.project)
    shown = diff(workspace.preview(Drop(("ports.md",))), workspace.places)
    assert "-The token is" in shown
    assert token not in shown


def test_the_bank_absorbs_a_memo(store, move):
    store.memos(
        {"MEMORY.md": TAGS + PORTS, "ports.md": "# Ports\n\nSee [[tags]].\n\n## Proxy\n\n8443\n"}
    )
    move("ports.md", "structured", share=True, bank_file="techContext")
    assert shared(store, "memory-bank/techContext.md") == (
        "# Tech context\n\n## Ports\n\nSee tags.\n\n### Proxy\n\n8443\n"
    )
    assert store.read("MEMORY.md") == TAGS + BANK_LINE
    assert (store.folder / ".archive/ports.md").exists()


def test_the_bank_is_pointed_at_once(store, move):
    move(list(MEMOS), "structured", share=True)
    assert store.read("MEMORY.md").count(BANK_LINE) == 1


def test_there_is_no_seventh_bank_file(move):
    with pytest.raises(Refusal, match="The bank has no file network"):
        move("ports.md", "structured", share=True, bank_file="network")


def test_a_section_is_archived_beside_the_bank_and_returns_to_its_file(store, move):
    text = "# Progress\n\n## Done\n\nSearch.\n\n## Stack\n\nPostgres.\n"
    store.files({"memory-bank/progress.md": text})
    move("memory-bank/progress.md#stack", "archive")
    assert shared(store, "memory-bank/progress.md") == "# Progress\n\n## Done\n\nSearch.\n"
    move("memory-bank/archive/stack.md", "structured")
    assert shared(store, "memory-bank/progress.md") == text
    assert not (store.project / "memory-bank/archive/stack.md").exists()


def test_a_memo_becomes_a_rule_file_and_no_claude_md(store, move):
    move("tags.md", "rules", share=True)
    assert shared(store, ".claude/rules/tags.md") == (
        "# Tags\n\nTags are final\n\nNever move a published tag.\n"
    )
    assert not (store.project / "CLAUDE.md").exists()


def test_the_team_keeps_a_rule_that_moves_into_private_memory(store, move):
    store.files({"CLAUDE.md": "# Rules\n\n- Use tabs.\n- Sign commits.\n"})
    move("CLAUDE.md#use-tabs", "on-demand")
    assert shared(store, "CLAUDE.md") == "# Rules\n\n- Sign commits.\n"
    assert shared(store, ".claude/archive/use-tabs.md").endswith("\n- Use tabs.\n")
    assert (
        store.read("MEMORY.md") == f"{INDEX}\n## Other memos\n\n- [Rules: Use tabs.](use-tabs.md)\n"
    )
    move("use-tabs.md", "archive")
    assert store.read("MEMORY.md") == INDEX


def test_a_drop_leaves_the_words_of_links(store):
    store.memos({"MEMORY.md": INDEX, "ports.md": "See [the rule](tags.md) and [[tags]].\n"})
    Workspace.open(store.project).apply(Drop(("tags.md",)))
    assert store.read("ports.md") == "See the rule and tags.\n"
    assert store.read("MEMORY.md") == INDEX.replace(f"## Releases\n\n{TAGS}\n", "")
    assert not (store.folder / "tags.md").exists()


def test_a_move_to_the_same_tier_is_refused(move):
    with pytest.raises(Refusal, match="already in on-demand"):
        move("tags.md", "on-demand")


def test_the_diff(store):
    workspace = Workspace.open(store.project)
    plan = workspace.preview(MoveTo(("ports.md",), Tier.ARCHIVE))
    assert diff(plan, workspace.places).startswith(
        "rename ports.md → .archive/ports.md\n--- MEMORY.md\n+++ MEMORY.md\n"
        f"@@ -4,6 +4,2 @@\n \n {TAGS}-\n-## Local\n-\n-{PORTS}"
    )


def test_a_link_of_a_memo_to_itself_stays_true(store, move):
    store.memos({"MEMORY.md": INDEX, "tags.md": "See [below](tags.md#why).\n"})
    move("tags.md", "archive")
    assert store.read(".archive/tags.md") == "See [below](tags.md#why).\n"


def test_a_comment_is_not_quoted_in_the_index(store, move):
    store.memos({"MEMORY.md": TAGS, "ports.md": "<!-- imported -->\nThe proxy has 8443.\n"})
    move("ports.md", "on-demand")
    assert store.read("MEMORY.md") == f"{TAGS}- [Ports](ports.md) — The proxy has 8443.\n"


def test_a_heading_that_the_user_wrote_outlasts_always(store, move):
    index = f"## Memos\n\n{TAGS}\n## Local\n\n{PORTS}"
    store.memos({"MEMORY.md": index})
    move("ports.md", "index")
    move("ports.md", "on-demand")
    assert store.read("MEMORY.md") == index


def test_a_name_in_prose_returns_as_it_was_typed(store, move):
    store.memos({"ops/release.md": "Read tags.md first.\n"})
    move("tags.md", "archive")
    assert store.read("ops/release.md") == "Read .archive/tags.md first.\n"
    move(".archive/tags.md", "on-demand")
    assert store.read("ops/release.md") == "Read tags.md first.\n"


def test_a_rule_that_names_another_memo_does_not_raise_that_one(store, move):
    store.memos({"MEMORY.md": INDEX, "tags.md": "Never tag before reading `ports.md`.\n"})
    move("tags.md", "index")
    assert f"- Releases: Never tag before reading ports. {TAGS[2:]}" in store.read("MEMORY.md")
    assert [entry.id for entry in store.memory().entries if entry.tier == "index"] == ["tags.md"]
    move("tags.md", "on-demand")
    assert store.read("MEMORY.md") == INDEX


@pytest.mark.parametrize(
    ("text", "hook"),
    [
        (
            "What was done:\n- Fixed tax.\n- Added `cart`\n\nMore.",
            "What was done: Fixed tax; Added cart",
        ),
        ("# Log\n\n**한 일:**\n\n세금을 고쳤다.", "한 일: 세금을 고쳤다"),
        ("Done:\nthe tax is fixed", "Done: the tax is fixed"),
        ("- Done:\n  - the tax\n- Open: mail", "Done: the tax"),
        ("Run:\n\n```\nmake a\nmake b\n```\n\nNever on Fridays.", "Run: make a …"),
        ("Ports:\n\n| App | Port |\n| - | - |\n| web | 80 |", "Ports: a table of App, Port"),
    ],
)
def test_a_pointer_says_what_a_lead_in_introduces(store, run, text, hook):
    (store.folder / "notes.md").write_text(text, encoding="utf-8")
    assert run("move", "notes.md", "on-demand").code == 0
    assert f"(notes.md) — {hook}\n" in store.read("MEMORY.md")
