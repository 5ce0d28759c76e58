"""A title that names an environment, a branch or a host limits the rule below it."""

import pytest

from memtriage.judge.guard_draft import drafted
from memtriage.judge.guesses.drafting import draft_rule

BAN = "Never run `prisma migrate dev`."
PLACES = [
    *("Production", "Production database rules", "Rules for staging", "Database (prod)"),
    *("CI", "Dev database", "Local development", "Test environment", "Windows"),
    *("main", "`main`", "Release branch", "`release/*`", "Migrations: main only"),
    *("db1.example.com", "10.0.0.5", "The build server", "web-01", "Host `atlas`", "shop-prod"),
    *("운영 DB", "스테이징 규칙", "main 브랜치", "本番環境", "生产数据库"),
]
TOPICS = [
    *("Database rules", "Product rules", "Main points", "Migrations", "Testing", "CLAUDE.md"),
    *("Branch naming", "Environment variables", "Development", "Dev dependencies"),
    *("No prisma migrate dev", "Never run `prisma migrate dev`", "마이그레이션 규칙"),
]


@pytest.mark.parametrize("title", PLACES)
def test_a_place_is_a_scope(title):
    assert draft_rule("id", BAN, title) is None
    for form in ("## {}\n\n", "# {}\n\n## Schema\n\n", "**{}**\n\n", "{}\n---\n\n", "{}\n\n"):
        assert draft_rule("id", form.format(title) + BAN) is None, form
    assert draft_rule("id", f"# {title}\n\n**Rule:** {BAN}") is None


@pytest.mark.parametrize("title", TOPICS)
def test_a_topic_is_none(title):
    assert draft_rule("id", BAN, title)


def test_a_reason_is_none():
    assert draft_rule("id", f"{BAN}\n\n**Why:** It wiped production.")


def test_a_part_stands_under_the_headings_of_its_file(store):
    rules = "- Never run `{}`.\n- Keep it short.\n\n"
    store.files(
        {
            "CLAUDE.md": f"# Shop\n\n## Production\n\n### Schema\n\n{rules.format('git stash')}"
            f"## During a release\n\n{rules.format('git push')}"
            f"## Git\n\n{rules.format('git rebase')}"
        }
    )
    memory = store.memory()
    found = [rule.commands for entry in memory.entries if (rule := drafted(memory, entry))]
    assert found == [("git rebase",)]
