"""Variables, arrows and functions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array, exact_text
from probtui.core.base.words import listed, printable
from probtui.core.probability.cpd import CPD, check_size, function_table
from probtui.core.probability.events import truth_table
from probtui.core.probability.variable import BOOLEAN, Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editor import Editor
from probtui.sessions.language.constants import exact
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.quantities import state_value, state_values
from probtui.sessions.language.resolver import LOGICAL, Resolver
from probtui.sessions.language.syntax import Node

_NAME_ENDS = (",", "in", "->", "<-", ":=", "{", "}", "=", "(", ")", "|", "<", ">", ":")
_ECHOED_STATES = 8


def _name(parser: Parser) -> Node:
    return parser.label("a variable's name", _NAME_ENDS)


def _names(parser: Parser) -> list[Node]:
    return parser.separated(lambda: _name(parser))


class Declare(NamedTuple):
    names: Sequence[Node]
    states: tuple[str, ...]

    @staticmethod
    def parse(parser: Parser) -> "Declare":
        names = _names(parser)
        has_states = parser.accept("in", "=", ":") or parser.at("{")
        return Declare(names, _states(parser) if has_states else BOOLEAN)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        for node in self.names:
            with node.blamed():
                for name in editor.names_over_time(node):
                    editor.declare(Variable(name, self.states).checked())
            words = node.text.split()
            if node.kind != "string" and len(words) > 1:
                editor.notes.append(
                    f"{node.text} is one variable. Commas would make {len(words)}: var {', '.join(words)}"
                )
        states = listed(self.states, "or", _ECHOED_STATES)
        return editor.outcome(f"{listed(node.text for node in self.names)} can be {states}.")


def _states(parser: Parser) -> tuple[str, ...]:
    if not parser.accept("{"):
        return _range(parser.arithmetic())
    nodes = parser.separated(lambda: parser.label("a state", (",", "}")))
    parser.expect("}")
    for node in nodes:
        if node.kind != "string" and (".." in node.text or node.text == "…"):
            raise node.error(
                "dots do not stand for the states in between", "list them all, or write a range with no braces: in 1..6"
            )
    return tuple(printable(node.text) for node in nodes)


def _range(node: Node) -> tuple[str, ...]:
    if node.kind != "range" or len(node.parts) != 2:
        raise node.error("expected the states", "such as {none, light, heavy} or 1..6")
    low, high = map(exact, node.parts)
    if low.denominator != 1 or high.denominator != 1 or low > high:
        raise node.error("a range runs from a whole number up to another", "such as 1..6")
    limits.STATES.check(int(high - low) + 1, span=node.span)
    return tuple(str(exact_text(number)) for number in range(int(low), int(high) + 1))


class Arrows(NamedTuple):
    groups: Sequence[Sequence[Node]]
    signs: Sequence[str]  # → or ←, between each group and the next

    @staticmethod
    def parse(parser: Parser) -> "Arrows":
        groups, signs = [_names(parser)], []
        while parser.at("->", "<-") or (parser.at("<") and parser.ahead().sign == "-"):
            sign = parser.advance().sign
            if sign == "<":
                parser.advance()
            signs.append("→" if sign == "->" else "←")
            groups.append(_names(parser))
        return Arrows(groups, signs)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        for node in (node for group in self.groups for node in group):
            if not editor.resolver.find_variable(node):
                _refuse_as_new_name(editor.resolver, node)
                for name in editor.names_over_time(node._replace(text=node.text.replace("[t-1]", "[t]"))):
                    editor.declare(Variable(name).checked())
        for sign, (left, right) in zip(self.signs, pairwise(self.groups)):
            sources, targets = (left, right) if sign == "→" else (right, left)
            for node in targets:
                _add_parents(editor, node, editor.resolver.variables(sources))
        first, *others = (", ".join(node.text for node in group) for group in self.groups)
        return editor.outcome(" ".join([first, *map(" ".join, zip(self.signs, others))]) + ".")


def _add_parents(editor: Editor, node: Node, more: Sequence[Variable]) -> None:
    table = editor.network[editor.resolver.variable(node).name]
    parents = tuple(dict.fromkeys((*table.parents, *more)))
    if parents != table.parents:
        with node.blamed():
            editor.reparent(table, parents)


def _refuse_as_new_name(resolver: Resolver, node: Node) -> None:
    """Arrows declare the names that are new, so a word that was meant otherwise must not become part of one."""
    if node.kind == "string":
        return
    word, _, rest = node.text.partition(" ")
    if word.islower() and resolver.names.find_variables(rest):
        raise node.error(
            f"no command is called {word}, and no variable {node.text}",
            f'`forget` erases the arrows into a variable; for a new variable, write "{node.text}" in quotes',
        )
    name, bracket, index = node.text.partition("[")
    if bracket and index not in ("t]", "t-1]"):
        with node.blamed():
            resolver.names.refuse_timeless(name, node.text)


class Forget(NamedTuple):
    names: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Forget":
        return Forget(_names(parser))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        variables = editor.resolver.variables(self.names)
        for variable in variables:
            editor.put(CPD(variable))
        return editor.outcome(f"Erased the table of {listed(variable.name for variable in variables)}.")


class _Values(NamedTuple):
    """What an expression comes to."""

    parents: Sequence[Variable]  # the variables that it reads
    outcomes: Array  # in each of their worlds, as a place among `states`
    states: tuple[str, ...]


class Function(NamedTuple):
    name: Node
    expression: Node
    formula: str  # the expression as it was typed, quotes and all

    @staticmethod
    def parse(parser: Parser) -> "Function":
        name = _name(parser)
        parser.expect(":=")
        start = parser.next.start
        expression = parser.event()
        return Function(name, expression, parser.line[start : parser.ahead(-1).end])

    def run(self, context: CommandContext) -> Outcome:
        editor, name = Editor(context.state, [self.name, self.expression]), self.name
        with self.expression.blamed():
            parents, outcomes, states = _values(editor.resolver, self.expression)
        declared = editor.network[name.text].variable if name.text in editor.network else None
        with name.blamed():
            # A variable keeps the states that it was declared with, if the function's values are among them.
            places = _places(declared, states) if declared else None
            variable = declared if declared and places else Variable(printable(name.text), states).checked()
            for each in editor.names_over_time(name):
                editor.declare(variable._replace(name=each))
            own_states = np.array(places or range(len(states)))[outcomes]
            editor.put(function_table(variable, parents, own_states, printable(self.formula)))
        source = f"follows from {listed(parent.name for parent in parents)}" if parents else "is constant"
        return editor.outcome(f"{variable.name} {source}, and can be {listed(variable.states, 'or')}.")


def _places(variable: Variable, outcomes: Sequence[str]) -> list[int] | None:
    """The variable's state for each outcome, if it has them all. Numbers go by value, so 1/2 is the state 0.5."""
    if outcomes == BOOLEAN and variable.truth is not None:
        return [variable.truth, 1 - variable.truth]
    by_name = {state: place for place, state in enumerate(variable.states)}
    by_value = {value: place for place, value in enumerate(state_values(variable.states))}
    places = []
    for outcome in outcomes:
        value = state_value(outcome)
        if outcome not in by_name and (value is None or value not in by_value):
            return None
        places.append(by_name[outcome] if outcome in by_name else by_value[value])
    return places


def _values(resolver: Resolver, node: Node) -> _Values:
    if copied := resolver.find_variable(node):
        return _Values([copied], np.arange(copied.size), copied.states)
    negated = resolver.find_variable(node.parts[0]) if node.kind == "-" else None
    if node.kind in LOGICAL or node.kind == "name" or (negated and negated.truth is not None):
        event = resolver.event(node)
        check_size(event.variables)
        return _Values(event.variables, np.where(truth_table(event, event.variables), 0, 1), BOOLEAN)
    variables, values, _ = resolver.quantity(node)
    place = {value: at for at, value in enumerate(sorted(set(values.flat)))}
    outcomes = np.array([place[value] for value in values.flat]).reshape(values.shape)
    return _Values(variables, outcomes, tuple(str(exact_text(value)) for value in place))
