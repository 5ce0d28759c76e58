from unicodedata import normalize

import pytest

from memtriage.checks.check import Inputs
from memtriage.checks.finding import Severity
from memtriage.checks.kinds import conflict, duplicate
from support import memo

SAME = [
    ("Always use pnpm.", "Use pnpm, not npm."),
    ("Use pnpm instead of npm.", "Never use npm; use pnpm."),
    ("Run the tests before every commit.", "Before committing, always run the tests."),
    ("Never commit without running the tests.", "Run the tests before you commit."),
    ("Never skip the linter before a push.", "Run the linter before pushing."),
    ("Keep answers short.", "The user wants concise responses."),
    ("Do not push directly to main.", "Never push to the main branch."),
    ("Never push to main.", "Push to a feature branch, not to main."),
    ("Delete the temp folder after a build.", "After building, remove the temp directory."),
    ("Store timestamps in UTC.", "All timestamps in the database are saved as UTC."),
    ("Don't mock the database in tests.", "Tests must hit a real database, not mocks."),
    ("Take a database backup before a migration.", "Never migrate without a fresh DB dump."),
    ("You need the VPN to reach staging.", "Staging is only reachable over the VPN."),
    ("커밋하기 전에 항상 테스트를 실행한다.", "테스트는 커밋 전에 반드시 실행할 것."),
    ("답변은 항상 한국어로 한다.", "사용자에게는 한국어로 응답할 것."),
    ("main 브랜치에 직접 푸시하지 않는다.", "main 브랜치 직접 푸시 금지."),
    ("패키지 설치는 npm 대신 pnpm을 사용한다.", "패키지는 pnpm으로 설치하고 npm은 쓰지 않는다."),
    ("コミットの前に必ずテストを実行する。", "テストはコミットする前に実行すること。"),
    ("mainブランチに直接プッシュしない。", "mainブランチへの直接プッシュは禁止。"),
    ("回答は常に日本語で行う。", "ユーザーには日本語で返答すること。"),
    ("提交代码之前必须运行测试。", "每次提交代码前都要先运行测试。"),
    ("不要直接推送到主分支。", "禁止直接向主分支推送代码。"),
    ("始终用中文回复用户。", "回答用户时请使用中文。"),
    ("发布前必须清理 CDN 缓存。", "上线之前要先清理 CDN 缓存。"),
]
DIFFERENT = [
    ("Invoices are kept for 7 years in the vault.", "The vault keeps invoice drafts for 30 days."),
    ("Run the tests before every commit.", "Write commit messages in the imperative."),
    ("Use pnpm to install packages.", "Run the tests with pnpm test."),
    ("The staging database listens on port 5433.", "The production database listens on port 5432."),
    ("Use mocks in unit tests.", "Never use mocks in integration tests."),
    ("Indent Python with spaces.", "Indent a Makefile with tabs."),
    ("Never edit `schema.gen.ts` by hand.", "Never edit `yarn.lock` by hand."),
    ("Run the tests before a commit.", "Run the linter before a commit."),
    ("Never commit the .env file.", "Always commit the lock file."),
    ("Never delete a failing test.", "Write a failing test first."),
    ("Never log tokens in the auth service.", "Log request ids in the auth service."),
    ("Never deploy on Friday.", "Deploy on Monday."),
    ("Never commit secrets.", "Commit small changes often."),
    ("Never log passwords.", "Log every failed request."),
    ("Run the linter before a commit.", "Run the migrations before a deploy."),
    ("커밋 전에 테스트를 실행한다.", "커밋 메시지는 명령형으로 쓴다."),
    ("단위 테스트에서는 목을 사용한다.", "통합 테스트에서는 목을 사용하지 않는다."),
    ("コミットの前にテストを実行する。", "コミットメッセージは命令形で書く。"),
    ("提交之前运行测试。", "提交信息要写清楚改动的目的。"),
    ("Connect with postgres://app@db.example.com/app", "curl -u admin https://ci.example.com"),
    ("Prefer rebase over merge on topic branches.", "Prefer merge over rebase on shared branches."),
]
LESSON = """Resize product photos before uploading them to the bucket.

**Why:** A 40 MB original made the gallery time out on phones, and the thumbnail worker ran out
of memory.

**How to apply:** Run the resize script, which caps the longer edge at 2000 pixels."""
RELEARNED = """Camera originals are too heavy for the gallery, so shrink each picture first.

**Why:** The thumbnail worker crashed on the autumn catalogue.

**How to apply:** Nothing goes into the bucket until the resize script has limited its pixels."""
OTHER = "Invoices are numbered without gaps, because the tax office audits the sequence."


def duplicates(store, files):
    return list(duplicate.check(Inputs(store.memos(files).memory())))


@pytest.mark.parametrize("described", [False, True])
@pytest.mark.parametrize(("a", "b"), SAME)
def test_a_rule_in_other_words_is_a_duplicate(store, a, b, described):
    files = {"first-note.md": memo(a, a * described), "other-thing.md": memo(b, b * described)}
    (finding,) = duplicates(store, files)
    assert set(finding.entries) == set(files)
    assert finding.marks
    assert all(mark in a or mark in b for mark in finding.marks)
    assert not list(conflict.check(Inputs(store.memory())))


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_rules_that_only_share_words_are_left_alone(store, a, b):
    assert not duplicates(store, {"a.md": memo(a, a), "b.md": memo(b, b)})
    assert not list(conflict.check(Inputs(store.memory())))


def test_a_near_copy_is_a_hint_and_the_fuller_one_is_kept(store):
    fuller = LESSON + "\n\nKeep the original on the shared drive."
    (finding,) = duplicates(store, {"a.md": memo(LESSON), "b.md": memo(fuller)})
    assert (finding.entries, finding.severity) == (("b.md", "a.md"), Severity.HINT)


def test_a_lesson_learned_again_is_a_hint_that_names_the_shared_words(store):
    files = {"a.md": memo(LESSON), "b.md": memo(RELEARNED), "c.md": memo(OTHER)}
    (finding,) = duplicates(store, files)
    assert (set(finding.entries), finding.severity) == ({"a.md", "b.md"}, Severity.HINT)
    assert '"gallery"' in finding.evidence[0]


def test_a_memo_without_a_type_can_be_learned_again(store):
    assert duplicates(store, {"a.md": LESSON, "b.md": memo(RELEARNED), "c.md": memo(OTHER)})


def test_a_companion_that_links_to_the_other_is_no_duplicate(store):
    assert not duplicates(store, {"a.md": memo(LESSON), "b.md": memo(RELEARNED + " See [[a]].")})


def test_the_same_rule_with_different_reasons(store):
    again = f"Before uploading product photos to the bucket, resize them.\n\n**Why:** {OTHER}"
    (finding,) = duplicates(store, {"a.md": memo(LESSON), "b.md": memo(again)})
    assert finding.severity is Severity.HINT


def test_the_rules_are_kept_over_a_memo(store):
    rules = "# Rules\n\n- Resize product photos before uploading them.\n- Sign every tag.\n"
    (finding,) = duplicates(store.files({"CLAUDE.md": rules}), {"photos.md": memo(LESSON)})
    assert [name.partition("#")[0] for name in finding.entries] == ["CLAUDE.md", "photos.md"]


def test_a_memo_is_kept_over_a_line_in_the_index(store):
    index = "- [Photos](a.md)\n\n## Notes\n\nResize product photos before you upload them.\n"
    (finding,) = duplicates(store, {"MEMORY.md": index, "a.md": memo(LESSON)})
    assert finding.entries == ("a.md", "MEMORY.md#notes")


def test_a_lesson_is_named_and_not_the_file_that_holds_it(store):
    notes = f"## Photos\n\n{LESSON}\n\n## Invoices\n\n{OTHER}\n"
    (finding,) = duplicates(store, {"debugging.md": notes, "a.md": memo(LESSON)})
    assert finding.entries == ("a.md", "debugging.md#photos")


@pytest.mark.parametrize(
    "files",
    [
        {"archive/old.md": memo(LESSON), "MEMORY.md": "- [Photos](a.md)\n"},
        {"MEMORY.md": "## Always\n\n- [Resize product photos before uploading them](a.md)\n"},
        {"MEMORY.md": "- [Photos](a.md)\n- Resize product photos before uploading them.\n"},
    ],
)
def test_the_archive_and_a_memos_own_pointer_do_not_count(store, files):
    assert not duplicates(store, {"a.md": memo(LESSON), **files})


def test_steps_of_a_series_are_not_duplicates(store):
    text = "Step {} of the warehouse move is done, and the shelves were counted."
    assert not duplicates(store, {f"step-{n}.md": memo(text.format(n)) for n in (1, 2)})


def test_a_common_preamble_is_not_a_shared_rule(store):
    def report(subject):
        detail = " ".join(f"{subject}{n}" for n in range(300))
        return memo(f"Pieced together from old tickets.\n\n{detail}", f"How {subject} was built")

    assert not duplicates(store, {"search.md": report("search"), "basket.md": report("basket")})


def test_how_a_file_was_saved_makes_no_difference(store):
    text = memo("배포하기 전에 스테이징에서 결제를 확인한다.\n\n실패하면 되돌린다.")
    saved = "\ufeff" + normalize("NFD", text).replace("\n", "\r\n")
    (finding,) = duplicates(store, {"a.md": text, "b.md": saved})
    assert "the same text" in finding.message


def test_evidence_holds_no_piece_of_a_secret(store):
    piece = "q8Zr4Lw1Xv7Tn2Bk9Hs5Jd3Mf6Pc0Ya4Ug7E"
    text = memo(f"Publish the package with the token ghp_{piece} from the vault.")
    (finding,) = duplicates(store, {"a.md": text, "b.md": text})
    assert piece.lower() not in repr(finding).lower()


def test_no_pair_is_left_out_of_a_store_of_copies(store):
    files = {f"{n}.md": memo(LESSON) for n in range(300)}
    assert {name for each in duplicates(store, files) for name in each.entries} == set(files)


def test_empty_memos_are_not_duplicates(store):
    assert not duplicates(store, {"note-a.md": "", "note-b.md": memo("")})
