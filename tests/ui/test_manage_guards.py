import json

from driving import driving
from memtriage.guards.rule import RuleKind
from support import memo, transcript


def installed_rules(home):
    return [
        rule
        for path in home.rglob("memtriage-rules.json")
        for rule in json.loads(path.read_text())["rules"]
    ]


async def test_from_a_repeat_to_an_installed_guard_and_back(shop, home):
    commands = ["npm install left-pad", "pnpm install", "PASSWORD=blue-kettle-77 npm i"]
    transcript(shop, "past", [("Bash", {"command": command}) for command in commands])
    settings = shop.project / ".claude/settings.local.json"
    async with driving(shop) as app:
        await app.press("r", "y", "7", "i")
        assert "would have stopped 2 of 3 commands" in app.text
        assert "npm install left-pad" in app.text
        assert "kettle" not in app.text
        await app.press("enter")
        assert "create .claude/settings.local.json" in app.text
        await app.press("enter")
        assert "PreToolUse" in settings.read_text()
        assert "enforced:" in shop.read("pnpm.md")
        await app.press("D")
        assert "Works. Fired 0 times." in app.text
        await app.press("escape", "h", "enter")
    assert not settings.exists()
    assert installed_rules(home) == []
    assert "enforced:" not in shop.read("pnpm.md")


async def test_the_form_gives_a_verdict_at_once(shop):
    async with driving(shop) as app:
        await app.press("h", "E")
        await app.type("sudo npm i x")
        await app.until(lambda: "✖ deny" in app.text)
        await app.press("ctrl+u")
        await app.type("pnpm install")
        await app.until(lambda: "let through" in app.text)


async def test_where_no_rule_can_be_drafted_the_form_is_offered(shop, home):
    shop.memos({"tf.md": memo("Tearing the cluster down cost us a day.", "Cluster")})
    async with driving(shop) as app:
        await app.go_to("tf.md")
        await app.press("h")
        assert "Have a model draft the rule" in app.screen
        await app.press("e")
        await app.press("ctrl+s")
        assert "needs its commands" in app.screen
        await app.type("terraform destroy")
        await app.press("ctrl+r", "ctrl+s", "i", "enter", "enter")
    [rule] = installed_rules(home)
    assert (rule["commands"], rule["response"]) == (["terraform destroy"], "ask")


async def test_a_broken_guard_is_marked_in_the_list(shop, home):
    async with driving(shop) as app:
        await app.press("h", "i", "enter", "enter")
    next(home.rglob("memtriage_guard/hook.py")).unlink()
    async with driving(shop) as app:
        await app.press("7")
        assert "not working" in app.screen
        assert "Its runner is missing" in app.text
        await app.press("i", "enter")
        assert "broken" not in app.screen


def queued_rule(run):
    [item] = run("hooks", "list", "--json").json["queue"]
    return item["rule"]


async def test_a_lesson_without_a_rule_can_wait_for_the_reader(shop):
    async with driving(shop) as app:
        await app.go_to("cdn.md")
        await app.press("h", "s", "7")
        assert "no rule" in app.screen
        assert "Ask a model with the key M" in app.text


async def test_conditions_are_folded_until_they_are_wanted(shop, run):
    async with driving(shop) as app:
        await app.press("h", "E")
        assert "Only on these branches" not in app.screen
        await app.press("ctrl+l")
        await app.type("main, release/*")
        await app.until(lambda: "on the branch main or release/*" in app.screen)
        await app.press("ctrl+l")
        assert "Only on these branches" in app.screen
        assert "Only for these tools" not in app.screen
        await app.press("up", "up")
        await app.type("npm i (on release/2)")
        await app.until(lambda: "✖ deny" in app.text)
        await app.press("ctrl+s")
    assert queued_rule(run)["branches"] == ["main", "release/*"]


async def test_the_form_keeps_a_value_with_a_comma_that_was_not_touched(shop, run):
    run("hooks", "edit", "pnpm", "--unless", "--omit=dev,peer")
    async with driving(shop) as app:
        await app.press("7", "E", "ctrl+r", "ctrl+s")
    rule = queued_rule(run)
    assert (rule["unless"], rule["response"]) == (["--omit=dev,peer"], "ask")


async def test_the_queue_lists_what_could_be_a_guard(shop, run):
    async with driving(shop) as app:
        await app.press("7")
        await app.until(lambda: "could be guards" in app.screen)
        assert "Deny npm install" in app.text
        await app.press("h")
        assert "could be guards" not in app.screen
    assert queued_rule(run)["commands"] == ["npm install"]


async def save_with_a_symptom(app):
    await app.press("n")
    await app.type("Rebuild the addon")
    await app.press("enter", "enter")
    await app.type("`ERR_DLOPEN`")
    await app.press("ctrl+s")
    assert "Show the memo when a command prints “ERR_DLOPEN”" in app.text


async def test_a_saved_symptom_becomes_a_guard(shop, home):
    async with driving(shop) as app:
        await save_with_a_symptom(app)
        await app.press("g", "enter")
    [rule] = installed_rules(home)
    assert (rule["kind"], rule["text"]) == ("on-symptom", "ERR_DLOPEN")


async def test_enter_declines_the_guard_for_a_symptom(shop, run):
    async with driving(shop) as app:
        await save_with_a_symptom(app)
        await app.press("enter")
    assert "ERR_DLOPEN" in shop.read("rebuild-the-addon.md")
    assert run("hooks", "list", "--json").json["queue"] == []


async def test_another_kind_starts_empty_and_the_former_one_comes_back(shop, run):
    options = "--kind", "own-task", "--path", "work", "--branch", "main", "--blocks", "work/b/c.md"
    assert run("hooks", "edit", "cdn", *options).code == 0
    async with driving(shop) as app:
        await app.press("7", "E")
        form = app.app.screen
        opened = form.rule
        await app.press(*["ctrl+t"] * len(RuleKind))
        assert form.rule == opened
        await app.press("ctrl+t")
        await app.press("down", "down")
        await app.type("Read")
        await app.press("ctrl+s")
    rule = queued_rule(run)
    assert (rule["kind"], rule["tools"]) == ("forbid-tool", ["Read"])
    assert not {"paths", "branches"} & rule.keys()
