import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from probtui.core.document.layout import Spacing, lay_out


def unit_runs(route):
    for (x1, y1), (x2, y2) in pairwise(route.points):
        assert x1 == x2 or y1 == y2
        yield from pairwise(
            (x, y) for x in range(min(x1, x2), max(x1, x2) + 1) for y in range(min(y1, y2), max(y1, y2) + 1)
        )


@pytest.mark.parametrize("seed", range(40))
def test_unrelated_edges_never_share_a_run_or_cross_a_box(seed):
    rng = random.Random(seed)
    names = [f"n{n}" for n in range(9)]
    parents = {
        name: rng.sample(names if seed % 2 else names[:at], min(at, rng.randint(0, 3))) for at, name in enumerate(names)
    }
    layout = lay_out({name: (rng.randint(14, 20), rng.randint(3, 5)) for name in names}, parents)
    for first, second in combinations(layout.routes, 2):
        assert first.upper == second.upper or not set(unit_runs(first)) & set(unit_runs(second))
    for route in layout.routes:
        for name, (left, top, width, height) in layout.boxes.items():
            inside = [
                (x, y)
                for run in unit_runs(route)
                for x, y in run
                if left <= x < left + width and top <= y < top + height
            ]
            assert not inside or name in (route.upper, route.lower)


def random_graph(rng, size, has_cycles):
    names = [f"n{n}" for n in range(size)]
    return {
        name: rng.sample(names if has_cycles else names[:at], min(at, rng.randint(0, 4)))
        for at, name in enumerate(names)
    }


@pytest.mark.parametrize("seed", range(60))
def test_crowded_edges_stay_apart_in_every_direction(seed):
    """Boxes of one or two cells leave no choice of ports, so edges must wait for each other or make doglegs."""
    rng = random.Random(seed)
    parents = random_graph(rng, 14, has_cycles=seed % 5 == 0)
    spacing = Spacing(seed % 2 == 0, is_tight=True, gap=seed % 3, fullest=rng.choice([0, 3]))
    layout = lay_out({name: (rng.randint(1, 3), rng.randint(1, 2)) for name in parents}, parents, spacing, parents)
    arrows = {(route.upper, route.lower) for route in layout.routes if route.down}
    arrows |= {(route.lower, route.upper) for route in layout.routes if route.up}
    assert arrows == {(parent, child) for child in parents for parent in parents[child] if parent != child}
    for first, second in combinations(layout.routes, 2):
        if first.upper != second.upper:
            assert not set(unit_runs(first)) & set(unit_runs(second))
            assert not set(first.points[1:-1]) & set(second.points[1:-1])
    assert all(0 <= x < layout.width and 0 <= y < layout.height for route in layout.routes for x, y in route.points)


def test_a_diamond_is_symmetrical_and_a_chain_is_straight():
    parents = {"A": [], "B": ["A"], "C": ["A"], "D": ["B", "C"], "E": ["D"]}
    layout = lay_out(dict.fromkeys(parents, (9, 3)), parents, Spacing(gap=3, room=40))
    left = {name: box.x for name, box in layout.boxes.items()}
    assert left["A"] == left["D"] == left["E"] == (left["B"] + left["C"]) / 2
    assert {x for x, _ in layout.routes[-1].points} == {left["E"] + 4}


def test_a_full_layer_wraps():
    parents = {"Class": []} | {f"F{n}": ["Class"] for n in range(12)}
    layout = lay_out(dict.fromkeys(parents, (7, 3)), parents, Spacing(fullest=4))
    assert sorted(Counter(box.y for box in layout.boxes.values()).values()) == [1, 4, 4, 4]
