"""Messages on the lines of a pedigree, and beneath it the one that is being sent."""

from probtui.core.document.pedigree import PeelingStage
from probtui.tui.render.drawing.arrange import centred_line, lowered
from probtui.tui.render.pedigrees.pedigree import draw_pedigree
from probtui.tui.render.pedigrees.person import ALLELES, posterior_looks
from probtui.tui.render.spans import Line, bar, shortened, span

_LOOKS = posterior_looks(between_partners=len("▶▁▁▁─┬─▁▁▁◀"), stem=1)
_FOOT_ROWS = 3  # kept in every frame, so that the pedigree stays still
_LONGEST_BAR = 20  # cells


def draw(stage: PeelingStage, room: int, height: int) -> list[Line]:
    lines = draw_pedigree(stage.pedigree, room, height - _FOOT_ROWS, _LOOKS)
    return [*lowered(lines, height - _FOOT_ROWS), [], *(centred_line(line, room) for line in _message(stage, room))]


def _message(stage: PeelingStage, room: int) -> list[Line]:
    if not stage.route:
        return [[span("■ trait  □ no trait  ○○ ●○ ●● 0, 1 and 2 copies", "note")]]
    route = [span(shortened(stage.route, room), "path")]
    if stage.shares is None:
        return [route, [span("a table over several people, since the family has a loop", "note")]]
    length = min(room // len(ALLELES) - len(" ○○  0.1234 "), _LONGEST_BAR)
    bars: Line = []
    for alleles, share in zip(ALLELES, stage.shares):
        bars += [span(f" {alleles} ", "state"), bar(share, max(length, 1)), span(f" {share:.4f} ")]
    return [route, bars]
