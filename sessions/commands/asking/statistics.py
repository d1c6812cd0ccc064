"""E, Var, SD, Cov, Corr, H and I: from the typed question to its answer."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from probtui.core.base.numbers import Number
from probtui.core.base.words import counted
from probtui.core.decisions.utility_values import utility_as_random_variable
from probtui.core.document.answers import Numbers
from probtui.core.methods.statistics import ask_statistic
from probtui.core.probability.query import Query
from probtui.core.probability.random_variables import Constant, RandomVariable, State, Tabulated, variables_of
from probtui.core.probability.spans import CoarseError, is_wide
from probtui.core.probability.statistic import ARGUMENT_COUNTS, Statistic
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.asking import continuous
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import Using
from probtui.sessions.language.random_variables import RandomVariableReader
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.statistic_names import STATISTICS
from probtui.sessions.language.syntax import Node

Calculate: TypeAlias = Callable[[CommandContext, Node, Using], Numbers]


def answer(context: CommandContext, node: Node, using: Using, calculated: Calculate) -> Numbers:
    """`calculated` answers the questions within it, as E[X] is within E[(X - E[X])**2]."""
    inner: dict[str, Numbers] = {}

    def question(part: Node) -> RandomVariable:
        within = context.supposing(context.state)  # the panes follow the outer question alone
        numbers = calculated(within, part, using)
        inner[str(numbers.title)] = numbers
        return _as_random_variable(within, part, numbers)

    if STATISTICS[node.parts[0].text] == "density":
        return continuous.density(context, node, using)
    statistic, given = read(context, node, question)
    if context.state.model.names.has_continuous:
        numbers = continuous.statistic(context, node, statistic, given, using)
        if numbers:
            return numbers
    with node.blamed():
        return ask_statistic(
            context.state.model,
            statistic,
            given,
            context.mode,
            lambda query: using.ask(context, query),
            using.method,
            list(inner.values()),
        )


def read(context: CommandContext, node: Node, question: Callable[[Node], RandomVariable]) -> tuple[Statistic, Query]:
    """What is asked, and what it is given, with the standing evidence."""
    if context.resolver.find_variable(node):
        raise node.error(
            f"{node.text} is a variable here", f"ask P({node.text}), or E({node.text}) for its expectation"
        )
    head, *sides, conditions = _parts(node)
    name = STATISTICS[head.text]
    if name == "density":
        raise node.error("a density is no statistic of a random variable")
    tables = context.network if context.state.model.names.has_open else ()
    given = context.conditions.given(conditions.parts, bare=True)
    cut = {setting.variable for setting in given.under(context.state.evidence).interventions}
    formulas = {
        table.name: parsed_event(table.formula) for table in tables if table.formula and table.variable not in cut
    }
    utility = partial(utility_as_random_variable, context.state.model)
    reader = RandomVariableReader(context.resolver, question, formulas, utility)
    if name in ARGUMENT_COUNTS:
        statistic = Statistic(name, [[reader.number(part)] for part in _arguments(node, name, sides)])
        given = given.as_propositions() if context.state.model.has_propositions else given
    else:  # a bare condition is averaged over, so H(Rain | Train) is one number
        averaged = [State(item) for item in given.evidence if isinstance(item, Variable)]
        statistic = Statistic(name, [list(map(reader.outcome, side)) for side in _sides(node, name, sides)], averaged)
        given = given._replace(evidence=tuple(item for item in given.evidence if not isinstance(item, Variable)))
    context.queries.append(given._replace(targets=variables_of(statistic.parts)))
    return statistic, given.under(context.state.evidence)


def _parts(node: Node) -> tuple[Node, ...]:
    """Those of `E[3]` are an index's."""
    if node.kind == "statistic":
        return node.parts
    head, *items = node.parts
    return head, Node("side", node.text, node.span, tuple(items)), Node("side", "", node.span)


def _arguments(node: Node, name: str, sides: list[Node]) -> list[Node]:
    arguments = [part for side in sides for part in side.parts]
    if len(arguments) != ARGUMENT_COUNTS[name]:
        hint = "join events with `and`" if ARGUMENT_COUNTS[name] == 1 else f"write {name}(X, Y)"
        raise node.error(f"{name} takes {counted(ARGUMENT_COUNTS[name], 'quantity', 'quantities')}", hint)
    return arguments


def _sides(node: Node, name: str, sides: list[Node]) -> list[tuple[Node, ...]]:
    match name, [side.parts for side in sides]:
        case "H", [parts]:
            return [parts]
        case "I", [left, right]:
            return [left, right]
        case "I", [(first, second)]:
            return [(first,), (second,)]
        case "H", _:
            raise node.error("H takes one list of variables", "write H(X, Y), or I(X; Y) for mutual information")
    raise node.error("I takes two lists of variables, with a semicolon between them", "write I(X; Y) or I(X, Y; Z)")


def _as_random_variable(context: CommandContext, node: Node, numbers: Numbers) -> RandomVariable:
    """An answer that is a table is a function of its columns."""
    if len(numbers.rows[0].key) != len(numbers.columns):
        raise node.error(f"{node.text} has no single value here", "ask it alone to see why")
    if not numbers.columns:
        return Constant(node.text, numbers.value)
    if any(is_wide(state) for row in numbers.rows for state in row.key):
        raise CoarseError(map(context.state.model.names.variable, numbers.columns))
    rows = dict(numbers.rows)

    def row(key: tuple[str, ...]) -> Number:
        if key not in rows:
            case = ", ".join(f"{name}={state}" for name, state in zip(numbers.columns, key))
            raise node.error(f"{node.text} has no value where {case}, and that can occur here")
        return rows[key]

    return Tabulated(node.text, [context.state.model.names.variable(name) for name in numbers.columns], row)
