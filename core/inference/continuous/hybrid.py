"""Exact inference in a network with discrete and continuous variables (Koller & Friedman, section 14.3).

Each block of continuous variables is solved in each case of its discrete ones. Its likelihood then becomes an observed
child of those, so the ordinary engine weighs the cases, and a continuous posterior is the mixture over them.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import as_real, is_closed_form, is_formula, natural_log
from probtui.core.base.words import listed
from probtui.core.inference.continuous.blocks import Block, blocks_of
from probtui.core.inference.continuous.cases import SolvedBlock, relative_likelihoods
from probtui.core.inference.continuous.discretisation import Discretisation, Discretisations, intervals_in
from probtui.core.inference.continuous.posterior import Component, Posterior
from probtui.core.inference.continuous.relevance import (
    continuous_tables,
    known_values,
    mutilated,
    refuse_continuous_conditions,
    relevant_blocks,
    spoken_of,
)
from probtui.core.inference.continuous.solution import OnlyEstimableError
from probtui.core.inference.continuous.weights import ONE, ZERO, Weight, likelihood_cells, rounded, table_cells
from probtui.core.inference.grounding import Grounded, ground
from probtui.core.inference.guards import impossible
from probtui.core.inference.queries import answer, joint
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional, Row, Term
from probtui.core.probability.continuous.linear import LinearForm
from probtui.core.probability.cpd import CPD, evenly
from probtui.core.probability.events import Event, Is, Observed, mentioned, separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, worlds

_REMOTEST_LOG = -1e7  # of the evidence; past this, a quotient of tails has fewer than eight digits

# Past these the algebra would take seconds, and give nothing that anyone could read.
_QUICK_CLOSED_FORMS = 9  # among the weights of one query
_QUICK_CLOSED_LIKELIHOODS = 3  # they stand above and below a fraction's line
_QUICK_CLOSED_MOMENTS = 2  # components times quantities, where the weights are closed forms
_LONG_SERIES = 100  # observations; of fewer, the working may name each one


class Hybrid:
    """A query, with its continuous part worked out. Each group is some linear forms that are wanted jointly.

    `events` and `variables` are any others of which something will be asked.
    """

    def __init__(
        self,
        model: Model,
        query: Query,
        mode: Mode,
        groups: Sequence[Sequence[LinearForm]] = (),
        events: Sequence[Event] = (),
        variables: Iterable[Variable] = (),
    ) -> None:
        self.query, self.mode = query, mode
        self._hard = hard = query.hard_part
        refuse_continuous_conditions(query)
        in_groups = (variable for group in groups for form in group for variable in form.weights)
        self._wanted = wanted = [*variables, *mentioned(events), *in_groups]
        self.network = mutilated(model, query, wanted)
        self.known = known_values(query)
        self._observed, _ = separate(event for event in hard.evidence if _is_discrete(event))
        self._observed |= self.network.fixed

        self.discretisations = Discretisations([*hard.events, *hard.evidence, *events])
        ancestral = self.network.factors([*spoken_of(query), *wanted])
        blocks, places = blocks_of(
            continuous_tables(ancestral), self.known, [*groups, *([bins.form] for bins in self.discretisations)]
        )
        self.places = places[: len(groups)]
        self.discretised: dict[Block, tuple[Discretisation, int]] = {}  # with the position of the discretisation's form
        for bins, place in zip(self.discretisations, places[len(groups) :]):
            if place.block in self.discretised:
                both = f"{self.discretised[place.block][0].text} and {bins.text}"
                raise OnlyEstimableError(f"intervals on both {both} need an integral in two dimensions")
            self.discretised[place.block] = bins, place.positions[0]

        self._known_weights: dict[Conditional, list[Row]] = {}
        self.measurement_reports: list[Event] = []  # in `grounded`, the evidence that stands for the likelihoods
        self._possible: dict[tuple[Variable, ...], list[bool]] = {}
        needed = relevant_blocks(blocks, ancestral, query, wanted, self._observed)
        self.solved = {block: SolvedBlock(block, self._observed, mode, self._can_occur) for block in needed}

    # The discrete problem

    @cached_property
    def prior(self) -> Grounded:
        """The discrete variables, given only what is said of them. A child of a continuous one starts as uniform."""
        events = [event for event in self._hard.evidence if _is_discrete(event)]
        return self._grounded([], events)

    @cached_property
    def _absorbed(self) -> set[Variable]:
        """Of a long series, the observed children whose whole part is in their block's likelihood."""
        if len(self._observed) < _LONG_SERIES:
            return set()
        own, (_, compound) = self.query.own_part, separate(self._hard.evidence)
        needed = {*self._wanted, *own.asked, *own.contexts, *mentioned((*own.evidence, *compound))}
        needed.update(item.variable for item in self.query.soft)
        needed.update(parent for table in self.network for parent in table.parents)
        return {each for each in self._observed if each not in needed and self.network[each.name].has_laws}

    def _grounded(self, extra: Sequence[CPD], events: Sequence[Event]) -> Grounded:
        discrete = (table for table in self.network if not table.variable.is_continuous)
        tables = [_without_continuous_parents(table) for table in discrete if table.variable not in self._absorbed]
        events = [event for event in events if self._absorbed.isdisjoint(event.variables)]
        soft = [item for item in self.query.soft if not item.variable.is_continuous]
        settings = [setting for setting in self.query.interventions if not setting.variable.is_continuous]
        return ground(BayesNet([*tables, *extra]), Query((), (*events, *soft), tuple(settings)), self.mode)

    def _can_occur(self, variables: tuple[Variable, ...]) -> list[bool]:
        if variables not in self._possible:
            chances = joint(self.prior.model, variables, self.prior.evidence, "float")
            self._possible[variables] = [chance != 0 for chance in np.ravel(chances)]
            if not any(self._possible[variables]):
                raise self.prior.explained(impossible(self.prior.model, self.prior.evidence))
        return self._possible[variables]

    @cached_property
    def grounded(self) -> Grounded:
        """The discrete variables given all the evidence, with one more for each discretisation."""
        alike: dict[tuple[Variable, ...], list[SolvedBlock]] = {}
        for solved in self.solved.values():
            if solved.is_informative:
                alike.setdefault(solved.variables, []).append(solved)
        likelihoods = {cases: relative_likelihoods(blocks, self._can_occur) for cases, blocks in alike.items()}
        spans = {block: self.span_chances(block) for block in self.discretised}
        areas = [area for rows in spans.values() for row in rows for area in row]
        is_exact = self._suit_closed_forms(chain(*likelihoods.values()), areas)

        tables, events = [], list(map(self.discretisations.discrete, self._hard.evidence))
        for block, chances in spans.items():
            cases = self.solved[block].variables
            tables.append(
                CPD(self.discretised[block][0].variable, cases, table_cells(chances, _shape(cases), is_exact))
            )
        for cases, shares in likelihoods.items():
            if cases:
                report = Variable(f"\0measured {len(tables)}")  # no user's name can hold a NUL
                tables.append(CPD(report, cases, likelihood_cells(shares, _shape(cases), is_exact)))
                self.measurement_reports.append(Is(report, [0], _evidence_text(alike[cases])))
        grounded = self._grounded(tables, [*events, *self.measurement_reports])
        logs = [weight.log for weight in areas if not weight.is_zero]
        if not is_exact and any(intervals_in(self._hard.evidence)) and min(logs) < _REMOTEST_LOG:
            _refuse_remote(grounded, may_underflow=min(logs) < -limits.EXPONENT.most)
        return grounded

    def span_chances(self, block: Block) -> list[list[Weight]]:
        """For each case of a discretised block, the chance of each span."""
        (bins, form), solved = self.discretised[block], self.solved[block]
        rows = []
        for solution in map(solved.solutions.get, worlds(solved.variables)):
            if solution and not solution.likelihood.is_zero:
                rows.append([solution.chance(form, span) for span in bins.spans])
            else:  # the case cannot occur, so any row will do
                rows.append([ONE, *(ZERO for _ in bins.spans[1:])])
        return rows

    def _suit_closed_forms(self, likelihoods: Iterable[Weight], chances: Iterable[Weight]) -> bool:
        densities, areas = _algebraic(likelihoods), _algebraic(chances)
        algebraic = [*densities, *areas]
        is_needed = any(weight.has_parameter for weight in algebraic)
        if not is_needed and not all(weight.is_exact_in(self.mode) for weight in algebraic):
            return False
        if not is_needed and self.mode == "auto":
            densities, areas = ([weight for weight in each if not weight.is_fraction] for each in (densities, areas))
            most = _QUICK_CLOSED_LIKELIHOODS if not areas else 1
            return len(densities) + len(areas) <= _QUICK_CLOSED_FORMS and len(densities) <= most
        formulas = sum(weight.has_parameter for weight in algebraic)
        limits.FORMULA_WEIGHTS.check(formulas, "give the parameters values, with `at` or `let`")
        closed = sum(not weight.is_fraction for weight in algebraic)
        limits.CLOSED_WEIGHTS.check(closed, "`set arithmetic float` answers in floating point")
        return True

    def rows(self, left: Sequence[Term], contexts: Sequence[Variable] = ()) -> list[Row]:
        """P(left | contexts, the evidence), for discrete variables and any events."""
        terms = tuple(self.discretisations.discrete(term) if isinstance(term, Event) else term for term in left)
        grounded = self.grounded
        try:
            return answer(grounded.model, Conditional(terms, (*contexts, *grounded.evidence)), self.mode)
        except ImpossibleError as error:
            raise grounded.explained(error) from None

    # Continuous posteriors

    def posteriors(
        self,
        group: int = 0,
        left: Sequence[Term] = (),
        contexts: Sequence[Variable] = (),
        apart: Iterable[Variable] = (),
    ) -> dict[tuple[str, ...], Posterior]:
        """Of a group, for each row of P(left | contexts) that is above 0. Its components tell `apart` these too."""
        place = self.places[group]
        solved, discretised = self.solved[place.block], self.discretised.get(place.block)
        targets = Conditional(tuple(left)).targets
        deciding = [*solved.variables, *([discretised[0].variable] if discretised else []), *apart]
        mixed = [variable for variable in dict.fromkeys(deciding) if variable not in (*targets, *contexts)]
        columns = [*targets, *mixed, *contexts]
        found: dict[tuple[str, ...], list[Component]] = {}
        weights = [row for row in self._weights((*left, *mixed), tuple(contexts)) if row.value != 0]
        mode = self.mode
        if mode == "auto" and self._has_slow_moments(group, weights):
            if any(is_formula(weight) for _, weight in weights):
                raise ProbError(
                    "with a parameter, the formulas of this mixture would be slow",
                    "give the parameter a value; `set arithmetic exact` insists",
                )
            mode, weights = "float", [Row(key, rounded(weight)) for key, weight in weights]
        for key, weight in weights:
            case = {variable: variable.states.index(label) for variable, label in zip(columns, key)}
            solution = solved.solutions[tuple(case[variable] for variable in solved.variables)]
            if discretised:
                bins, form = discretised
                solution = solution.within(form, bins.spans[case[bins.variable]], mode)
            row = (*key[: len(targets)], *key[len(targets) + len(mixed) :])
            found.setdefault(row, []).append(Component(case, self._case_text(mixed, case), weight, solution))
        return {row: Posterior.of(components, place.positions, is_whole=not left) for row, components in found.items()}

    def _has_slow_moments(self, group: int, weights: Sequence[Row]) -> bool:
        """Whether the mixture's moments, as closed forms, would take long."""
        place = self.places[group]
        is_discretised = place.block in self.discretised
        if not is_discretised and not any(is_closed_form(weight) for _, weight in weights):
            return False
        size = len(weights) * max(len(place.positions), len(self.places))
        if is_discretised or any(not table.variable.is_continuous for table in place.block.tables):
            size *= 2  # an interval or a discrete child truncates each component, which brings closed forms of its own
        return size > _QUICK_CLOSED_MOMENTS

    def posterior(self, group: int = 0) -> Posterior:
        return self.posteriors(group)[()]

    def _weights(self, left: tuple[Term, ...], contexts: tuple[Variable, ...]) -> list[Row]:
        """Many blocks may have the same cases."""
        key = Conditional(left, contexts)
        if key not in self._known_weights:
            self._known_weights[key] = self.rows(left, contexts)
        return self._known_weights[key]

    def _case_text(self, variables: Sequence[Variable], case: Observed) -> str:
        discretisations = {bins.variable: bins for bins in self.discretisations}
        return ", ".join(
            discretisations[each].span_text(case[each]) if each in discretisations else str(Is.state(each, case[each]))
            for each in variables
        )


def _is_discrete(event: Event) -> bool:
    return not any(variable.is_continuous for variable in event.variables)


def _refuse_remote(grounded: Grounded, may_underflow: bool) -> None:
    chance = as_real(joint(grounded.model, (), grounded.evidence, "float").item())
    is_remote = may_underflow if chance == 0 else natural_log(chance) < _REMOTEST_LOG
    if is_remote:
        raise ProbError("the evidence lies thousands of standard deviations out, too far for floating point to weigh")


def _algebraic(weights: Iterable[Weight]) -> list[Weight]:
    return [weight for weight in weights if weight.exact not in (ONE.exact, ZERO.exact)]


def _shape(variables: Sequence[Variable]) -> tuple[int, ...]:
    return tuple(variable.size for variable in variables)


def _without_continuous_parents(table: CPD) -> CPD:
    """Its own law is then a part of its block's likelihood."""
    if not any(parent.is_continuous for parent in table.parents):
        return table
    return evenly(table.variable)


def _evidence_text(blocks: Sequence[SolvedBlock]) -> str:
    measurements = [str(measurement) for each in blocks for measurement in each.block.measurements]
    return listed(measurements) if measurements else f"the law of {blocks[0].block.tables[-1].name}"
