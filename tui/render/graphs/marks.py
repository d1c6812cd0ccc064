"""How each kind of condition and of node is marked: the same in every pane, and never by colour alone."""

from typing import NamedTuple

from probtui.core.document.figures import Box
from probtui.core.probability.evidence import Intervention, Jeffrey, Likelihood, Measurement
from probtui.core.probability.standing import Condition, Standing
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.drawing import borders
from probtui.tui.render.drawing.borders import Border


class Mark(NamedTuple):
    word: str
    role: str


class ValueLink(NamedTuple):
    """What a click on a density means. With no value, one is to be typed or retracted."""

    name: str
    value: str = ""


SUPPOSED_MARK = borders.THICK_DASHED.across  # observed for one question only
HIDDEN_MARK = borders.THIN_DASHED.across
OBSERVED = Mark("observed", "observed")
MEASURED = Mark("measured", "observed")
_SHAPES = {"decision": "□", "utility": "◇", "factor": "■"}
_SHAPES_IN_ASCII = {"decision": "[]", "utility": "<>", "factor": "#"}
_MARKS: dict[type, Mark] = {
    Intervention: Mark("set by do", "observed"),
    Likelihood: Mark("likelihood", "soft"),
    Jeffrey: Mark("Jeffrey", "soft"),
    Measurement: MEASURED,
}


def shape_of(role: str) -> str:
    """What stands before the name of a decision, a utility or a factor, where no border can show its shape."""
    shapes = _SHAPES_IN_ASCII if ascii_only.get() else _SHAPES
    return f"{shapes[role]} " if role in shapes else ""


def border_of(box: Box) -> Border:
    if box.role == "decision":
        return borders.DOUBLE_IN_ASCII if ascii_only.get() else borders.DOUBLE
    if box.role == "utility":
        return borders.DIAMOND
    if box.observed:
        return borders.THICK_DASHED if box.is_supposed else borders.THICK
    return borders.THIN_DASHED if box.is_hidden else borders.THIN


def mark_of(condition: Condition) -> Mark:
    return _MARKS.get(type(condition), OBSERVED)


def soft_words(evidence: Standing) -> dict[str, list[str]]:
    """For each variable that soft evidence bears on, the kinds of it."""
    words: dict[str, list[str]] = {}
    for soft in (item for item in evidence.soft if not item.variable.is_continuous):
        word = mark_of(soft).word
        known = words.setdefault(soft.variable.name, [])
        if word not in known:
            known.append(word)
    return words
