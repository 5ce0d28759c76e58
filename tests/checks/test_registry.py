from itertools import pairwise

from memtriage.app.demo import demo_workspace
from memtriage.checks.registry import all_checks


def test_each_check_has_its_own_rank_and_is_named_after_its_file():
    checks = all_checks()
    for first, second in pairwise(checks):
        assert first.rank < second.rank, f"give {first.name} and {second.name} different ranks"
    for check, find in checks.items():
        assert find.__module__.rpartition(".")[2] == check.name.replace("-", "_"), (
            f"name the file of {check.name} after it, with _ in place of -"
        )


def test_findings_have_the_name_and_a_severity_that_their_check_states(tmp_path):
    workspace = demo_workspace(tmp_path)
    found = [
        (check, finding) for check in all_checks() for finding in workspace.check([check.name])
    ]
    assert len({check for check, _ in found}) >= 10
    for check, finding in found:
        assert finding.check == check.name
        assert finding.severity in check.severity


def test_the_help_lists_every_check(run):
    words = " ".join(run("check", "--help").out.split())
    for check in all_checks():
        assert f"{check.name} {check.finds[:30]}" in words
