"""Reference links stay whole when slim, merge or a move to the index rewrites their text."""

import pytest


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_merge_keeps_the_definitions_of_both(store, run, newline):
    kept = "Never purge [the CDN][d] at noon.\n\n[d]: https://example.com/a\n"
    other = "Never purge the CDN at noon. Ask [the owner][d] first.\n\n[d]: https://example.com/b\n"
    store.memos({"a.md": kept.replace("\n", newline), "b.md": other})
    assert run("merge", "a.md", "b.md").code == 0
    assert (store.folder / "a.md").read_bytes().decode().split(newline) == [
        "Never purge [the CDN][d] at noon.",
        "",
        "[d]: https://example.com/a",
        "",
        "Never purge the CDN at noon. Ask [the owner][d-2] first.",
        "",
        "[d-2]: https://example.com/b",
        "",
    ]


def test_slim_gives_a_memo_the_definitions_that_it_uses(store, run):
    steps = "Then wait.\n" * 12
    index = f"## Deploy\n\nSee [the docs][d].\n{steps}\n## Links\n\n[d]: https://example.com/d\n"
    store.memos({"MEMORY.md": index})
    run("slim")
    assert store.read("deploy.md").endswith("Then wait.\n\n[d]: https://example.com/d\n")


def test_a_rule_in_the_index_has_no_label_without_its_definition(store, run):
    store.memos({"a.md": "Never purge [the CDN][d] at noon.\n\n[d]: https://example.com/a\n"})
    run("move", "a.md", "index")
    assert "- Never purge the CDN at noon. [" in store.read("MEMORY.md")
