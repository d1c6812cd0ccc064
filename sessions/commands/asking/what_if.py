"""`impact` and `sensitivity`: which observation, and which number of the model, an answer rests on."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from probtui.core.analysis.impact import impacts
from probtui.core.analysis.sensitivity import sensitivity, swing
from probtui.core.base.numbers import Number
from probtui.core.derivation.what_if.impact import impact_answer
from probtui.core.derivation.what_if.sensitivity import tornado
from probtui.core.document.answers import Numbers
from probtui.core.methods.asking import ask, with_reason_for_floats
from probtui.core.models.model import Model
from probtui.core.probability.events import Is
from probtui.core.probability.query import Query
from probtui.core.tutor.checking import is_range
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import exact, whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

_USUAL_BARS = 10  # they fit a small screen, even where their names take two lines
_USUAL_STEP = Fraction(1, 10)  # about how far an expert's estimate may be out


class Impact(NamedTuple):
    query: Node
    top: Node | None

    @staticmethod
    def parse(parser: Parser) -> "Impact":
        return Impact(_one_query(parser, "impact", ["top"]), parser.options(["top"]).get("top"))

    def run(self, context: CommandContext) -> Outcome:
        model, query = context.required_model(), context.query(self.query)
        top = whole(self.top, "top", 1) if self.top else None
        if not query.given_text:
            raise self.query.error("impact needs evidence", "`observe` some, or give it after the bar")
        if query.columns != query.own_part.targets:
            raise self.query.error("impact needs a state for each condition", "as in impact P(heavy | Train=delayed)")

        def asked(case: Query) -> Numbers:
            return ask(model, case, context.mode)

        now = asked(query)
        if is_range(query, now):
            raise self.query.error(f"the facts leave {query} open, so no observation has a definite impact")
        found = impacts(model, query, now.rows, context.mode, lambda case: asked(case).rows)
        return _outcome(context, query, impact_answer(found, asked, context.state.settings.digits, top))


class Sensitivity(NamedTuple):
    query: Node
    top: int
    step: Fraction

    @staticmethod
    def parse(parser: Parser) -> "Sensitivity":
        query = _one_query(parser, "sensitivity", ["top", "by"])
        options = parser.options(["top", "by"])
        top = whole(options["top"], "top", 1) if "top" in options else _USUAL_BARS
        step = exact(options["by"]) if "by" in options else _USUAL_STEP
        if not 0 < step <= 1:
            raise options["by"].error("a cell can move by more than 0, and by at most 1", "by=1 gives its whole range")
        return Sensitivity(query, top, step)

    def run(self, context: CommandContext) -> Outcome:
        model, query = context.required_model(), context.query(self.query).as_propositions()
        if query.columns:
            variable = query.columns[0]
            hint = f"give {variable.name} a state, as in {Is.state(variable, 0)}"
            raise self.query.error("sensitivity is of one number, and this is a table", hint)
        found = sensitivity(model, query, context.mode, self.top)

        def solve(changed: Model) -> Number:
            return ask(changed, query, "float").value

        swings = [swing(model, influence, self.step, solve) for influence in found.influences]
        return _outcome(context, query, tornado(found, swings, self.step, context.mode, context.state.settings.digits))


def _one_query(parser: Parser, command: str, options: list[str]) -> Node:
    hint = f"as in {command} P(heavy | delayed)"
    nodes = parser.subjects(options)
    if not nodes:
        raise parser.unexpected("a query", hint)
    if len(nodes) > 1 or not nodes[0].is_query:
        raise nodes[-1].error(f"{command} takes one query", hint)
    return nodes[0]


def _outcome(context: CommandContext, query: Query, numbers: Numbers) -> Outcome:
    numbers = with_reason_for_floats(numbers, context.state.model, [query], context.mode)
    return Outcome(replace(numbers, fields={**numbers.fields, "notes": numbers.notes}))
