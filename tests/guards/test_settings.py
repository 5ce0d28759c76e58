import json
from pathlib import Path

import pytest

from memtriage.base.errors import Refusal
from memtriage.claude import hook_settings
from memtriage.files.document import Document
from memtriage.guards import launch

HOOK = launch.hook_entry("/data/가드 folder")
MATCHERS = {"PreToolUse": "Bash|PowerShell"}
GROUP = {"matcher": "Bash|PowerShell", "hooks": [HOOK]}
OTHER = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
VALUES = [
    {},
    {"model": "größer ] } \\"},
    {"hooks": {}},
    {"hooks": {"PreToolUse": []}, "model": "x"},
    {"hooks": {"Stop": [OTHER]}},
    {"permissions": {"allow": []}, "hooks": {"PreToolUse": [OTHER], "Stop": []}},
]
LAYOUTS = {
    "spaces": lambda value: json.dumps(value, indent=4) + "\n",
    "tabs": lambda value: json.dumps(value, indent="\t"),
    "crlf": lambda value: json.dumps(value, indent=2).replace("\n", "\r\n") + "\r\n",
    "bom": lambda value: "\ufeff" + json.dumps(value, indent=2, ensure_ascii=False),
    "one line": lambda value: json.dumps(value, separators=(",", ":")),
}


def document(text):
    return Document(Path("settings.json"), text)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("value", VALUES)
def test_the_hook_comes_and_goes_and_every_other_byte_stays(value, layout):
    before = document(LAYOUTS[layout](value))
    after = document(launch.EDITOR.with_hook(before, HOOK, MATCHERS))
    hooks = value.get("hooks", {})
    groups = [*hooks.get("PreToolUse", []), GROUP]
    assert hook_settings.parsed(after) == value | {"hooks": hooks | {"PreToolUse": groups}}
    assert launch.EDITOR.with_hook(after, HOOK, MATCHERS) == after.text
    assert launch.EDITOR.without_hook(after, launch.EDITOR.levels_in(before)) == before.text
    if layout == "crlf":
        assert "\n" not in after.text.replace("\r\n", "")
    if value and layout == "tabs":
        assert "\n " not in after.text
    if value and layout == "one line":
        assert "\n" not in after.text


@pytest.mark.parametrize("text", ["", "\n", "\ufeff"])
def test_an_empty_file_has_no_settings(text):
    assert json.loads(launch.EDITOR.with_hook(document(text), HOOK, MATCHERS)) == {
        "hooks": {"PreToolUse": [GROUP]}
    }


def test_an_earlier_hook_of_ours_is_replaced_and_its_neighbour_stays():
    shared = {"matcher": "Bash", "hooks": [launch.hook_entry("/old"), *OTHER["hooks"]]}
    text = launch.EDITOR.with_hook(
        document(json.dumps({"hooks": {"PreToolUse": [shared]}})), HOOK, MATCHERS
    )
    assert json.loads(text) == {"hooks": {"PreToolUse": [OTHER, GROUP]}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n  // mine\n  "a": 1\n}', "line 2"),
        ('{\n  "a": 1\n  "b": 2\n}', "line 3"),
        ('{\n  "NaN": "NaN",\n  "a": NaN\n}', "line 3"),
        ("[]", "shape"),
        ('{"hooks": {"PreToolUse": {}}}', "shape"),
        ("[" * 100_000, "too deep"),
    ],
    ids=range(6),
)
def test_what_is_not_a_settings_file_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        launch.EDITOR.with_hook(document(text), HOOK, MATCHERS)
