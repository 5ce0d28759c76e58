from memtriage.ui.actions import ACTIONS


def test_no_two_actions_share_a_key():
    owners = {}
    for action in ACTIONS:
        for key in action.keys.split(","):
            assert key not in owners, f"{owners[key]} and {action.id} both have the key {key}"
            owners[key] = action.id
