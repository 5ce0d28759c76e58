"""Where instruction files lie, and what their imports and their `paths:` mean to Claude Code."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memtriage.base.caching import per_document
from memtriage.claude.places import Places
from memtriage.files.document import Document
from memtriage.markdown.code import without_code

MAX_IMPORT_HOPS = 4
INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
# A CJK full stop or a particle directly after a name is a part of it, so that nothing loads.
_IMPORT = r"(?<![^\s*\[])(_{0,2})@((?:\\ |[^\s*#\\\]`<]){1,300})"
# The endings that Claude Code 2.1.358 was seen to import. It also imports a name without one.
_TEXT_ENDINGS = """md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm
    css scss sass less js ts tsx jsx mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala
    c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config properties
    sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj
    cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt lock log diff
    patch"""
# What a sentence puts right after a name: punctuation, a possessive or a particle.
_TAIL = r"(?:['’]s)?\W*$|(?<=[A-Za-z0-9])[^A-Za-z0-9]+$"
# Forms that no handle, decorator or package has. `@/lib/a.ts` is a bundler's alias.
_FILE_NAME = r"(?i)(?:\.\.?|~)/.+|.+\.md|[^/].*\.(?:txt|rst|adoc)|[^/]+\.(?:json|ya?ml|toml)"


def searched_folders(places: Places) -> list[Path]:
    """The start folder and its parents, outermost first."""
    return [*reversed(places.start.parents), places.start] if places.project else []


def folder_governed_by(file: Path) -> Path:
    """The folder to which a CLAUDE.md or an AGENTS.md applies."""
    return file.parent.parent if file.parent.name == ".claude" else file.parent


def rules_folder(project: Path) -> Path:
    return project / ".claude" / "rules"


def rule_folders(places: Places) -> list[Path]:
    """The project's and the user's folder of rules, and those of parent folders that have one."""
    own = [rules_folder(root) for root in (places.project, places.start) if root and places.project]
    parents = filter(os.path.isdir, map(rules_folder, searched_folders(places)))
    return list(dict.fromkeys([*own, places.user_rules, *parents]))


def always_loads(rule: Document) -> bool:
    """Whether a rule loads at every start. Only `paths:`, so spelt and not nested, limits it."""
    header = rule.text[: rule.body_start]
    if not rule.paths or not re.search(r"""(?m)^["']?paths["']?[ \t]*:""", header):
        return True
    return all(glob.removesuffix("/**") in ("", "**") for glob in rule.paths)


def written_imports(prose: str) -> Iterator[tuple[tuple[int, int], str]]:
    """The span of each `@name` in a text without code, and its name as the client reads it."""
    for match in re.finditer(_IMPORT, prose):
        # The client takes a sentence's punctuation off a Markdown file's name, and off no other.
        name = re.sub(r"(?<=\.md)[.,;:!?)]+$", "", match[2].removesuffix(match[1]))
        yield (match.end(1), match.start(2) + len(name)), name


def import_names(prose: str) -> list[str]:
    return [name for _, name in written_imports(prose)]


def imported_path(document: Document, name: str) -> Path:
    written = os.path.expanduser(name.replace("\\ ", " "))
    return Path(os.path.normpath(document.path.parent / written))


def imports(document: Document) -> list[Path]:
    """The files that `@path` pulls in."""
    names = _import_names_in(document)
    document = _link_target(document) if names else document
    paths = dict.fromkeys(imported_path(document, name) for name in names)
    return list(filter(os.path.isfile, paths))


def failed_imports(document: Document) -> Iterator[tuple[Path, str]]:
    """What each `@path` that pulls in nothing seems to mean, and the cause."""
    if document.path.suffix != ".md":
        return  # In code, `@` has other uses.
    target = _link_target(document)
    for written in _import_names_in(document):
        name = re.sub(_TAIL, "", written, count=1)
        if not name or re.search("[@(]", name) or os.path.isfile(imported_path(target, written)):
            continue
        path, first = imported_path(target, name), name.partition("/")[0]
        is_in_folder = "/" in written and first and os.path.isdir(imported_path(target, first))
        if os.path.isfile(path):
            tail = written.removeprefix(name)
            yield path, f"Claude Code takes the “{tail}” after it as part of the name"
        elif os.path.isdir(path):
            if is_in_folder:
                yield path, "Claude Code imports no folder"
        elif re.fullmatch(_FILE_NAME, name) or (is_in_folder and path.suffix):
            yield path, "there is no such file"


def _link_target(document: Document) -> Document:
    """The paths in a symlinked file start from its target."""
    if not document.path.is_symlink():
        return document
    return Document(Path(os.path.realpath(document.path)), document.text)


@per_document
def _import_names_in(document: Document) -> list[str]:
    body = document.text[document.body_start :]
    return import_names(without_code(body)) if "@" in body else []


def is_importable(path: Path) -> bool:
    return not path.suffix or path.suffix[1:].lower() in _TEXT_ENDINGS.split()
