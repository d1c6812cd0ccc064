"""A sum of products, ready to run: the tables that matter, cut down by the evidence, with a plan."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

import numpy as np

from probtui.core.base import limits
from probtui.core.base.graph import reach
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number
from probtui.core.inference.arithmetic import FLOATS, INTEGERS, LOGARITHMS, SAFE_FLOAT, Arithmetic, Polynomials
from probtui.core.inference.contraction import upward
from probtui.core.inference.plan import Plan, make_plan
from probtui.core.models.model import Factorised
from probtui.core.probability.cpd import function_table
from probtui.core.probability.events import And, Event, Not, Or, mentioned, separate, truth_table
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

AUTO_SECONDS = 1.0  # `auto` is exact when the estimate is below this
_HOLDS = 0  # the state of a gate whose event is true


class Problem:
    """The product of some factors, where the events hold, summed over all their variables but those kept."""

    def __init__(self, tables: Iterable[Potential], events: Iterable[Event], keep: Sequence[Variable] = ()) -> None:
        self.tables = [part for table in tables for part in table.parts()]
        fixed, compound = separate(events)
        self.observed = {variable.name: state for variable, state in fixed.items()}
        for event in compound:
            self.observed[self._gate(event).name] = _HOLDS
        for table in self.tables:
            if table.fixed_state is not None:
                self.observed.setdefault(table.name, table.fixed_state)
        self.keep = tuple(keep)
        variables = dict.fromkeys(variable for table in self.tables for variable in table.own_variables)
        self.free = [variable for variable in variables if variable.name not in self.observed]
        self.number = {variable.name: number for number, variable in enumerate(self.free)}
        self.scopes = tuple(self._scope(table.scope) for table in self.tables)

    @staticmethod
    def on(model: Factorised, events: Sequence[Event], keep: Sequence[Variable] = ()) -> "Problem":
        """The problem on only the factors that it can depend on."""
        return Problem(model.factors((*keep, *mentioned(events))), events, keep)

    def _scope(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple([self.number[name] for name in names if name not in self.observed])

    def _gate(self, event: Event) -> Variable:
        """A new variable whose first state says that the event holds. A long `or` becomes a chain of small tables."""
        if len(event.variables) > 2 and isinstance(event, Not):
            return self._add_gate([self._gate(event.part)], np.array([False, True]))
        if len(event.variables) > 2 and isinstance(event, And | Or):
            truth = event.operation.outer([True, False], [True, False])
            return reduce(lambda left, right: self._add_gate([left, right], truth), map(self._gate, event.parts))
        return self._add_gate(event.variables, truth_table(event, event.variables))

    def _add_gate(self, inputs: Sequence[Variable], truth: Array) -> Variable:
        gate = Variable(f"\0gate {len(self.tables)}")
        self.tables.append(function_table(gate, inputs, np.where(truth, 0, 1)))
        return gate

    @cached_property
    def plan(self) -> Plan:
        sizes = tuple(variable.size for variable in self.free)
        return make_plan(self.scopes, sizes, self._scope(variable.name for variable in self.keep))

    def connected(self, variables: Iterable[Variable]) -> set[str]:
        """The tables linked to these variables by unobserved ones. The others cancel when one normalises."""
        touching: dict[str, list[str]] = {}
        for table in self.tables:
            for name in table.scope:
                if name not in self.observed:
                    touching.setdefault(name, []).append(table.name)
        free_scope = {table.name: [name for name in table.scope if name in touching] for table in self.tables}
        names = [variable.name for variable in variables if variable.name in touching]
        linked = reach(names, lambda name: [other for table in touching[name] for other in free_scope[table]])
        return {table for name in linked for table in touching[name]}

    def cut(self, table: Potential, array: Array) -> Array:
        """The part of a table's array that agrees with the evidence."""
        return array[(*[self.observed.get(name, slice(None)) for name in table.scope], ...)]

    def leaves(self, arithmetic: Arithmetic, plan: Plan | None = None) -> list[Array]:
        inputs = [self.cut(table, arithmetic.array(table.cells)) for table in self.tables]
        return inputs + [arithmetic.ones([self.free[variable].size]) for variable in (plan or self.plan).padding]

    def exact_seconds(self, passes: int = 1) -> float:
        """An estimate from the plan and the lengths of the integers. It depends on no clock, so answers repeat."""
        plan = self.plan
        seconds = plan.cost * passes * 4e-8
        if seconds > limits.EXACT_SECONDS.most:
            return seconds
        limbs = [table.cells.scaled[1].bit_length() / 30 for table in self.tables] + [0.0] * len(plan.padding)
        for left, right in plan.operands.values():
            limbs.append(limbs[left] + limbs[right])
            seconds += plan.products(left, right) * (limbs[left] * limbs[right] + 2 * limbs[-1]) * 1e-9
        results = sum(plan.sizes) if passes > 1 else plan.cells[-1]
        return seconds + (plan.cost * (passes - 1) * limbs[-1] * 2 + results * limbs[-1] ** 2 * 2) * 1e-9

    def arithmetic(self, mode: Mode, passes: int = 1) -> Arithmetic:
        if symbolic := sum(table.cells.symbolic for table in self.tables):
            limits.SYMBOLIC_TABLES.check(symbolic)
            limits.FORMULA_PRODUCTS.check(
                self.plan.cost * passes * 2 ** min(symbolic - 1, 8), "give some parameters values"
            )
            return Polynomials([table.cells for table in self.tables])
        floats = LOGARITHMS if any(table.cells.exceeds_one for table in self.tables) else FLOATS
        if any(table.cells.inexact for table in self.tables):
            return floats
        if mode == "exact":
            hint = "`set arithmetic float` answers in floating point"
            limits.EXACT_SECONDS.check(int(self.exact_seconds(passes)), hint)
            return INTEGERS
        affordable = mode == "auto" and self.plan.cost * passes * 4e-8 < AUTO_SECONDS
        return INTEGERS if affordable and self.exact_seconds(passes) < AUTO_SECONDS else floats

    def solve(self, mode: Mode) -> Array:
        """An array of Numbers, with an axis for each variable kept."""
        if not self.tables:
            return np.array(1, dtype=object)
        plan = self.plan
        plan.check(3 * max(plan.cells))
        arithmetic = self.arithmetic(mode)
        root = upward(plan, self.leaves(arithmetic), arithmetic.matmul)[plan.root]
        if arithmetic is FLOATS and root.sum() < SAFE_FLOAT:
            arithmetic = LOGARITHMS
            root = upward(plan, self.leaves(arithmetic), arithmetic.matmul)[plan.root]
        root = root.transpose([plan.scopes[-1].index(variable) for variable in plan.keep])
        numbers: list[Number] = arithmetic.numbers(root, [table.cells for table in self.tables])
        result = np.zeros([variable.size for variable in self.keep], dtype=object)
        place = (*[self.observed.get(variable.name, slice(None)) for variable in self.keep], ...)
        result[place] = np.array(numbers, dtype=object).reshape(root.shape)
        return result
