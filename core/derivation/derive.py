"""From a query and its answer to the steps between them. The methods fill in the middle."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from probtui.core.derivation import bayes, elimination, enumeration, logic
from probtui.core.derivation.board import Board, Work
from probtui.core.derivation.expression import Expression, Term, equation, minus, over, plus, times, vector
from probtui.core.derivation.step import Claim, Detail, Step
from probtui.core.events import Event, Is, as_events, mentioned, separate, truth_table
from probtui.core.graph import reach
from probtui.core.inference.queries import answer
from probtui.core.models.joint import JointPart
from probtui.core.numbers import Number, quotient, total
from probtui.core.query import Query, Row
from probtui.core.variable import Variable, worlds
from probtui.core.words import listed

Method = Callable[[Work], tuple[list[Step], list[Number]]]

_ENUMERABLE_TERMS = 48  # up to here, enumeration reads better than elimination
_LISTED_CASES = 40


class Deriver:
    """With no method given, each question gets the one that reads best at its size."""

    def __init__(
        self, board: Board, method: Method | None = None, by_bayes: bool = False, keeping: Sequence[Variable] = ()
    ) -> None:
        self.board, self.method, self.by_bayes, self.keeping = board, method, by_bayes, keeping

    def derive(self, query: Query, rows: Sequence[Row]) -> list[Step]:
        values = [row.value for row in rows]
        if query.contexts:
            return list(self._each_context(query, rows))
        if self.by_bayes:
            return bayes.derive(self.board, query, values, Deriver(self.board).explain)
        if not self.method and (steps := self._lookup(query, values)):
            return steps
        observed, compound = separate(query.evidence)
        if not compound and any(variable in observed for variable in query.asked):
            if all(variable in observed for variable in query.asked):
                claims: list[Claim] = ["The evidence settles it.", self._result(query, values)]
                return [Step("Observed", claims)]
        elif not compound and query.targets and not query.events:
            return self._distribution(query, values)
        return self._by_states(query, values) if query.targets else self._event(query, values[0])

    def explain(self, rule: str, query: Query, value: Number) -> Step:
        """A probability as one line, which opens into its own derivation."""
        step = Step(
            rule,
            [self._result(query, [value])],
            variables=[v.name for v in mentioned((*query.events, *query.evidence))],
        )
        if lookup := self._lookup(query, [value]):
            step.cells, step.expand = lookup[-1].cells, (lambda: lookup[:-1]) if lookup[1:] else None
        elif query.left:
            step.expand = partial(self.derive, query, [Row((), value)])
        return step

    def _result(self, query: Query, values: Sequence[Number], working: Expression = None) -> Expression:
        return equation(self.board.p(query.left, query.right), working, vector(values) if query.targets else values[0])

    def _each_context(self, query: Query, rows: Sequence[Row]) -> Iterator[Step]:
        for key, group in groupby(rows, lambda row: row.key[len(query.targets) :]):
            context = [Is.state(v, v.states.index(label)) for v, label in zip(query.contexts, key)]
            part, part_rows = Query(query.left, (*context, *query.evidence)), list(group)
            rule = ", ".join(map(self.board.name, context))
            yield Step(
                rule, [self._result(part, [row.value for row in part_rows])], partial(self.derive, part, part_rows)
            )

    def _lookup(self, query: Query, values: Sequence[Number]) -> list[Step] | None:
        """One row of a table, if all the parents are observed and no descendant is."""
        (observed, compound), (fixed, rest) = separate(query.evidence), separate(query.events)
        if compound or rest or len(query.asked) != 1 or (not query.targets and logic.split(query.events)):
            return None
        network, variable = self.board.network, query.asked[0]
        table = network[variable.name]
        if isinstance(table, JointPart) or not all(parent in observed for parent in table.parents):
            return None
        if not reach([variable.name], network.children_of).keys().isdisjoint(v.name for v in observed):
            return None
        parents = {parent: observed[parent] for parent in table.parents}
        direct = Query(query.left, as_events(parents))
        cells = [(table.name, (*parents.values(), state)) for state in fixed.values() or range(variable.size)]
        steps = [Step("Table lookup", [self._result(direct, values)], variables=table.scope, cells=cells)]
        origins = [origin for _, index in cells[:12] if (origin := table.origin(index))]
        steps[:0] = (
            [Step(origins[0][0], [claim for _, claim in origins], variables=table.scope, cells=cells)]
            if origins
            else []
        )
        if len(observed) > len(parents):
            reason = f"Given its parents, {variable.name} is independent of all but its descendants."
            claim = equation(self.board.p(query.left, query.right), self.board.p(direct.left, direct.right))
            steps.insert(0, Step("Conditional independence", [reason, claim], variables=table.scope))
        return steps

    def _work(self, work: Work) -> tuple[list[Step], list[Number]]:
        small = (
            work.term_count <= _ENUMERABLE_TERMS
            or not work.hidden
            or all(isinstance(t, JointPart) for t in work.tables)
        )
        return (self.method or (enumeration.derive if small else elimination.derive))(work)

    def _distribution(self, query: Query, values: Sequence[Number]) -> list[Step]:
        work = Work(self.board, query.targets, separate(query.evidence)[0], True, self.keeping)
        middle, weights = self._work(work)
        if not work.observed:
            return [variables_step(work), *middle, Step("Result", [self._result(query, values)])]
        conditioning = equation(self.board.p(query.left, query.right), times((Term("α"), work.goal())))
        opening = [
            variables_step(work),
            Step("Conditioning", [conditioning], variables=[v.name for v in work.observed]),
        ]
        return [*opening, *middle, *self._normalise(query, work.goal(), weights, values)]

    def _normalise(self, query: Query, goal: Term, weights: Sequence[Number], values: Sequence[Number]) -> list[Step]:
        alpha = quotient(1, total(weights))
        names = [variable.name for variable in query.targets]
        claims = [equation(goal, vector(weights)), equation(Term("α"), over(1, plus(weights)), alpha)]
        result = self._result(query, values, times((Term("α", value=alpha), vector(weights))))
        return [Step("Normalise", claims, variables=names), Step("Result", [result], variables=names)]

    def _by_states(self, query: Query, values: Sequence[Number]) -> list[Step]:
        """A distribution with compound events around it: each state is a question of its own."""

        def each() -> Iterator[Step]:
            for states, value in zip(worlds(query.targets), values):
                case = as_events(dict(zip(query.targets, states)))
                yield self.explain(
                    ", ".join(map(self.board.name, case)), Query((*case, *query.events), query.right), value
                )

        return [
            Step("State by state", ["Each state is an event:"], each, Detail.BRIEF),
            Step("Result", [self._result(query, values)]),
        ]

    def _event(self, query: Query, value: Number) -> list[Step]:
        events, evidence = query.events, query.evidence
        (fixed, rest), (observed, compound) = separate(events), separate(evidence)
        parts = logic.split(events)
        if parts and (not evidence or len(events) == 1):
            return self._split(query, parts, value)
        if not evidence:
            if rest:
                return [
                    Step("Exclusive events", ["No variable is in two states at once.", self._result(query, [value])])
                ]
            work = Work(self.board, (), fixed, False, self.keeping)
            steps = self._work(work)[0]
            opening = [variables_step(work)] if work.hidden or work.barren else []
            return [*opening, *steps, Step("Result", [self._result(query, [value])])]
        if len(fixed) == 1 and not rest and not compound and fixed.keys().isdisjoint(observed):
            work = Work(self.board, tuple(fixed), observed, conditional=True)
            if not self.method and not work.has_holes and not work.cancelled and self._reads_as_bayes(work):
                return bayes.derive(self.board, query, [value], self.explain)
            forwards = (
                not self.method and not work.has_holes and not work.cancelled and self._over_parents(query, work, value)
            )
            return forwards or self._read_off(query, value)
        both = Query(tuple(dict.fromkeys((*events, *evidence))))
        top, bottom = self.board.probability(both.events), self.board.probability(evidence)
        definition = equation(self.board.p(events, evidence), over(self.board.p(both.left), self.board.p(evidence)))
        return [
            Step("Conditioning", [definition]),
            self.explain("Numerator", both, top),
            self.explain("Denominator", Query(evidence), bottom),
            Step("Result", [self._result(query, [value], over(top, bottom))]),
        ]

    def _reads_as_bayes(self, work: Work) -> bool:
        """A small case of reasoning from an effect back to its cause."""
        network, cause = self.board.network, work.targets[0]
        effects = reach([cause.name], network.children_of)
        small = (
            work.term_count <= _ENUMERABLE_TERMS and cause.size <= 4 and not isinstance(network[cause.name], JointPart)
        )
        return small and all(variable.name in effects for variable in work.observed)

    def _over_parents(self, query: Query, work: Work, value: Number) -> list[Step] | None:
        """From causes to an effect: weigh the few rows of its table that the evidence leaves."""
        network, board = self.board.network, self.board
        table = network[work.targets[0].name]
        unknown = [parent for parent in table.parents if parent not in work.observed]
        below = reach([table.name], network.children_of)
        if (
            isinstance(table, JointPart)
            or math.prod(v.size for v in unknown) > 4
            or any(v.name in below for v in work.observed)
        ):
            return None
        known = as_events({parent: work.observed[parent] for parent in table.parents if parent in work.observed})
        cases = [as_events(dict(zip(unknown, states))) for states in worlds(unknown)]
        weights = {case: weight for case in cases if (weight := board.probability(case, query.evidence)) != 0}
        terms = [
            (
                (Query(query.left, (*known, *case)), board.probability(query.events, (*known, *case))),
                (Query(case, query.right), weight),
            )
            for case, weight in weights.items()
        ]
        symbols = plus(times(board.p(*part) for part, _ in term) for term in terms)
        rule = Step("Total probability", [equation(board.p(*query), symbols)], variables=table.scope)
        rule.expand = lambda: (self.explain("", *factor) for term in terms for factor in term)
        return [
            rule,
            Step("Result", [self._result(query, [value], plus(times(number for _, number in term) for term in terms))]),
        ]

    def _read_off(self, query: Query, value: Number) -> list[Step]:
        whole = Query(query.asked, query.right)
        rows = answer(self.board.network, whole, self.board.mode)
        *steps, last = self._distribution(whole, [row.value for row in rows])
        last.rule = "Distribution"
        chosen = truth_table(query.events[0], query.asked).ravel()
        entries = plus(row.value for row, holds in zip(rows, chosen) if holds)
        return [*steps, last, Step("Result", [self._result(query, [value], entries)])]

    def _split(self, query: Query, parts: logic.Split, value: Number) -> list[Step]:
        given = query.evidence

        def symbol(events: Sequence[Event]) -> Expression:
            return self.board.p(events, given) if events else 1

        def combined(show: Callable[[Sequence[Event]], Expression]) -> Expression:
            added = plus(map(show, parts.added))
            return added if parts.subtracted is None else minus(added, show(parts.subtracted))

        def part(events: Sequence[Event], known: Number = None) -> Step:
            return self.explain(
                "", Query(tuple(events), given), self.board.probability(events, given) if known is None else known
            )

        rule = Step(
            parts.rule, [equation(symbol(query.events), combined(symbol))], variables=[v.name for v in query.asked]
        )
        if len(parts.added) > _LISTED_CASES:
            rule.expand = lambda: map(part, parts.added)
            return [rule, Step("Result", [self._result(query, [value])])]
        cases = [*parts.added, *([] if parts.subtracted is None else [parts.subtracted])]
        known = {tuple(events): self.board.probability(events, given) if events else 1 for events in cases}
        rule.expand, rule.opens_at = (
            lambda: (part(events, number) for events, number in known.items() if events),
            Detail.BRIEF,
        )
        return [rule, Step("Result", [self._result(query, [value], combined(lambda events: known[tuple(events)]))])]


def variables_step(work: Work) -> Step:
    """Who is asked about, observed and hidden, and who drops out."""
    groups = {
        "Query" if work.targets else "Event": [v.name for v in work.targets] or list(map(str, work.evidence)),
        "Evidence": list(map(str, work.evidence)) if work.targets else [],
        "Hidden": [variable.name for variable in work.hidden],
    }
    claims = [" ".join(f"{role}: {listed(names, most=30)}." for role, names in groups.items() if names)]
    if work.barren:
        verb = "drops out: it sums" if len(work.barren) == 1 else "drop out: they sum"
        claims.append(f"{listed(work.barren)} {verb} to 1, being no ancestor of anything asked or observed.")
    if work.cancelled:
        claims.append(f"The tables of {listed(t.name for t in work.cancelled)} give a constant, which α absorbs.")
    if work.has_holes and not all(table.is_blank for table in work.tables):
        claims.append("Rows that are missing belong to cases that cannot occur here, so any numbers would do for them.")
    return Step("Variables", claims, variables=[table.name for table in work.tables])
