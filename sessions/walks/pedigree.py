"""What the walks through a family share: the pedigree, the first frame and the last."""

from collections.abc import Collection, Mapping, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import decimal_text
from probtui.core.base.words import spelled
from probtui.core.document.figures import Box, Drawing, Grid, Marked
from probtui.core.document.pictures import cell_text
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Shortcut, Walk
from probtui.core.inference.posteriors import posteriors
from probtui.core.models.heredity import COPIES, gene, trait
from probtui.core.probability.events import Is, separate
from probtui.sessions.state import State

# The states of a person's trait.
HAS_TRAIT = 0
NO_TRAIT = 1
_TRAIT_MARKS = {None: "", HAS_TRAIT: " ■ trait", NO_TRAIT: " □ no"}

# More than these would not fit on a screen.
_WHOLE_FAMILY = 20  # people; a larger family is drawn around one person
_NEAR_COUPLES = 4
_NEAR_CHILDREN = 8  # of each couple
_LISTED_PEOPLE = 60  # in the table of answers

_Couples = Mapping[tuple[str, ...], Sequence[str]]  # the children of each pair of parents


class FamilyWalk(Walk):
    def __init__(self, state: State, method: str) -> None:
        if not state.family or state.family.network is not state.network:
            raise ProbError("the model is no longer that family", "open it again with `heredity`")
        self.state = state
        self.family = state.family
        self.network = state.network
        self.observed, compound = separate(state.evidence)
        if compound:
            raise ProbError(f"this walk needs plain observations, and {compound[0]} is not one")
        self.title = f"Heredity · {state.notebook.title} · {method}"
        self.focusable = list(self.family.people)
        self.posteriors = posteriors(self.network, state.evidence, "float")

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
        known = self.observed.get(variable)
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
        for number, (parents, children) in enumerate(couples.items()):
            joint = f"\0couple {number}"  # where the parents' lines meet; no person can have this name
            boxes[joint] = Box("", joint=True)
            above[joint] = parents
            for child in children:
                above[child] = (joint,)
        return Drawing(boxes, above, directed=False, lit=lit)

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
        known = self.observed.get(trait(name))
        bars = list(zip(COPIES, self.posteriors[gene(name).name]))
        bars.append(("T", self.posteriors[trait(name).name][HAS_TRAIT]))
        return Box(name + _TRAIT_MARKS[known], bars, observed=known is not None)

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
        return self.framed("The model", [Grid(["copies", *COPIES], rows), "", passing, "", plan, "", legend], focus)

    def answers(self, focus: str | None) -> Grid:
        """Everyone's posterior. Where the list is cut short, the person in focus takes its first row."""
        names = self.focusable
        if len(names) > _LISTED_PEOPLE:
            names = [self.selected(focus), *names[1:_LISTED_PEOPLE]]
        digits = self.state.settings.digits
        rows = []
        for name in names:
            copies = [decimal_text(value, digits) for value in self.posteriors[gene(name).name]]
            has_trait = decimal_text(self.posteriors[trait(name).name][HAS_TRAIT], digits)
            rows.append((Marked(name, "name"), *copies, Marked(has_trait, "answer")))
        return Grid(["", *COPIES, "trait"], rows, len(self.focusable) - len(names))
