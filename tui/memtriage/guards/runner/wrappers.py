"""Find the command that another one runs: behind `sudo`, `uv run`, `bash -c` and the like."""

from __future__ import annotations

from collections.abc import Sequence

from .arguments import Run
from .programs import UV_VALUES
from .shell import Command

# Programs that run another: their options with a value, and how many operands come before it.
WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "time": ("-f -o --format --output", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "xargs": ("-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file", 0),
    "nice": ("-n --adjustment", 0),
    "stdbuf": ("-i -o -e", 0),
    "watch": ("-n --interval", 0),
    "flock": ("-w -E", 1),
    "exec": ("-a", 0),
    "conda run": ("-n --name -p --prefix", 0),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "corepack", "cross-env"), ("", 0)),
    **dict.fromkeys(("npx", "bunx", "npm exec"), ("-p --package -w --workspace", 0)),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"), ("--package", 0)),
    **dict.fromkeys(("uvx", "uv run"), (UV_VALUES, 0)),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run", "bundle exec"), ("", 0)),
}

SHELLS = {"bash", "sh", "zsh", "dash", "ksh", "fish"}


def wrapped_command(run: Run) -> tuple[str, Sequence[str]]:
    """How it runs another program, and that program's words."""
    words = run.words
    if run.program in ("python", "py") and "-m" in words:
        at = words.index("-m")
        if not any(word.endswith(".py") or word == "-c" for word in words[:at]):
            return f"{run.name} -m", words[at + 1 :]
    if run.program == "docker-compose":
        return "", ["docker", "compose", *words[1:]]
    if run.program == "find":
        starts = [at for at, word in enumerate(words) if word in ("-exec", "-execdir")]
        rest = words[starts[0] + 1 :] if starts else []
        ends = [at for at, word in enumerate(rest) if word in (";", "+")]
        return "find", rest[: ends[0]] if ends else rest
    label = run.key if run.key in WRAPPERS else run.program
    if label not in WRAPPERS or (label == "command" and words[1:2] in (["-v"], ["-V"])):
        return "", []
    takes_value, operands = WRAPPERS[label]
    at = run.after_subcommand if " " in label else 1
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in takes_value.split() else 1
    return label, words[at + operands :]


def inner_scripts(run: Run, command: Command, powershell: bool) -> list[tuple[str, bool]]:
    """The command lines that it is given to run, and whether each is PowerShell."""
    if run.program == "eval":
        return [(" ".join(run.words[1:]), powershell)]
    if run.program in SHELLS:
        if "-c" not in run.flags:
            return [] if run.operands else [(text, False) for text in command.fed()]
        settings = {run.words[at + 1] for at, w in enumerate(run.words[:-1]) if w[-1:] == "o"}
        scripts = [each for each in run.operands if not (each in settings and each.isalpha())]
        return [(script, False) for script in scripts[:1]]
    if run.program in ("pwsh", "cmd"):
        for at, word in enumerate(run.words):
            if word.lower() in ("-c", "-command", "/c", "//c"):
                return [(" ".join(run.words[at + 1 :]), True)]
    return []


def without_variables(words: Sequence[str]) -> Sequence[str]:
    for at, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if not (equals and name.rstrip("+").isidentifier()):
            return words[at:]
    return []
