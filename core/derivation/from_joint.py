"""Answers that come from a joint probability: P(X | e) = α P(X, e) (Russell and Norvig, 4th edition, 12.3).

An exact method finds P(X, e). This module writes the steps before it and after it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from probtui.core.base.expression import Equation, Term, concluding, equation, over, plus, times, vector
from probtui.core.base.numbers import Number, total
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.derivation.factoring import elimination
from probtui.core.derivation.results import answered, normalise_step, normaliser, result_step
from probtui.core.derivation.roles import variables_step
from probtui.core.derivation.rules import enumeration
from probtui.core.derivation.work import Work
from probtui.core.document.step import Step
from probtui.core.models.joint import JointPart, whole_joints
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, as_events, separate, truth_table
from probtui.core.probability.variable import Variable, world_count

Method = Callable[[Work], tuple[list[Step], list[Number]]]  # the steps to P(targets, observed), and its values

MOST_ENUMERATED_TERMS = 48  # up to here, enumeration reads better than elimination
_MOST_SPARSE_TERMS = 5000  # the same for a joint table or a function, which elimination would have to write out
_MOST_CELLS_AT_ONCE = 24  # of a table P(X | Y) that is worked out from one joint table P(Y, X)


class FromJoint:
    """With no method given, each joint gets the one that reads best at its size."""

    def __init__(self, board: Board, method: Method | None, keeping: Sequence[Variable]) -> None:
        self.board = board
        self.method = method
        self.keeping = keeping

    def distribution(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """P(X | e)."""
        steps, _ = self._unnormalised(query)
        return _asides_last([*steps, result_step(self.board, query, values)])

    def event(self, query: Conditional, value: Number) -> list[Step]:
        """P(x | e): weigh every state of the variable, and take those of the event."""
        steps, weights = self._unnormalised(Conditional(query.asked, query.right))
        in_event = truth_table(query.events[0], query.asked).ravel()
        entries = plus(weight for weight, holds in zip(weights, in_event) if holds)
        working = times((Term("α", value=normaliser(weights)), entries))
        if not self.board.has_arrows:
            working = over(entries, total(weights))
        return _asides_last([*steps, result_step(self.board, query, [value], working)])

    def conjunction(self, query: Conditional, value: Number) -> list[Step]:
        """P(a, b, …), with no evidence."""
        fixed, conflicting = separate(query.events)
        if conflicting:
            claim = concluding(answered(self.board, query, [value]))
            return [Step("Exclusive events", ["No variable is in two states at once.", claim])]
        work = Work(self.board, (), fixed, conditional=False, keeping=self.keeping)
        steps, _ = self._run_method(work)
        if work.hidden or work.barren:
            steps = [variables_step(work), *steps]
        return steps if _ends_in_answer(steps) else _asides_last([*steps, result_step(self.board, query, [value])])

    def weight(self, events: Sequence[Event]) -> tuple[list[Step], Number]:
        """P̃(events): the potentials' product, summed over the worlds in which the events hold."""
        fixed, compound = separate(events)
        steps, (weight,) = self._run_method(Work(self.board, (), fixed, False, self.keeping, compound))
        return _asides_last(steps), weight

    def table(self, query: Conditional, questions: Mapping[Conditional, Sequence[Row]]) -> list[Step]:
        """P(X | Y): find P(Y, X) once, and divide each row by its total. No steps, unless it is short and complete."""
        observed, compound_evidence = separate(query.evidence)
        variables = (*query.contexts, *query.targets)
        repeats_a_variable = len({*variables, *observed}) < len(variables) + len(observed)
        if query.events or compound_evidence or repeats_a_variable:
            return []
        work = Work(self.board, variables, observed, conditional=False, keeping=self.keeping)
        if work.has_holes or world_count(variables) > _MOST_CELLS_AT_ONCE:
            return []
        middle, weights = self._run_method(work)
        steps = [variables_step(work), *middle]
        size = world_count(query.targets)
        for number, context in enumerate(map(as_events, assignments(query.contexts))):
            part = Conditional(query.left, (*context, *query.evidence))
            if part in questions:
                joints = weights[number * size : (number + 1) * size]
                values = [row.value for row in questions[part]]
                step = result_step(self.board, part, values, over(vector(joints), total(joints)))
                steps.append(replace(step, rule="Normalise"))
        return _asides_last(steps)

    def _unnormalised(self, query: Conditional) -> tuple[list[Step], list[Number]]:
        """P(X | e) = α P(X, e), as far as the value of α; and the weights that α multiplies."""
        observed, compound = separate(query.evidence)
        work = Work(self.board, query.targets, observed, conditional=True, keeping=self.keeping, compound=compound)
        middle, weights = self._run_method(work)
        if not work.alpha:
            return [variables_step(work), *middle], weights
        conditioning = equation(self.board.p(query.left, query.right), times((work.alpha, work.goal())))
        rule = "Conditioning" if work.evidence else "Definition"
        opening = [variables_step(work), Step(rule, [conditioning], variables=names_of(observed))]
        return [*opening, *middle, normalise_step(query, work.alpha, weights)], weights

    def _run_method(self, work: Work) -> tuple[list[Step], list[Number]]:
        if not self.method:
            return _by_size(work)
        if not _is_one_joint_table(work):
            return self.method(work)
        steps, weights = enumeration.derive(work)
        if self.method is not enumeration.derive:
            steps.insert(0, Step("One factor", ["On a joint table, every exact method comes to adding its cells."]))
        return steps, weights


def _by_size(work: Work) -> tuple[list[Step], list[Number]]:
    is_sparse = any(isinstance(table, JointPart) or table.formula for table in work.tables)
    if work.term_count <= (_MOST_SPARSE_TERMS if is_sparse else MOST_ENUMERATED_TERMS) or not work.hidden:
        return enumeration.derive(work)
    return elimination.derive(work)


def _is_one_joint_table(work: Work) -> bool:
    return any(len(parts) == len(work.tables) for parts in whole_joints(work.tables).values())


def _asides_last(steps: Sequence[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: step.is_aside)


def _ends_in_answer(steps: Sequence[Step]) -> bool:
    *_, last = (claim for step in steps if not step.is_aside for claim in step.claims)
    return isinstance(last, Equation) and last.concludes
