"""A Bayesian network: a table for each variable. It never changes; an edit makes a new one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from probtui.core.base.errors import ProbError
from probtui.core.base.graph import path_back, reach, reversed_graph, topological_order
from probtui.core.base.persistent import extended
from probtui.core.probability.cpd import CPD
from probtui.core.probability.names import Names, state_of
from probtui.core.probability.variable import Variable


class BayesNet:
    def __init__(self, tables: Iterable[CPD] = ()) -> None:
        self.tables: Mapping[str, CPD] = {table.name: table for table in tables}

    @staticmethod
    def of_blanks(variables: Iterable[Variable]) -> "BayesNet":
        """The variables with no arrows and no numbers, so that every world is possible."""
        return BayesNet(map(CPD, variables))

    def __len__(self) -> int:
        return len(self.tables)

    def __iter__(self) -> Iterator[CPD]:
        return iter(self.tables.values())

    def __contains__(self, name: str) -> bool:
        return name in self.tables

    def __getitem__(self, name: str) -> CPD:
        return self.tables[name]

    def __repr__(self) -> str:
        return f"<Network of {len(self)} variables>"

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """In the order of declaration."""
        return tuple(table.variable for table in self)

    @property
    def discrete(self) -> tuple[Variable, ...]:
        """The variables, apart from measurements."""
        return tuple(table.variable for table in self if not table.is_measurement)

    @cached_property
    def names(self) -> Names:
        return Names(self.variables)

    @cached_property
    def graph(self) -> dict[str, tuple[str, ...]]:
        return {table.name: table.scope[:-1] for table in self}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        return reversed_graph(self.graph)

    @cached_property
    def position(self) -> dict[str, int]:
        """Each variable's place in an order that puts parents first."""
        return {name: place for place, name in enumerate(topological_order(self.graph))}

    @cached_property
    def _parenting(self) -> Mapping[str, None]:
        """At least the variables that have a child."""
        return dict.fromkeys(parent for table in self for parent in table.scope[:-1])

    @cached_property
    def compiled(self) -> Callable[[Mapping[Variable, int]], Sequence[float]]:
        """From observations to all the posteriors end to end, in floating point."""
        from probtui.core.inference.posteriors import Compiled

        return Compiled(self)

    def parents(self, name: str) -> tuple[str, ...]:
        return self.tables[name].scope[:-1]

    def children_of(self, name: str) -> Sequence[str]:
        """As `children[name]`, but for a leaf without building the index."""
        return self.children[name] if name in self._parenting else ()

    def neighbours(self, name: str) -> list[str]:
        return [*self.parents(name), *self.children[name]]

    def ancestral(self, names: Iterable[str]) -> list[CPD]:
        """The tables of these variables and their ancestors, parents first. All other tables sum to 1."""
        return [self[name] for name in sorted(reach(names, self.parents), key=self.position.__getitem__)]

    def variable(self, name: str) -> Variable:
        return self.names.variable(name)

    def with_table(self, table: CPD) -> "BayesNet":
        """This network with one table added or replaced. Its parents must be here already."""
        old = self.tables.get(table.name)
        if not old or old.scope != table.scope:
            self._refuse_cycle(table)
        network = BayesNet()
        network.tables = extended(self.tables, {table.name: table})
        # Handing on the indexes keeps a model of thousands of lines from rebuilding them for each.
        if not old or old.variable == table.variable:
            network.names = self.names if old else Names([table.variable], self.names)
        network._parenting = extended(self._parenting, dict.fromkeys(table.scope[:-1]))
        return network

    def _refuse_cycle(self, table: CPD) -> None:
        parents = table.scope[:-1]
        if table.name in parents or table.name in self._parenting:
            ancestors = reach(parents, self.parents)
            if table.name in ancestors:
                cycle = " → ".join([*path_back(ancestors, table.name), table.name])
                raise ProbError(f"that would make a cycle: {cycle}", "no variable can be its own ancestor")

    def posteriors(self, evidence: Mapping[str, str] | None = None) -> dict[str, dict[str, float]]:
        """Every variable's posterior in floating point, as `result[variable][state]`."""
        observed = {}
        for name, state in (evidence or {}).items():
            variable = self.tables[name].variable if name in self.tables else self.variable(name)
            observed[variable] = (
                variable.states.index(state) if state in variable.states else state_of(variable, str(state))
            )
        values = iter(self.compiled(observed))
        return {name: dict(zip(states, values)) for name, states in self.variables}
