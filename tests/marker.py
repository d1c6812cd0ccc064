"""Reading a derivation as a marker would."""

from support import answer

from probtui.core.document.notation import TEXT
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, outline
from probtui.tui.render import blocks


def page(result, detail=Detail.FULL, room=80):
    """The working and the answer, as a terminal shows them."""
    lines = blocks.draw(result.document(detail), room)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


def assert_every_equation_holds(steps):
    report = recheck(outline(steps, Detail.ALL))
    assert [TEXT.write(equation) for equation in report.wrong] == []
    assert [TEXT.write(equation) for equation in report.unchecked] == []


def marked(*lines):
    """What `steps` shows after the lines, once sympy has confirmed every equation of `steps all`."""
    result = answer(*lines)
    assert_every_equation_holds(result.steps)
    return page(result)
