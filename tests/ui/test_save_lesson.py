import pytest
from textual import events

from driving import driving

NAME = "restart-vite-after-editing-its-config.md"


async def test_a_lesson_is_saved_with_five_keys_apart_from_typing(shop):
    async with driving(shop, first_action="add") as app:
        for words in (
            "Restart Vite after editing its config",
            "Read once",
            "Old alias",
            "See the log",
        ):
            await app.type(words)
            await app.press("enter")
        assert "needed now and then? yes" in app.text
        await app.press("enter")
        assert app.app.return_value == f"Saved {NAME} in on-demand"
    assert shop.read(NAME) == (
        "---\nname: restart-vite-after-editing-its-config\n"
        'description: "Restart Vite after editing its config"\n'
        "metadata:\n  node_type: memory\n  type: feedback\n---\n\n"
        "Restart Vite after editing its config\n\n**Why:** Read once\n\n"
        "**Symptom:** Old alias\n\n**How to apply:** See the log\n"
    )
    assert shop.read("MEMORY.md").endswith(f"config]({NAME}) — Old alias\n")


@pytest.mark.parametrize(
    "labels", [("Rule", "Why", "Symptom", "Check"), ("규칙", "이유", "증상", "확인")]
)
async def test_pasted_text_with_labels_fills_the_fields(shop, labels):
    parts = ("배포 전에 캐시를 비운다", "옛 파일이 남는다", "화면이 깨진다", "헤더를 본다")
    async with driving(shop) as app:
        await app.press("n")
        lines = (f"{label}: {part}" for label, part in zip(labels, parts, strict=True))
        app.app.post_message(events.Paste("\r".join(lines)))
        await app.until(lambda: app.app.screen.values["check"])
        assert tuple(app.app.screen.values.values()) == (*parts, "")
        await app.press("enter", "enter")
    assert "**Symptom:** 화면이 깨진다" in shop.read("배포-전에-캐시를-비운다.md")


async def test_one_key_turns_the_save_into_a_repeat_that_leads_to_the_queue(shop):
    before = set(shop.folder.glob("*.md"))
    async with driving(shop) as app:
        await app.type("nno npm install")
        await app.until(lambda: "Use pnpm" in app.text)
        assert "no alternative" in app.text
        await app.type("\nit broke the lockfile")
        await app.press("ctrl+r", "y")
        assert "pnpm.md" in app.main.listing.queued
    assert "repeats: 2" in shop.read("pnpm.md")
    assert shop.read("pnpm.md").endswith(":** no npm install — it broke the lockfile\n")
    assert set(shop.folder.glob("*.md")) == before


async def test_a_secret_is_refused_and_nothing_typed_is_lost(shop):
    before = shop.tree()
    async with driving(shop) as app:
        await app.type("npassword: kettle-77!")
        await app.press("ctrl+s")
        assert "holds a secret" in app.screen
        await app.press("ctrl+u")
        await app.type("Lint first")
        await app.press("ctrl+s", "escape")
        assert app.app.screen.values["rule"] == "Lint first"
        await app.press("ctrl+q")
        assert "Escape again" in app.screen
    assert shop.tree() == before


async def test_another_answer_changes_the_tier(shop):
    async with driving(shop) as app:
        await app.type("nLint first")
        await app.press("ctrl+s", "1", "enter")
    assert shop.memory().entry("lint-first.md").tier == "index"


async def pasted(app, text):
    app.app.post_message(events.Paste(text.replace("\n", "\r")))
    await app.press("end")
    return app.app.screen.values


async def test_an_error_message_with_a_label_stays_in_its_field(shop):
    message = "TypeError: fetch failed\n  cause: ECONNREFUSED"
    async with driving(shop) as app:
        await app.type("nStart the database\n\n")
        values = await pasted(app, message)
    assert tuple(values.values()) == ("Start the database", "", message, "", "")


async def test_pasted_commands_keep_their_lines(shop):
    block = "```sh\nmake clean # first\nmake\n```"
    async with driving(shop) as app:
        await app.press("n")
        await pasted(app, f"Rule: Build afresh\nWhy: stale objects\nCheck:\n{block}")
        await app.press("ctrl+j", "x", "ctrl+s", "enter")
    assert shop.read("build-afresh.md").endswith(f"**How to apply:**\n{block}\nx\n")


async def test_a_repeat_keeps_the_lines_of_what_was_pasted(shop):
    async with driving(shop) as app:
        await app.press("n")
        await pasted(app, "Rule: Purge the CDN after a photo\nCheck:\n```\npurge a\npurge b\n```")
        await app.until(lambda: "one of these again" in app.text)
        await app.press("ctrl+r")
    assert shop.read("cdn.md").endswith("after a photo\n\n```\npurge a\npurge b\n```\n")
