"""`loss` and `decide`: the action whose expected loss is least."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import printable
from probtui.core.decisions.expected_loss import decide, refuse_chance_action
from probtui.core.derivation.expected_loss import decision_answer
from probtui.core.document.answers import said
from probtui.core.probability.stale import up_to_date
from probtui.sessions.commands.asking.factoring import typed_factor
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Loss(NamedTuple):
    action: Node
    variables: Sequence[Node]
    numbers: Node

    @staticmethod
    def parse(parser: Parser) -> "Loss":
        action = parser.label("an action's name", ("|", "given", "="))
        variables: list[Node] = []
        if parser.accept("|", "given"):
            variables = parser.separated(lambda: parser.label("a variable", (",", "=")))
        parser.expect("=")
        return Loss(action, variables, parser.arithmetic())

    def run(self, context: CommandContext) -> Outcome:
        state, action = context.state, printable(self.action.text)
        loss = typed_factor(context, context.resolver.variables(self.variables), self.numbers)
        with self.action.blamed():
            refuse_chance_action(state.model, action, loss)
        notebook = state.notebook._replace(losses={**state.notebook.losses, action: loss})
        return Outcome(said(f"Set the loss of {action}. `decide` compares the actions."), state.with_notebook(notebook))


class Decide(NamedTuple):
    evidence: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Decide":
        return Decide(parser.evidence())

    def run(self, context: CommandContext) -> Outcome:
        given, model = context.given(self.evidence), context.required_model()
        model.factorised(given.horizon())  # facts refuse, since no loss would help them
        typed = context.state.notebook.losses
        if not typed:
            raise ProbError("no action has a loss yet", "give each one, as in `loss treat | Disease = <1, 5>`")
        losses = {action: up_to_date(loss, model.names, f"the loss of {action}") for action, loss in typed.items()}
        decision = decide(model, losses, given, context.mode)
        return Outcome(decision_answer(given.titled("decide"), decision, context.mode))
