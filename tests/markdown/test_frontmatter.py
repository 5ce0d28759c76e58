import subprocess
import sys

import pytest
import yaml

from memtriage.base.errors import Refusal
from memtriage.markdown import yaml_header
from memtriage.markdown.frontmatter import nests_too_deep, read, with_keys


@pytest.fixture(autouse=True, params=["default loader", "loader in Python"])
def loader(request, monkeypatch):
    if request.param == "loader in Python":
        monkeypatch.setattr(yaml_header, "_LOADER", yaml.BaseLoader)


def memo(header):
    return f"---\n{header}\n---\n\nBody.\n"


@pytest.mark.parametrize(
    "typed",
    [
        "Deploys: ask first",
        '"latest" is not a version',
        "fix issue #12 first",
        "#12 comes first",
        "[draft] keep the cache",
        "`make` before: anything",
        "no",
        "2026-01-02",
    ],
)
def test_a_description_is_read_as_it_was_typed(typed):
    header = f"name: x\ndescription: {typed}\nmetadata:\n  type: user"
    found = read(memo(header))
    assert (found["name"], found["description"], found["type"]) == ("x", typed, "user")


@pytest.mark.parametrize("name", ["fine", "not: valid"])
def test_a_folded_description_is_joined(name):
    header = f"name: {name}\ndescription: >-\n  two\n  lines\nmetadata:\n  name: inner"
    assert read(memo(header)).items() >= {"name": name, "description": "two lines"}.items()


def test_a_no_break_space_may_follow_a_key():
    assert read(memo("name: x\ndescription:\xa0pasted"))["description"] == "pasted"


def test_keys_are_read_in_any_case_and_from_both_places():
    header = "Name: 'a # b'\nType: user\nrepeats: 1\nMetadata:\n  Repeats: 3\n  tags: [x, y]"
    assert read(memo(header)) == {"name": "a # b", "type": "user", "repeats": "3", "tags": "x, y"}


@pytest.mark.parametrize("text", ["", "Body.\n", "---\nname: never closed\n", "---\n- a\n---\n"])
def test_no_frontmatter_gives_no_keys(text):
    assert read(text) == {}


def test_aliases_are_not_multiplied():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    found = read(memo("\n".join(["name: &l0 x", *levels])))
    assert (found["name"], found["l29"]) == ("x", "")
    assert read(memo("name: x\nloop: &a [*a]"))["name"] == "x"


@pytest.mark.parametrize(
    "header",
    [
        "a: " + "[" * 50_000,
        "a: " + '["]", ' * 50_000,
        "- " * 50_000,
        "\n".join(" " * n + "a:" for n in range(1_200)),
    ],
    ids=["brackets", "quoted brackets", "lists", "indentation"],
)
def test_deep_nesting_is_noticed_and_not_loaded(header):
    assert nests_too_deep(memo(header))
    assert read(memo(header)) == {}


def test_many_brackets_in_text_are_no_nesting():
    assert not nests_too_deep(memo(f'description: "{"[" * 300}"'))


HEADER = "name:  'x'  # mine\ndescription: Deploys: ask\nmetadata:\n    type: user\n    repeats: 2"


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("values", "old", "new"),
    [
        ({"repeats": "3"}, "repeats: 2", "repeats: 3"),
        ({"repeats": None}, "\n    repeats: 2", ""),
        ({"source": "a b"}, "repeats: 2", 'repeats: 2\n    source: "a b"'),
        ({"description": "no"}, "Deploys: ask", '"no"'),
        ({"absent": None}, "", ""),
    ],
)
def test_only_the_changed_lines_differ(values, old, new, bom, newline):
    def saved(header):
        return bom + memo(header).replace("\n", newline)

    assert with_keys(saved(HEADER), values) == saved(HEADER.replace(old, new))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Repeats: 1\nname: x", "name: x\nmetadata:\n  repeats: 2"),
        ("metadata: {type: 'user'}", "metadata:\n  type: 'user'\n  repeats: 2"),
    ],
)
def test_a_key_is_written_under_metadata(before, after):
    assert with_keys(memo(before), {"repeats": "2"}) == memo(after)


def test_frontmatter_is_added_behind_the_bom():
    assert with_keys("\ufeffBody.\n", {"name": "x"}) == "\ufeff" + memo("name: x")


def test_metadata_that_is_no_mapping_is_refused():
    with pytest.raises(Refusal, match="not a mapping"):
        with_keys(memo("metadata: words"), {"repeats": "2"})


@pytest.mark.parametrize("value", ['say "hi" # now', "a: b", "한글 설명", "two\nlines", "null"])
def test_what_is_written_is_read_back(value):
    found = read(with_keys(memo("name: x"), {"description": value, "source": value}))
    assert found["description"] == found["source"] == value


@pytest.mark.parametrize("escape", [r"\ud800", r"\UFFFFFFFF", r"\U00110000"])
def test_an_escape_that_names_no_character_is_read_as_typed(escape):
    assert read(memo(f'description: "{escape}"')) == {"description": escape}


def test_a_wrapped_description_is_whole_in_invalid_yaml():
    header = "description: Deploys: ask first,\n  also on Fridays\nmetadata:\n  type: user"
    found = read(memo(header))
    assert (found["description"], found["type"]) == ("Deploys: ask first, also on Fridays", "user")


def test_frontmatter_is_read_where_pyyaml_has_no_c_part():
    script = (
        "import sys; sys.modules['yaml._yaml'] = None\n"
        "import yaml; assert not yaml.__with_libyaml__\n"
        "from memtriage.markdown.frontmatter import read\n"
        "print(read(sys.argv[1])['tags'])"
    )
    command = [sys.executable, "-c", script, memo("tags: [x, y]")]
    assert subprocess.check_output(command, text=True) == "x, y\n"
