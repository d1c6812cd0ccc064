"""The posteriors of a network's variables for a table of cases, as one batch."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np

from probtui.core.base.errors import TooLargeError
from probtui.core.base.numbers import Array
from probtui.core.inference.batch import Batch, always_known, consecutive_slices, distinct_cases
from probtui.core.inference.batch_plan import BatchPlan
from probtui.core.inference.batch_worlds import has_plain_numbers
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.variable import Variable

_FEWEST_CASES = 16  # fewer are quicker one by one
_REPLANNING_GROWTH = 4  # so many times more cases than a plan was made for pay for a longer search
_MOST_CELLS = 2_000_000  # of a plan; beyond that too few cases fit in a block
_NODE_PRODUCTS = 1000  # what a batch multiplies in the time that a case alone spends on the calls for one node
_MATRIX_SPEED = 5  # a case alone stays in the cache, and its products are so many times quicker
_MOST_DISTINCT_SHARE = 0.8  # of the cases; with fewer repeats, copying answers costs as much as finding them again


class _Compiled:
    """The tables that bear on some variables, with a plan if a batch can take them."""

    def __init__(self, network: BayesNet, involved: frozenset[str], known: frozenset[str], runs: int) -> None:
        self.purpose, self.runs = (involved, known), runs
        self.plan: BatchPlan | None = None
        self.speedup = math.inf
        tables = network.ancestral(involved)
        if not has_plain_numbers(tables):
            return
        parts = [part for table in tables for part in table.parts()]
        self.tables = {part.name: np.ascontiguousarray(part.cells.floats) for part in parts}
        supports = {name: table > 0 for name, table in self.tables.items() if not table.all()}
        with suppress(TooLargeError):
            plan = BatchPlan({part.name: part.family for part in parts}, known, supports, runs)
            if plan.cells <= _MOST_CELLS:
                self.plan = plan
                if len(tables) == len(network):  # or else a case alone has more to do
                    self.speedup = _speedup(plan, network)


def _speedup(plan: BatchPlan, network: BayesNet) -> float:
    """Roughly, how many times quicker a batch is than one case at a time. Infinite where it is surely quicker."""
    overhead = _NODE_PRODUCTS * len(plan.plan.cells)
    if plan.products <= overhead:  # this spares planning for a case alone
        return math.inf
    one_case = overhead + Problem(network, ()).plan.cost / _MATRIX_SPEED
    return one_case / plan.products


_latest: WeakKeyDictionary[BayesNet, _Compiled] = WeakKeyDictionary()


def batch_posteriors(
    network: BayesNet, variables: Sequence[Variable], codes: Mapping[str, Array], found: Array
) -> bool:
    """Fill each case's column of `found` with the variables' posteriors end to end, or zeros if it is impossible.

    False if the cases should be asked one by one, as they must be of a network with a missing row, and as is quicker
    where large tables have few zeros.
    """
    cases = found.shape[1]
    if cases < _FEWEST_CASES:
        return False
    names = [variable.name for variable in variables]
    purpose = frozenset([*names, *codes]), always_known(codes)
    compiled = _latest.get(network)
    if compiled is None or compiled.purpose != purpose or cases >= _REPLANNING_GROWTH * compiled.runs:
        compiled = _latest[network] = _Compiled(network, *purpose, runs=cases)
    if compiled.plan is None:
        return False

    firsts, kinds = distinct_cases(list(codes.values()), cases)
    if len(firsts) / compiled.speedup > cases:  # a batch has only the distinct cases to do
        return False
    has_repeats = len(firsts) < _MOST_DISTINCT_SHARE * cases
    if has_repeats:
        codes = {name: column[firsts] for name, column in codes.items()}
    answers = np.empty((len(found), len(firsts))) if has_repeats else found
    rows = consecutive_slices(variable.size for variable in variables)
    for block in Batch(compiled.plan.families, codes, answers.shape[1], compiled.plan).run(compiled.tables, names):
        for name, states in zip(names, rows):
            answers[states, block.rows] = block.posterior(name)
    if has_repeats:
        for answer, row in zip(answers, found):
            answer.take(kinds, out=row, mode="clip")  # in any other mode, NumPy writes to a copy first
    return True
