"""Facts with independence, equations and inequalities, against joint distributions that are known to meet them."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest
from marker import assert_every_equation_holds
from support import answer, refusal, run, started

NAMES = "abc"
WORLDS = list(itertools.product((True, False), repeat=len(NAMES)))
EVENTS = {
    "a": lambda a, b, c: a,
    "b": lambda a, b, c: b,
    "c": lambda a, b, c: c,
    "¬c": lambda a, b, c: not c,
    "a, b": lambda a, b, c: a and b,
    "a, ¬b": lambda a, b, c: a and not b,
    "b, c": lambda a, b, c: b and c,
    "a or b": lambda a, b, c: a or b,
    "a or c": lambda a, b, c: a or c,
    "a or b or c": lambda a, b, c: a or b or c,
}
QUERIES = [(event, "") for event in EVENTS] + [("a", "c"), ("a", "¬c"), ("b", "c"), ("b", "¬c"), ("c", "a, b")]
TWINS = ["given P(a) = P(b)", "given a ⊥ b"]


def drawn_joint(chance):
    """The independences that it has, and its weights."""

    def tenth():
        return Fraction(chance.randint(1, 9), 10)

    def of(holds, p):
        return p if holds else 1 - p

    pa, pb, pc = tenth(), tenth(), tenth()
    given_c = {c: (tenth(), tenth()) for c in (True, False)}
    given_ab = {pair: tenth() for pair in itertools.product((True, False), repeat=2)}
    lines, weight = chance.choice(
        [
            (["a ⊥ b ⊥ c"], lambda a, b, c: of(a, pa) * of(b, pb) * of(c, pc)),
            (["a ⊥ b"], lambda a, b, c: of(a, pa) * of(b, pb) * of(c, given_ab[a, b])),
            (["a ⊥ b, c"], lambda a, b, c: of(a, pa) * of(b, given_c[c][0]) * of(c, pc)),
            (["a ⊥ b | c", "a ⊥ b | ¬c"], lambda a, b, c: of(c, pc) * of(a, given_c[c][0]) * of(b, given_c[c][1])),
        ]
    )
    return lines, {world: weight(*world) for world in WORLDS}


def probability(joint, event, given):
    inside = {world: weight for world, weight in joint.items() if not given or EVENTS[given](*world)}
    return sum(weight for world, weight in inside.items() if EVENTS[event](*world)) / sum(inside.values())


def text(event, given):
    return f"P({event} | {given})" if given else f"P({event})"


def drawn_fact(chance, joint):
    first, second = chance.sample(QUERIES, 2)
    value, other = probability(joint, *first), probability(joint, *second)
    equation = f"{text(*first)} = {value}"
    ratio = f"{text(*first)} = ({value / other}) * {text(*second)}"
    inequality = f"{text(*first)} {'>' if value > other else '<='} {text(*second)}"
    return chance.choice([equation, equation, equation, equation, ratio, inequality])


def allows(rows, value):
    labels, numbers = [key[0] if key else "" for key, _ in rows], [number for _, number in rows]
    if labels[0] == "possible":
        return numbers[0] < numbers[1]
    places = range(len(rows))
    starts = [place for place in places if labels[place] == "low" or labels[place].endswith("from")]
    points = [numbers[place] for place in places if place not in starts and place - 1 not in starts]
    return value in points or any(numbers[start] <= value <= numbers[start + 1] for start in starts)


@pytest.mark.parametrize("seed", range(16))
def test_facts_about_a_joint_allow_its_answers(seed):
    chance = random.Random(seed)
    lines, joint = drawn_joint(chance)
    lines += [drawn_fact(chance, joint) for _ in range(chance.randint(3, 6))]
    chance.shuffle(lines)
    session = started("var a, b, c", *(f"given {line}" for line in lines))
    for query in chance.sample(QUERIES, 3):
        result = run(session, text(*query))
        assert allows(result.rows, probability(joint, *query)), (lines, query)
        assert_every_equation_holds(result.steps)


@pytest.mark.parametrize("seed", range(8))
def test_a_range_is_that_of_a_fine_grid(seed):
    chance = random.Random(seed)
    p, q = np.meshgrid(np.linspace(0, 1, 801), np.linspace(0, 1, 801))
    grids = {"a": p, "b": q, "a, b": p * q, "a, ¬b": p * (1 - q), "a or b": p + q - p * q}
    asked, *bounded = chance.sample(sorted(grids), 3)
    lines, allowed = ["given a ⊥ b"], np.ones(p.shape, dtype=bool)
    row, column = chance.randrange(200, 600), chance.randrange(200, 600)
    for event in bounded:
        middle = round(100 * grids[event][row, column])
        low, high = (middle - 5) / 100, (middle + 5) / 100
        lines.append(f"given {low} <= P({event}) <= {high}")
        allowed &= (low <= grids[event]) & (grids[event] <= high)
    rows = answer(*lines, f"P({asked})").rows
    values = grids[asked][allowed]
    assert [float(rows[0].value), float(rows[-1].value)] == pytest.approx([values.min(), values.max()], abs=0.006)


def test_unrelated_facts_are_solved_apart():
    others = ["given c ⊥ d", "given P(c) = P(d)", "given P(c, d) = 1/3", "given e ⊥ f | g"]
    value = answer(*others, *TWINS, "given P(a, b) = 1/2", "P(a)").value
    assert value * value == Fraction(1, 2)


def test_examples_are_never_offered_as_a_range():
    session = started("given a ⊥ b ⊥ c", "given P(a, b, c) = 1/10")
    result = run(session, "P(a or b or c)")  # its least is 1 − (1 − ∛0.1)³, which no sample finds
    assert [key for key, _ in result.rows] == [("possible",), ("also possible",)]
    assert all(1 - (1 - 0.1 ** (1 / 3)) ** 3 <= value <= 1 for _, value in result.rows)
    assert "could not be found" in refusal(session, "check P(a or b or c) = 0.1..1")


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_order_of_the_facts_does_not_matter(order):
    linear = ["given P(a) = 0.5", "given P(a or b) = 0.7", "given a ⊥ b"]
    assert answer(*(linear[place] for place in order), "P(b)").value == Fraction(2, 5)
    quadratic = [*TWINS, "given P(a or b) = 3/4"]
    assert answer(*(quadratic[place] for place in order), "P(a)").value == Fraction(1, 2)


@pytest.mark.parametrize(
    ("facts", "query", "expected"),
    [
        (["P(a) = 2 P(b)", "P(a) + P(b) = 0.9"], "P(a)", "3/5"),
        (["P(a, b) = P(a) P(b)", "P(a) = P(b) = 0.3"], "P(a or b)", "51/100"),
        (["a, b, c disjoint", "P(a) = 0.1", "P(b) = 0.2", "P(c) = 0.3"], "P(a or b or c)", "3/5"),
        (["a, b and c are independent", "P(a) = P(b) = P(c) = 0.9"], "P(a or b or c)", "999/1000"),
        (["a ⊥ b ⊥ c", "P(a, b) = 1/6", "P(b, c) = 1/12", "P(a, c) = 1/8"], "P(a)", "1/2"),
        (["a ⊥ b", "P(a | ¬b) = 0.3"], "P(a)", "3/10"),
        (["P(e | h) / P(e | ¬h) = 3", "P(h) = 0.5"], "P(h | e)", "3/4"),
        ([*(line[6:] for line in TWINS), "P(a, b) = 1/4", "c ⊥ d", "P(c) = P(d)", "P(c, d) = 1/9"], "P(c)", "1/3"),
        (["a ⊥ b", "P(a, b) = 0", "P(a) > 0"], "P(b)", "0"),
    ],
)
def test_determined_answers(facts, query, expected):
    result = answer(*(f"given {fact}" for fact in facts), query)
    assert result.value == Fraction(expected)
    assert_every_equation_holds(result.steps)


def test_irrational_roots_are_closed_forms():
    value = answer(*TWINS, "given P(a or b) = 1/2", "P(a)").value
    assert (1 - value) * (1 - value) == Fraction(1, 2)
    cubic = answer("given a ⊥ b ⊥ c", "given P(a) = P(b) = P(c)", "given P(a or b or c) = 1/2", "P(a)").value
    assert not isinstance(cubic, float)
    assert float(cubic) == pytest.approx(1 - 0.5 ** (1 / 3))


def test_two_roots_are_both_named_and_are_no_range():
    result = answer("given a ⊥ b", "given P(a, b) = 0.1", "given P(a or b) = 0.6", "P(a)")
    assert dict(result.rows) == {("solution 1",): Fraction(1, 5), ("solution 2",): Fraction(1, 2)}


def test_a_range_under_independence_is_not_the_relaxation():
    low, high = (value for _, value in answer("given a ⊥ b", "given P(a, b) = 0.1", "P(a or b)").rows)
    assert (float(low), high) == (pytest.approx(2 * math.sqrt(0.1) - 0.1), 1)  # least where P(a) = P(b)
    assert dict(answer(*TWINS, "P(a, ¬b)").rows) == {("low",): 0, ("high",): Fraction(1, 4)}


def test_strict_ends_are_open():
    result = answer("given 0.2 < P(a) <= 0.5", "P(a)")
    assert dict(result.rows) == {("low",): Fraction(1, 5), ("high",): Fraction(1, 2)}
    assert [note for note in result.notes if "approach" in note] == ["It can only approach 1/5: that end is open."]
    assert "contradicts 1/5 < P(a=true)" in refusal(started("given 0.2 < P(a) <= 0.5"), "given P(a) = 0.2")


def test_a_proposition_after_the_bar_is_that_event_alone():
    session = started()
    assert "says nothing of `| c=false`" in str(run(session, "given a ⊥ b | c").notes)
    assert run(session, "a ⊥ b | c").answer.holds
    assert "open" in refusal(session, "a ⊥ b | ¬c")


def test_pairwise_independence_is_not_mutual():
    halves = "given P(a) = P(b) = P(c) = 1/2"
    assert answer("given a, b, c independent", halves, "P(a, b, c)").value == Fraction(1, 8)
    rows = answer("given a, b, c pairwise independent", halves, "P(a, b, c)").rows
    assert dict(rows) == {("low",): 0, ("high",): Fraction(1, 4)}


def test_questions_of_independence_with_open_numbers():
    assert answer("given a ⊥ b ⊥ c", "(a or b) ⊥ c").answer.holds
    assert not answer("given P(a | b) > P(a)", "a ⊥ b").answer.holds


def test_a_contradiction_that_takes_algebra_names_its_facts():
    message = refusal(started("given P(c) = 0.5", *TWINS), "given P(a, ¬b) = 0.3")
    assert "contradicts P(a=true) = P(b=true) and a=true ⊥ b=true / it has to lie between 0 and 1/4" in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("given a ⊥ a", "named twice"),
        ("given a independent", "two events or more"),
        ("given P(a) != 0.3", "expected `=`"),
        ("given P(a) >= 2", "probability"),
        ("given P(a) < P(a)", "logic itself"),
        ("given P(a) / (P(b) - P(c)) = 1", "might be negative"),
        ("given P(a) ** 1000000 = 0.5", "too many"),
        ("given a, b, c, d, e, f, g, h independent", "too many equations"),
    ],
)
def test_refusals(line, cause):
    assert cause in refusal(started(), line)


def test_renaming_reaches_every_kind_of_fact():
    facts = ["a ⊥ b", "P(a) = 2 P(b)", "a, c disjoint", "P(b) = 0.2"]
    assert answer(*(f"given {fact}" for fact in facts), "rename a to z", "P(z, b)").value == Fraction(2, 25)
