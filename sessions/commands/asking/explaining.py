"""`mpe` and `map`: the most probable explanations."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.derivation.maximising import best_assignment
from probtui.core.probability.conditional import written
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Mpe(NamedTuple):
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Mpe":
        return Mpe(parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        given = context.given(self.evidence)
        return Outcome(best_assignment(context.required_model(), "mpe", None, given, context.mode))


class Map(NamedTuple):
    variables: Sequence[Node]
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Map":
        return Map(parser.events(), parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        variables = context.resolver.variables(self.variables)
        given = context.given(self.evidence, about=variables)
        name = f"map {written(variables)}"
        return Outcome(best_assignment(context.state.model, name, variables, given, context.mode))
