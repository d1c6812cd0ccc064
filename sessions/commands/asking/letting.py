"""Values for parameters: `let`, which stands, and `at`, for one line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.function_table import CONSTANTS
from probtui.core.base.numbers import Number, board_text, is_approximate, is_formula, is_infinite
from probtui.core.base.words import listed
from probtui.core.document.answers import said
from probtui.core.models.valuing import values_text
from probtui.core.probability.names import folded
from probtui.sessions.commands.asking.calculating import single
from probtui.sessions.commands.command import Outcome, Runnable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.sized_tables import (
    is_whole,
    revalued,
    tables_naming,
    typed_with,
    with_sizes,
)
from probtui.sessions.export.model_text import model_lines
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node, Setting
from probtui.sessions.language.tokens import words_in
from probtui.sessions.state import State
from probtui.sessions.valued import as_typed, is_settled, with_values


class Let(NamedTuple):
    settings: Sequence[Setting]  # the value ? frees a parameter

    @staticmethod
    def parse(parser: Parser) -> "Let":
        return Let([] if parser.at_end else parser.settings())

    def run(self, context: CommandContext) -> Outcome:
        notebook = context.state.notebook
        if not self.settings:
            none = "No parameter has a value. Give one, as in `let p = 0.01`."
            return Outcome(said(f"{values_text(notebook.values)}." if notebook.values else none))
        state = _with_settings(context, self.settings)
        names = [name.text for name, _ in self.settings]
        given = {name: state.notebook.values[name] for name in names if name in state.notebook.values}
        notes = [f"{name} is a symbol again." for name in names if name not in given]
        if given:
            notes.append(f"{values_text(given)} from here on. `let {next(iter(given))} = ?` makes it a symbol again.")
        changed = [name for name in names if name in notebook.built_in and given.get(name) != notebook.values.get(name)]
        notes += [f"`{notebook.built_in[name]}` keeps the old value of {name}: type it again." for name in changed]
        built_in = {name: line for name, line in notebook.built_in.items() if name not in changed}
        return Outcome(said(*notes), state.with_notebook(state.notebook._replace(built_in=built_in)))


def _with_settings(context: CommandContext, settings: Sequence[Setting]) -> State:
    """In order, so that `n = 10, p = 1/n` takes the new n."""
    values = dict(context.state.notebook.values)
    for place, (name, node) in enumerate(settings):
        if node.kind != "?":
            is_dependent = any(earlier.name.text in words_in(node.text) for earlier in settings[:place])
            so_far = context.supposing(revalued(context, context.state, dict(values))) if is_dependent else context
            values[name.text] = _value(so_far, node)
        elif name.text in context.state.notebook.parameters:
            values.pop(name.text, None)
        else:
            raise name.error(f"no parameter is called {name.text}", f"`param {name.text}` declares it")
    whole = Node("list", "", (settings[0].name.span[0], settings[-1].value.span[1]))
    with whole.blamed():
        return revalued(context, context.state, values)


def refuse_rival_names(before: State, after: State) -> None:
    """Formulas are read again as they were typed, so no name in one may come to mean something else."""
    names, parameters = after.model.names, after.notebook.parameters
    for name in parameters:
        if any(each.name == name and each.truth is None for each in names.find_variables(name)):
            raise ProbError(f"{name} would be both a variable and a parameter", "give one of them another name")
        if name in before.notebook.parameters:
            continue
        if name in CONSTANTS and not names.find_variables(name) and not names.find_states(name):
            _refuse_hiding_constant(before, name)
        for table in tables_naming(before, [name]):
            for parent in table.parents:
                if folded(parent.name) == folded(name) and parent.truth is None:
                    raise ProbError(
                        f"{name} means {parent.name} in the formula of {table.name}",
                        f"choose another name, or first type that formula again with {parent.name}",
                    )


def _refuse_hiding_constant(state: State, name: str) -> None:
    """A model is written with its parameters first, so its `pi` or `e` would be read back as the parameter."""
    for line in model_lines(state):
        if name in words_in(line):
            raise ProbError(f"{name} is the constant in `{line}`", "give the parameter another name")


def _value(context: CommandContext, node: Node) -> Number:
    value = single(context, node).value
    if is_formula(value):
        raise node.error(f"{board_text(value)} holds a parameter, and a number is needed here")
    if is_infinite(value) or is_approximate(value):
        raise node.error(f"a parameter's value is exact and finite, and {node.text} is not", "type it as a decimal")
    return value


def state_at(context: CommandContext, settings: Sequence[Setting]) -> State:
    """The state in which a line with `at` is answered."""
    for name, _ in settings:
        if name.text in context.state.notebook.built_in:
            line = context.state.notebook.built_in[name.text]
            raise name.error(f"`{line}` has the value of {name.text} built in", "use `let`, and type that line again")
    return _with_settings(context, settings)


def run_at(request: Runnable, context: CommandContext, settings: Sequence[Setting]) -> Outcome:
    state = state_at(context, settings)
    context.start_over(state)
    outcome = request.run(context)
    if outcome.state or outcome.cursor:
        raise settings[0].name.error("`at` is for a question, and this line is none", "`let` makes a value stand")
    given = {name.text: state.notebook.values[name.text] for name, node in settings if node.kind != "?"}
    notes = [*outcome.answer.notes, f"With {values_text(given)}."] if given else outcome.answer.notes
    return outcome._replace(answer=replace(outcome.answer, notes=notes), asked_in=outcome.asked_in or state)


def run_with_values(request: Runnable, context: CommandContext, parser: Parser) -> Outcome:
    """While `let` stands. A line that turns out to be an edit is run again, on the model as it was typed."""
    before = context.state
    outcome = request.run(context)
    if outcome.state is None or is_settled(outcome.state):
        return outcome
    try:
        outcome = _edit(request, context, before, {})
    except ProbError:  # as in binomial(n, p), where n decides the states
        words = words_in(parser.line)
        named = {name: value for name, value in before.notebook.values.items() if name in words}
        if not named:
            raise
        outcome = _edit_with_values(request, context, before, named, parser.line.strip())
    edited = outcome.state or before
    values = {name: value for name, value in before.notebook.values.items() if name in edited.notebook.parameters}
    return outcome._replace(state=with_values(edited, values, before.notebook.valued))


def _edit(request: Runnable, context: CommandContext, before: State, kept: Mapping[str, Number]) -> Outcome:
    context.start_over(typed_with(before, kept))
    return request.run(context)


def _edit_with_values(
    request: Runnable, context: CommandContext, before: State, named: Mapping[str, Number], line: str
) -> Outcome:
    """Whole numbers are put in. The other parameters stay symbols, unless the line cannot do with symbols."""
    whole = {name: value for name, value in named.items() if is_whole(value)}
    try:
        return _building_in(_edit(request, context, before, whole), before, whole, line)
    except ProbError:
        return _building_in(_edit(request, context, before, named), before, named, line)


def _building_in(outcome: Outcome, before: State, values: Mapping[str, Number], line: str) -> Outcome:
    if not outcome.state:
        return outcome
    notebook = outcome.state.notebook
    old = {id(table) for table in tables_naming(as_typed(before), values)}
    if any(id(table) not in old for table in tables_naming(outcome.state, values)):  # it can be stated again
        return outcome._replace(state=with_sizes(outcome.state, values))
    state = outcome.state.with_notebook(
        notebook._replace(built_in={**notebook.built_in, **dict.fromkeys(values, line)})
    )
    note = f"This takes {values_text(values)} for good: it will not follow a later value of {listed(values, 'or')}."
    return outcome._replace(answer=replace(outcome.answer, notes=[*outcome.answer.notes, note]), state=state)
