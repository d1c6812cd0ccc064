"""Parameters: declaring them, solving for one, and plotting an answer against one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from probtui.core.analysis.parameters import Domain, NoRootError, Solution, solve, with_free_cell
from probtui.core.base.algebra import formulas
from probtui.core.base.algebra.equations import NoFormulaError
from probtui.core.base.errors import ProbError, Span
from probtui.core.base.numbers import Number, Parameter, as_real, board_text, is_formula
from probtui.core.base.words import listed
from probtui.core.decisions.comparing import Interval
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.decisions.piecewise import Found, joined, piecewise
from probtui.core.derivation.choices.piecewise import piecewise_plot, piecewise_solution
from probtui.core.derivation.what_if.parameters import solution_answer, sweep_plot
from probtui.core.document.answers import Numbers, said
from probtui.core.models.bayes_net import NetworkModel, network_of
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.events import separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import world_count
from probtui.sessions.commands.asking.calculating import calculated, queries_in, single
from probtui.sessions.commands.asking.trying_values import Trials, plotted, solved
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.sized_tables import freed
from probtui.sessions.language.constants import exact, parameter
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.valued import with_values

_CELL_PARAMETER = "x"  # what a cell is called while it varies
_MOST_COMPONENTS = 12
_EVERY_PROBABILITY = (Fraction(0), Fraction(1))


class Param(NamedTuple):
    names: Sequence[str]

    @staticmethod
    def parse(parser: Parser) -> "Param":
        return Param([node.text for node in parser.separated(parser.parameter_name)])

    def run(self, context: CommandContext) -> Outcome:
        state = reduce(partial(freed, context), self.names, context.state)
        declared = {name: formulas.parameter(name) for name in self.names}
        state = state.with_notebook(state.notebook._replace(parameters={**state.notebook.parameters, **declared}))
        numbers = "a number" if len(self.names) == 1 else "numbers"
        note = f"{listed(self.names, 'and')} may now stand for {numbers}, as in P(a) = {self.names[0]}."
        return Outcome(said(note), state)


class _Equation(NamedTuple):
    left: Numbers
    right: Numbers
    model: Model
    queries: Sequence[Query]

    def solution(self, unknown: Parameter) -> Solution:
        return solve(self.model, self.left.value, self.right.value, unknown, self.queries)


class Solve(NamedTuple):
    left: Node
    right: Node
    unknown: Node | None  # it may be left out if there is only one parameter
    question: str  # the whole line, for a worksheet
    end: Span  # where the unknown would stand

    @staticmethod
    def parse(parser: Parser) -> "Solve":
        left = parser.arithmetic()
        parser.expect("=")
        right = parser.arithmetic()
        end = (parser.next.start, parser.next.end)
        unknown = parser.arithmetic() if parser.accept("for") else None
        return Solve(left, right, unknown, parser.line.strip(), end)

    def run(self, context: CommandContext) -> Outcome:
        context = _declaring(context, self.unknown, self.left, self.right)
        unknown = self._unknown(context)
        context = context.supposing(_with_symbol(context, unknown, self.left, self.right))
        trials = Trials(context, unknown)
        numbers = None
        if context.state.model.names.has_continuous:
            with suppress(ProbError):
                numbers = None if _has_large_mixture(context) else self._by_checked_formula(context, trials)
        else:
            with suppress(NoFormulaError):
                numbers = self._by_formula(context, unknown)
        return Outcome(numbers or solved(trials, self.left, self.right, self.question), asked_in=context.state)

    def _by_formula(self, context: CommandContext, unknown: Parameter) -> Numbers:
        pieces = _pieces(context, Interval(unknown), self._equation, lambda sides: (sides.left.rows, sides.right.rows))
        if len(pieces) > 1:
            return self._solved_by_range(pieces)
        _, equation = pieces[0]
        return self._answer(equation, equation.solution(unknown))

    def _by_checked_formula(self, context: CommandContext, trials: Trials) -> Numbers | None:
        """A density's formula may hold only within its range, so each root is tried in the question itself."""
        equation = self._equation(context)._replace(queries=())
        solution = equation.solution(trials.parameter)
        roots = [root for root in solution.roots if trials.is_root(self.left, self.right, root)]
        return self._answer(equation, solution._replace(roots=roots)) if roots else None

    def _equation(self, context: CommandContext) -> _Equation:
        left, right = single(context, self.left), single(context, self.right)
        return _Equation(left, right, context.state.model, list(queries_in(context, self.left, self.right)))

    def _answer(self, equation: _Equation, solution: Solution) -> Numbers:
        return solution_answer(solution, equation.left, equation.right.value, self.question)

    def _solved_by_range(self, pieces: Sequence[tuple[Interval, _Equation]]) -> Numbers:
        """A root counts only if it lies in the range for which its formula holds."""
        unknown = pieces[0][0].parameter
        if always := [str(interval) for interval, sides in pieces if sides.left.value == sides.right.value]:
            raise ProbError(f"that holds for every {listed(always, 'and every')}")
        answers: list[Numbers] = []
        seen: set[Number] = set()  # a root at a corner is found on both sides of it
        for interval, equation in pieces:
            with suppress(NoRootError):
                solution = equation.solution(unknown)
                roots = [root for root in solution.roots if root not in seen and interval.holds(as_real(root))]
                seen.update(roots)
                if roots:
                    answers.append(self._answer(equation, solution._replace(roots=roots)))
        if not answers:
            raise NoRootError(f"no value of {unknown} makes that hold")
        return piecewise_solution([(interval, sides.left, sides.right) for interval, sides in pieces], answers)

    def _unknown(self, context: CommandContext) -> Parameter:
        if self.unknown:
            return _declared(context, self.unknown)
        notebook = context.state.notebook
        declared = [name for name in notebook.parameters if name not in notebook.values] or list(notebook.parameters)
        if len(declared) != 1:
            hint = f"end it with `for {declared[0]}`, or another" if declared else "declare one with `param p`"
            raise ProbError("expected `for` and a parameter, but the line ends", hint, self.end)
        return formulas.parameter(declared[0])


class PlotAgainst(NamedTuple):
    expression: Node
    axis: Node  # a parameter, or a cell of a table
    bounds: tuple[Fraction, Fraction] | None

    @staticmethod
    def parse(parser: Parser) -> "PlotAgainst":
        expression = parser.arithmetic()
        if not parser.accept("against", "for", "vs"):
            raise parser.unexpected("`against`", "as in plot P(heavy | delayed) against P(heavy)")
        axis = parser.arithmetic()
        bounds = _bounds(parser.arithmetic()) if parser.accept("from", "in") else None
        return PlotAgainst(expression, axis, bounds)

    def run(self, context: CommandContext) -> Outcome:
        if self.axis.kind != "probability":
            context = _declaring(context, self.axis, self.expression)
            varying, value = _declared(context, self.axis), context.state.notebook.values.get(self.axis.text)
            context = context.supposing(_with_symbol(context, varying, self.expression))
            return Outcome(self._plotted(context, varying, value), asked_in=context.state)
        varying = formulas.parameter(_CELL_PARAMETER)
        model, now = self._with_free_cell(context, varying)
        numbers = self._plotted(context.supposing(context.state._replace(model=model)), varying, now)
        note = f"{varying} is {self.axis.text}, now {board_text(now)}. The rest of its row keeps its proportions."
        return Outcome(replace(numbers, notes=[*numbers.notes, note]))

    def _plotted(self, context: CommandContext, varying: Parameter, now: Number | None = None) -> Numbers:
        bounds = self.bounds or _EVERY_PROBABILITY
        if context.state.model.names.has_continuous:
            typed = bounds if self.axis.kind == "probability" else self.bounds
            numbers = plotted(Trials(context, varying), self.expression, typed, self.axis.text, now)
            if _has_large_mixture(context):
                return numbers
            with suppress(ProbError):  # where there is a formula, it says more than the heights at the ends
                return replace(calculated(context, self.expression), figures=numbers.figures, working=None)
            return numbers
        answer = partial(calculated, node=self.expression)
        pieces = _pieces(context, Interval(varying, *bounds), answer, lambda numbers: numbers.rows)
        domain = Domain(context.state.model, queries_in(context, self.expression), varying)
        if len(pieces) > 1:
            return piecewise_plot(pieces, domain, bounds, self.axis.text, now)
        _, numbers = pieces[0]
        return replace(numbers, figures=[sweep_plot(numbers, domain, bounds, self.axis.text, now)], working=None)

    def _with_free_cell(self, context: CommandContext, varying: Parameter) -> tuple[Model, Number]:
        """The model in which the cell on the axis is that parameter, and what the cell held."""
        model, node = context.state.model, self.axis
        named = context.conditions.query(node)
        queries = [named, *queries_in(context, self.expression)]
        network = network_of(model, [variable for query in queries for variable in query.horizon()])
        cell = named.own_part
        table = network[cell.asked[0].name]
        (own, compound), (parents, compound_conditions) = separate(cell.events), separate(cell.evidence)
        has_only_states = named.is_plain and not (named.columns or compound or compound_conditions)
        if not has_only_states or len(own) != 1 or set(parents) != set(table.parents):
            raise node.error(
                f"{node.text} is not a cell of a table",
                f"give one state of {table.name}, and a state for each of its parents",
            )
        row, state = tuple(parents[parent] for parent in table.parents), own[table.variable]
        numbers = [number for number in table.cells.row(row) if number is not None and not is_formula(number)]
        if len(numbers) < table.variable.size or varying.name in context.state.notebook.parameters:
            raise node.error(f"that row must hold only numbers, and no parameter may be called {varying}")
        network = network.with_table(with_free_cell(table, row, state, varying))
        if isinstance(model, TemporalModel) or not isinstance(model, NetworkModel):
            return network, numbers[state]  # in time, the cell varies at its own time alone
        return model.with_network(network), numbers[state]


def _has_large_mixture(context: CommandContext) -> bool:
    """Its formula would have a term for each component. That is slow to make, and algebra could not solve it."""
    tables = (table for table in context.state.network if table.variable.is_continuous)
    return any(world_count(table.parents) > _MOST_COMPONENTS for table in tables)


def _pieces(
    context: CommandContext, whole: Interval, answer: Callable[[CommandContext], Found], key: Callable[[Found], object]
) -> list[tuple[Interval, Found]]:
    """The answer in each range of the parameter. There is only one, unless a decision turns on it."""
    state = context.state
    if not isinstance(state.model, InfluenceDiagram):
        return [(whole, answer(context))]
    pieces = piecewise(state.model, whole, lambda diagram: answer(context.supposing(state._replace(model=diagram))))
    return joined(pieces, key)


def _with_symbol(context: CommandContext, unknown: Parameter, *sides: Node) -> State:
    """The state with the unknown a symbol. Plain arithmetic does not care what it does to the tables."""
    if any(part.is_query or part.kind == "statistic" for side in sides for part in side.descendants()):
        return freed(context, context.state, unknown.name)
    values = context.state.notebook.values
    return with_values(context.state, {name: value for name, value in values.items() if name != unknown.name})


def _bounds(node: Node) -> tuple[Fraction, Fraction]:
    if node.kind == "range" and len(node.parts) > 1:
        low, high = map(exact, node.parts)
        if low < high:
            return low, high
    raise node.error("expected a range", "such as 0..0.1")


def _declaring(context: CommandContext, unknown: Node | None, *sides: Node) -> CommandContext:
    """A new name that the line uses, such as x in P(X < x), is a parameter for this line alone."""
    state = context.state
    if not unknown or unknown.kind != "name" or unknown.text in state.notebook.parameters:
        return context
    name, names = unknown.text, state.model.names
    if name not in (part.text for side in sides for part in side.descendants()):
        return context
    rivals = [each for each in names.find_variables(name) if each.name == name or not each.is_continuous]
    if rivals or names.find_states(name):
        raise unknown.error(f"{name} names something in the model, and is no parameter", "choose another letter")
    parameters = {**state.notebook.parameters, name: formulas.parameter(name)}
    return context.supposing(state.with_notebook(state.notebook._replace(parameters=parameters)))


def _declared(context: CommandContext, node: Node) -> Parameter:
    parameter(node, context.state.notebook.parameters)  # it refuses any other name
    return formulas.parameter(node.text)
