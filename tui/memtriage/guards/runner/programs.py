"""The options and spellings of common programs. A key is a program, with or without subcommand."""

from __future__ import annotations

_NPM_VALUES = "--prefix --registry --workspace --loglevel --cache --userconfig --tag --filter --cwd"
_PIP_VALUES = "-r -c -e -i -t --index-url --proxy --cache-dir --python --log --timeout --retries"
UV_VALUES = (
    "-p --python --with --with-requirements --from --project --directory --package --extra "
    "--group --env-file --index --cache-dir --config-file --color"
)
_COMPOSE_VALUES = (
    "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress"
)
_KUBECTL_VALUES = (
    "-n --namespace --context --kubeconfig --cluster --user -s --server --token --as --as-group "
    "--as-uid --request-timeout --cache-dir --certificate-authority --client-certificate "
    "--client-key --tls-server-name --username --password -v --v -c --container -l --selector "
    "-o --output -f --filename --field-selector --grace-period --timeout"
)
_GREP_VALUES = "-e --regexp -f --file -A -B -C -m --include --exclude --exclude-dir"
_CMDLET_VALUES = "-value -encoding -itemtype -inputobject -erroraction -filter -destination"

# Options whose value is the next word, which is therefore neither a flag nor a subcommand.
TAKES_VALUE = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "git commit": "-m --message -F --file -C -c -t --author --date --trailer --fixup --squash",
    "git merge": "-m --message -F -s -X",
    "git tag": "-m --message -F -u",
    "git stash": "-m --message",
    "git notes": "-m --message -F",
    "git push": "-o --push-option --repo",
    "git checkout": "-b -B --orphan --conflict",
    "git restore": "-s --source --conflict",
    "git switch": "-c -C",
    "git clean": "-e --exclude",
    "git log": "-S -G -n --grep --author",
    "git grep": _GREP_VALUES,
    "gh": "-R --repo -t --title -b --body --notes",
    "npm": _NPM_VALUES + " -w -C",
    "pnpm": _NPM_VALUES + " -F -C --dir --reporter",
    "yarn": _NPM_VALUES,
    "pip": _PIP_VALUES,
    "uv": UV_VALUES,
    "cargo": "-C -Z -p --config --color --manifest-path",
    **dict.fromkeys(("docker", "podman"), "-H --host -c --context --config -l --log-level"),
    **dict.fromkeys(("docker compose", "podman compose"), _COMPOSE_VALUES),
    **dict.fromkeys(("kubectl", "oc"), _KUBECTL_VALUES),
    "make": "-C -f -I --directory --file",
    "curl": "-X --request -H --header -d --data -o --output -u -A",
    "grep": _GREP_VALUES,
    "rg": _GREP_VALUES + " -g --glob -t --type",
    "sed": "-e --expression -f --file",
    "perl": "-e -E -M -I",
    "pytest": "-k -m -p -n -c -o -W -r",
    "python": "-c -m -W -X",
    "cp": "-t --target-directory -destination",
    "mv": "-t --target-directory -destination",
    "install": "-t --target-directory -m -o -g",
    "touch": "-r -d -t",
    "truncate": "-s -r",
    "memtriage": "-C --done --blocked --next --wrong --met",
    **dict.fromkeys(("set-content", "add-content", "out-file", "new-item"), _CMDLET_VALUES),
}

# More short options that take the rest of their word as a value: `-uno` is not `-u -n -o`.
TAKES_REST = {
    "git commit": "uS",
    "git status": "u",
    "git branch": "ut",
    "git worktree": "bB",
    "git clone": "bocu",
    "git fetch": "o",
    "git pull": "SsXro",
    "git rebase": "SsXxr",
    **dict.fromkeys(("git checkout", "git switch"), "t"),
    **dict.fromkeys(("git merge", "git am"), "S"),
    **dict.fromkeys(("git cherry-pick", "git revert"), "SX"),
    **dict.fromkeys(("git log", "git diff", "git show"), "SGLOI"),
    **dict.fromkeys(("docker run", "docker exec"), "ehuvw"),
    **dict.fromkeys(("sed", "perl"), "i"),
    "docker build": "fto",
    "cargo": "F",
    "make": "jlOWo",
    "ninja": "Cfjkldtw",
    "ansible-playbook": "eiltu",
    "pip": "fdC",
    "curl": "bcCDeEFKTUwx",
    "rsync": "efT",
    "ssh": "FiJlLoR",
    "psql": "cdfhoUv",
    "mysql": "Dehpu",
}

# Other spellings of a flag or a subcommand. `-n` and `-f` mean different things in each.
_PACKAGE_FLAGS = "-g=--global -D=--save-dev -E=--save-exact -y=--yes"
SPELLINGS = {
    "git push": "-f=--force -n=--dry-run -d=--delete -u=--set-upstream",
    "git commit": "-n=--no-verify -a=--all -m=--message -s=--signoff -S=--gpg-sign",
    "git add": "-A=--all -f=--force -u=--update -p=--patch -n=--dry-run",
    "git clean": "-f=--force -n=--dry-run",
    "git checkout": "-f=--force",
    "git switch": "-f=--force",
    "git branch": "-f=--force -d=--delete -m=--move",
    "git tag": "-f=--force -d=--delete -a=--annotate -s=--sign -m=--message",
    "git rm": "-f=--force -n=--dry-run",
    "git mv": "-f=--force -n=--dry-run",
    "git restore": "-S=--staged -W=--worktree -s=--source -p=--patch",
    **dict.fromkeys(("git prune", "git remote", "git reflog"), "-n=--dry-run"),
    **dict.fromkeys(("cargo publish", "just", "ninja", "snakemake", "rclone"), "-n=--dry-run"),
    **dict.fromkeys(("gradle", "gradlew"), "-m=--dry-run"),
    "make": "-n=--dry-run --just-print=--dry-run --recon=--dry-run -B=--always-make -j=--jobs",
    "ansible-playbook": "-C=--dry-run --check=--dry-run -i=--inventory -l=--limit",
    "aws": "--dryrun=--dry-run",
    "helm": "-n=--namespace -f=--values",
    "gh": "-R=--repo -t=--title -b=--body",
    "git fetch": "-f=--force -p=--prune",
    "git pull": "-f=--force -r=--rebase",
    "git rebase": "-i=--interactive",
    "git stash": "-u=--include-untracked",
    "git worktree": "-f=--force -n=--dry-run",
    "npm": _PACKAGE_FLAGS + " -f=--force i=install in=install add=install un=uninstall t=test "
    "rm=uninstall r=uninstall remove=uninstall up=update upgrade=update run-script=run x=exec "
    "it=install-test clean-install=ci",
    "pnpm": _PACKAGE_FLAGS
    + " -r=--recursive i=install rm=remove uninstall=remove up=update t=test",
    "yarn": "-D=--dev -E=--exact",
    "bun": "-g=--global i=install a=add rm=remove",
    "pip": "-U=--upgrade -e=--editable -r=--requirement",
    "cargo": "b=build t=test r=run c=check -r=--release",
    "docker": "-f=--force -a=--all",
    "docker build": "-f=--file -t=--tag",
    "docker logs": "-f=--follow",
    "docker run": "-d=--detach -v=--volume -i=--interactive -t=--tty",
    "docker compose": "-f=--file -v=--volumes -d=--detach",
    "kubectl": "-n=--namespace -A=--all-namespaces -f=--filename -l=--selector -o=--output",
    "rm": "-r=--recursive -R=--recursive -f=--force -recurse=--recursive -force=--force",
    "cp": "-r=--recursive -R=--recursive -f=--force -t=--target-directory",
    "mv": "-f=--force -t=--target-directory",
    "install": "-t=--target-directory",
    "chmod": "-R=--recursive",
    "chown": "-R=--recursive",
    "sed": "-i=--in-place",
    "curl": "-k=--insecure -f=--fail -L=--location -X=--request",
    "rsync": "-n=--dry-run",
    "pytest": "-x=--exitfirst -q=--quiet -v=--verbose -n=--numprocesses",
    **dict.fromkeys(("apt", "apt-get"), "-y=--yes -s=--dry-run --simulate=--dry-run"),
}

SAME_PROGRAM = {
    **dict.fromkeys(("remove-item", "ri", "del", "erase", "rd"), "rm"),
    **dict.fromkeys(("copy-item", "copy"), "cp"),
    **dict.fromkeys(("move-item", "move", "rename-item", "ren"), "mv"),
    **dict.fromkeys(("set-location", "push-location", "pushd"), "cd"),
    **dict.fromkeys(("invoke-expression", "iex"), "eval"),
    **dict.fromkeys(("write-output", "write-host"), "echo"),
    "tee-object": "tee",
    "ni": "new-item",
    "py.test": "pytest",
    "powershell": "pwsh",
}

SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string", "findstr", "git grep"}
# What reaches these on standard input is text, and is not acted on.
TEXT_TAKERS = {"cat", "tee", "git", "gh", "head", "tail", "wc", "set-content", "out-file", "pbcopy"}
CMDLET_FLAGS = {
    "-recurse",
    "-force",
    "-path",
    "-literalpath",
    "-confirm",
    "-erroraction",
    "-whatif",
}
# In these programs `-name` is one flag, not four.
ONE_DASH = {"find", "go", "java", "javac", "terraform", "tofu", "gcc", "clang", "ffmpeg", "pwsh"}
# Their operands come in any order: `git add src .` is `git add .` too.
ANY_ORDER = {
    *("rm", "make", "cat", "chmod", "kill", "git add", "git push", "git checkout", "git restore"),
    *("npm install", "pnpm add", "yarn add", "pip install", "uv add"),
}


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    if name.endswith((".exe", ".cmd", ".bat")):
        name = name[:-4]
    name = name.partition("@")[0] or name  # npx tool@latest
    return SAME_PROGRAM.get(name, name)
