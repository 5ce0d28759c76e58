import pytest

from memtriage.memory.lesson import Lesson, bans_without_alternative, read_lesson, rule_sentence


@pytest.mark.parametrize(
    "text",
    [
        "Pin it.\n\n**Why:** Drift.\n\n**Symptom:** Red.\n**How to apply:** Lock.\n**Source:** CI",
        "Pin it. Reason: Drift. SYMPTOM: Red. check: Lock. Source: CI",
        "Pin it. **Why**: Drift. **Symptom:** Red. *Instead:* Lock. __Source:__ CI",
        "- Rule: Pin it.\n- Why: Drift.\n- Symptom: Red.\n- Check: Lock.\n- Source: CI",
        "## Rule\nPin it.\n## Why?\n\nDrift.\n### Symptom\nRed.\n## Fix: Lock.\n## Source\nCI",
        "Pin it.\n**Why**\nDrift.\n**Symptom** — Red.\n**Check**\nLock.\n> Source: CI",
        "\ufeffPin it.\r\nWhy: Drift.\r\nSymptom: Red.\r\nInstead: Lock.\r\nSource: CI\r\n",
        "규칙: Pin it.\n이유: Drift.\n**증상:** Red.\n적용 방법: Lock.\n출처: CI",
        "ルール：Pin it.\n理由：Drift.\n症状：Red.\n**対策**：Lock.\n出典：CI",
        "规则：Pin it.\n为什么：Drift.\n现象：Red.\n如何应用：Lock.\n来源：CI",
    ],
)
def test_labels_are_read_in_any_style(text):
    assert read_lesson(text) == Lesson("Pin it.", "Drift.", "Red.", "Lock.", "CI")


@pytest.mark.parametrize(
    ("text", "lesson"),
    [
        ("", Lesson()),
        ("Pin it **Why:** drift", Lesson("Pin it", "drift")),
        ("固定版本。原因：会漂移。", Lesson("固定版本。", "会漂移。")),
        ("Pin it.\nWhy: one\nWhy: two", Lesson("Pin it.", "one\n\ntwo")),
        ("Pin it.\nWhy:**bold** words", Lesson("Pin it.", "**bold** words")),
        ("Pin it.\nWhy: drift\n## Notes\nmore", Lesson("Pin it.", "drift\n## Notes\nmore")),
        ("Pin it.\n**Why (in CI):** drift", Lesson("Pin it.", "**Why (in CI):** drift")),
        ("Pin it.\n**Applies when:** in CI", Lesson("Pin it.", check="**Applies when:** in CI")),
    ],
)
def test_no_text_is_lost(text, lesson):
    assert read_lesson(text) == lesson


@pytest.mark.parametrize(
    "text",
    [
        "Copy this:\n```yaml\nsource: main\nreason: none\n```",
        "Write `a; check: b` in the header.",
        "Find out why: the log tells.",
        "Open the link. source://tree/main has it.",
    ],
)
def test_a_label_word_in_code_or_in_a_sentence_is_no_label(text):
    assert read_lesson(text) == Lesson(text)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("", ""),
        ("# Versions\n\n**Pin `node`.** It drifts.", "Pin `node`."),
        ("The build broke. Never skip the\nlock file. It helps.", "Never skip the lock file."),
        ("Use a tool, e.g. `jq`, on logs. Thanks.", "Use a tool, e.g. `jq`, on logs."),
        ("A long story.\n\n## The rule\n\nDates are UTC. More.", "Dates are UTC."),
        ("# Never skip the lock file\n\nThe build broke.", "Never skip the lock file"),
        ("```sh\nrun this\n```\n\n- Prices are cents.\n- Dates are UTC.", "Prices are cents."),
        ("必ず固定すること。ずれるため。", "必ず固定すること。"),
        ("Why: it drifts.\nHow to apply: Pin it.", "Pin it."),
    ],
)
def test_the_rule_is_one_sentence(text, sentence):
    assert rule_sentence(text) == sentence


@pytest.mark.parametrize(
    ("text", "is_bare"),
    [
        ("Do not use `moment`.", True),
        ("Never use `moment`.\n\n**Why:** It is large.", True),
        ("No default exports.", True),
        ("moment를 쓰지 말 것", True),
        ("momentは使わない。", True),
        ("不要使用 moment。", True),
        ("Do not use `moment`; use `dayjs`.", False),
        ("Do not use `moment`. We use `dayjs`.", False),
        ("Do not use `moment`.\n\n**Instead:** `dayjs`", False),
        ("Never deploy without a backup.", False),
        ("moment 대신 dayjs를 쓰고, moment는 쓰지 말 것", False),
        ("momentは使わない。dayjsを使う。", False),
        ("不要使用 moment，改用 dayjs。", False),
        ("The job never runs on Sundays.", False),
        ("Use `dayjs`.", False),
    ],
)
def test_a_ban_needs_an_alternative(text, is_bare):
    assert bans_without_alternative(text) is is_bare
