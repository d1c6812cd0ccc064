"""Gibbs sampling (Russell and Norvig, 4th edition, 13.4.2).

Start from a world that agrees with the evidence, redraw each other variable in turn given its Markov blanket, and count
the world after each sweep. Many independent chains run at once, and their spread gives an honest standard error.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, Number
from probtui.core.inference.estimates import TRACKED_ROWS, Estimate, cell_count, cells, never_zero
from probtui.core.inference.factor_graph import softmax
from probtui.core.inference.gibbs_blocks import Block, blocks_of
from probtui.core.inference.gibbs_waves import sweeps_in_waves
from probtui.core.inference.problem import Problem
from probtui.core.inference.sampling import Chance, OutOfDrawsError, Sampler, World, pick
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is
from probtui.core.probability.potential import Potential

_FEWEST_CHAINS = 8  # with fewer, their spread says little
_MOST_CHAINS = 1000  # more would be no faster for each sample, and each needs its own burn-in
_LEAST_BURN_IN = 50  # sweeps
_CANDIDATES = 50  # weighted samples from which each chain picks its start
_PATIENCE = 20  # times as many are tried, for a chain whose candidates were all impossible
_FEWEST_FOR_WAVES = 5  # variables; fewer are as quickly redrawn one by one
_BOUND_DIGITS = 13  # cumulative chances are rounded, so that a user's 0.3 meets a bound of 0.3
_HISTORY_POINTS = 60  # about one for each column of a plot
_LEAST_JUDGED_SWEEPS = 20  # a shorter run cannot show whether the chains mix
_LEAST_EFFECTIVE_PER_CHAIN = 5  # a chain that is worth fewer independent samples has hardly left its start


class Move(NamedTuple):
    """One redraw, as the first chain saw it."""

    block: Block
    chances: Array
    draw: Number
    world: dict[str, int]


class Gibbs:
    """Chains that together give `count` samples. A world holds each variable's state in every chain."""

    def __init__(self, tables: Sequence[Potential], evidence: Sequence[Event], count: int, chance: Chance) -> None:
        self.problem = Problem(tables, evidence)
        self.blocks = blocks_of(self.problem)
        self.chance = chance
        self.count = count
        if chance.is_given:  # the user's own numbers drive one chain, as on paper
            self.chains = 1
            self.burn_in = 0
        else:
            # More samples make the chains longer as well as more, so that what is left of their start keeps shrinking.
            self.chains = min(max(math.isqrt(count) // 2, _FEWEST_CHAINS), _MOST_CHAINS, count)
            self.burn_in = max(count // self.chains // 2, _LEAST_BURN_IN)

    def estimates(self, queries: Sequence[Conditional]) -> list[Estimate]:
        """The book's GIBBS-ASK: each row's share of the worlds that the chains visit.

        One run serves all the queries. The history is that of the first.
        """
        row_counts = [cell_count(query) + 1 for query in queries]  # one more, for worlds where the event does not hold
        limits.TABLE_CELLS.check(sum(row_counts) * self.chains)
        planned_sweeps = math.ceil(self.count / self.chains)
        history_interval = max(planned_sweeps // _HISTORY_POINTS, 1)

        counts = [np.zeros((self.chains, row_count)) for row_count in row_counts]
        each_chain = np.arange(self.chains)
        history = []
        sweeps = 0
        for sweeps, world in enumerate(self._samples(planned_sweeps), start=1):
            for query, by_chain in zip(queries, counts):
                by_chain[each_chain, cells(query, world, self.chains)] += 1
            if (sweeps - 1) % history_interval == 0:
                tracked = counts[0][:, :-1][:, :TRACKED_ROWS]
                history.append((sweeps * self.chains, tracked.mean(axis=0) / sweeps))
        if sweeps == 0:
            raise ProbError(
                "the draws ran out before one whole sweep",
                "Gibbs needs one for each unobserved variable to start, and again for each sweep",
            )

        found = []
        for by_chain in counts:
            values = by_chain.mean(axis=0) / sweeps
            errors, effective = self._precision(by_chain / sweeps, values, sweeps)
            found.append(Estimate(values[:-1], errors[:-1], sweeps * self.chains, effective, history))
        return found

    def moves(self) -> Iterator[Move]:
        """The first chain's redraws from its very start, for as long as there are random numbers."""
        with suppress(OutOfDrawsError):
            world = self.start()
            while self.blocks:
                for block in self.blocks:
                    chances, draws = self._redraw(block, world)
                    first_chain = {name: int(states[0]) for name, states in world.items()}
                    yield Move(block, chances[:, 0], draws.item(0), first_chain)

    def _samples(self, sweeps: int) -> Iterator[World]:
        """The world after each sweep that follows the burn-in. The user's numbers may run out sooner."""
        with suppress(OutOfDrawsError):
            for sweep, world in enumerate(islice(self._sweeps(), self.burn_in + sweeps)):
                self.chance.finish_sample()
                if sweep >= self.burn_in:
                    yield world
                progress.report("sampling", sweep, self.burn_in + sweeps)

    def _sweeps(self) -> Iterator[World]:
        world = self.start()
        order = [variable for block in self.blocks for variable in block.variables]
        each_is_alone = len(order) == len(self.blocks)
        if each_is_alone and len(order) >= _FEWEST_FOR_WAVES and not self.chance.is_given:
            yield from sweeps_in_waves(self.problem, order, world, self.chance)
        else:
            while True:
                for block in self.blocks:
                    self._redraw(block, world)
                yield world

    def _redraw(self, block: Block, world: World) -> tuple[Array, Array]:
        """Give the block new states in every chain. Returns the chances of its choices, and the random numbers."""
        chances = self._full_conditional(block, world)
        draws = self.chance.uniform(block.variables[0].name, self.chains)
        bounds = chances.cumsum(axis=0).round(_BOUND_DIGITS)
        chosen = block.choices[pick(bounds, np.arange(self.chains), draws.astype(float))]
        for column, variable in enumerate(block.variables):
            world[variable.name] = chosen[:, column]
        return chances, draws

    def _full_conditional(self, block: Block, world: World) -> Array:
        """P(block | all else), by choice and chain. It is proportional to the product of the tables that mention it."""
        own = {variable.name: block.choices[:, column, None] for column, variable in enumerate(block.variables)}
        logs = np.zeros((len(block.choices), self.chains))
        for table in block.tables:
            logs += table.cells.logs[tuple(own[name] if name in own else world[name] for name in table.scope)]
        is_dead_end = np.isneginf(logs).all(axis=0)  # only a start can come to one, and it is then made again
        return softmax(np.where(is_dead_end, 0, logs), axis=0)

    def start(self) -> World:
        """For each chain a possible world, picked from several by likelihood weighting so that it is also likely."""
        if not all(isinstance(table, CPD) for table in self.problem.tables):
            return self._start_without_arrows()
        tables, observed = self.problem.cpds, self.problem.observed
        evidence = [Is.state(table.variable, observed[table.name]) for table in tables if table.name in observed]
        sampler = Sampler(tables, evidence, weighting=True, chance=self.chance)
        candidates = 1 if self.chance.is_given else _CANDIDATES

        world = {table.name: np.zeros(self.chains, dtype=np.intp) for table in tables}
        best_scores = np.full(self.chains, -np.inf)
        for tried in range(1, _PATIENCE * candidates + 1):
            batch = sampler.draw(self.chains)
            scores = batch.log_weights + self._gumbel_noise()
            is_better = scores > best_scores
            world = {name: np.where(is_better, batch.world[name], states) for name, states in world.items()}
            best_scores = np.maximum(scores, best_scores)
            if tried >= candidates and (best_scores > -np.inf).all():
                return world
        raise _no_start()

    def _start_without_arrows(self) -> World:
        """Each variable in turn is drawn from the potentials whose other variables have their states already."""
        observed = {name: np.full(self.chains, state) for name, state in self.problem.observed.items()}
        constraints = [table for table in self.problem.tables if table.cells.has_zero]
        world: World = {}
        is_found = np.zeros(self.chains, dtype=bool)
        for _ in range(_PATIENCE * _CANDIDATES):
            tried = dict(observed)
            for block in self.blocks:
                own = {variable.name for variable in block.variables}
                ready = [table for table in block.tables if all(name in tried or name in own for name in table.scope)]
                self._redraw(block._replace(tables=ready), tried)
            world = {name: np.where(is_found, world.get(name, 0), states) for name, states in tried.items()}
            logs = (table.cells.logs[tuple(world[name] for name in table.scope)] for table in constraints)
            is_found = sum(logs, np.zeros(self.chains)) > -np.inf
            if is_found.all():
                return world
        raise _no_start()

    def _gumbel_noise(self) -> Array:
        """The Gumbel-max trick: add this to log weights, and the best is picked in proportion to its weight."""
        if self.chance.is_given:
            return np.zeros(self.chains)
        return np.asarray(-np.log(-np.log(self.chance.uniform("\0start", self.chains))))

    def _precision(self, by_chain: Array, values: Array, sweeps: int) -> tuple[Array, float]:
        """The standard errors and the effective sample size, from each chain's own estimate and their mean."""
        drawn = sweeps * self.chains
        variances = values * (1 - values)  # of a single independent sample
        errors = np.sqrt(variances / drawn)
        if self.chains > 1:  # a chain's samples are correlated, but the chains are independent of each other
            errors = np.sqrt(by_chain.var(axis=0, ddof=1) / self.chains)

        # So many independent samples would give the same error, in the row where the chains do worst.
        has_error = errors > 0
        effective = float((variances[has_error] / errors[has_error] ** 2).min(initial=drawn))
        can_be_judged = self.chains > 1 and sweeps >= _LEAST_JUDGED_SWEEPS
        if can_be_judged and effective < _LEAST_EFFECTIVE_PER_CHAIN * self.chains:
            raise ProbError(
                "the chains hardly move, since the tables are nearly certain, so Gibbs sampling cannot be trusted here",
                "try a far larger n, or an exact method",
            )
        return never_zero(errors, values, effective), effective


def _no_start() -> ProbError:
    return ProbError("Gibbs sampling found no starting world that agrees with the evidence", "use an exact method")
