"""What a request may use while it runs: the state, the meaning of its nodes, files and seeds."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.methods.method import new_seed
from probtui.core.models.bayes_net import BayesNet, NetworkModel, network_of
from probtui.core.models.model import Model
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.sessions import examples
from probtui.sessions.language.conditions import ConditionReader
from probtui.sessions.language.constants import whole
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.storage.history import History
from probtui.sessions.storage.inputs import Used

_Value = TypeVar("_Value", int, str)


class CommandContext:
    def __init__(self, session: History) -> None:
        self.session = session  # for the commands that save, undo or walk
        self.state = session.state
        self.used: list[Used] = []  # the files that the line has named for reading
        self.queries: list[Query] = []  # that the line has put, without the standing evidence
        self._seed: int | None = None
        self._defaults: dict[str, int | str] = {}

    def supposing(self, state: State) -> "CommandContext":
        """The same line in another state, such as one with a cell made a parameter."""
        other = CommandContext(self.session)
        other.state, other.used = state, self.used
        return other

    def start_over(self, state: State) -> None:
        """To run the line again, in another state. Its seed stays."""
        self.state = state
        self.used.clear()
        self.queries.clear()
        vars(self).pop("resolver", None)

    @property
    def mode(self) -> Mode:
        return self.state.settings.arithmetic

    def required_model(self) -> Model:
        """For a command that is pointless without one."""
        if not self.state.model.names:
            raise ProbError("there is no model yet", "start from an example: `load train`")
        return self.state.model

    @property
    def network(self) -> BayesNet:
        """For a command that reads arrows or tables. One in time is unrolled as far as the evidence goes."""
        return network_of(self.state.model, self.state.evidence.horizon())

    @cached_property
    def resolver(self) -> Resolver:
        model, parameters = self.state.model, self.state.notebook.parameters
        return Resolver(model.names, parameters=parameters, has_support=self._has_support)

    def _has_support(self, variable: Variable) -> bool:
        model = self.state.model
        if not isinstance(model, NetworkModel):
            return False
        template_name = variable.name.partition("[")[0] + "[t]"  # whose table serves every time
        return any(model.network[name].declares for name in (variable.name, template_name) if name in model.network)

    @property
    def conditions(self) -> ConditionReader:
        return ConditionReader(self.resolver)

    def query(self, node: Node) -> Query:
        """`P(… | …)` under the standing evidence, or `joint(…)` without it."""
        query = self.conditions.query(node)
        self.queries.append(query.as_propositions() if self.state.model.has_propositions else query)
        if node.kind == "joint":
            return query.as_propositions()
        query = query.under(self.state.evidence)
        return query.as_propositions() if self.state.model.has_propositions else query

    def given(self, nodes: Iterable[Node] = (), about: Iterable[Variable] = ()) -> Query:
        """A query with no targets: what follows the bar on the line, and the standing evidence."""
        query = self.conditions.given(nodes)
        self.queries.append(query._replace(targets=tuple(about)))  # what the line is about, for the panes
        return query.under(self.state.evidence)

    def evidence_query(self) -> Query:
        """For the probability of what is observed, under the interventions and the decisions that are given."""
        evidence = self.state.evidence
        given = Query(evidence=tuple(evidence.observed), interventions=evidence.interventions)
        return Query(tuple(evidence.observed), interventions=self.state.model.with_decisions_set(given).interventions)

    def path(self, node: Node) -> Path:
        """A typed path. Within a file, it is relative to that file."""
        if not node.text or "\0" in node.text:
            raise node.error("that is not a file's name")
        path = Path(node.text).expanduser() if node.text.startswith("~/") else Path(node.text)
        return self.session.reading[-1].parent / path if self.session.reading else path

    def source(self, node: Node, bundled_suffix: str = "", folders: bool = False) -> Path:
        """A file or folder to read, which the session will remember. The user's own outranks a bundled one."""
        path = self.path(node)
        actual = self.session.stand_ins.get(path.absolute(), path)
        example = examples.find(node.text, bundled_suffix) if bundled_suffix else None
        if example and not (actual.is_file() or (folders and actual.is_dir())):
            return example
        self.used.append(Used(node.span, path.absolute(), actual))
        return actual

    def seed(self, typed: Node | None) -> int:
        """The seed that was typed, or a new one."""
        if typed:
            return whole(typed, "the seed")
        if self._seed is None:
            self._seed = new_seed()
        return self._seed

    def default(self, option: str, usual: _Value, when_recorded: _Value) -> _Value:
        """For an option that was not typed, and is saved with the line. Older sessions lack it, and mean another."""
        value = when_recorded if self.session.is_recorded else usual
        self._defaults[option] = value
        return value

    @property
    def suffix(self) -> str:
        """What the line needs added so that it replays the same."""
        options = self._defaults if self._seed is None else {**self._defaults, "seed": self._seed}
        return "".join(f" {option}={value}" for option, value in options.items())
