"""A kind of model that is no Bayesian network needs only its factors. This one is Koller & Friedman's Misconception."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from support import refusal, run

from probtui import Session
from probtui.core.models.model import Factorised
from probtui.core.probability.cells import Weights
from probtui.core.probability.names import Names
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable


class MarkovNet(Factorised):
    kind = "a Markov network"

    def __init__(self, potentials):
        self.potentials = potentials

    @property
    def variables(self):
        return tuple(dict.fromkeys(variable for potential in self.potentials for variable in potential.family))

    @property
    def graph(self):
        return {
            name: [other for potential in self.potentials if name in potential.scope for other in potential.scope]
            for name, _ in self.variables
        }

    @property
    def names(self):
        return Names(self.variables)

    def factors(self, variables):
        return self.potentials

    def with_factor(self, factor):
        return MarkovNet([*self.potentials, factor])


@pytest.fixture
def session():
    tables = {"AB": [30, 5, 1, 10], "BC": [100, 1, 1, 100], "CD": [1, 100, 100, 1], "DA": [100, 1, 1, 100]}
    potentials = [
        Potential(pair, [Variable(name, ("0", "1")) for name in pair], Weights(np.reshape(cells, (2, 2))))
        for pair, cells in tables.items()
    ]
    session = Session()
    session.state = session.state.starting_over(MarkovNet(potentials))
    return session


# The book's figure 4.2 has Z = 7,201,840, and 5,000,000 for a0, b1, c1, d0.
@pytest.mark.parametrize("arithmetic", ["exact", "float"])
def test_the_engine_takes_factors_that_are_not_normalised(session, arithmetic):
    run(session, f"set arithmetic {arithmetic}")
    assert run(session, "P(A=0, B=1, C=1, D=0)").value == pytest.approx(5_000_000 / 7_201_840)
    assert run(session, "P(B=1)").value == pytest.approx(5_301_510 / 7_201_840)
    assert run(session, "posterior")["B", "1"] == pytest.approx(5_301_510 / 7_201_840)


def test_evidence_of_each_kind_reaches_it(session):
    assert run(session, "P(B=1 | B likelihood <2, 1>)").value == Fraction(5_301_510, 5_301_510 + 2 * 1_900_330)
    assert run(session, "observe P(B) = <0.3, 0.7>", "P(B=1)").value == Fraction(7, 10)
    assert round(run(session, "retract", "observe C=0", "P(B=1)").value, 2) == Fraction(6, 100)


def test_large_products_do_not_overflow():
    variables = [Variable(f"X{number}", ("0", "1")) for number in range(12)]
    table = Weights(np.array([[1000, 7], [3, 900]]))
    session = Session()
    session.state = session.state.starting_over(
        MarkovNet([Potential(b.name, [a, b], table) for a, b in pairwise(variables)])
    )
    weights = np.linalg.matrix_power(np.array([[1000, 7], [3, 900]], dtype=object), 11).sum(axis=1)
    result = run(session, "P(X0)")
    assert result["0"] == Fraction(weights[0], weights.sum())
    assert "0.7" in repr(result)


@pytest.mark.parametrize(
    "line",
    [
        *("P(A | do(B=0))", "P(A) using propagation", "P(A) using weighting", "A ⊥ B", "blanket A", "parameters"),
        *("write m.prob", "write m.dot", "show", "show A", "factor f = P(A)"),
    ],
)
def test_what_needs_arrows_is_refused(session, line):
    assert "Markov network" in refusal(session, line)
