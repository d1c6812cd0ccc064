"""The Python interface: a thin layer over the same calls that a typed line makes."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Self

from probtui import cases, values
from probtui.core.base.errors import ProbError
from probtui.core.base.files import suffix
from probtui.core.base.number_types import MODES, Mode
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, listed, quoted
from probtui.core.decisions.diagram import InfluenceDiagram, with_decisions
from probtui.core.document.pictures import network_drawing
from probtui.core.formats import networks
from probtui.core.methods.registry import find_method
from probtui.core.models.bayes_net import BayesNet, shown_network
from probtui.core.models.markov_net import MarkovNet, PotentialNode, as_markov
from probtui.core.models.model import Model
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.variable import BOOLEAN, Variable
from probtui.questions import Given, Question, Targets, findings, listed_targets, observation
from probtui.results import Result
from probtui.sessions import session
from probtui.sessions.commands import refining
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.registry import find_command
from probtui.sessions.export.svg import drawing_svg
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.utility_formulas import formula_node
from probtui.sessions.state import State
from probtui.values import Probabilities, Probability, StateName

_MOST_DRAWN = 100  # variables; the picture of a larger network could not be read


class Network:
    """A Bayesian or Markov network, or an influence diagram. It holds no evidence: each question brings its own.

    Names match without regard to case, where that is unambiguous. Bad input raises `ProbError`.
    """

    def __init__(self, model: Model | None = None) -> None:
        if not isinstance(model, Model | None):
            raise ProbError("a Network starts empty", "build it with add(name, states, parents, rows), or use load")
        self._model = BayesNet() if model is None else model
        self.findings: dict[str, str | frozenset[str]] = {}  # the observations saved with it, to pass as `given`

    @property
    def _shown(self) -> BayesNet:
        return shown_network(self._model)

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """Each variable's states, in order."""
        return dict(table.variable for table in self._shown if table.role != "utility")

    @property
    def parents(self) -> dict[str, tuple[str, ...]]:
        """Each variable's parents, in the order of its table."""
        return dict(self._shown.graph)

    @property
    def edges(self) -> list[tuple[str, str]]:
        """Each arrow as (parent, child), or each undirected edge once."""
        if isinstance(self._model, MarkovNet):
            return list(self._model.edges)
        return [(parent, name) for name, parents in self.parents.items() for parent in parents]

    def __len__(self) -> int:
        return len(self._shown)

    def __repr__(self) -> str:
        return f"<Network of {counted(len(self), 'variable')}>"

    def _repr_svg_(self) -> str | None:
        if not 0 < len(self) <= _MOST_DRAWN:
            return None
        graph = self._model.skeleton if isinstance(self._model, MarkovNet) else self._shown
        return drawing_svg(network_drawing(graph, (), {}, list(graph.tables)))

    def add(
        self,
        name: str,
        states: Iterable[StateName] = BOOLEAN,
        parents: Iterable[str] | None = None,
        rows: Probability
        | Probabilities
        | Iterable[Probabilities]
        | Mapping[StateName | tuple[StateName, ...], object]
        | None = None,
    ) -> Self:
        """Add a variable whose parents are here already, and return the network.

        `rows` has a row of chances for each state of the parents, with the last parent varying fastest, or maps those
        states to their rows. A true/false variable's row may be just its chance of being true. Numbers are read
        exactly, so 0.7 is 7/10.
        """
        family = self._parents_of_new(name, parents)
        return self._adding(values.table(values.new_variable(name, states), family, rows))

    def add_decision(
        self, name: str, options: Iterable[StateName] = BOOLEAN, knowing: Iterable[str] | None = None
    ) -> Self:
        """Add a choice, which is made `knowing` these variables and all that earlier decisions knew."""
        family = self._parents_of_new(name, knowing)
        return self._adding(Decision(values.new_variable(name, options), family))

    def add_utility(
        self, name: str, parents: Iterable[str] | None = None, payoffs: object = None, *, formula: str | None = None
    ) -> Self:
        """Add payoffs, in the order of a table's rows or mapped from the parents' states; -inf forbids a case.

        A `formula`, such as "sqrt(Money) - 2 * (Ticket=buy)", takes the place of both. Utilities add.
        """
        family = self._parents_of_new(name, parents)
        if formula is None:
            return self._adding(values.filled(Utility(str(name), family), payoffs))
        if family or payoffs is not None:
            raise ProbError("a formula takes the place of the parents and the payoffs", "give one or the other")
        resolver = Resolver(self._model.names)
        return self._adding(formula_node(Utility(str(name), ()), parsed_event(formula), formula, resolver))

    def add_potential(self, name: str, variables: Iterable[str], numbers: object) -> Self:
        """Add a factor, which makes this a Markov network. Its variables are here already, and have no rows.

        The numbers are in the order of a table's rows, or mapped from the variables' states.
        """
        scope = self._parents_of_new(name, variables)
        potential = values.filled(PotentialNode(str(name), scope), numbers)
        self._model = as_markov(self._model)
        return self._adding(potential)

    def _adding(self, table: CPD) -> Self:
        table.variable.checked()
        if isinstance(self._model, MarkovNet):
            self._model.admit(table)
            self._model = MarkovNet(self._model.network.with_table(table))
            return self
        self._model = with_decisions(self._shown.with_table(table))
        return self

    def _parents_of_new(self, name: str, parents: Iterable[str] | None) -> list[Variable]:
        if not isinstance(self._model, BayesNet | InfluenceDiagram | MarkovNet):
            kind = self._model.kind
            raise ProbError(f"a variable can be added to a Bayesian network, and this is {kind}", "use a Session")
        model = self._model
        if name in model.network:
            raise ProbError(f"the network has a variable called {name} already")
        family, parents = [], () if parents is None else parents
        for parent in [parents] if isinstance(parents, str) else values.in_order(parents, f"the parents of {name}"):
            if not isinstance(parent, str):
                raise ProbError(f"{parent!r} is no name of a parent", "for a variable with no parents, write rows=[…]")
            family.append(model.names.variable(parent))
        if len(set(family)) < len(family):
            raise ProbError(f"{name} has the same parent twice")
        return family

    def copy(self) -> "Network":
        """The same network, to add to without changing this one."""
        other = Network(self._model)
        other.findings = dict(self.findings)
        return other

    def query(
        self,
        variables: Targets,
        given: Given | None = None,
        *,
        do: Mapping[str, StateName] | None = None,
        likelihood: Mapping[str, Probabilities] | None = None,
        jeffrey: Mapping[str, Probability | Probabilities] | None = None,
        using: str | None = None,
        samples: str | PathLike[str] | None = None,
        arithmetic: Mode = "auto",
        **options: int | Iterable[Probability] | Iterable[str],
    ) -> Result:
        """P(variables | given, do(…)), as a mapping of `Fraction`s with its `steps`.

        `variables` is a name, a list of names, or `{name: state}` for the probability of one event. `given` maps names
        to a state, a set of states, or the value of a continuous feature. `likelihood` (Pearl's) and `jeffrey` are soft
        evidence, with a number for each state. `using` names a method, whose own `options` include `n` and `seed`.
        A sampling method takes its `samples` from a file, if one is named.
        """
        conditions = [values.by_name(each) for each in (given, do, likelihood, jeffrey)]
        method = find_method(str(using)) if using else None
        if arithmetic not in MODES:
            raise ProbError(f"no arithmetic is called {arithmetic}", f"choose from {listed(MODES, 'or')}")
        request = Question(listed_targets(variables), conditions, arithmetic, method, options, samples)
        if not self._model.names.has_open:
            return Result(request.answer(self._model, request.query(self._model)))
        scratch = Session()
        scratch.state = State(self._model)
        return Result(refining.Refining(request, "query").run(CommandContext(scratch)).answer)

    def posteriors(self, evidence: Given | None = None) -> dict[str, dict[str, float]]:
        """Every variable's posterior in floating point, as `result[variable][state]`. This is the fast way."""
        return cases.posteriors(self._model, values.by_name(evidence))

    def batch(self, evidence: cases.Cases) -> dict[str, Array]:
        """For each variable, its posteriors in many cases: an array with a row for each case, and a column a state.

        `evidence` maps names to columns of states, as a DataFrame does. None or NaN leaves a variable unobserved.
        """
        return cases.batch(self._model, evidence)

    def partition(self, given: Given | None = None) -> Result:
        """Z, summed over the worlds that agree with what is given, as the result's `value`."""
        return self._run(f"partition{self._after_bar(given)}")

    def expected_utility(self, decision: str | Mapping[str, StateName], given: Given | None = None) -> Result:
        """EU: of each option of a decision, or of `{decision: option}`. Later decisions are made at their best."""
        asked = self._conditions(decision) if isinstance(decision, Mapping) else quoted(str(decision))
        return self._run(f"EU({asked}{self._after_bar(given)})")

    def meu(self, given: Given | None = None) -> Result:
        """The expected utility of the best policy, as the result's `value`."""
        return self._run(f"MEU({self._conditions(given)})")

    def vpi(self, variables: str | Iterable[str], given: Given | None = None) -> Result:
        """The gain in MEU from knowing these variables before the first decision, as the result's `value`."""
        names = [variables] if isinstance(variables, str) else values.in_order(variables, "the variables")
        return self._run(f"VPI({', '.join(quoted(str(name)) for name in names)}{self._after_bar(given)})")

    def policy(self, decision: str, given: Given | None = None) -> Result:
        """Its keys are each case that the choice depends on, and then the best option; its values are their EUs."""
        return self._run(f"policy {quoted(str(decision))}{self._after_bar(given)}")

    def _conditions(self, given: Given | None) -> str:
        known = {name: value for name, value in values.by_name(given).items() if not values.is_missing(value)}
        return ", ".join(str(observation(self._model, name, value)) for name, value in known.items())

    def _after_bar(self, given: Given | None) -> str:
        conditions = self._conditions(given)
        return f" | {conditions}" if conditions else ""

    def ask(self, line: str) -> Result:
        """Any question in the language, such as `mpe | delayed` or `Rain ⊥ Appointment | Train`."""
        if not find_command(Parser(line)).in_files:
            raise ProbError(f"`{line.strip()}` needs a Session", "`write` saves a network")
        return self._run(line)

    def write(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the network in the format that the suffix names: .prob, .bif, .xml, .net, .xdsl, .uai, .dot or .mmd."""
        self._run(f"write {quoted(fspath(path))} {'overwrite' if overwrite else ''}")

    def _run(self, line: str) -> Result:
        scratch = Session()
        scratch.state = state = State(self._model)
        result = scratch.run(line)
        result.raise_if_failed()
        if scratch.state is not state:
            raise ProbError(f"`{line.strip()}` is no question, and would be forgotten", "run it in a Session")
        return result


class Session(session.Session):
    """Lines of the language, one after another, as in the REPL."""

    def run(self, line: str) -> Result:
        """Run one line. A bad line raises nothing and changes nothing: its result holds the `error`."""
        return Result(**vars(super().run(line)))

    def load(self, source: str | PathLike[str]) -> Result:
        """Load a bundled example or a file."""
        return self.run(session.load_line(source))

    @property
    def network(self) -> Network:
        """The model as it is now. The standing observations of single variables are its `findings`."""
        network = Network(self.state.model)
        network.findings = findings(self.state.evidence)
        return network


def load(source: str | PathLike[str]) -> Network:
    """The network in a file or a bundled example. Raises `ProbError` if it cannot be read."""
    path = Path(source)
    if suffix(path) in networks.READERS and path.is_file():
        contents = networks.read_network(path)
        if not contents.findings:  # then no session is needed, which would cost a small file half as much again
            return Network(contents.model)
    reader = Session()
    reader.load(source).raise_if_failed()
    if reader.state.evidence and path.is_file():
        saved = listed(reader.state.evidence.summary())
        warnings.warn(
            f"{path.name} has evidence ({saved}), which a Network does not apply. Its `findings` has the "
            "observed states alone, and Session().load applies it all.",
            stacklevel=2,
        )
    return reader.network
