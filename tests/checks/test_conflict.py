import pytest

from memtriage.checks.check import Inputs
from memtriage.checks.finding import Severity
from memtriage.checks.kinds import conflict, duplicate
from memtriage.judge.verdicts import conflict_between
from support import memo

OPPOSED = [
    ("Use pnpm.", "Never use pnpm."),
    ("Always squash commits when merging.", "Don't squash commits when merging."),
    ("Use tabs, not spaces.", "Use spaces, not tabs."),
    ("Indent with tabs.", "Indent with spaces."),
    ("Install packages with npm.", "Install packages with pnpm instead of npm."),
    ("Use yarn for dependencies.", "Use pnpm for dependencies."),
    ("Mock the database in tests.", "Never mock the database in tests; use a real one."),
    ("Add a summary at the end of each reply.", "Do not end replies with a summary."),
    ("Run the whole suite.", "Do not run the whole suite, only what changed."),
    ("Use semicolons in JavaScript.", "No semicolons in JavaScript files."),
    ("Use yarn.", "Do not use yarn in this repository, since it rewrites the lockfile."),
    ("Use axios for HTTP requests.", "Make HTTP requests with fetch."),
    ("Never use yarn.", "Install the frontend packages with yarn."),
    ("Lint before the build.", "Lint after the build."),
    ("문장 끝에 세미콜론을 붙인다.", "세미콜론은 붙이지 마세요."),
    ("缩进用 Tab。", "缩进一律用空格, 不要用 Tab。"),
    ("Force pushing is forbidden.", "Force push after a rebase."),
    ("Always skip the slow tests locally.", "Never skip the slow tests locally."),
    ("병합할 때 커밋을 스쿼시한다.", "병합할 때 커밋을 스쿼시하지 않는다."),
    ("테스트에서 목을 사용한다.", "테스트에서 목 사용 금지."),
    ("들여쓰기는 탭을 쓴다.", "들여쓰기는 스페이스를 쓴다."),
    ("커밋 메시지는 영어로 작성한다.", "커밋 메시지는 한국어로 작성한다."),
    ("マージの時は必ずコミットをスカッシュする。", "マージの時はコミットをスカッシュしない。"),
    ("テストではモックを使う。", "テストでモックを使ってはいけない。"),
    ("コメントは英語で書く。", "コメントは日本語で書く。"),
    ("合并时必须压缩提交。", "合并时不要压缩提交。"),
    ("测试中使用模拟数据库。", "测试中禁止使用模拟数据库。"),
    ("直接推送主分支。", "禁止直接推送主分支。"),
    ("代码注释用英文。", "代码注释用中文。"),
    (
        "Prefer rebase over merge when updating a branch.",
        "Prefer merge over rebase when updating a branch.",
    ),
    ("Prefer composition to inheritance.", "Prefer inheritance to composition."),
    ("Use polling rather than webhooks for stock.", "Use webhooks rather than polling for stock."),
    ("Use polling instead of webhooks for stock.", "For stock, prefer webhooks over polling."),
    ("Replace enums with unions.", "Replace unions with enums."),
    ("Seed the users before the orders.", "Seed the orders before the users."),
    ("Seed the users before the orders.", "Seed the users after the orders."),
    ("Copy translations from Crowdin to the repo.", "Copy translations from the repo to Crowdin."),
    ("Merge main into the topic branch.", "Merge the topic branch into main."),
    ("Retry the webhook only if attempts < 5.", "Retry the webhook only if attempts > 5."),
    ("Retry the webhook if status == 500.", "Retry the webhook if status != 500."),
    ("Send at most 50 rows in a batch.", "Send at least 50 rows in a batch."),
    ("Compress files under 10 MB.", "Compress files over 10 MB."),
    ("Write the release notes in German.", "Write the release notes in French."),
    ("Sort the export in ascending order.", "Sort the export in descending order."),
    ("사용자에게 한국어로 답변한다.", "사용자에게 영어로 답변한다."),
    ("주석은 한국어로 쓴다.", "주석은 중국어로 쓴다."),
    ("머지 대신 리베이스를 쓴다.", "리베이스 대신 머지를 쓴다."),
    ("상속보다 합성을 선호한다.", "합성보다 상속을 선호한다."),
    ("번역은 Crowdin에서 저장소로 복사한다.", "번역은 저장소에서 Crowdin으로 복사한다."),
    ("빌드 전에 린트를 실행한다.", "린트 전에 빌드를 실행한다."),
    ("시도가 5회 미만이면 재시도한다.", "시도가 5회 이상이면 재시도한다."),
    ("マージよりリベースを優先する。", "リベースよりマージを優先する。"),
    ("翻訳はCrowdinからリポジトリへコピーする。", "翻訳はリポジトリからCrowdinへコピーする。"),
    ("ビルドの前にリントを実行する。", "リントの前にビルドを実行する。"),
    ("試行が5回未満なら再送する。", "試行が5回以上なら再送する。"),
    ("更新分支时用变基而不是合并。", "更新分支时用合并而不是变基。"),
    ("把翻译从 Crowdin 同步到仓库。", "把翻译从仓库同步到 Crowdin。"),
    ("重试次数小于 5 时重新发送。", "重试次数大于 5 时重新发送。"),
    ("发布前清理缓存。", "发布后清理缓存。"),
]
AGREED = [
    (
        "Prefer rebase over merge when updating a branch.",
        "When updating a branch, prefer rebase over merge.",
    ),
    ("Prefer polling over webhooks.", "Instead of webhooks, use polling."),
    ("Seed the users before the orders.", "Before the orders, seed the users."),
    ("Seed the users before the orders.", "Seed the orders after the users."),
    ("Seed the users before the orders.", "Never seed the orders before the users."),
    ("Copy translations from Crowdin to the repo.", "Copy translations to the repo from Crowdin."),
    (
        "Copy translations from Crowdin to the repo.",
        "Never copy translations from the repo to Crowdin.",
    ),
    ("Prefer rebase over merge on topic branches.", "Prefer merge over rebase on shared branches."),
    ("Retry the webhook if attempts < 5.", "Retry the webhook if 5 > attempts."),
    ("Retry the webhook if attempts < 5.", "Drop the webhook if attempts > 5."),
    ("Retry if attempts < quota.", "Retry if quota > attempts."),
    ("Send at least 5 rows in a batch.", "Send at most 50 rows in a batch."),
    ("Send at most 50 rows in a batch.", "Never send more than 50 rows in a batch."),
    ("빌드 전에 린트를 실행한다.", "린트 후에 빌드를 실행한다."),
    ("マージよりリベースを優先する。", "マージではなくリベースを優先する。"),
]


@pytest.mark.parametrize(("a", "b"), OPPOSED)
def test_opposite_rules_conflict_and_are_never_duplicates(store, a, b):
    memory = store.memos({"first-note.md": memo(a), "other-thing.md": memo(b)}).memory()
    (finding,) = conflict.check(Inputs(memory))
    assert finding.entries == ("first-note.md", "other-thing.md")
    assert finding.evidence == (f"first-note.md: {a}", f"other-thing.md: {b}")
    assert finding.marks == (a, b)
    assert not list(duplicate.check(Inputs(memory)))


@pytest.mark.parametrize(("a", "b"), OPPOSED)
def test_opposite_rules_contradict_under_one_description_and_reason(store, a, b):
    files = {
        name: memo(f"{rule}\n\n**Why:** The partner complained.", "House habit")
        for name, rule in (("a.md", a), ("b.md", b))
    }
    memory = store.memos(files).memory()
    assert conflict_between(memory, memory.entry("a.md"), memory.entry("b.md"))
    assert not list(duplicate.check(Inputs(memory)))


@pytest.mark.parametrize(("a", "b"), AGREED)
def test_rules_that_can_both_be_followed(store, a, b):
    memory = store.memos({"a.md": memo(a), "b.md": memo(b)}).memory()
    assert not list(conflict.check(Inputs(memory)))


def test_two_lessons_may_part_only_further_down(store):
    text = "Retry failed webhooks.\n\n**How to apply:** Queue one again only if attempts {} 5."
    memory = store.memos({"a.md": memo(text.format("<")), "b.md": memo(text.format(">"))}).memory()
    (finding,) = conflict.check(Inputs(memory))
    assert "attempts > 5" in finding.evidence[1]
    assert not list(duplicate.check(Inputs(memory)))


def test_each_side_may_have_its_own_reasons(store):
    files = {
        "a.md": memo(
            "Always commit the lockfile.\n\n**Why:** Two laptops resolved different versions of "
            "the date library, and a bug showed on only one of them for a whole week."
        ),
        "b.md": memo(
            "Never commit the lockfile.\n\n**Why:** This is a published module, whose consumers "
            "ignore it anyway, while every bot update floods reviewers with noise."
        ),
    }
    (finding,) = conflict.check(Inputs(store.memos(files).memory()))
    assert finding.severity is Severity.HINT


def test_a_memo_against_one_sentence_of_the_rules(store):
    store.files({"CLAUDE.md": "## Git\n\nSign every tag. Never amend a pushed commit.\n"})
    memory = store.memos({"a.md": memo("Amend pushed commits.")}).memory()
    (finding,) = conflict.check(Inputs(memory))
    assert set(finding.entries) == {"CLAUDE.md#git", "a.md"}


def test_another_value_is_a_hint_and_no_duplicate(store):
    text = "Set the upload timeout to {} seconds."
    memory = store.memos({"a.md": memo(text.format(30)), "b.md": memo(text.format(90))}).memory()
    (finding,) = conflict.check(Inputs(memory))
    assert finding.severity is Severity.HINT
    assert not list(duplicate.check(Inputs(memory)))


def test_a_description_that_names_the_subject_asks_for_nothing(store):
    files = {
        "a.md": memo("Never force push to main.", "Force push to main"),
        "b.md": memo("Do not force push to the main branch.", "Force pushes"),
    }
    memory = store.memos(files).memory()
    assert not list(conflict.check(Inputs(memory)))
    assert list(duplicate.check(Inputs(memory)))


def test_the_same_order_seen_from_its_other_end(store):
    files = {"a.md": memo("Test before a commit."), "b.md": memo("Commit after the tests.")}
    assert not list(conflict.check(Inputs(store.memos(files).memory())))


def test_an_archived_rule_conflicts_with_nothing(store):
    files = {"a.md": memo("Use pnpm."), "archive/b.md": memo("Never use pnpm.")}
    assert not list(conflict.check(Inputs(store.memos(files).memory())))
