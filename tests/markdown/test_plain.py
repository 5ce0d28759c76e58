import pytest

from memtriage.markdown.plain import clip, first_line, phrase, plain

COMMAND = "git push --force-with-lease origin main"


@pytest.mark.parametrize("opening", ["After a rebase, run", "리베이스한 뒤에는", "变基之后运行"])
@pytest.mark.parametrize("width", range(24, 64, 4))
def test_a_command_is_shown_whole_or_not_at_all(opening, width):
    text = f"{opening} `{COMMAND}` and tell the others about it in the channel"
    for short in (clip(text, width), phrase(text, width), first_line(f"- {text}\nMore.", width)):
        assert len(short) <= width and short.startswith(opening[:5])
        assert COMMAND in short or "git" not in short
        assert short.count("`") in (0, 2)


@pytest.mark.parametrize("link", ["[the guide to releases](a.md)", "[[guide to the releases]]"])
def test_a_link_is_not_cut(link):
    assert clip(f"Before tagging read {link} twice", 36) == "Before tagging read…"
    assert phrase(f"Before tagging read {link} twice", 36) == "Before tagging read…"


def test_code_that_opens_a_text_is_shown_whole_or_left_out():
    assert clip(f"`{COMMAND}`", 16) == "`…`"
    assert clip(f"- `{COMMAND}` is safe", 16) == "- `…` is safe"
    assert clip(f"`{COMMAND}` afterwards", 42) == f"`{COMMAND}`…"


def test_markup_inside_code_is_kept():
    assert plain("**Lint** `src/**/*.ts` and [`a[0](b)`]") == "Lint src/**/*.ts and [a[0](b)]"


def test_the_first_line_is_prose_where_there_is_any():
    assert first_line("```sh\n# build\nmake\n```\n\nBuilds the site.") == "Builds the site."
    assert first_line("~~~sh\nmake all\n~~~") == "make all"
