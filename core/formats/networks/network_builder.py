"""A network while it is being read: every format's checks, and errors that name the line."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.graph import find_cycle
from probtui.core.base.numbers import is_numeral, read_number
from probtui.core.base.words import counted, listed, printable
from probtui.core.formats.networks.network_file import Findings, NetworkFile
from probtui.core.formats.networks.node_kinds import STAND_IN_STATES, NodeKind
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cpd import CPD, function_table
from probtui.core.probability.events import Is
from probtui.core.probability.evidence import Likelihood, Measurement
from probtui.core.probability.names import state_of
from probtui.core.probability.variable import Variable

_FAULTS_NAMED = 10  # more would not fit in one message
QUOTED_CHARACTERS = 40  # of a file's text, in a message


class NetworkBuilder:
    """A reader sets `place` as it goes. Within `with`, any error gets the file and the line of that place.

    Variables are looked up by their identifiers in the file, which may differ from their names in the network.
    """

    def __init__(self, path: Path, line_at: Callable[[int], int]) -> None:
        self.path = path
        self.place = 0
        self.variables: dict[str, Variable] = {}
        self.as_written: dict[str, Variable] = {}  # the same variables, in the file's own spelling
        self.tables: dict[str, CPD] = {}
        self._line_at = line_at
        self._declared_at: dict[str, int] = {}
        self._kinds: dict[str, NodeKind] = {}  # of the nodes that are not chance nodes
        self._faults: list[tuple[int, ProbError]] = []
        self._findings: dict[str, Is] = {}
        self._likelihoods: list[Likelihood] = []
        self._measurements: dict[str, Measurement] = {}
        self._notes: dict[str, list[str]] = {}

    @staticmethod
    def of_text(path: Path, text: str) -> "NetworkBuilder":
        """A draft whose places are offsets in the text."""
        return NetworkBuilder(path, lambda offset: text.count("\n", 0, offset) + 1)

    @staticmethod
    def of_lines(path: Path) -> "NetworkBuilder":
        """A draft whose places are line numbers."""
        return NetworkBuilder(path, lambda line: max(line, 1))

    def __enter__(self) -> "NetworkBuilder":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, ProbError):
            faults = self._faults or [(self.place, error)]
            message = "; ".join(f"line {self._line_at(place)}: {fault.message}" for place, fault in faults)
            first = faults[0][1]
            raise ProbError(f"{self.path.name}, {message}", first.hint) from None

    def postpone(self, error: ProbError) -> None:
        """Note a fault and read on, so that one message can name several."""
        self._faults.append((self.place, error))
        if len(self._faults) == _FAULTS_NAMED:
            raise error

    def note(self, sentence: str, subject: str) -> None:
        """Tell the user something. All the subjects of one sentence are listed together, in place of its `{}`."""
        self._notes.setdefault(sentence, []).append(printable(subject))

    def declare(
        self, identifier: str, states: Sequence[str], labelled: Variable | None = None, kind: NodeKind = "chance"
    ) -> Variable:
        """A new variable. `labelled` has its true name and states, if the file keeps those apart."""
        written = Variable(identifier, tuple(states))
        variable = labelled or written
        if kind in STAND_IN_STATES:
            if len(states) > 1:  # aGrUM gives a utility one, which means nothing
                raise ProbError(f"{identifier} is a {kind} node, and so cannot have states")
            written = Variable(identifier, STAND_IN_STATES[kind])
            variable = Variable(variable.name, STAND_IN_STATES[kind])
        if not (variable.name + "".join(variable.states)).isprintable():
            variable = Variable(printable(variable.name), tuple(map(printable, variable.states)))
        if identifier in self.variables or variable.name in self._declared_at:
            raise ProbError(f"{variable.name} is declared twice")
        self.variables[identifier] = variable.checked()
        self.as_written[identifier] = written if written == variable else written.checked()
        self._declared_at[variable.name] = self.place
        if kind != "chance":
            self._kinds[identifier] = kind
        return variable

    @property
    def is_diagram(self) -> bool:
        return any(kind in ("decision", "utility") for kind in self._kinds.values())

    def kind(self, identifier: str) -> NodeKind:
        self.variable(identifier)
        return self._kinds.get(identifier, "chance")

    def variable(self, identifier: str) -> Variable:
        if identifier not in self.variables:
            raise ProbError(f"no variable is called {identifier}", did_you_mean(identifier, self.variables))
        return self.variables[identifier]

    def state(self, identifier: str, word: str) -> int:
        """The position of the state that the file spells this way."""
        if self.kind(identifier) in STAND_IN_STATES:
            raise ProbError(f"{identifier} is a {self.kind(identifier)} node, and has no state {excerpt(word)}")
        return state_of(self.as_written[identifier], word)

    def family(self, child: str, parents: Sequence[str]) -> list[Variable]:
        """The parents and then the child, checked for a new table."""
        variable = self.variable(child)
        family = [*map(self.variable, parents), variable]
        if variable.name in self.tables:
            raise ProbError(f"{child} has two tables", "keep one of them")
        if len({child, *parents}) < len(family):
            raise ProbError(f"the table of {child} names a variable twice")
        if self._kinds:
            self._check_parents(child, parents)
        if self._kinds.get(child) != "decision":  # which has no cells
            limits.TABLE_CELLS.check(math.prod([len(member.states) for member in family]))
        return family

    def _check_parents(self, child: str, parents: Sequence[str]) -> None:
        for parent in parents:
            if self.kind(parent) == "utility":
                raise ProbError(f"{parent} is a utility, so {child} cannot depend on it")
            if self.kind(parent) == "continuous" and self.kind(child) != "continuous":
                raise ProbError(
                    f"{child} is a {self.kind(child)} node with the continuous parent {parent}, which cannot be read",
                    "only a continuous node may have one",
                )

    def add(self, table: CPD) -> None:
        self.tables[table.name] = table

    def add_function(self, family: Sequence[Variable], results: Sequence[int]) -> None:
        """A deterministic table, from the child's state in each row."""
        *parents, child = family
        shape = [parent.size for parent in parents]
        rows = math.prod(shape)
        if len(results) != rows:
            raise ProbError(f"{child.name} needs {counted(rows, 'resulting state')}, but has {len(results):,}")
        self.add(function_table(child, parents, np.array(results).reshape(shape)))

    def observe(self, identifier: str, states: Iterable[int]) -> None:
        """A saved finding: the variable is in one of these states. All the findings on a variable must hold."""
        variable = self.variable(identifier)
        allowed = set(states)
        if identifier in self._findings:
            allowed.intersection_update(self._findings[identifier].states)
        if not allowed:
            raise ProbError(f"the findings saved for {variable.name} rule out all its states", "remove the wrong one")
        if self.kind(identifier) == "decision" and len(allowed) > 1:
            raise ProbError(f"{identifier} is a decision, so a finding on it must name one option")
        self._findings[identifier] = Is(variable, allowed)

    def weigh(self, identifier: str, ratios: Iterable[Fraction]) -> None:
        """A saved likelihood finding."""
        if self.kind(identifier) != "chance":
            raise ProbError(f"{identifier} is a {self.kind(identifier)} node, and cannot have a likelihood")
        self._likelihoods.append(Likelihood(self.variable(identifier), tuple(ratios)))

    def measure(self, identifier: str, numeral: str) -> None:
        """A saved value of a continuous variable."""
        if not is_numeral(numeral):
            raise ProbError(f"the value saved for {identifier} is {excerpt(numeral)}, which is not a number")
        measurement = Measurement(self.variable(identifier), read_number(numeral))
        if self._measurements.setdefault(identifier, measurement) != measurement:
            raise ProbError(f"two values are saved for {identifier}", "remove the wrong one")

    def finish(self) -> NetworkFile:
        if self._faults:
            raise self._faults[0][1]
        notes = [sentence.format(listed(dict.fromkeys(subjects))) for sentence, subjects in self._notes.items()]
        findings: Findings = (*self._findings.values(), *self._likelihoods, *self._measurements.values())
        network = self._network()
        if not self.is_diagram:
            return NetworkFile(network, findings, tuple(notes))
        from probtui.core.decisions.diagram import InfluenceDiagram  # noqa: PLC0415 - it loads the solver

        return NetworkFile(InfluenceDiagram(network), findings, tuple(notes))

    def _network(self) -> BayesNet:
        if not self.variables:
            raise ProbError("the file declares no variable")
        for name, place in self._declared_at.items():
            if name not in self.tables:
                self.place = place
                raise ProbError(f"{name} has no table")
        network = BayesNet(self.tables[name] for name in self._declared_at)
        if len(network.position) < len(network):
            cycle = find_cycle(network.graph)
            self.place = self._declared_at[cycle[0]]
            raise ProbError(f"the arrows make a cycle: {' → '.join(cycle)}", "no variable can be its own ancestor")
        return network


def unsupported(name: str, kind: str) -> ProbError:
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    what = f"an object-oriented {kind}" if kind in ("class", "instance") else f"{article} {kind} node"
    return ProbError(
        f"{name} is {what}, which cannot be read from this format", "leaving it out would change the model"
    )


def excerpt(text: str) -> str:
    """The start of some text from a file, to quote in a message."""
    return text.lstrip()[:QUOTED_CHARACTERS].partition("\n")[0].rstrip()
