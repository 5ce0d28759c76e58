from datetime import date, timedelta

import pytest

from memtriage.judge.guesses.placement.propose import bank_file_for, propose
from memtriage.memory.usage import Usage
from support import memo

CASES = {
    "index": [
        "Never run migrations against production.",
        "Do not force-push to main.",
        "Never commit secrets.",
        "Never commit `.env` files.",
        "Always ask before deleting files.",
        "Never run `rm -rf` outside the build folder.",
        "Never send email to real customers\nfrom staging.",
        "Don't push without asking.",
        "운영 DB에서 마이그레이션을 절대 실행하지 않는다.",
        "本番環境でマイグレーションを実行してはいけない。",
        "禁止在生产环境运行迁移。",
    ],
    "on-demand": [
        "Use pnpm instead of npm.",
        "Never use barrel files.",
        "Never use console.log in production code.",
        "Don't forget to deploy the worker too.",
        "Safari drops Secure cookies on localhost.",
        "The staging server is in Frankfurt.",
        "우편번호는 문자열로 다룬다.",
        "배포 후에는 캐시를 비운다. 탭은 쓰지 않는다.",
        "郵便番号は文字列として扱う。",
        "邮编要用字符串保存。",
    ],
    "structured": [
        "The system consists of a web app, a queue and a worker.",
        "The goal of the project is to sell tea online.",
        "Architecture: the API talks to Postgres through a repository layer.",
        "Data model: a user has many orders.",
        "Our target users are tea shops.",
        "本项目是一个面向诊所的预约系统。",
        "시스템은 웹, 큐, 워커로 구성된다.",
        "システムはウェブとキューで構成されている。",
        "系统由网页、队列和工作进程组成。",
    ],
    "archive": [
        "The suite has 412 tests, all passing.",
        "Work in progress on the coupon form. Next steps: validation.",
        "Do not deploy until 2020-03-05.",
        "Today I fixed the login form.",
        "Ticket ABC-12: changed the label.",
        "Superseded by the new checkout notes.",
        "For this ticket only, skip the lint step.",
        "결제 모듈 리팩터링 작업 중.",
        "検索機能を実装中です。",
        "正在重构支付模块。",
    ],
    None: ["Ugh, so annoying.", ""],
}


def proposal(store, text, name="note.md", usage=None):
    return propose(store.memos({name: text}).memory().entry(name), usage)


@pytest.mark.parametrize("kind", ["project", "feedback"])
@pytest.mark.parametrize(
    ("tier", "text"), [(tier, text) for tier, texts in CASES.items() for text in texts]
)
def test_plain_cases(store, tier, text, kind):
    found = proposal(store, memo(text, type=kind))
    assert found.tier == tier
    assert len(found.answers) == 4
    assert all(answer.evidence and all(answer.evidence) for answer in found.answers)


@pytest.mark.parametrize(
    ("name", "tier"),
    [
        ("2026-03-01-coupons.md", "archive"),
        ("retros/coupons.md", "archive"),
        ("coupon_plan.md", "archive"),
        ("sprint-14.md", "archive"),
        ("coupon-architecture.md", "structured"),
        ("session-cookies.md", "on-demand"),
        ("plan-mode.md", "on-demand"),
        ("http-429.md", "on-demand"),
    ],
)
def test_the_name_tells(store, name, tier):
    assert proposal(store, "Coupons live in one table.\n", name).tier == tier


def test_a_long_project_note_with_no_other_sign_is_background(store):
    text = "The exporter writes one row for each order.\n\n" * 30
    assert proposal(store, memo(text, type="project"), "a.md").tier == "structured"
    assert proposal(store, memo(f"Use tabs.\n\n{text}", type="project"), "b.md").tier == "on-demand"


def test_evidence_quotes_the_words_for_a_yes_and_for_a_no(store):
    ban = proposal(store, memo("Never run migrations against production."), "a.md").answers[0]
    assert "“Never run migrations against production.”" in ban.evidence[0]
    lesson = proposal(store, "Coupons first.\n", "coupon-plan.md").answers[1]
    assert lesson.evidence == (
        "It reads more like the record of one task.",
        "Its name says “plan”.",
    )


def test_evidence_holds_no_secret(store):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
    found = proposal(store, memo(f"Never commit the token {token} again."))
    assert found.tier == "index"
    assert token[:12] not in repr(found)


def test_sound_entries_stay_where_they_are(store):
    store.files(
        {
            "memory-bank/activeContext.md": "# Now\n\n## Next steps\n\nThe form is in progress.\n",
            "memory-bank/techContext.md": "# Tech\n\n## Tools\n\nAlways use pnpm.\n",
            "memory-bank/2026_03_01_upgrade.md": "# Upgrade\n\n## Notes\n\nIt went well.\n",
        }
    )
    store.memos(
        {
            "MEMORY.md": "## Always\n\n- Answer in Korean\n- The suite has 412 tests\n\n"
            "## Topics\n\n- [Plans](plans.md)\n",
            "plans.md": "- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n",
            **{f"{name}.md": memo("Use tabs.") for name in "abc"},
            "archive/old.md": memo("Never run migrations against production."),
        }
    )
    proposed = {entry.id: propose(entry) for entry in store.memory().entries}
    expected = {
        "MEMORY.md#answer-in-korean": "index",
        "MEMORY.md#the-suite-has-412-tests": "archive",
        "plans.md": "on-demand",
        "archive/old.md": "archive",
        "memory-bank/activeContext.md#next-steps": "structured",
        "memory-bank/techContext.md#tools": "structured",
        "memory-bank/2026_03_01_upgrade.md#notes": "archive",
    }
    assert {name: proposed[name].tier for name in expected} == expected
    assert proposed["memory-bank/techContext.md#tools"].bank_file == "techContext"


def test_a_long_time_unread_tips_a_close_case_only(store):
    close = "The coupon table got a new column in PR #52.\n"
    assert proposal(store, close, "a.md").tier == "on-demand"
    assert proposal(store, close, "b.md", Usage(0, None, 3)).tier == "on-demand"
    tipped = proposal(store, close, "c.md", Usage(0, None, 60))
    assert tipped.tier == "archive"
    assert "The agent has not read it in 60 days." in tipped.answers[3].evidence
    assert proposal(store, memo("Use tabs."), "d.md", Usage(0, None, 60)).tier == "on-demand"


def test_a_recent_read_keeps_a_close_case_out_of_the_archive(store):
    today, text = date.today(), "Coupons first.\n"
    kept = proposal(store, text, "a-plan.md", Usage(3, today, 60))
    assert kept.tier == "on-demand"
    assert f"The agent has read it 3 times, most recently on {today}." in kept.answers[3].evidence
    assert proposal(store, text, "b-plan.md", Usage(3, today - timedelta(50), 60)).tier == "archive"


@pytest.mark.parametrize(
    ("title", "text", "file"),
    [
        ("Goals and scope", "Sell tea online.", "projectbrief"),
        ("Who buys", "Our customers are tea shops.", "productContext"),
        ("Architecture", "Three layers, built on one database.", "systemPatterns"),
        ("기술 스택", "Node와 Postgres.", "techContext"),
        ("Current focus", "The coupon form.", "activeContext"),
        ("Release notes", "Added a wishlist.", "progress"),
        ("Teapots", "Iron.", "systemPatterns"),
    ],
)
def test_bank_file(title, text, file):
    assert bank_file_for(title, text) == file


@pytest.mark.parametrize("heading", ["{} (2026-02-24)", "2026-02-24: {}", "[20260224] {}"])
@pytest.mark.parametrize(
    "subjects",
    [("Empty carts", "Slow labels"), ("빈 장바구니", "느린 송장"), ("Leere Körbe", "Etiketten")],
)
def test_a_date_beside_a_subject_does_not_send_a_lesson_to_the_archive(store, heading, subjects):
    parts = (f"## {heading.format(each)}\n\nThe cache keeps the old value.\n" for each in subjects)
    entries = store.memos({"lessons.md": "\n".join(parts)}).memory().entries
    assert [propose(entry).tier for entry in entries if entry.is_part] == ["on-demand"] * 2
