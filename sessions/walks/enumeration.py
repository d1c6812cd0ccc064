"""A family by enumeration: one assignment of genes and traits at a time."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction

from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.expression import Digits, Equation, Expression, Term, equation, over, plus, times
from probtui.core.base.numbers import Number, as_float, as_real, decimal_text, product
from probtui.core.base.words import counted
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.pedigree import AssignmentStage, Supposed, Totals
from probtui.core.document.pictures import cell_text, short_decimal
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Scene, Shortcut
from probtui.core.inference.assignments import Assignments
from probtui.core.inference.queries import probability
from probtui.core.models.heredity import COPIES, HAS_TRAIT, NO_TRAIT, Person, gene, trait
from probtui.core.probability.events import Event, Is, Observed, as_events, separate
from probtui.core.probability.variable import Variable
from probtui.sessions.walks.family import FamilyWalk

MOST_ASSIGNMENTS = 5_000_000  # their probabilities are all kept, so that the totals at any frame come at once
_ROUNDED_DIGITS = 6  # significant ones
_LONGEST_DECIMAL = 20  # characters; enough for the joint probability of a small family in full


class EnumerationWalk(FamilyWalk):
    """Frame 0 is the model and frame n the nth assignment. Two more add up the totals, and normalise them."""

    unit = "assignment"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "enumeration")
        self.assignments = Assignments(self.network, self.known)
        self.count = self.assignments.count
        if self.count > MOST_ASSIGNMENTS:
            raise ProbError("this family has too many assignments to walk through", "try `walk peeling`")
        if self.assignments.weight == 0:
            raise ImpossibleError("the evidence is impossible")
        self.last = self.count + 2

    def find(self, events: Sequence[Event]) -> int:
        """Whatever is not named is 0 copies or no trait, as in the project's `joint_probability`."""
        named, compound = separate(events)
        clashes = [variable.name for variable, state in named.items() if self.known.get(variable, state) != state]
        if clashes or compound:
            impossible = clashes[0] if clashes else compound[0]
            known = "the known traits and with do()" if self.network.fixed else "the known traits"
            raise ProbError(f"no assignment has that {impossible}", f"assignments agree with {known}")
        unnamed = {trait(name): NO_TRAIT for name in self.family.people}
        return self.assignments.first_with({**unnamed, **named}) + 1

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == 0:
            frame = self._plan(focus)
        elif number <= self.count:
            frame = self._assignment(number, focus)
        elif number < self.last:
            frame = self._sum(focus)
        else:
            frame = self._normalisation(focus)
        return frame._replace(shortcuts=[*self._jumps(number), *frame.shortcuts])

    def _jumps(self, number: int) -> list[Shortcut]:
        """To the nearest assignments that matter. Past the last of them, it is on to the sum."""
        weighty = self.assignments.weighty  # counted from 0, and the frames from 1
        later = bisect_left(weighty, number)
        earlier = bisect_left(weighty, number - 1) - 1
        forwards = f"goto {weighty[later] + 1}" if later < len(weighty) else f"next {max(self.count + 1 - number, 1)}"
        backwards = f"goto {weighty[earlier] + 1}" if earlier >= 0 else "first"
        return [Shortcut("n", "Next that matters", forwards), Shortcut("b", "One before", backwards)]

    def _plan(self, focus: str | None) -> Frame:
        weighty, share = len(self.assignments.weighty), self.assignments.weighty_share
        plan = (
            f"For each of {counted(self.count, 'assignment')}, multiply everyone's factors and add the product to "
            f"their totals. Just {weighty:,} will give {share:.0%} of the sum."
        )
        stage = AssignmentStage(self.pedigree(focus), "Totals so far", self._totals(0), self.assignments.weight)
        return self.opening(plan, stage, focus)

    def _assignment(self, number: int, focus: str | None) -> Frame:
        world = self.assignments.world(number - 1)
        content: list[Claim | Step] = []
        factors = []
        for person in self.family.people.values():
            content.append(self._person_step(person, world))
            factors += [self.assignments.factor(variable, world) for variable in self._with_factors(person)]
        p = Term("p", value=self.board.p(as_events(world)).value)
        joint = equation(p, times(map(_decimal, factors)), _decimal(product(factors)))
        content.append(Step("Joint", [joint]))
        content.append(Marked("Totals so far, with p added to those marked ▲", "heading"))
        totals = self._totals(number, world)
        content.append(_totals_grid(totals))

        pedigree = self.pedigree(self.selected(focus))
        members = {name: m._replace(supposed=self._supposed(name, world)) for name, m in pedigree.members.items()}
        pedigree = pedigree._replace(members=members)
        stage = AssignmentStage(pedigree, "Totals so far", totals, self.assignments.weight, as_float(product(factors)))
        caption = self._explanation(self.family.people[self.selected(focus)], world)
        return self.framed("One assignment", content, stage, caption, focus)

    def _supposed(self, name: str, world: Observed) -> Supposed:
        own = [gene(name), trait(name)]
        gene_factor, trait_factor = (
            None if variable in self.network.fixed else as_float(self.assignments.factor(variable, world))
            for variable in own
        )
        reports = [self.assignments.factor(r.variable, world) for variable in own for r in self.reports_on(variable)]
        report_factor = as_float(product(reports)) if reports else None
        return Supposed(world[gene(name)], world[trait(name)] == HAS_TRAIT, gene_factor, trait_factor, report_factor)

    def _explanation(self, person: Person, world: Observed) -> Sentence:
        """Where the person's two factors come from."""
        own_gene, own_trait = gene(person.name), trait(person.name)
        genotype, phenotype = _in_words(person, world)
        parts: list[Cell] = [Marked(person.name, "name")]
        if own_gene in self.network.fixed:
            parts.append(f" is set to {genotype}, with no factor")
        elif person.parents:
            inheritance = _inheritance(world[own_gene], *self._from_parents(person, world))
            parts += [f": {self._passing(person, world)}, so {genotype}: "]
            parts += [equation(inheritance, self._factor(own_gene, world))]
        else:
            parts += [f" is a founder, so {genotype} has the prior ", self._factor(own_gene, world)]
        if own_trait not in self.network.fixed:
            parts += [f"; then {phenotype}: ", self._factor(own_trait, world)]
        return Sentence([*parts, "."])

    def _from_parents(self, person: Person, world: Observed) -> tuple[Fraction, Fraction]:
        return self.family.passing(person.mother, world), self.family.passing(person.father, world)

    def _passing(self, person: Person, world: Observed) -> str:
        from_mother, from_father = map(cell_text, self._from_parents(person, world))
        mother = person.mother or "an unknown parent"
        father = person.father or "an unknown parent"
        return f"{mother} passes it with {from_mother}, {father} with {from_father}"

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
        genotype, phenotype = _in_words(person, world)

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
        inheritance = _inheritance(world[variable], *self._from_parents(person, world))
        return [Marked(self._passing(person, world), "dim"), equation(term, inheritance, factor)]

    def _report_equations(self, variable: Variable, state: str, world: Observed) -> list[Equation]:
        return [
            equation(self._term(report.variable, world, report.name, state), self._factor(report.variable, world))
            for report in self.reports_on(variable)
        ]

    def _totals(self, done: int, world: Observed | None = None) -> dict[str, Totals]:
        """What so many assignments have added to each state. `world` is the latest of them."""
        sums = self.assignments.totals(done)
        totals = {}
        for name in self.family.people:
            increased = [world[gene(name)], len(COPIES) + world[trait(name)]] if world else []
            totals[name] = Totals([*sums[gene(name)].tolist(), *sums[trait(name)].tolist()], increased)
        return totals

    def _sum(self, focus: str | None) -> Frame:
        weight = probability(self.network, self.grounded.evidence, "auto")
        totals = self._totals(self.count)
        evidence = equation(self.evidence_term, _decimal(weight))
        caption = Sentence(["Every assignment is in. Each person's three totals add up to the same ", evidence, "."])
        stage = AssignmentStage(self.pedigree(focus), "Totals", totals, self.assignments.weight)
        return self.framed("Add up", [_totals_grid(totals), Step("Sum", [evidence])], stage, caption, focus)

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
            Step("Sum of all assignments", [equation(self.evidence_term, _decimal(weight))]),
            Step("Divide each total", divisions),
            self.answers(focus),
        ]
        totals = {
            name: Totals([*self.posteriors[gene(name).name], *self.posteriors[trait(name).name]])
            for name in self.family.people
        }
        stage = AssignmentStage(self.solved(focus), "Normalised", totals, full_bar=1, is_normalised=True)
        division_of_one = equation(*divisions[1].sides[1:])
        caption = Sentence([f"Divide each total by their sum. For {name} with 1 copy, that is ", division_of_one, "."])
        return self.framed("Normalise", content, stage, caption, focus)


def _in_words(person: Person, world: Observed) -> tuple[str, str]:
    """The genotype and the phenotype."""
    has_trait = world[trait(person.name)] == HAS_TRAIT
    return counted(world[gene(person.name)], "copy", "copies"), "trait" if has_trait else "no trait"


def _totals_grid(totals: dict[str, Totals]) -> Grid:
    rows = []
    for name, (values, increased) in totals.items():
        cells = [Marked(f"{value:.3g}", "plain") for value in values]
        for place in increased:
            cells[place] = Marked(f"{values[place]:.3g} ▲", "lit")
        rows.append([Marked(name, "name"), *cells])
    return Grid(["", *COPIES, "trait", "none"], rows)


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
