"""The working that goes case by case: each case's Gaussian, and its weight as prior × density, normalised."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import islice

from probtui.core.base.expression import Term, equation, over, plus, times
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, difference, product, total
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board, assignments
from probtui.core.derivation.continuous.conditioning import gaussian_steps, stated_moments
from probtui.core.derivation.continuous.integrals import fixed_line, non_gaussian_steps, summary
from probtui.core.derivation.writing import separated
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.continuous import normal_weights
from probtui.core.inference.continuous.cases import SolvedBlock
from probtui.core.inference.continuous.discretisation import intervals_in
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.linear_gaussian import NormalSolution
from probtui.core.inference.continuous.non_gaussian_solution import NonGaussianSolution
from probtui.core.inference.continuous.solution import Solution
from probtui.core.inference.continuous.weights import multiplied, rounded
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.distributions.normal import Normal
from probtui.core.probability.events import Event, Observed, as_events, mentioned
from probtui.core.probability.evidence import one_by_one
from probtui.core.probability.variable import Variable, world_count

_MOST_CASES = 16
_MOST_WRITTEN_DENSITIES = 6  # in one case; of more, only the product is shown
_MOST_NAMED_CONDITIONS = 3  # within a symbol; more are called e


class Cases:
    """The discrete cases that an answer goes through: those of its blocks, and of some more variables."""

    def __init__(self, hybrid: Hybrid, more: Iterable[Variable] = ()) -> None:
        self.hybrid = hybrid
        self.board = Board(hybrid.grounded.network, hybrid.mode)
        spans = {bins.variable for bins in hybrid.discretisations}
        self.intervals = [event for event in hybrid.grounded.evidence if spans.intersection(event.variables)]
        self._others = [event for event in hybrid.grounded.evidence if event not in self.intervals]
        blocks = hybrid.solved.values()
        self._weighing = [each for each in blocks if each.is_informative and each.variables]
        self.blocks = [each for each in blocks if each.block.forms or each in self._weighing]
        variables = [
            *more,
            *(variable for each in self.blocks for variable in each.variables),
            *mentioned(self.intervals),
        ]
        self.variables = [variable for variable in dict.fromkeys(variables) if variable not in spans]

    @cached_property
    def mode(self) -> Mode:
        """Of the numbers on the way. Decimals read best, but they do not mix with parameters."""
        return "exact" if any(table.cells.symbolic for table in self.board.network) else "float"

    def shown(self, number: Number) -> Number:
        return rounded(number) if self.mode == "float" else number

    @property
    def are_too_many(self) -> bool:
        return world_count(self.variables) > _MOST_CASES

    @cached_property
    def given(self) -> tuple[str, ...]:
        """All the evidence, for a symbol."""
        return self._named(self.hybrid.query.hard_part.evidence)

    @cached_property
    def before_intervals(self) -> tuple[str, ...]:
        """What the cases' weights are given."""
        return self._named([event for event in self.hybrid.query.hard_part.evidence if not any(intervals_in([event]))])

    def _named(self, events: Sequence[Event]) -> tuple[str, ...]:
        query = self.hybrid.query
        others = [*query.interventions, *islice(one_by_one(query.soft), _MOST_NAMED_CONDITIONS + 1)]
        if len(others) + len(events) > _MOST_NAMED_CONDITIONS:
            return ("e",) if len(events) == len(query.hard_part.evidence) else ("e′",)
        return (*map(str, others), *map(self.board.name, events))

    def _chances(self, evidence: Sequence[Event]) -> list[Number]:
        rows = answer(self.board.network, Conditional(tuple(self.variables), tuple(evidence)), self.hybrid.mode)
        return [row.value for row in rows]

    @cached_property
    def _priors(self) -> list[Number]:
        return self._chances([event for event in self._others if event not in self.hybrid.measurement_reports])

    @cached_property
    def weighted(self) -> list[tuple[Observed, Number]]:
        """Each case that can occur, with its probability given all the evidence but the intervals."""
        weights = self._chances(self._others)
        return [(case, weight) for case, weight in zip(assignments(self.variables), weights) if weight != 0]

    def chance(self, events: Sequence[Event], case: Observed) -> Number:
        return self.board.probability(events, [*as_events(case), *self._others])

    def name(self, case: Observed) -> str:
        return self.board.states(case)

    def solution(self, solved: SolvedBlock, case: Observed) -> Solution:
        return solved.solutions[tuple(case[variable] for variable in solved.variables)]

    def steps(self) -> list[Step]:
        """Up to the weights of the cases."""
        if self.are_too_many:
            names = listed(variable.name for variable in self.variables)
            said = (
                f"Each case of {names} has a distribution of its own. It is weighed by its prior times the likelihood "
                "of the evidence, and the weights are normalised. There are too many cases to write out."
            )
            return [*self._settings(), Step("Case by case", [said])]
        steps = [step for solved in self.blocks for step in self._block_steps(solved)]
        return [*self._settings(), *steps, *self._weighing_steps()]

    def _settings(self) -> list[Step]:
        settings = self.hybrid.query.interventions
        names = [setting.variable.name for setting in settings]
        said = f"A variable that is set does not depend on its causes, so any arrow into {listed(names)} is cut."
        return [Step("Truncated product", [said], variables=names)] if settings else []

    def _block_steps(self, solved: SolvedBlock) -> list[Step]:
        if _is_one_factor(solved):  # its density shows all its numbers
            return []
        cases = {tuple(case[variable] for variable in solved.variables): case for case, _ in self.weighted}
        steps = []
        for states, case in cases.items():
            solution = self.solution(solved, case)
            if isinstance(solution, NonGaussianSolution):
                steps += self._non_gaussian_steps(solved, solution, self.name(dict(zip(solved.variables, states))))
            if not isinstance(solution, NormalSolution):
                continue
            derive = partial(gaussian_steps, solution, self.hybrid.mode, solved in self._weighing)
            if not solved.variables:
                return derive()
            name = self.name(dict(zip(solved.variables, states)))
            is_given = len(solution.network.regressions) == 1  # so its summary says it all
            steps.append(Step(f"Case {name}", _summary(solution, name), None if is_given else derive, Detail.KEY))
        return steps

    def predicted(self) -> dict[tuple[int, ...], NonGaussianSolution]:
        """Each case's solution, if the cases are just outcomes of one block's children."""
        if len(self.blocks) != 1 or self.hybrid.discretised or list(self.blocks[0].variables) != self.variables:
            return {}
        solutions = {
            states: each for states, each in self.blocks[0].solutions.items() if isinstance(each, NonGaussianSolution)
        }
        if len(solutions) < world_count(self.variables) or 0 in self._priors or self._own_prior(self._priors[0]) != 1:
            return {}
        are_children = all(self.hybrid.network[variable.name].has_laws for variable in self.variables)
        whole = math.fsum(math.exp(min(each.likelihood.log, 1)) for each in solutions.values())
        return solutions if are_children and math.isclose(whole, 1) else {}

    def _non_gaussian_steps(self, solved: SolvedBlock, solution: NonGaussianSolution, case: str) -> list[Step]:
        has_quantities = any(place.block is solved.block for place in self.hybrid.places)
        is_weighed = solved in self._weighing
        derive = partial(
            non_gaussian_steps, solution, is_weighed, has_quantities and solved.block not in self.hybrid.discretised
        )
        if not solved.variables:
            return derive()
        if not has_quantities and len(solved.block.tables) == 1:  # its summary says it all
            return [Step(f"Case {case}", [summary(solution, is_weighed)])]
        return [Step(f"Case {case}", [summary(solution, is_weighed)], derive, Detail.KEY)]

    def _weighing_steps(self) -> list[Step]:
        if not self._weighing:
            return []
        priors = {tuple(case.values()): prior for case, prior in zip(assignments(self.variables), self._priors)}
        densities: dict[str, Claim] = {}
        claims: list[Claim] = []
        products = []
        for case, _ in self.weighted:
            prior = self._own_prior(self.shown(priors[tuple(case.values())]))
            factors = self._densities(case, densities)
            products.append(product([prior, *factors]))
            worked = times(factors if prior == 1 else [prior, *factors])
            claims.append(equation(Term("w", (self.name(case),), value=products[-1]), worked, products[-1]))
        if len(self.weighted) < sum(prior != 0 for prior in self._priors):
            claims.append("The measurements rule out the other cases.")
        whole = total(products)
        shares: list[Claim] = [equation(Term("Z", value=whole), plus(products), whole)]
        for (case, weight), share in zip(self.weighted, products):
            symbol = Term("P", (self.name(case),), self.before_intervals, weight)
            shares.append(equation(symbol, over(share, whole), self.shown(weight)))
        if not densities:
            return [Step("Prior × likelihood", claims), Step("Normalise", shares)]
        return [Step("Densities", list(densities.values())), Step("Prior × density", claims), Step("Normalise", shares)]

    def _own_prior(self, prior: Number) -> Number:
        """The child of a continuous variable has no prior of its own: its chance is all in the likelihood."""
        tables = (self.hybrid.network.tables.get(variable.name) for variable in self.variables)
        children = [table.variable for table in tables if table and table.has_laws]
        if len(children) == len(self.variables) and len(set(self._priors) - {0}) == 1:
            return 1
        return product((prior, world_count(children)))

    def _densities(self, case: Observed, lines: dict[str, Claim]) -> list[Number]:
        """The factors of the case's likelihood. Each gets a line, once."""
        solutions = [self.solution(solved, case) for solved in self._weighing]
        count = sum(len(solved.block.measurements) for solved in self._weighing)
        normals = [solution for solution in solutions if isinstance(solution, NormalSolution)]
        if len(normals) < len(solutions) <= _MOST_WRITTEN_DENSITIES:
            return [self._likelihood(solved, case, lines) for solved in self._weighing]
        if count > _MOST_WRITTEN_DENSITIES or len(normals) < len(solutions):
            value = multiplied([solution.likelihood for solution in solutions]).value(self.mode)
            lines[""] = f"Each case's likelihood is the product of those of the {count:,} measurements."
            return [value]
        factors = []
        for solved, solution in zip(self._weighing, normals):
            given = [self.name({variable: case[variable] for variable in solved.variables})]
            for measurement, (residual, variance) in zip(solved.block.measurements, solution.innovations):
                key = f"{measurement} | {', '.join(given)}"
                if variance == 0:
                    lines[key] = f"Given {listed(given)}, {measurement} is certain."
                else:
                    factors.append(normal_weights.density(residual, variance).value(self.mode))
                    formula = Normal(difference(measurement.value, residual), variance).formula(measurement.value)
                    symbol = Term("p", (str(measurement),), tuple(given), factors[-1])
                    lines[key] = equation(symbol, formula, factors[-1])
                given.append(str(measurement))
        return factors

    def _likelihood(self, solved: SolvedBlock, case: Observed, lines: dict[str, Claim]) -> Number:
        """Of a block that is not all normal. Its own steps have found it, unless it is a single table."""
        solution, name = self.solution(solved, case), self.name({each: case[each] for each in solved.variables})
        value = solution.likelihood.value("exact" if solution.likelihood.is_fraction else self.mode)
        if _is_one_factor(solved):
            fixed = solution.fixed if isinstance(solution, NonGaussianSolution) else ()
            claim = fixed_line(fixed[0], [name]) if fixed else equation(Term("L", (name,), value=value), value)
            lines[f"{solved.block.tables[0].name} | {name}"] = claim
        return value


def _is_one_factor(solved: SolvedBlock) -> bool:
    """Whether the block is one table, of which only the likelihood is wanted."""
    return not solved.block.forms and len(solved.block.tables) == 1


def _summary(solution: NormalSolution, name: str) -> list[Claim]:
    """What the case's Gaussian comes to: for the first measurement, and for each form."""
    block = solution.network.block
    found = [
        (each.variable.name, difference(each.value, residual), variance, [name])
        for each, (residual, variance) in zip(block.measurements[:1], solution.innovations)
    ]
    given = [name, *map(str, block.measurements)] if len(block.measurements) <= 1 else [name, "e"]
    for at, form in enumerate(block.forms):
        found.append((form.text, solution.marginal(at).mean, solution.marginal(at).variance, given))
    lines = {
        (text, *given): separated(stated_moments(text, mean, variance, given)) for text, mean, variance, given in found
    }
    return list(lines.values())
