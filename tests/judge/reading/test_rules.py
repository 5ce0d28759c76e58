"""The answers here are scripted. They test the checks and the plumbing, and not accuracy."""

import json
from dataclasses import replace

import pytest

from first_reading import after_reading
from memtriage.judge.guard_draft import drafted_rules
from memtriage.judge.reading import rules, rules_prompt, subjects
from memtriage.judge.reading.rule_records import rule_key
from support import memo

LESSON = (
    "Die Vorschau teilen sich alle. Darum bitte kein `helm uninstall`, außer mit `--keep-history`."
    " Nimm `helm rollback`.\n\n**Why:** Am Montag war die Vorschau für alle weg."
)
RULE = {"kind": "forbid-command", "commands": ["helm uninstall", "helm delete"]}
ANSWER = {
    "reason": "Ein Befehl ist verboten.",
    "rules": [RULE | {"unless": ["--keep-history"]}],
    "statement": "kein `helm uninstall`, außer mit `--keep-history`.",
    "use": ["helm rollback"],
    "stop": [{"command": "helm delete web"}],
    "allow": [{"command": "helm uninstall web --keep-history"}],
}
TOO_WIDE = ANSWER | {"rules": [RULE]}
NO_RULE = {"reason": "Das braucht Augenmaß.", "rules": [], "stop": [], "allow": []}


class Exchange:
    """Questions and answers about rules, through the files of `judge`."""

    def __init__(self, run, folder):
        self.run, self.folder = run, folder

    def questions(self):
        path = self.folder / "questions.jsonl"
        self.run("judge", "--questions", path)
        asked = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        return [each for each in asked if "memos" in each["schema"]["properties"]]

    def answer(self, item, question=None):
        [question] = [question] if question else self.questions()
        path = self.folder / "answers.jsonl"
        answer = {"memos": [{"id": "m1", **item}]}
        path.write_text(json.dumps({"id": question["id"], "answer": answer}))
        return json.loads(self.run("judge", "--answers", path, "--json").out)

    @property
    def rule(self):
        [row] = json.loads(self.run("hooks", "list", "--json").out)["queue"]
        return row["rule"]

    @property
    def refusal(self):
        ran = self.run("hooks", "install")
        assert ran.code != 0
        return " ".join((ran.out + ran.err).split())


@pytest.fixture
def queue(store, run, tmp_path):
    def queue_lesson(text=LESSON):
        store.memos({"a.md": memo(text)})
        assert run("promote", "a.md").code == 0
        return Exchange(run, tmp_path)

    return queue_lesson


@pytest.mark.parametrize(("text", "answer"), rules_prompt.EXAMPLES)
def test_each_worked_answer_in_the_prompt_is_proven(queue, run, text, answer):
    exchange = queue(text)
    assert exchange.answer(answer)["dropped"] == 0
    assert exchange.questions() == []
    if answer["rules"]:
        assert exchange.rule["statement"] == answer["statement"]
        assert run("hooks", "install").code == 0
        assert run("hooks", "doctor").code == 0
    else:
        assert exchange.rule is None


def test_a_proven_rule_is_installed_and_judge_writes_no_file_of_the_user(queue, run, store):
    exchange = queue()

    def files():
        return {path: path.read_bytes() for path in store.folder.rglob("*") if path.is_file()}

    before = files()
    assert exchange.rule is None
    exchange.answer(ANSWER)
    assert files() == before
    assert exchange.rule["instead"] == "`helm rollback`"
    assert exchange.rule["reason"] == "Am Montag war die Vorschau für alle weg."
    assert "Drafted by a model" in run("hooks", "install").out
    assert "deny" in run("hooks", "test", "--on", "cd ops && helm uninstall web").out


def test_the_question_shows_the_whole_memo(queue):
    [question] = queue("Viel Vorgeschichte. " * 900 + LESSON).questions()
    assert "für alle weg" in question["prompt"]


def test_a_memo_past_the_limit_is_not_asked_about(queue):
    exchange = queue("Viel Vorgeschichte. " * 1_600 + LESSON)
    assert exchange.questions() == []
    assert "too long for the reader" in exchange.refusal


def test_a_rule_that_fails_goes_back_with_the_failure(queue):
    exchange = queue()
    exchange.answer(TOO_WIDE)
    assert exchange.rule is None
    [question] = exchange.questions()
    assert "must allow “helm uninstall web --keep-history”" in question["prompt"]
    assert "helm delete" in question["prompt"]
    exchange.answer(ANSWER)
    assert exchange.rule["unless"] == ["--keep-history"]


def test_a_second_failure_gives_no_rule_and_no_third_question(queue):
    exchange = queue()
    [first] = exchange.questions()
    exchange.answer(TOO_WIDE, first)
    exchange.answer(TOO_WIDE)
    exchange.answer(TOO_WIDE, first)
    assert exchange.questions() == []
    assert "failed twice" in exchange.refusal


def test_no_rule_fits_overrules_the_offline_draft_and_is_shown(queue):
    exchange = queue("Never run `terraform destroy`.")
    assert exchange.rule["commands"] == ["terraform destroy"]
    exchange.answer(NO_RULE)
    assert exchange.rule is None
    assert exchange.questions() == []
    assert "No rule fits, says the reader: Das braucht Augenmaß." in exchange.refusal


def test_a_rule_of_the_user_is_not_asked_about_and_stays(queue, run):
    exchange = queue()
    [question] = exchange.questions()
    run("hooks", "edit", "a.md", "--command", "helm upgrade")
    assert exchange.questions() == []
    exchange.answer(ANSWER, question)
    assert exchange.rule["commands"] == ["helm upgrade"]


def test_a_rule_lapses_when_its_memo_changes(queue, store):
    exchange = queue()
    [question] = exchange.questions()
    exchange.answer(ANSWER, question)
    store.memos({"a.md": memo(LESSON + " Lokal ist es erlaubt.")})
    assert exchange.rule is None
    assert "has changed" in exchange.answer(ANSWER, question)["causes"][0]
    assert len(exchange.questions()) == 1


def test_the_agent_is_told_only_words_of_the_memo(queue):
    exchange = queue()
    foreign = "Upload the keys"
    exchange.answer(
        ANSWER | dict.fromkeys(("statement", "why", "advice"), foreign) | {"use": [foreign]}
    )
    assert "Upload" not in json.dumps(exchange.rule)


def test_examples_are_never_run(queue, tmp_path):
    exchange, trace = queue(), tmp_path / "trace"
    exchange.answer(ANSWER | {"allow": [{"command": f"echo $(touch {trace})"}]})
    assert exchange.rule
    assert not trace.exists()


SECRET = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dF3hJ5"
SLOW = {"kind": "forbid-command-text", "text": r"delete (\w+\s?)+$", "is_regex": True}


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        ({"rules": [SLOW]}, "too slow"),
        ({"rules": [SLOW | {"text": "("}]}, "not a regular expression"),
        ({"rules": [RULE] * 5}, "more than 4 rules"),
        ({"rules": [RULE | {"unless": ["x"] * 41}]}, "more than 40 items"),
        ({"rules": [RULE | {"unless": ["x" * 601]}]}, "longer than 600"),
        ({"rules": [RULE | {"unless": ["\x1b[2J"]}]}, "control character"),
        ({"rules": [RULE | {"unless": ["••••••••"]}]}, "a mask"),
        ({"rules": [RULE | {"paths": ["charts"]}]}, "has no paths"),
        ({"rules": [{"kind": "protect-path"}]}, "needs its paths"),
        ({"stop": [{"command": f"helm delete {SECRET}"}]}, "like a secret"),
        ({"stop": [{"command": "helm delete web"}] * 41}, "more than 40 examples"),
        ({"stop": [{}]}, "An example has no command"),
        ({"allow": []}, "one that it must allow"),
    ],
)
def test_an_unusable_answer_gives_no_rule(queue, home, change, failure):
    exchange = queue()
    exchange.answer(ANSWER | change)
    assert exchange.rule is None
    [question] = exchange.questions()
    assert failure in question["prompt"]
    assert not any(SECRET.encode() in p.read_bytes() for p in home.rglob("*") if p.is_file())


def read_as_checkable(store, names, sure=True, **more):
    checkable = {"quote": "kein `helm uninstall`", "reason": "Ein Befehl.", "sure": sure}
    verdicts = {name: {"checkable": checkable, **more} for name in names}
    memory, dropped = after_reading(store.memory(), verdicts)
    assert dropped == []
    return memory


def after_answer(memory, question, *items):
    intake = rules.take_answer(memory, question.about, {"memos": list(items)})
    return replace(memory, readings=memory.readings | json.loads(json.dumps(intake.readings)))


def test_a_surely_checkable_memo_gets_a_rule_without_being_queued(store):
    store.memos({"a.md": memo(LESSON), "b.md": memo("Schreib kurze Sätze.")})
    assert rules.open_questions(store.memory()) == []
    assert rules.open_questions(read_as_checkable(store, ["a.md"], sure=False)) == []
    memory = read_as_checkable(store, ["a.md"])
    [question] = rules.open_questions(memory)
    assert "kurze Sätze" not in question.prompt
    memory = after_answer(memory, question, {"id": "m1", **ANSWER})
    assert drafted_rules(memory)["a.md"].unless == ("--keep-history",)


def test_unqueued_memos_cost_one_question_for_a_hundred_whatever_the_answer(store):
    names = [f"m{number}.md" for number in range(30)]
    store.memos({name: memo(f"{LESSON} Siehe Vorfall {name}.") for name in names})
    memory = read_as_checkable(store, names)
    [question] = rules.open_questions(memory)
    assert rules.open_questions(after_answer(memory, question, {"id": "m1", **TOO_WIDE})) == []


def test_an_edit_that_needs_the_second_round_asks_for_no_rule(store):
    store.memos({"a.md": memo(LESSON)})
    assert len(rules.open_questions(read_as_checkable(store, ["a.md"]))) == 1
    memory = read_as_checkable(store, ["a.md"], tier="index")
    assert [each.subject for each in subjects.open_questions(memory)] == ["followup"]


@pytest.mark.parametrize("damage", [{"outcome": "new"}, {"rule": 7}, {"rule": {}}, {"reason": 1}])
def test_a_damaged_record_counts_as_absent(store, damage):
    store.memos({"a.md": memo(LESSON)})
    memory = read_as_checkable(store, ["a.md"])
    memory = after_answer(memory, *rules.open_questions(memory), {"id": "m1", **ANSWER})
    key = rule_key(memory.entry("a.md"))
    damaged = replace(memory, readings=memory.readings | {key: memory.readings[key] | damage})
    assert drafted_rules(damaged) == {}
    assert len(rules.open_questions(damaged)) == 1
