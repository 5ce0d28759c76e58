"""Find the command that another one runs: behind `sudo`, `uv run`, `ssh`, `bash -c` and such."""

from __future__ import annotations

from .arguments import Run
from .programs import TAKES_VALUE, UV_VALUES
from .shell import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# `--*` stands for every long option that is not one of the switches.
_CONTAINER_VALUES = "--* -a -c -e -h -l -m -p -u -v -w"
_CONTAINER_SWITCHES = (
    "--rm --detach --interactive --tty --no-TTY --no-tty --privileged --init --read-only --quiet "
    "--publish-all --no-deps --service-ports --use-aliases --build --remove-orphans --quiet-pull "
    "--quiet-build --no-healthcheck --oom-kill-disable --sig-proxy --replace --dry-run --help"
)
_CONTAINERS = ("docker exec", "docker run", "docker compose exec", "docker compose run")
_SSH_VALUES = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"

# Programs that run another: their options with a value, and how many operands come before it.
WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "time": ("-f -o --format --output", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "xargs": ("-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n --class --classdata", 0),
    "caffeinate": ("-t -w", 0),
    "stdbuf": ("-i -o -e", 0),
    "watch": ("-n --interval", 0),
    "flock": ("-w -E", 1),
    "exec": ("-a", 0),
    "sshpass": ("-p -f -d -P", 0),
    "ssh": (_SSH_VALUES, 1),
    "wsl": ("-d --distribution -u --user --cd --shell-type", 0),
    "direnv exec": ("", 1),
    "pixi run": ("-e --environment --manifest-path", 0),
    "devbox run": ("-c --config -e --env --env-file", 0),
    "volta run": ("--node --npm --pnpm --yarn --env", 0),
    "fnm exec": ("--using", 0),
    "devcontainer exec": ("--workspace-folder --config --container-id --remote-env", 0),
    "git submodule foreach": ("", 0),
    "git bisect run": ("", 0),
    **dict.fromkeys(_CONTAINERS, (_CONTAINER_VALUES, 1)),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), ("-n --name -p --prefix", 0)),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "corepack", "cross-env"), ("", 0)),
    **dict.fromkeys(("npx", "bunx", "npm exec"), ("-p --package -w --workspace", 0)),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"), ("--package", 0)),
    **dict.fromkeys(("uvx", "uv run", "uv tool run"), (UV_VALUES, 0)),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run", "bundle exec"), ("", 0)),
    **dict.fromkeys(("hatch run", "rye run", "asdf exec", "pyenv exec", "rbenv exec"), ("", 0)),
    **dict.fromkeys(("nvm exec", "rustup run"), ("", 1)),
}
# Programs whose command follows one of these words.
COMMAND_FOLLOWS = {
    **dict.fromkeys(("nix develop", "nix shell"), "-c --command"),
    **dict.fromkeys(("kubectl exec", "kubectl run", "kubectl debug", "lxc exec"), "--"),
    **dict.fromkeys(("mise exec", "mise x", "aws-vault exec", "op run", "doppler run"), "--"),
    **dict.fromkeys(("dotenv", "dotenvx run", "vagrant ssh", "multipass exec", "guix shell"), "--"),
}
# Programs that take a whole command line as the value of one of these options.
SCRIPT_OPTIONS = {
    "nix-shell": "--run --command",
    **dict.fromkeys(("su", "runuser", "vagrant ssh", "mise exec", "mise x"), "-c --command"),
}
# The subcommand of these has a subcommand of its own.
GROUPS = {"docker compose", "docker container", "git submodule", "git bisect", "uv tool"}
WORKS_LIKE = {"podman": "docker", "nerdctl": "docker", "oc": "kubectl"}
# These join their words with spaces, and give the line to a shell.
JOIN_WORDS = {"ssh", "vagrant ssh"}
# These give a lone word to a shell, and run several words as they are.
TAKE_LINE = {"git submodule foreach", "watch", "devbox run"}
# Behind these, a path is not a file of this machine.
REMOTE = {
    *(*_CONTAINERS, *JOIN_WORDS, "kubectl exec", "kubectl run", "kubectl debug"),
    *("lxc exec", "multipass exec", "devcontainer exec"),
}

SHELLS = {"bash", "sh", "ash", "zsh", "dash", "ksh", "fish"}


def wrapped_command(run: Run) -> tuple[str, Sequence[str]]:
    """How it runs another program, and that program's words."""
    words = run.words
    if run.program in ("python", "py") and "-m" in words:
        at = words.index("-m")
        if not any(word.endswith(".py") or word == "-c" for word in words[:at]):
            return f"{run.name} -m", words[at + 1 :]
    if run.program in ("docker-compose", "podman-compose"):
        return "", [*run.program.split("-"), *words[1:]]
    if run.program == "find":
        starts = [at for at, word in enumerate(words) if word in ("-exec", "-execdir")]
        rest = words[starts[0] + 1 :] if starts else []
        ends = [at for at, word in enumerate(rest) if word in (";", "+")]
        return "find", rest[: ends[0]] if ends else rest
    label, start = _wrapper_name(run)
    if label in COMMAND_FOLLOWS:
        markers = COMMAND_FOLLOWS[label].split()
        at = next((at for at, word in enumerate(words) if word in markers), len(words))
        return label, words[at + 1 :]
    if label not in WRAPPERS or (label == "command" and words[1:2] in (["-v"], ["-V"])):
        return label if label in SCRIPT_OPTIONS else "", []
    takes_value, operands = WRAPPERS[label]
    at = _after_options(words, start, takes_value) + operands
    if label == "ssh" or words[at : at + 1] == ["--"]:  # ssh takes options after the host too
        at = _after_options(words, at, takes_value)
    entrypoint = _option_values(words[start:at], "--entrypoint") if label in _CONTAINERS else []
    return label, [*filter(None, entrypoint), *words[at:]]


def _wrapper_name(run: Run) -> tuple[str, int]:
    """The name under which the tables would list it, and where the words after that name start."""
    if any(run.program in table for table in (WRAPPERS, COMMAND_FOLLOWS, SCRIPT_OPTIONS)):
        return run.program, 1
    label = " ".join([WORKS_LIKE.get(run.program, run.program), *run.operands[:1]])
    at = run.after_subcommand
    if label not in GROUPS:
        return label, at
    at = _after_options(run.words, at, TAKES_VALUE.get(label, ""))
    return " ".join([label.removesuffix(" container"), *run.words[at : at + 1]]), at + 1


def _after_options(words: Sequence[str], at: int, takes_value: str) -> int:
    names = takes_value.split()
    while at < len(words) and words[at].startswith("-"):
        word = words[at]
        if word == "--":
            return at + 1
        if not word.startswith("--"):
            # In `-itu root`, the first letter that takes a value has to be the last of the word.
            places = (place for place, letter in enumerate(word, 1) if f"-{letter}" in names)
            takes_next = next(places, 0) == len(word)
        elif "--*" in names:
            takes_next = "=" not in word and word not in _CONTAINER_SWITCHES.split()
        else:
            takes_next = word in names
        at += 2 if takes_next else 1
    return at


def _option_values(words: Sequence[str], names: str) -> list[str]:
    values: list[str] = []
    for at, word in enumerate(words):
        name, equals, value = word.partition("=")
        if name in names.split():
            values += [value] if equals else words[at + 1 : at + 2]
    return values


def _is_command_line(label: str, inner: Sequence[str]) -> bool:
    """Whether the wrapped words go through a shell."""
    return label in JOIN_WORDS or (label in TAKE_LINE and len(inner) == 1)


def inner_scripts(run: Run, command: Command, powershell: bool) -> list[tuple[str, bool]]:
    """The command lines that it is given to run, and whether each is PowerShell."""
    if run.program == "eval":
        return [(" ".join(run.words[1:]), powershell)]
    if run.program in SHELLS:
        if "-c" not in run.flags:
            reads_input = "-s" in run.flags or run.operands in ([], ["-"])
            return [(text, False) for text in command.fed() if reads_input]
        settings = {run.words[at + 1] for at, w in enumerate(run.words[:-1]) if w[-1:] == "o"}
        scripts = [each for each in run.operands if not (each in settings and each.isalpha())]
        return [(script, False) for script in scripts[:1]]
    if run.program in ("pwsh", "cmd"):
        for at, word in enumerate(run.words):
            if word.lower() in ("-c", "-command", "/c", "//c"):
                return [(" ".join(run.words[at + 1 :]), True)]
    label, inner = wrapped_command(run)
    if label in SCRIPT_OPTIONS and not inner:
        return [(script, False) for script in _option_values(run.words, SCRIPT_OPTIONS[label])]
    if _is_command_line(label, inner):
        return [(script, False) for script in ([" ".join(inner)] if inner else command.fed())]
    return []


def is_wrapped_like(run: Run, words: Sequence[str]) -> bool:
    """Whether the words, such as `docker compose exec app`, describe how this program is run."""
    labels = set()
    while words and (outer := Run(words)).program != run.program:
        label, words = wrapped_command(outer)
        if not label and not words:
            return False
        labels.add(_without_version(label))
    labels.discard("")
    return bool(labels) and labels <= set(map(_without_version, run.wrappers))


def _without_version(label: str) -> str:
    return " ".join(word.rstrip("0123456789.") for word in label.split())


def without_variables(words: Sequence[str]) -> Sequence[str]:
    for at, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if not (equals and name.rstrip("+").isidentifier()):
            return words[at:]
    return []
