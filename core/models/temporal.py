"""Variables indexed by time (Russell & Norvig, chapter 14).

A template holds each variable three times: at the first time, at [t-1] and at [t]. Unrolled, it is a network.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.graph import reach
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.model import Model
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.names import Names, matching
from probtui.core.probability.variable import BEFORE, NOW, Variable, split_time

_PATTERN_STEPS = 2  # after the first time; so many show how the model repeats


def at(variable: Variable, time: int) -> Variable:
    """A template's variable as it is at that time. One with no index is the same at all times."""
    if variable.name.endswith(BEFORE):
        return Variable(f"{variable.name.removesuffix(BEFORE)}[{time - 1}]", variable.states)
    if variable.name.endswith(NOW):
        return Variable(f"{variable.name.removesuffix(NOW)}[{time}]", variable.states)
    return variable


def at_every_time(marked: Iterable[str], names: Iterable[str]) -> set[str]:
    """The marked names, and those of `names` that they stand for: Weather[t] stands for Weather[0], Weather[1], …"""
    found = set(marked)
    if any(name.endswith(NOW) for name in found):
        times = {name: split_time(name) for name in names}
        found |= {name for name, timed in times.items() if timed and timed[0] + NOW in found}
    return found


class TemporalModel(NetworkModel):
    """A dynamic Bayesian network. Its `network` is the template."""

    kind = "a model in time"
    methods = ("smoothing", "exact")

    def __init__(self, network: BayesNet, start: int = 0) -> None:
        self.network = network
        self.start = start
        self.steps = {table.name.removesuffix(NOW): table for table in network if table.name.endswith(NOW)}
        self._index = {name + index: index for name in self.steps for index in self.indexes}
        self.static = [table for table in network if table.name not in self._index]
        self._latest = _Unrolled(self, start + _PATTERN_STEPS)
        for table in network:
            self._check_parents(table)

    def with_network(self, network: BayesNet) -> "TemporalModel":
        return TemporalModel(network, self.start)

    @property
    def indexes(self) -> tuple[str, str, str]:
        return f"[{self.start}]", BEFORE, NOW

    def _check_parents(self, table: CPD) -> None:
        first, index = self.indexes[0], self._index.get(table.name, "")
        if index == BEFORE and (table.parents or not table.is_blank):
            raise ProbError(
                f"{table.name} has no table of its own",
                f"give the table of {table.name.removesuffix(BEFORE)}[t] or {first}",
            )
        allowed = {NOW: (NOW, BEFORE), first: (first,)}.get(index, ())
        for parent in table.scope[:-1]:
            if parent in self._index and self._index[parent] not in allowed:
                raise ProbError(
                    f"{table.name} cannot depend on {parent}",
                    f"X[t] depends on [t] and [t-1], and X{first} on {first}",
                )

    @property
    def has_first_table(self) -> bool:
        tables = (self.network[f"{name}[{self.start}]"] for name in self.steps)
        return any(table.parents or not table.is_blank for table in tables)

    def starting_at(self, start: int) -> "TemporalModel":
        """The same model with another first time. It must have no table for the first time yet."""
        limits.TIME_STEPS.check(start)
        firsts = {self.network[f"{name}[{self.start}]"]: at(step.variable, start) for name, step in self.steps.items()}
        moved = {first.name: first.relabelled(variable, ()) for first, variable in firsts.items()}
        return TemporalModel(BayesNet(moved.get(table.name, table) for table in self.network), start)

    def starts_like_a_step(self, name: str) -> bool:
        """At the first time a sensor uses its usual table. A variable that looks back needs one of its own."""
        looks_back = any(parent.endswith(BEFORE) for parent in self.steps[name].scope)
        return self.network[f"{name}[{self.start}]"].is_blank and not looks_back

    def first(self, name: str) -> CPD:
        if self.starts_like_a_step(name):
            return table_at(self.steps[name], self.start)
        return self.network[f"{name}[{self.start}]"]

    def table(self, name: str, is_first: bool = False) -> CPD:
        """By the name with no time index: that of the first time, or of any later one."""
        if name not in self.steps:
            return self.network[name]
        return self.first(name) if is_first else self.steps[name]

    def parents_at_any_time(self, name: str) -> list[Variable]:
        return [*self.table(name).parents, *self.table(name, is_first=True).parents]

    def template_name(self, variable: Variable) -> str:
        """Weather, for the template's Weather[0], Weather[t-1] or Weather[t]."""
        return variable.name.removesuffix(self._index.get(variable.name, ""))

    def in_declared_order(self, names: Collection[str]) -> list[str]:
        """Those that change over time come first."""
        return [name for name in (*self.steps, *(table.name for table in self.static)) if name in names]

    def with_ancestors(self, names: Iterable[str]) -> list[str]:
        """At any distance in time."""
        found = reach(names, lambda name: map(self.template_name, self.parents_at_any_time(name)))
        return self.in_declared_order(found)

    def time_of(self, variable: Variable) -> int | None:
        """None for a variable that does not change over time."""
        timed = split_time(variable.name)
        return timed[1] if timed and timed[0] in self.steps else None

    def timeless_name(self, variable: Variable) -> str:
        """Weather, for Weather[3]. A variable that does not change over time keeps its name."""
        return variable.name if self.time_of(variable) is None else variable.name.rpartition("[")[0]

    def network_for(self, variables: Iterable[Variable]) -> BayesNet:
        """Unrolled to the latest of these variables."""
        return self.unrolled(max((self.time_of(variable) or 0 for variable in variables), default=0))

    def unrolled(self, last: int) -> BayesNet:
        """To that time, and at least far enough to show the pattern."""
        last = max(last, self.start + _PATTERN_STEPS)
        network = self._latest if self._latest.last == last else _Unrolled(self, last)
        self._latest = network  # kept, since one line after another needs the same
        return network

    @cached_property
    def names(self) -> Names:
        """Of the variables at every time."""
        return _TimedNames(self)

    @cached_property
    def editing_names(self) -> Names:
        """Of the template's own variables, for which tables are typed."""
        return _TemplateNames(self)


def step_called(model: Model, name: str) -> Variable | None:
    """Weather[t], if the model has it and the name is `Weather` or `Weather[t]`."""
    if not isinstance(model, TemporalModel):
        return None
    found = matching(name.removesuffix(NOW), list(model.steps))
    return list(model.steps.values())[found[0]].variable if len(found) == 1 else None


def as_temporal(model: Model) -> TemporalModel:
    """The model itself, for work that needs time."""
    if not isinstance(model, TemporalModel):
        raise ProbError(
            "no variable changes over time", "declare one, as in `var Weather[t] in {sun, rain}`, or `load weather`"
        )
    return model


class _Unrolled(BayesNet):
    """Its tables are made when first needed, since most lines about a long sequence need none."""

    def __init__(self, template: TemporalModel, last: int) -> None:
        self._template, self.last = template, last

    @cached_property
    def names(self) -> Names:
        return self._template.names

    def __len__(self) -> int:
        template = self._template
        return len(template.static) + len(template.steps) * (self.last - template.start + 1)

    @property
    def arrow_count(self) -> int:
        template = self._template
        first = sum(len(table.parents) for table in (*template.static, *map(template.first, template.steps)))
        return first + (self.last - template.start) * sum(len(table.parents) for table in template.steps.values())

    @cached_property
    def tables(self) -> Mapping[str, CPD]:  # type: ignore[override]
        limits.UNROLLED.check(len(self), "filter, smooth, predict and viterbi take longer sequences")
        template = self._template
        tables = [*template.static, *map(template.first, template.steps)]
        for time in range(template.start + 1, self.last + 1):
            tables += [table_at(table, time) for table in template.steps.values()]
        return {table.name: table for table in tables}


def table_at(table: CPD, time: int) -> CPD:
    """A template's table at one time."""
    variable, parents = at(table.variable, time), [at(parent, time) for parent in table.parents]
    if isinstance(table, NoisyOr):
        return NoisyOr(variable, parents, table.strengths, table.leak)
    if table.has_laws or (table.is_named and not table.missing_rows):
        return table.relabelled(variable, parents)
    return _Repeated(variable, parents, table)


class _Repeated(CPD):
    """Its rows keep the names under which they are typed."""

    def __init__(self, variable: Variable, parents: Sequence[Variable], typed: CPD) -> None:
        super().__init__(variable, parents, typed.cells)
        self._row_name: Callable[[Index], str] = typed.row_name

    def row_name(self, index: Index) -> str:
        return self._row_name(index)


class _TimedNames(Names):
    """`Weather[n]` is a variable for every n from the start, with nothing unrolled."""

    def __init__(self, template: TemporalModel) -> None:
        times = range(template.start, template.start + _PATTERN_STEPS + 1)
        timed = (at(table.variable, time) for time in times for table in template.steps.values())
        super().__init__([*(table.variable for table in template.static), *timed])
        self._template = template

    def find_variables(self, name: str) -> Sequence[Variable]:
        known, timed = super().find_variables(name), split_time(name)
        if known or not timed or timed[1] < self._template.start:
            return known
        steps = self._template.steps
        limits.TIME_STEPS.check(timed[1])
        tables = list(steps.values())
        return [at(tables[found].variable, timed[1]) for found in matching(timed[0], list(steps))]

    def refuse_timeless(self, name: str, typed: str) -> None:
        start = self._template.start
        if matching(name, list(self._template.steps)):
            raise ProbError(
                f"{typed} names no time, as time starts at {start}" if start else f"{typed} names no time",
                f"write {name}[{start}], or {name}[{start}..] = […]; `show {name}` gives its table",
            )


class _TemplateNames(Names):
    def __init__(self, template: TemporalModel) -> None:
        super().__init__((), template.network.names)
        self._template = template

    def refuse_timeless(self, name: str, typed: str) -> None:
        start = self._template.start
        if matching(name, list(self._template.steps)):
            raise ProbError(
                f"{typed} names no table",
                f"a table is for the first time, {name}[{start}], or for {name}[t] given [t] and [t-1]",
            )
