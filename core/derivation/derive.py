"""From a query and its answer to the steps between them.

This module picks the rule that a teacher would, and writes the opening and the close. The methods fill in the middle.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.expression import Equation, Expression, Term, concluding, equation, over, plus, times, vector
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.derivation import (
    bayes,
    compound,
    draws,
    elimination,
    enumeration,
    logic,
    lookup,
    mixture,
    one_line,
    outcomes,
)
from probtui.core.derivation.board import Board, Work, assignments, names_of
from probtui.core.derivation.by_formula import InOneRow
from probtui.core.derivation.lookup import answered, has_observed_descendant
from probtui.core.derivation.roles import variables_step
from probtui.core.derivation.total_probability import OverParents
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.models.joint import JointPart, whole_joints
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Observed, as_events, mentioned, separate, truth_table
from probtui.core.probability.variable import Variable, world_count

Method = Callable[[Work], tuple[list[Step], list[Number]]]  # the steps to P(targets, observed), and its values

_MOST_ENUMERATED_TERMS = 48  # up to here, enumeration reads better than elimination
_MOST_SPARSE_TERMS = 5000  # the same for a joint table or a function, which elimination would have to write out
_MOST_TERMS_ON_A_LINE = 4  # of a total probability, over hypotheses or over the rows of a table
_MOST_CELLS_AT_ONCE = 24  # of a table P(X | Y) that is worked out from one joint table P(Y, X)
_MOST_DERIVED_CONTEXTS = 3  # of a larger table, each row's working stays folded


class Deriver:
    """With no method given, each question gets the one that reads best at its size."""

    def __init__(
        self,
        board: Board,
        method: Method | None = None,
        by_bayes: bool = False,
        keeping: Sequence[Variable] = (),
        finds_joints: bool = True,
    ) -> None:
        self.board = board
        self.method = method
        self.by_bayes = by_bayes
        self.keeping = keeping
        self.finds_joints = finds_joints  # Pearl's messages answer for one variable at a time
        # They would hide the method, or the truncated product, which is the point of an intervention.
        self.takes_shortcuts = not method and not board.network.fixed

    def derive(self, query: Conditional, rows: Sequence[Row]) -> list[Step]:
        by_urn = [] if self.method or self.by_bayes else draws.derive(self.board, query, rows)
        return by_urn or self._from_tables(query, rows)

    def _from_tables(self, query: Conditional, rows: Sequence[Row]) -> list[Step]:
        values = [row.value for row in rows]
        if query.contexts:
            return self._table(query, rows)
        if self.by_bayes:
            return bayes.derive(self.board, query, values, Deriver(self.board).explain)
        by_formula = [] if self.method else mixture.derive(self.board, query, values, self.derive, self.explain)
        if by_formula:
            return by_formula
        looked_up = lookup.derive(self.board, query, values) if self.takes_shortcuts else []
        if looked_up:
            return looked_up

        observed, compound_evidence = separate(query.evidence)
        settled = [variable for variable in query.asked if variable in observed]
        if not compound_evidence and settled and len(settled) == len(query.asked):
            claim = concluding(answered(self.board, query, values))
            return [Step("Observed", ["The evidence settles it.", claim])]
        listed = self._by_outcomes(query, values)
        if listed:
            return listed
        if not query.targets:
            return self._event(query, values[0])
        if settled or query.events or (compound_evidence and self.board.lacks_rows):
            return self._state_by_state(query, values)
        if compound_evidence:
            return self._given_compound(query, values)
        return self._distribution(query, values)

    def explain(self, rule: str, query: Conditional, value: Number) -> Step:
        """A probability as one line with its own arithmetic, which opens into the rest of its derivation."""
        board = self.board
        names = names_of(mentioned((*query.events, *query.evidence)))
        step = Step(rule, [answered(board, query, [value])], variables=names)
        if not self.method and draws.applies(board, query):
            return replace(step, expand=partial(self.derive, query, [Row((), value)]), opens_at=Detail.KEY)
        in_one_row = InOneRow.of(board, query)
        if in_one_row:
            return replace(step, claims=[answered(board, query, [value], in_one_row.arithmetic())])
        if not self.method and mixture.mixed_table(board, query):
            return replace(step, expand=partial(self.derive, query, [Row((), value)]), opens_at=Detail.KEY)
        looked_up = lookup.derive(board, query, [value])
        if looked_up:
            *reasons, row = looked_up  # the line itself says what the last step would
            return replace(step, cells=row.cells, expand=(lambda: reasons) if reasons else None)
        if not query.left or logic.simplified(query.events) is None:
            return step
        is_listed = outcomes.space_for(board, query) is not None
        split = None if is_listed or query.evidence else logic.split(query.events)
        if split:
            return compound.as_one_step(rule, board, query, split, value, self._part)
        arithmetic = one_line.arithmetic(board, query)
        step.claims = [answered(board, query, [value], arithmetic)]
        nested = None if self.method else one_line.with_inner_sums(board, query)
        if nested:
            return replace(step, expand=partial(enumeration.inner_sums, nested), opens_at=Detail.KEY)
        step.expand = partial(self.derive, query, [Row((), value)])
        says_enough = arithmetic is not None and (is_listed or not query.evidence)
        step.opens_at = Detail.ALL if says_enough and not self.method else Detail.KEY
        return step

    def _part(self, query: Conditional, value: Number) -> Step:
        """One of several. Its whole derivation stays folded, unless a method was asked for."""
        step = self.explain("", query, value)
        if not (self.method or logic.split(query.events) or one_line.with_inner_sums(self.board, query)):
            step.opens_at = Detail.ALL
        return step

    def _result(self, query: Conditional, values: Sequence[Number], working: Expression | None = None) -> Step:
        claim = concluding(answered(self.board, query, values, working))
        return Step("Result", [claim], variables=names_of(query.asked))

    def _run_method(self, work: Work) -> tuple[list[Step], list[Number]]:
        joints = whole_joints(work.tables)
        if not self.method or [len(parts) for parts in joints.values()] != [len(work.tables)]:
            return (self.method or _by_size)(work)
        steps, weights = enumeration.derive(work)
        if self.method is not enumeration.derive:
            steps.insert(0, Step("One factor", ["On a joint table, every exact method comes to adding its cells."]))
        return steps, weights

    def _by_outcomes(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """The steps that list the favourable outcomes; none, where another rule reads better."""
        space = outcomes.space_for(self.board, query)
        if space is None:
            return []
        if space.joint:
            _, compound_evidence = separate(query.evidence)
            is_better = bool(query.events or compound_evidence or space.has_functions or space.joint.missing_count)
        else:
            is_better = not self.method and not (space.is_uniform and logic.has_own_rule(query))
        return outcomes.derive(self.board, space, query, values) if is_better else []

    # Distributions

    def _table(self, query: Conditional, rows: Sequence[Row]) -> list[Step]:
        """P(X | Y) with Y bare: a question for each state of Y."""
        by_context: dict[tuple[Event, ...], list[Row]] = {}
        for row in rows:
            labels = zip(query.contexts, row.key[len(query.targets) :])
            states = {variable: variable.states.index(label) for variable, label in labels}
            by_context.setdefault(as_events(states), []).append(row)
        opens_at = Detail.KEY if len(by_context) <= _MOST_DERIVED_CONTEXTS or self.by_bayes else Detail.ALL
        lines = []
        is_looked_up = self.takes_shortcuts and not self.by_bayes
        for context, part_rows in by_context.items():
            part = Conditional(query.left, (*context, *query.evidence))
            values = [row.value for row in part_rows]
            is_looked_up = is_looked_up and len(lookup.derive(self.board, part, values)) == 1
            working = None if is_looked_up or part.targets else one_line.arithmetic(self.board, part)
            claim = concluding(answered(self.board, part, values, working))
            expand = None if is_looked_up else partial(self.derive, part, part_rows)
            lines.append(Step("Table lookup" if is_looked_up else "", [claim], expand, opens_at))
        return lines if is_looked_up else self._from_one_joint(query, by_context) or lines

    def _from_one_joint(self, query: Conditional, by_context: dict[tuple[Event, ...], list[Row]]) -> list[Step]:
        """Find P(Y, X) once, and divide each row by its total. No steps, unless that is short and has every row."""
        observed, compound_evidence = separate(query.evidence)
        variables = (*query.contexts, *query.targets)
        is_plain = self.finds_joints and not (query.events or compound_evidence or self.by_bayes)
        if not is_plain or len({*variables, *observed}) < len(variables) + len(observed):
            return []
        work = Work(self.board, variables, observed, conditional=False, keeping=self.keeping)
        if work.has_holes or world_count(variables) > _MOST_CELLS_AT_ONCE:
            return []
        middle, weights = self._run_method(work)
        steps = [variables_step(work), *middle]
        size = world_count(query.targets)
        for number, context in enumerate(map(as_events, assignments(query.contexts))):
            if context in by_context:
                row = weights[number * size : (number + 1) * size]
                part = Conditional(query.left, (*context, *query.evidence))
                step = self._result(part, [value for _, value in by_context[context]], over(vector(row), total(row)))
                steps.append(replace(step, rule="Normalise"))
        return _asides_last(steps)

    def _distribution(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        steps, _ = self._unnormalised(query)
        return _asides_last([*steps, self._result(query, values)])

    def _unnormalised(self, query: Conditional) -> tuple[list[Step], list[Number]]:
        """P(X | e) = α P(X, e), as far as the value of α; and the weights that α multiplies."""
        observed, _ = separate(query.evidence)
        work = Work(self.board, query.targets, observed, conditional=True, keeping=self.keeping)
        middle, weights = self._run_method(work)
        if not work.alpha:
            return [variables_step(work), *middle], weights
        conditioning = equation(self.board.p(query.left, query.right), times((work.alpha, work.goal())))
        opening = [variables_step(work), Step("Conditioning", [conditioning], variables=names_of(observed))]
        return [*opening, *middle, _normalise(query, work.alpha, weights)], weights

    def _given_compound(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """P(X | a ∨ b) = α P(X, a ∨ b), with a line for each state."""
        board, evidence = self.board, query.evidence
        alpha = Term("α", value=quotient(1, board.probability(evidence)))
        joints = [(*as_events(world), *evidence) for world in assignments(query.targets)]
        weights = [board.probability(events) for events in joints]

        def each_state() -> Iterator[Step]:
            for events, weight in zip(joints, weights):
                yield self._part(Conditional(logic.simplified(events) or events), weight)

        claim = equation(board.p(query.left, query.right), times((alpha, board.p((*query.targets, *evidence)))))
        conditioning = Step("Conditioning", [claim], each_state, Detail.BRIEF, names_of(mentioned(evidence)))
        return [conditioning, _normalise(query, alpha, weights), self._result(query, values)]

    def _state_by_state(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """A distribution with events beside it: each state is a question of its own."""

        def each_state() -> Iterator[Step]:
            for world, value in zip(assignments(query.targets), values):
                yield self._part(Conditional((*as_events(world), *query.events), query.right), value)

        listing = Step("State by state", ["Each state is an event:"], each_state, Detail.BRIEF)
        return [listing, self._result(query, values)]

    # Events

    def _event(self, query: Conditional, value: Number) -> list[Step]:
        board = self.board
        split = logic.split(query.events)
        if split and (not query.evidence or board.lacks_rows or self._are_looked_up(split, query.evidence)):
            return compound.derive(board, query, split, value, self._part)
        if not query.evidence:
            return self._conjunction(query, value)
        observed, compound_evidence = separate(query.evidence)
        if len(query.asked) > 1 or len(query.events) > 1 or compound_evidence:
            return self._by_definition(query, value)
        return self._read_off(query, value) if split else self._one_state(query, query.asked[0], observed, value)

    def _are_looked_up(self, split: logic.Split, evidence: tuple[Event, ...]) -> bool:
        parts = (Conditional(events, evidence) for events in split.parts if events)
        return all(lookup.answering_table(self.board.network, part) for part in parts)

    def _conjunction(self, query: Conditional, value: Number) -> list[Step]:
        """P(a, b, …), with no evidence."""
        fixed, conflicting = separate(query.events)
        if conflicting:
            claim = concluding(answered(self.board, query, [value]))
            return [Step("Exclusive events", ["No variable is in two states at once.", claim])]
        work = Work(self.board, (), fixed, conditional=False, keeping=self.keeping)
        steps, _ = self._run_method(work)
        if work.hidden or work.barren:
            steps = [variables_step(work), *steps]
        return steps if _concludes(steps) else _asides_last([*steps, self._result(query, [value])])

    def _by_definition(self, query: Conditional, value: Number) -> list[Step]:
        """P(a | b) = P(a, b) / P(b)."""
        board, evidence = self.board, query.evidence
        events = tuple(dict.fromkeys((*query.events, *evidence)))
        both = Conditional(logic.simplified(events) or events)
        top, bottom = board.probability(both.events), board.probability(evidence)
        definition = equation(board.p(query.events, evidence), over(board.p(both.left), board.p(evidence)))
        return [
            Step("Conditioning", [definition]),
            self.explain("Numerator", both, top),
            self.explain("Denominator", Conditional(evidence), bottom),
            self._result(query, [value], over(top, bottom)),
        ]

    def _one_state(self, query: Conditional, variable: Variable, observed: Observed, value: Number) -> list[Step]:
        """P(x | e): by a short rule if one fits, and otherwise from the whole of P(X | e)."""
        work = Work(self.board, [variable], observed, conditional=True)
        table = self.board.network[variable.name]
        has_joint = any(isinstance(part, JointPart) for part in work.tables)
        if not self.takes_shortcuts or work.has_holes or work.cancelled or has_joint:
            return self._read_off(query, value)
        if self._is_small_diagnosis(work, variable):
            return bayes.derive(self.board, query, [value], self.explain)
        if self._is_small_prediction(table, observed):
            return self._over_parents(OverParents(self.board, query, table), [value])
        return self._read_off(query, value)

    def _over_parents(self, prediction: OverParents, values: Sequence[Number]) -> list[Step]:
        """The parents' distribution is derived once, for all the terms."""
        network, causes = self.board.network, prediction.causes
        rows = answer(network, causes, self.board.mode)
        weights = [row.value for row in rows]
        if len(lookup.derive(self.board, causes, weights)) == 1:
            return [prediction.law(), prediction.result(values)]

        def reasons() -> list[Step]:
            cause, *others = causes.targets
            observed, _ = separate(causes.evidence)
            table = network[cause.name]
            if (
                not others
                and self._is_small_prediction(table, observed)
                and not lookup.answering_table(network, causes)
            ):
                return self._over_parents(OverParents(self.board, causes, table), weights)
            return [step for step in self.derive(causes, rows) if step.rule != "Result"]  # the line above says it

        found = Step("", [answered(self.board, causes, weights)], reasons, Detail.KEY)
        return [prediction.law(), found, prediction.result(values)]

    def _is_small_diagnosis(self, work: Work, cause: Variable) -> bool:
        """Whether this is reasoning from effects back to their cause, and short enough for Bayes' rule."""
        if work.term_count > _MOST_ENUMERATED_TERMS or cause.size > _MOST_TERMS_ON_A_LINE:
            return False
        effects = reach([cause.name], self.board.network.children_of)
        return all(variable.name in effects for variable in work.observed)

    def _is_small_prediction(self, table: CPD, observed: Observed) -> bool:
        """Whether this is reasoning from causes to an effect, and the evidence leaves few rows of its table."""
        rows_left = world_count(parent for parent in table.parents if parent not in observed)
        if rows_left > _MOST_TERMS_ON_A_LINE:
            return False
        return not has_observed_descendant(self.board.network, table.name, observed)

    def _read_off(self, query: Conditional, value: Number) -> list[Step]:
        """Weigh every state of the variable, and take those of the event."""
        steps, weights = self._unnormalised(Conditional(query.asked, query.right))
        in_event = truth_table(query.events[0], query.asked).ravel()
        entries = plus(weight for weight, holds in zip(weights, in_event) if holds)
        working = times((Term("α", value=quotient(1, total(weights))), entries))
        return _asides_last([*steps, self._result(query, [value], working)])


def _by_size(work: Work) -> tuple[list[Step], list[Number]]:
    is_sparse = any(isinstance(table, JointPart) or table.formula for table in work.tables)
    if work.term_count <= (_MOST_SPARSE_TERMS if is_sparse else _MOST_ENUMERATED_TERMS) or not work.hidden:
        return enumeration.derive(work)
    return elimination.derive(work)


def _normalise(query: Conditional, alpha: Term, weights: Sequence[Number]) -> Step:
    claim = equation(alpha, over(1, plus(weights)), quotient(1, total(weights)))
    return Step("Normalise", [claim], variables=names_of(query.targets))


def _asides_last(steps: Sequence[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: step.is_aside)


def _concludes(steps: Sequence[Step]) -> bool:
    """Whether the steps already end in the answer."""
    *_, last = (claim for step in steps if not step.is_aside for claim in step.claims)
    return isinstance(last, Equation) and last.concludes
