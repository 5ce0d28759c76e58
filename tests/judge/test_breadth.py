from unicodedata import normalize

import pytest

from memtriage.judge.guesses.breadth import too_broad

VAGUE = [
    "Always be careful.",
    "Write clean code",
    "- **Follow best practices.**",
    "Don't make mistakes!",
    "Don’t break things.",
    "Always double-check everything.",
    "Make sure everything works correctly.",
    "Keep it simple.",
    "Use good variable names.",
    "Test thoroughly.",
    "Be more careful next time.\n\n**Why:** The user was unhappy with the release.",
    "# Think harder",
    "항상 조심할 것",
    "코드를 깔끔하게 작성한다.",
    "실수하지 말 것",
    "꼼꼼하게 확인하자",
    "常に気をつけること。",
    "きれいなコードを書く",
    "一定要小心。",
    "写干净的代码",
]
SWEEPING = [
    "Never use mocks.",
    "Never use mocks in tests.",
    "Never use mocks.\n\n**Why:** A mocked clock hid a fault in the scheduler.",
    "Never use lodash. It broke the build once.",
    "Don't use decorators. Reason: one broke the build yesterday.",
    "Always judge by column D.\n\n**Why:** Column C was wrong in last week's sheet.",
    "Never use `useEffect`.\n\n**Why:** It once caused an endless loop.",
    "Always write a design note, even for trivial edits.",
    "Use tabs. No exceptions.",
    "Always add retries to everything.",
    "Cache everything.",
    "Never refactor.",
    "Do not ever use inheritance.",
    "테스트에서 절대 mock 쓰지 마라",
    "Never change any file.",
    "Never assume anything.",
    "Never trust the documentation.",
    "All functions must have a docstring.",
    "절대 목을 사용하지 말 것",
    "캐시는 절대 쓰지 않는다.\n이유: 어제 한 번 값이 틀렸다.",
    "모든 변경은 무조건 계획부터 세운다. 예외 없음.",
    "モックは絶対に使わない。",
    "どんな場合でも必ず計画を書くこと。",
    "永远不要使用缓存。",
    "任何情况下都不要重构。",
]
SCOPED = [
    "",
    "Always use pnpm.",
    "Tests must pass.",
    "Run all tests.",
    "Never poll. Once the socket is open, events arrive by themselves.",
    "Always reply in Korean.",
    "Always run the tests before pushing.",
    "Always use type hints in public functions.",
    "Never run `npm install`, use `pnpm add` instead.",
    "All commands must ask before a destructive step.",
    "Never commit secrets. No exceptions.",
    "Never force-push.\n\n**Why:** It once erased a day of work.",
    "Never edit generated files.\n\n**Why:** The next build overwrites them.\n"
    "**How to apply:** Change `schema.graphql` and run `make gen`.",
    "Never mock the database in migration tests.\n\n**Why:** A mock accepts any column name.",
    "Never use mocks, unless the service charges for each call.",
    "Never use mocks. A fake clock is fine.",
    "Be careful with `git clean`: it also removes ignored files.",
    "Be careful: the billing export counts days from zero and skips weekends.",
    "When a migration renames a column, always keep the old one for a release.",
    "The scheduler never runs two jobs at once.",
    "The cache is always empty on Mondays.",
    "The parser throws no exceptions.",
    "Prices are stored as cents.",
    "항상 한국어로 답한다.",
    "배포 전에 반드시 마이그레이션을 확인할 것",
    "비밀번호는 절대 커밋하지 말 것",
    "`rm`을 쓸 때는 경로를 조심할 것",
    "マイグレーションの前に必ずバックアップを取ること。",
    "常に日本語で答える。",
    "始终用中文回答。",
    "修改配置后，必须重启 `nginx`。",
]


@pytest.mark.parametrize("text", VAGUE)
def test_a_rule_that_cannot_be_followed_is_vague(text):
    found = too_broad(text)
    assert "too vague to follow" in found.reason
    assert found.words
    assert all(word in text for word in found.words)


@pytest.mark.parametrize("text", SWEEPING)
def test_a_rule_that_nothing_limits_is_too_broad(text):
    found = too_broad(text)
    assert found.words
    assert all(word in text for word in found.words)


@pytest.mark.parametrize("text", SCOPED)
def test_a_limited_rule_or_a_fact_is_left_alone(text):
    assert too_broad(text) is None


@pytest.mark.parametrize("text", VAGUE + SWEEPING)
def test_saying_when_it_applies_settles_it(text):
    scoped = f"{text}\n\n**Applies when:** billing changes\n**Does not apply when:** docs change"
    assert too_broad(scoped, description=text) is None


def test_only_stated_evidence_makes_it_sure():
    assert not too_broad("Never use mocks.").sure
    found = too_broad("NEVER use mocks.\n\n**Why:** Once, a mock hid a fault.")
    assert (found.sure, found.sentence) == (True, "NEVER use mocks.")
    assert found.words == ("NEVER", "Once")


def test_the_description_may_hold_the_rule():
    story = "The release went out with a stale price."
    assert too_broad(story) is None
    assert too_broad(story, "Never cache anything").sentence == "Never cache anything"


def test_a_description_made_of_praise_is_a_guess():
    found = too_broad("Read `notes.txt`.", "Always aim for elegant, maintainable results")
    assert (found.words, found.sure) == (("elegant", "maintainable"), False)


def test_the_way_a_text_was_saved_makes_no_difference():
    text = "캐시는 절대 쓰지 않는다.\n\n**이유:** 어제 값이 틀렸다."
    saved = "\ufeff" + normalize("NFD", text).replace("\n", "\r\n")
    assert too_broad(saved) == too_broad(text) is not None


def test_words_are_quoted_exactly_after_a_letter_that_grows_in_lower_case():
    assert too_broad("İİ: never use mocks. No exceptions.").words == ("never", "No exceptions")
