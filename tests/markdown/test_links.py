import pytest

from memtriage.markdown.links import find_links
from support import memo


@pytest.mark.parametrize(
    ("text", "style", "target", "typed"),
    [
        ("[A](a.md#top)", "markdown", "a.md", "a.md"),
        ('[A [1]](a.md "tip")', "markdown", "a.md", "a.md"),
        ("[A](my%20note.md)", "markdown", "my note.md", "my%20note.md"),
        ("[A](<my note.md>)", "markdown", "my note.md", "my note.md"),
        ("[A](note (old).md)", "markdown", "note (old).md", "note (old).md"),
        ("\ufeff[a]: a.md", "markdown", "a.md", "a.md"),
        ("[[other#top|Other]]", "wiki", "other", "other"),
        ("see `my note.md`", "name", "my note.md", "my note.md"),
        ("see `topics/`", "name", "topics/", "topics/"),
        ("자세한 것은 배포.md에 있다", "name", "배포.md", "배포.md"),
    ],
)
def test_each_form_of_link(text, style, target, typed):
    [link] = find_links(text)
    assert (link.style, link.target, text[slice(*link.target_span)]) == (style, target, typed)


@pytest.mark.parametrize("text", ["[A](https://x.example/a.md)", "[A](#top)", "a.mdx", "`*.md`"])
def test_what_is_no_local_link(text):
    assert find_links(text) == []


@pytest.mark.parametrize("around", ["`{}`", "```\n{}\n```", "~~~\n{}\n~~~", "<!-- {} -->"])
def test_an_example_is_marked(around):
    links = find_links(around.format("[A](a.md)") + "\n[B](b.md)")
    assert [link.in_code for link in links] == [True, False]


def test_a_wikilink_resolves_by_file_name_or_by_name(store):
    store.memos({"a.md": "[[b_c]] [[Long name]] [[none]]", "b-c.md": "x"})
    memory = store.memos({"d.md": memo("x", name="Long name")}).memory()
    targets = memory.graph.targets(memory.entry("a.md").document)
    assert [path.name for _, path in targets] == ["b-c.md", "d.md"]


def test_routes_follow_sub_indexes_and_folders_and_know_the_cut_off(store):
    index = "- [T](topics.md)\n- `old/`\n" + "text\n" * 200 + "- [L](late.md)\n"
    files = dict.fromkeys(["a.md", "b.md", "old/c.md", "late.md", "lost.md"], "x")
    topics = "- [A](a.md)\n- [B](b.md)\n"
    memory = store.memos({"MEMORY.md": index, "topics.md": topics, **files}).memory()
    routes = {name: (r := memory.route(memory.entry(name))) and r[:2] for name in files}
    assert routes == {
        "a.md": (True, 2),
        "b.md": (True, 2),
        "old/c.md": (True, 2),
        "late.md": (False, 1),
        "lost.md": None,
    }
    assert memory.is_cut_off(memory.entry("late.md"))


@pytest.mark.parametrize(
    ("index", "rows"),
    [
        ("- [A](a.md) — hook\n  more of it\n- text\n", {0, 1}),
        ("- Ask first. See `a.md`\n", {0}),
        ("The rest is in a.md.\nOther words.\n", {0}),
        ("| `a.md` | hook |\n", {0}),
        ("- [Gone](gone.md)\n", {0}),
        ("- Keep README.md short\n", set()),
        ("\ufeff# [A](a.md)\n", set()),
        ("~~~\na.md\n~~~\n", set()),
        ("<!-- was `a.md` -->\n", set()),
        ("A sentence that runs on\npast `a.md` and ends\nonly here.\n", set()),
        ("- " + "A long log. " * 50 + "It touched a.md too.\n", set()),
    ],
)
def test_which_rows_are_pointers(store, index, rows):
    assert store.memos({"MEMORY.md": index, "a.md": "x"}).memory().pointer_rows == rows
