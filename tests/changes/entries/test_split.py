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


def made(store, words):
    """The memo that holds these words, and its pointer."""
    [entry] = [e for e in store.memory().entries if words in e.body and not e.is_part]
    [pointer] = [line for line in store.read("MEMORY.md").split("\n") if f"({entry.id})" in line]
    return entry, pointer


@pytest.mark.parametrize("name", ["lessons.md", "odds.md"])
@pytest.mark.parametrize(
    ("above", "ban"),
    [
        ("Never do these on the live site:", "Never"),
        ("## Auf keinen Fall", "keinen"),
        ("# 禁止事項", "禁止"),
        ("**하지 말 것**", "말 것"),
        ("運用中のサーバーに対しては、" * 9 + "次の操作を行わないこと。", "行わない"),
    ],
)
def test_an_item_keeps_the_ban_above_it(shop, run, name, above, ban):
    shop.memos({name: memo(f"{above}\n\n- Reseed\n- Flush the queue\n- Reboot")})
    assert run("split", name).code == 0
    entry, pointer = made(shop, "Flush the queue")
    assert entry.body == f"{above}\n\n- Flush the queue"
    assert ban in entry.title and ban in entry.description and ban in pointer
    assert "Flush the queue" in entry.description and "Flush the queue" in pointer


def test_a_bare_list_keeps_the_description_that_introduced_it(shop, run):
    shop.memos({"odds.md": memo("- Reseed\n- Flush the queue", "Forbidden on the live site")})
    run("split", "odds.md")
    assert made(shop, "Flush")[0].description == "Forbidden on the live site: Flush the queue"


def test_each_list_keeps_its_own_lead_in_and_each_item_its_code(shop, run):
    text = "Never:\n\n- Reseed\n- Reboot\n\nSafe:\n\n- Warm up\n  - twice\n\n```\nmake warm\n```"
    shop.memos({"odds.md": memo(text)})
    run("split", "odds.md")
    assert made(shop, "Reboot")[0].body == "Never:\n\n- Reboot"
    assert made(shop, "Warm up")[0].body == text[text.index("Safe") :]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.md", "Release:\n\n1. Freeze\n2. Tag\n3. Push"),
        ("release.md", "1. Freeze\n\n```\nmake\n```\n\n2. Tag\n3. Push"),
        ("release.md", "## Schritt 1\n\nEinfrieren.\n\n## Schritt 2\n\nMarkieren."),
    ],
)
def test_the_steps_of_a_procedure_are_not_parted(shop, run, name, text):
    before = shop.memos({name: memo(text)}).tree()
    assert "must stay together" in run("split", name).err
    assert shop.tree() == before


def test_no_heading_is_left_empty(shop, run):
    text = "From the old laptop.\n\n## Shop\n\n### Ports\n\nUse 3001.\n\n### Fonts\n\nSelf-host.\n"
    shop.memos({"odds.md": text})
    run("split", "odds.md")
    assert shop.read("odds.md") == "From the old laptop.\n"
    assert (
        made(shop, "Use 3001")[0].body
        == "From the old laptop.\n\n## Shop\n\n### Ports\n\nUse 3001."
    )


def test_lessons_that_open_alike_get_different_names(shop, run):
    opening = "The nightly import of the supplier's price list " * 5
    shop.memos({"odds.md": f"- {opening} hangs\n- {opening} crashes\n"})
    run("split", "odds.md")
    first, second = made(shop, "hangs")[0], made(shop, "crashes")[0]
    assert first.title != second.title and first.description != second.description


def test_a_dismissal_holds_although_the_memo_gains_the_title_of_its_file(shop, run):
    text = "# Shop\n\n## Suite\n\nThe suite currently has 49 tests.\n\n## Ports\n\nUse 3001.\n"
    shop.memos({"notes.md": text})
    assert run("dismiss", "perishable", "notes.md#suite").code == 0
    run("split", "notes.md")
    assert "suite.md" not in run("check", "--only", "perishable").out
    run("undismiss")
    assert "suite.md" in run("check", "--only", "perishable").out


@pytest.mark.parametrize("caption", ["以下操作一律禁止：", "**Niemals**"])
def test_a_caption_that_every_lesson_takes_along_is_not_left_alone(shop, run, caption):
    sections = "".join(f"## {title}\n\n{text}\n\n" for title, text in LESSONS.items())
    shop.memos({"odds.md": f"{caption}\n\n{sections}"})
    assert run("split", "odds.md").code == 0
    for text in LESSONS.values():
        [entry] = [entry for entry in shop.memory().entries if text in entry.body]
        assert caption in entry.body
    assert "odds.md" not in shop.read("MEMORY.md")


@pytest.mark.parametrize("times", [1, 40])
def test_each_memo_repeats_a_short_opening_and_links_to_a_long_one(shop, run, times):
    opening = " ".join(["운영 서버에서만 적용한다."] * times)
    shop.memos({"odds.md": f"{opening}\n\n" + listed("## {}\n\n{}\n\n")})
    assert run("split", "odds.md").code == 0
    for text in LESSONS.values():
        [entry] = [entry for entry in shop.memory().entries if text in entry.body]
        assert (opening if times == 1 else "](odds.md)") in entry.document.text
    assert opening in shop.read("odds.md")
