import pytest

from driving import driving
from memtriage.app.workspace import Workspace
from memtriage.base.config import config_folder
from memtriage.base.errors import Refusal
from memtriage.ui.app import MemtriageApp
from support import memo, write


def configure(text):
    write(config_folder(), {"config.toml": text})


async def test_a_key_moves_to_the_action_that_it_is_given_to(shop):
    configure('\ufeff[keys]\r\ndown = ["n", "Ctrl+N"]\r\nmove = ","\r\n')
    async with driving(shop) as app:
        assert ", move" in app.screen
        await app.press("n", "ctrl+n", "j")
        assert app.main.entry.id == "postcodes.md"
        assert app.app.screen is app.main
        await app.press("comma")
        assert "Move “우편번호” to" in app.screen


async def test_a_theme_of_the_users_own(shop):
    write(config_folder(), {"themes/mine.toml": 'primary = "#ff00ff"\nbackground = "#102030"\n'})
    configure('theme = "mine"')
    async with driving(shop) as app:
        assert "#102030" in app.app.export_screenshot()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('# mine\ntheme = "dark"\nkeys = \n', "line 3"),
        ('\ntheme = "drak"\n', "line 2: there is no theme “drak”"),
        ('theme = "dark"\n\n[key]\n', "line 3: “key” is not one of"),
        ('[keys]\n# mvoe = "x"\nmvoe = "x"\n', "line 3: there is no action “mvoe”"),
        ('[keys]\nmove = "entr"\n', "line 2: “entr” is not the name of a key"),
        ('[keys]\nmove = "z"\ndrop = "z"\n', "line 3: z is given to move too"),
        ("[keys]\nmove = 5\n", "line 2: move must be a key"),
        ('[thresholds]\nidle_days = 9\nalways_rules = "ten"\n', "line 3: always_rules must be"),
        ('[work]\nfolders = ["../elsewhere"]\n', "line 2: folders must be"),
        ("version = 2\n", "line 1: it is for a newer memtriage"),
    ],
)
def test_an_error_names_its_line(shop, text, said):
    configure(text)
    with pytest.raises(Refusal, match=said):
        MemtriageApp(Workspace.open(shop.project))


def test_a_broken_theme_is_named(shop):
    write(config_folder(), {"themes/mine.toml": 'primary = "no such colour"\n'})
    with pytest.raises(Refusal, match=r"mine\.toml is not a theme"):
        MemtriageApp(Workspace.open(shop.project))


def test_thresholds_and_work_folders_take_effect(shop, run):
    configure(
        '[thresholds]\nalways_rules = 1\nrepeats_for_hook = 3\n[work]\nfolders = ["docs/jobs"]'
    )
    shop.memos({"twice.md": memo("No `git push --force`; add a commit.", "Push", repeats=2)})
    assert run("check", "--only", "repeated").code == 0
    assert run("move", "pnpm.md", "index").code == 0
    assert "room for 1 rule" in run("move", "cdn.md", "index").err
    shop.files({"docs/jobs/search/task.md": "# Search\n", "work/other/task.md": "# Other\n"})
    assert [task.id for task in shop.memory().tasks] == ["docs/jobs/search"]


async def test_no_color_leaves_the_cursor_and_the_findings_readable(shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    shop.memos({"care.md": memo("Always be careful.", "Care")})
    async with driving(shop) as app:
        assert app.app.no_color
        assert "▌Use pnpm" in app.screen
        assert "broad" in app.screen
