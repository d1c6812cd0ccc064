"""Factor operations by hand."""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, over, plus
from probtui.core.base.numbers import is_formula, total
from probtui.core.base.words import counted, listed
from probtui.core.derivation.factors import Named
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import written
from probtui.core.probability.cpd import check_size
from probtui.core.probability.events import separate
from probtui.core.probability.factor import Factor
from probtui.core.probability.names import choose
from probtui.core.probability.stale import up_to_date
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.tables import flattened
from probtui.sessions.language.constants import constant
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_OPERATIONS = ["sum", "max", "reduce", "normalise", "normalize"]


def factor(turn: Turn) -> Result:
    parser = turn.parser
    if parser.at_end:
        named = [_known(name, found).term for name, found in turn.state.factors.items()]
        return Result(
            figures=[equation(term) for term in named], notes=[] if named else ["No factor has been named yet."]
        )
    name = parser.label("a factor's name", ("=", "(", "*"))
    scope = turn.resolver.variables(parser.events()) if parser.accept("(") else None
    if scope:
        parser.expect(")")
    worker = _Worker(turn)
    if parser.at_end and not scope:
        made = worker.evaluate(name).factor()
    else:
        parser.expect("=")
        made = typed_factor(turn, scope, parser.arithmetic()) if scope else worker.evaluate(parser.event()).factor()
        parser.finish()
        turn.update(factors={**turn.state.factors, name.text: made})
    columns = [variable.name for variable in made.variables]
    derive = (lambda: worker.steps) if worker.steps else None
    return Result(f"{name.text}({written(made.variables)})", columns, list(made.rows()), derive=derive, bars=False)


def _known(name: str, factor: Factor) -> Named:
    return Named.given(name, factor.variables, lambda: factor)


def typed_factor(turn: Turn, scope: Sequence[Variable], node: Node) -> Factor:
    numbers = [constant(item, turn.state.parameters) for item in flattened(node, scope)]
    shape = [variable.size for variable in scope]
    if len(numbers) != math.prod(shape):
        raise node.error(
            f"expected {counted(math.prod(shape), 'number')}, not {len(numbers)}", "the last variable varies fastest"
        )
    return Factor(scope, np.array(numbers, dtype=object).reshape(shape))


class _Worker:
    """Evaluates an expression of factors, with a step for each operation."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.steps: list[Step] = []

    def evaluate(self, node: Node) -> Named:
        with node.blamed():
            if node.kind == "probability":
                return self._table(node)
            if node.kind == "product" and all(part.kind != "/" for part in node.parts):
                return self._made("Multiply", [self.evaluate(part) for part in node.parts])
            if node.kind == "call":
                return self._call(node.parts[0], node.parts[1], node.parts[2:])
            names = list(self.turn.state.factors)
            name = names[choose(node.text, names, "factor")]
            return _known(
                name, up_to_date(self.turn.state.factors[name], self.turn.resolver.names, f"the factor {name}")
            )

    def _table(self, node: Node) -> Named:
        """Standing evidence stays out of it: `reduce` is one of the operations being practised."""
        query, network = self.turn.resolver.query(node), self.turn.network
        table = network[query.asked[0].name]
        if query.left == (table.variable,) and set(query.right) == set(table.parents) and table.cells.holes is None:
            made = Factor.of(table)
        else:
            variables, rows = (*query.targets, *query.contexts), answer(network, query, "exact")
            values = np.zeros([variable.size for variable in variables], dtype=object)
            for key, value in rows:
                values[tuple(variable.states.index(label) for variable, label in zip(variables, key))] = value
            made = Factor(variables, values)
        named = _known("P", made)
        named.label = Term("P", (written(query.left),), (written(query.right),) if query.right else ())
        return named

    def _made(
        self, rule: str, inputs: Sequence[Named], gone: Sequence[Variable] = (), operation: np.ufunc = np.add
    ) -> Named:
        made = Named(f"τ{len(self.steps) + 1}", inputs, gone, operation)
        check_size(made.joined)
        self.steps.append(made.step(rule, Detail.BRIEF))
        return made

    def _call(self, function: Node, first: Node, rest: Sequence[Node]) -> Named:
        with function.blamed():
            operation = _OPERATIONS[choose(function.text, _OPERATIONS, "factor operation")]
        source, resolver = self.evaluate(first), self.turn.resolver
        if operation.startswith("normali"):
            if rest:
                raise rest[0].error(f"{operation} takes one factor, and makes all its cells sum to 1")
            return self._normalised(source)
        observed, compound = separate(resolver.events(rest)) if operation == "reduce" else ({}, [])
        variables = list(observed) or resolver.variables(rest if not compound else ())
        if not variables or compound or not set(variables) <= set(source.variables):
            example = f"{operation}(f, X{'=x' * (operation == 'reduce')})"
            raise ProbError(
                f"{operation} needs variables of the factor: {listed((v.name for v in source.variables), 'or')}",
                f"as in {example}",
            )
        if operation == "max" and any(map(is_formula, source.factor().values.flat)):
            raise ProbError("formulas have no maximum until the parameters have values")
        if operation != "reduce":
            return self._made(
                f"{operation.capitalize()} out", [source], variables, np.add if operation == "sum" else np.maximum
            )
        made = _known(f"τ{len(self.steps) + 1}", source.factor().reduced(observed))
        said = f"Keep the rows of {source.name} with {listed(f'{v.name}={v.states[s]}' for v, s in observed.items())}."
        self.steps.append(Step("Reduce", [said], made.working, Detail.BRIEF))
        return made

    def _normalised(self, source: Named) -> Named:
        before = source.factor()
        if (weight := total(before.values.flat)) == 0:
            raise ProbError("this factor is 0 everywhere, so it cannot be normalised")
        made = _known(f"τ{len(self.steps) + 1}", before.normalised())
        rows = [
            (*key, equation(over(value, weight), after))
            for (key, value), (_, after), _ in zip(before.rows(), made.factor().rows(), range(64))
        ]
        grid = Grid([*(variable.name for variable in made.variables), made.term], rows, made.size - len(rows))
        self.steps.append(Step("Normalise", [equation(Term("Z"), plus(before.values.flat), weight), grid]))
        return made
