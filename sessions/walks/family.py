"""What the walks through a family share: the pedigree, the first frame and the last."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term
from probtui.core.base.numbers import as_float, decimal_text
from probtui.core.base.words import counted, spelled
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Box, Cell, Drawing, Grid, Marked, Stage
from probtui.core.document.generations import nuclear_families
from probtui.core.document.pedigree import Member, Pedigree, pedigree_of, with_posteriors
from probtui.core.document.pictures import cell_text
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Scene, Shortcut, Walk
from probtui.core.inference.grounding import Report, ground
from probtui.core.inference.posteriors import posteriors
from probtui.core.models.heredity import COPIES, HAS_TRAIT, NO_TRAIT, Family, gene, trait
from probtui.core.probability.cpd import refuse_parameters
from probtui.core.probability.events import Is, separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_TRAIT_MARKS = {None: "", True: " ■ trait", False: " □ no"}

# More than these would not fit on a screen.
_PRINTED_PEOPLE = 20  # in the picture that the console prints
LISTED_PEOPLE = 60  # in a table


class FamilyWalk(Walk):
    """It is made from the grounded network, in which soft evidence is an observed report and do() has cut arrows."""

    count = 0  # of the numbered frames, which come between the model and the result

    def __init__(self, scene: Scene, method: str) -> None:
        if not isinstance(scene.model, Family) or scene.model.is_edited:
            raise ProbError("the model is no longer that family", "open it again with `heredity`")
        self.scene = scene
        self.family = scene.model
        self.grounded = ground(self.family, Query().under(scene.evidence), scene.mode)
        refuse_parameters(self.grounded.reports, "this walk")
        self.network = self.grounded.network
        self.board = Board(self.network, scene.mode)
        self.observed, compound = separate(self.grounded.evidence)
        if compound:
            raise ProbError(f"this walk needs plain observations, and {compound[0]} is not one")
        self.known = {**self.observed, **self.network.fixed}
        self.title = f"Heredity · {self.family.title} · {method}"
        self.focusable = list(self.family.people)

    @cached_property
    def posteriors(self) -> dict[str, list[float]]:
        answers = posteriors(self.network, self.grounded.evidence, "float")
        return {name: [as_float(share) for share in shares] for name, shares in answers.items()}

    def place(self, number: int) -> str:
        if number == 0:
            return f"{counted(self.count, self.unit)} to come"
        if number > self.count:
            return f"after {counted(self.count, self.unit)}"
        return f"{self.unit} {number:,} of {self.count:,}"

    @property
    def extent(self) -> str:
        return f"the {self.unit}s run from 1 to {self.count:,}"

    @property
    def evidence_term(self) -> Term:
        meaning = self.board.p(self.grounded.evidence).value if self.grounded.evidence else 1
        return Term("P", ("evidence",), tuple(map(str, self.scene.evidence.interventions)), meaning)

    def reports_on(self, variable: Variable) -> list[Report]:
        return [report for report in self.grounded.reports if report.source.variable == variable]

    def selected(self, focus: str | None) -> str:
        """The person in focus, who is the first until the user picks one."""
        return focus or self.focusable[0]

    def pedigree(self, focus: str | None, lit: str | None = None) -> Pedigree:
        """Around the person in focus, or else the one who is lit."""
        return pedigree_of(self.family, self.scene.evidence, self.selected(focus or lit), focus)

    def solved(self, focus: str | None) -> Pedigree:
        return with_posteriors(self.pedigree(focus), self.posteriors)

    def framed(
        self, title: str, content: Sequence[Claim | Step], stage: Stage, caption: Cell, focus: str | None
    ) -> Frame:
        person = self.selected(focus)
        shortcut = Shortcut("t", f"{person}'s trait", self._trait_toggle(person))
        return Frame(title, content, shortcuts=[shortcut], stage=stage, caption=caption)

    def _trait_toggle(self, person: str) -> str:
        """The line that moves a trait on: from unknown to present, to absent, and back to unknown."""
        variable = trait(person)
        known = self.known.get(variable)
        if known is None:
            return f"observe {Is.state(variable, HAS_TRAIT)}"
        if known == HAS_TRAIT:
            return f"observe {Is.state(variable, NO_TRAIT)}"
        return f"retract {spelled(variable.name)}"

    def opening(self, plan: str, stage: Stage, focus: str | None) -> Frame:
        """The first frame: the model's numbers, and what is to come."""
        genetics = self.family.genetics
        rows = [
            ("a founder has", *map(cell_text, genetics.gene)),
            ("shows the trait", *map(cell_text, genetics.trait)),
            ("passes a copy on", *(cell_text(genetics.passing(copies)) for copies in range(len(COPIES)))),
        ]
        passing = (
            f"A parent hands on one of two alleles, which flips with the mutation rate {cell_text(genetics.mutation)}."
        )
        content: list[Claim] = [Grid(["copies", *COPIES], rows), "", passing, "", plan, ""]
        for sentence in self._conditions():
            content += [sentence, ""]
        content.append(Marked("■ has the trait, □ has not.", "note"))
        frame = self.framed("The model", content, stage, plan, focus)
        return frame._replace(picture=_drawing(self.pedigree(focus).part(_PRINTED_PEOPLE)))

    def _conditions(self) -> Iterator[str]:
        """What each intervention and each piece of soft evidence does to the product."""
        for intervention in self.scene.evidence.interventions:
            yield f"{intervention} sets {intervention.variable.name} whatever its causes, so its factor drops out."
        for report in self.grounded.reports:
            variable = report.source.variable
            chances = ", ".join(cell_text(report.cell((state, 0))) for state in range(variable.size))
            yield f"{report.source} adds a factor: P({report.name} | {variable.name}) = ⟨{chances}⟩."

    def answers(self, focus: str | None) -> Grid:
        """Everyone's posterior. Where the list is cut short, the person in focus takes its first row."""
        names = self.focusable
        if len(names) > LISTED_PEOPLE:
            names = [self.selected(focus), *names[1:LISTED_PEOPLE]]
        digits = self.scene.digits
        rows: list[list[Cell]] = []
        for name in names:
            copies = [decimal_text(value, digits) for value in self.posteriors[gene(name).name]]
            has_trait = decimal_text(self.posteriors[trait(name).name][HAS_TRAIT], digits)
            rows.append([Marked(name, "name"), *copies, Marked(has_trait, "answer")])
        return Grid(["", *COPIES, "trait"], rows, len(self.focusable) - len(names))


def _drawing(pedigree: Pedigree) -> Drawing:
    """The pedigree as a plain graph, for the console and for exports."""
    boxes = {name: _box(member) for name, member in pedigree.members.items()}
    above: dict[str, Sequence[str]] = dict.fromkeys(boxes, ())
    cut = []
    for number, (parents, children) in enumerate(nuclear_families(pedigree.parents).items()):
        joint = f"\0couple {number}"  # where the parents' lines meet; no person can have this name
        boxes[joint] = Box("", joint=True)
        above[joint] = parents
        for child in children:
            above[child] = (joint,)
            if pedigree.members[child].is_cut_off:
                cut.append((joint, child))
    return Drawing(boxes, above, directed=False, cut_edges=cut)


def _box(member: Member) -> Box:
    marks = "".join(f" ({mark})" for mark in member.marks)
    return Box(member.name + _TRAIT_MARKS[member.has_trait] + marks, observed=member.has_trait is not None)
