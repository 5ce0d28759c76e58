import pytest

from memtriage.markdown.terms import terms, words_for


@pytest.mark.parametrize(
    "forms",
    [
        "commit commits committed committing",
        "query queries queried",
        "migrate migration migrations migrating",
        "update updates updated",
        "process processes processed",
        "add adds added adding",
        "fix fixes fixed",
        "reply replies response",
        "커밋 커밋을 커밋에서는 커밋한다 커밋하기",
        "database db 데이터베이스 データベース 数据库",
        "남긴다 남기는",
        "サーバ サーバー ｻｰﾊﾞｰ",
    ],
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(terms(forms)) == 1
    assert all(map(terms, forms.split()))


def test_filler_and_bare_numbers_give_no_term():
    assert terms("Always use it, 42 of them. 항상 반드시") == ()


def test_words_come_back_as_they_stand():
    wanted = terms("quoted value 主分支 테스트")
    found = words_for(wanted, "Quote the Values. 推送到主分支。테스트를 한다")
    assert set(found.values()) == {"Quote", "Values", "主分支", "테스트를"}
