import pytest

from memtriage.checks.check import Inputs
from memtriage.checks.finding import Severity
from memtriage.checks.kinds import incomplete, low_value, over_general
from memtriage.judge.guesses.lessons import WHY_NEEDED
from support import memo


def found(check, store):
    return list(check.check(Inputs(store.memory())))


def test_an_over_general_finding_quotes_and_marks_the_rule(store):
    store.memos({"a.md": memo("Never use mocks. No exceptions."), "b.md": memo("Never refactor.")})
    sure, guess = found(over_general, store)
    assert (sure.check, sure.entries, sure.severity) == ("over-general", ("a.md",), "hint")
    assert (sure.evidence, sure.marks) == (("“Never use mocks.”",), ("Never", "No exceptions"))
    assert guess.severity is Severity.HINT and guess.confidence < sure.confidence


def test_the_lessons_of_a_catch_all_are_judged_and_not_the_file(store):
    store.memos({"lessons.md": "## Care\n\nAlways be careful.\n\n## Ports\n\nThe API is on 81.\n"})
    assert [f.entries for f in found(over_general, store)] == [("lessons.md#care",)]


@pytest.mark.parametrize("check", [over_general, low_value, incomplete])
def test_the_archive_the_rules_and_the_bank_are_left_alone(store, check):
    faults = ["Never use mocks.", "The build is so annoying."]
    text = "".join(f"## Part {n}\n\n{fault}\n\n" for n, fault in enumerate(faults))
    store.files({"CLAUDE.md": text, "memory-bank/techContext.md": text})
    store.memos({"MEMORY.md": text, "archive/a.md": faults[0], "archive/b.md": faults[1]})
    assert found(check, store) == []
    store.memos({"a.md": faults[0], "b.md": faults[1]})
    assert found(check, store)


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("Ugh, the build failed again.", "complaint"),
        ("I hate this bundler.", "complaint"),
        ("Today was a total mess. Nothing works.", "complaint"),
        ("빌드가 또 실패해서 정말 짜증난다.", "complaint"),
        ("ビルドが遅すぎてイライラする。", "complaint"),
        ("构建太慢了，真烦。", "complaint"),
        ("Fixed a typo in `README.md`.", "git history"),
        ("- Renamed `a.py` to `b.py`\n- Bumped flask to 3.1", "git history"),
        ("Commit 4f2a9c1 added the login page.", "git history"),
        ("로그인 버튼 색상을 수정했다.", "git history"),
        ("ログイン画面を追加した。", "git history"),
        ("修复了登录页面的错别字。", "git history"),
    ],
)
def test_a_complaint_or_a_change_log_has_low_value(store, body, says):
    (finding,) = found(low_value, store.memos({"a.md": memo(body, "A note")}))
    assert says in finding.message
    assert finding.marks
    assert all(mark in body for mark in finding.marks)
    assert found(incomplete, store) == []


@pytest.mark.parametrize(
    "body",
    [
        "The build is so slow because the cache key holds the date.",
        "The linter is annoying. Run it with `--fix`.",
        "The user hates emoji.",
        "Safari is painful: it drops secure cookies on plain localhost pages after a redirect.",
        "Removed the retry, because the provider charges for each attempt.",
        "Renamed the queue.\n\n**Why:** Two teams had the same name.",
        "Changed the DNS record by hand in the registrar's dashboard.",
        "Fixed prices are stored as cents.",
        "캐시 키에 날짜가 있기 때문에 빌드가 너무 느리다.",
    ],
)
def test_a_cause_a_remedy_or_a_taste_has_value(store, body):
    assert found(low_value, store.memos({"a.md": memo(body)})) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (memo("Do not use `moment`."), ["reason", "alternative", "description"]),
        (memo("Do not use `moment`.\n\n**Why:** Size.", "Dates"), ["alternative"]),
        (memo("Do not use `moment`.\n\n**Instead:** `dayjs`", "Dates"), ["reason"]),
        (memo("Do not use `moment`.\n\n**Why:** Size.\n\n**Instead:** `dayjs`", "Dates"), []),
        (memo("Use `dayjs`.\n\n**Why:**", "Dates"), ["reason"]),
        (memo("Use `dayjs`, because it is small.", "Dates"), []),
        (memo("Use `dayjs`. The bundle has a size limit.", "Dates"), []),
        (memo("날짜는 UTC로 저장한다.", "날짜"), ["reason"]),
        (memo("The API is on port 81.", "Port", type="project"), []),
        (memo("Never use emoji.", "Taste", type="user"), []),
        ("The API is on port 81.\n", ["description"]),
    ],
)
def test_each_gap_is_one_finding(store, text, expected):
    memory = store.memos({"a.md": text}).memory()
    assert [f.about for f in incomplete.check(Inputs(memory))] == expected
    assert [f.message for f in incomplete.check(Inputs(memory))] == [
        WHY_NEEDED[gap] for gap in expected
    ]


def test_a_folder_of_plain_notes_is_not_asked_for_a_description_of_each(store):
    store.memos({f"{n}.md": f"Service {n} is on port 8{n}.\n" for n in range(incomplete.HABIT + 1)})
    store.memos({"new.md": memo("The API is on port 81.", type="project")})
    assert [f.entries for f in found(incomplete, store)] == [("new.md",)]


def test_a_secret_is_not_quoted(store):
    token = "ghp_" + "aB3dE6gH9jK2" * 3
    store.memos({"a.md": memo(f"Use {token} on the {'very ' * 50}old runner.", "Runner")})
    (finding,) = found(incomplete, store)
    assert token[4:20] not in finding.evidence[0]


@pytest.mark.parametrize(("heading", "is_found"), [("Always", False), ("Memos", True)])
def test_a_memo_that_is_only_its_line_under_always_is_complete(store, heading, is_found):
    rule = "Never delete customer uploads."
    store.memos({"MEMORY.md": f"## {heading}\n\n- {rule} [why](a.md)\n", "a.md": memo(rule, rule)})
    assert bool(list(incomplete.check(Inputs(store.memory())))) is is_found
