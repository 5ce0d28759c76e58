import pytest

from support import memo


def queued_rule(run):
    [item] = run("hooks", "list", "--json").json["queue"]
    return item["rule"]


def verdict(run, name, typed):
    return run("hooks", "test", name, "--on", typed, "--json").json["results"][0]["verdict"]


def test_a_repeat_leads_to_the_queue(shop, run):
    assert "promote pnpm.md" in run("repeat", "pnpm").out
    assert "a hook could stop it" in run("check").out
    run("promote", "pnpm")
    assert "a hook could stop it" not in run("check").out
    assert run("hooks", "test").code == 0
    assert run("promote", "--remove", "pnpm").code == 0
    assert "Nothing is queued" in run("hooks", "list").out


def test_a_pattern_is_described_by_its_statement(store, run):
    store.memos({"env.md": memo("Quote string values in `.env`.")})
    assert "Deny edits that break “Quote string values in" in run("promote", "env").out
    assert [verdict(run, "env", typed) for typed in ("A=b c", 'A="b c"')] == ["deny", "pass"]


def test_a_rule_is_written_by_hand(shop, run):
    assert "no rule yet. Ask a model with `judge`" in run("promote", "cdn").out
    words = ["--kind", "require-flag", "--command", "upload", "--flag=--purge", "--reason", "cache"]
    assert run("hooks", "edit", "cdn", *words).code == 0
    assert queued_rule(run)["reason"] == "cache"
    assert [verdict(run, "cdn", c) for c in ("upload", "upload --purge")] == ["deny", "pass"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--path", "a.txt"], "--kind"),
        (["--text", "a", "--regex", "b"], "not both"),
        (["--kind", "forbid-flag", "--command", "npm"], "needs its flags"),
        (["--kind", "forbid-command-text", "--regex", "("], "not a regular expression"),
    ],
)
def test_an_edit_that_makes_no_rule_is_refused(shop, run, words, cause):
    ran = run("hooks", "edit", "pnpm", *words)
    assert (ran.code, cause in ran.err) == (2, True)


def test_a_wrong_example_holds_the_rule_back_until_it_is_corrected(shop, run):
    run("hooks", "edit", "pnpm", "--blocks", "npm test")
    assert run("hooks", "test").code == 1
    assert "fails its example “npm test”" in run("hooks", "install").err
    run("hooks", "edit", "pnpm", "--allows", "npm test")
    assert run("hooks", "install").code == 0


def test_the_queued_edit_of_a_guard_is_what_is_tried(shop, run):
    run("promote", "pnpm")
    run("hooks", "install")
    name = run("hooks", "list", "--json").json["installed"][0]["id"]
    assert run("hooks", "edit", name, "--response", "ask").code == 0
    assert [verdict(run, each, "npm i") for each in ("pnpm", name)] == ["ask", "deny"]


def test_a_dry_run_shows_the_hook_and_writes_nothing(shop, run):
    run("promote", "pnpm")
    before = shop.tree()
    assert "PreToolUse" in run("hooks", "install", "--dry-run").out
    assert shop.tree() == before
