from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtriage.judge.guesses.similarity.sentences import compare, units


def test_sentences_are_sorted_into_shared_and_own():
    a = "Quote the values in `.env`. Numbers stay bare.\n"
    b = "- Quote the values in `.env`.\r\n- Restart the server.\r\n"
    assert compare(a, b) == (
        [("Quote the values in `.env`.", "- Quote the values in `.env`.")],
        ["Numbers stay bare."],
        ["- Restart the server."],
    )


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Retry the upload 3 times.", "Retry the upload 5 times."),
        ("Always run the slow tests here.", "Never run the slow tests here."),
        ("Use pnpm for this, not npm.", "Use npm for this, not pnpm."),
        ("Do not lint, format the code.", "Do lint, not format the code."),
        ("Delete it with `rm -r build`.", "Delete it with `rm -R build`."),
        ("Copy the rows from staging.", "Copy the rows to staging."),
        ("Run the linter and the tests.", "Run the linter or the tests."),
        ("Ask before deleting old remote branches.", "Ask before deleting remote branches."),
        ("Lint before the tests.", "Test before the lint."),
        ("Restart the worker.", "Restart the worker twice."),
        ("Keep the size < 5 for the pool.", "Keep the size > 5 for the pool."),
        ("배포 전에 캐시를 삭제한다.", "배포 전에 캐시를 삭제하지 않는다."),
        ("デプロイの前にキャッシュを消す。", "デプロイの前にキャッシュを消さない。"),
        ("部署之前要清理缓存。", "部署之前不要清理缓存。"),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```"),
        ("Purge the CDN after replacing a photo.", "Purge the CDN nightly."),
        ("Resize product photos before uploading.", "Compress product photos."),
        ("Quote string values in `.env`, always.", "Quote strings in `.env` and compose files."),
        ("Back up the order table before a migration.", "Back up the order table to Glacier."),
        ("Purge the edge cache after a release.", "Purge the edge cache only after a release."),
        ("Purge the edge cache only after a release.", "Purge the edge cache after a release."),
        ("Purge the edge cache after a release.", "Purge the edge cache before a release."),
        ("Purge the big edge cache by hand.", "Purge the edge cache before a release."),
        ("Rename `a.ts` to `b.ts` in the build.", "In the build, rename `b.ts` to `a.ts`."),
        ("The worker calls the gateway.", "The gateway calls the worker."),
        ("Never commit without the tests.", "Never commit the tests."),
        ("배포 전에 캐시를 삭제한다.", "배포 후에 캐시를 삭제한다."),
        ("部署之前要清理缓存。", "部署之前要清理缓存和日志。"),
        ("- [ ] Rotate the keys", "- [x] Rotate the keys"),
    ],
)
def test_a_unit_with_a_fact_of_its_own_is_not_shared(a, b):
    assert compare(a, b) == ([], [a], [b])


def test_known_words_from_all_over_a_text_can_say_something_new():
    text = "Restart the worker. Drain the queue. Page the owner. Watch the gateway."
    claim = "The gateway owner drains the worker."
    assert compare(text, claim).only_b == [claim]


def test_a_wrapped_sentence_is_one_unit():
    assert list(units("Lint the\r\n  code. Stop\n- Go\nWhy: so")) == [
        "Lint the\r\n  code.",
        "Stop",
        "- Go",
        "Why: so",
    ]


def test_normal_form_makes_no_difference():
    text = "캐시를 지운다."
    assert compare(text, normalize("NFD", text)).shared == [(text, normalize("NFD", text))]


def test_where_units_end():
    code = "```sh\nmake a. Then b\n\nmake c\n```"
    text = f"1. Use v1.2, e.g. for `a. b`. Then stop!\n{code}\n消す。直す。"
    assert list(units(text)) == [
        "1. Use v1.2, e.g. for `a. b`.",
        "Then stop!",
        code,
        "消す。",
        "直す。",
    ]


TEXTS = st.lists(st.sampled_from([*"ab .`\n\r。#1가", "```", "not "])).map("".join)


@settings(derandomize=True)
@given(TEXTS, TEXTS)
def test_units_are_exact_and_nothing_is_left_out(a, b):
    shared, only_a, only_b = compare(a, b)
    assert all(unit in a for unit in [*only_a, *(ours for ours, _ in shared)])
    of_b = [*only_b, *(theirs for _, theirs in shared)]
    assert all(unit in b for unit in of_b)
    assert sorted("".join("".join(of_b).split())) == sorted("".join(b.split()))
