import pytest

from memtriage.judge.guesses.placement.propose import propose
from support import memo


@pytest.mark.parametrize(
    "text",
    ["The staging bucket is in Frankfurt.", "스테이징 버킷은 서울에 있다.", "测试桶在上海。"],
)
def test_each_answer_quotes_the_memo(store, text):
    store.memos({"MEMORY.md": "- [A](a.md)\n", "a.md": memo(text, "Where it is")})
    answers = propose(store.memory().by_id["a.md"]).answers
    assert text in answers[0].evidence[1]
    assert all("“" in " ".join(answer.evidence[:2]) for answer in answers)
