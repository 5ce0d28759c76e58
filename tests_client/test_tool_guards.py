"""The matchers that the installer writes for rules about other tools."""

from test_guards import bash, install, is_stopped


def test_a_glob_among_the_tools_leaves_the_other_rules_in_force(project):
    install(project, "publish.md", "CI publishes releases.", "--command", "npm publish")
    options = "--kind", "forbid-tool", "--tool", "Rea*", "--path", "*.pem"
    install(project, "keys.md", "Keys stay unread.", *options)
    for name in ("a.pem", "a.txt"):
        (project.project / name).write_text("text\n")
    reads = [("Read", {"file_path": str(project.project / name)}) for name in ("a.pem", "a.txt")]
    results = project.converse(bash("npm publish"), *reads).results
    assert [is_stopped(result) for result in results] == [True, True, False]
