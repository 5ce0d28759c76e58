import pytest

from support import memo


@pytest.mark.parametrize("name", ["", " ", "?!"])
def test_an_id_without_letters_gets_only_the_error(shop, run, caplog, name):
    refused = run("move", name, "index")
    assert refused.code == 2 and "There is no entry" in refused.err
    assert not caplog.records


@pytest.mark.parametrize("ours", ["Use pnpm.\n", "## Tools\n\nUse pnpm.\n", "- Use pnpm.\n"])
@pytest.mark.parametrize("theirs", ["Use pnpm. Pin it.\n", "Pin it.\n\nUse pnpm.\n", "# A\n\nB.\n"])
def test_a_merge_keeps_the_blank_line_after_the_frontmatter(store, run, ours, theirs):
    store.memos({"a.md": f"---\nname: a\n---\n\n{ours}", "b.md": memo(theirs)})
    assert run("merge", "a.md", "b.md").code == 0
    assert "\n---\n\n" in store.read("a.md")
