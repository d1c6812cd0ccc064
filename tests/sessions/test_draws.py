"""Draws from an urn, against every order of its things and against published figures."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from marker import assert_every_equation_holds
from scipy.stats import hypergeom
from support import answer, refusal, run, started

from probtui.core.probability import draws
from probtui.sessions.views.overview import overview

BRIDGE = "C1..C13 ~ draw({spades: 13, hearts: 13, diamonds: 13, clubs: 13})"
KINDS = "wxyz"


def value(*lines):
    return answer("new", *lines).rows[0].value


@pytest.fixture(params=[0, draws.MOST_PLAIN_CELLS], ids=["exchanged", "plain"])
def either_way(request, monkeypatch):
    """Small hands too, by the tables that stand in for large ones."""
    monkeypatch.setattr(draws, "MOST_PLAIN_CELLS", request.param)


class RandomUrns:
    """Four draws from one of two urns, and a sensor that reads the second draw."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        replaces = seed % 4 == 0
        self.lines = ["new", "var Urn in {one, two}", "P(Urn) = <1/3, 2/3>"]
        self.worlds = Counter()
        for urn, prior in (("one", Fraction(1, 3)), ("two", Fraction(2, 3))):
            things = self.random.choices(KINDS, k=self.random.randint(4, 6))
            contents = ", ".join(f"{kind}: {things.count(kind)}" for kind in KINDS)
            self.lines.append(f"D1..D4 | Urn={urn} ~ draw({{{contents}}}, replace={replaces})")
            orders = list(product(things, repeat=4) if replaces else permutations(things, 4))
            for order, count in Counter(orders).items():
                rings = Fraction(9, 10) if order[1] in "wx" else Fraction(1, 5)
                self.worlds[urn, order, True] = prior * count / len(orders) * rings
                self.worlds[urn, order, False] = prior * count / len(orders) * (1 - rings)
        self.lines += ["var Bell", "P(bell | D2) = <0.9, 0.9, 0.2, 0.2>", "Ws := count(w)"]

    def event(self, depth=1):
        """As it is typed, and as a test of a world."""
        (i, j), (a, b), n = self.random.sample(range(4), 2), self.random.sample(KINDS, 2), self.random.randint(0, 2)
        if depth and self.random.random() < 0.3:
            (left, first), (right, second) = self.event(0), self.event(0)
            return f"({left} or {right})", lambda world: first(world) or second(world)
        return self.random.choice(
            [
                (f"D{i + 1}={a}", lambda world: world[1][i] == a),
                (f"D{i + 1} != {a}", lambda world: world[1][i] != a),
                (f"D{i + 1} in {{{a}, {b}}}", lambda world: world[1][i] in (a, b)),
                (f"D{i + 1} = D{j + 1}", lambda world: world[1][i] == world[1][j]),
                (f"count({a}) = {n}", lambda world: world[1].count(a) == n),
                (f"count({a}) > count({b})", lambda world: world[1].count(a) > world[1].count(b)),
                (f"count({a}, {b} in D1..D3) >= {n}", lambda world: sum(k in (a, b) for k in world[1][:3]) >= n),
                (f"(D{i + 1}={a}) + (D{j + 1}={a}) = 1", lambda world: (world[1][i] == a) != (world[1][j] == a)),
                (f"Ws <= {n}", lambda world: world[1].count("w") <= n),
                ("Urn=one", lambda world: world[0] == "one"),
                ("bell", lambda world: world[2]),
            ]
        )

    def chance(self, *tests):
        return sum(weight for world, weight in self.worlds.items() if all(test(world) for test in tests))


@pytest.mark.parametrize("seed", range(8))
def test_any_events_given_any_others_agree_with_every_order(seed, either_way):
    urns = RandomUrns(seed)
    session = started(*urns.lines)
    for _ in range(8):
        asked = [urns.event() for _ in range(urns.random.randint(1, 2))]
        given = [urns.event() for _ in range(urns.random.randint(0, 3))]
        sides = [", ".join(text for text, _ in side) for side in (asked, given) if side]
        line, tests = f"P({' | '.join(sides)})", [test for _, test in given]
        if urns.chance(*tests) == 0:
            assert "impossible" in str(refusal(session, line))
            continue
        result = run(session, line)
        assert result.rows[0].value == urns.chance(*tests, *(test for _, test in asked)) / urns.chance(*tests), line
        if draws.MOST_PLAIN_CELLS == 0:  # plain tables have the working of any network, which is long
            assert_every_equation_holds(result.steps)
            assert "\0" not in repr(result.steps)


@pytest.mark.parametrize("seed", range(6))
def test_posteriors_and_the_best_explanation_agree_with_every_order(seed, either_way):
    urns = RandomUrns(seed)
    session = started(*urns.lines, "observe bell")
    ringing = {world: weight for world, weight in urns.worlds.items() if world[2]}
    found = dict(run(session, "posterior").rows)
    for place, kind in product(range(4), KINDS):
        weight = sum(weight for world, weight in ringing.items() if world[1][place] == kind)
        assert found[f"D{place + 1}", kind] == weight / sum(ringing.values())
    assert run(session, "mpe").rows[0].value == max(ringing.values()) / sum(ringing.values())


def test_the_best_hands_are_all_found(either_way):
    orders = Counter(permutations("wwwxxy", 3))
    best = {order for order, count in orders.items() if count == max(orders.values())}
    assert {row.key for row in answer("new", "A, B, C ~ draw({w: 3, x: 2, y: 1})", "mpe").rows} == best


def test_poker_hands():
    hands = 2_598_960
    ranks = "C1..C5 ~ draw({1..13: 4})"
    assert value(ranks, "13 * P(count(1) = 4)") == Fraction(624, hands)
    assert value(ranks, "13 * 12 * P(count(1) = 3, count(2) = 2)") == Fraction(3744, hands)
    assert value("C1..C5 ~ draw(1..52)", "P(C1 % 4 = C2 % 4 = C3 % 4 = C4 % 4 = C5 % 4)") == Fraction(5148, hands)


def test_bridge_hands():
    hands = 635_013_559_600
    assert value(BRIDGE, f"P({' = '.join(f'C{n}' for n in range(1, 14))})") == Fraction(4, hands)
    assert round(float(value(BRIDGE, "12 * P(count(spades)=4, count(hearts)=4, count(clubs)=3)")), 4) == 0.2155
    points = [
        "C1..C13 ~ draw({ace: 4, king: 4, queen: 4, jack: 4, low: 36})",
        "Points := 4 * count(ace) + 3 * count(king) + 2 * count(queen) + count(jack)",
    ]
    assert value(*points, "E[Points]") == 10
    assert round(float(value(*points, "P(Points = 10)")), 5) == 0.09405


def test_a_count_is_hypergeometric():
    law = hypergeom(52, 13, 13)
    rows = answer("new", BRIDGE, "Hearts := count(hearts)", "P(Hearts)").rows
    assert [float(row.value) for row in rows] == pytest.approx(law.pmf(range(14)))
    indicators = " + ".join(f"(C{n}=hearts)" for n in range(1, 14))
    assert float(value(BRIDGE, f"P({indicators} >= 5)")) == pytest.approx(law.sf(4))
    assert float(value(BRIDGE, "Var(count(hearts))")) == pytest.approx(law.var())


def test_a_whole_deck():
    session = started("new", BRIDGE.replace("C13", "C52"), "observe C52=hearts")
    assert run(session, "P(C1 = C30 | C30=hearts)").rows[0].value == Fraction(11, 50)
    assert set(overview(session.state, "auto").posteriors) == {f"C{n}" for n in range(1, 53)}
    for sample in run(session, "sample n=5 seed=1").rows:
        assert set(Counter(sample.key).values()) == {13}


def test_a_variable_may_say_what_the_urn_holds():
    lines = ["N ~ uniform(0..5)", "A, B, C ~ draw({red: N, blue: 5 - N})"]
    assert value(*lines, "P(C=red | A=red, B=red)") == Fraction(3, 4)  # Laplace's rule of succession


def test_to_set_the_first_draw_takes_it_out():
    assert value(BRIDGE, "P(C9=hearts | do(C1=hearts))") == Fraction(12, 51)


def test_a_small_hand_that_an_edit_has_broken_is_still_right_beside_a_large_one():
    lines = ["A, B, C ~ draw({red: 3, blue: 5})", "Reds := count(red)", "P(A) = <1, 0>", BRIDGE]
    assert value(*lines, "P(Reds=3, C13=hearts)") == Fraction(2, 7) * Fraction(1, 6) / 4


def test_a_file_states_the_urn_under_its_new_names(tmp_path):
    path = tmp_path / "hand.prob"
    run(started("new", BRIDGE, "Long := count(hearts) >= 5", "rename hearts to cups"), f'write "{path}"')
    assert BRIDGE.replace("hearts", "cups") in path.read_text()
    assert value(f'load "{path}"', "P(long)") == value(BRIDGE, "P(count(hearts) >= 5)")


def test_counts_follow_a_new_urn_and_a_draw_can_be_deleted():
    assert value("A, B ~ draw({x: 1, y: 5})", "N := count(x)", "A, B ~ draw({x: 3, y: 1})", "P(N=2)") == Fraction(1, 2)
    assert value(BRIDGE, "delete C4", "E[count(hearts)]") == 3


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("A, B, C ~ draw({x, y})", "holds only 2 things"),
        ("A ~ draw({x: 1.5})", "cannot hold 3/2"),
        ("A ~ draw({x, x})", "named twice"),
        ("A1..B3 ~ draw({x})", "one stem"),
        ("P(C5 | do(C2=hearts))", "earlier draw"),
        ("P(C13) using elimination", "too large"),
        ("P(C13) using gibbs", "too large"),
        ("forget C3", "drawn from one urn"),
        ("var C13 in {p, q}", "every order"),
        ("Kept ~ binomial(count(hearts), 1/2)", "no variable of the model"),
    ],
)
def test_refusals(line, reason):
    assert reason in str(refusal(started("new", BRIDGE), line))


def test_one_pair_is_exact():
    pairs = " + ".join(f"(C{i}=C{j})" for i, j in combinations(range(1, 6), 2))
    assert value("C1..C5 ~ draw({1..13: 4})", f"P({pairs} = 1)") == Fraction(1_098_240, 2_598_960)
