"""The least that a Textual app with a header, a list and a footer can be."""

from textual.app import App, ComposeResult
from textual.widgets import Footer, Header, OptionList


class Bare(App[None]):
    def compose(self) -> ComposeResult:
        yield Header()
        yield OptionList(*(f"Row number {number}" for number in range(40)))
        yield Footer()


Bare().run()
