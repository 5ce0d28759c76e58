import pytest

from memtriage.work.log import Log
from memtriage.work.resume import lesson_lines, resume, unverified_claims


def task_with(store, *lines):
    text = "".join(f"[2026-03-01 10:{minute:02}] {line}\n" for minute, line in enumerate(lines))
    return store.files({"work/t/log.md": text}).memory().task("t")


@pytest.mark.parametrize(
    ("lines", "flagged"),
    [
        (["[DONE] Moved the totals"], [0]),
        (["[NOTE] The import is fixed"], [0]),
        (["[작업] 쿠폰 이전 완료"], [0]),
        (["[作業] 移行が完了しました"], [0]),
        (["[工作] 迁移已完成"], [0]),
        (["[DONE] Totals; tests pass", "[DONE] Coupons"], [1]),
        (["[DONE] Totals", "[DONE] Coupons; 12 passed"], [0]),
        (["[DONE] Totals", "[VERIFY] totals match", "[DONE] Coupons"], [2]),
        (["[DONE] Totals", "[TEST] 3 failed"], [0]),
        (["[DONE] Totals", "[CORRECTION] not so (corrects “Totals” of 2026-03-01 10:00)"], []),
        (["[DONE] Totals (unverified)"], []),
        (["[완료] 쿠폰 이전, 미검증"], []),
        (["[완료] 쿠폰 이전, 테스트 통과"], []),
        (["[完了] 移行、確認済み"], []),
        (["[完成] 迁移，测试通过"], []),
        (["[TEST] 40 passed, 0 failed", "[DONE] Totals"], []),
        (["[DONE] Totals", "[VERIFY] totals match", "[COMPLETE] All of it"], []),
        (["[NOTE] Totals are not done", "[NOTE] Deploy when it is done", "[작업] 미완료"], []),
    ],
)
def test_unverified_claims(store, lines, flagged):
    assert [line.time.minute for line in unverified_claims(task_with(store, *lines))] == flagged


def test_lesson_lines(store):
    task = task_with(
        store,
        "[교훈] 합계를 낸 뒤에 반올림한다",
        "[NOTE] The job never ran",
        "[ERROR] It turned out that the cron runs in UTC",
        "[LESSON] Never retry",
        "[CORRECTION] Withdrawn: “Never retry” of 2026-03-01 10:03",
    )
    assert [line.time.minute for line in lesson_lines(task)] == [0, 2]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# Log\n<!-- how\nto\n-->\na\n<!-- one -->\n# Monday\n", ["a", "# Monday"]),
        ("a\nb -->\nc", ["a", "b -->", "c"]),
        ("<!-- one -->\na\n-->\nb\n-->\n", ["a", "-->", "b", "-->"]),
        ("<!--\nhidden\n-->\na\n-->", ["a", "-->"]),
        ("a\n<!-- open\nb <!-- c -->\n", ["a", "<!-- open", "b <!-- c -->"]),
        ("[2026-13-45 10:00] [X] odd\n", ["[2026-13-45 10:00] [X] odd"]),
    ],
)
def test_only_the_title_and_whole_comments_are_hidden(store, text, shown):
    log = store.files({"work/t/log.md": text}).memory().task("t").log
    assert [line.text for line in log.recent] == shown


def test_a_label_at_the_end_of_a_line_masks_no_entry(store):
    task = task_with(store, "[NOTE] Asked for the password:", "[NOTE] Got it")
    assert [line.tag for line in task.log.recent] == ["NOTE", "NOTE"]


def test_only_the_end_of_a_long_log_is_read(store, monkeypatch):
    task = store.files({"work/t/log.md": "a line\n" * 100_000 + "-->\n"}).memory().task("t")
    read, backwards = [], Log._lines_backwards
    monkeypatch.setattr(
        Log, "_lines_backwards", lambda log: (read.append(x) or x for x in backwards(log))
    )
    assert resume(task).endswith("a line\n-->")
    assert len(read) < 1000


@pytest.mark.parametrize(
    ("line", "is_marked"),
    [
        ("- Login is done", True),
        ("- 결제 연동 완료", True),
        ("- The coupon export is done", True),
        ("- The coupon import is done", False),
        ("- Login is done; 12 passed", False),
        ("- Login is done (unverified)", False),
        ("- Login is not done", False),
        ("## 완료", False),
        ("Done:", False),
    ],
)
def test_claims_in_the_context_are_marked(store, line, is_marked):
    store.files({"work/t/context.md": f"{line}\n"})
    task = task_with(store, "[DONE] Coupon import; tests pass", "[DONE] Login")
    assert (f"{line}  ← unverified" in resume(task)) == is_marked


@pytest.mark.parametrize(
    ("words", "state"),
    [
        *((words, "active") for words in ("Nothing right now", "No blockers.", "(none)")),
        *((words, "active") for words in ("현재 없음", "해당 없음", "特になし", "暂无")),
        *((words, "blocked") for words in ("No sandbox", "Nothing builds", "권한 없음")),
    ],
)
def test_nothing_in_the_way_is_not_blocked(store, words, state):
    store.files({"work/t/context.md": f"## Blocked\n\n- {words}\n"})
    assert store.memory().task("t").state == state
