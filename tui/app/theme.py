"""The app's two themes."""

from functools import lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from probtui.tui.render import look_alikes
from probtui.tui.render.colours import APP, DARK, LIGHT


def _theme(name: str, colours: dict[str, str]) -> Theme:
    return Theme(
        name,
        primary=colours["blue"],
        secondary=colours["cyan"],
        accent=colours["violet"],
        warning=colours["gold"],
        error=colours["red"],
        success=colours["green"],
        foreground=colours["text"],
        background=colours["background"],
        surface=colours["surface"],
        panel=colours["panel"],
        dark=colours is DARK,
        variables={"edge": colours["edge"], "dim": colours["dim"], "footer-key-foreground": colours["blue"]},
    )


THEMES = {"dark": _theme("dark", DARK), "light": _theme("light", LIGHT)}


@lru_cache
def style_of(role: str, dark: bool, at_cursor: bool = False, colourless: bool = False) -> Style:
    """The cursor shows as a background, or without colours as an underline. A bar keeps its own background."""
    colours = DARK if dark else LIGHT
    style = Style.parse(APP.get(role, "none").format(**colours))
    if not at_cursor or style.bgcolor:
        return style
    if colourless:
        return style + Style(underline=True)
    return style + Style(bgcolor=RichColor.parse(colours["cursor"]))


class AsciiFilter(LineFilter):
    """For `--ascii`: the borders, scrollbars and key hints that Textual draws itself."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [segment._replace(text=segment.text.translate(look_alikes.ASCII_CELLS)) for segment in segments]
