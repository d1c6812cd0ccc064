"""The working of questions about variables with no last state."""

import pytest
from marker import assert_every_equation_holds, marked
from support import answer

MODEL = (
    "new",
    "Tries ~ geometric(1/6)",
    "Calls, Texts ~ poisson(2)",
    "Third ~ negative_binomial(3, 1/2)",
    "var Busy",
    "P(busy) = 0.3",
    "P(Orders | busy) = poisson(5)",
    "P(Orders | ¬busy) = poisson(2)",
)


@pytest.mark.parametrize(
    "line",
    ["P(Tries > 10 | Tries > 4)", "P(Calls >= 2)", "P(Third > 6)", "Var(Tries | Tries > 4)", "E[Calls | Calls > 0]"],
)
def test_as_a_marker_reads_it(line, snapshot):
    assert marked(*MODEL, line) == snapshot


@pytest.mark.parametrize(
    "lines",
    [
        ["P(Calls)"],
        ["P(Tries | Tries > 4)"],
        ["P(Third in 5..30 | Third != 7)"],
        ["P(Tries > 500000 | Tries > 499990)"],
        ["P(busy | Orders > 4)"],
        ["P(Orders = 3)"],
        ["P(Orders)"],
        ["P(Calls = 2 | Calls + Texts = 5)"],
        ["P(Tries > Calls)"],
        ["P(Calls > 3 | do(Tries = 4), Texts > 1)"],
        ["Var(Orders)"],
        ["Corr(Calls, Calls + Texts)"],
        ["SD(2*Tries + Calls)"],
        ["E[(Calls + 1)**3 | Calls > 2]"],
        ["E[Orders | Busy]"],
        ["E[1/Tries]"],
        ["Kept ~ binomial(Calls, 1/2)", "P(Calls = 3 | Kept = 1)"],
        ["Kept ~ binomial(Calls, 1/2)", "P(Kept > 1 | Calls = 6)"],
        ["set arithmetic float", "P(Calls > 3 | Calls > 1)"],
        ["param p", "Wait ~ geometric(p)", "P(Wait > 5 | Wait > 2)"],
    ],
    ids=lambda lines: lines[-1],
)
def test_every_equation_holds(lines):
    steps = answer(*MODEL, *lines).steps
    assert steps
    assert_every_equation_holds(steps)
