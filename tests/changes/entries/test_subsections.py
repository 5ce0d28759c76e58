"""A subsection never ends up under another heading."""

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.intents import Drop
from support import memo

TOP = "# Shop\n\n- Use tabs.\n\n"
API = "## API\n\nRoutes are versioned.\n\n"
BELOW = (
    "### Errors\n\nErrors are JSON.\n\n#### Codes\n\nSee the table.\n\n"
    "### Paging\n\n- By cursor.\n- Fifty.\n"
)
STYLE = "## Style\n\nShort lines.\n"
RULES = f"{TOP}{API}{BELOW}\n{STYLE}"


@pytest.fixture(autouse=True)
def shop(store):
    store.memos({"MEMORY.md": "# Shop\n"})
    store.files({"CLAUDE.md": RULES})


def shared(store, name):
    return (store.project / name).read_bytes().decode()


def drop(store, *ids):
    workspace = Workspace.open(store.project)
    workspace.apply(Drop(ids), workspace.preview(Drop(ids)))


@pytest.mark.parametrize("tier", ["structured", "on-demand", "index", "archive"])
@pytest.mark.parametrize("ids", [["api"], ["errors", "api", "fifty"]])
def test_subsections_go_along(store, move, tier, ids):
    plan = move([f"CLAUDE.md#{name}" for name in ids], tier)
    assert shared(store, "CLAUDE.md") == TOP + STYLE
    homes = [step.after for step in plan.steps if "Errors are JSON" in (step.after or "")]
    assert homes
    assert all(text.endswith(API + BELOW) and text.count("### Errors") == 1 for text in homes)
    assert "CLAUDE.md#api takes 3 subsections along: “Errors”, “Codes”, “Paging”." in plan.notes


def test_a_sibling_stays(store, move):
    move("CLAUDE.md#errors", "archive")
    assert shared(store, "CLAUDE.md") == f"{TOP}{API}{BELOW[BELOW.index('### Paging') :]}\n{STYLE}"


def test_the_text_under_a_files_title_takes_nothing_along(store, move):
    plan = move("CLAUDE.md#shop", "archive")
    assert shared(store, "CLAUDE.md") == RULES.replace("- Use tabs.\n\n", "")
    assert not any("along" in note for note in plan.notes)


def test_a_section_of_the_index_goes_whole(store, move):
    store.memos({"MEMORY.md": f"# Shop\n\n{API}{BELOW}\n{STYLE}"})
    move("MEMORY.md#routes-are-versioned", "archive")
    assert store.read("MEMORY.md") == f"# Shop\n\n{STYLE}"
    assert store.read(".archive/api.md").endswith(API + BELOW)


def test_pointers_stay_in_the_index_under_their_headings(store, move):
    rest = "### Errors\n\n- [Codes](codes.md)\n"
    store.memos({"MEMORY.md": API + rest, "codes.md": memo("Four digits.")})
    move("MEMORY.md#routes-are-versioned", "archive")
    assert store.read("MEMORY.md") == f"## API\n\n{rest}"


def test_a_deep_heading_stays_over_its_pointers(store, move):
    rest = "#### Errors\n\n- [Codes](codes.md)\n"
    store.memos({"MEMORY.md": API + rest, "codes.md": memo("Four digits.")})
    move("MEMORY.md#routes-are-versioned", "archive")
    assert store.read("MEMORY.md") == f"## API\n\n{rest}"


def test_a_link_to_a_subsection_follows_it(store, move):
    store.files({"AGENTS.md": "See [errors](CLAUDE.md#errors) and [style](CLAUDE.md#style).\n"})
    store.files({"CLAUDE.md": f"@AGENTS.md\n\n{RULES}"})
    move("CLAUDE.md#api", "structured", bank_file="techContext")
    assert shared(store, "AGENTS.md") == (
        "See [errors](memory-bank/techContext.md#errors) and [style](CLAUDE.md#style).\n"
    )


def test_a_secret_in_a_subsection_is_not_shared(store, move):
    store.memos({"MEMORY.md": f"{API}### Access\n\nghp_{'aB3dE6gH9' * 4}\n"})
    with pytest.raises(Refusal, match="secret"):
        move("MEMORY.md#routes-are-versioned", "structured", share=True)


def test_a_drop_leaves_the_subsections_their_heading(store):
    drop(store, "CLAUDE.md#api")
    assert shared(store, "CLAUDE.md") == RULES.replace("Routes are versioned.\n\n", "")


def test_a_heading_is_dropped_with_its_last_subsection(store):
    store.files({"CLAUDE.md": f"{TOP}{API}### Errors\n\nJSON.\n\n{STYLE}"})
    drop(store, "CLAUDE.md#api", "CLAUDE.md#errors")
    assert shared(store, "CLAUDE.md") == TOP + STYLE
