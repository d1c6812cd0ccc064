"""Every posterior in floating point, for one case or a table of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, islice
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from probtui import values
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, as_float
from probtui.core.inference.batch_posteriors import batch_posteriors
from probtui.core.inference.grounding import ground
from probtui.core.inference.posteriors import float_posteriors
from probtui.core.inference.posteriors import posteriors as all_posteriors
from probtui.core.models.bayes_net import BayesNet, as_network
from probtui.core.models.model import Model
from probtui.core.probability.events import Is
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.questions import observation
from probtui.values import StateName

if TYPE_CHECKING:
    import pandas

_NO_STATE = UNKNOWN - 1  # the code of a value that is not just one state
_CASES_AT_ONCE = 8192  # read and answered, so that only the answer grows with the number of cases

Cases: TypeAlias = "Mapping[str, Iterable[StateName | None]] | pandas.DataFrame"


def posteriors(model: Model, case: Mapping[str, object]) -> dict[str, dict[str, float]]:
    network = _network(model, case)
    numbers = iter(_end_to_end(model, network, case))
    return {name: dict(zip(rows, numbers)) for name, rows in _row_names(network)}


def batch(model: Model, cases: Cases) -> dict[str, Array]:
    columns = _columns(cases)
    network = _network(model, columns)
    ends = list(accumulate(len(rows) for _, rows in _row_names(network)))
    count = len(cases.index) if hasattr(cases, "index") else len(next(iter(columns.values()), ()))
    table = np.empty((ends[-1], count))
    unread = {name: iter(column) for name, column in columns.items()}
    for start in range(0, count, _CASES_AT_ONCE):
        part = {name: list(islice(column, _CASES_AT_ONCE)) for name, column in unread.items()}
        found = table[:, start : start + _CASES_AT_ONCE]
        for row in _fill(model, network, part, found):
            case, number = {name: column[row] for name, column in part.items()}, start + row
            try:
                found[:, row] = _end_to_end(model, network, case)[: ends[-1]]
            except ProbError as error:
                label = f"the row at index {cases.index[number]!r}" if hasattr(cases, "index") else "counting from 0"
                raise type(error)(f"case {number} ({label}): {error.message}", error.hint) from None
    return {name: table[end - len(rows) : end].T for (name, rows), end in zip(_row_names(network), ends)}


def _fill(model: Model, network: BayesNet, columns: Mapping[str, Sequence[object]], found: Array) -> Iterable[int]:
    """Returns the cases that must go alone: those with more than plain states, and those with no answer yet."""
    count = found.shape[1]
    if network.has_continuous:
        return range(count)
    codes, is_coded = _coded(model, network, columns, count)
    if not batch_posteriors(network, network.variables, codes, found):
        return range(count)
    is_possible = found[: network.variables[0].size].any(axis=0)
    return map(int, np.flatnonzero(~is_coded | ~is_possible))


def _row_names(network: BayesNet) -> Sequence[tuple[str, Sequence[str]]]:
    if not network.has_continuous:
        return network.variables
    return [(variable.name, variable.row_names) for variable in network.variables]


def _coded(
    model: Model, network: BayesNet, columns: Mapping[str, Sequence[object]], count: int
) -> tuple[dict[str, Array], Array]:
    """Each variable's state in each case, and the cases that those states say all about."""
    codes: dict[str, Array] = {}
    is_coded = np.ones(count, dtype=bool)
    for name, column in columns.items():
        variables = model.names.find_variables(str(name))
        if len(variables) != 1 or variables[0].name in codes or variables[0].name not in network:
            is_coded &= np.array([values.is_missing(value) for value in column], dtype=bool)
            continue
        coded = _States(model, name, variables[0]).codes(column)
        is_coded &= coded != _NO_STATE
        codes[variables[0].name] = np.maximum(coded, UNKNOWN)
    return codes, is_coded


class _States(dict[tuple[type, object], int]):
    """The state that each distinct value of a column stands for, found when it is first met."""

    def __init__(self, model: Model, name: str, variable: Variable) -> None:
        self.model, self.name, self.variable = model, name, variable

    def __missing__(self, key: tuple[type, object]) -> int:
        _, value = key
        self[key] = self.code(value)
        return self[key]

    def codes(self, column: Sequence[object]) -> Array:
        spelled: dict[object, int] = {state: number for number, state in enumerate(self.variable.states)}
        spelled |= {None: UNKNOWN, np.nan: UNKNOWN}
        kind = np.min_scalar_type(_NO_STATE - self.variable.size)
        with suppress(KeyError, TypeError):  # usually, every state is spelled exactly
            return np.fromiter(map(spelled.__getitem__, column), kind, len(column))
        with suppress(TypeError):  # unless some case has a list of states, or likelihoods
            keys = zip(map(type, column), column)  # or else True would be taken for 1
            return np.fromiter(map(self.__getitem__, keys), kind, len(column))
        return np.fromiter(map(self.code, column), kind, len(column))

    def code(self, value: object) -> int:
        if values.is_missing(value):
            return UNKNOWN
        with suppress(ProbError):  # the case will raise it again, under its own number
            event = observation(self.model, self.name, value)
            if isinstance(event, Is) and event.variable == self.variable and len(event.states) == 1:
                return event.states[0]
        return _NO_STATE


def _columns(cases: Cases) -> dict[str, Collection[object]]:
    if not hasattr(cases, "items") or any(isinstance(c, str) or not isinstance(c, Iterable) for _, c in cases.items()):
        raise ProbError("a batch maps each name to a column of states", 'as in {"Train": ["delayed", None]}')
    columns: dict[str, Collection[object]] = {}
    for name, column in cases.items():
        if name in columns:
            raise ProbError(f"two columns are called {name}")
        if isinstance(column, Mapping):
            columns[name] = column.values()
        elif isinstance(column, Collection) and not isinstance(column, set | frozenset):
            columns[name] = column
        else:
            columns[name] = values.in_order(column, name)
    labels = {tuple(column) for _, column in cases.items() if isinstance(column, Mapping)}  # from DataFrame.to_dict()
    if len(labels) > 1:
        raise ProbError("the columns do not have the same labels in the same order")
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in columns.items())
        raise ProbError(f"the columns differ in length: {lengths}")
    return columns


def _network(model: Model, names: Iterable[str]) -> BayesNet:
    """One in time is unrolled as far as the names go."""
    if isinstance(model, BayesNet) and model:
        return model
    if not model.names:
        raise ProbError("the network has no variables yet")
    variables = [variable for name in names for variable in model.names.find_variables(str(name))]
    return as_network(model.factorised(variables))


def _end_to_end(model: Model, network: BayesNet, case: Mapping[str, object]) -> Sequence[float]:
    if network.has_continuous:
        from probtui.continuous_cases import end_to_end  # noqa: PLC0415 - most networks are discrete

        return end_to_end(model, network, case)
    observed = _as_spelled(network, case)
    if observed is not None:
        return float_posteriors(network, observed)
    evidence = [observation(model, name, value) for name, value in case.items() if not values.is_missing(value)]
    grounded = ground(network, Query((), tuple(evidence)), "float")
    found = all_posteriors(grounded.network, grounded.evidence, "float")
    return [as_float(number) for variable in network.variables for number in found[variable.name]]


def _as_spelled(network: BayesNet, case: Mapping[str, object]) -> dict[Variable, int] | None:
    """The usual case, which needs no search: each name and state is spelled exactly."""
    observed = {}
    for name, state in case.items():
        table = network.tables.get(name)
        if not table or not (state is None or (isinstance(state, str) and state in table.variable.states)):
            return None
        if state is not None:
            observed[table.variable] = table.variable.states.index(state)
    return observed
