"""A family by enumeration: a round is one assignment of genes and traits."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, Term, equation, over, plus, times
from probtui.core.base.numbers import Array, Number, decimal_text, product
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.pictures import cell_text, short_decimal
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame
from probtui.core.inference.queries import probability
from probtui.core.models.heredity import COPIES, Person, gene, trait
from probtui.core.probability.events import Event, Observed, separate
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable
from probtui.sessions.state import State
from probtui.sessions.walks.pedigree import HAS_TRAIT, FamilyWalk

_LONGEST_DECIMAL = 20  # characters; enough for the joint probability of a small family in full


class EnumerationWalk(FamilyWalk):
    """Frame 0 is the model, each round has a frame, and the last frame normalises the totals."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "enumeration")
        self.free = [variable for variable in self.network.variables if variable not in self.observed]
        self.shape = [variable.size for variable in self.free]
        self.round_count = math.prod(self.shape)
        self.last = self.round_count + 1

    def find(self, events: Sequence[Event]) -> int:
        """The first round that agrees with the events."""
        named, compound = separate(events)
        clashes = [variable.name for variable, state in named.items() if self.observed.get(variable, state) != state]
        if clashes or compound:
            impossible = clashes[0] if clashes else compound[0]
            raise ProbError(f"no round has that {impossible}", "rounds agree with the known traits")
        states = [named.get(variable, 0) for variable in self.free]
        return int(np.ravel_multi_index(states, self.shape)) + 1

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == 0:
            plan = (
                f"Each of {self.round_count:,} rounds takes one assignment that agrees with the known traits, "
                "multiplies two factors for each person, and adds the product to everyone's totals."
            )
            return self.opening(plan, focus)
        if number == self.last:
            return self._normalisation(focus)
        return self._round(number, focus)

    def _round(self, number: int, focus: str | None) -> Frame:
        world = self._assignment(number)
        content: list[Claim | Step] = []
        factors = []
        for person in self.family.people.values():
            content.append(self._person_step(person, world))
            factors.append(self._factor(gene(person.name), world))
            factors.append(self._factor(trait(person.name), world))
        joint = equation(Term("p"), times(map(_decimal, factors)), _decimal(product(factors)))
        content.append(Step("Joint", [joint]))
        content.append(Marked("Running totals, with p added where marked", "heading"))
        content.append(self._running_totals(number, world))
        return self.framed("One assignment", content, focus)

    def _assignment(self, number: int) -> Observed:
        """Every variable's state in this round. The unobserved ones count up like the digits of a number."""
        world = dict(self.observed)
        for variable, state in zip(self.free, np.unravel_index(number - 1, self.shape)):
            world[variable] = int(state)
        return world

    def _factor(self, variable: Variable, world: Observed) -> Number:
        """P(variable | its parents), in this world."""
        table = self.network[variable.name]
        return table.cell(tuple(world[member] for member in table.family))

    def _person_step(self, person: Person, world: Observed) -> Step:
        """A person's two factors: for the copies of the gene, and for the trait given those."""
        copies = world[gene(person.name)]
        genotype = "1 copy" if copies == 1 else f"{copies} copies"
        phenotype = "trait" if world[trait(person.name)] == HAS_TRAIT else "no trait"
        gene_factor = _decimal(self._factor(gene(person.name), world))
        trait_factor = _decimal(self._factor(trait(person.name), world))

        claims: list[Claim] = [Marked(f"{genotype}, {phenotype}", "state")]
        if person.parents:
            from_mother = self._passing(person.mother, world)
            from_father = self._passing(person.father, world)
            mother = person.mother or "an unknown parent"
            father = person.father or "an unknown parent"
            passing = f"{mother} passes it with {cell_text(from_mother)}, {father} with {cell_text(from_father)}"
            claims.append(Marked(passing, "dim"))
            claims.append(equation(Term("P", (genotype,)), _inheritance(copies, from_mother, from_father), gene_factor))
        else:
            claims.append(equation(Term("P", (genotype,)), gene_factor))
        claims.append(equation(Term("P", (phenotype,), (genotype,)), trait_factor))
        return Step(person.name, claims)

    def _passing(self, parent: str | None, world: Observed) -> Fraction:
        """The chance that a parent passes the gene on."""
        genetics = self.family.genetics
        if parent is None:
            return genetics.stranger_passing
        return genetics.passing(world[gene(parent)])

    @cached_property
    def _joints(self) -> Array:
        """The joint probability of every round, with an axis for each unobserved variable."""
        factors = (Factor(table.family, table.cells.floats).reduced(self.observed) for table in self.network)
        return multiplied(factors).onto(self.free).values.astype(float)

    def _running_totals(self, rounds_done: int, world: Observed) -> Grid:
        """What the rounds so far have added to each state. The states of this round's world are lit."""
        is_done = np.arange(self.round_count).reshape(self.shape) < rounds_done
        joints_so_far = Factor(self.free, np.where(is_done, self._joints, 0))
        rows = []
        for name in self.family.people:
            row = [Marked(name, "name")]
            for variable in (gene(name), trait(name)):
                for state, total in enumerate(self._totals(variable, joints_so_far)):
                    row.append(Marked(f"{total:.3g}", "lit" if world[variable] == state else "plain"))
            rows.append(row)
        return Grid(["", *COPIES, "trait", "none"], rows)

    def _totals(self, variable: Variable, joints: Factor) -> Array:
        """The joints summed for each state of the variable. An observed state gets them all."""
        if variable not in self.observed:
            return joints.onto([variable]).values
        totals = np.zeros(variable.size)
        totals[self.observed[variable]] = joints.values.sum()
        return totals

    def _normalisation(self, focus: str | None) -> Frame:
        name = self.selected(focus)
        weight = probability(self.network, self.state.evidence, "auto")
        divisor = Term(f"{float(weight):.6g}")
        divisions = []
        for copies, share in enumerate(self.posteriors[gene(name).name]):
            total = Term(f"{share * float(weight):.6g}")
            result = Term(decimal_text(share, self.state.settings.digits))
            divisions.append(equation(Term("P", (f"{name}.gene={copies}",)), over(total, divisor), result))
        content: list[Claim | Step] = [
            Step("Sum of all rounds", [equation(Term("P", ("evidence",)), _decimal(weight))]),
            Step("Divide each total", divisions),
            self.answers(focus),
        ]
        return self.framed("Normalise", content, focus)


def _inheritance(copies: int, from_mother: Fraction, from_father: Fraction) -> Expression:
    """The chance of so many copies, from the chance that each parent passes one on."""
    mother_does, mother_does_not = _decimal(from_mother), _decimal(1 - from_mother)
    father_does, father_does_not = _decimal(from_father), _decimal(1 - from_father)
    if copies == 0:
        return times([mother_does_not, father_does_not])
    if copies == 1:
        return plus([times([mother_does, father_does_not]), times([mother_does_not, father_does])])
    return times([mother_does, father_does])


def _decimal(number: Number) -> Term:
    """A number written as a decimal, as CS50's Heredity project writes it."""
    return Term(short_decimal(number, _LONGEST_DECIMAL) or cell_text(number), value=number)
