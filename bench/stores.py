"""Made-up stores of realistic size, the same in every run."""

import random
from itertools import accumulate
from pathlib import Path

MEDIAN_BYTES = 2500
SEED = (
    4093  # Profile with another one, so that the figures are of inputs that nothing was tuned on.
)
_COMMON = (  # noqa: SIM905
    "the a to of and in is it that for when with on not before after run use check test file build "
    "deploy cache config error because each from only never always must fails user server value"
).split()
_PARTICLES = ("은", "를", "에서", "으로", "한다", "의", "")
_TYPES = ("feedback", "feedback", "project", "reference")


class Writer:
    """Words are drawn by Zipf's law, and each memo has a few of its own."""

    def __init__(self) -> None:
        self.random = random.Random(SEED)
        syllables = [
            c + v for c in "bcdfgklmnprstvz" for v in ("a", "e", "i", "o", "u", "ar", "en")
        ]
        hangul = [chr(0xAC00 + 28 * self.random.randrange(399)) for _ in range(300)]
        self.latin = ["".join(self.random.choices(syllables, k=3)) for _ in range(30_000)]
        self.korean = ["".join(self.random.choices(hangul, k=2)) for _ in range(8_000)]
        self.weights = list(accumulate(1 / (rank + 20) for rank in range(30_000)))

    def sentence(self, topic: list[str], is_korean: bool) -> str:
        pick, pool = self.random, self.korean if is_korean else self.latin
        words = pick.choices(pool, cum_weights=self.weights[: len(pool)], k=pick.randint(4, 8))
        words += pick.sample(topic, 2)
        if is_korean:
            words = [word + pick.choice(_PARTICLES) for word in words]
        else:
            words += pick.choices(_COMMON, k=len(words))
        if pick.random() < 0.3:
            words.append(f"`src/{pick.choice(self.latin)}.ts`")
        pick.shuffle(words)
        return " ".join(words).capitalize() + "."

    def topic(self, is_korean: bool = False) -> list[str]:
        return self.random.sample(self.korean if is_korean else self.latin, 6)

    def block(self, topic: list[str], is_korean: bool) -> str:
        """A paragraph, a list, numbered steps, fenced code or a table."""
        pick = self.random
        [shape] = pick.choices(("prose", "list", "steps", "code", "table"), (9, 6, 2, 2, 1))
        rows = range(1, pick.randint(3, 5))
        if shape == "code":
            lines = (f"npm run {pick.choice(topic)} -- --retries {row}" for row in rows)
            return "\n".join(("```sh", *lines, "```"))
        if shape == "table":
            lines = (f"| {pick.choice(topic)} | {pick.randrange(9000)} |" for _ in rows)
            return "\n".join(("| Name | Port |", "| --- | --- |", *lines))
        sentences = [self.sentence(topic, is_korean) for _ in rows]
        if shape == "prose":
            return " ".join(sentences)
        marks = (f"{row}." if shape == "steps" else "-" for row in rows)
        return "\n".join(f"{mark} {each}" for mark, each in zip(marks, sentences, strict=True))

    def memo(self, number: int, size: float = 0) -> tuple[str, str]:
        """A title, and a text of about `size` bytes, or of a usual size."""
        pick, is_korean = self.random, number % 7 == 6
        topic = self.topic(is_korean)
        size = size or MEDIAN_BYTES * pick.lognormvariate(0, 0.5)
        labels = ("", "**Why:** ", "**How to apply:** ")
        parts = [label + self.sentence(topic, is_korean) for label in labels]
        written = sum(len(part.encode()) for part in parts)
        while written < size - 200:
            parts.append(self.block(topic, is_korean))
            written += len(parts[-1].encode()) + 2
        if number and pick.random() < 0.3:
            parts.append(f"See [[memo-{pick.randrange(number):05}]].")
        head = f'name: memo-{number:05}\ndescription: "{" ".join(topic)}"\n'
        head += f"metadata:\n  type: {pick.choice(_TYPES)}\n"
        return " ".join(topic[:3]).capitalize(), f"---\n{head}---\n\n" + "\n\n".join(parts) + "\n"


def catch_all(writer: Writer, lessons: int) -> str:
    topics = (writer.topic() for _ in range(lessons))
    sections = (f"## {' '.join(each[:3])}\n\n{writer.sentence(each, False)}\n" for each in topics)
    return "# Debugging\n\n" + "\n".join(sections)


def make_store(writer: Writer, folder: Path, memos: int) -> Path:
    """One memo in twenty is archived, and one in a hundred is a copy of the one before."""
    (folder / ".archive").mkdir(parents=True)
    pointers, last = ["# Memory", ""], ""
    for number in range(memos):
        title, text = writer.memo(number)
        last = text = last if number % 100 == 99 else text
        name = f"memo-{number:05}.md"
        if number % 20 == 10:
            name = f".archive/{name}"
        else:
            pointers.append(f"- [{title}]({name}) — when {title.lower()} comes up")
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "MEMORY.md").write_text("\n".join(pointers) + "\n", encoding="utf-8")
    return folder
