import json

import pytest

from conversation import NOBODY_TO_ASK, REJECTED, Conversation, ago
from driving import driving
from support import memo


def says(store, session, words, days_ago=1, how=REJECTED):
    talk = Conversation(store, session, days_ago)
    talk.runs("cat .env", "DB_PASSWORD=tR7-kq92LmZx41")
    return talk.is_refused("make", how | {"userFeedback": words})


def listed(run):
    cards = json.loads(run("review", "--json").out)["cards"]
    return [card for card in cards if card["check"] == "said-again"]


@pytest.mark.parametrize(
    "words", ["Write commit messages in English", "커밋 메시지는 영어로 써", "提交信息要用英文写"]
)
def test_it_takes_two_conversations_and_a_copy_is_not_one(shop, run, words):
    says(shop, "a", words, 3).resumed(shop, "fork")
    says(shop, "script", words, 2, NOBODY_TO_ASK)
    assert not listed(run)
    says(shop, "b", words)
    assert len(listed(run)[0]["evidence"]) == 2
    assert len(listed(run)) == 1


@pytest.mark.parametrize("words", ["no", "continue", "No, stop, that is wrong again"])
def test_a_bare_objection_is_not_listed(shop, run, words):
    says(shop, "a", words, 2)
    says(shop, "b", words)
    assert not listed(run)


def test_no_secret_is_shown_or_stored(shop, run, home):
    says(shop, "a", "Keep tR7-kq92LmZx41 out of shell commands", 2)
    says(shop, "b", "Keep tR7-kq92LmZx41 out of shell commands")
    assert "Keep REDACTED out" in listed(run)[0]["evidence"][0]
    (cache,) = home.rglob("corrections.json")
    assert "kq92" not in cache.read_text()


async def test_enter_changes_nothing_and_the_card_does_not_return(shop):
    says(shop, "a", "Write commit messages in English", 2)
    says(shop, "b", "No, commit messages in English please")
    async with driving(shop, first_action="review") as app:
        assert "in English please" in app.screen
        await app.press("enter")
        assert "Said again" not in app.screen
    assert all("English" not in path.read_text() for path in shop.folder.glob("*.md"))
    says(shop, "c", "Write commit messages in English", 0.5)
    async with driving(shop, first_action="review") as app:
        assert "Said again" not in app.screen


async def test_a_new_lesson_opens_the_filled_form(shop):
    says(shop, "a", "Write commit messages in English", 2)
    says(shop, "b", "Write commit messages in English")
    async with driving(shop, first_action="review") as app:
        await app.press("a", "ctrl+s", "enter")
    assert "Corrections on" in shop.read("write-commit-messages-in-english.md")


async def test_only_what_was_said_after_the_memo_is_a_repeat(shop, run):
    shop.memos({"tabs.md": memo("Indent Makefiles with tabs.", created=ago(5).date())})
    says(shop, "a", "Indent Makefiles with tabs", 9)
    assert not listed(run)
    says(shop, "b", "I told you: tabs in Makefiles")
    async with driving(shop, first_action="review") as app:
        await app.press("a")
    assert "repeats: 2" in shop.read("tabs.md")
    assert "I told you" in shop.read("tabs.md")
