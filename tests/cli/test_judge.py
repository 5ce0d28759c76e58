import json
import os
import signal
import subprocess

import pytest

from fake_reader import SCHEMA, SUCCESS, FakeClient, Quoting, only_subject, wait_until
from faults.harness import needs_fork, start, status
from memtriage.app import reader_files
from memtriage.app.workspace import Workspace
from memtriage.base.config import config_folder
from memtriage.claude import print_mode
from support import memo, write

pytestmark = needs_fork
READ = ("judge", "--reader", "claude")


@pytest.fixture(autouse=True)
def subject(shop):
    quoting = Quoting(["one", "둘"])
    with only_subject(quoting):
        yield quoting


@pytest.fixture
def client(home, monkeypatch):
    return FakeClient(home / "bin", monkeypatch)


def readings(store):
    return set(Workspace.open(store.project).memory.readings)


def exported(run, path):
    assert run("judge", "--questions", path).code == 0
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


@pytest.mark.parametrize("config", ["", 'version = 1\n[reader]\nmodel = "haiku"\n'])
def test_without_consent_nothing_is_sent(run, client, config):
    write(config_folder(), {"config.toml": config})
    ran = run("judge")
    assert ran.code == 2
    for words in ("--reader claude", "Anthropic", "2 questions", "tokens", "plan", "[reader]"):
        assert words in ran.err
    assert not client.calls


def test_the_config_is_consent_and_names_the_model(run, client):
    write(config_folder(), {"config.toml": '[reader]\nname = "claude"\nmodel = "opus[1m]"\n'})
    assert run("judge", "--dry-run").code == run("check").code == 0
    assert not client.calls
    assert run("judge").code == 0
    argv = client.calls[0]["argv"]
    assert argv[argv.index("--model") + 1] == "opus[1m]"


@pytest.mark.parametrize("line", ['name = "other"', 'model = "--bare"', "model = 4", "key = 1"])
def test_a_wrong_reader_in_the_config_is_refused(run, client, line):
    write(config_folder(), {"config.toml": f"[reader]\n{line}\n"})
    ran = run(*READ)
    assert (ran.code, client.calls) == (2, [])
    assert "line 2" in ran.err


def test_a_run_stores_answers_reports_its_cost_and_is_not_repeated(run, client, shop):
    before = shop.tree()
    report = run(*READ, "--json").json
    assert (report["answered"], report["open"]) == (2, 0)
    assert report["cost"] == {"dollars": 0.02, "tokens_in": 240, "tokens_out": 14}
    assert "nothing was sent" in run(*READ).out
    assert (client.prompts, shop.tree()) == (["one", "둘"], before)


def test_the_client_is_isolated(run, client, subject, shop):
    subject.texts = [" /clear"]
    run(*READ)
    [call] = client.calls
    argv = call["argv"]
    assert {"--safe-mode", "--no-session-persistence", "--strict-mcp-config"} <= set(argv)
    assert not {"--bare", "--model"} & set(argv)
    assert argv[argv.index("--setting-sources") + 1] == "user"
    assert argv[argv.index("--tools") + 1] == ""
    assert call["env"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert call["prompt"] == "Question:\n /clear"
    assert call["files"] == []
    assert not os.path.exists(call["folder"])


@pytest.mark.parametrize("path", ["", ".", "{project}", "../shop"])
def test_a_claude_in_the_current_folder_is_not_run(run, shop, monkeypatch, path):
    planted = FakeClient(shop.project, monkeypatch)
    monkeypatch.setenv("PATH", path.format(project=shop.project))
    ran = run(*READ)
    assert (ran.code, planted.calls) == (2, [])
    assert "no `claude` on PATH" in ran.err


def test_a_test_without_a_fake_client_does_not_reach_the_real_one(run):
    assert "Tests must use FakeClient" in run(*READ).err


def test_every_way_out_carries_the_same_masked_text(run, client, subject, shop, home):
    shop.memos({"db.md": memo("The database password: Vq7mK2xw9Lp4")})
    subject.texts = ["Sign in with Vq7mK2xw9Lp4 today."]
    [question] = exported(run, home / "q.jsonl")
    assert "Vq7mK2" not in question["prompt"]
    assert run("judge", "--dry-run", "--json").json["questions"] == [question]
    assert question["prompt"] in run("judge", "--dry-run").out
    assert run(*READ).code == 0
    assert client.prompts == [question["prompt"]]


def api_error(code, sentence):
    result = {"is_error": True, "subtype": "success", "api_error_status": code, "result": sentence}
    return {"status": 1, "out": result}


FAILURES = {
    "too old": {"status": 1, "err": "error: unknown option '--safe-mode'"},
    "not logged in": api_error(None, "Not logged in · Please run /login"),
    "API key": api_error(401, "Invalid"),
    "rate limit": api_error(429, "Slow down"),
    "overloaded": api_error(529, "Busy"),
    "too long": api_error(400, "Prompt is too long"),
    "interrupted": {"out": SUCCESS | {"is_error": True}},
    "replied with text": {"out": SUCCESS | {"structured_output": None, "result": "Gladly."}},
    "does not fit the schema": {"out": SUCCESS | {"structured_output": {"quotes": 1}}},
    "not an answer": {"out": "\x1b[2J<html>"},
    "status 7": {"status": 7},
    "gave no answer": {"out": {"usage": 3, "total_cost_usd": "free", "api_error_status": []}},
}


@pytest.mark.parametrize("message", FAILURES)
def test_a_failure_is_named_and_stops_the_run(run, client, subject, shop, message):
    subject.texts = [f"text {n}" for n in range(9)]
    client.replies({"": FAILURES[message]})
    ran = run(*READ)
    assert ran.code == 2
    assert ran.err.count(message) == 1
    assert "\x1b" not in ran.err
    assert len(client.calls) <= 5
    assert not readings(shop)


def test_answers_that_arrived_are_kept_and_only_the_rest_is_asked_again(run, client, shop):
    client.replies({"one": FAILURES["rate limit"]})
    ran = run(*READ)
    assert (ran.code, readings(shop)) == (0, {"둘"})
    assert "1 of 2" in ran.out
    assert "rate limit" in ran.out
    client.replies({})
    run(*READ)
    assert client.prompts == ["one", "one", "둘"]


def test_a_client_that_hangs_is_stopped(run, client, monkeypatch):
    monkeypatch.setattr(print_mode, "ANSWER_SECONDS", 1)
    client.replies({"": {"hangs": True}})
    ran = run(*READ)
    assert ran.code == 2
    assert "was stopped" in ran.err


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_children_and_keeps_what_has_arrived(client, shop, name):
    number = getattr(signal, name)
    client.replies({"one": {"hangs": True}})
    before = signal.signal(number, signal.SIG_DFL)  # It may be ignored in a background job.
    process = start(shop.project, [READ])
    signal.signal(number, before)
    wait_until(lambda: len(client.calls) == 2 and readings(shop))
    os.kill(process, number)
    assert status(process) == 128 + number
    wait_until(lambda: all(has_ended(pid) for call in client.calls for pid in call["pids"]))
    assert readings(shop) == {"둘"}


def test_the_questions_file_is_private_and_ends_up_empty(run, client, subject, home):
    subject.texts = ["one\u2028line"]
    path = home / "q.jsonl"
    path.write_text("old\n")
    path.chmod(0o644)
    [question] = exported(run, path)
    assert question == {"id": question["id"], "system": "Quote it.", "schema": SCHEMA} | {
        "prompt": "one\u2028line"
    }
    assert path.stat().st_mode & 0o777 == 0o600
    run(*READ)
    assert exported(run, path) == []


def test_questions_never_overwrite_memory(run, shop):
    shop.files({"CLAUDE.md": "- Use tabs.\n"}).memos({"notes.txt": "Mine.\n"})
    (shop.project / "link").symlink_to(shop.folder / "pnpm.md")
    before = shop.tree()
    for path in ("CLAUDE.md", "link", shop.folder / "MEMORY.md", shop.folder / "notes.txt"):
        assert run("judge", "--questions", path).code == 2
    assert shop.tree() == before


@pytest.fixture
def answers(run, home):
    questions = exported(run, home / "q.jsonl")
    return [{"id": each["id"], "answer": {"quotes": [each["prompt"]]}} for each in questions]


def lines(answers, **style):
    return "\n".join(json.dumps(each, ensure_ascii=False, **style) for each in answers)


STYLES = {
    "plain": lines,
    "BOM and CRLF": lambda answers: "\ufeff" + lines(answers).replace("\n", "\r\n\r\n"),
    "fenced": lambda answers: f"```jsonl\n{lines(answers)}\n```\n",
    "pretty": lambda answers: lines(answers, indent=2),
    "an array": json.dumps,
    "a pretty array": lambda answers: json.dumps(answers, indent=2),
    "no line breaks": lambda answers: lines(answers).replace("\n", ""),
}


@pytest.mark.parametrize("style", STYLES)
def test_answers_are_taken_as_models_write_them(run, answers, home, shop, style):
    write(home, {"a.jsonl": STYLES[style](answers)})
    report = run("judge", "--answers", home / "a.jsonl", "--json").json
    assert report == {"answered": 2, "dropped": 0, "open": 0, "left_out": 0, "causes": []}
    assert readings(shop) == {"one", "둘"}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("Here are my answers:", "line 2 is not a JSON object"),
        ('{"id": "ID", "answer": {"quotes": ["cut', "line 2 is not a JSON object"),
        ('{"id": "ID", "answer":', "line 2 is not a JSON object"),
        ('{\n  "id": "ID",\n  "answer": [\n    {"a": 1},\n  ]\n}', "line 2 is not a JSON object"),
        pytest.param("[" * 100_000, "line 2 is not a JSON object", id="nested"),
        ('{"id": ["ID"], "answer": {}}', 'line 2 has no "id"'),
        ('{"id": "other", "answer": {"quotes": []}}', "no question with its id"),
        ('{"id": "ID", "answer": null}', "does not fit the schema"),
        ('{"id": "ID", "answer": {"quotes": ["\\ud800"]}}', "broken character"),
        ('{"id": "ID", "answer": {"quotes": ["invented"]}}', "quote is not in the text"),
    ],
)
def test_a_bad_line_is_counted_and_the_rest_kept(run, answers, shop, bad, cause):
    text = "\n".join([lines(answers[:1]), bad.replace("ID", answers[0]["id"]), lines(answers[1:])])
    ran = run("judge", "--answers", "-", stdin=text)
    assert "Dropped 1." in ran.out
    assert cause in ran.out
    assert (ran.code, readings(shop)) == (0, {"one", "둘"})


def test_a_file_that_cannot_hold_answers_is_refused(run, home, monkeypatch):
    monkeypatch.setattr(reader_files, "MAX_ANSWER_BYTES", 20_000)
    write(home, {"wide": "{}".encode("utf-16"), "large": " " * 20_001, "prose": "a\n" * 6000})
    for name, words in {"wide": "UTF-8", "large": "limit", "prose": "not ans", "no": "No "}.items():
        ran = run("judge", "--answers", home / name)
        assert ran.code == 2
        assert words in ran.err


def test_two_ways_of_reading_at_once_are_refused(run, client, home):
    assert run(*READ, "--questions", home / "q.jsonl").code == 2
    assert not client.calls
