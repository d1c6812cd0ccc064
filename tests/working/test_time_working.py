"""The working of filtering, smoothing, Viterbi and the stationary distribution."""

import random
from fractions import Fraction

import pytest
from marker import assert_every_equation_holds, marked, page
from support import answer, run, started

from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, outline
from probtui.core.inference.forward_backward import Chain

UMBRELLA = (
    "var Rain[t] in {rain, dry}",
    "var U[t] in {yes, no}",
    "P(Rain[0]) = uniform",
    "P(Rain[t]=rain | Rain[t-1]=rain) = 0.7",
    "P(Rain[t]=rain | Rain[t-1]=dry) = 0.3",
    "P(U[t]=yes | Rain[t]=rain) = 0.9",
    "P(U[t]=yes | Rain[t]=dry) = 0.2",
)


def chain_of(*rows):
    states = [f"s{number}" for number in range(len(rows))]
    tables = [f"P(S[t] | S[t-1]={state}) = [{row}]" for state, row in zip(states, rows)]
    return [f"var S[t] in {{{', '.join(states)}}}", "P(S[0]) = uniform", *tables]


def random_row(generator, size, least):
    weights = [generator.randint(least, 3) for _ in range(size)]
    weights[generator.randrange(size)] += 1
    return ", ".join(str(Fraction(weight, sum(weights))) for weight in weights)


@pytest.mark.parametrize(
    "line",
    [
        "filter Weather",
        "predict Weather ahead=4",
        "smooth Weather",
        "viterbi Weather",
        "stationary Weather",
        "stationary Umbrella",
        "P(Weather[3])",
        "P(Weather[10]=sun)",
    ],
)
def test_weather(line, snapshot):
    assert marked("load weather", line) == snapshot


def test_smoothing_has_the_books_unscaled_message():
    text = marked(*UMBRELLA, "set numbers decimal", "smooth Rain[1] | U[1..] = [yes, yes]")
    assert all(part in text for part in ("b₂:₂", "⟨0.69, 0.41⟩", "⟨0.8182, 0.1818⟩", "⟨0.8834, 0.1166⟩"))


def test_viterbi_says_how_to_get_the_books_figure():
    text = marked(*UMBRELLA, "viterbi Rain | U[1..] = [yes, yes, no, yes, yes]")
    assert "divide by 0.55" in " ".join(text.split())
    for ours, theirs in zip((0.45, 0.2835, 0.019845, 0.0183708, 0.011573604), (0.8182, 0.5155, 0.0361, 0.0334, 0.0210)):
        assert f"= {ours}" in text
        assert round(ours / 0.55, 4) == theirs
    assert "rain ← rain ← dry ← rain ← rain" in text


@pytest.mark.parametrize(
    "rows",
    [
        ("0.5, 0.3, 0.2", "0.1, 0.6, 0.3", "0.4, 0.4, 0.2"),
        ("0, 1, 0, 0", "1/3, 0, 2/3, 0", "0, 2/3, 0, 1/3", "0, 0, 1, 0"),
        ("1, 0, 0, 0", "0.5, 0, 0.5, 0", "0, 0, 0, 1", "0, 0, 1, 0"),
    ],
    ids=["regular", "periodic", "reducible"],
)
def test_balance_equations_are_solved(rows, snapshot):
    assert marked(*chain_of(*rows), "stationary S") == snapshot


@pytest.mark.parametrize("seed", range(14))
def test_every_equation_holds_on_random_chains(seed):
    generator, size = random.Random(seed), 2 + seed % 7
    session = started(
        *chain_of(*(random_row(generator, size, least=0) for _ in range(size))),
        "var E[t] in {x, y}",
        *(f"P(E[t] | S[t]=s{state}) = [{random_row(generator, 2, least=1)}]" for state in range(size)),
        "observe E[1..] = [x, ?, y, x]",
        "set arithmetic float" if seed % 2 else "set arithmetic exact",
    )
    for line in ("stationary S", "predict S", "smooth S ahead=1", "viterbi S", "viterbi S from=3", "P(S[2] != s0)"):
        assert_every_equation_holds(run(session, line).steps)


@pytest.mark.parametrize("given", ["do(Weather[2]=sun)", "Weather[2] likelihood <3, 1>", "P(Weather[2]=sun) = 0.3"])
@pytest.mark.parametrize("command", ["filter", "smooth", "viterbi"])
def test_every_equation_holds_under_soft_evidence_and_interventions(command, given):
    standing = given if given.startswith("do") else f"observe {given}"
    assert_every_equation_holds(answer("load weather", standing, f"{command} Weather").steps)


@pytest.mark.parametrize("line", ["filter Rain", "smooth Rain", "viterbi Rain", "P(Rain[7])"])
def test_a_long_series_is_folded_and_does_not_underflow(line):
    result = answer(*UMBRELLA, f"observe U[1..] = [{', '.join(['yes', 'no', 'no'] * 1000)}]", line)
    shown = outline(result.steps, Detail.FULL)
    report = recheck(shown)
    assert len(shown) < 20
    assert report.checked and not report.wrong and not report.unchecked
    assert "more steps of the same kind" in page(result)
    assert "⟨0, 0⟩" not in page(result)


def test_a_scaled_backward_message_would_be_caught(monkeypatch):
    unscaled = Chain.later_evidence
    monkeypatch.setattr(Chain, "later_evidence", lambda chain, step: [b * (step + 1) for b in unscaled(chain, step)])
    assert recheck(outline(answer("load weather", "smooth Weather").steps, Detail.FULL)).wrong
