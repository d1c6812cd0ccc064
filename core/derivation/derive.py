"""From a query and its answer to the steps between them.

This module picks the rule that a teacher would. Each rule's own module writes its steps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.expression import Term, concluding, equation, over, times
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Number, quotient
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.derivation.distributions import draws, mixture, running_totals
from probtui.core.derivation.distributions.by_formula import InOneRow
from probtui.core.derivation.from_joint import MOST_ENUMERATED_TERMS, FromJoint, Method
from probtui.core.derivation.results import (
    RESULT,
    answered,
    by_conditioning,
    by_context,
    concluded,
    normalise_step,
    observed_step,
    result_step,
)
from probtui.core.derivation.rules import bayes, compound, enumeration, logic, lookup, one_line, outcomes
from probtui.core.derivation.rules.lookup import has_observed_descendant
from probtui.core.derivation.rules.total_probability import OverParents
from probtui.core.derivation.work import Work
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.models.joint import JointPart
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Observed, as_events, mentioned, separate
from probtui.core.probability.variable import Variable, world_count

_MOST_TERMS_ON_A_LINE = 4  # of a total probability, over hypotheses or over the rows of a table
_MOST_DERIVED_CONTEXTS = 3  # of a larger table, each row's working stays folded


class Deriver:
    """A `method` finds the joint probabilities. With none, each question gets the rule that reads best."""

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
        self.from_joint = FromJoint(board, method, keeping)
        self.finds_joints = finds_joints  # Pearl's messages answer for one variable at a time
        # They would hide the method, or the truncated product, which is the point of an intervention.
        self.takes_shortcuts = not method and not board.network.fixed and board.has_arrows

    def derive(self, query: Conditional, rows: Sequence[Row]) -> list[Step]:
        if not self.board.has_arrows:
            return self._from_potentials(query, rows)
        if self.method or self.by_bayes:
            running_totals.refuse_many_cases(query)
            return self._from_tables(query, rows)
        by_own_rule = running_totals.derive(self.board, query, rows) or draws.derive(self.board, query, rows)
        return by_own_rule or self._from_tables(query, rows)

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
            reasons = looked_up[:-1]
            is_worked_out = reasons and reasons[-1].cells and not query.targets  # so the lookup would only repeat it
            return concluded(reasons) if is_worked_out else looked_up

        observed, compound_evidence = separate(query.evidence)
        settled = [variable for variable in query.asked if variable in observed]
        if not compound_evidence and settled and len(settled) == len(query.asked):
            return [observed_step(self.board, query, values)]
        listed = self._by_outcomes(query, values)
        if listed:
            return listed
        if not query.targets:
            return self._event(query, values[0])
        if settled or query.events or (compound_evidence and self.board.lacks_rows):
            return self._state_by_state(query, values)
        if compound_evidence:
            return self._given_compound(query, values)
        return self.from_joint.distribution(query, values)

    def _from_potentials(self, query: Conditional, rows: Sequence[Row]) -> list[Step]:
        """With no arrows no rule is a short cut: every answer is a sum of products, divided by Z."""
        values = [row.value for row in rows]
        if query.contexts:
            return self._table(query, rows)
        observed, _ = separate(query.evidence)
        is_open = observed.keys().isdisjoint(query.asked)
        if query.targets:
            is_plain = is_open and not query.events
            return self.from_joint.distribution(query, values) if is_plain else self._state_by_state(query, values)
        if is_open and len(query.asked) == len(query.events) == 1:
            return self.from_joint.event(query, values[0])
        return self._share_of_z(query, values[0])

    def _share_of_z(self, query: Conditional, value: Number) -> list[Step]:
        """P(a | e) = P̃(a, e) / Z(e)."""
        board, both = self.board, tuple(dict.fromkeys((*query.events, *query.evidence)))
        above, top = self.from_joint.weight(both)
        below, bottom = self.from_joint.weight(query.evidence)
        weight, z = board.weight(both), board.z(query.evidence)
        return [
            Step("Definition", [equation(board.p(query.events, query.evidence), over(weight, z))]),
            Step("Numerator", [equation(weight, top)], lambda: above, Detail.KEY),
            Step("Normalise", [equation(z, bottom)], lambda: below, Detail.KEY),
            result_step(board, query, [value], over(top, bottom)),
        ]

    def explain(self, rule: str, query: Conditional, value: Number) -> Step:
        """A probability as one line with its own arithmetic, which opens into the rest of its derivation."""
        board = self.board
        names = names_of(mentioned((*query.events, *query.evidence)))
        step = Step(rule, [answered(board, query, [value])], variables=names)
        whole_derivation = partial(self.derive, query, [Row((), value)])
        if not board.has_arrows or (not self.method and draws.applies(board, query)):
            return replace(step, expand=whole_derivation, opens_at=Detail.KEY)
        in_one_row = InOneRow.of(board, query)
        if in_one_row:
            return replace(step, claims=[answered(board, query, [value], in_one_row.arithmetic())])
        if not self.method and mixture.mixed_table(board, query):
            return replace(step, expand=whole_derivation, opens_at=Detail.KEY)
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
        step.expand = whole_derivation
        says_enough = arithmetic is not None and (is_listed or not query.evidence)
        step.opens_at = Detail.ALL if says_enough and not self.method else Detail.KEY
        return step

    def _part(self, query: Conditional, value: Number) -> Step:
        """One of several. Its whole derivation stays folded, unless a method was asked for."""
        step = self.explain("", query, value)
        if not (self.method or logic.split(query.events) or one_line.with_inner_sums(self.board, query)):
            step.opens_at = Detail.ALL
        return step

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
        questions = by_context(query, rows)
        opens_at = Detail.KEY if len(questions) <= _MOST_DERIVED_CONTEXTS or self.by_bayes else Detail.ALL
        lines = []
        is_looked_up = self.takes_shortcuts and not self.by_bayes
        for part, part_rows in questions.items():
            values = [row.value for row in part_rows]
            is_looked_up = is_looked_up and len(lookup.derive(self.board, part, values)) == 1
            has_arithmetic = self.board.has_arrows and not is_looked_up and not part.targets
            working = one_line.arithmetic(self.board, part) if has_arithmetic else None
            claim = concluding(answered(self.board, part, values, working))
            expand = None if is_looked_up else partial(self.derive, part, part_rows)
            lines.append(Step("Table lookup" if is_looked_up else "", [claim], expand, opens_at))
        if is_looked_up or self.by_bayes or not self.finds_joints:
            return lines
        return self.from_joint.table(query, questions) or lines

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
        return [conditioning, normalise_step(query, alpha, weights), result_step(self.board, query, values)]

    def _state_by_state(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """A distribution with events beside it: each state is a question of its own."""

        def each_state() -> Iterator[Step]:
            for world, value in zip(assignments(query.targets), values):
                yield self._part(Conditional((*as_events(world), *query.events), query.right), value)

        listing = Step("State by state", ["Each state is an event:"], each_state, Detail.BRIEF)
        return [listing, result_step(self.board, query, values)]

    # Events

    def _event(self, query: Conditional, value: Number) -> list[Step]:
        board = self.board
        split = logic.split(query.events)
        if split and (not query.evidence or board.lacks_rows or self._are_looked_up(split, query.evidence)):
            return compound.derive(board, query, split, value, self._part)
        if not query.evidence:
            return self.from_joint.conjunction(query, value)
        observed, compound_evidence = separate(query.evidence)
        if len(query.asked) > 1 or len(query.events) > 1 or compound_evidence:
            both = logic.simplified((*query.events, *query.evidence)) or ()
            return by_conditioning(board, query, value, self.explain, both)
        if split:
            return self.from_joint.event(query, value)
        return self._one_state(query, query.asked[0], observed, value)

    def _are_looked_up(self, split: logic.Split, evidence: tuple[Event, ...]) -> bool:
        parts = (Conditional(events, evidence) for events in split.parts if events)
        return all(lookup.answering_table(self.board.network, part) for part in parts)

    def _one_state(self, query: Conditional, variable: Variable, observed: Observed, value: Number) -> list[Step]:
        """P(x | e): by a short rule if one fits, and otherwise from the whole of P(X | e)."""
        work = Work(self.board, [variable], observed, conditional=True)
        table = self.board.network[variable.name]
        has_joint = any(isinstance(part, JointPart) for part in work.tables)
        if not self.takes_shortcuts or work.has_holes or work.cancelled or has_joint:
            return self.from_joint.event(query, value)
        if self._is_small_diagnosis(work, variable):
            return bayes.derive(self.board, query, [value], self.explain)
        if self._is_small_prediction(table, observed):
            return self._over_parents(OverParents(self.board, query, table), [value])
        return self.from_joint.event(query, value)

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
            is_prediction = not others and self._is_small_prediction(table, observed)
            if is_prediction and not lookup.answering_table(network, causes):
                return self._over_parents(OverParents(self.board, causes, table), weights)
            return [step for step in self.derive(causes, rows) if step.rule != RESULT]  # the line above says it

        found = Step("", [answered(self.board, causes, weights)], reasons, Detail.KEY)
        return [prediction.law(), found, prediction.result(values)]

    def _is_small_diagnosis(self, work: Work, cause: Variable) -> bool:
        """Whether this is reasoning from effects back to their cause, and short enough for Bayes' rule."""
        if work.term_count > MOST_ENUMERATED_TERMS or cause.size > _MOST_TERMS_ON_A_LINE:
            return False
        effects = reach([cause.name], self.board.network.children_of)
        return all(variable.name in effects for variable in work.observed)

    def _is_small_prediction(self, table: CPD, observed: Observed) -> bool:
        """Whether this is reasoning from causes to an effect, and the evidence leaves few rows of its table."""
        rows_left = world_count(parent for parent in table.parents if parent not in observed)
        if rows_left > _MOST_TERMS_ON_A_LINE:
            return False
        return not has_observed_descendant(self.board.network, table.name, observed)
