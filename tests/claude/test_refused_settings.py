import json

import pytest

from memtriage.claude.refused_settings import refused_values


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"cleanupPeriodDays": "30"}, "cleanupPeriodDays"),
        ({"cleanupPeriodDays": 0}, "cleanupPeriodDays"),
        ({"model": None}, "model"),
        ({"env": []}, "env"),
        ({"permissions": {"allow": "Bash"}}, "permissions.allow"),
        ({"permissions": {"defaultMode": "yolo"}}, "permissions.defaultMode"),
        ({"enabledPlugins": {"a@b": "true"}}, "enabledPlugins.a@b"),
        ({"statusLine": {"command": "date"}}, "statusLine.type"),
        ({"hooks": {"PreToolUse": [{"command": "date"}]}}, "hooks.PreToolUse[0].hooks"),
        (
            {"hooks": {"PermissionRequest": [{"hooks": [{"type": "command"}]}]}},
            "hooks.PermissionRequest[0].hooks[0].command",
        ),
    ],
)
def test_the_refused_key_is_named(settings, key):
    assert [clause.split()[0] for clause in refused_values(settings)] == [key]


def test_what_the_client_tolerates_raises_no_alarm():
    settings = {
        "cleanupPeriodDays": 30.0,
        "env": {"PORT": 3000},
        "permissions": {"allow": [3, "Bash("], "defaultMode": "auto", "other": 1},
        "attribution": False,
        "effortLevel": "huge",
        "hooks": {"Stop": "date", "PermissionRequest": None},
        "unknown": None,
    }
    assert refused_values(settings) == []


def test_the_doctor_and_install_name_the_key(shop, run):
    run("promote", "pnpm")
    run("hooks", "install")
    path = shop.project / ".claude" / "settings.local.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"verbose": "true"}))
    for command in (["doctor"], ["install"], ["install", "--dry-run"]):
        ran = run("hooks", *command)
        assert ran.code != 0
        assert "verbose must be true or false" in " ".join((ran.out + ran.err).split())
