import re
from pathlib import Path

import pytest

from checks_table import current_page
from memtriage.base.config import Config, config_folder, load_config
from memtriage.ui.actions import ACTIONS
from memtriage.ui.keymap import key_names, keymap
from support import write

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / file if file else path
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reference_has_every_action_with_its_keys():
    reference = page("keys-and-commands.md")
    for action in ACTIONS:
        keys = " ".join(f"`{key}`" for key in key_names(action.keys))
        row = f"| {keys} | {action.help} | `{action.id}` |"
        if row not in reference:
            pytest.fail(f"docs/keys-and-commands.md needs this row:\n{row}")


def test_every_check_is_described():
    assert page("findings.md") == current_page(), "run `make checks-table`"


def test_the_sample_config_loads_and_shows_the_defaults():
    write(
        config_folder(),
        {"config.toml": page("configuration.md").split("```")[1].removeprefix("toml")},
    )
    config = load_config()
    assert keymap(config)["move"] == "M"
    assert config == Config(keys=config.keys, text=config.text)


def test_the_pictures_are_the_snapshots():
    for snapshot in (ROOT / "tests/ui/__snapshots__/test_snapshots").iterdir():
        picture = ROOT / "docs/images" / f"{snapshot.stem.partition('[')[2].rstrip(']')}.svg"
        assert picture.read_bytes() == snapshot.read_bytes(), "run `make screenshots`"
