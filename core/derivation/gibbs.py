"""Gibbs sampling, one redraw of the first chain at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from probtui.core.base.expression import Equation, Term, equation, times
from probtui.core.base.numbers import decimal_text, product
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board
from probtui.core.derivation.convergence import MOST_ROWS, EstimateWalk, History
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Step
from probtui.core.inference.estimates import Estimate, cells
from probtui.core.inference.gibbs import Gibbs, Move
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.variable import labels

_WATCHED_REDRAWS = 500  # these are made again and kept in memory; the rest show only in the result


class GibbsWalk(EstimateWalk):
    unit = "redraw"
    method = (
        "Start from a world that agrees with the evidence. Redraw each other variable in "
        "turn given its Markov blanket, and count the world after each sweep."
    )

    def __init__(
        self, board: Board, query: Conditional, rows: Sequence[Row], estimate: Estimate, make: Callable[[], Gibbs]
    ) -> None:
        super().__init__(board, query, rows, estimate.history, estimate.errors)
        self.gibbs = make()
        sweeps = estimate.drawn // self.gibbs.chains
        self.watched = min(sweeps * len(self.gibbs.blocks), _WATCHED_REDRAWS)
        self.last = self.watched + 1
        if board.network.fixed:
            self.method += " A variable that is set is never redrawn."

    @cached_property
    def _moves(self) -> list[Move]:
        return list(islice(self.gibbs.moves(), self.watched))

    def watch(self, number: int) -> tuple[Step, History]:
        move = self._moves[number - 1]
        problem = self.gibbs.problem
        # The variables that stand for a compound event have a NUL in their names, which no user's name can have.
        names = [variable.name.strip("\0") for variable in move.block.variables]
        step = Step(
            f"Redraw {listed(names)}",
            [self._full_conditional(move, names), _choices(move), f"The draw is {move.draw:.4g}."],
        )
        step.picture = self.board.marked(self.picture(problem.cpds, move.world, problem.observed, names))
        return step, self._history_up_to(number)

    def _full_conditional(self, move: Move, names: Sequence[str]) -> Equation:
        """P(X | all else) is proportional to the product of the tables that mention X."""
        others = {
            table.variable: move.world[table.name]
            for table in self.gibbs.problem.cpds
            if table.variable not in move.block.variables
        }
        entries = [self.board.entry(table, others) for table in move.block.tables]
        return equation(Term("P", tuple(names), ("all else",)), times([Term("α"), *entries]))

    def _history_up_to(self, number: int) -> History:
        moves = self._moves[:number]
        visited = {}
        for variable in self.query.asked:
            visited[variable.name] = np.array([move.world[variable.name] for move in moves])
        return self.running_estimates(cells(self.query, visited, number), np.ones(number))


def _choices(move: Move) -> Grid:
    """Each state that the redraw could take, with its product and its chance. The one taken is lit."""
    block = move.block
    lines = []
    for states, chance in zip(block.choices[:MOST_ROWS].tolist(), move.chances.tolist()):
        world = move.world | {variable.name: state for variable, state in zip(block.variables, states)}
        factors = [table.cell(tuple(world[name] for name in table.scope)) or 0 for table in block.tables]
        label = Marked(", ".join(labels(block.variables, states)), "lit" if world == move.world else "plain")
        lines.append((label, equation(times(factors), product(factors)), decimal_text(chance)))
    return Grid(["", "product", "chance"], lines)
