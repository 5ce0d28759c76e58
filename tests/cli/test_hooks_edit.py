import shlex

import pytest

from support import memo, transcript


def edit(run, options):
    return run("hooks", "edit", "cdn", *shlex.split(options))


def fires(run, typed):
    [result] = run("hooks", "test", "cdn", "--on", typed, "--json").json["results"]
    return result["verdict"] != "pass"


@pytest.mark.parametrize(
    ("options", "sentence", "stopped", "passed"),
    [
        (
            "--command 'git commit' --branch main --branch '배포/*'",
            "Deny git commit on the branch main or 배포/*",
            "git commit -m x (on 배포/1)",
            "git commit -m x (on topic)",
        ),
        (
            "--command 'make deploy' --unless STAGE=dev --response ask",
            "Ask before make deploy, unless “STAGE=dev” is there",
            "make deploy",
            "make deploy STAGE=dev",
        ),
        (
            "--kind protect-path --path 'gen/**' --except-path 'gen/docs/**'",
            "Deny changes to gen/**, except in gen/docs/**",
            "gen/api.py",
            "gen/docs/a.md",
        ),
        (
            "--command 'git push' --after pytest",
            "Deny git push, unless pytest has passed since the last edit",
            "git push (after pytest, then an edit of a.py)",
            "git push (after an edit of a.py, then pytest -q)",
        ),
        (
            "--kind forbid-tool --tool 'mcp__db__*' --text DROP --field sql",
            "Deny calls of mcp__db__* with “DROP”, in the field sql",
            "mcp__db__query note=none sql=DROP TABLE a",
            "mcp__db__query note=no DROP sql=SELECT 1",
        ),
        (
            "--kind require-text --path '*.sh' --text 'set -e' --whole-file",
            "Deny *.sh without “set -e” anywhere in the file",
            "a.sh: ls",
            "a.sh: set -e",
        ),
        (
            "--kind before-stop --command pytest --path '*.py'",
            "Ask for a passing run of pytest before finishing, if *.py changed",
            "finishing (after an edit of a.py)",
            "finishing (after an edit of a.py, then pytest)",
        ),
        (
            "--kind on-symptom --text '권한이 없습니다'",
            "Show the memo when a command prints “권한이 없습니다”",
            "오류: 권한이 없습니다",
            "끝났습니다",
        ),
        (
            "--kind on-symptom --regex 'code 4[0-9]+' --command upload",
            "Show the memo when upload prints the pattern “code 4[0-9]+”",
            "code 403",
            "curl prints code 403",
        ),
    ],
)
def test_a_rule_is_queued_said_and_tried(shop, run, options, sentence, stopped, passed):
    assert edit(run, options).code == 0
    assert f"cdn.md  {sentence}\n" in run("hooks", "list").out
    assert (fires(run, stopped), fires(run, passed)) == (True, False)
    assert run("hooks", "test").code == 0


def test_a_condition_stays_until_it_is_cleared(shop, run):
    edit(run, "--command upload --branch main --unless=--purge")
    edit(run, "--reason cache")
    assert not fires(run, "upload (on topic)")
    edit(run, "--clear branch")
    assert (fires(run, "upload (on topic)"), fires(run, "upload --purge")) == (True, False)
    assert run("hooks", "test").code == 0


def test_an_own_example_outlives_a_new_branch_condition(shop, run):
    edit(run, "--command upload --blocks 'nice upload -v'")
    edit(run, "--branch main")
    ran = run("hooks", "test")
    assert (ran.code, "nice upload -v (on main)" in ran.out) == (0, True)


def test_examples_that_differ_in_their_branch_are_both_kept(shop, run):
    edit(run, "--command up --branch main --blocks 'up -v (on main)' --allows 'up -v (on b)'")
    assert run("hooks", "test").out.count("up -v") == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--command up --whole-file", "has no whole-file"),
        ("--command up --field sql", "--tool"),
        ("--command up --branch ''", "--clear"),
        ("--kind on-symptom", "needs its text"),
        ("--kind before-stop --command pytest --blocks pytest", "finishing (after"),
    ],
)
def test_options_that_make_no_rule_are_refused(shop, run, options, cause):
    ran = edit(run, options)
    assert (ran.code, cause in ran.err) == (2, True)
    assert run("hooks", "list", "--json").json["queue"] == []


@pytest.mark.parametrize(
    ("symptom", "text"),
    [
        ("`pnpm build --filter web` ends with `ERR_PNPM_NO_SCRIPT`", "ERR_PNPM_NO_SCRIPT"),
        ('"can\'t open $(HOME): denied" from `make all`', "can't open $(HOME): denied"),
        ("포트가 이미 사용 중입니다.", "포트가 이미 사용 중입니다"),
        ("`--x is not an option`", "--x is not an option"),
    ],
)
def test_the_commands_that_add_prints_install_a_guard(shop, run, symptom, text):
    out = run("add", "--rule", "Start clean", "--symptom", symptom).out
    for line in out.splitlines()[-2:]:
        assert run(*shlex.split(line)[1:]).code == 0
    [guard] = run("hooks", "list", "--json").json["installed"]
    assert (guard["rule"]["kind"], guard["rule"]["text"]) == ("on-symptom", text)


@pytest.mark.parametrize("symptom", ["", "`no`", "It is slow and then hangs. " * 6])
def test_no_guard_is_offered_without_a_text_to_look_for(shop, run, symptom):
    ran = run("add", "--rule", "Start clean", "--symptom", symptom)
    assert (ran.code, "on-symptom" in ran.out) == (0, False)


def test_the_list_has_what_could_be_a_guard_with_the_most_broken_first(shop, run):
    old = "---\nname: Force\ncreated: 2020-01-01\n---\nNever run `terraform destroy`.\n"
    shop.memos({"tf.md": old, "tone.md": memo("Be brief.")})
    transcript(shop, "past", [("Bash", {"command": "terraform destroy"})] * 2)
    run("repeat", "cdn")
    found = run("hooks", "list", "--json").json["candidates"]
    names = [(each["id"], each["broken"]) for each in found]
    assert names[:2] == [("tf.md", 2), ("cdn.md", 1)]
    assert ("pnpm.md", 0) in names
    assert "tone.md" not in dict(names)
    assert "broken 2 times since you saved it" in run("hooks", "list").out
    run("promote", "tf", "cdn")
    run("hooks", "install", "tf")
    listed = run("hooks", "list", "--json").json
    assert not {"tf.md", "cdn.md"} & {each["id"] for each in listed["candidates"]}
    assert "`judge`" in listed["queue"][0]["note"]


@pytest.mark.parametrize(
    ("first", "second", "stopped"),
    [
        (
            "--kind forbid-text --path .env --regex '=.*#' --whole-file --unless ok",
            "--kind forbid-tool --tool mcp__db__query --text 'DROP TABLE'",
            "mcp__db__query sql=DROP TABLE ok",
        ),
        (
            "--command upload --branch main --after pytest",
            "--kind forbid-command-text --text 삭제",
            "psql -c 삭제 (on topic; after pytest)",
        ),
        ("--kind forbid-tool --tool Read --text key", "--kind protect-path --path a.pem", "a.pem"),
    ],
)
def test_another_kind_has_only_the_conditions_given_for_it(shop, run, first, second, stopped):
    assert edit(run, f"{first} --reason cache --response ask").code == 0
    assert edit(run, second).code == 0
    assert fires(run, stopped)
    [queued] = run("hooks", "list", "--json").json["queue"]
    assert (queued["rule"]["reason"], queued["rule"]["response"]) == ("cache", "ask")
    assert run("hooks", "test").code == 0


def test_naming_the_same_kind_keeps_the_conditions(shop, run):
    edit(run, "--command upload --branch main")
    edit(run, "--kind forbid-command --command deploy")
    assert (fires(run, "deploy (on main)"), fires(run, "deploy (on topic)")) == (True, False)
