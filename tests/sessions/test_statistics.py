"""E, Var, SD, Cov, Corr, H and I, against brute force and published figures."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction

import pytest
from marker import assert_every_equation_holds
from scipy import stats
from support import RandomModel, answer, fractions, given, refusal, run, started, values

from probtui import Network
from probtui.sessions.views.question import Question

DICE = [f"X{number}" for number in range(1, 101)]
CHAIN = [
    "var X[t] in 0..2",
    "P(X[0]) = <1/2, 1/4, 1/4>",
    "P(X[t] | X[t-1]) = <<.6, .3, .1>, <.2, .5, .3>, <0, .5, .5>>",
]


def value(session, line):
    (found,) = values(run(session, line))
    return found


class Numeric(RandomModel):
    """Its states are the numbers 0, 1 and 2."""

    def session(self):
        return started(*(numeric(line) for line in self.lines))

    def quantity(self, depth=2):
        """A random expression, as text and as a function of worlds."""
        rng = self.random
        if depth == 0 or rng.random() < 0.2:
            name, (event, holds) = rng.choice(self.names), self.event(1)
            return rng.choice([(name, lambda w: w[name]), (name, lambda w: w[name]), (f"({numeric(event)})", holds)])
        (a, f), (b, g) = self.quantity(depth - 1), self.quantity(depth - 1)
        return rng.choice(
            [
                (f"({a} + {b})", lambda w: f(w) + g(w)),
                (f"(2 * {a} - {b} / 3 + 1)", lambda w: 2 * f(w) - Fraction(g(w)) / 3 + 1),
                (f"({a} * {b})", lambda w: f(w) * g(w)),
                (f"max({a}, {b})", lambda w: max(f(w), g(w))),
                (f"min({a}, {b}, 1)", lambda w: min(f(w), g(w), 1)),
                (f"abs({a} - {b})", lambda w: abs(f(w) - g(w))),
                (f"({a} ** 2)", lambda w: f(w) ** 2),
            ]
        )

    def mean(self, function, evidence):
        agreeing = [(world, weight) for world, weight in self.joint if evidence.items() <= world.items()]
        return sum(function(world) * weight for world, weight in agreeing) / sum(weight for _, weight in agreeing)

    def covariance(self, f, g, evidence):
        return self.mean(lambda w: f(w) * g(w), evidence) - self.mean(f, evidence) * self.mean(g, evidence)

    def entropy(self, names, evidence):
        law = Counter()
        for world, weight in self.joint:
            if evidence.items() <= world.items():
                law[tuple(world[name] for name in names)] += float(weight)
        return stats.entropy(list(law.values()), base=2)


def numeric(text):
    return text.replace("s0", "0").replace("s1", "1").replace("s2", "2")


@pytest.mark.parametrize("is_by_parts", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_moments_agree_with_brute_force(seed, is_by_parts, monkeypatch):
    if is_by_parts:  # as if every table were too large to build
        monkeypatch.setattr("probtui.core.analysis.laws._FEW_WORLDS", 3)
        monkeypatch.setattr("probtui.core.analysis.moments._MOST_PAIRS", 1)
        monkeypatch.setattr("probtui.core.analysis.moments._MOST_SEPARATE_TERMS", 1)
    model = Numeric(seed)
    session, evidence = model.session(), model.evidence(seed % 3)
    (x, f), (y, g), bar = model.quantity(), model.quantity(), numeric(given(evidence))
    for line, expected in [
        (f"E[{x}{bar}]", model.mean(f, evidence)),
        (f"Var({x}{bar})", model.covariance(f, f, evidence)),
        (f"Cov({x}, {y}{bar})", model.covariance(f, g, evidence)),
    ]:
        result = run(session, line)
        assert values(result) == [expected], line
        assert_every_equation_holds(result.steps)


@pytest.mark.parametrize("seed", range(8))
def test_total_expectation_and_total_variance(seed):
    model = Numeric(seed)
    session, (x, f) = model.session(), model.quantity()
    assert value(session, f"E[E[{x} | V1, V2]]") == model.mean(f, {})
    assert value(session, f"E[Var({x} | V1)] + Var(E[{x} | V1])") == model.covariance(f, f, {})


@pytest.mark.parametrize("seed", range(6))
def test_entropies_agree_with_scipy(seed):
    model = Numeric(seed, size=4)
    session, evidence = model.session(), model.evidence(seed % 2)
    if evidence:
        run(session, f"observe {numeric(given(evidence))[3:]}")

    def h(*names):
        return model.entropy(names, evidence)

    for line, expected in [
        ("H(V0, V1)", h("V0", "V1")),
        ("H(V0 | V2)", h("V0", "V2") - h("V2")),
        ("I(V0; V1 | V2)", h("V0", "V2") + h("V1", "V2") - h("V0", "V1", "V2") - h("V2")),
    ]:
        result = run(session, line)
        assert float(values(result)[0]) == pytest.approx(expected, abs=1e-12), line
        assert_every_equation_holds(result.steps)


def test_cover_and_thomas_example_2_2_1():
    table = "<1/8, 1/16, 1/32, 1/32, 1/16, 1/8, 1/32, 1/32, 1/16, 1/16, 1/16, 1/16, 1/4, 0, 0, 0>"
    session = started("var X, Y in 1..4", f"P(Y, X) = {table}")
    lines = ["H(X)", "H(Y)", "H(X | Y)", "H(Y | X)", "H(X, Y)", "I(X; Y)"]
    assert [value(session, line) for line in lines] == fractions("7/4 2 11/8 13/8 27/8 3/8")


def test_a_hundred_dice():
    session, total = started(f"{', '.join(DICE)} ~ uniform(1..6)"), " + ".join(DICE)
    assert value(session, f"E[{total}]") == 350
    assert value(session, f"Var({total})") == Fraction(3500, 12)
    assert value(session, f"E[({total})**2]") == Fraction(3500, 12) + 350**2
    assert value(session, f"Corr(X1, {total})") == Fraction(1, 10)
    assert value(session, f"E[max({', '.join(DICE)})]") == sum(1 - Fraction(m, 6) ** 100 for m in range(6))
    descents = " + ".join(f"({a} > {b})" for a, b in itertools.pairwise(DICE))
    neighbours = Fraction(math.comb(6, 3), 6**3) - Fraction(15, 36) ** 2
    assert value(session, f"Var({descents})") == 99 * Fraction(15, 36) * Fraction(21, 36) + 2 * 98 * neighbours


@pytest.mark.parametrize("mode", ["exact", "float"])
def test_a_chain_against_its_paths(mode):
    session = started(*CHAIN, "observe X[7]=2", f"set arithmetic {mode}")
    steps = [fractions("3/5 3/10 1/10"), fractions("1/5 1/2 3/10"), fractions("0 1/2 1/2")]
    paths = [(*path, 2) for path in itertools.product(range(3), repeat=7)]
    weights = [fractions("1/2 1/4 1/4")[p[0]] * math.prod(steps[a][b] for a, b in itertools.pairwise(p)) for p in paths]

    def mean(function):
        return sum(function(path) * weight for path, weight in zip(paths, weights)) / sum(weights)

    assert value(session, "Var(sum(X[0..7]))") == pytest.approx(mean(lambda p: sum(p) ** 2) - mean(sum) ** 2)
    assert value(session, "E[min(X[0..7])]") == pytest.approx(mean(min))


def test_a_far_time_has_the_stationary_mean():
    assert value(started(*CHAIN), "E[X[100000]]") == pytest.approx(Fraction(12, 11))  # π is ⟨5, 10, 7⟩ / 22


@pytest.mark.parametrize("seed", range(4))
def test_named_distributions_agree_with_scipy(seed):
    rng = random.Random(seed)
    n, p, k = rng.randint(5, 40), Fraction(rng.randint(1, 9), 10), rng.randint(1, 20)
    session = started(f"X ~ binomial({n}, {p})", f"Y ~ hypergeometric(N=50, K={k}, n={n})")
    for name, law in (("X", stats.binom(n, float(p))), ("Y", stats.hypergeom(50, k, n))):
        found = [value(session, line.replace("_", name)) for line in ("E[_]", "SD(_)", "E[_**3]", "E[sqrt(_)]", "H(_)")]
        expected = [law.mean(), law.std(), law.moment(3), law.expect(lambda x: x**0.5), law.entropy() / math.log(2)]
        assert list(map(float, found)) == pytest.approx(expected)


@pytest.mark.parametrize("condition", ["j, m", "j or m", "do(alarm)", "Alarm likelihood <3, 1>", "P(alarm)=0.5, m"])
def test_any_evidence(condition):
    session = started("load burglary")
    b, j, both = (value(session, f"P({event} | {condition})") for event in ("b", "j", "b, j"))
    for line, expected in [(f"E[B + 2J | {condition}]", b + 2 * j), (f"Cov(B, J | {condition})", both - b * j)]:
        result = run(session, line)
        assert values(result) == [expected]
        assert_every_equation_holds(result.steps)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("E(2X^2 + 1)", "2 * E[X * X] + 1"),
        ("E[XY²]", "E[X * Y * Y]"),
        ("E[3(X + 1)(Y - 1)]", "E[3 * (X + 1) * (Y - 1)]"),
        ("E[2^X]", "E[2 ** X]"),
        ("2E[X]E[Y]", "2 * E[X] * E[Y]"),
        ("E[I(X > 1)]", "P(X > 1)"),
        ("E[(X - E[X])**2]", "variance(X)"),
        ("E[-log2(P(X, Y))]", "H(X, Y)"),
        ("E[1/X | X > 0]", "(P(X=1) + P(X=2) / 2) / P(X > 0)"),
        ("P(X > E[X])", "P(X=2)"),
    ],
)
def test_spellings(typed, meant):
    session = started("var X, Y in 0..2", "P(X, Y) = counts <1, 2, 3, 4, 5, 6, 7, 8, 9>")
    assert value(session, typed) == value(session, meant)


def test_declared_names_win():
    session = started("var E[t] in 0..1", "P(E[0]) = <1/2, 1/2>", "P(E[t] | E[t-1]) = <<.9, .1>, <.3, .7>>")
    assert value(session, "E(E[1])") == value(session, "E[E[1]]") == value(session, "P(E[1]=1)") == Fraction(2, 5)
    assert "E[1] is a variable" in refusal(session, "E[1]")
    session = started("var H, I, E", "P(H) = uniform", "I := H", "P(e) = 0.2")
    assert [value(session, line) for line in ("H(H)", "I(H; I)", "H(I | H)", "E[E]")] == fractions("1 1 0 1/5")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("E[Rain]", "the states of Rain are not numbers"),
        ("E[1 / delayed]", "divides by zero in a case that can occur"),
        ("E[ln(delayed)]", "has no logarithm"),
        ("Corr(delayed, heavy | heavy)", "heavy does not vary"),
        ("Cov(delayed)", "takes 2 quantities"),
        ("I(Rain; Train; Maintenance)", "two lists"),
        ("E[3 | heavy, light]", "impossible"),
        ("E[delayed | Rain] + 1", "a whole table"),
    ],
)
def test_refusals(line, reason):
    assert reason in refusal(started("load train"), line)


def test_facts():
    session = started("given P(a) = 0.5", "given P(b) = 0.3")
    assert value(session, "E[(a and b) + (a or b)]") == Fraction(4, 5)
    assert values(run(session, "E[a * b]")) == fractions("0 3/10")  # Fréchet's bounds
    result = run(session, "Var(a + b)")
    assert values(result) == fractions("4/25 19/25")
    assert_every_equation_holds(result.steps)
    assert "leave P(a, b) open" in refusal(session, "H(a, b)")
    run(session, "given a ⊥ b")
    assert value(session, "Cov(a, b)") == 0


def test_parameters():
    session = started("param p", "X ~ binomial(10, p)", "var A", "P(a) = p")
    assert values(run(session, "solve Var(X) = 1.6")) == fractions("1/5 4/5")
    assert value(session, "E[X + A] at p=0.3") == Fraction(33, 10)
    assert value(session, "Corr(A, 2A)") == 1
    assert_every_equation_holds(run(session, "H(A)").steps)


def test_an_estimate_has_its_error():
    result = answer("load dice", "E[Sum | Red > 3] using rejection seed=1")
    (estimate,), (error,) = values(result), result.answer.fields["standard_errors"]
    assert isinstance(estimate, float)
    assert error == pytest.approx(math.sqrt((2 / 3 + 35 / 12) / 5000), rel=0.1)
    assert abs(estimate - 8.5) < 4 * error


def test_compare_and_the_panes():
    session = started("load dice", "scenario before")
    question = Question.of(run(session, "E[Sum | Red=6]"), session.state.evidence)
    assert ([variable.name for variable in question.asked], list(map(str, question.conditions))) == (["Sum"], ["Red=6"])
    assert values(run(session, "observe Red=6", "compare E[Sum]")) == fractions("7 19/2")


def test_python():
    network = Network().add("X", [0, 1, 5], rows=[0.5, 0.25, 0.25])
    assert values(network.ask("E[X]")) == [Fraction(3, 2)]
