import pytest

from support import memo

LESSONS = {
    "Busy port": "Stop the old dev server before starting another.",
    "Safari login": "Safari drops secure cookies on plain localhost.",
    "영수증": "영수증 날짜는 한국 시간으로 찍는다.",
}


def listed(pattern):
    return "# Odds and ends\n\n" + "".join(pattern.format(*pair) for pair in LESSONS.items())


@pytest.mark.parametrize("name", ["debugging.md", "odds.md"])
@pytest.mark.parametrize("ends", ["\n", "\r\n"])
@pytest.mark.parametrize("pattern", ["## {}\n\n{}\n\n", "### {}\n{}\n", "- **{}**: {}\n"])
def test_each_lesson_gets_a_memo_and_a_pointer(shop, run, name, ends, pattern):
    before = shop.memos({name: listed(pattern).replace("\n", ends)}).tree()
    assert run("split", name).code == 0
    memory, index = shop.memory(), shop.read("MEMORY.md")
    for title, text in LESSONS.items():
        [entry] = [entry for entry in memory.entries if text in entry.body]
        assert entry.description and not entry.is_part
        assert f"[Odds and ends: {title}" in index and memory.route(entry).hops == 1
    assert name not in index
    run("undo")
    assert shop.tree() == before


def test_text_that_belongs_to_no_lesson_stays(shop, run):
    shop.memos({"odds.md": "Collected on the old laptop.\n\n" + listed("## {}\n\n{}\n\n")})
    run("split", "odds.md")
    assert "old laptop" in shop.read("odds.md") and "Safari" not in shop.read("odds.md")


def test_one_idea_is_not_split(shop, run):
    refused = run("split", "pnpm.md")
    assert refused.code == 2 and "no two sections" in refused.err


def test_a_sub_index_is_not_split(shop, run):
    shop.memos({"more.md": memo("## A\n\n- [a](pnpm.md)\n\n## B\n\n- [b](cdn.md)")})
    assert "list of pointers" in run("split", "more.md").err
