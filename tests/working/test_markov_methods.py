"""Every method on Markov networks, and mean field on both kinds, against sums over all the worlds."""

import math
import random
from fractions import Fraction
from itertools import pairwise, product

import pytest
from marker import assert_every_equation_holds, marked, page
from support import answer, refusal, started

MISCONCEPTION = [
    *(f"var {name} in {{{name.lower()}0, {name.lower()}1}}" for name in "ABCD"),
    "potential φ1(A, B) = <30, 5, 1, 10>",
    "potential φ2(B, C) = <100, 1, 1, 100>",
    "potential φ3(C, D) = <1, 100, 100, 1>",
    "potential φ4(D, A) = <100, 1, 1, 100>",
]


class Field:
    """A random Markov network. In its potentials no zero rules out the world of all first states."""

    def __init__(self, seed, zeros=False, tree=False, scale=1, size=5):
        chance = random.Random(seed)
        self.sizes = [chance.choice([2, 2, 3]) for _ in range(size)]
        if tree:
            scopes = [(chance.randrange(at), at) for at in range(1, size)] + [(2,)]
        else:
            scopes = [tuple(chance.sample(range(size), chance.choice([1, 2, 2, 3]))) for _ in range(size + 1)]
        self.tables = []
        for scope in scopes:
            cells = product(*(range(self.sizes[at]) for at in scope))
            least = 0 if zeros else 1
            self.tables.append((scope, {cell: scale * chance.randint(least if any(cell) else 1, 6) for cell in cells}))

    def session(self):
        lines = [f"var X{at} in {{{', '.join(f's{n}' for n in range(size))}}}" for at, size in enumerate(self.sizes)]
        for number, (scope, cells) in enumerate(self.tables):
            names = ", ".join(f"X{at}" for at in scope)
            lines.append(f"potential f{number}({names}) = <{', '.join(map(str, cells.values()))}>")
        return started(*lines)

    def weights(self, holds=lambda world: True):
        worlds = filter(holds, product(*map(range, self.sizes)))
        return {w: math.prod(cells[tuple(w[at] for at in scope)] for scope, cells in self.tables) for w in worlds}

    def posterior(self, at, holds):
        weights = self.weights(holds)
        totals = [sum(weight for w, weight in weights.items() if w[at] == state) for state in range(self.sizes[at])]
        return [Fraction(part, sum(totals)) for part in totals]


def last_is_first(world):
    return world[4] == 0


def numbers(result):
    return [row.value for row in result.answer.rows]


def floats(result):
    return list(map(float, numbers(result)))


METHODS = ["", "enumeration", "elimination", "elimination order=[X3, X1]", "junction", "cutset", "propagation"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", METHODS)
def test_exact_methods_and_their_working(method, seed):
    field = Field(seed, zeros=seed > 0, tree=method == "propagation")
    session, using = field.session(), f" using {method}" if method else ""
    result = session.run(f"P(X0 | X4=s0){using}")
    assert numbers(result) == field.posterior(0, last_is_first)
    assert_every_equation_holds(result.steps)
    if method != "propagation":
        result = session.run(f"P(X0=s0, X2=s0 | X4=s0 or X2=s1){using}")
        weights = field.weights(lambda world: world[4] == 0 or world[2] == 1)
        top = sum(weight for world, weight in weights.items() if world[0] == world[2] == 0)
        assert numbers(result) == [Fraction(top, sum(weights.values()))]
        assert_every_equation_holds(result.steps)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("power", [0, 400])
def test_estimates_and_mpe_whatever_the_scale(seed, power):
    field = Field(seed, zeros=seed % 2 == 1, tree=True, scale=10**power)
    session, exact = field.session(), field.posterior(0, last_is_first)
    session.run("set arithmetic float")
    assert floats(session.run("P(X0 | X4=s0) using loopy")) == pytest.approx(exact, abs=1e-8)
    assert floats(session.run("P(X0 | X4=s0) using gibbs n=4000 seed=1")) == pytest.approx(exact, abs=0.06)
    weights = field.weights(last_is_first)
    best = session.run("mpe | X4=s0")
    assert floats(best)[0] == pytest.approx(float(Fraction(max(weights.values()), sum(weights.values()))))
    assert_every_equation_holds(best.steps)


def coordinate_ascent(weights, sizes, rounds):
    """Each update from the logarithms of whole worlds. The last variable is observed."""
    beliefs = [[1 / size] * size for size in sizes[:-1]]
    for _, at in product(range(rounds), range(len(beliefs))):
        scores = [0.0] * sizes[at]
        for world, weight in weights.items():
            others = math.prod(belief[world[other]] for other, belief in enumerate(beliefs) if other != at)
            scores[world[at]] += others * math.log(weight)
        beliefs[at] = [math.exp(score) / sum(map(math.exp, scores)) for score in scores]
    return beliefs


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rounds", [1, 3])
def test_mean_field_is_coordinate_ascent(seed, rounds):
    field = Field(seed)
    beliefs = coordinate_ascent(field.weights(last_is_first), field.sizes, rounds)
    result = field.session().run(f"P(X0, X2 | X4=s0) using meanfield rounds={rounds}")
    assert floats(result) == pytest.approx([a * b for a in beliefs[0] for b in beliefs[2]])
    assert "product" in " ".join(result.answer.notes)
    assert_every_equation_holds(result.steps)


@pytest.mark.parametrize("seed", range(16))
def test_the_bound_never_falls_nor_passes_ln_z(seed):
    field = Field(seed, zeros=seed % 2 == 1)
    result = field.session().run("P(X0 | X4=s0) using mean field")
    walk = result.answer.working.walks["meanfield"](None)
    bounds = [walk._bound(updates) for updates in range(walk.last)]
    assert all(later >= earlier - 1e-9 for earlier, later in pairwise(bounds))
    assert -math.inf < bounds[-1] <= math.log(sum(field.weights(last_is_first).values())) + 1e-9
    assert sum(floats(result)) == pytest.approx(1)
    assert result.answer.fields["converged"]


def test_a_barren_variable_takes_part_in_mean_field():
    lines = ["var A in {a0, a1}", "var B in {b0, b1}", "P(A) = <0.3, 0.7>", "P(B | a0) = <0.9, 0.1>"]
    result = answer(*lines, "P(B | a1) = <0.5, 0.5>", "P(A) using variational rounds=1")
    first = 0.3 * math.sqrt(0.9 * 0.1)
    assert floats(result)[0] == pytest.approx(first / (first + 0.7 * 0.5))
    assert "whole network, with B" in " ".join(result.answer.notes)
    assert not result.answer.fields["converged"]


def test_mean_field_avoids_zeros_or_says_that_it_cannot():
    result = answer("load asia", "posterior using meanfield")
    assert all(0 <= value <= 1 for value in floats(result))
    assert -math.inf < result.answer.fields["bound"] <= 0
    lines = [f"var {name} in {{s0, s1}}" for name in "ABCD"]
    lines += ["potential u(A) = <9, 1>", "potential v(B) = <9, 1>", "potential w(C, D) = <0, 0, 0, 1>"]
    lines += ["potential x(A, B) = <1, 0, 0, 1>", "potential y(A, B, C) = <1, 0, 1, 1, 1, 1, 0, 1>"]
    assert "stuck on the zeros" in str(refusal(started(*lines), "P(A) using meanfield"))


@pytest.mark.parametrize("method", ["bayes", "prior", "rejection", "weighting"])
def test_methods_that_need_arrows_refuse(method):
    assert "needs arrows" in str(refusal(started(*MISCONCEPTION), f"P(A) using {method}"))


@pytest.mark.parametrize(
    ("line", "said"),
    [("check P(a0) = 5901530", "divided by Z"), ("check P(a0, b0) = 30/46", "reads φ1 as a probability")],
)
def test_check_names_the_slip(line, said):
    assert said in page(answer(*MISCONCEPTION, line), room=200)


@pytest.mark.parametrize(
    "line",
    [
        "P(B | c0)",
        "P(b1) using elimination",
        "P(A) using junction",
        "P(A | c0) using propagation",
        "mpe",
        "P(A) using meanfield",
        "matrix gibbs | c0, d0",
    ],
)
def test_the_working_on_the_misconception_network(line, snapshot):
    assert marked(*MISCONCEPTION, line) == snapshot
