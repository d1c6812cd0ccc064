"""A family in the Network pane: a pedigree, in which each person stands for their gene."""

from collections.abc import Sequence

from probtui.core.base.numbers import Number, as_float, is_formula
from probtui.core.document.pedigree import Pedigree, pedigree_of, with_posteriors
from probtui.core.document.pictures import WHOLE_DIAGRAM
from probtui.core.models.heredity import Family, gene, trait
from probtui.core.probability.standing import Standing
from probtui.tui.render.drawing.arrange import block_width
from probtui.tui.render.graphs.boxes import Level
from probtui.tui.render.panes.network_boxes import LiveBoxes, Picture
from probtui.tui.render.panes.network_scene import Focus
from probtui.tui.render.pedigrees.pedigree import best_fit, drawn
from probtui.tui.render.spans import Span


class FamilyScene:
    level = Level.NAMES  # it stands in for that level, so that asking for more detail shows the variables

    def __init__(self, family: Family, room: int, rows: int) -> None:
        self.family, self.room, self.rows = family, room, rows
        self._owners = {variable.name: name for name in family.people for variable in (gene(name), trait(name))}

    def paint(self, live: LiveBoxes, focus: Focus) -> Picture:
        fit = best_fit(self._pedigree(live, focus), self.room, self.rows)
        lines = [list(map(_linked_to_gene, line)) for line in drawn(fit, self.room)]
        margin = fit.margin(self.room)
        boxes = {gene(name).name: box.moved(margin) for name, box in fit.layout.boxes.items()}
        return Picture(lines, boxes, block_width(lines), shows_states=False)

    def _pedigree(self, live: LiveBoxes, focus: Focus) -> Pedigree:
        selected = self._owners.get(focus.selected or "")
        pedigree = pedigree_of(self.family, live.overview.evidence, self._owners[focus.centre], selected)
        lit = {self._owners.get(name) for name in focus.lit}
        members = {name: member._replace(is_lit=name in lit) for name, member in pedigree.members.items()}
        genes = [gene(name).name for name in members]
        posteriors = {name: _shares(live.overview.posteriors.get(name, ())) for name in genes}
        return with_posteriors(pedigree._replace(members=members), posteriors)


def family_scene(family: Family, room: int, rows: int) -> FamilyScene | None:
    """None for a family that is edited, whose arrows may have changed, or that shows better as its few variables."""
    if family.is_edited:
        return None
    if len(family.network) <= WHOLE_DIAGRAM:
        fit = best_fit(pedigree_of(family, Standing(), next(iter(family.people))), room, rows)
        if fit.is_part or fit.look.contents is None:
            return None
    return FamilyScene(family, room, rows)


def _linked_to_gene(part: Span) -> Span:
    return part._replace(link=gene(str(part.link)).name) if part.link else part


def _shares(posterior: Sequence[Number]) -> list[float]:
    """A formula has no length."""
    return [] if any(map(is_formula, posterior)) else [as_float(chance) for chance in posterior]
