"""One-line memos, each with and without frontmatter, beside their near misses."""

import pytest

from memtriage.checks.check import Inputs
from memtriage.checks.kinds import incomplete, low_value, over_general, perishable
from support import memo

FAULTY = {
    over_general: [
        "Never use sed.",
        "Never use `grep`.",
        "Always add error handling everywhere.",
        "Don't use Docker.\n\n**Why:** The container crashed during a demo.",
        "Don't use threads ever again.",
        "Be blunt in every conversation.",
        "sed 사용 금지.",
        "モックは禁止。",
        "常にすべての場所にエラー処理を追加する。",
        "禁止使用正则。",
        "所有地方都要加错误处理。",
    ],
    perishable: [
        "Test coverage is 87%",
        "Conversion stands at 3.4%.",
        "p95 latency is 220 ms.",
        "12 of 30 pages have been converted.",
        "PR #482 is waiting for review.",
        "Demo is next Tuesday.",
        "Sprint 14 ends on March 5.",
        "The API is broken today; use the mock.",
        "남은 버그 7개.",
        "あと3画面残っている。",
        "还剩 3 个测试失败。",
    ],
    low_value: [
        "Fixed typo in README in commit abc1234",
        "Worked on the parser today.",
        "The project has a src folder and a tests folder.",
        "CI is a joke.",
        "README 오타 수정함 (커밋 abc1234).",
        "READMEの誤字を修正した。",
        "把 utils.py 重命名为 helpers.py。",
    ],
    incomplete: [
        "Never use var",
        "Use tabs.",
        "var 사용 금지.",
        "var は使わない。",
        "别用 print。",
    ],
}
SOUND = {
    over_general: [
        "Never use var; use const or let.",
        "Never edit `schema.lock`.",
        "Don't use emoji.\n\n**Why:** The terminal cannot show them.",
        "Never force-push.",
        "不要用 npm，改用 pnpm。",
    ],
    perishable: [
        "An order is pending until the webhook arrives.",
        "Sample 2.5% of traces in production.",
        "VAT is 19% in Germany.",
        "Presigned URLs are temporary, so do not store them.",
        "The currently-deployed bundle keeps its old variables.",
        "覆盖率不得低于 80%。",
    ],
    low_value: [
        "Fixed-width columns break in Safari.",
        "Removed files stay in the CDN for a day.",
        "Deleted users keep their invoices.",
    ],
    incomplete: [
        "The cron job never runs on Sundays.",
        "Use single quotes, as the formatter rewrites the others.",
        "스테이징 DB는 매일 밤 초기화된다.",
    ],
}


def cases(table):
    return [(check, text) for check, texts in table.items() for text in texts]


def flagged(store, check, text):
    forms = {"a.md": text, "b.md": memo(text, "A note"), "c.md": f"# Note\n\n{text}\n"}
    found = check.check(Inputs(store.memos(forms).memory()))
    return {finding.entries[0] for finding in found if finding.about != "description"}


@pytest.mark.parametrize(("check", "text"), cases(FAULTY))
def test_a_plain_fault_is_found_in_every_form(store, check, text):
    assert flagged(store, check, text) == {"a.md", "b.md", "c.md"}


@pytest.mark.parametrize(("check", "text"), cases(SOUND))
def test_a_near_miss_is_left_alone(store, check, text):
    assert flagged(store, check, text) == set()
