"""The commands that explain and analyse a model, under soft evidence and interventions, against brute force."""

import math
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest
from support import RandomModel, answer, refusal, run, started, values, working

SEEDS = range(8)


class Scenario:
    """A random model with one variable set, one observed, one reported on, and one given its probabilities."""

    def __init__(self, seed):
        self.model = model = RandomModel(seed, size=6, zeros=False)
        self.set, self.seen, self.reported, self.believed, *self.others = model.random.sample(model.names, 6)
        self.unknown = [name for name in model.names if name not in (self.set, self.seen)]
        ratios = [model.random.randint(1, 9) for _ in range(model.sizes[self.reported])]
        size = model.sizes[self.believed]
        belief = [Fraction(2 * state + 1, size**2) for state in range(size)]
        self.conditions = [
            f"do({self.set}=s1)",
            f"{self.seen}=s0",
            f"{self.reported} likelihood <{', '.join(map(str, ratios))}>",
            f"P({self.believed}) = <{', '.join(map(str, belief))}>",
        ]
        self.joint = []
        for world, _ in model.joint:
            if world[self.set] == 1 and world[self.seen] == 0:
                truncated = math.prod(model.chance(name, world) for name in model.names if name != self.set)
                self.joint.append((world, truncated * ratios[world[self.reported]]))
        before = self.marginal(self.believed)
        self.joint = [
            (world, weight * belief[world[self.believed]] / before[f"s{world[self.believed]}",])
            for world, weight in self.joint
        ]
        self.session = model.session()
        self.bar = f" | {', '.join(self.conditions)}"
        if seed % 2:
            run(self.session, f"do {self.set}=s1", *(f"observe {condition}" for condition in self.conditions[1:]))
            self.bar = ""

    def marginal(self, *names):
        found = defaultdict(Fraction)
        for world, weight in self.joint:
            found[tuple(f"s{world[name]}" for name in names)] += weight
        return dict(found)

    def entropy(self, *names):
        return -sum(chance * math.log2(chance) for chance in self.marginal(*names).values())

    def ask(self, line):
        return run(self.session, line + self.bar)


@pytest.mark.parametrize("seed", SEEDS)
def test_most_probable_assignments(seed):
    scenario = Scenario(seed)
    pair = [scenario.reported, scenario.others[0]]
    for line, names in (("mpe", scenario.unknown), (f"map {', '.join(pair)}", pair)):
        result, chances = scenario.ask(line), scenario.marginal(*names)
        best = max(chances.values())
        assert list(result.columns) == names
        assert dict(result.rows) == {key: chance for key, chance in chances.items() if chance == best}
        assert "Truncated product" in working(result)


@pytest.mark.parametrize("seed", SEEDS)
def test_mutual_information(seed):
    scenario = Scenario(seed)
    target = scenario.others[0]
    expected = {
        (name,): scenario.entropy(name) + scenario.entropy(target) - scenario.entropy(name, target)
        for name in scenario.unknown
        if name != target
    }
    result = scenario.ask(f"inform {target}")
    assert dict(result.rows) == pytest.approx(expected, abs=1e-9)
    working(result)


@pytest.mark.parametrize("seed", SEEDS)
def test_explain_has_a_stage_for_each_condition(seed):
    scenario = Scenario(seed)
    target = scenario.others[0]
    result = run(scenario.session, f"explain P({target}{scenario.bar})")
    assert dict(result.rows) == scenario.marginal(target)
    assert len(result.steps) == 1 + len(scenario.conditions)
    for step in result.steps:
        assert "report" not in step.text
        assert step.rule != "Irrelevant" or "does not move" in step.text
    working(result)


@pytest.mark.parametrize("seed", SEEDS)
def test_independence_by_graph_and_by_numbers(seed):
    scenario = Scenario(seed)
    for first in scenario.unknown[:2]:
        for second in scenario.unknown[2:]:
            joint, left, right = scenario.marginal(first, second), scenario.marginal(first), scenario.marginal(second)
            is_product = all(chance == left[a,] * right[b,] for (a, b), chance in joint.items())
            assert is_product or not scenario.ask(f"{first} ⊥ {second}").holds
            at_first_state = all(joint["s0", b] == left["s0",] * chance for (b,), chance in right.items())
            assert scenario.ask(f"{first}=s0 ⊥ {second}").holds == at_first_state


@pytest.mark.parametrize("seed", SEEDS)
def test_the_worlds_that_remain_are_in_proportion_to_the_posterior(seed):
    scenario = Scenario(seed)
    grid, *captions = scenario.ask("worlds").answer.figures
    names = [name for name in scenario.model.names if name != scenario.set]
    weights = {}
    for row in grid.rows:
        labels, cells = row[: len(names) - 1], row[len(names) - 1 :]
        for state, cell in enumerate(cells):
            if not cell.content.startswith("✕"):
                weights[*labels, f"s{state}"] = float(Fraction(cell.content.strip(" ≈")))
    shares = {key: weight / sum(weights.values()) for key, weight in weights.items()}
    assert shares == pytest.approx({key: float(value) for key, value in scenario.marginal(*names).items()}, rel=1e-4)
    assert scenario.conditions[0] in captions[0]
    assert scenario.conditions[2] in captions[1]


@pytest.mark.parametrize(
    ("line", "holds", "reason"),
    [
        ("Gas ⊥ Radio | Starts likelihood <1, 4>", False, "open as Starts has soft evidence"),
        ("Gas ⊥ Radio | P(moves) = 0.3", False, "its descendant Moves has soft evidence"),
        ("Radio ⊥ Ignition | Battery likelihood <1, 4>", False, "soft evidence leaves Battery uncertain"),
        ("Radio ⊥ Ignition | do(battery)", True, "blocked as Battery is set"),
        ("Gas ⊥ Radio | do(Starts), Moves", True, "do(Starts) cuts"),
        ("(Gas, Radio) ⊥ Moves | do(Starts)", True, "no path joins them"),
        ("(Gas ⊥ Radio | Starts, do(Moves))", False, "open as Starts is observed"),
    ],
)
def test_d_separation_needs_no_numbers(line, holds, reason):
    result = answer("load car", line)
    assert result.holds == holds
    assert reason in working(result)


def test_the_numerical_test_sets_a_bare_variable_to_each_state():
    session = started("load train")
    assert not run(session, "heavy ⊥ miss").holds
    assert "all 2 cases" in run(session, "heavy ⊥ miss | do(Train)").notes[0]


def test_the_structure_under_a_standing_intervention():
    session = started("load train", "do delayed")
    shown = run(session, "show")
    assert set(shown.answer.figures[0].cut_edges) == {("Rain", "Train"), ("Maintenance", "Train")}
    assert "not used" in run(session, "show Train").notes[0]
    assert [key for key, _ in run(session, "blanket Rain").rows] == [("Maintenance",)]
    assert "without do(Train=delayed)" in run(session, "parameters").notes[0]
    assert "Train is set" in refusal(session, "inform Train")
    assert "observed or set" in refusal(session, "mpe | heavy, yes, miss")
    mapped = run(session, "map Train, Appointment")
    assert mapped.rows == [(("delayed", "attend"), Fraction(3, 5))]
    working(mapped)


def test_a_factor_takes_the_conditions_of_its_own_line_only():
    session = started("load train", "do heavy")
    assert values(run(session, "factor f = P(Rain)")) == [Fraction(7, 10), Fraction(1, 5), Fraction(1, 10)]
    assert values(run(session, "factor f = P(Rain | do(Train))"))[:2] == [Fraction(7, 10)] * 2
    assert values(run(session, "factor f = P(Rain | Rain likelihood <1, 0, 7>)")) == [0.5, 0, 0.5]


@pytest.mark.parametrize("line", ["mpe | {}", "inform Train | {}", "explain P(Train | {})", "worlds miss | {}"])
def test_impossible_soft_evidence_is_named_as_it_was_typed(line):
    message = refusal(started("load train"), line.format("heavy, Rain likelihood <1, 1, 0>"))
    assert "Rain likelihood <1, 1, 0>" in message
    assert "report" not in message


@pytest.mark.parametrize("line", ["worlds | do(a)", "a ⊥ b | a likelihood <1, 2>"])
def test_facts_take_only_events(line):
    assert "needs a network" in refusal(started("given P(a | b) = 0.5"), line)


def test_a_measurement_weighs_the_class():
    Path("fruit.csv").write_text(
        "Size,Colour,Kind\n0.5,red,a\n1.5,red,a\n2.5,green,a\n2.1,red,b\n3.1,green,b\n4.1,green,b\n"
    )
    session = started("learn fruit.csv using naive class=Kind continuous=Size", "observe Size=1.5")
    chance = 1 / (1 + math.exp(-(1.6**2) / 2))  # both classes have variance 1, and the means are 1.5 and 3.1
    assert run(session, "map Kind").rows == [(("a",), pytest.approx(chance))]
    assert list(run(session, "mpe").columns) == ["Kind", "Colour"]
    assert "Size ← Kind → Colour" in run(session, "explain P(red)").steps[1].text
    assert [key for key, _ in run(session, "inform Kind").rows] == [("Colour",)]
    assert "weighed by Size=1.5" in repr(run(session, "worlds"))
