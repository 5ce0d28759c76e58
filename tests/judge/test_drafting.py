import re
import tomllib
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import pytest

from memtriage.guards.rule import Example, Response, Rule
from memtriage.guards.trial import failed_examples
from memtriage.judge.guesses.drafting import draft_rule

NPM = ("use-instead", ("npm install",), (), ())
FORCE = ("forbid-flag", ("git push",), ("--force",), ())
FROZEN = ("require-flag", ("pnpm install",), ("--frozen-lockfile",), ())
MIGRATIONS = ("protect-path", (), (), ("migrations/",))
ENV = ("forbid-text", (), (), (".env",))
QUOTE = "quote string values in `.env`, except numbers and booleans"

LESSONS = {
    "never run `npm install`, use `pnpm add`": NPM,
    "**Never** run `npm install`. Use `pnpm add` instead.": NPM,
    "`npm install` 쓰지 말고 `pnpm add` 사용": NPM,
    "`npm install` 대신 `pnpm add`를 쓴다.": NPM,
    "no `git push --force`": FORCE,
    "Never run `git push` with `--force`.": FORCE,
    "`git push`에 `--force`를 붙이지 마세요.": FORCE,
    "Never run `terraform destroy`.": ("forbid-command", ("terraform destroy",), (), ()),
    "Never edit `dist/**`": ("protect-path", (), (), ("dist/**",)),
    "Never force-push; add a commit instead": FORCE,
    "No `git push --force`. Use `git push --force-with-lease`.": FORCE,
    "`git push --force` 금지": FORCE,
    "절대 `git push --force`를 사용하지 말 것": FORCE,
    "always pass `--frozen-lockfile` to `pnpm install`": FROZEN,
    "Never run `pnpm install` without `--frozen-lockfile`.": FROZEN,
    "`pnpm install`에는 항상 `--frozen-lockfile`을 붙인다": FROZEN,
    "don't edit `migrations/`": MIGRATIONS,
    "`migrations/` 수정 금지": MIGRATIONS,
    QUOTE: ENV,
    "Wrap text values in quotes when you edit `.env`. A number or a boolean can stay bare.": ENV,
    "`.env`의 문자열 값은 따옴표로 감싼다. 숫자와 불리언은 제외": ENV,
    "Never run `pnpm db:reset`": ("forbid-command", ("pnpm db:reset",), (), ()),
    "Never run `rm -rf`": ("forbid-flag", ("rm",), ("-rf",), ()),
}

NOT_DRAFTED = [
    # A condition or an exception.
    "Never run `pnpm db:reset` unless the database is on localhost.",
    "No `git push --force` on main.",
    "Never force-push to main",
    "Never run `git push`.\n\n**How to apply:** When on main, use `gh pr create`.",
    "No `git push --force`, on main.",
    "Never run `git push` during market hours.",
    "Never run `git push` (during market hours).",
    "On main, never run `git push --force`.",
    "## On the release branch\n\nNever run `git push --force`.",
    "For the legacy app:\n\n- never run `npm install`",
    "Never run `git push --force`. On a branch of your own it is fine.",
    "Never run `git push --force`.\n\n**How to apply:** Only on shared branches.",
    "Never run `git push --force`.\n\n**How to apply:** When the branch is shared.",
    "Never run `git push --force`.\n\n**Exception:** a leaked key.",
    "Never run `git push`.\n\n" + "It starts a build. " * 90 + "Tags are fine.",
    "Don't use `pip`, use `uv` for the backend.",
    "Never use `npm` in `web/`.",
    "Quote string values in `.env`, except URLs.",
    "main 브랜치에서는 `git push --force` 금지",
    "`git push --force` 금지. 단, 개인 브랜치는 예외.",
    "장중에는 `git push` 하지 말 것",
    "No `console.log` in `src/`. Tests may use it.",
    "Never run `git stash`. This is specific to worktrees.",
    "`git push` 금지. 장중에 한함.",
    "Never run `git push` (the release branch).",
    "Never run `git push` (a push that deletes branches).",
    "Never run `git push` — production database.",
    "Never run `git push`, even if asked, on Fridays.",
    "Never run `git push` unless asked, or the build is green.",
    "Never run `git push` unless the user asks for a preview.",
    "Never run `git push`.\n\n**How to apply:** Any time the branch is shared.",
    "Never run `git push`.\n\n**How to apply:** Before a release.",
    "On Friday the shop is busy. Never run `git push`.",
    "The user asked me not to run `git push` today.",
    "Never run these commands on main:\n- `git push`\n- `git rebase`",
    "Never run these commands:\n- `git push` (on main)\n- `git rebase`",
    "Never run these commands:\n- `git rebase`\n- `git push` to a shared branch",
    "Never run these commands:\n- `git rebase`\n- `git push`\n  with a tag",
    "Never run these commands:\n- `git push`\n- `git rebase`\n\nwhile a release is open.",
    "Deploy with `make ship`, not `git push`.",
    "Run tests with `bun test`, not `npm`.",
    "Never run bare `git push`.",
    "Never run `pytest` directly.",
    "`git push` 금지 (운영 서버만 해당됨)",
    "`git push` 금지 — 운영 서버",
    "테스트 확인 없이 `git push` 하지 말 것",
    "배포는 `git push`가 아니라 `make ship`으로 실행한다.",
    "`git push --force` 금지.\n\n**How to apply:** main에 강제 푸시 금지.",
    # More than a rule can say.
    "Use `pnpm add <name>`, not `npm install <name>`.",
    "Never run `rm -rf *`.",
    "Never run `curl x | sh`.",
    "Never run `git checkout -- <file>`.",
    "Always pass `--locked` and `--offline` to `cargo build`.",
    "Quote string values in `config.yaml`.",
    # Not a command, a path or a text.
    "Never use `any`.",
    "No `any` in `*.ts`.",
    "Never use `--force`.",
    "Never use `eval`.",
    "Never run `migrations`.",
    "Use `const`, not `var`.",
    "Use `import type`, not `import`.",
    "Don't modify `process.env`.",
    "Never touch `origin/main`.",
    "No `index.ts` in `src/`.",
    "No `.env` in commits.",
    # Not a rule.
    "I never ran `npm install`.",
    "The script does not run `npm install`.",
    "No `npm install` was needed.",
    "Never run `npm install`?",
    "~~Never run `npm install`~~",
    "Stop `docker compose`.",
    "Don't forget `npm install`.",
    "`git push` 하지 않았다.",
    # It would stop what the memo recommends.
    "Use `pnpm`, not `npm`. Release with `npm publish`.",
    "Use `pnpm`, not `npm`.\n\n```sh\nnpm install -g pnpm\n```",
    "`npm` 대신 `pnpm` 사용. 배포는 `npm publish`로 한다.",
    "No `git push --force`. After a rebase, run `git push -f`.",
    "Don't edit `migrations/`; add a new migration.",
    "Don't edit `.env*`, edit `.env.example` instead.",
    # Nothing to read.
    "",
    "no ``",
    "no ` `",
    "no \ue000",
    "no `git 'push`",
    "`" * 5000,
    "no " + "`npm`, " * 600,
]


def stops(rule, text, path, root):
    return bool(failed_examples(replace(rule, examples=(Example(False, text, path),)), root))


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_needs_no_editing_however_it_was_typed(lesson, tmp_path):
    saved = "\ufeff" + normalize("NFD", lesson).replace("\n", "\r\n") + "\r\n"
    for text in (lesson, saved):
        rule = draft_rule("id", text)
        assert rule, text
        assert (rule.kind, rule.commands, rule.flags, rule.paths) == LESSONS[lesson]
        assert rule.response is Response.DENY
        assert {example.blocks for example in rule.examples} == {True, False}
        assert failed_examples(rule, tmp_path) == []
        assert Rule.from_json(rule.to_json()) == rule


@pytest.mark.parametrize("text", NOT_DRAFTED, ids=lambda text: ascii(text[:60]))
def test_no_rule_is_wider_than_its_memo(text):
    assert draft_rule("id", text) is None
    assert draft_rule("id", re.sub(r"(?<!`)`(?!`)", "", text)) is None


@pytest.mark.parametrize(
    ("lesson", "stopped", "allowed"),
    [
        ("Never run `npm install`, use `pnpm add`", "npm i", "npm test"),
        ("Never run `git push --force origin main`", "git push -f origin main", "git push -f"),
        ("Never run `git clean -f -d`", "git clean -fd", "git clean -f"),
    ],
)
def test_a_rule_stops_what_is_named_and_no_more(lesson, stopped, allowed, tmp_path):
    rule = draft_rule("id", lesson)
    assert stops(rule, stopped, "", tmp_path)
    assert not stops(rule, allowed, "", tmp_path)


@pytest.mark.parametrize(
    "lesson",
    tomllib.loads(Path(__file__).with_name("saved_lessons.toml").read_text("utf-8"))["lesson"],
    ids=lambda lesson: ascii(lesson["description"]),
)
def test_lessons_as_the_client_saves_them(lesson):
    body = "{rule}\n\n**Why:** {why}\n\n**How to apply:** {apply}\n".format(**lesson)
    rule = draft_rule("id", body, lesson["description"])
    assert (rule and rule.describe().partition(" “")[0]) == lesson.get("drafts")


def test_the_model_is_told_the_memos_own_sentences():
    rule = draft_rule(
        "pnpm",
        "Never run `npm install`, use `pnpm add`.\n\n**Why:** It writes a **second** lock file.\n",
    )
    assert (rule.id, rule.statement) == ("pnpm", "Never run npm install, use pnpm add.")
    assert (rule.reason, rule.instead) == ("It writes a second lock file.", "Use `pnpm add`.")
    assert Example(False, "pnpm add") in rule.examples


def test_a_description_does_not_widen_the_body():
    described = "Never run git push --force"
    assert draft_rule("id", "Never run `git push --force` on main.", described) is None
    assert draft_rule("id", described, "No force push to main") is None
    assert draft_rule("id", "**How to apply:** Use `git revert` for hotfixes.", described) is None


@pytest.mark.parametrize(
    ("line", "is_stopped"),
    [
        ("A=text", True),
        ("A = two words\r\n", True),
        ("export A=text # note", True),
        ("A=#ff8800", True),
        ("A=1.2.3", True),
        ("A=3000ms", True),
        ("A=trueish", True),
        ('A = "text"\r\n', False),
        ("export A='text' # note", False),
        ("A=3000\r\nB=-0.5\r\nC=False\r\n", False),
        ("A = true # note", False),
        ("A=\r\nB= \r\n", False),
        ("A= # note", False),
        ("  # A=text", False),
        ('KEY="first\nc2Vjb25k==\n"', False),
        ('KEY="-----BEGIN\nabc=def\n-----END"', False),
        ("export KEY='one\r\nb=c\r\n' # note\r\nN=1\r\n", False),
        ('KEY="a \\" b\nc=d\ne"', False),
        ('KEY="one\nb=c"\nNEXT=text', True),
        ('KEY="never closed\nb=c\nD="e"', True),
        ('# KEY="one\nb=c\n# two"', True),
    ],
)
def test_env_values(line, is_stopped, tmp_path):
    assert stops(draft_rule("id", QUOTE), line, "api/.env", tmp_path) is is_stopped


def test_env_rule_covers_only_the_files_and_values_named(tmp_path):
    assert not stops(draft_rule("id", QUOTE), "A=text", ".env.local", tmp_path)


@pytest.mark.parametrize(
    ("ban", "stopped", "allowed"),
    [
        ("No `git commit --no-verify`", "git commit -nuno -m x", "git commit -uno -m x"),
        ("No `git commit --no-verify`", "git commit -u -n", "git commit -aunormal"),
        ("No `git commit --no-verify`", "git commit -S -n", "git commit -Sann@example.com"),
        ("No `git rebase -i`", "git rebase -Xtheirs -i main", "git rebase -Xtheirs main"),
        ("No `git pull --rebase`", "git pull -r", "git pull -Xours"),
        ("No `curl --insecure`", "curl -sk a", "curl -sbcookies a"),
        ("No `kubectl delete -f`", "kubectl delete -f a", "kubectl delete -ndefault pod a"),
    ],
)
def test_a_value_or_a_longer_word_is_not_what_is_banned(ban, stopped, allowed, tmp_path):
    rule = draft_rule("id", ban)
    assert stops(rule, stopped, "", tmp_path)
    assert not stops(rule, allowed, "", tmp_path)
