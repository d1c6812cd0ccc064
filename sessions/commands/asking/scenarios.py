"""`scenario`: naming the standing evidence and interventions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, printable, spelled
from probtui.core.document.answers import Message, said
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.inference.grounding import require_possible
from probtui.core.models.model import Model
from probtui.core.probability.names import choose, matching
from probtui.core.probability.standing import Standing
from probtui.sessions.commands.command import Outcome, Request
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State

UNNAMED = "(now)"  # the column for standing evidence that no scenario names
HOW_TO_NAME = "`scenario NAME` names the standing evidence"
_MOST_LISTED = 30  # conditions; of more, a series is named by its times
_NAME_STOPS = (",", "=", ":=", "|", "(")


class Scenario(NamedTuple):
    name: Node

    @staticmethod
    def parse(parser: Parser) -> Request:
        if parser.at_end:
            return ListScenarios()
        if parser.accept("use", "restore"):
            return UseScenario.parse(parser)
        if parser.accept("drop", "delete", "forget", "remove"):
            return DropScenarios.parse(parser)
        name = _name(parser)
        if not parser.at_end:
            raise parser.unexpected("the end of the line", "`observe` or `do` first, and then give that one name")
        if not name.text.strip() or name.text == UNNAMED or printable(name.text) != name.text:
            raise name.error("that cannot name a scenario", "use a word or two, such as `scenario late`")
        return Scenario(name)

    def run(self, context: CommandContext) -> Outcome:
        context.required_model()
        state = context.state
        scenarios = state.notebook.scenarios
        same = matching(self.name.text, list(scenarios))
        name = list(scenarios)[same[0]] if same else self.name.text
        limits.SCENARIOS.check(len({*scenarios, name}), "`scenario drop NAME` makes room")
        notes = [f"Scenario {name}: {conditions_text(state.evidence)}."]
        if same and not _are_alike(scenarios[name], state.evidence):
            old = conditions_text(scenarios[name])
            notes.append(f"It was {old}. To go back to that, `undo` and `scenario use {spelled(name)}`.")
        return Outcome(said(*notes), _with_scenarios(state, {**scenarios, name: state.evidence}))


class ListScenarios(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "ListScenarios":
        return ListScenarios()

    def run(self, context: CommandContext) -> Outcome:
        state = context.state
        scenarios = state.notebook.scenarios
        if not scenarios:
            return Outcome(said(f"There are no scenarios. {HOW_TO_NAME}."))
        rows: list[list[Cell]] = []
        for name, standing in scenarios.items():
            remark = "standing now" if _are_alike(standing, state.evidence) else ""
            rows.append([Marked(name, "heading"), conditions_text(standing), Marked(remark, "note")])
        note = (
            "`compare` shows them side by side; `scenario use NAME` goes back to one, and `scenario drop NAME` ends it."
        )
        fields = {"scenarios": {name: conditions_text(standing) for name, standing in scenarios.items()}}
        return Outcome(Message(title="scenarios", figures=[Grid((), rows)], notes=[note], fields=fields))


class UseScenario(NamedTuple):
    name: Node

    @staticmethod
    def parse(parser: Parser) -> "UseScenario":
        return UseScenario(_name(parser))

    def run(self, context: CommandContext) -> Outcome:
        state = context.state
        name = _known(state, self.name)
        standing = state.notebook.scenarios[name]
        with self.name.blamed():
            require_known(state.model, standing)
            if standing:
                require_possible(state.model, standing)
        notes = [f"Back in {name}: {conditions_text(standing)}."]
        if state.evidence and not is_named(state):
            notes.append(f"That replaces {conditions_text(state.evidence)}; `undo` brings it back.")
        return Outcome(said(*notes), state._replace(evidence=standing))


class DropScenarios(NamedTuple):
    names: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "DropScenarios":
        return DropScenarios(parser.separated(lambda: _name(parser)))

    def run(self, context: CommandContext) -> Outcome:
        state = context.state
        dropped = dict.fromkeys(_known(state, node) for node in self.names)
        kept = {name: standing for name, standing in state.notebook.scenarios.items() if name not in dropped}
        return Outcome(said(f"Dropped {listed(dropped)}. The standing evidence stays."), _with_scenarios(state, kept))


def _name(parser: Parser) -> Node:
    return parser.label("a scenario's name", _NAME_STOPS)


def _known(state: State, node: Node) -> str:
    names = list(state.notebook.scenarios)
    if not names:
        raise node.error("there are no scenarios", HOW_TO_NAME)
    with node.blamed():
        return names[choose(node.text, names, "scenario")]


def _with_scenarios(state: State, scenarios: Mapping[str, Standing]) -> State:
    return state.with_notebook(state.notebook._replace(scenarios=scenarios))


def conditions_text(standing: Standing) -> str:
    texts = list(map(str, standing)) if len(standing) <= _MOST_LISTED else standing.summary()
    return listed(texts, most=_MOST_LISTED) or "no evidence"


def _are_alike(first: Standing, second: Standing) -> bool:
    """In whatever order their conditions came."""
    return first is second or (len(first) == len(second) and set(first) == set(second))


def is_named(state: State) -> bool:
    return any(_are_alike(standing, state.evidence) for standing in state.notebook.scenarios.values())


def require_known(model: Model, standing: Standing) -> None:
    for variable in standing.horizon():
        if not model.names.includes(variable):
            raise ProbError(f"{variable.name} has changed since the scenario was named", "name it again, or drop it")
