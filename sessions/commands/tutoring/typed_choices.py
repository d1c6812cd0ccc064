"""Marking the best of several choices: an action, a variable or an assignment, with any numbers given for it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.probability.events import Observed, separate
from probtui.core.probability.names import choose, matching
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable
from probtui.core.tutor.choices import mark_assignment, mark_choice
from probtui.core.tutor.verdicts import mark
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.check_lines import TypedAnswer
from probtui.sessions.commands.tutoring.typed_numbers import is_label, numbers_by_row, submission, unabbreviated
from probtui.sessions.export.problem import declared_actions
from probtui.sessions.language.constants import called_function
from probtui.sessions.language.syntax import Node


def mark_best(context: CommandContext, right: Numbers, typed: TypedAnswer, given: Query) -> Verdict | None:
    """None if the answer gives numbers, and names no choice."""
    parts = list(typed.names or (typed.numbers[0] if typed.numbers else ()))
    variables = _variables(context, right.columns)
    if variables:
        choice, numbers = _states_and_probability(context, parts, len(variables))
        try:
            assignment = _assignment(context, variables, choice, typed.node)
        except ProbError:
            if typed.is_one_number and _is_number(context, typed.numbers[0][0]):  # the assignment's probability
                return None
            raise
        text = ", ".join(node.text for node in choice) if numbers else typed.node.text
        verdict = mark_assignment(context.state.model, given, right, text, assignment, context.mode)
    else:
        choice, numbers = _name_and_numbers(context, right, parts)
        if numbers and not choice:
            return None
        verdict = _mark_name(right, ", ".join(node.text for node in choice) or typed.node.text, typed.node)
    if not verdict.holds or not numbers:
        return verdict
    on_numbers = _mark_values(context, right, numbers, typed.node)
    return verdict if on_numbers.holds else on_numbers


def _states_and_probability(
    context: CommandContext, parts: Sequence[Node], count: int
) -> tuple[Sequence[Node], Sequence[Node]]:
    if len(parts) == count + 1 and _is_number(context, parts[-1]):
        return parts[:-1], parts[-1:]
    return parts, []


def _name_and_numbers(
    context: CommandContext, right: Numbers, parts: Sequence[Node]
) -> tuple[Sequence[Node], Sequence[Node]]:
    """They may come in any order. A name that looks like a number comes first."""
    width = len(right.columns)
    first = ", ".join(node.text for node in parts[:width])
    numbers = [node for node in parts if is_label(node) or _is_number(context, node)]
    is_named_first = matching(first, [", ".join(row.key) for row in right.rows])
    if is_named_first and all(node in numbers for node in parts[width:]):
        return parts[:width], parts[width:]
    if len(parts) == 1 and is_label(parts[0]) and len(right.rows) > 1:  # taxi=3 chooses the taxi
        return parts[0].parts[:1], parts
    return [node for node in parts if node not in numbers], numbers


def _mark_name(right: Numbers, choice: str, typed: Node) -> Verdict:
    values = {", ".join(row.key): row.value for row in right.rows}
    options = sorted(values)  # so that a hint gives nothing away
    if len(right.columns) > 1 and not matching(choice, options):  # the rows hold the best alone
        return mark_choice(right, choice, None)
    with typed.blamed():
        chosen = options[choose(choice, options, right.columns[0])]
    return mark_choice(right, chosen, values[chosen])


def _mark_values(context: CommandContext, right: Numbers, numbers: Sequence[Node], typed: Node) -> Verdict:
    """Numbers by name; or the best one alone; or all, from the best down or in the order of the actions."""
    if all(map(is_label, numbers)):
        named = numbers_by_row(right, numbers)
        orders, numbers = [[right.rows[row] for row in named]], list(named.values())
    elif len(numbers) == 1:
        orders = [list(right.rows[:1])]
    else:
        actions = declared_actions(context.state, (row.key for row in right.rows))
        by_action = [row for action in actions for row in right.rows if row.key == (action,)]
        orders = [list(right.rows), by_action] if len(by_action) == len(right.rows) else [list(right.rows)]
    shown = typed._replace(text=", ".join(node.text for node in numbers))
    wanted = [replace(right, rows=rows) for rows in orders]
    verdicts = [mark(each, submission(context, shown, numbers, each)) for each in wanted]
    verdict = next((verdict for verdict in verdicts if verdict.holds), verdicts[0])
    return replace(verdict, numbers=right, notes=[f"The choice is right, but {verdict.notes[0]}", *verdict.notes[1:]])


def _is_number(context: CommandContext, node: Node) -> bool:
    if called_function(node):
        return all(_is_number(context, part) for part in node.parts[1:])
    if node.kind in ("name", "string", "index", "call"):
        return node.text in context.state.notebook.parameters
    return node.is_query or all(_is_number(context, part) for part in node.parts)


def _variables(context: CommandContext, columns: Sequence[str]) -> list[Variable]:
    """Empty unless each column is a variable of the model."""
    with suppress(ProbError):
        variables = [context.state.model.names.variable(column) for column in columns]
        if [variable.name for variable in variables] == list(columns):
            return variables
    return []


def _assignment(context: CommandContext, variables: Sequence[Variable], nodes: Sequence[Node], typed: Node) -> Observed:
    """A state for each variable: in their order, or as events in any order. T and F come last: they may be names."""
    in_full = _in_order(variables, [node.text for node in nodes])
    if in_full:
        return in_full
    try:
        return _as_events(context, variables, nodes, typed)
    except ProbError:
        texts = [unabbreviated(node.text, variable.states) for node, variable in zip(nodes, variables)]
        by_initials = _in_order(variables, texts)
        if not by_initials or len(nodes) != len(variables):
            raise
        return by_initials


def _in_order(variables: Sequence[Variable], texts: Sequence[str]) -> Observed | None:
    states = [matching(text, variable.states) for text, variable in zip(texts, variables)]
    if len(texts) == len(variables) and all(len(found) == 1 for found in states):
        return {variable: found[0] for variable, found in zip(variables, states)}
    return None


def _as_events(context: CommandContext, variables: Sequence[Variable], nodes: Sequence[Node], typed: Node) -> Observed:
    needs = f"the answer is a state for each of {listed(variable.name for variable in variables)}"
    are_states = all(matching(node.text, variable.states) for node, variable in zip(nodes, variables))
    if len(nodes) != len(variables) and are_states:
        raise typed.error(f"{needs}: {len(variables)} in all, not {len(nodes)}")
    assignment, others = separate(context.resolver.events(nodes))
    if others or set(assignment) != set(variables):
        raise typed.error(needs)
    return {variable: assignment[variable] for variable in variables}
