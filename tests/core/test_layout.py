import random
from itertools import combinations, pairwise

import pytest

from probtui.core.document.layout import lay_out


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
