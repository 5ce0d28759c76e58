import json

import pytest

from memtriage.base.merge_json import merge_json

OURS, THEIRS = {"args": ["guard.py"], "timeout": 10}, {"command": "lint"}
LABEL = {"format": "f", "version": 1}


def hooks(*listed):
    return {"hooks": [{"matcher": "Bash", "hooks": list(listed)}]}


def merged(*sides):
    text = merge_json(*("" if side is None else json.dumps(side, indent=2) for side in sides))
    return json.loads(text) if text else text


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "result"),
    [
        (hooks(OURS), None, hooks(OURS) | {"allow": ["ls"]}, {"allow": ["ls"]}),
        (hooks(OURS), None, hooks(OURS, THEIRS), hooks(THEIRS)),
        (hooks(OURS), None, {"allow": []}, {"allow": []}),
        ({"a": 1}, {"a": 1} | hooks(OURS), {"a": 2}, {"a": 2} | hooks(OURS)),
        (LABEL | {"r": [1]}, None, LABEL | {"r": [1, 2]}, LABEL | {"r": [2]}),
        ({"a": 1, "b": 2}, None, {"b": 2, "a": 1}, ""),
        ({"a": 1}, {"a": 2}, {"a": 3}, None),
        (hooks(OURS), None, hooks(OURS | {"timeout": 30}), None),
        ([{"id": "a", "x": 1}], [], [{"id": "a", "x": 2}], None),
    ],
)
def test_each_sides_change_is_kept_or_the_merge_is_refused(base, ours, theirs, result):
    assert merged(base, ours, theirs) == result


def test_the_layout_of_the_file_on_disk_stays():
    theirs = '\ufeff{\r\n\t"c": 3,\r\n\t"a": 1\r\n}\r\n'
    assert merge_json('{"a": 1}', "{}", theirs) == '\ufeff{\r\n\t"c": 3\r\n}\r\n'


def test_a_file_that_no_longer_parses_is_a_conflict():
    assert merge_json('{"a": 1}', "{}", '{"a": 1,') is None
