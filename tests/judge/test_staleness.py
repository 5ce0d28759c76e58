from datetime import date

import pytest

from memtriage.judge.guesses.staleness import Temporary, find_temporary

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


@pytest.mark.parametrize(
    "text",
    [
        "Squash WIP commits before opening a PR.",
        "An order that is in progress cannot be cancelled; issue a refund instead.",
        "現在時刻は `clock.now()` から取得する。",
        "Prefix draft pull requests with WIP.",
        "WIP commits stay off the main branch.",
        "The WIP limit of the board is three cards.",
        "Orders in progress are locked against edits.",
        "A job in progress holds the lease.",
        "Move the ticket to In Progress before starting on it.",
        "Show a spinner for uploads in progress.",
        "Payments that are pending count towards the limit.",
        "A refund is pending until the bank confirms it.",
        "Delete branches that are not merged after 90 days.",
        "Unmerged branches get no preview site.",
        "Skip rows that have not been processed yet.",
        "Hide invoices not yet issued from the customer.",
        "Tickets awaiting review go to the second column.",
        "Highlight the currently selected tab.",
        "Read the currently logged-in user from the session.",
        "Read the current state from the store, not from the DOM.",
        "Return the current status of the order in the response.",
        "Sort the list by last updated.",
        "End each reply with the next steps: one line each.",
        "Files that are being written have a lock beside them.",
        "The date picker defaults to tomorrow.",
        "Label the tab This week, not Weekly.",
        "Reopen tickets that are still failing after a deploy.",
        "Resume the download where it left off.",
        "현재 시각은 `clock.now()`로 얻는다.",
        "현재 로그인한 사용자는 세션에서 읽는다.",
        "현재 상태는 스토어에서만 읽는다.",
        "주문 상태가 진행 중이면 취소할 수 없다.",
        "WIP 커밋은 PR 전에 스쿼시한다.",
        "미구현 함수는 예외를 던지게 한다.",
        "보류 중인 결제는 합계에서 뺀다.",
        "재고 현황 화면은 캐시하지 않는다.",
        "미해결 댓글이 있는 PR은 병합하지 않는다.",
        "現在地は GPS から取得する。",
        "現在値はキャッシュせずに毎回読む。",
        "現在の状態はストアから取得する。",
        "未実装のメソッドは例外を投げること。",
        "レビュー待ちのPRにはラベルを付ける。",
        "承認待ちの注文は出荷しない。",
        "WIPコミットはマージ前にまとめる。",
        "未完了のタスクは一覧の先頭に表示する。",
        "当前登录用户从会话中读取。",
        "当前状态一律从 store 读取。",
        "正在进行的订单不能取消。",
        "待处理的订单按时间排序。",
        "待办事项用 TODO 标记。",
        "尚未合并的分支不要删除。",
        "提交 PR 前先压缩 WIP 提交。",
        "订单处于进行中，则不能取消。",
        "点击下一步按钮前先校验表单。",
        "待确认订单不计入销售额。",
        "Rebase WIP work onto main daily.",
        "Keep unmerged work on a personal branch.",
        "Log the user who is currently editing the page.",
        "Tag half-done features with a flag.",
        "Charge the card only after the order is no longer in progress.",
        "Use the current sprint as the default filter.",
        "현재 비밀번호를 다시 입력받는다.",
        "現在残高は元帳から計算する。",
        "今月の売上は請求日で集計する。",
        "当前库存从账本计算。",
        "待处理任务由调度器重试。",
    ],
)
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_status_word_in_a_rule_is_a_term(text, bullet):
    assert find_temporary(bullet + text, TODAY) == []


@pytest.mark.parametrize(
    "text",
    [
        "WIP: coupon form.",
        "The coupon form is WIP.",
        "Coupon form (WIP)",
        "The WIP branch is feat/coupons.",
        "The search rewrite is in progress; do not touch `search/`.",
        "A rewrite of the search is in progress.",
        "Migration in progress, do not deploy.",
        "Migration to Postgres in progress on the db branch.",
        "Note that the migration is in progress.",
        "Use the mock, as staging is currently down.",
        "Use the old endpoint for now.",
        "Skip the export test, it is still failing.",
        "The fix is not merged yet.",
        "PR 52 is awaiting review.",
        "Current state: the form is half done.",
        "Ship the banner tomorrow.",
        "쿠폰 기능은 미구현.",
        "현재 상태: 폼 연결 전.",
        "결제 연동은 보류 중이다.",
        "クーポン機能は未実装。",
        "PR 52 はレビュー待ちです。",
        "現在ステージングは停止している。",
        "現在の状態：フォームは未接続。",
        "优惠券功能尚未实现。",
        "当前状态：表单未接入。",
        "正在进行数据库迁移。",
        "待办：接入表单。",
        "退款接口待实现。",
        "Use the mock because refunds are not implemented yet.",
        "Skip the nightly job, migration in progress on staging.",
        "현재 서버는 한 대만 쓴다.",
    ],
)
def test_the_same_word_about_one_piece_of_work_is_a_status(text):
    assert find_temporary(text, TODAY)
