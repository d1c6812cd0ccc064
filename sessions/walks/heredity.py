"""A family by enumeration: a round is one assignment of genes and traits."""

from collections.abc import Sequence
from fractions import Fraction

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Digits, Equation, Expression, Term, equation, over, plus, times
from probtui.core.base.numbers import Number, as_float, as_real, decimal_text, product
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.pictures import cell_text, short_decimal
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Scene
from probtui.core.inference.assignments import Assignments
from probtui.core.inference.queries import probability
from probtui.core.models.heredity import COPIES, HAS_TRAIT, Person, gene, trait
from probtui.core.probability.events import Event, Is, Observed, as_events, separate
from probtui.core.probability.variable import Variable
from probtui.sessions.walks.pedigree import FamilyWalk

MOST_ENUMERATED_PEOPLE = 7  # they have up to 6⁷ assignments, and each frame adds up all those before it
_ROUNDED_DIGITS = 6  # significant ones
_LONGEST_DECIMAL = 20  # characters; enough for the joint probability of a small family in full


class EnumerationWalk(FamilyWalk):
    """Frame 0 is the model, each round has a frame, and the last frame normalises the totals."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "enumeration")
        if len(self.family.people) > MOST_ENUMERATED_PEOPLE:  # as after `undo`, back to another family
            raise ProbError("this family has too many assignments to walk through", "try `walk peeling`")
        self.assignments = Assignments(self.network, self.known)
        self.last = self.assignments.count + 1

    def find(self, events: Sequence[Event]) -> int:
        """The first round that agrees with the events."""
        named, compound = separate(events)
        clashes = [variable.name for variable, state in named.items() if self.known.get(variable, state) != state]
        if clashes or compound:
            impossible = clashes[0] if clashes else compound[0]
            known = "the known traits and with do()" if self.network.fixed else "the known traits"
            raise ProbError(f"no round has that {impossible}", f"rounds agree with {known}")
        return self.assignments.first_with(named) + 1

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == 0:
            plan = (
                f"Each of {self.assignments.count:,} rounds takes one assignment that agrees with the known traits, "
                "multiplies two factors for each person, and adds the product to everyone's totals."
            )
            return self.opening(plan, focus)
        if number == self.last:
            return self._normalisation(focus)
        return self._round(number, focus)

    def _round(self, number: int, focus: str | None) -> Frame:
        world = self.assignments.world(number - 1)
        content: list[Claim | Step] = []
        factors = []
        for person in self.family.people.values():
            content.append(self._person_step(person, world))
            factors += [self.assignments.factor(variable, world) for variable in self._with_factors(person)]
        p = Term("p", value=self.board.p(as_events(world)).value)
        joint = equation(p, times(map(_decimal, factors)), _decimal(product(factors)))
        content.append(Step("Joint", [joint]))
        content.append(Marked("Running totals, with p added where marked", "heading"))
        content.append(self._running_totals(number, world))
        return self.framed("One assignment", content, focus)

    def _with_factors(self, person: Person) -> list[Variable]:
        """The person's gene and trait, unless they are set, and any reports on them."""
        variables = []
        for variable in (gene(person.name), trait(person.name)):
            if variable not in self.network.fixed:
                variables.append(variable)
            variables += [report.variable for report in self.reports_on(variable)]
        return variables

    def _factor(self, variable: Variable, world: Observed) -> Digits:
        return _decimal(self.assignments.factor(variable, world))

    def _term(self, variable: Variable, world: Observed, state: str, *given: str) -> Term:
        """A factor in the words of the project, which means its table's cell."""
        return self.board.entry(self.network[variable.name], world)._replace(arguments=(state,), given=given)

    def _person_step(self, person: Person, world: Observed) -> Step:
        """A person's factors: for the copies of the gene, for the trait given those, and for any reports."""
        own_gene, own_trait = gene(person.name), trait(person.name)
        genotype = "1 copy" if world[own_gene] == 1 else f"{world[own_gene]} copies"
        phenotype = "trait" if world[own_trait] == HAS_TRAIT else "no trait"

        claims: list[Claim] = [Marked(f"{genotype}, {phenotype}", "state")]
        claims += self._gene_claims(person, genotype, world)
        claims += self._report_equations(own_gene, genotype, world)
        if own_trait in self.network.fixed:
            claims.append(Marked("The trait is set, so it has no factor.", "dim"))
        else:
            claims.append(equation(self._term(own_trait, world, phenotype, genotype), self._factor(own_trait, world)))
        claims += self._report_equations(own_trait, phenotype, world)
        return Step(person.name, claims)

    def _gene_claims(self, person: Person, genotype: str, world: Observed) -> list[Claim]:
        variable = gene(person.name)
        if variable in self.network.fixed:
            return [Marked("The gene is set, so it has no factor.", "dim")]
        term, factor = self._term(variable, world, genotype), self._factor(variable, world)
        if not person.parents:
            return [equation(term, factor)]
        from_mother = self.family.passing(person.mother, world)
        from_father = self.family.passing(person.father, world)
        mother = person.mother or "an unknown parent"
        father = person.father or "an unknown parent"
        passing = f"{mother} passes it with {cell_text(from_mother)}, {father} with {cell_text(from_father)}"
        return [Marked(passing, "dim"), equation(term, _inheritance(world[variable], from_mother, from_father), factor)]

    def _report_equations(self, variable: Variable, state: str, world: Observed) -> list[Equation]:
        return [
            equation(self._term(report.variable, world, report.name, state), self._factor(report.variable, world))
            for report in self.reports_on(variable)
        ]

    def _running_totals(self, rounds_done: int, world: Observed) -> Grid:
        """What the rounds so far have added to each state. The states of this round's world are lit."""
        totals = self.assignments.totals(rounds_done)
        rows = []
        for name in self.family.people:
            row = [Marked(name, "name")]
            for variable in (gene(name), trait(name)):
                for state, total in enumerate(totals[variable]):
                    row.append(Marked(f"{total:.3g}", "lit" if world[variable] == state else "plain"))
            rows.append(row)
        return Grid(["", *COPIES, "trait", "none"], rows)

    def _normalisation(self, focus: str | None) -> Frame:
        name = self.selected(focus)
        weight = probability(self.network, self.grounded.evidence, "auto")
        divisions = []
        for copies, share in enumerate(self.posteriors[gene(name).name]):
            term = self.board.p([Is.state(gene(name), copies)], self.grounded.evidence)
            term = term._replace(arguments=(f"{name}.gene={copies}",), given=self.evidence_term.arguments)
            division = over(_rounded(as_float(share) * as_float(weight)), _rounded(weight))
            result = Digits(decimal_text(share, self.scene.digits), as_float(share), is_rounded=share not in (0, 1))
            divisions.append(equation(term, division, result))
        content: list[Claim | Step] = [
            Step("Sum of all rounds", [equation(self.evidence_term, _decimal(weight))]),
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


def _decimal(number: Number) -> Digits:
    """A number written as a decimal, as CS50's Heredity project writes it."""
    exact = short_decimal(number, _LONGEST_DECIMAL)
    return Digits(exact, as_real(number)) if exact else _rounded(number)


def _rounded(number: Number) -> Digits:
    text = f"{as_float(number):.{_ROUNDED_DIGITS}g}"
    return Digits(text, as_real(number), is_rounded=float(text) != as_float(number))
