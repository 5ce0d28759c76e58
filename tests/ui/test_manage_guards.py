import json

from driving import driving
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


async def test_where_no_rule_can_be_drafted_the_form_opens(shop, home):
    shop.memos({"tf.md": memo("Tearing the cluster down cost us a day.", "Cluster")})
    async with driving(shop) as app:
        await app.go_to("tf.md")
        await app.press("h")
        await app.until(lambda: "No rule could be drafted" in app.text)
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
        assert "broken" in app.screen
        assert "Its runner is missing" in app.text
        await app.press("i", "enter")
        assert "broken" not in app.screen
