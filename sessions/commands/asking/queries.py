"""A line that asks, such as `P(Rain | delayed)` or `E[Sum] / 2`; and `steps`, which shows its working."""

from dataclasses import replace
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.document import trees
from probtui.core.document.step import Detail, plain
from probtui.core.methods.asking import with_reason_for_floats
from probtui.sessions.commands.asking import unnamed
from probtui.sessions.commands.asking.calculating import calculated, queries_in
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import is_constant
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import BareQuantityError
from probtui.sessions.language.syntax import Node
from probtui.sessions.views.notation import written_claims


class Evaluate(NamedTuple):
    expression: Node
    using: Using

    @staticmethod
    def parse(parser: Parser) -> "Evaluate":
        expression = parser.arithmetic()
        if parser.ahead().sign == "?":  # as in P(a | b) = ?
            parser.accept("=")
        parser.accept("?")
        return Evaluate(expression, Using.parse(parser))

    def run(self, context: CommandContext) -> Outcome:
        try:
            return self._answer(context)
        except BareQuantityError as error:  # as in P(Red + Blue)
            return unnamed.run_with_quantity(self, context, error, self.expression, self.using)

    def _answer(self, context: CommandContext) -> Outcome:
        numbers = calculated(context, self.expression, self.using)
        if context.resolver.outside_support:
            reasons = dict.fromkeys(f"{reason}." for reason in context.resolver.outside_support.values())
            numbers = replace(numbers, notes=[*numbers.notes, *reasons])
        if not self.using.is_exact or is_constant(self.expression):
            return Outcome(numbers)
        queries = queries_in(context, self.expression)
        return Outcome(with_reason_for_floats(numbers, context.state.model, queries, context.mode, self.using.method))


class Steps(NamedTuple):
    detail: Detail
    only_tree: bool = False

    @staticmethod
    def parse(parser: Parser) -> "Steps":
        if parser.accept("tree"):
            return Steps(Detail.NONE, only_tree=True)
        return Steps(Detail.ALL if parser.accept("all") else Detail.FULL)

    def run(self, context: CommandContext) -> Outcome:
        last = context.session.last
        if not last or not last.working or not last.working.derive:
            raise ProbError("there is no answer to explain yet", "ask something first, such as P(Rain | train=delayed)")
        if not self.only_tree:
            return Outcome(last, detail=self.detail, repeats=True)
        found = trees.trees_in(last.working.steps)
        if not found:
            raise ProbError(
                "the working of the last answer has no tree",
                "a small sum has one `using enumeration`, and a diagnosis `using bayes`",
            )
        drawn = "\n".join(map(plain, written_claims(found, context.state.settings)))
        answer = replace(last, working=None, figures=[*found, ""], fields={**last.fields, "tree": drawn})
        return Outcome(answer, repeats=True)
