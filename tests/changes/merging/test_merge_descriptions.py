"""A memo that opens with a bare list has only its description to say what the items are."""

import pytest


def described(description, body):
    return f"---\nname: x\ndescription: {description}\ntype: feedback\n---\n\n{body}\n"


def labels_above(shop, words):
    document = shop.memory().entry("one.md").document
    [row] = [row for row, line in enumerate(document.lines) if words in line]
    return document.context_at(row).labels


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("ours", "our_item", "theirs", "their_item"),
    [
        ("Jede Woche", "Cache leeren", "Niemals in Produktion", "Datenbank löschen"),
        ("하지 말 것", "금요일에 배포", "매일 할 것", "백업 확인"),
        ("可以删除", "构建缓存", "绝对不要删除", "上传目录"),
    ],
)
def test_each_list_stays_below_its_description(shop, run, ends, ours, our_item, theirs, their_item):
    shop.memos(
        {
            "one.md": described(ours, f"- {our_item}").replace("\n", ends),
            "two.md": described(theirs, f"- {their_item}").replace("\n", ends),
        }
    )
    assert run("merge", "one.md", "two.md").code == 0
    assert labels_above(shop, our_item) == (f"{ours}:",)
    assert labels_above(shop, their_item) == (f"{theirs}:",)


def test_lists_with_one_description_become_one_list(shop, run):
    shop.memos({"one.md": described("禁止", "- 削除"), "two.md": described("禁止", "- 再起動")})
    assert run("merge", "one.md", "two.md").code == 0
    assert shop.read("one.md").endswith("---\n\n- 削除\n- 再起動\n")


def test_code_stays_below_its_description(shop, run):
    cleanup, banned = described("정리", "~~~\nmake clean\n~~~"), described("금지", "~~~\nwipe\n~~~")
    shop.memos({"one.md": cleanup, "two.md": banned})
    assert run("merge", "one.md", "two.md").code == 0
    assert labels_above(shop, "make clean") == ("정리:",)
    assert labels_above(shop, "wipe") == ("금지:",)


@pytest.mark.parametrize("ban", ["Niemals tun", "してはいけないこと"])
def test_a_bare_list_under_always_follows_its_description(shop, run, ban):
    shop.memos({"one.md": described(ban, "- Force-Push\n- Reset")})
    assert run("move", "one.md", "index").code == 0
    assert f"- {ban}: Force-Push" in shop.read("MEMORY.md")
