import pytest
from rich.console import Console

from memtriage.base.folders import bundled
from memtriage.ui.render.markdown import Prose
from memtriage.ui.styling.themes import load_themes, text_styles

LONG = "Restart the worker after every change to the queue settings, or it"
CHINESE = "修改队列设置之后必须重新启动工作进程，否则它会继续使用旧的"
KOREAN = "대기열 설정을 바꾼 뒤에는 작업자를 다시 시작해야 하며 그러지 않으면"


def shown(text, tmp_path):
    theme = next(iter(load_themes(bundled("themes"), tmp_path)))
    console = Console(width=200, theme=text_styles(theme), color_system=None)
    with console.capture() as captured:
        console.print(Prose(text))
    return [line.strip() for line in captured.get().strip().split("\n")]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{LONG}\nhangs.", f"{LONG} hangs."),
        (f"{LONG}\r\nhangs.", f"{LONG} hangs."),
        (f"- {LONG}\n  hangs.", f"• {LONG} hangs."),
        (f"{LONG}\n**never** ends.", f"{LONG} never ends."),
        (f"{CHINESE}\n配置。", f"{CHINESE}配置。"),
        (f"{KOREAN}\n멈춘다.", f"{KOREAN} 멈춘다."),
    ],
)
def test_wrapped_lines_are_joined(text, line, tmp_path):
    assert shown(text, tmp_path) == [line]


@pytest.mark.parametrize(
    "text",
    [
        f"{LONG}  \nhangs.",
        f"```\n{LONG}\nhangs.\n```",
        f"| {LONG} |\n| hangs |",
        f"{LONG} | b\n--- | ---",
        f"{LONG}\n**How to apply:** restart.",
        f"{LONG}\n**Why**: it caches.",
        f"{LONG}\nPort: 8080",
        "host one\nhost two",
    ],
)
def test_meant_line_breaks_stay(text, tmp_path):
    assert len(shown(text, tmp_path)) == 2
