import ast
import re
from pathlib import Path

import memtriage.ui
from memtriage.ui.actions import ACTIONS

# The only action that each shared key may have on the main screen, which asks no question.
ON_MAIN = {"j": "down", "k": "up", "x": "dismiss", "e": "edit", "m": "move", "p": "place"}
ON_MAIN |= {"u": "undo", "question_mark": "help", "n": "add", "a": None, "s": None, "y": None}
# Words that the label of a choice with that key must have. None may take a key that moves.
IN_DIALOGS = {"s": "skip|leave|later", "x": "dismiss|never|for good|end without", "e": "edit|write"}
IN_DIALOGS |= {"m": "move", "p": "place", "u": "undo|take back", "j": "$^", "k": "$^"}


def test_the_main_screen_keeps_to_the_shared_keys():
    owners = {key: action.id for action in ACTIONS for key in action.keys.split(",")}
    assert {key: owners.get(key) for key in ON_MAIN} == ON_MAIN


def written_choices():
    for path in Path(memtriage.ui.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == "Choice":
                for word in call.keywords:
                    if word.arg == "key" and isinstance(word.value, ast.Constant):
                        label = " ".join(map(ast.unparse, call.args[:2]))
                        yield from ((key, label) for key in word.value.value.split(","))


def test_dialogs_keep_to_the_shared_keys():
    shared = [(key, label) for key, label in written_choices() if key in IN_DIALOGS]
    assert shared
    assert [(k, text) for k, text in shared if not re.search(IN_DIALOGS[k], text, re.I)] == []


def test_no_two_actions_share_a_key():
    owners = {}
    for action in ACTIONS:
        for key in action.keys.split(","):
            assert key not in owners, f"{owners[key]} and {action.id} both have the key {key}"
            owners[key] = action.id
