"""`adjust X -> Y`: what to adjust for, so that seeing gives the effect of doing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from probtui.core.analysis.adjustment import Effect
from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed
from probtui.core.derivation.board import names_of
from probtui.core.derivation.structure.doors import adjustment_listing
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.models.joint import JointPart
from probtui.core.models.temporal import at_every_time
from probtui.core.probability.conditional import written
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.core.tutor.doors import door_faults
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.declaring import NAME_ENDS
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Adjust(NamedTuple):
    causes: Sequence[Node]
    outcomes: Sequence[Node]
    given: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Adjust":
        causes = _side(parser)
        if not parser.accept("->"):
            raise parser.unexpected("`->`", "name the cause and the outcome, as in adjust Drug -> Recover")
        outcomes = _side(parser)
        return Adjust(causes, outcomes, _side(parser) if parser.accept("|", "given") else [])

    def run(self, context: CommandContext) -> Outcome:
        model, hidden = context.required_model(), context.state.notebook.hidden
        if model.facts:
            raise ProbError("facts name no causes", "give the model as arrows")
        nodes = self._nodes_by_variable(context)
        causes, outcomes, given = (context.resolver.variables(part) for part in self)
        network = network_of(model, nodes)
        _refuse_joint_table(network, list(nodes))
        effect = Effect(network, names_of(causes), names_of(outcomes), hidden, names_of(given))
        for variable in given:
            if variable.name in effect.descendants:
                said = f"{variable.name} is an effect of {listed(effect.causes, 'or')}, and no back-door set holds one"
                raise nodes[variable].error(said)
        title = Query((), tuple(given)).titled(f"adjust {written(causes)} → {written(outcomes)}")
        standing = listed(context.state.evidence.summary())
        notes = [f"This is for the model's own arrows, without {standing}."] if standing else []
        answer = adjustment_listing(effect, title, notes)
        return Outcome(replace(answer, faults_of=partial(door_faults, effect, str(answer.fields["door"]))))

    def _nodes_by_variable(self, context: CommandContext) -> dict[Variable, Node]:
        nodes: dict[Variable, Node] = {}
        for node in (*self.causes, *self.outcomes, *self.given):
            variable = context.resolver.variable(node)
            if variable in nodes:
                raise node.error(f"{variable.name} is named twice", "causes, outcomes and conditions must differ")
            if variable.name in at_every_time(context.state.notebook.hidden, [variable.name]):
                hint = "`hidden` lists such variables, and `unhide` lets one be observed"
                raise node.error(f"{variable.name} is hidden, so no data can speak of it", hint)
            nodes[variable] = node
        return nodes


def _side(parser: Parser) -> list[Node]:
    """Names with commas between them, in braces or not."""
    is_set = parser.accept("{")
    names = parser.separated(lambda: parser.label("a variable's name", (*NAME_ENDS, "given")))
    if is_set:
        parser.expect("}")
    return names


def _refuse_joint_table(network: BayesNet, variables: Sequence[Variable]) -> None:
    for table in network.factors(variables):
        if isinstance(table, JointPart) and table.parents:
            raise ProbError(f"the joint table {table.source.name} names no causes", "give the model as arrows")
