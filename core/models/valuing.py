"""A model, or evidence, with values in place of some parameters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, board_text, is_formula, total
from probtui.core.base.substitution import substituted
from probtui.core.base.words import listed
from probtui.core.models.bayes_net import NetworkModel
from probtui.core.models.chance_ranges import refuse_stray_chances
from probtui.core.models.joint import Joint, JointPart
from probtui.core.models.model import Model
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cells import Index, Row, TypedCells, TypedRow
from probtui.core.probability.continuous.events import Between
from probtui.core.probability.continuous.laws import Law
from probtui.core.probability.continuous.table import ContinuousTable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.events import And, Event, Not, Or, mentioned
from probtui.core.probability.evidence import Intervention, Jeffrey, Likelihood, Measurement, SoftEvidence
from probtui.core.probability.factor import Factor
from probtui.core.probability.factor_node import FactorNode
from probtui.core.probability.observations import Observations
from probtui.core.probability.standing import Standing


class Valuation:
    """Values that would make a row no distribution are refused."""

    def __init__(self, values: Mapping[str, Number]) -> None:
        self._values = values
        self._joints: dict[Joint, Joint] = {}

    def of_model(self, model: Model) -> Model:
        """The very same model, if it holds none of the parameters."""
        if not isinstance(model, NetworkModel):
            return model
        valued = {table.name: self._table(table) for table in model.network if _may_hold_parameters(table)}
        changed = {name: table for name, table in valued.items() if table is not model.network[name]}
        if not changed:
            return model
        network = model.network.replacing(changed)
        refuse_stray_chances(network, network)
        return model.with_network(network)

    def of_evidence(self, evidence: Standing) -> Standing:
        soft = tuple(map(self._soft, evidence.soft))
        interventions = tuple(map(self._intervention, evidence.interventions))
        observed = evidence.observed
        if any(variable.is_continuous for variable in mentioned(observed.others)):
            observed = reduce(
                Observations.with_event, map(self._event, observed.others), Observations(series=observed.series)
            )
        elif (soft, interventions) == (evidence.soft, evidence.interventions):
            return evidence
        return replace(evidence, observed=observed, soft=soft, interventions=interventions)

    def _event(self, event: Event) -> Event:
        """Only an interval can hold a parameter."""
        if isinstance(event, Not):
            return Not(self._event(event.part))
        if isinstance(event, And | Or):
            return type(event)(map(self._event, event.parts))
        if not isinstance(event, Between):
            return event

        def valued(number: Number) -> Number:
            return self._numbers([number], str(event))[0]

        low, high = (None if bound is None else valued(bound) for bound in (event.low, event.high))
        return Between(event.variables, event.form.mapped(valued), low, high, event.text, event.includes_bounds)

    def _intervention(self, item: Intervention) -> Intervention:
        return item if item.value is None else replace(item, value=self._numbers([item.value], str(item))[0])

    def of_factor(self, factor: Factor, name: str) -> Factor:
        if not any(map(is_formula, factor.values.flat)):
            return factor
        values = np.array(self._numbers(factor.values.flat, name), dtype=object)
        return Factor(factor.variables, values.reshape(factor.values.shape))

    def _table(self, table: CPD) -> CPD:
        if isinstance(table, FactorNode):
            return table.with_numbers(lambda payoff: self._numbers([payoff], f"the {table.role} {table.name}")[0])
        if isinstance(table, NoisyOr):
            *strengths, leak = self._chances((*table.strengths, table.leak), f"the noisy-OR of {table.name}")
            return NoisyOr(table.variable, table.parents, strengths, leak)
        if isinstance(table, JointPart):
            if table.source not in self._joints:
                cells = self._row(table.source.cells, table.source.name)
                self._joints[table.source] = Joint(table.variables, TypedRow.of(cells))
            return JointPart(self._joints[table.source], len(table.parents))
        if isinstance(table, NamedTable):
            return self._named(table)
        if isinstance(table, ContinuousTable):
            return table.mapped(partial(self._law, table))
        old = {index: table.cells.row(index) for index in np.ndindex(table.shape[:-1])}
        rows = {index: self._row(row, table.row_name(index)) for index, row in old.items()}
        if rows == old:
            return table
        given = {index: row for index, row in rows.items() if any(cell is not None for cell in row)}
        return CPD(table.variable, table.parents, TypedCells(table.shape, given))

    def _law(self, table: ContinuousTable, index: Index, law: Law) -> Law:
        try:
            return law.mapped(lambda number: substituted(number, self._values))
        except ProbError as error:
            raise self._refusal(law.numbers, f"{table.line(index)} cannot stand: {error.message}") from None

    def _named(self, table: NamedTable) -> NamedTable:
        """Each row is still that distribution, so its working still cites the formula."""
        named = {}
        for index, row in table.named.items():
            old, place = row.distribution, f"the row {table.row_name(index)}"
            names = [argument.name for argument in old.arguments]
            numbers = dict(zip(names, self._numbers(old.numbers, place)))
            try:
                named[index] = (
                    row._replace(distribution=old.of(numbers, old.words)) if any(map(is_formula, old.numbers)) else row
                )
            except ProbError as error:
                raise self._refusal(old.numbers, f"{place} is no distribution: {error.message}") from None
        typed = {index: self._row(row, table.row_name(index)) for index, row in table.typed.items()}
        return table.with_distributions(named, typed)

    def _soft(self, item: SoftEvidence) -> SoftEvidence:
        if isinstance(item, Jeffrey):
            return Jeffrey(item.cases, tuple(self._chances(item.chances, str(item))))
        if isinstance(item, Measurement):
            return Measurement(item.variable, *self._numbers([item.value], str(item)))
        if not isinstance(item, Likelihood):
            return item
        ratios = self._numbers(item.ratios, str(item))
        try:
            return Likelihood(item.variable, tuple(ratios))
        except ProbError as error:
            raise self._refusal(item.ratios, f"{item} cannot stand: {error.message}") from None

    def _row(self, row: Row, name: str) -> Row:
        known = [cell for cell in row if cell is not None]
        if not any(map(is_formula, known)):
            return row
        chances = self._chances(known, f"the row {name}")
        weight = total(chances)
        if not is_formula(weight) and (weight > 1 or (weight < 1 and len(known) == len(row))):
            raise self._refusal(known, f"the row {name} would sum to {board_text(weight)}, not 1")
        remaining = iter(chances)
        return tuple(None if cell is None else next(remaining) for cell in row)

    def _chances(self, numbers: Sequence[Number], place: str) -> list[Number]:
        chances = self._numbers(numbers, place)
        for formula, chance in zip(numbers, chances):
            if not is_formula(chance) and not 0 <= chance <= 1:
                fault = f"{place} would hold {board_text(chance)}, which is not a probability"
                raise self._refusal([formula], fault, f"that cell is {board_text(formula)}")
        return chances

    def _numbers(self, numbers: Iterable[Number], place: str) -> list[Number]:
        found = []
        for number in numbers:
            try:
                found.append(substituted(number, self._values))
            except ProbError as error:
                fault = f"{place} has no value: {error.message}"
                raise self._refusal([number], fault, f"it holds {board_text(number)}") from None
        return found

    def _refusal(self, numbers: Iterable[Number], fault: str, hint: str | None = None) -> ProbError:
        used = {parameter.name for number in numbers if is_formula(number) for parameter in number.free_symbols}
        at_fault = {name: value for name, value in self._values.items() if name in used}
        return ProbError(f"with {values_text(at_fault)}, {fault}", hint)


def _may_hold_parameters(table: CPD) -> bool:
    """A parameter may have cancelled in one part of a joint table, and yet all the parts go together."""
    if isinstance(table, JointPart):
        return any(cell is not None and is_formula(cell) for cell in table.source.cells)
    return table.has_parameters


def values_text(values: Mapping[str, Number]) -> str:
    return listed((f"{name} = {board_text(value)}" for name, value in values.items()), "and")
