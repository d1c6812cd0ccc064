"""The value of a typed expression: one question, or arithmetic on several."""

from collections.abc import Iterator
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation
from probtui.core.base.function_table import CONSTANTS
from probtui.core.derivation import calculation
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Detail, Step
from probtui.core.methods import evidence_probability, partition
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query
from probtui.sessions.commands.asking import statistics, utilities
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import Worked, calculate, named
from probtui.sessions.language.statistic_names import is_of_decisions, is_statistic
from probtui.sessions.language.syntax import COMPARISONS, Node

_AUTOMATIC = Using()
_MOST_SPELLED_OUT = 4  # observations in the title of P(evidence); more would not fit on a line


def calculated(context: CommandContext, node: Node, using: Using = _AUTOMATIC) -> Numbers:
    """One row with no key, or else a table with columns."""
    if not _is_question(context, node):
        return _arithmetic(context, node, using)
    _answer_within_events(context, node)
    if is_of_evidence(context, node):
        return _of_evidence(context, node, using)
    if node.is_query:
        return using.ask(context, context.query(node))
    if is_of_decisions(node):
        return utilities.answer(context, node, using)
    if is_statistic(node):
        return statistics.answer(context, node, using, calculated)
    if using.method:
        raise node.error("partition is always found by elimination", "leave out `using`")
    return partition.partition_function(context.required_model(), context.given(), context.mode)


def _is_question(context: CommandContext, node: Node) -> bool:
    """A bare `MEU` or `partition` is one, unless something has been given that name."""
    if node.kind == "name" and node.text in ("MEU", "partition"):
        return node.text not in context.state.notebook.parameters and not context.resolver.find_variable(node)
    return node.is_query or is_statistic(node)


def single(context: CommandContext, node: Node, using: Using = _AUTOMATIC) -> Numbers:
    """As `calculated`, where one number is needed."""
    if node.is_query:  # a table is refused before it is worked out
        for query in queries_in(context, node):
            if query.columns:
                raise _whole_table(node, query.columns[0].name)
    numbers = calculated(context, node, using)
    if numbers.columns:
        raise _whole_table(node, numbers.columns[0])
    if len(numbers.rows) != 1:
        raise node.error(f"{node.text} has no single value here", "ask it alone to see why")
    return numbers


def _whole_table(node: Node, column: str) -> ProbError:
    return node.error(f"{node.text} is a whole table, and one number is needed here", f"give {column} a state")


def queries_in(context: CommandContext, *expressions: Node) -> Iterator[Query]:
    """Those that the expressions ask. A P(…) within one of them is soft evidence, and no query."""
    for node in expressions:
        if not _is_question(context, node):
            yield from queries_in(context, *node.parts)
            continue
        _answer_within_events(context, node)
        if node.kind == "statistic":
            given = context.conditions.given(node.parts[-1].parts, bare=True).under(context.state.evidence)
            named_variables = (context.resolver.find_variable(part) for part in node.descendants() if part != node)
            yield given._replace(targets=tuple(dict.fromkeys(filter(None, named_variables))))
        elif node.is_query and not is_of_evidence(context, node):
            yield context.query(node)


def _answer_within_events(context: CommandContext, node: Node, is_compared: bool = False) -> None:
    """So that the resolver can read P(X > E[X]), in which E[X] is just a number."""
    if not (is_compared and node.kind == "statistic"):
        for part in node.parts:
            _answer_within_events(context, part, is_compared or node.kind in COMPARISONS)
    elif node not in context.resolver.answered and not context.resolver.find_variable(node):
        context.resolver.answered[node] = single(context.supposing(context.state), node).value


def is_of_evidence(context: CommandContext, node: Node) -> bool:
    """`P(evidence)` is the probability of the standing evidence, unless the model has that name."""
    if node.kind != "probability" or node.parts[0].text != "evidence" or node.parts[1].parts:
        return False
    names = context.state.model.names
    return not names.find_variables("evidence") and not names.find_states("evidence")


def _of_evidence(context: CommandContext, node: Node, using: Using) -> Numbers:
    evidence = context.state.evidence
    if any(item.variable.is_continuous for item in evidence.soft):
        raise node.error(
            "a measurement has a density, and no probability", "retract it, and ask density(…) of its value"
        )
    if evidence.soft:
        raise node.error("soft evidence has no probability of its own", "retract it")
    if not evidence.observed:
        raise node.error("nothing is observed", "`observe` adds standing evidence")
    numbers = None
    if not using.method:
        numbers = evidence_probability.of_long_sequence(context.state.model, evidence, context.mode)
    numbers = numbers or using.ask(context, context.evidence_query())
    return numbers if len(evidence) <= _MOST_SPELLED_OUT else replace(numbers, title=evidence_probability.TITLE)


def _arithmetic(context: CommandContext, node: Node, using: Using) -> Numbers:
    parts: dict[str, Numbers] = {}

    def leaf(part: Node) -> Worked:
        if not _is_question(context, part):
            _refuse_hidden_constant(context, part)
            return named(part, context.state.notebook.parameters)
        numbers = single(context, part, using)
        parts[str(numbers.title)] = numbers
        return Worked(_symbol(numbers), numbers.value, numbers.value)

    worked = calculate(node, leaf)
    if using.method and not parts:
        raise node.error(f"{node.text} holds no probability for {using.method.name} to find")
    notes = [] if using.is_exact else [f"{title}: {' '.join(part.notes)}" for title, part in parts.items()]
    assumptions = list(dict.fromkeys(note for part in parts.values() for note in part.assumptions))
    return Numbers(
        title=calculation.calculation_title(worked.symbols, worked.value),
        rows=[Row((), worked.value)],
        notes=notes or assumptions,
        assumptions=assumptions,
        cases=next((part.cases for part in parts.values() if part.cases), None),
        working=Working(lambda: [*map(_step, parts.values()), *calculation.calculation_steps(*worked)]),
    )


def _refuse_hidden_constant(context: CommandContext, node: Node) -> None:
    """A variable called e or pi takes the name from the constant."""
    is_constant = node.text in CONSTANTS and node.text not in context.state.notebook.parameters
    if is_constant and context.state.model.names.has_variable(node.text):
        raise node.error(f"{node.text} is a variable here, and a number is needed", "for the constant e, write exp(1)")


def _symbol(numbers: Numbers) -> Term:
    """An answer's title, as it stands in the working of the arithmetic."""
    title = str(numbers.title)
    if title.startswith("E[") and title.endswith("]"):
        return Term("E", (title.removeprefix("E[").removesuffix("]"),), value=numbers.value, brackets="[]")
    name, bracket, inside = title.partition("(")
    if bracket and name.isalpha() and inside.endswith(")"):
        return Term(name, (inside.removesuffix(")"),), value=numbers.value)
    return Term(title, value=numbers.value)


def _step(numbers: Numbers) -> Step:
    claims, working = [equation(_symbol(numbers), numbers.value)], numbers.working
    if not working or not working.derive:
        return Step("", claims, None, Detail.KEY)
    return Step("", claims, lambda: calculation.reasons_among(working.steps), Detail.KEY)
