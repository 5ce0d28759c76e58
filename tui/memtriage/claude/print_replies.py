"""Tell an answer from a failure in what `claude -p` printed. Some failures have the status 0."""

import json
import textwrap
from dataclasses import dataclass
from typing import Any

OLDEST_VERSION = "2.1.169"  # the first with --safe-mode
_MAX_QUOTED = 300


@dataclass(frozen=True)
class Cost:
    """As the client reports it. With a subscription, the dollars are not charged."""

    dollars: float = 0
    tokens_in: int = 0
    tokens_out: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.dollars + other.dollars,
            self.tokens_in + other.tokens_in,
            self.tokens_out + other.tokens_out,
        )


@dataclass(frozen=True)
class Reply:
    """A question that was cancelled has neither an answer nor a problem."""

    answer: object = None
    problem: str = ""
    may_ask_others: bool = False  # The problem lies with this question alone.
    cost: Cost = Cost()


def read_reply(status: int, stdout: str, stderr: str) -> Reply:
    result = _result_in(stdout)
    if result is None:
        return Reply(problem=_problem_without_result(status, stderr or stdout))
    cost, answer = _cost_in(result), result.get("structured_output")
    if status == 0 and result.get("is_error") is False:
        if answer is not None:
            return Reply(answer, cost=cost)
        problem = "The model replied with text, and not in the form that was asked for."
    elif result.get("subtype") == "error_max_structured_output_retries":
        problem = "The model's replies did not fit the schema."
    elif "prompt is too long" in str(result.get("result")).lower():
        problem = "The question is too long for this model."
    else:
        return Reply(problem=_problem_in(result), cost=cost)
    return Reply(problem=problem, may_ask_others=True, cost=cost)


def _result_in(stdout: str) -> dict[str, Any] | None:
    try:
        printed = json.loads(stdout)
    except (ValueError, RecursionError):
        return None
    if isinstance(printed, list) and printed:  # Managed settings can force verbose output.
        printed = printed[-1]
    return printed if isinstance(printed, dict) else None


def _cost_in(result: dict[str, Any]) -> Cost:
    def number(fields: object, name: str) -> float:
        value = fields.get(name) if isinstance(fields, dict) else None
        return value if isinstance(value, int | float) and 0 <= value < 1e12 else 0

    usage = result.get("usage")
    inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return Cost(
        number(result, "total_cost_usd"),
        int(sum(number(usage, name) for name in inputs)),
        int(number(usage, "output_tokens")),
    )


def _problem_without_result(status: int, printed: str) -> str:
    if "unknown option" in printed:
        problem = f"Claude Code is too old. Run `claude update` to get {OLDEST_VERSION} or later."
    elif status:
        problem = f"Claude Code ended with the status {status}, and gave no answer."
    else:
        problem = "Claude Code printed something that is not an answer."
    return _with_quote(problem, printed)


def _problem_in(result: dict[str, Any]) -> str:
    said, code = str(result.get("result") or ""), result.get("api_error_status")
    if code == 401 or "/login" in said:
        problem = "Claude Code is not logged in. Run `claude auth login`, or check your API key."
    elif code == 429:
        problem = "You have reached a rate limit or your plan's limit. Try again later."
    elif isinstance(code, int) and code >= 500:
        problem = "The model's service is overloaded or down. Try again later."
    elif code == 404:
        problem = "The model was not found. Check `model` under [reader] in config.toml."
    elif "timed out" in said:
        problem = "The model's service did not answer in time. Check your connection."
    else:
        problem = "Claude Code failed or was interrupted, and gave no answer."
    return _with_quote(problem, said)


def _with_quote(problem: str, said: str) -> str:
    # It is cut between words, because half a secret could not be masked.
    quote = textwrap.shorten(
        said[: _MAX_QUOTED * 10],
        _MAX_QUOTED,
        placeholder="…",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return f"{problem} It said: “{quote}”" if quote else problem
