"""sympy re-evaluates every equation of every command and method, and notices when one is corrupted."""

from dataclasses import replace
from fractions import Fraction

import pytest
from marker import assert_every_equation_holds, page
from support import answer, run, started

from probtui.core.base.expression import Call, Equation, Meaning, Operation, Over, Ratio, Term, Vector, equation
from probtui.core.base.numbers import total
from probtui.core.document.answers import Working
from probtui.core.document.contents import mathematics_in
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline
from probtui.core.methods import registry
from probtui.sessions.commands.registry import COMMANDS

SLIP = Fraction(1, 7)
QUESTIONS = [
    ("train", "P(Rain | miss)"),
    ("train", "P(Train)"),
    ("burglary", "P(Burglary | j, m)"),
    ("student", "P(Intelligence | l0, s1)"),
    ("dice", "P(Red | Sum=9)"),
    ("weather", "P(Weather[2])"),
]


def slipped(expression):
    """The expression with its first number or symbol a little off."""
    if isinstance(expression, Operation):
        first, *rest = expression.operands
        return expression._replace(operands=(slipped(first), *rest))
    if isinstance(expression, Vector):
        return Vector((slipped(expression.items[0]), *expression.items[1:]))
    if isinstance(expression, Over):
        return expression._replace(body=slipped(expression.body))
    if isinstance(expression, Call):
        return expression._replace(argument=slipped(expression.argument))
    if isinstance(expression, Term) and isinstance(expression.value, Meaning):
        axes, at = expression.value
        return expression._replace(value=Meaning(axes, lambda states: total([at(states) or 0, SLIP])))
    if isinstance(expression, Term):
        return expression._replace(value=total([expression.value, SLIP]))
    return total([getattr(expression, "value", expression), SLIP])


def whole_equations(nodes):
    for node in nodes:
        for claim in node.step.claims:
            for found in mathematics_in(claim):
                if isinstance(found, Equation) and len(found.sides) > 1:
                    yield Equation(found.sides)
        yield from whole_equations(node.children)


def assert_slips_are_caught(steps):
    """In the result of each equation. Within a side, a slip may rightly vanish in a maximum or beside a zero."""
    equations = [claim for claim in whole_equations(outline(steps, Detail.KEY)) if not is_arithmetic(claim.sides[-1])]
    corrupted = [Equation((*claim.sides[:-1], slipped(claim.sides[-1]))) for claim in equations]
    assert len(recheck(outline([Step("", corrupted)], Detail.KEY)).wrong) == len(corrupted)


def is_arithmetic(expression):
    first = expression.items[0] if isinstance(expression, Vector) else expression
    return isinstance(first, Operation | Over)


@pytest.mark.parametrize("command", [command for command in COMMANDS if command.examples], ids=lambda c: c.name)
def test_every_commands_examples(command):
    session = started(*([f"load {command.model}"] if command.model else []))
    for line in command.examples:
        steps = run(session, line).steps
        assert_every_equation_holds(steps)
        assert_slips_are_caught(steps)


@pytest.mark.parametrize("method", registry.NAMES)
def test_every_method_on_every_model_that_it_takes(method):
    results = [started(f"load {model}").run(f"{query} using {method}") for model, query in QUESTIONS]
    answered = [result for result in results if result.ok]
    assert answered
    for result in answered:
        assert_every_equation_holds(result.steps)
        assert_slips_are_caught(result.steps)


@pytest.mark.parametrize("method", ["enumeration", "elimination", "bayes"])
def test_a_slip_in_the_symbols_or_the_arithmetic_is_caught(method):
    steps = answer("load train", f"P(Rain | miss) using {method}").steps
    for claim in whole_equations(outline(steps, Detail.KEY)):
        for place, side in enumerate(claim.sides):
            corrupted = Equation((*claim.sides[:place], slipped(side), *claim.sides[place + 1 :]))
            assert recheck(outline([Step("", [corrupted])], Detail.KEY)).wrong


def test_the_user_is_told_of_a_corrupted_step():
    result = answer("load train", "P(Rain | delayed)")
    steps = [*result.answer.working.steps, Step("Addition", [equation(Ratio(98, 1000), Ratio(99, 1000))])]
    corrupted = replace(result, answer=replace(result.answer, working=Working(lambda: steps)))
    assert "does not hold" in page(corrupted) and "✓" not in page(corrupted)
    assert "✓ sympy re-evaluated all" in page(result)
