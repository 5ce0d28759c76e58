"""With a secret in each kind of file, no command, screen or new file shows a piece of one."""

import re
import shlex
from collections import Counter

import pytest
from typer.main import get_command

from driving import driving
from memtriage.cli.commands import cli
from support import memo, transcript

# Each is labelled in one place only, and stands without its label in many others.
VALUES = {
    "memo": "Qzv7!Xwk-4431j",
    "rules": "Jxq8Wvz2Kpq5",
    "bank": "Vqk3$Zjx9wwq",
    "log": "Wzq4Jvx6Qkz1",
    "note": "Xkj5Qwü8Zvj2",
    "closed": "Zxw9Kqj3Vzk7",
}
ALL = " ".join(VALUES.values())
STAMP = "[2026-05-01 10:00] [NOTE]"
# Lines that put the values across each width at which a text may be clipped.
SHIFTED = [f"Always {'log in ' * number}with {ALL}" for number in (0, 1, 9, 20)]
LESSON = f"Never run `npm install`, use `pnpm add`.\n\n**Why:** It asks for {ALL}. {ALL} broke CI."

SLIMMING = [f"slim CLAUDE.md {picks}" for picks in ("--bank 5", "--rules 2=src/**", "--bank 7")]
COMMANDS = [
    *("loads", "loads --json"),
    *("keys", "list", "list --json", "check", "check --json", "similar use.md", "projects"),
    *("relink", "move use.md user-rules", "move use.md rules --share --paths src/**"),
    *("move use.md archive", "move use.md index", "move use.md rules --share"),
    *("move use.md structured --share", "move login.md archive", "drop use.md"),
    *("merge use.md twin.md", "merge pnpm.md use.md", "slim --to 12", "split debugging.md"),
    *("slim CLAUDE.md", "slim CLAUDE.md --sections", "slim CLAUDE.md --sections --json"),
    *SLIMMING,
    *("fix secret login.md", "fix dead-link MEMORY.md", "dismiss secret login.md", "undismiss"),
    *("mark use.md original", "verify use.md", "skill", "repeat use.md", "promote use.md"),
    f"add --rule 'Log in with {ALL}' --why 'the seed fails'",
    *("work guard", "work list", "work tail ship", "work resume ship", "work close ship --anyway"),
    f"work new '{VALUES['log']}' --goal g --done 'x passes'",
    f"work context ship --next '{VALUES['note']}'",
    f"work log ship NOTE '{VALUES['closed']}'",
    *("work correct ship Wrong", "work lesson ship Typed --rule 'Ask first when it fails'"),
    *("hooks list", "hooks list --json", "hooks work", "hooks test", "hooks replay"),
    f"hooks edit use.md --instead '{VALUES['bank']}'",
    *("hooks install", "hooks export use.md --share", "hooks remove use.md", "hooks doctor"),
    *("judge --dry-run", "undo", "redo", "history", "history --json"),
]


@pytest.fixture
def planted(shop):
    items = "".join(f"- {line}\n" for line in SHIFTED)
    sections = "".join(f"## {line}\n\n{line}.\n\n**Why:** {line}.\n\n" for line in SHIFTED)
    index = f"- [Use {ALL}](use.md) — {ALL}\n- [Twin](twin.md)\n- [Gone](gone.md) — {ALL}\n"
    shop.memos(
        {
            "MEMORY.md": f"{shop.read('MEMORY.md')}{index}\n{sections}",
            "login.md": memo(f"password: {VALUES['memo']}"),
            "use.md": memo(LESSON, SHIFTED[2]),
            "twin.md": memo(f"{LESSON}\n\nAsk for {ALL} first.", SHIFTED[2]),
            "debugging.md": f"# Debugging\n\n{sections}",
        }
    ).files(
        {
            "CLAUDE.md": f"# Rules\n\n- Connect with `mysql -p{VALUES['rules']}`\n{items}"
            f"\n{sections}## Access\n\n### {SHIFTED[1]}\n\nAsk first.\n\n## Ports\n\n80\n",
            "memory-bank/techContext.md": f"# Tech\n\nuser=qa pass={VALUES['bank']}\n\n{sections}",
            "memory-bank/progress.md": f"# Progress\n\n{items}",
            "work/ship/task.md": f"# Ship\n\n## Goal\n\n{SHIFTED[1]}\n",
            "work/ship/context.md": f"## Next\n\n{SHIFTED[2]}\n",
            "work/ship/log.md": f"{STAMP} pw: {VALUES['log']}\n{STAMP} Typed {SHIFTED[1]}\n",
            "work/ship/notes.md": f"Passwort: {VALUES['note']}\n",
            "work/archive/old/task.md": f"# Old\n\nsshpass -p {VALUES['closed']} ssh box\n",
        }
    )
    calls = [("Bash", {"command": f"npm install {'x' * width} {ALL}"}) for width in (1, 260, 279)]
    transcript(shop, "one", calls)
    return shop


def pieces_in(text):
    """Also of a value that was clipped, wrapped, escaped or made into a name."""
    letters = re.sub("[^a-z0-9]", "", text.lower())
    values = (re.sub("[^a-z0-9]", "", value.lower()) for value in VALUES.values())
    return [piece for value in values for piece in (value[:5], value[-5:]) if piece in letters]


def text_of(files):
    return "\n".join(data.decode() for data in files.values() if data)


def copies(files, counts):
    """How often each value stands in the files that count."""
    text = text_of({path: data for path, data in files.items() if counts(path)})
    return Counter(re.findall("|".join(map(re.escape, VALUES.values())), text))


def test_every_command_is_tried():
    def names(group, prefix=""):
        for name, command in group.commands.items():
            is_group = hasattr(command, "commands")
            yield from names(command, f"{name} ") if is_group else [prefix + name]

    untried = {n for n in names(get_command(cli)) if not any(c.startswith(n) for c in COMMANDS)}
    assert untried == {"demo", "review"}  # These only open the app.


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_prints_or_copies_a_piece(planted, run, command):
    if command.startswith(("hooks", "undo", "redo", "history")):
        assert run("promote", "use.md").code == 0
        assert "stopped 3 of 3" in run("hooks", "replay").out
    before = planted.tree()
    words = shlex.split(command)
    for ran in (run(*words, "--dry-run"), run(*words)):
        assert pieces_in(ran.out + ran.err) == []
    assert "Usage:" not in ran.err
    assert "crashed" not in ran.err
    assert ran.code == 0 or command != SLIMMING[-1]  # Its section holds no secret, so it moves.
    after = planted.tree()
    assert pieces_in(" ".join(path.name for path in after)) == []
    whole = "|".join(map(re.escape, VALUES.values()))
    assert pieces_in(re.sub(whole, "", text_of(after))) == []

    def gained(counts):
        return copies(after, counts) - copies(before, counts)

    assert not gained(lambda path: "archive" not in path.parent.name)
    assert not gained(lambda path: path.is_relative_to(planted.project))
    assert not gained(lambda path: ".memtriage" in path.parts)


async def test_no_screen_shows_a_piece(planted):
    async with driving(planted) as app:
        for keys in [*(f"{view} j j" for view in "12345678"), "S", "R", "H", "P"]:
            for key in keys.split():
                await app.press(key)
                assert pieces_in(app.text + app.screen) == [], keys
            await app.press("escape")
        for key in ("enter", "p", "m", "f", "d", "c", "v", "E"):
            await app.go_to("use.md")
            await app.press(key)
            assert pieces_in(app.text + app.screen) == [], key
            await app.press("escape")
