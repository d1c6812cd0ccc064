"""The usual mistakes with random variables. Each wrong number is worked out here, apart from the engine."""

import math
from fractions import Fraction
from math import comb, perm

import pytest
from support import answer

DICE = ("load dice",)
COIN = ("X ~ binomial(10, 0.3)",)
URN = ("A, B, C ~ draw({red: 3, blue: 5})",)
WAIT = ("G ~ geometric(1/6)",)
RUIN = (
    "var Coins[t] in 0..4",
    "var Bet[t] in {-1, 1}",
    "P(Bet[t]) = <3/5, 2/5>",
    "Coins[t] := Coins[t-1] + Bet[t] * (0 < Coins[t-1] < 4)",
)
LIGHT = ("var L[t] in {on, off}", "P(L[0]) = <1, 0>", "P(L[t] | L[t-1]) = <<0.9, 0.1>, <0.4, 0.6>>")
DIE = Fraction(35, 12)  # its variance
P = Fraction(3, 10)


def binomial(values, n=10, p=P, orders=comb):
    return sum(orders(n, k) * p**k * (1 - p) ** (n - k) for k in values)


def mistake(model, question, typed):
    result = answer(*model, f"check {question} = {typed}")
    assert result.holds is False
    return result.to_json()["mistake"]


@pytest.mark.parametrize(
    ("model", "question", "typed", "name"),
    [
        (DICE, "Var(Red)", Fraction(sum(k * k for k in range(1, 7)), 6), "second-moment"),
        (DICE, "Var(Red)", 3.5**2, "squared-mean"),
        (DICE, "Var(Red)", round(math.sqrt(DIE), 3), "sd-for-variance"),
        (DICE, "SD(Red)", DIE, "variance-for-sd"),
        (DICE, "Var(3Red)", 3 * DIE, "scale-not-squared"),
        (DICE, "Var(Red + 2)", DIE + 2, "constant-added"),
        (DICE, "Var(Red - Blue)", 0, "variances-subtracted"),
        (DICE, "Var(Red + Sum)", 3 * DIE, "covariance-ignored"),
        ((*DICE, "T := Red + Sum"), "Var(T)", 3 * DIE, "covariance-ignored"),
        (DICE, "SD(Red + Blue)", round(2 * math.sqrt(DIE), 3), "deviations-added"),
        (DICE, "E[1/Red]", Fraction(2, 7), "function-of-mean"),
        (DICE, "E[Sum | Red=6]", 7, "ignored-evidence"),
        ((*DICE, "observe Red=6"), "E[Sum]", 7, "ignored-evidence"),
        (DICE, "E[Sum | Red]", "<7, 7, 7, 7, 7, 7>", "ignored-evidence"),
        (DICE, "E[Sum | do(Red=6)]", 7, "ignored-intervention"),
        (COIN, "E[X]", 5, "unweighted-mean"),
        (DICE, "Corr(Red, Sum)", DIE, "covariance-for-correlation"),
        (DICE, "H(Red)", round(math.log(6), 3), "nats-for-bits"),
        (DICE, "P(Sum=7)", Fraction(1, 11), "equally-likely"),
        (COIN, "P(X >= 3)", binomial(range(4, 11)), "boundary"),
        (COIN, "P(X < 3)", binomial(range(4)), "boundary"),
        (COIN, "P(2 < X ≤ 5)", binomial(range(2, 5)), "boundary"),
        (COIN, "P(X in 2..5)", binomial(range(2, 5)), "boundary"),
        (COIN, "1 - P(X <= 2)", binomial(range(2, 11)), "boundary"),
        (COIN, "P(X >= 3)", binomial([3]), "one-value-only"),
        (COIN, "P(X=3)", binomial(range(4)), "tail-for-one-value"),
        (COIN, "P(X=3)", P**3 * (1 - P) ** 7, "forgotten-coefficient"),
        (COIN, "P(X >= 2)", 1 - binomial([0, 1], orders=lambda n, k: 1), "forgotten-coefficient"),
        (COIN, "P(X=3)", binomial([3], p=1 - P), "p-swapped"),
        (("param p", "X ~ binomial(4, p)"), "P(X=1)", "4 * p^3 * (1 - p)", "p-swapped"),
        (("X ~ binomial(1000, 0.3)",), "P(X >= 300)", f"{float(binomial(range(301, 1001), 1000)):.4f}", "boundary"),
        (("X ~ hypergeometric(N=52, K=4, n=5)",), "P(X >= 1)", 1 - Fraction(48, 52) ** 5, "with-replacement"),
        (("X ~ binomial(5, 4/52)",), "P(X=0)", Fraction(comb(48, 5), comb(52, 5)), "without-replacement"),
        (URN, "P(A=red, B=red)", Fraction(3, 8) ** 2, "with-replacement"),
        (URN, "P(count(red) = 1)", Fraction(3 * 5 * 4, perm(8, 3)), "forgotten-coefficient"),
        (("A, B ~ draw({red: 3, blue: 5}, replace=true)",), "P(A=red, B=red)", "3/8 * 2/7", "without-replacement"),
        (WAIT, "E[G]", 5, "counted-from-zero"),
        (WAIT, "P(G=3)", Fraction(5**3, 6**4), "counted-from-zero"),
        (WAIT, "P(G > 3)", Fraction(5, 6) ** 2, "boundary"),
        (("N ~ poisson(2)",), "P(N >= 2)", round(1 - 5 * math.exp(-2), 4), "boundary"),
        ((), "4 * C(13, 5)", 4 * perm(13, 5), "ordered-for-unordered"),
        ((), "perm(10, 3)", comb(10, 3), "unordered-for-ordered"),
        ((), "10^3", perm(10, 3), "without-replacement"),
        ((), "C(10, 3) * 0.3^3 * 0.7^7", P**3 * (1 - P) ** 7, "forgotten-coefficient"),
        ((), "1 - perm(365, 23) / 365^23", round(1 - (364 / 365) ** 22, 4), "one-match-only"),
        (LIGHT, "P(L[3]=on)", 0.85, "step-miscounted"),
        (LIGHT, "matrix L steps=3", "<0.85, 0.15, 0.6, 0.4>", "step-miscounted"),
        (LIGHT, "time to L=off from on", 9, "step-miscounted"),
        (RUIN, "reach Coins=4 from 1", Fraction(1, 4), "equally-likely"),
        (RUIN, "reach Coins=4 from 1", (1 - Fraction(2, 3)) / (1 - Fraction(2, 3) ** 4), "p-swapped"),
    ],
)
def test_a_mistake_is_named(model, question, typed, name):
    assert mistake(model, question, typed) == name


@pytest.mark.parametrize(
    ("model", "question"),
    [(DICE, "Var(Red)"), (COIN, "P(X >= 3)"), (URN, "P(A=red, B=red)"), (WAIT, "E[G]"), (RUIN, "reach Coins=4 from 1")],
)
def test_a_number_that_no_mistake_gives_gets_no_name(model, question):
    assert mistake(model, question, "0.7654") is None


def test_a_mistake_has_to_explain_every_row():
    assert mistake(DICE, "E[Sum | Red]", "<7, 7, 7, 7, 7, 8>") is None
