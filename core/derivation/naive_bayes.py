"""Measurements in a line, such as `Density=0.697`: each joins the network for as long as it is needed."""

from collections.abc import Iterator, Sequence

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, over, plus, times, vector
from probtui.core.base.numbers import from_log, product, quotient, total
from probtui.core.base.words import printable
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Step
from probtui.core.learning.gaussian import Measured
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Is, mentioned, separate
from probtui.core.probability.names import matching
from probtui.core.probability.query import Conditional
from probtui.sessions.language.tokens import Token
from probtui.sessions.state import State


def with_measurements(state: State, tokens: Sequence[Token]) -> BayesNet:
    standing = {variable.name for variable in mentioned(state.evidence)}
    network = BayesNet(table for table in state.network if not isinstance(table, Measured) or table.name in standing)
    gaussians = state.learned.gaussians if state.learned else {}
    for at in (at for at, token in enumerate(tokens[:-1]) if token.sign in ("=", "!=", "<", ">", "<=", ">=")):
        spellings = (" ".join(token.text for token in tokens[max(at - words, 0) : at]) for words in (4, 3, 2, 1))
        name = next(
            (list(gaussians)[found[0]] for text in spellings if (found := matching(text, list(gaussians)))), None
        )
        if name is None or gaussians[name].label not in network.variables:
            continue
        value, sign = (tokens[at + 2], "-") if tokens[at + 1].sign == "-" else (tokens[at + 1], "")
        if tokens[at].sign != "=" or value.kind != "number":
            raise ProbError(
                f"{name} is a measurement, and takes one number", f"as in {name}=0.5", (tokens[at].start, value.end)
            )
        table = Measured(gaussians[name], printable(sign + value.text))
        if name in network and network[name].variable != table.variable and tokens[0].text != "observe":
            raise ProbError(
                f"{name} is already measured as {network[name].variable.states[0]}", f"`retract {name}` first"
            )
        network = network.with_table(table)
    return network


def naive_steps(board: Board, query: Conditional) -> list[Step] | None:
    """The textbook's product for each class, with a density for each measurement. None for any other query."""
    (observed, compound), network, label = separate(query.evidence), board.network, query.asked[0]
    tables = [network[variable.name] for variable in observed]
    if compound or query.contexts or query.asked[1:] or any(table.parents != (label,) for table in tables):
        return None
    weights, steps = [], []
    for state in range(label.size):
        case = Is.state(label, state)
        factors = [
            from_log(t.log_densities[state]) if isinstance(t, Measured) else t.cell((state, observed[t.variable])) or 0
            for t in tables
        ]
        prior = network[label.name].cell((state,))
        symbols = [
            board.p([Is.state(t.variable, observed[t.variable])], [case])._replace(
                name="p" if isinstance(t, Measured) else "P"
            )
            for t in tables
        ]
        weights.append(product([prior, *factors]))

        def counts(state: int = state, symbols: Sequence[Term] = symbols) -> Iterator[Step]:
            origins = (
                (symbol, table.origin((state, observed[table.variable]))) for symbol, table in zip(symbols, tables)
            )
            return (Step(origin[0], [equation(symbol, *origin[1].sides)]) for symbol, origin in origins if origin)

        steps.append(
            Step(
                board.name(case),
                [equation(times((board.p([case]), *symbols)), times((prior, *factors)), weights[-1])],
                counts,
            )
        )
    rows = [
        (f"{t.name}={t.variable.states[0]}", name, *numbers)
        for t in tables
        if isinstance(t, Measured)
        for name, *numbers in zip(
            label.states, t.gaussian.means.tolist(), t.gaussian.variances.tolist(), np.exp(t.log_densities).tolist()
        )
    ]
    rule = "p(x) = exp(−(x − μ)² / 2σ²) / sqrt(2πσ²), with the sample variance:"
    shares = [quotient(weight, total(weights)) for weight in weights]
    return [
        Step("Densities", [rule, Grid(["", label.name, "mean", "variance", "density"], rows)], opens_at=Detail.BRIEF),
        *steps,
        Step(
            "Normalise",
            [equation(board.p([label], query.evidence), over(vector(weights), plus(weights)), vector(shares))],
        ),
    ]
