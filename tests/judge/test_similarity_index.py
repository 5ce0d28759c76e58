import random

import pytest

from memtriage.judge.guesses.similarity.index import Index, profile_of

WORDS = [f"w{n}" for n in range(3000)]
ZIPF = [1 / (rank + 5) for rank in range(len(WORDS))]


def answers(index):
    return {name: index.neighbours(name) for name in index.profiles}


@pytest.mark.parametrize("size", [40, 600])
def test_an_updated_index_answers_as_a_new_one_does(size):
    chance = random.Random(size)

    def text():
        return " ".join(chance.choices(WORDS, ZIPF, k=chance.randint(3, 90)))

    texts = {str(n): text() for n in range(size)}
    profiles = {name: profile_of("", body) for name, body in texts.items()}
    index = Index(profiles)
    for step in range(16):
        before, earlier = answers(index), index
        name = chance.choice(list(profiles))
        profiles = {key: value for key, value in profiles.items() if key != name}
        edits = [{}, {name: f"{texts[name]} w7 w900"}, {name: text()}, {f"n{step}": texts[name]}]
        for key, body in edits[step % 4].items():
            texts[key], profiles[key] = body, profile_of("", body)
        index = Index(profiles, earlier)
        assert answers(index) == answers(Index(profiles))
        assert answers(Index(earlier.profiles, earlier)) == before


def test_a_copy_is_found_though_all_its_words_are_common():
    chance = random.Random(1)
    texts = {str(n): " ".join(chance.sample(WORDS[:30], 15)) for n in range(2000)}
    texts["copy"] = texts["999"]
    index = Index({name: profile_of("", body) for name, body in texts.items()})
    assert index.neighbours("copy")[0] == ("999", pytest.approx(1))
