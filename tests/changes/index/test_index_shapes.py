"""Indexes as people write and save them, and indexes that are full."""

from unicodedata import normalize

import pytest

from memtriage.claude.cutoff import MAX_LINES, MAX_UNITS
from support import memo, write

MEMOS = {f"{name}.md": memo(f"Always check {name}.") for name in "abc"}
LIST = "- [A](a.md) — one\n- [B](b.md) — two\n- [C](c.md) — three\n"
SHAPES = {
    "flat": LIST,
    "title": f"# Notes\n\n{LIST}",
    "tight title": f"# Notes\n{LIST}",
    "frontmatter": f"---\nname: index\n---\n\n{LIST}",
    "crlf": f"# Notes\n\n{LIST}".replace("\n", "\r\n"),
    "bom": f"\ufeff{LIST}",
    "bom and title": f"\ufeff# Notes\n{LIST}",
    "no final newline": LIST.rstrip("\n"),
    "stars": LIST.replace("- ", "* "),
    "numbers": "1. [A](a.md)\n2. [B](./b.md)\n3. [C](c.md)\n",
    "loose": LIST.replace("\n-", "\n\n-"),
    "continued": LIST.replace("\n", "\n  and more\n"),
    "table": "## All\n\n| Memo | Use |\n|-|-|\n| [A](a.md) | 1 |\n| `b.md` | 2 |\n| c.md | 3 |\n",
    "prose": "## All\n\nRead [the first](a.md), then `b.md`\nand last of all [[c]] too.\n",
    "same headings": "## X\n- [A](a.md)\n\n## Y\n- [B](b.md)\n\n## Y\n- [C](c.md)\n",
}


@pytest.mark.parametrize("name", MEMOS)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_archive_gives_the_index_back(store, move, shape, name):
    store.memos({"MEMORY.md": SHAPES[shape], **MEMOS})
    move(name, "archive")
    assert name not in store.read("MEMORY.md")
    move(f".archive/{name}", "on-demand")
    assert store.read("MEMORY.md") == SHAPES[shape]


@pytest.mark.parametrize("name", MEMOS)
# A title gains a blank line below it, which stays.
@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"tight title", "bom and title"}))
def test_always_gives_the_index_back(store, move, shape, name):
    store.memos({"MEMORY.md": SHAPES[shape], **MEMOS})
    move(name, "index")
    assert [e.id for e in store.memory().entries if e.tier == "index" and not e.is_part] == [name]
    move(name, "on-demand")
    assert store.read("MEMORY.md") == SHAPES[shape]


def test_the_file_keeps_its_bom_and_line_ends(store, move):
    store.memos({"MEMORY.md": "\ufeff## All\r\n- [A](a.md)\r\n- [B](b.md)", **MEMOS})
    move("a.md", "index")
    assert store.read("MEMORY.md") == (
        "\ufeff## Always\r\n\r\n- All: Always check a. [A](a.md)\r\n\r\n## All\r\n- [B](b.md)"
    )


def test_a_sentence_loses_only_the_link(store, move):
    store.memos({"MEMORY.md": "Before a release, read [the list](a.md)\nand then sign.\n", **MEMOS})
    move("a.md", "archive")
    assert store.read("MEMORY.md") == "Before a release, read the list\nand then sign.\n"


@pytest.mark.parametrize(("first", "second"), [("*", "*"), ("1.", "2."), ("9)", "10)")])
def test_a_new_pointer_continues_the_list(store, move, first, second):
    store.memos({"MEMORY.md": f"{first} [A](a.md)\n", **MEMOS})
    move("b.md", "on-demand")
    assert store.read("MEMORY.md") == f"{first} [A](a.md)\n{second} [B](b.md) — Always check b.\n"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("link", ["배포%20순서.md", "<배포 순서.md>", "./배포 순서.md"])
def test_names_with_hangul_and_spaces(store, move, form, link):
    name, index = normalize(form, "배포 순서.md"), f"- [A](a.md)\n- [배포]({link}) — 순서\n"
    store.memos({"MEMORY.md": index, name: "먼저 백업한다.\n", "a.md": f"[배포]({link})\n"})
    move("배포 순서.md", "archive")
    assert store.read("MEMORY.md") == "- [A](a.md)\n"
    assert ".archive/배포%20순서.md" in normalize("NFC", store.read("a.md"))
    move(".archive/배포 순서.md", "on-demand")
    assert (store.read("MEMORY.md"), store.read(name)) == (index, "먼저 백업한다.\n")


def test_a_pointer_returns_to_its_sub_index(store, move):
    listing = "# Topic\n\n- [A](../a.md) — one\n- [B](../b.md) — two\n- [C](../c.md)\n"
    store.memos({"MEMORY.md": "- [Topic](topic/list.md)\n", "topic/list.md": listing, **MEMOS})
    move("b.md", "index")
    assert "- Topic: Always check b. [B](b.md) — two\n" in store.read("MEMORY.md")
    move("b.md", "archive")
    assert store.read("topic/list.md") == listing.replace("- [B](../b.md) — two\n", "")
    move(".archive/b.md", "on-demand")
    assert store.read("topic/list.md") == listing
    assert store.read("MEMORY.md") == "- [Topic](topic/list.md)\n"


def test_the_first_pointer_makes_the_index(store, move):
    write(store.folder, MEMOS)
    move("a.md", "on-demand")
    assert store.read("MEMORY.md") == "- [A](a.md) — Always check a.\n"


def fill(store, lines, head=""):
    files = {f"n{n}.md": memo(f"Fact {n}.") for n in range(len(lines))}
    store.memos({"MEMORY.md": head + "".join(lines), **files, **MEMOS})


def loaded(store):
    return {path.name for path, route in store.memory().graph.routes.items() if route.loaded}


FULL = {
    "lines": [f"- [Note {n}](n{n}.md)\n" for n in range(MAX_LINES)],
    "units": [f"- [Note {n}](n{n}.md) ".ljust(MAX_UNITS // 50 - 1, "가") + "\n" for n in range(50)],
}


@pytest.mark.parametrize("tier", ["on-demand", "index"])
@pytest.mark.parametrize("limit", FULL)
def test_a_full_index_folds_pointers_unchanged(store, move, limit, tier):
    fill(store, FULL[limit])
    before = loaded(store)
    assert len(before) == len(FULL[limit])
    plan = move("a.md", tier)
    assert "The index is full" in plan.notes[0]
    assert store.memory().cutoff.first_unloaded_row is None
    assert loaded(store) == before | {"a.md", "more-memos-index.md"}
    both = store.read("MEMORY.md") + store.read("more-memos-index.md")
    assert all(both.count(line) == 1 for line in FULL[limit])
    assert "(a.md)" in store.read("MEMORY.md")


def test_a_pointer_below_the_cut_off_is_carried_up(store, move):
    fill(store, [*FULL["lines"], "- [Mine](a.md) — as I wrote it\n"])
    move("a.md", "on-demand")
    assert "- [Mine](a.md) — as I wrote it" in store.memory().cutoff.loaded_text
    assert store.read("MEMORY.md").count("(a.md)") == 1


def test_folding_does_not_cut_a_table_in_two(store, move):
    fill(store, [f"| [Note {n}](n{n}.md) | x |\n" for n in range(198)], "| Memo | Use |\n|-|-|\n")
    before = loaded(store)
    move("a.md", "on-demand")
    assert loaded(store) == before | {"a.md", "more-memos-index.md"}
    marks = "".join("|" if t.startswith("|") else " " for t in store.read("MEMORY.md").split("\n"))
    assert len(marks.split()) == 1


def test_content_makes_way_when_there_is_no_pointer_to_fold(store, move):
    log = "".join(f"Step {n} is done.\n" for n in range(MAX_LINES - 2))
    store.memos({"MEMORY.md": f"## Log\n\n{log}", **MEMOS})
    move("a.md", "on-demand")
    assert store.read("log.md").endswith(f"## Log\n\n{log}")
    assert loaded(store) == {"a.md", "log.md"}
