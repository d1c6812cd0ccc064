"""A node that holds a number for each world of its parents, and is no random variable: a utility, or a potential.

It stands in a network as a table with no probabilities, so that names, arrows and edits serve it too.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from typing import TypeVar

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation, equation, times
from probtui.core.base.numbers import Array, Number, is_formula, total
from probtui.core.base.words import spelled
from probtui.core.probability.cells import Index, Row
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.factor import Factor
from probtui.core.probability.spans import endless, is_open
from probtui.core.probability.variable import Variable, world_count, worlds

FORBIDDEN = -math.inf  # a utility's entry for a world to which no policy may give a chance

AnyNode = TypeVar("AnyNode", bound="FactorNode")


class FactorNode(CPD):
    """It has no children, and its role stands in for its states."""

    has_cells = False
    noun = "number"  # what each entry is called

    def __init__(self, name: str, parents: Sequence[Variable], entries: Array | None = None) -> None:
        """The entries have an axis for each parent. They are exact Numbers, and None for any not yet typed."""
        refuse_unlisted(parents, f"the {self.role} {name}")
        super().__init__(Variable(name, (self.role,)), parents)
        if entries is not None:
            self.terms = [Factor(parents, np.asarray(entries, dtype=object))]
            self.check_entries()

    @cached_property
    def terms(self) -> Sequence[Factor]:
        """They add up to its entries. Only a long formula has more than one."""
        return ()

    @classmethod
    def of_terms(
        cls: type[AnyNode], name: str, parents: Sequence[Variable], terms: Sequence[Factor], formula: str = ""
    ) -> AnyNode:
        node = cls(name, parents)
        node.terms, node.formula = terms, formula
        node.check_entries()
        return node

    def check_entries(self) -> None:
        """Refuse any number that this kind of node cannot hold."""

    def addends(self: AnyNode) -> Sequence[AnyNode]:
        """Small nodes that add up to this one, which may have far too many parents for one table."""
        return self._addends if len(self.terms) > 1 else [self]

    @cached_property
    def _addends(self: AnyNode) -> Sequence[AnyNode]:
        return [type(self)(self.name, term.variables, term.values) for term in self.terms]

    @cached_property
    def entries(self) -> Array:
        """For each world of the parents: a Number, FORBIDDEN, or None if it is not typed yet."""
        check_size(self.parents)
        entries = np.full(self.shape[:-1], None, dtype=object)
        if self.terms:
            entries[...] = reduce(np.frompyfunc(_added, 2, 1), [term.aligned(self.parents) for term in self.terms])
        return entries

    @cached_property
    def missing_entries(self) -> int:
        if not self.terms:
            return world_count(self.parents)
        copies = [world_count(self.parents) // term.values.size for term in self.terms]
        return sum(count for term, count in zip(self.terms, copies) for entry in term.values.flat if entry is None)

    @property
    def is_blank(self) -> bool:
        return not self.terms

    @property
    def has_parameters(self) -> bool:
        return any(entry is not None and is_formula(entry) for term in self.terms for entry in term.values.flat)

    @property
    def parameter_count(self) -> Equation:
        if len(self.terms) > 1:
            return equation(sum(term.values.size for term in self.terms))
        return equation(times([parent.size for parent in self.parents] or [1]), world_count(self.parents))

    def row_name(self, index: Index) -> str:
        case = (f"{spelled(parent.name)}={spelled(parent.states[at])}" for parent, at in zip(self.parents, index))
        return f"{spelled(self.name)}({', '.join(case)})" if index else spelled(self.name)

    def blank(self: AnyNode, variable: Variable, parents: Sequence[Variable]) -> AnyNode:
        return type(self)(variable.name, parents)

    def with_more_parents(self: AnyNode, more: Sequence[Variable]) -> AnyNode:
        return self.of_terms(self.name, (*self.parents, *more), self.terms, self.formula)

    def with_numbers(self: AnyNode, changed: Callable[[Number], Number]) -> AnyNode:
        """With each entry changed so. What is forbidden or missing stays so."""

        def entry(old: Number | None) -> Number | None:
            return old if old is None or is_forbidden(old) else changed(old)

        terms = []
        for term in self.terms:
            entries = np.array([entry(old) for old in term.values.flat], dtype=object)
            terms.append(Factor(term.variables, entries.reshape(term.values.shape)))
        return self.of_terms(self.name, self.parents, terms, self.formula)

    def listed_rows(self) -> Mapping[Index, Row]:
        if self.is_blank:
            return {}
        return {index: (entry,) for index, entry in zip(worlds(self.parents), self.entries.flat) if entry is not None}

    def of_listed_rows(
        self: AnyNode, variable: Variable, parents: Sequence[Variable], rows: Mapping[Index, Row]
    ) -> AnyNode:
        if not rows:
            return self.blank(variable, parents)
        entries = np.full([parent.size for parent in parents], None, dtype=object)
        for index, (entry,) in rows.items():
            entries[index] = entry
        return type(self)(variable.name, parents, entries)

    def relabelled(self: AnyNode, variable: Variable, parents: Sequence[Variable]) -> AnyNode:
        new = dict(zip(self.parents, parents))
        terms = [Factor([new[old] for old in term.variables], term.values) for term in self.terms]
        return self.of_terms(variable.name, parents, terms, self.formula)


def refuse_unlisted(variables: Sequence[Variable], node: str) -> None:
    """A policy, like a table of payoffs or a potential, lists every case."""
    for variable in variables:
        if is_open(variable):
            raise endless(variable, f"{node} cannot cover them all")
        if variable.is_continuous:
            raise ProbError(f"{node} needs discrete variables, and {variable.name} is continuous")


def _added(left: Number | None, right: Number | None) -> Number | None:
    return None if left is None or right is None else total((left, right))


def is_forbidden(entry: Number | None) -> bool:
    return isinstance(entry, float) and entry == FORBIDDEN
