"""Exercises on the user's own model, where it has numeric variables, named distributions, draws or a chain."""

import math
import random
from collections.abc import Callable

from probtui.core.base.numbers import as_float, is_formula, is_numeral
from probtui.core.base.words import counted, spelled
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.events import Is
from probtui.core.probability.urn import count_text
from probtui.core.probability.variable import BEFORE, Variable
from probtui.core.tutor import advice
from probtui.core.tutor.exercises import Exercise, between, pick, some

# So that an exercise can be worked by hand.
_MOST_STATES = 12
_MOST_ANCESTORS = 4
_MOST_CHAIN_STATES = 6
_EARLY_VARIABLES = 40  # only so many are looked at
_EARLY_DRAWS = 3


def draw_exercise(model: Model, topic: str, rng: random.Random) -> Exercise | None:
    """None if the model has nothing for the topic. One may still turn out trivial, or have no answer."""
    if isinstance(model, TemporalModel):
        return _on_chain(model, rng) if topic == "chains" else None
    makers: dict[str, Callable[[BayesNet, random.Random], Exercise | None]] = {
        "expectation": _on_expectation,
        "variance": _on_variance,
        "distributions": _on_distribution,
        "draws": _on_draws,
    }
    return makers[topic](model.network, rng) if topic in makers and isinstance(model, NetworkModel) else None


def _is_numeric(variable: Variable) -> bool:
    return 1 < variable.size <= _MOST_STATES and all(is_numeral(state.removeprefix("-")) for state in variable.states)


def _numeric(network: BayesNet) -> list[Variable]:
    """Those whose mean takes only a short table, or a formula."""
    return [
        table.variable
        for table in list(network)[:_EARLY_VARIABLES]
        if (_is_numeric(table.variable) or (table.is_named and not table.parents))
        and len(network.factors([table.variable])) <= _MOST_ANCESTORS
    ]


def _case(variable: Variable, rng: random.Random) -> Is:
    return Is.state(variable, pick(rng, range(variable.size)))


def _on_expectation(network: BayesNet, rng: random.Random) -> Exercise | None:
    variables = some(rng, _numeric(network), 2)
    if not variables:
        return None
    x, y = spelled(variables[0].name), spelled(variables[-1].name)
    a, b = between(rng, 2, 5), between(rng, 1, 9)
    options = [(f"E[{x}]", advice.MEAN), (f"E[{a} * {x} + {b}]", advice.LINEARITY)]
    if _is_numeric(variables[0]):
        options.append((f"E[{x}**2]", advice.MEAN_OF_FUNCTION))
        options.append((f"E[{x} | {x} >= {pick(rng, variables[0].states[1:])}]", advice.CONDITIONAL_MEAN))
    if x != y:
        options.append((f"E[{a} * {x} - {y}]", advice.LINEARITY))
    related = [network[name].variable for name in network.neighbours(variables[0].name)]
    related = [other for other in related if other.size <= _MOST_STATES and not network[other.name].is_named]
    if related:
        options.append((f"E[{x} | {_case(pick(rng, related), rng)}]", advice.CONDITIONAL_MEAN))
    return Exercise("expectation", *pick(rng, options))


def _on_variance(network: BayesNet, rng: random.Random) -> Exercise | None:
    variables = some(rng, _numeric(network), 2)
    if not variables:
        return None
    x, y = spelled(variables[0].name), spelled(variables[-1].name)
    a, b = between(rng, 2, 5), between(rng, 1, 9)
    options = [
        (f"Var({x})", advice.VARIANCE),
        (f"SD({x})", advice.DEVIATION),
        (f"Var({a} * {x} + {b})", advice.SCALING),
    ]
    if x != y:
        options.append((f"Var({x} {pick(rng, '+-')} {y})", advice.VARIANCE_OF_SUM))
        options.append((f"Cov({x}, {y})", advice.COVARIANCE))
    return Exercise("variance", *pick(rng, options))


def _on_distribution(network: BayesNet, rng: random.Random) -> Exercise | None:
    """On one row of a named table: the question gives its parents."""
    tables = [table for table in network if isinstance(table, NamedTable) and table.named]
    if not tables:
        return None
    table = pick(rng, tables)
    index = pick(rng, list(table.named))
    law, x = table.named[index].distribution, spelled(table.name)
    cases = ", ".join(str(Is.state(parent, state)) for parent, state in zip(table.parents, index))
    given = f" | {cases}" if cases else ""
    sign, bound = pick(rng, ("<", "<=", ">", ">=")), law.first + between(rng, 1, 2)  # so that it has few terms
    options = [
        (f"P({x}={_likely_value(law, rng)}{given})", advice.ONE_VALUE),
        (f"P({x} {sign} {bound}{given})", advice.TAIL),
        (pick(rng, (f"E[{x}{given}]", f"Var({x}{given})")), advice.NAMED_MOMENT),
    ]
    return Exercise("distributions", *pick(rng, options))


def _likely_value(law: Discrete, rng: random.Random) -> int:
    middle = law.first if is_formula(law.mean) else math.floor(as_float(law.mean))
    return max(law.first, middle + between(rng, -2, 2))


def _on_draws(network: BayesNet, rng: random.Random) -> Exercise | None:
    if not network.names.hands:
        return None
    hand = pick(rng, network.names.hands)
    first, *others = (_case(draw, rng) for draw in some(rng, hand.draws[:_EARLY_DRAWS], 2))
    count = count_text(hand.draws, first.states, is_of_all=len(network.names.hands) == 1)
    options = [
        (f"P({count} = {between(rng, 1, min(len(hand.draws), _EARLY_DRAWS))})", advice.COUNT_OF_DRAWS),
        (f"P({count} >= 1)", advice.NONE_DRAWN),
    ]
    for second in others:
        both = sorted((first, second), key=lambda event: hand.draws.index(event.variable))
        options += [(f"P({both[0]}, {both[1]})", advice.IN_TURN), (f"P({first} | {second})", advice.BY_SYMMETRY)]
    return Exercise("draws", *pick(rng, options))


def _on_chain(model: TemporalModel, rng: random.Random) -> Exercise | None:
    names = [
        name
        for name, table in model.steps.items()
        if table.scope[:-1] == (name + BEFORE,) and 1 < table.variable.size <= _MOST_CHAIN_STATES
    ]
    if not names:
        return None
    name = pick(rng, names)
    x, states = spelled(name), [spelled(state) for state in some(rng, model.steps[name].variable.states, 3)]
    start, goal, *others = states
    steps, end = between(rng, 2, 3), pick(rng, states)
    opening = f"{x} starts at {start}."
    options = [
        (
            f"P({x}[{model.start + steps}]={end} | {x}[{model.start}]={start})",
            advice.STEPS,
            f"{opening} How likely is it to be at {end} after {counted(steps, 'step')}?",
        ),
        (
            f"time to {x}={goal} from {x}={start}",
            advice.TIME,
            f"{opening} On average, how many steps until it is at {goal}?",
        ),
    ]
    for other in others:
        line = f"reach {x}={goal} before {x}={other} from {x}={start}"
        options.append((line, advice.REACH, f"{opening} How likely is it to reach {goal} before {other}?"))
        wording = f"{opening} On average, how many steps until it is at {goal} or {other}?"
        options.append((f"time to {x} in {{{goal}, {other}}} from {x}={start}", advice.TIME, wording))
    return Exercise("chains", *pick(rng, options))
