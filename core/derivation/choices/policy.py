"""The answer to `policy`: the best option in each situation, and what it is worth."""

from collections.abc import Mapping, Sequence
from functools import partial

from probtui.core.base.expression import concluding, equation, plus
from probtui.core.base.immutable import immutable
from probtui.core.base.numbers import Number, difference
from probtui.core.base.words import listed
from probtui.core.decisions.policies import Policy, Situation
from probtui.core.decisions.solving import Solution
from probtui.core.derivation.board import names_of
from probtui.core.derivation.choices.choice_board import MOST_TERMS, ChoiceBoard
from probtui.core.derivation.choices.expected_utility import NO_BARS, board_for
from probtui.core.derivation.choices.induction import policy_steps
from probtui.core.derivation.choices.rollback import working_with_tree
from probtui.core.document.answers import Numbers
from probtui.core.document.step import Claim, Step
from probtui.core.probability.conditional import Row

_MOST_TIES = 4  # that are named one by one


@immutable(kw_only=True)
class PolicyTable(Numbers):
    options: Sequence[Mapping[str, Number | None]]  # for each row, what every option is worth; None if it is forbidden


def policy_answer(title: str, solution: Solution, policies: Sequence[Policy]) -> PolicyTable:
    """Several policies share one table, in which a single column says what is known."""
    rows, options, ties = [], [], []
    for policy in policies:
        for situation in policy.situations:
            best = [policy.decision.states[option] for option in situation.best]
            known = [variable.states[state] for variable, state in situation.known.items()]
            key = known if len(policies) == 1 else [policy.decision.name, _known_text(situation)]
            rows.append(Row((*key, best[0]), situation.values[situation.best[0]] or 0))
            options.append(dict(zip(policy.decision.states, situation.values)))
            if len(best) > 1:
                where = f" given {_known_text(situation)}" if known else ""
                ties.append(f"It is a tie for {policy.decision.name}{where}: {listed(best)} are equally good.")
    if len(ties) > _MOST_TIES:
        ties[_MOST_TIES:] = [f"So are {len(ties) - _MOST_TIES:,} more. Each row names the first of its best options."]

    def derive(board: ChoiceBoard) -> list[Step]:
        totals = (step for policy in reversed(policies) for step in _with_the_rest(board, solution, policy))
        return [*policy_steps(board, solution, policies[0].decision), *totals]

    first = policies[0]
    return PolicyTable(
        title=title,
        columns=names_of((*first.known, first.decision)) if len(policies) == 1 else ["decision", "known", "option"],
        rows=rows,
        options=options,
        notes=ties,
        working=working_with_tree(title, rows, partial(board_for, solution), derive, solution),
        display=NO_BARS,
    )


def _known_text(situation: Situation) -> str:
    return ", ".join(f"{variable.name}={variable.states[state]}" for variable, state in situation.known.items())


def _with_the_rest(board: ChoiceBoard, solution: Solution, policy: Policy) -> list[Step]:
    """The answer counts every utility, though the choice was made without those that it cannot change."""
    left_out = board.left_out(solution, policy.decision)
    if not left_out or len(policy.situations) > MOST_TERMS:
        return []
    claims: list[Claim] = []
    for known, values, best in policy.situations:
        whole, part = values[best[0]] or 0, policy.step.value.at(known) or 0
        symbol = board.best(solution, board.names(known), whole)
        claims.append(concluding(equation(symbol, plus((difference(whole, part), part)), whole)))
    return [Step(f"Add {listed(left_out)}" if len(left_out) == 1 else "Add the rest", claims, variables=left_out)]
