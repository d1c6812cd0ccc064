"""Gibbs sampling, on many independent chains at once. Their spread gives an honest standard error."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Array
from probtui.core.base.words import listed
from probtui.core.inference.estimates import Estimate, cell_count, cells, never_zero
from probtui.core.inference.problem import Problem
from probtui.core.inference.sampling import Chance, OutOfDrawsError, Sampler, World, pick
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable

_LEAST_BURN_IN = 50  # sweeps
_CANDIDATES = 50  # weighted samples from which each chain picks its start
_CHECKED_WORLDS, _BLOCK_WORLDS = 2**20, 1024
_OTHERWISE = "use weighting, or an exact method"


class Block(NamedTuple):
    """Variables that are redrawn together: usually just one."""

    variables: Sequence[Variable]
    choices: Array  # a row of states for each assignment that is possible
    tables: Sequence[CPD]  # those that mention it, and so span its Markov blanket


class Move(NamedTuple):
    """One redraw, as the first chain saw it."""

    block: Block
    chances: Array
    draw: float
    world: dict[str, int]


class Gibbs:
    def __init__(self, tables: Sequence[CPD], evidence: Sequence[Event], count: int, chance: Chance) -> None:
        self.problem, self.chance, self.count = Problem(tables, evidence), chance, count
        # More samples make the chains longer as well as more, so that what is left of their start keeps shrinking.
        self.chains = 1 if chance.exact else min(max(math.isqrt(count) // 2, 8), 1000, count)
        self.burn_in = 0 if chance.exact else max(count // self.chains // 2, _LEAST_BURN_IN)
        self._touching: dict[Variable, list[CPD]] = {variable: [] for variable in self.problem.free}
        for table in self.problem.tables:
            for variable in self._free(table):
                self._touching[variable].append(table)
        self.blocks = list(self._blocks())

    def _free(self, table: CPD) -> list[Variable]:
        return [variable for variable in table.family if variable.name not in self.problem.observed]

    def _blocks(self) -> Iterator[Block]:
        """Zeros can cut the possible worlds into islands that no single redraw joins. Such variables move as one."""
        zeroed = {
            table: self._free(table)
            for table in self.problem.tables
            if not self.problem.cut(table, table.cells.floats).all()
        }
        by_name, seen = {variable.name: variable for variable in self.problem.free}, set[str]()

        def tied(name: str) -> list[str]:
            return [other.name for table in self._touching[by_name[name]] for other in zeroed.get(table, ())]

        for name in (name for name in by_name if name not in seen):
            group = [by_name[member] for member in reach([name], tied)]
            seen.update(variable.name for variable in group)
            tables = list(dict.fromkeys(table for variable in group for table in self._touching[variable]))
            if len(group) > 1:
                named = listed((variable.name.strip("\0") for variable in group), most=6)
                refusal = ProbError(
                    f"zeros in the tables of {named} can trap Gibbs sampling, which would then be confidently wrong",
                    _OTHERWISE,
                )
                if math.prod(variable.size for variable in group) > _CHECKED_WORLDS:
                    raise refusal
                masks = (
                    Factor(zeroed[table], self.problem.cut(table, table.cells.floats) > 0)
                    for table in tables
                    if table in zeroed
                )
                allowed = multiplied(masks).aligned(group)
                if not _is_one_island(allowed):
                    if allowed.sum() > _BLOCK_WORLDS:
                        raise refusal
                    yield Block(group, np.argwhere(allowed), tables)
                    continue
            yield from (
                Block([variable], np.arange(variable.size)[:, None], self._touching[variable]) for variable in group
            )

    def _start(self) -> World:
        problem = self.problem
        fixed = [
            Is.state(table.variable, problem.observed[table.name])
            for table in problem.tables
            if table.name in problem.observed
        ]
        sampler, tries = Sampler(problem.tables, fixed, True, self.chance), 1 if self.chance.exact else _CANDIDATES
        world, best = (
            {table.name: np.zeros(self.chains, dtype=np.intp) for table in problem.tables},
            np.full(self.chains, -np.inf),
        )
        for attempt in range(20 * tries):
            batch = sampler.draw(self.chains)
            # Adding Gumbel noise and keeping the best picks a candidate in proportion to its weight.
            scores = batch.log_weights - (
                0 if self.chance.exact else np.log(-np.log(self.chance.uniform("\0start", self.chains)))
            )
            better = scores > best
            world, best = (
                {name: np.where(better, batch.world[name], states) for name, states in world.items()},
                np.maximum(scores, best),
            )
            if attempt + 1 >= tries and (best > -np.inf).all():
                return world
        raise ProbError("Gibbs sampling found no starting world that agrees with the evidence", "use an exact method")

    def _redraw(self, block: Block, world: World) -> tuple[Array, Array]:
        """From P(block | all else), which is proportional to the product of the tables that mention it."""
        own = {variable.name: block.choices[:, at, None] for at, variable in enumerate(block.variables)}
        logs = np.zeros((len(block.choices), self.chains))
        for table in block.tables:
            logs += table.cells.logs[tuple(own[name] if name in own else world[name] for name in table.scope)]
        chances = np.exp(logs - logs.max(axis=0))
        chances /= chances.sum(axis=0)
        draws = self.chance.uniform(block.variables[0].name, self.chains)
        bounds = chances.cumsum(axis=0).round(13)  # so that a user's 0.3 meets a bound of 0.3
        chosen = block.choices[pick(bounds, np.arange(self.chains), draws.astype(float))]
        world |= {variable.name: chosen[:, at] for at, variable in enumerate(block.variables)}
        return chances, draws

    def moves(self) -> Iterator[Move]:
        with suppress(OutOfDrawsError):
            world = self._start()
            while self.blocks:
                for block in self.blocks:
                    chances, draws = self._redraw(block, world)
                    yield Move(
                        block, chances[:, 0], float(draws[0]), {name: int(states[0]) for name, states in world.items()}
                    )

    def estimate(self, query: Conditional) -> Estimate:
        size, sweeps, done = cell_count(query) + 1, -(-self.count // self.chains), 0
        limits.TABLE_CELLS.check(size * self.chains)
        counts, history = np.zeros((self.chains, size)), []
        with suppress(OutOfDrawsError):
            world = self._start()
            for sweep in range(-self.burn_in, sweeps):
                for block in self.blocks:
                    self._redraw(block, world)
                if sweep >= 0:
                    counts[np.arange(self.chains), cells(query, world, self.chains)] += 1
                    done += 1
                    history += (
                        [(done * self.chains, counts[:, :-1][:, :6].mean(axis=0) / done)]
                        if sweep % max(sweeps // 60, 1) == 0
                        else []
                    )
                progress.report("sampling", sweep + self.burn_in, sweeps + self.burn_in)
        if not done:
            raise ProbError(
                "the draws ran out before one whole sweep",
                "Gibbs needs one for each unobserved variable to start, and again for each sweep",
            )
        values, drawn = counts.mean(axis=0) / done, done * self.chains
        spread = values * (1 - values)
        errors = np.sqrt((counts / done).var(axis=0, ddof=1) / self.chains if self.chains > 1 else spread / drawn)
        effective = min((spread[errors > 0] / errors[errors > 0] ** 2).min(initial=drawn), drawn)
        if done >= 20 and self.chains > 1 and effective < 5 * self.chains:
            raise ProbError(
                "the chains hardly move, since the tables are nearly certain, so Gibbs sampling cannot be trusted here",
                "try a far larger n, or an exact method",
            )
        return Estimate(values[:-1], never_zero(errors, values, effective)[:-1], drawn, effective, history)


def _is_one_island(allowed: Array) -> bool:
    reached, size = np.zeros_like(allowed), 0
    reached.flat[allowed.argmax()] = True
    while size < (size := int(reached.sum())):
        for axis in range(allowed.ndim):
            reached |= allowed & reached.any(axis=axis, keepdims=True)
    return size >= int(allowed.sum())
