"""Loopy belief propagation, one round of messages at a time."""

from collections.abc import Sequence
from itertools import islice

from probtui.core.derivation.board import Board
from probtui.core.derivation.convergence import MOST_ROWS, MOST_STATES, EstimateWalk, History
from probtui.core.document.figures import Box, Drawing, Grid
from probtui.core.document.pictures import MOST_BARS
from probtui.core.document.step import Step
from probtui.core.inference.loopy import Round
from probtui.core.inference.problem import Problem
from probtui.core.probability.conditional import Conditional, Row


class LoopyWalk(EstimateWalk):
    method = (
        "Each table tells each of its variables what it makes of the others' messages. "
        "Round a loop, a message hears its own echo as if it were news."
    )

    def __init__(
        self,
        board: Board,
        query: Conditional,
        rows: Sequence[Row],
        history: History,
        problem: Problem,
        rounds: Sequence[Round],
    ) -> None:
        super().__init__(board, query, rows, history)
        self.problem = problem
        self.rounds = rounds
        self.last = len(rounds) + 1

    def watch(self, number: int) -> tuple[Step, History]:
        this_round = self.rounds[number - 1]
        step = Step(f"Round {number}", [self._messages(this_round), f"The largest change is {this_round.change:.2g}."])
        step.picture = self.board.marked(self._beliefs(this_round))
        return step, self.history[:number]

    def _messages(self, this_round: Round) -> Grid:
        """What each table sends to each of its unobserved variables."""
        problem = self.problem
        observed = {
            table.variable: problem.observed[table.name] for table in problem.cpds if table.name in problem.observed
        }
        lines = []
        for (table_number, variable_number), message in islice(this_round.messages.items(), MOST_ROWS):
            sender = self.board.entry(problem.cpds[table_number], observed)
            receiver = problem.free[variable_number].name
            numbers = ", ".join(f"{number:.4f}" for number in message[:MOST_STATES])
            lines.append((sender, receiver, f"⟨{numbers}⟩"))
        return Grid(["from", "to", "message"], lines, len(this_round.messages) - len(lines))

    def _beliefs(self, this_round: Round) -> Drawing | None:
        """The network, with each unobserved variable's belief as bars."""
        problem = self.problem
        drawing = self.picture(problem.cpds, world=problem.observed, observed=problem.observed, lit=())
        if drawing is None:
            return None
        boxes = dict(drawing.boxes)
        for variable, belief in zip(problem.free, this_round.beliefs):
            if variable.name in boxes:
                bars = list(zip(variable.states, belief.tolist()))
                boxes[variable.name] = Box(variable.name, bars[:MOST_BARS])
        return drawing._replace(boxes=boxes)
