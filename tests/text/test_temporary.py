from datetime import date

import pytest

from memtriage.text.temporary import Temporary, find_temporary

TODAY = date(2026, 6, 15)

TEMPORARY = {
    "count": [
        "The suite has 412 tests, all passing.",
        "1,204 tests passing.",
        "Test count: 412.",
        "There are 37 open issues.",
        "The orders table has 52,000 rows.",
        "14 lint warnings remain.",
        "테스트 412개가 모두 통과한다.",
        "テストは412件で、すべて成功。",
        "共有 412 个测试，全部通过。",
    ],
    "score": [
        "Coverage is 81%.",
        "The Lighthouse score is 92.",
        "The benchmark score was 71.3 on the last run.",
        "The rewrite is 60% done.",
        "커버리지는 81%이다.",
        "カバレッジは81%です。",
        "覆盖率为 81%。",
    ],
    "moment": [
        "Staging is currently down.",
        "We are on Node 20 for now.",
        "As of March 2026 the queue runs on one machine.",
        "The current version is 2.4.1.",
        "현재 스테이징 서버가 내려가 있다.",
        "서버는 현재 한 대뿐이다.",
        "現在ステージングは停止している。",
        "目前测试环境不可用。",
    ],
    "progress": [
        "The search rewrite is in progress.",
        "Working on the coupon form.",
        "Refunds are not implemented yet.",
        "Waiting for review on PR #52.",
        "- [x] table\n- [ ] form",
        "결제 모듈 리팩터링 작업 중.",
        "検索機能を実装中です。",
        "正在重构支付模块。",
    ],
    "next-steps": [
        "Next steps: wire up the form.",
        "TODO: remove the flag.",
        "## Open questions",
        "다음 단계: 폼 연결",
        "次のステップ：フォームをつなぐ",
        "下一步：接入表单。",
    ],
    "deadline": [
        "Do not merge until 2026-03-05.",
        "The report is due March 5, 2026.",
        "Ship it by 5 March 2026.",
        "The release is on 2026-04-01, so freeze merges.",
        "The deadline is Friday.",
        "2026년 3월 5일까지 배포한다.",
        "2026年3月5日までに提出する。",
        "截止日期是 2026-03-05。",
    ],
}


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in TEMPORARY.items() for text in texts]
)
def test_plain_cases(kind, text):
    found = find_temporary(text, TODAY)
    assert kind in [each.kind for each in found]
    assert all(each.words in each.sentence and each.sentence in text for each in found)


@pytest.mark.parametrize(
    "text",
    [
        "Keep a SKU to 16 characters or fewer.",
        "The dev server listens on port 3000.",
        "Keep coverage at 80% or more.",
        "Coverage must be at least 80%.",
        "If a deploy is in progress, wait.",
        "Check which branch is currently checked out.",
        "Use the current directory.",
        "See layout.md:114 pass.",
        "Show the count in progress bar labels.",
        "Take the lock at the moment the job starts.",
        'Never write "currently" in the manual.',
        "The job prints `412 tests passing`.",
        "```\n412 tests passing\n```",
        "Pin it.\n\n**Why:** On 2026-03-01 we had 12 tests failing; it is currently fixed.",
        "## Why\n\nThe fix was due 2026-03-01.",
        "Before a release:\n- [ ] run the tests\n- [ ] tag it",
        "The certificate expires on 2026-09-01.",
        "The report is due June 15, 2026.",
        "Orders placed before 2024-01-01 have no tax column.",
        "**Status:** accepted",
        "Status: 404 means that the order is gone.",
        "커버리지는 80% 이상을 유지한다.",
        "현재 디렉터리에서 실행한다.",
        "작업 중에는 브랜치를 바꾸지 않는다.",
        "現在のディレクトリで実行する。",
        "当前目录下运行脚本。",
        "如果目前没有锁，就创建一个。",
    ],
)
def test_what_lasts_is_left_alone(text):
    assert find_temporary(text, TODAY) == []


@pytest.mark.parametrize(
    "text",
    [
        "The suite has 412 tests, all passing (as of 2026-03-01).",
        "The suite has 412 tests, all passing. (as of 2026-03-01)",
        "Coverage is 81% (as of 2026-03-01), which is fine.",
        "## Next steps (as of 2026-03-01)",
        "覆盖率为 81%。 (as of 2026-03-01)",
    ],
)
def test_a_dated_value_is_no_longer_temporary(text):
    assert find_temporary(text, TODAY) == []
    assert find_temporary(text.replace(" (as of 2026-03-01)", ""), TODAY)


def test_a_date_covers_only_its_own_sentence():
    text = "Coverage is 81%. (as of 2026-03-01) Staging is currently down."
    assert find_temporary(text, TODAY) == [
        Temporary("moment", "currently", "Staging is currently down.")
    ]


def test_a_reason_and_a_code_block_end():
    text = "**Why:** it is currently slow.\n**How to apply:** poll for now.\n```\nwip\n```\nTODO: x"
    assert [each.words for each in find_temporary(text, TODAY)] == ["for now", "TODO"]


def test_the_sentence_has_no_bullet_and_no_neighbours():
    text = "- Use pnpm. Version 2.4 is currently live. Ask first."
    assert [t.sentence for t in find_temporary(text, TODAY)] == ["Version 2.4 is currently live."]


def test_a_huge_line_gives_a_bounded_answer():
    found = find_temporary("currently " * 200_000, TODAY)
    assert 0 < len(found) <= 200
    assert max(len(each.sentence) for each in found) < 700
