from datetime import date

import pytest

from support import memo

TOKEN = "ghp_" + "q7Zk2Lm9" * 4 + "Xw3v"
PASSWORD = "tr0ub4dor9x"
VAGUE = "Always be careful."


def findings(run, check):
    return run("check", "--only", check, "--json").json["findings"]


def plant(store, place, secret):
    said = f"token {secret}" if secret == TOKEN else f"password: {secret}"
    text = "Sign in to staging as admin.\n\n**Why:** the other users have no orders."
    files = {
        "body": {"login.md": memo(f"{said}\n\n{text}", "Staging")},
        "description": {"login.md": memo(text, f"Staging {said}")},
        "title": {"login.md": f"# Staging {said}\n\n{text}\n"},
        "lesson": {"notes.md": f"## Staging {said}\n\n{text}\n\n## Ports\n\nUse 3001.\n"},
        "source": {"login.md": memo(text, role="copy", source=f"https://me:{secret}@db.test/a")},
        "pointer": {
            "login.md": memo(text),
            "MEMORY.md": f"- [Staging {said}](login.md) — {said}\n",
        },
        "block": {"MEMORY.md": f"## Staging {said}\n\n- {said}\n- as admin\n- on Mondays\n"},
        "archive": {".archive/login.md": memo(f"{text} {said}"), "MEMORY.md": ""},
    }
    if place == "bank":
        return store.files({"memory-bank/techContext.md": f"## Staging {said}\n\n{text}\n"})
    return store.memos(files[place])


def holders(folder, secret):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [
        p for p in files if secret.lower().encode() in bytes(p).lower() + p.read_bytes().lower()
    ]


PLACES = ["body", "description", "title", "lesson", "source", "pointer", "block", "archive", "bank"]


@pytest.mark.parametrize("secret", [TOKEN, PASSWORD])
@pytest.mark.parametrize("place", PLACES)
def test_a_secret_is_never_shown_and_can_be_wiped(shop, run, home, place, secret):
    plant(shop, place, secret)
    [finding] = findings(run, "secret")
    name = finding["entries"][0]
    entry = "login.md" if name == "MEMORY.md" else name
    changes = [
        *(("move", entry, tier) for tier in ("index", "on-demand", "archive")),
        *(
            ("drop", entry),
            ("split", entry),
            ("promote", entry),
            ("verify", entry),
            ("slim", "--to", 1),
        ),
        *(("merge", "cdn.md", entry), ("dismiss", "secret", name), ("fix", "secret", name)),
    ]
    looks = [("list",), ("check",), ("similar", entry), ("similar", "cdn.md"), ("history",)]

    def assert_hidden(*words):
        for ran in (run(*words), run(*words, "--json")):
            assert secret.lower() not in (ran.out + ran.err).lower(), words

    for words in looks:
        assert_hidden(*words)
    for words in changes:
        assert_hidden(*words, "--dry-run")
        if run(*words, "--json").out.count('"applied": true'):
            assert_hidden("history")
            assert_hidden("undo", "--dry-run")
            assert holders(shop.folder / ".memtriage", secret) == [], words
            assert [p for p in home.rglob("*") if secret.lower() in p.name.lower()] == [], words
            if place not in ("pointer", "block"):
                assert secret not in shop.read("MEMORY.md"), words
            assert run("undo").code == 0
    assert "--purge" in run("fix", "secret", name).out
    run("history", "--purge")
    assert holders(home, secret) == []


def test_redacting_takes_a_second_mention_with_no_label_too(shop, run):
    shop.memos({"login.md": memo(f"password: {PASSWORD}\n\nType {PASSWORD} twice.")})
    run("fix", "secret", "login.md")
    assert "password: REDACTED\n\nType REDACTED twice." in shop.read("login.md")


def test_another_secret_is_not_covered_by_a_dismissal(shop, run):
    plant(shop, "pointer", PASSWORD)
    run("dismiss", "secret", "MEMORY.md")
    assert findings(run, "secret") == []
    plant(shop, "pointer", PASSWORD + "2")
    assert len(findings(run, "secret")) == 1


@pytest.mark.parametrize("tiers", [["index"], ["archive", "on-demand"], ["rules"], ["structured"]])
def test_a_dismissal_holds_across_moves_and_ends_with_the_text(shop, run, home, tiers):
    text = "The suite currently has 412 tests. Run it with [pnpm](pnpm.md)."
    shop.memos({"suite.md": memo(text, "How large the suite is")})
    assert run("dismiss", "perishable", "suite.md").code == 0
    for tier in tiers:
        name = "suite.md" if (shop.folder / "suite.md").exists() else ".archive/suite.md"
        into = ["--file", "techContext"] * (tier == "structured")
        assert run("move", name, tier, "--share", *into).code == 0
    assert findings(run, "perishable") == []
    for path in home.rglob("*.md"):
        path.write_bytes(path.read_bytes().replace(b"412", b"530"))
    assert len(findings(run, "perishable")) == 1


def test_a_value_deep_in_a_long_sentence_can_be_dated(shop, run):
    shop.memos({"suite.md": memo("Reorganisation " * 21 + "is currently in progress.")})
    assert run("fix", "perishable", "suite.md", "--choice", 2).code == 0
    assert "in progress (as of " in shop.read("suite.md")


def test_a_dismissal_follows_a_lesson_into_its_own_memo(shop, run):
    shop.memos({"notes.md": f"## Care\n\n{VAGUE}\n\n## Ports\n\nThe shop is on 3001.\n"})
    assert run("dismiss", "over-general", "notes.md#care").code == 0
    run("split", "notes.md")
    assert findings(run, "over-general") == []
    run("undismiss")
    assert [f["entries"] for f in findings(run, "over-general")] == [["care.md"]]


def test_fix_asks_for_its_answers_and_takes_no_more(shop, run):
    shop.memos({"care.md": memo(VAGUE, "Take care")})
    words = ("fix", "over-general", "care.md")
    assert "When does it apply?" in run(*words).err
    assert "takes 2 answers" in run(*words, *["--answer", "a"] * 3).err
    assert "2 Archive it" in run(*words, "--choice", 9).err
    assert run(*words, "--answer", "editing migrations").code == 0
    assert "**Applies when:** editing migrations" in shop.read("care.md")


def test_fix_takes_the_file_that_check_names(store, run):
    store.memos({"MEMORY.md": "## Ports\n\n- web 3000\n- api 3001\n- mail 3002\n"})
    assert run("fix", "inline-content", "MEMORY.md").code == 0
    assert "has no inline-content finding" in run("fix", "inline-content", "MEMORY.md").err


def test_a_copy_goes_stale_with_its_source(shop, run):
    shop.files({"docs/cdn.md": "One year.\n"})
    run("mark", "cdn.md", "copy", "docs/cdn.md")
    assert "(cdn.md) — (copy) after replacing" in shop.read("MEMORY.md")
    shop.files({"docs/cdn.md": "\ufeffOne year.\r\n"})
    assert findings(run, "stale-copy") == []
    shop.files({"docs/cdn.md": "One day.\n"})
    assert len(findings(run, "stale-copy")) == 1
    run("verify", "cdn.md")
    assert findings(run, "stale-copy") == []
    shop.files({"docs/cdn.md": "One hour.\n"})
    run("fix", "stale-copy", "cdn.md")
    assert "read `docs/cdn.md` in the project" in shop.read("MEMORY.md")
    assert "for a year" in shop.read(".archive/cdn.md")


def test_a_mark_comes_off_without_a_trace(shop, run):
    before = shop.files({"a.txt": "a"}).tree()
    for words in (("original",), ("copy", "a.txt"), ("neither",)):
        assert run("mark", "cdn.md", *words).code == 0
    assert shop.tree() == before


@pytest.mark.parametrize("source", ["../outside.txt", "link.txt", "a\\0b"])
def test_a_source_outside_the_project_is_never_read(shop, run, source):
    outside = shop.project.parent / "outside.txt"
    outside.write_text("private")
    (shop.project / "link.txt").symlink_to(outside)
    assert run("mark", "cdn.md", "copy", source).code == 2
    shop.memos({"a.md": memo("Rates.", role="copy", source=f'"{source}"')})
    assert "cannot be read" in findings(run, "stale-copy")[0]["message"]
    assert run("verify", "a.md").code == 2


def test_verify_shows_hits_and_referrers_and_runs_nothing(shop, run):
    shop.files({"src/sku.ts": "// limits\nexport const MAX_SKU = 16;\n"})
    text = "`MAX_SKU` is in `src/sku.ts`, not `oldLimit`. Run `touch ran.txt`."
    shop.memos({"sku.md": memo(text, role="original"), "b.md": memo("See [it](sku.md).")})
    assert len(findings(run, "unverified")) == 1
    out = run("verify", "sku.md").out
    assert "✓ MAX_SKU: src/sku.ts:2" in out and "✗ oldLimit" in out and "b.md:6" in out
    assert f"verified: {date.today()}" in shop.read("sku.md")
    assert findings(run, "unverified") == [] and not (shop.project / "ran.txt").exists()


def test_nothing_is_verified_without_evidence(shop, run):
    run("mark", "cdn.md", "original")
    assert findings(run, "unverified")[0]["fixes"] == ["Say how you verified it"]
    assert "no evidence" in run("verify", "cdn.md").err
    assert run("verify", "cdn.md", "--how", "read the edge headers").code == 0
    assert findings(run, "unverified") == []


def test_a_memo_enters_the_rules_and_agents_md_still_loads(shop, run):
    shop.files({"AGENTS.md": "# Team\n\nReview within a day.\n"})
    assert run("move", "pnpm.md", "rules", "--share").code == 0
    assert {path.name for path in shop.memory().rule_files} == {"AGENTS.md", "use-pnpm.md"}


def test_a_specification_leaves_claude_md_and_agents_md_still_loads(shop, run):
    spec = "## Schema\n\nAn order has lines, and each line has one product.\n"
    shop.files({"AGENTS.md": "Review within a day.\n", "CLAUDE.md": f"@AGENTS.md\n\n{spec}"})
    assert run("move", "CLAUDE.md#schema", "structured").code == 0
    memory = shop.memory()
    assert [e.tier for e in memory.entries if "An order has" in e.body] == ["structured"]
    assert shop.project / "AGENTS.md" in memory.rule_files


def test_the_pointers_that_slim_leaves_are_not_duplicates(shop, run):
    topics = {"Architecture": "Orders pass a queue.", "Mail": "Postfix sends it.", "Ports": "80."}
    shop.files({"CLAUDE.md": "".join(f"## {name}\n\n{text}\n\n" for name, text in topics.items())})
    assert run("slim", "CLAUDE.md", "--bank", "1=techContext", "--bank", "2=techContext").code == 0
    assert run("check", "--only", "duplicate", "--json").json["findings"] == []
