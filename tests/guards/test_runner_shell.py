"""Wrappers, dry runs, git's changes to files and text that a shell writes. Nothing is executed."""

import subprocess

import pytest

from memtriage.guards.runner.call import Call
from memtriage.guards.runner.kinds import fires
from memtriage.guards.runner.rule import read_rule
from memtriage.guards.runner.script import Script


def rule(kind, *commands, **fields):
    return {"id": "r", "kind": kind, "commands": list(commands), **fields}


def lines(text):
    """One command a line; ⏎ is a line break within one."""
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


UNQUOTED = rule("forbid-text", paths=[".env"], text=r"""^\w+=[^"'\d]""", is_regex=True)
STRICT = rule("require-text", paths=["*.sh"], text="set -e")
PROTECT = rule("protect-path", paths=["docs/**", "uv.lock"])
GROWS = rule("append-only", paths=["CHANGELOG.md"])

BASH = [
    (
        rule("forbid-command", "git reset --hard"),
        """
        git submodule foreach git reset --hard
        git -C a submodule --quiet foreach --recursive 'git fetch && git reset --hard'
        git bisect run git reset --hard
        docker compose exec app git reset --hard
        docker compose -f a.yml --profile x exec -T -u root --workdir /srv app git reset --hard
        docker compose run --rm --no-deps app git reset --hard
        docker-compose exec app git reset --hard
        docker exec app sh -c "git reset --hard"
        docker exec -itu root -eA=1 app git reset --hard
        docker --context x container exec --env=A=1 app git reset --hard
        docker run --rm -v .:/a --platform linux/amd64 -w /a image git reset --hard
        docker run --entrypoint git image reset --hard
        docker exec -i app bash <<END⏎git reset --hard⏎END
        podman exec app git reset --hard
        kubectl -n shop exec -it pod -c app -- git reset --hard
        oc exec pod -- sh -c 'git reset --hard'
        ssh build git reset --hard
        ssh -p 22 -i key build -t 'cd a; git reset --hard'
        ssh build -- sudo git reset --hard
        ssh build <<END⏎git reset --hard⏎END
        ssh build 'bash -s a' <<END⏎git reset --hard⏎END
        sshpass -f file ssh build git reset --hard
        vagrant ssh -c 'git reset --hard'
        wsl git reset --hard
        wsl.exe -d Ubuntu -e git reset --hard
        mise exec -- git reset --hard
        mise x node@22 -c 'git reset --hard'
        direnv exec . git reset --hard
        nix develop -c git reset --hard
        nix shell nixpkgs#git --command git reset --hard
        nix-shell -p git --run 'git reset --hard'
        micromamba run -n a git reset --hard
        aws-vault exec prod -- git reset --hard
        su web -c 'git reset --hard'
        watch -n 5 'git reset --hard'
        """,
        """
        docker exec app echo git reset --hard
        docker exec git reset --hard
        docker compose logs git reset --hard
        docker exec app git commit -m "no git reset --hard; ever"
        kubectl exec pod -- grep "git reset --hard" log
        ssh build 'grep "a; git reset --hard" log'
        ssh build 'cat > notes' <<END⏎git reset --hard⏎END
        ssh build bash <<END⏎bash⏎END
        git submodule foreach git commit -m "a; git reset --hard"
        git commit -m "ssh build git reset --hard"
        cat > notes <<END⏎docker exec app git reset --hard⏎END
        """,
    ),
    (
        rule("forbid-flag", "git clean", "git push", flags=["--force"]),
        """
        git submodule foreach --recursive 'git clean -fdx'
        ssh build "cd /srv/app && git push --force"
        git clean -fd -e -n
        git clean -f -- -n
        git clean -n && git clean -f
        git push -f --dry-run --no-dry-run
        """,
        """
        git clean -fdn
        git clean -nfd | head
        git clean -fdx --dry-run
        git push --force --dry-run origin topic
        git push -fn
        ssh build git push -f --dry-run
        """,
    ),
    (
        rule("forbid-command", "kubectl apply", "git commit", "make deploy", "rsync", "aws s3 rm"),
        """
        kubectl apply -f a --dry-run=none
        kubectl apply -f a --dry-run=false
        kubectl apply -f a --dry-run=client --dry-run=none
        kubectl apply -n shop -f a
        kubectl apply -f a --dry-run=client -o yaml | kubectl apply -f -
        git commit -n
        git commit -m --dry-run
        make -Cnew deploy
        rsync -a -enc a b
        """,
        """
        kubectl apply -f a --dry-run=client
        kubectl --context prod apply --dry-run=server -f a | less
        git commit --dry-run
        make -n deploy
        rsync -avn a b
        aws s3 rm s3://a --dryrun
        """,
    ),
    (
        rule("forbid-command", "npm run deploy", "ssh prod", "sudo", "uv run ship", "git clean"),
        """
        npm run deploy --dry-run
        ssh prod ship --dry-run
        sudo ship --dry-run
        git clean -n | xargs rm
        """,
        "npm run deploy -- --dry-run\nuv run ship --dry-run",
    ),
    (rule("forbid-flag", "git push", flags=["-n"]), "git push --dry-run", "git push"),
    (rule("forbid-flag", "docker run", flags=["-v"]), "docker run -v a:b c", "docker run c ls -v"),
    (rule("forbid-command", "make -n"), "make --dry-run a", "make a"),
    (
        rule("require-flag", "kubectl apply", flags=["--dry-run"]),
        "kubectl apply -f a\nkubectl apply -f a --dry-run=none",
        "kubectl apply -f a --dry-run=client",
    ),
    (
        rule("require-flag", "kubectl apply", flags=["--dry-run=server"]),
        "kubectl apply --dry-run=client",
        "kubectl apply --dry-run=server",
    ),
    (
        rule("forbid-command-text", text="--delete"),
        "rsync --delete a b\nrsync -n --delete a b && rsync --delete a b",
        "rsync -n --delete a b",
    ),
    (
        rule("forbid-command", "kubectl delete -n prod", "ship --env prod", "helm delete -n prod"),
        """
        kubectl --namespace=prod delete pod a
        kubectl delete pod a --namespace prod
        kubectl -nprod delete pod a
        ship --env=prod
        ship web --env prod
        helm --namespace prod delete web
        """,
        "kubectl delete pod prod -n test\nship --env=test prod\nhelm -n prod list",
    ),
    (
        rule("use-instead", "pytest", instead="docker compose exec app pytest"),
        "pytest\nuv run pytest",
        "docker compose exec -T app pytest -x\ndocker-compose exec app python -m pytest",
    ),
    (
        PROTECT,
        """
        git restore uv.lock
        git restore --source HEAD~1 docs/a.md
        git restore -SW uv.lock
        git restore --staged --worktree docs
        git restore .
        git checkout -- uv.lock
        git checkout main -- docs
        git checkout HEAD~2 uv.lock
        git checkout --theirs uv.lock
        git checkout .
        git -C docs checkout -- a.md
        git stash push -m why uv.lock
        git stash -- uv.lock
        git clean -f docs
        git rm -r docs
        git mv uv.lock old
        git mv a.md docs/
        git submodule foreach 'rm uv.lock'
        wsl rm uv.lock
        ssh build cat uv.lock > uv.lock
        """,
        """
        git checkout main
        git checkout docs/typos
        git checkout -b docs/a.md origin/main
        git checkout docs/typos -- src
        git checkout docs/typos src/a.py
        git checkout docs --
        git switch docs
        git restore --staged uv.lock
        git restore -S docs
        git restore -s docs src
        git restore src ':!uv.lock'
        git stash push -m uv.lock
        git rm -n uv.lock
        git mv -n uv.lock old
        git diff -- uv.lock
        rsync -n a uv.lock
        ssh build rm uv.lock
        ssh build 'echo a > uv.lock'
        docker exec app sh -c 'rm -r docs; echo > uv.lock'
        kubectl exec pod -- git restore uv.lock
        """,
    ),
    (
        UNQUOTED,
        r"""
        echo A=b >> .env
        echo A="b" > .env
        echo "A=$B" >> web/.env
        echo -e 'A=1\nB=c' > .env
        printf 'A=1\nB=c\n' >> .env
        printf '%s=%s\n' A 1 B c > .env
        cat > .env <<END⏎A=1⏎B=c⏎END
        cat <<'END' >> .env⏎B=c⏎END
        cat <<END | sudo tee -a .env > /dev/null⏎B=c⏎END
        cat base - > .env <<< B=c
        tee .env <<< B=c
        cat > .env <<-END⏎	B=c⏎	END
        if test -d web; then echo B=c; fi > .env
        echo B=c | tee log | tee .env
        echo B=c | sudo sh -c 'cat >> .env'
        { echo A=1; echo B=c; } > .env
        (echo A=1; echo B=c) | tee .env
        for a in 1 2; do echo B=c; done 1>> .env
        cd web && bash -c 'echo B=c >> .env'
        """,
        r"""
        echo 'A="b"' >> .env
        printf 'A="%s"\n' b >> .env
        echo -n A= > .env; echo '"b"' >> .env
        cat > .env <<END⏎A="b"⏎END
        cat > notes <<END⏎echo A=b >> .env⏎END
        echo A=b > notes; echo A=1 > .env
        echo A=b 2> .env
        echo A=b | sed s/b/1/ > .env
        { echo A=b >&2; echo A=1; } > .env
        grep A=b other > .env
        ssh build 'echo A=b >> .env'
        echo A=b | docker exec -i app tee .env
        """,
    ),
    (
        STRICT,
        "echo ls > a.sh\ncat > a.sh <<END⏎ls $HOME⏎END\ncat > a.sh <<'END'⏎$CC⏎END",
        """
        cat > a.sh <<END⏎set -e⏎ls⏎END
        echo '#!/bin/sh' > a.sh; echo 'set -e' >> a.sh
        echo "$SCRIPT" > a.sh
        cat header - > a.sh <<< ls
        generate > a.sh
        cp b.sh a.sh
        touch a.sh
        """,
    ),
]
POWERSHELL = [
    (
        UNQUOTED,
        """
        Set-Content .env 'A=b'
        Add-Content -Path .env -Value "A=1`nB=c"
        'A=b' | Out-File .env
        @'⏎A=b⏎'@ > .env
        """,
        "Set-Content .env 'A=1'\nSet-Content notes 'A=b'\nGet-Content a | Set-Content .env",
    ),
    (PROTECT, "Remove-Item uv.lock -WhatIf:$false", "Remove-Item uv.lock -WhatIf"),
]
CASES = [
    pytest.param(tool, each, command, blocks, id=f"{tool}-{blocks}-{command}")
    for tool, table in (("Bash", BASH), ("PowerShell", POWERSHELL))
    for each, blocked, allowed in table
    for blocks, text in ((True, blocked), (False, allowed))
    for command in lines(text)
]


def stops(each, command, folder, tool="Bash"):
    call = Call({"tool_name": tool, "tool_input": {"command": command}, "cwd": str(folder)})
    return fires(read_rule(each), call)


@pytest.mark.parametrize(("tool", "each", "command", "blocks"), CASES)
def test_verdict(tool, each, command, blocks):
    assert stops(each, command, "/no-such-folder/shop", tool) == blocks
    assert stops(each, command.replace("\n", "\r\n"), "/no-such-folder/shop", tool) == blocks


def test_written_text_is_judged_with_what_the_file_holds(tmp_path):
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfOLD=fault\r\n")
    (tmp_path / "a.sh").write_text("set -e\n")
    assert not stops(UNQUOTED, "echo A=1 >> .env", tmp_path)
    assert not stops(UNQUOTED, "printf 'OLD=fault\\nA=1\\n' > .env", tmp_path)
    assert stops(UNQUOTED, "echo NEW=fault >> .env", tmp_path)
    assert not stops(STRICT, "echo ls >> a.sh", tmp_path)
    assert stops(STRICT, "echo ls > a.sh", tmp_path)


def test_git_may_not_take_back_an_append_only_file(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "src").mkdir()
    (tmp_path / "CHANGELOG.md").write_text("One line\n")
    for command in ("git restore CHANGELOG.md", "git checkout -- .", "cd src; git restore :/"):
        assert stops(GROWS, command, tmp_path)
    for command in ("git restore --staged .", "git checkout main", "cd src; git restore ."):
        assert not stops(GROWS, command, tmp_path)


@pytest.mark.parametrize("ref_file", ["refs/heads/docs", "packed-refs"])
def test_a_branch_wins_over_a_folder_of_its_name(tmp_path, ref_file):
    (tmp_path / ".git/refs/heads").mkdir(parents=True)
    (tmp_path / "docs").mkdir()
    assert stops(PROTECT, "git checkout docs", tmp_path)
    (tmp_path / ".git" / ref_file).write_text("abc refs/heads/docs\n")
    assert not stops(PROTECT, "git checkout docs", tmp_path)


def test_each_command_knows_the_operator_before_it():
    script = Script("a &&\n(b; c) || sh -c 'd | e' & f", "/", False)
    found = [command.follows + run.program for run, command in script.runs]
    assert found == ["a", "&&b", ";c", "||sh", "||d", "|e", "&f"]


def test_restoring_a_folder_spares_what_git_does_not_track(tmp_path):
    (tmp_path / "dist").mkdir()
    for name in (".env", ".env.example", "dist/a.js"):
        (tmp_path / name).write_text("a\n")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "add", ".env.example"], cwd=tmp_path, check=True)
    ignored = rule("protect-path", paths=[".env", "dist/**"])
    assert not stops(ignored, "git restore .", tmp_path)
    assert stops(ignored, "git clean -fx .", tmp_path)
    subprocess.run(["git", "add", "dist"], cwd=tmp_path, check=True)
    assert stops(ignored, "git restore .", tmp_path)
