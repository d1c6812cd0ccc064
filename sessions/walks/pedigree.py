"""What the walks through a family share: the pedigree, the first frame and the last."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term
from probtui.core.base.numbers import decimal_text
from probtui.core.base.words import spelled
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Box, Cell, Drawing, Grid, Marked
from probtui.core.document.pictures import cell_text
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Scene, Shortcut, Walk
from probtui.core.inference.grounding import Report, ground
from probtui.core.inference.posteriors import posteriors
from probtui.core.models.heredity import COPIES, HAS_TRAIT, NO_TRAIT, Couple, Family, gene, trait
from probtui.core.probability.cpd import refuse_parameters
from probtui.core.probability.events import Is, separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_TRAIT_MARKS = {None: "", HAS_TRAIT: " ■ trait", NO_TRAIT: " □ no"}

# More than these would not fit on a screen.
_WHOLE_FAMILY = 20  # people; a larger family is drawn around one person
_NEAR_COUPLES = 4
_NEAR_CHILDREN = 8  # of each couple
_LISTED_PEOPLE = 60  # in the table of answers

_Couples = Mapping[Couple, Sequence[str]]  # the children of each pair of parents


class FamilyWalk(Walk):
    """It is made from the grounded network, in which soft evidence is an observed report and do() has cut arrows."""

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
        self.posteriors = posteriors(self.network, self.grounded.evidence, "float")

    @property
    def evidence_term(self) -> Term:
        meaning = self.board.p(self.grounded.evidence).value if self.grounded.evidence else 1
        return Term("P", ("evidence",), tuple(map(str, self.scene.evidence.interventions)), meaning)

    def reports_on(self, variable: Variable) -> list[Report]:
        return [report for report in self.grounded.reports if report.source.variable == variable]

    def selected(self, focus: str | None) -> str:
        """The person in focus, who is the first until the user picks one."""
        return focus or self.focusable[0]

    def framed(
        self, title: str, content: Sequence[Claim | Step], focus: str | None, lit: Collection[str] = ()
    ) -> Frame:
        """A frame with the pedigree beside it, centred on the person in focus or else on the first who is lit."""
        person = self.selected(focus)
        centre = focus or next(iter(lit), person)
        shortcut = Shortcut("t", "Trait", self._trait_toggle(person))
        return Frame(title, content, self._pedigree(centre, lit), [shortcut])

    def _trait_toggle(self, person: str) -> str:
        """The line that moves a trait on: from unknown to present, to absent, and back to unknown."""
        variable = trait(person)
        known = self.known.get(variable)
        if known is None:
            return f"observe {Is.state(variable, HAS_TRAIT)}"
        if known == HAS_TRAIT:
            return f"observe {Is.state(variable, NO_TRAIT)}"
        return f"retract {spelled(variable.name)}"

    def _pedigree(self, centre: str, lit: Collection[str]) -> Drawing:
        """Everyone in a small family; in a large one, the parents, siblings, partners and children of one person."""
        couples: _Couples = self.family.couples
        names = list(self.family.people)
        if len(names) > _WHOLE_FAMILY:
            couples = self._couples_near(centre)
            names = [centre]
            for parents, children in couples.items():
                names += [*parents, *children]
        boxes = {name: self._box(name) for name in names}
        above: dict[str, Sequence[str]] = dict.fromkeys(names, ())
        cut = []
        for number, (parents, children) in enumerate(couples.items()):
            joint = f"\0couple {number}"  # where the parents' lines meet; no person can have this name
            boxes[joint] = Box("", joint=True)
            above[joint] = parents
            for child in children:
                above[child] = (joint,)
                if gene(child) in self.network.fixed:
                    cut.append((joint, child))
        return Drawing(boxes, above, directed=False, lit=lit, cut_edges=cut)

    def _couples_near(self, person: str) -> _Couples:
        """A few of the nuclear families in which the person is a parent or a child."""
        near = {}
        for parents, children in self.family.couples.items():
            if person in parents or person in children:
                person_first = sorted(children, key=lambda child: child != person)
                near[parents] = person_first[:_NEAR_CHILDREN]
                if len(near) == _NEAR_COUPLES:
                    break
        return near

    def _box(self, name: str) -> Box:
        known = self.known.get(trait(name))
        bars = list(zip(COPIES, self.posteriors[gene(name).name]))
        bars.append(("T", self.posteriors[trait(name).name][HAS_TRAIT]))
        title = name + _TRAIT_MARKS[known]
        if gene(name) in self.network.fixed or trait(name) in self.network.fixed:
            title += " (do)"
        if self.reports_on(gene(name)) or self.reports_on(trait(name)):
            title += " (soft)"
        return Box(title, bars, observed=known is not None)

    def opening(self, plan: str, focus: str | None) -> Frame:
        """The first frame: the model's numbers, and what the rounds will do."""
        genetics = self.family.genetics
        rows = [
            ("a founder has", *map(cell_text, genetics.gene)),
            ("shows the trait", *map(cell_text, genetics.trait)),
            ("passes a copy on", *(cell_text(genetics.passing(copies)) for copies in range(len(COPIES)))),
        ]
        passing = (
            f"A parent hands on one of two alleles, which flips with the mutation rate {cell_text(genetics.mutation)}."
        )
        legend = Marked(
            "Bars show the final answer: 0, 1 or 2 copies, and T for the trait. ■ has it, □ has not.", "note"
        )
        content: list[Claim] = [Grid(["copies", *COPIES], rows), "", passing, "", plan, ""]
        for sentence in self._conditions():
            content += [sentence, ""]
        return self.framed("The model", [*content, legend], focus)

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
        if len(names) > _LISTED_PEOPLE:
            names = [self.selected(focus), *names[1:_LISTED_PEOPLE]]
        digits = self.scene.digits
        rows: list[list[Cell]] = []
        for name in names:
            copies = [decimal_text(value, digits) for value in self.posteriors[gene(name).name]]
            has_trait = decimal_text(self.posteriors[trait(name).name][HAS_TRAIT], digits)
            rows.append([Marked(name, "name"), *copies, Marked(has_trait, "answer")])
        return Grid(["", *COPIES, "trait"], rows, len(self.focusable) - len(names))
