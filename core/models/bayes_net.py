"""A Bayesian network: a conditional table for each variable (Russell & Norvig, chapter 13)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from probtui.core.base.errors import ProbError
from probtui.core.base.graph import Graph, path_back, reach, reversed_graph, topological_order
from probtui.core.base.persistent import extended
from probtui.core.models.model import Factorised, Model
from probtui.core.probability.cpd import CPD, Fixed
from probtui.core.probability.draws import CountTable, DrawTable, hands_of
from probtui.core.probability.names import Names
from probtui.core.probability.potential import Potential
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import Variable


class NetworkModel(Model):
    """A model that stands on a Bayesian network, as a family or a learned model does."""

    network: "BayesNet"  # the tables as they are typed, shown and written
    is_edited = False  # whether they are no longer those that the model was made with

    @property
    def variables(self) -> Sequence[Variable]:
        return self.network.variables

    @property
    def graph(self) -> Graph:
        return self.network.graph

    @property
    def names(self) -> Names:
        return self.network.names

    @property
    def drawn(self) -> "BayesNet":
        """The graph that the pictures of a working show."""
        return self.network

    def network_for(self, variables: Iterable[Variable]) -> "BayesNet":
        """An ordinary network with at least these variables."""
        network = self.network
        for variable in variables:
            if isinstance(variable, Tally) and variable.name not in network:
                network = network.with_table(CountTable.of(variable))
        return network

    def shown_for(self, variables: Iterable[Variable]) -> "BayesNet":
        """What the panes and listings show."""
        return self.network_for(variables)

    def factorised(self, variables: Iterable[Variable]) -> Factorised:
        return self.network_for(variables)

    def admit(self, table: CPD) -> None:
        """Before an edit: refuse a table that this kind of model cannot hold."""

    def with_network(self, network: "BayesNet") -> "NetworkModel":
        """After an edit of the tables."""
        edited = copy(self)
        edited.network, edited.is_edited = network, True
        return edited


class BayesNet(NetworkModel, Factorised):
    kind = "a Bayesian network"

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
        return f"<BayesNet of {len(self)} variables>"

    # The graph

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(table.variable for table in self)

    @cached_property
    def names(self) -> Names:
        names = Names(self.variables)
        names.hands = hands_of(self)
        return names

    @cached_property
    def has_continuous(self) -> bool:
        """As `names.has_continuous`, but without building the index."""
        return any(variable.is_continuous for variable in self.variables)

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

    @property
    def arrow_count(self) -> int:
        return sum(len(table.parents) for table in self)

    @property
    def has_only_chance_nodes(self) -> bool:
        """As opposed to decisions, utilities or potentials."""
        return all(table.role == "chance" for table in self)

    def parents(self, name: str) -> tuple[str, ...]:
        return self.tables[name].scope[:-1]

    def children_of(self, name: str) -> Sequence[str]:
        """As `children[name]`, but for a leaf without building the index."""
        return self.children[name] if name in self._parenting else ()

    def neighbours(self, name: str) -> list[str]:
        return [*self.parents(name), *self.children[name]]

    def variable(self, name: str) -> Variable:
        return self.names.variable(name)

    # As factors

    def ancestral(self, names: Iterable[str]) -> list[CPD]:
        """The tables of these variables and their ancestors, parents first. All other tables sum to 1."""
        return [self[name] for name in sorted(reach(names, self.parents), key=self.position.__getitem__)]

    def factors(self, variables: Iterable[Variable]) -> list[CPD]:
        return self.ancestral(variable.name for variable in variables)

    def with_factor(self, factor: Potential) -> "BayesNet":
        if not isinstance(factor, CPD):
            raise ProbError(f"{factor.name} is no conditional table, so a Bayesian network cannot hold it")
        return self.with_table(factor)

    def intervened(self, variable: Variable, state: int) -> "BayesNet":
        """The mutilated network (Koller & Friedman, chapter 21): the arrows into the variable are cut."""
        network = self.with_table(Fixed(variable, state))
        network.fixed = {**self.fixed, variable: state}
        if isinstance(self.tables.get(variable.name), DrawTable):  # a draw that is set is still one of its hand
            network.names = self.names
        return network

    # Editing

    @property
    def network(self) -> "BayesNet":  # type: ignore[override]
        return self

    def with_network(self, network: "BayesNet") -> "BayesNet":
        return network

    def with_table(self, table: CPD) -> "BayesNet":
        """This network with one table added or replaced. Its parents must be here already."""
        old = self.tables.get(table.name)
        if not old or old.scope != table.scope:
            self._refuse_cycle(table)
        network = BayesNet()
        network.tables = extended(self.tables, {table.name: table})
        network.fixed = self.fixed
        # Handing on the indexes keeps a model of thousands of lines from rebuilding them for each.
        changes_a_hand = isinstance(table, DrawTable) or isinstance(old, DrawTable)
        if not old and not changes_a_hand:
            network.names = Names([table.variable], self.names)
        elif old and old.variable == table.variable and not changes_a_hand:
            network.names = self.names
        network._parenting = extended(self._parenting, dict.fromkeys(table.scope[:-1]))
        return network

    def replacing(self, tables: Mapping[str, CPD]) -> "BayesNet":
        """With these tables in the places of those so named, all at once. They must make no cycle."""
        return BayesNet(tables.get(table.name, table) for table in self)

    def without_leaf(self, name: str) -> "BayesNet":
        """No other variable's distribution changes."""
        network = BayesNet(table for table in self if table.name != name)
        network.fixed = self.fixed
        return network

    def _refuse_cycle(self, table: CPD) -> None:
        parents = table.scope[:-1]
        if table.name not in parents and table.name not in self._parenting:
            return
        ancestors = reach(parents, self.parents)
        if table.name in ancestors:
            cycle = " → ".join([*path_back(ancestors, table.name), table.name])
            raise ProbError(f"that would make a cycle: {cycle}", "no variable can be its own ancestor")


def needs_arrows(model: Model) -> ProbError:
    hint = None if model.is_directed else "it has no arrows; queries, `posterior`, `mpe` and `using gibbs` need none"
    return ProbError(f"that needs a Bayesian network, and this is {model.kind}", hint)


def as_network(model: Model) -> BayesNet:
    """The model itself, for work that needs arrows and conditional tables."""
    if not isinstance(model, BayesNet):
        raise needs_arrows(model)
    return model


def network_of(model: Model, variables: Iterable[Variable] = ()) -> BayesNet:
    """For work that reads the arrows or the tables that a model stands on, with at least these variables."""
    if not isinstance(model, NetworkModel):
        raise needs_arrows(model)
    return model.network_for(variables)


def drawn_network(model: Model) -> BayesNet:
    return model.drawn if isinstance(model, NetworkModel) else BayesNet.of_blanks(model.variables)


def shown_network(model: Model, variables: Iterable[Variable] = ()) -> BayesNet:
    """What the panes and listings show of any model: its network, or else its variables alone. Not to reason on."""
    return model.shown_for(variables) if isinstance(model, NetworkModel) else BayesNet.of_blanks(model.variables)
