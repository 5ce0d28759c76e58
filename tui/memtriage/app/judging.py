"""One run of the reader, for both front ends: what it would send, and sending it."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any, Protocol

from memtriage.app.workspace import Workspace
from memtriage.base.config import load_config
from memtriage.base.display import count
from memtriage.claude.print_mode import Client
from memtriage.claude.print_replies import Cost, Reply
from memtriage.claude.tokens import estimate_tokens
from memtriage.judge.reading import subjects
from memtriage.judge.reading.followup_tasks import count_left_out
from memtriage.judge.reading.question import ReaderQuestion
from memtriage.memory.model import Memory

MAX_ROUNDS = 4
MAX_AT_ONCE = 3
MAX_FAILURES_IN_A_ROW = 3


class Reader(Protocol):
    def ask(self, system: str, prompt: str, schema: dict[str, Any], cancelled: Event) -> Reply:
        """Answer one question. It is called from several threads at once."""


def claude_reader() -> Reader:
    """Find the user's `claude`, or refuse. Nothing is run yet."""
    return Client.find(load_config().reader_model)


def open_questions(memory: Memory) -> list[ReaderQuestion]:
    """The questions without an answer, exactly as they may leave the machine."""
    return [_masked(question, memory) for question in subjects.open_questions(memory)]


def _masked(question: ReaderQuestion, memory: Memory) -> ReaderQuestion:
    """The gate for all that is sent, in case a subject has left a secret in."""
    return question._replace(
        system=memory.secrets.mask(question.system),
        prompt=memory.secrets.mask(question.prompt),
        schema=memory.secrets.mask_data(question.schema),
    )


@dataclass(frozen=True)
class Estimate:
    questions: int
    characters: int
    tokens: int

    @classmethod
    def of(cls, questions: Sequence[ReaderQuestion]) -> "Estimate":
        tokens = sum(estimate_tokens(f"{q.system}{q.prompt}{q.schema}") for q in questions)
        return cls(len(questions), sum(question.size for question in questions), tokens)

    @property
    def size(self) -> str:
        return (
            f"{count(self.questions, 'question')}, {count(self.characters, 'character')}, "
            f"about {count(round(self.tokens, -2) or self.tokens, 'token')}"
        )

    @property
    def disclosure(self) -> str:
        """What the user is told before they agree."""
        return (
            "The text of the entries that are new or changed, and of their nearest neighbours, "
            "is sent with secrets masked. It goes through your own `claude` to Anthropic, or to "
            f"the provider that you have set up for it. That is {self.size}, and a smaller "
            "second round about what the first one finds. It draws on your Claude plan, or is "
            "billed to your API key."
        )


@dataclass(frozen=True)
class Progress:
    """How far a run is, or how it ended. `total` grows when answers open new questions."""

    total: int = 0
    answered: int = 0
    failed: int = 0
    dropped: tuple[str, ...] = ()  # the cause, for each verdict that was dropped
    problems: tuple[str, ...] = ()  # why questions failed, each cause once
    cost: Cost = field(default_factory=Cost)
    is_cancelled: bool = False
    left_out: int = 0  # tasks that the second round had no room for

    @property
    def summary(self) -> str:
        if not self.total:
            unchanged = "Nothing is new or changed, so nothing was sent."
            return " ".join([unchanged, *left_out_sentences(self.left_out)])
        sentences = ["Cancelled."] if self.is_cancelled else []
        sentences.append(f"The reader answered {self.answered} of {count(self.total, 'question')}.")
        if 0 < self.answered < self.total:
            sentences.append("These answers are kept, and the next run asks the rest.")
        if self.dropped:
            sentences.append(f"Dropped {count(len(self.dropped), 'verdict')}.")
        if self.cost != Cost():
            sentences.append(
                f"It used {count(self.cost.tokens_in, 'token')} in and {self.cost.tokens_out:,} "
                f"out, which is ${self.cost.dollars:.4f} at API prices."
            )
        return " ".join([*sentences, *left_out_sentences(self.left_out)])


def left_out_sentences(left_out: int) -> list[str]:
    if not left_out:
        return []
    return [
        f"The second round had no room for {count(left_out, 'task')}.",
        "Those entries keep their first reading and the ordinary fixes.",
    ]


class Judging:
    """One run. `run` and `ask` block, and call `on_progress` in the thread that called them.

    Each answer is stored as it arrives. The workspace is not reloaded, so that the app still
    notices the new readings as a change.
    """

    def __init__(
        self,
        workspace: Workspace,
        reader: Reader,
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> None:
        self._readings = workspace.readings
        self._memory = workspace.memory  # the text that the user agreed to send
        self._reader = reader
        self._on_progress = on_progress
        self._cancelled = Event()
        self._progress = Progress()
        self._failures_in_a_row = 0
        self._has_given_up = False

    def cancel(self) -> None:
        """End the requests under way. Any thread, or a signal handler, may call this."""
        self._cancelled.set()

    def run(self) -> Progress:
        """Ask the open questions, and then those that their answers open."""
        sent: set[str] = set()
        for _ in range(MAX_ROUNDS):
            new = {q.id: q for q in open_questions(self._memory) if q.id not in sent}
            if not new:
                break
            sent.update(new)
            self._ask_all(list(new.values()))
            if self._is_stopped:
                break
        return replace(self._outcome(), left_out=count_left_out(self._memory))

    def ask(self, question: ReaderQuestion) -> Progress:
        """Ask this question alone. Its subject takes the answer, as in a whole run."""
        self._ask_all([_masked(question, self._memory)])
        return self._outcome()

    def reading(self, key: str) -> dict[str, Any]:
        """A reading that this run has taken, also if it is of a kind that is not stored."""
        return self._memory.readings[key]

    @property
    def _is_stopped(self) -> bool:
        return self._has_given_up or self._cancelled.is_set()

    def _outcome(self) -> Progress:
        return replace(self._progress, is_cancelled=self._cancelled.is_set())

    def _ask_all(self, questions: list[ReaderQuestion]) -> None:
        self._readings.note_asked(questions)
        self._report(replace(self._progress, total=self._progress.total + len(questions)))
        waiting = deque(questions)
        running: dict[Future[Reply], ReaderQuestion] = {}
        with ThreadPoolExecutor(MAX_AT_ONCE) as pool:
            try:
                while True:
                    while waiting and len(running) < MAX_AT_ONCE and not self._is_stopped:
                        question = waiting.popleft()
                        running[pool.submit(self._send, question)] = question
                    if not running:
                        return
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        self._take(running.pop(future), future.result())
            except BaseException:
                self.cancel()  # Otherwise the pool would wait for the clients to finish.
                raise

    def _send(self, question: ReaderQuestion) -> Reply:
        return self._reader.ask(question.system, question.prompt, question.schema, self._cancelled)

    def _take(self, question: ReaderQuestion, reply: Reply) -> None:
        progress = replace(self._progress, cost=self._progress.cost + reply.cost)
        if reply.answer is not None:
            intake = self._readings.take(self._memory, [(question.id, reply.answer)])
            readings = {**self._memory.readings, **intake.readings}
            self._memory = replace(self._memory, readings=readings)
            if intake.answers:
                self._failures_in_a_row = 0
                dropped = (*progress.dropped, *intake.dropped)
                progress = replace(progress, answered=progress.answered + 1, dropped=dropped)
            else:
                problem = f"The model's answer was dropped: {intake.dropped[0]}."
                reply = Reply(problem=problem, may_ask_others=True)
        if reply.problem:
            self._failures_in_a_row += 1
            if not reply.may_ask_others or self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                self._has_given_up = True
            problems = tuple(dict.fromkeys((*progress.problems, reply.problem)))
            progress = replace(progress, failed=progress.failed + 1, problems=problems)
        self._report(progress)

    def _report(self, progress: Progress) -> None:
        self._progress = progress
        self._on_progress(progress)
