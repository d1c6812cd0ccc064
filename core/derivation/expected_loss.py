"""The working of a decision: the posteriors, and then each action's expected loss."""

from collections.abc import Sequence

from probtui.core.base.expression import Term, equation, plus, summed, times, vector
from probtui.core.base.number_types import Mode
from probtui.core.base.words import listed
from probtui.core.decisions.expected_loss import Decision, ExpectedLoss
from probtui.core.derivation import conditions
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.derive import Deriver
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional, Row


def decision_answer(title: str, decision: Decision, mode: Mode) -> Numbers:
    verdict = "Which is least depends on the parameters."
    if decision.is_comparable:
        verdict = f"The least expected loss is that of {listed(decision.best_actions(), 'or')}."
    return Numbers(
        title=title,
        columns=["action"],
        gist="best",
        rows=[Row((loss.action,), loss.value) for loss in decision.ranked()],
        notes=[verdict],
        working=Working(lambda: _steps(decision, mode)),
        display=Display(bars=False),
    )


def _steps(decision: Decision, mode: Mode) -> list[Step]:
    board = Board(decision.grounded.network, mode)
    posteriors = [_posterior_step(board, belief, rows) for belief, rows in decision.posteriors.items() if belief.left]
    losses = [_loss_step(board, loss) for loss in decision.losses]
    return [*conditions.opening(decision.grounded, mode), *posteriors, *losses]


def _posterior_step(board: Board, belief: Conditional, rows: Sequence[Row]) -> Step:
    claim = equation(board.p(*belief), vector(row.value for row in rows))
    return Step("Posterior", [claim], lambda: Deriver(board).derive(belief, rows))


def _loss_step(board: Board, loss: ExpectedLoss) -> Step:
    names = names_of(loss.belief.targets)
    rule = summed(names, times((board.p(*loss.belief), Term("L", (loss.action, *names))))) if names else None
    return Step(f"Loss of {loss.action}", [equation(rule, plus(map(times, loss.terms)), loss.value)], variables=names)
