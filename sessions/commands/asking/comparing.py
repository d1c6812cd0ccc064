"""`compare`: one answer in every scenario, side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, spelled
from probtui.core.derivation.what_if.comparison import Column, comparison
from probtui.core.document.answers import Numbers
from probtui.core.methods.asking import ask, with_reason_for_floats
from probtui.core.methods.every_variable import every_posterior
from probtui.core.probability.events import separate
from probtui.core.probability.names import matching
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Standing
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.asking.calculating import calculated
from probtui.sessions.commands.asking.scenarios import HOW_TO_NAME, UNNAMED, conditions_text, is_named, require_known
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.statistic_names import holds_statistic, is_of_decisions
from probtui.sessions.language.syntax import Node


class Compare(NamedTuple):
    subjects: Sequence[Node]  # one query, or variables; none for every variable
    evidence: Sequence[Node]
    top: Node | None

    @staticmethod
    def parse(parser: Parser) -> "Compare":
        subjects = parser.subjects(["top"])
        evidence = parser.evidence(["top"])
        if any(node.is_query or holds_statistic(node) for node in subjects) and (len(subjects) > 1 or evidence):
            raise subjects[-1].error("compare takes one query, or some variables", "as in compare P(heavy | miss)")
        return Compare(subjects, evidence, parser.options(["top"]).get("top"))

    def run(self, context: CommandContext) -> Outcome:
        state = context.state
        context.required_model()
        scenarios = dict(state.notebook.scenarios)
        if not scenarios:
            raise ProbError("there are no scenarios to compare", HOW_TO_NAME)
        if not is_named(state) and (state.evidence or len(scenarios) == 1):
            scenarios[UNNAMED] = state.evidence

        if self.subjects and self._is_calculated(context, self.subjects[0]):
            return self._of_statistic(context, scenarios, self.subjects[0])
        # First with no evidence, so that a fault of the line itself is an error, and no scenario's failure.
        question, variables = self._question(context.supposing(state._replace(evidence=Standing())))
        by_variable = not question.targets
        if not by_variable:
            self._refuse_top()
        top = whole(self.top, "top", 1) if self.top else None

        def answered(supposed: CommandContext) -> tuple[Numbers, frozenset[str]]:
            query, _ = self._question(supposed)
            return _answer(context, query, variables), _settled(query)

        columns = _columns(context, scenarios, answered)
        names = ", ".join(spelled(variable.name) for variable in variables)
        title = f"compare {question}" if question.targets else question.titled(f"compare {names}".strip())
        has_bars = all(column.numbers.display.bars for column in columns if column.numbers)
        return Outcome(comparison(title, columns, by_variable, state.settings.digits, top, has_bars))

    def _is_calculated(self, context: CommandContext, node: Node) -> bool:
        if holds_statistic(node):
            return True
        is_alone = len(self.subjects) == 1 and not self.evidence
        return is_alone and is_of_decisions(node) and not context.resolver.find_variable(node)

    def _of_statistic(self, context: CommandContext, scenarios: Mapping[str, Standing], node: Node) -> Outcome:
        def answered(supposed: CommandContext) -> tuple[Numbers, frozenset[str]]:
            numbers = calculated(supposed, node)
            if is_of_decisions(node):  # a note on the best option would not say which scenario it speaks of
                numbers = replace(numbers, notes=())
            return numbers, frozenset()

        self._refuse_top()
        columns = _columns(context, scenarios, answered)
        digits = context.state.settings.digits
        return Outcome(comparison(f"compare {node.text}", columns, False, digits, None, has_bars=False))

    def _refuse_top(self) -> None:
        if self.top:
            raise self.top.error("top= chooses among several variables", "leave it out, or type `compare top=…`")

    def _question(self, context: CommandContext) -> tuple[Query, Sequence[Variable]]:
        """A query, or else the evidence alone and the variables that are each to be asked about."""
        if self.subjects and self.subjects[0].is_query:
            return context.query(self.subjects[0]), ()
        for node in self.subjects:
            if not context.resolver.find_variable(node):
                _refuse_scenarios(node, list(context.state.notebook.scenarios))
        variables, given = context.resolver.variables(self.subjects), context.given(self.evidence)
        if len(variables) == 1:
            return given._replace(targets=tuple(variables)), ()
        return given, variables


def _refuse_scenarios(node: Node, scenarios: Sequence[str]) -> None:
    """Words side by side are read as one name, so each word is tried too."""
    names = [node.text] if matching(node.text, scenarios) else node.text.split()
    found = [name for name in names if matching(name, scenarios)]
    if found:
        what = "is a scenario" if len(found) == 1 else "are scenarios"
        hint = "`compare` alone shows every scenario side by side, and `scenario drop NAME` ends one"
        raise node.error(f"{listed(found)} {what}, and compare takes variables or a query", hint)


def _columns(
    context: CommandContext,
    scenarios: Mapping[str, Standing],
    answered: Callable[[CommandContext], tuple[Numbers, frozenset[str]]],
) -> list[Column]:
    """`answered` gives one scenario's numbers, and the variables that it settles. Only if all fail is it an error."""
    columns, errors = [], []
    for name, standing in progress.tracked("comparing", list(scenarios.items())):
        try:
            require_known(context.state.model, standing)
            numbers, settled = answered(context.supposing(context.state._replace(evidence=standing)))
        except ProbError as error:
            errors.append(error)
            columns.append(Column(name, conditions_text(standing), None, error.message))
        else:
            columns.append(Column(name, conditions_text(standing), numbers, settled=settled))
    if len(errors) == len(columns):
        raise errors[0]
    return columns


def _settled(query: Query) -> frozenset[str]:
    observed, _ = separate(query.hard_part.evidence)
    return frozenset(variable.name for variable in (*observed, *(item.variable for item in query.interventions)))


def _answer(context: CommandContext, query: Query, variables: Sequence[Variable]) -> Numbers:
    model, mode = context.state.model, context.mode
    numbers = ask(model, query, mode) if query.targets else every_posterior(model, query, mode, variables=variables)
    return with_reason_for_floats(numbers, model, [query], mode)
