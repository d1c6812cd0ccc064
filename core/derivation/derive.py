"""From a query and its answer to the steps between them.

This module picks the rule that a teacher would, and writes the opening and the close. The methods fill in the middle.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from probtui.core.base.expression import Expression, Term, concluding, equation, over, plus, times, vector
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.base.words import listed
from probtui.core.derivation import bayes, elimination, enumeration, logic, lookup
from probtui.core.derivation.board import Board, Work, assignments, names_of
from probtui.core.derivation.lookup import answered, has_observed_descendant
from probtui.core.document.step import Detail, Step
from probtui.core.inference.queries import answer
from probtui.core.models.joint import JointPart
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is, Observed, as_events, mentioned, separate, truth_table
from probtui.core.probability.variable import Variable, world_count

Method = Callable[[Work], tuple[list[Step], list[Number]]]  # the steps to P(targets, observed), and its values

_MOST_ENUMERATED_TERMS = 48  # up to here, enumeration reads better than elimination
_MOST_TERMS_ON_A_LINE = 4  # of a total probability, over hypotheses or over the rows of a table
_MOST_ADDED_CASES = 40  # each takes a query, so more are worked out only when they are opened
_MOST_NAMED_VARIABLES = 30  # a few lines of names


class Deriver:
    """With no method given, each question gets the one that reads best at its size."""

    def __init__(
        self, board: Board, method: Method | None = None, by_bayes: bool = False, keeping: Sequence[Variable] = ()
    ) -> None:
        self.board = board
        # The shortcuts would hide the truncated product, which is the point of an intervention.
        self.method = method or (_by_size if board.network.fixed else None)
        self.by_bayes = by_bayes
        self.keeping = keeping

    def derive(self, query: Conditional, rows: Sequence[Row]) -> list[Step]:
        values = [row.value for row in rows]
        if query.contexts:
            return list(self._each_context(query, rows))
        if self.by_bayes:
            return bayes.derive(self.board, query, values, Deriver(self.board).explain)
        if not self.method:
            looked_up = lookup.derive(self.board, query, values)
            if looked_up:
                return looked_up

        observed, compound = separate(query.evidence)
        settled = [variable for variable in query.asked if variable in observed]
        if not compound and settled and len(settled) == len(query.asked):
            return [Step("Observed", ["The evidence settles it.", answered(self.board, query, values)])]
        if not query.targets:
            return self._event(query, values[0])
        if compound or settled or query.events:
            return self._state_by_state(query, values)
        return self._distribution(query, values)

    def explain(self, rule: str, query: Conditional, value: Number) -> Step:
        """A probability as one line, which opens into its own derivation."""
        names = names_of(mentioned((*query.events, *query.evidence)))
        step = Step(rule, [answered(self.board, query, [value])], variables=names)
        looked_up = lookup.derive(self.board, query, [value])
        if looked_up:
            *reasons, row = looked_up  # the line itself says what the last step would
            step.cells = row.cells
            if reasons:
                step.expand = lambda: reasons
        elif query.left:
            step.expand = partial(self.derive, query, [Row((), value)])
        return step

    def _result(self, query: Conditional, values: Sequence[Number], working: Expression | None = None) -> Step:
        return Step("Result", [concluding(answered(self.board, query, values, working))])

    def _run_method(self, work: Work) -> tuple[list[Step], list[Number]]:
        return (self.method or _by_size)(work)

    # Distributions

    def _each_context(self, query: Conditional, rows: Sequence[Row]) -> Iterator[Step]:
        """P(X | Y) with Y bare: a question for each state of Y."""
        for labels, group in groupby(rows, lambda row: row.key[len(query.targets) :]):
            context = []
            for variable, label in zip(query.contexts, labels):
                context.append(Is.state(variable, variable.states.index(label)))
            part, part_rows = Conditional(query.left, (*context, *query.evidence)), list(group)
            claim = answered(self.board, part, [row.value for row in part_rows])
            yield Step(", ".join(map(self.board.name, context)), [claim], partial(self.derive, part, part_rows))

    def _distribution(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """P(X | e) = α P(X, e)."""
        observed, _ = separate(query.evidence)
        work = Work(self.board, query.targets, observed, conditional=True, keeping=self.keeping)
        middle, weights = self._run_method(work)
        if not observed:
            return [variables_step(work), *middle, self._result(query, values)]
        conditioning = equation(self.board.p(query.left, query.right), times((Term("α"), work.goal())))
        return [
            variables_step(work),
            Step("Conditioning", [conditioning], variables=names_of(observed)),
            *middle,
            *self._normalise(query, work.goal(), weights, values),
        ]

    def _normalise(
        self, query: Conditional, goal: Term, weights: Sequence[Number], values: Sequence[Number]
    ) -> list[Step]:
        alpha = quotient(1, total(weights))
        names = names_of(query.targets)
        claims = [equation(goal, vector(weights)), equation(Term("α"), over(1, plus(weights)), alpha)]
        result = answered(self.board, query, values, times((Term("α", value=alpha), vector(weights))))
        return [Step("Normalise", claims, variables=names), Step("Result", [result], variables=names)]

    def _state_by_state(self, query: Conditional, values: Sequence[Number]) -> list[Step]:
        """A distribution with compound events around it: each state is a question of its own."""

        def each_state() -> Iterator[Step]:
            for world, value in zip(assignments(query.targets), values):
                question = Conditional((*as_events(world), *query.events), query.right)
                yield self.explain(self.board.states(world), question, value)

        listing = Step("State by state", ["Each state is an event:"], each_state, Detail.BRIEF)
        return [listing, self._result(query, values)]

    # Events

    def _event(self, query: Conditional, value: Number) -> list[Step]:
        split = logic.split(query.events)
        if split and (not query.evidence or len(query.events) == 1):
            return self._compound_event(query, split, value)
        if not query.evidence:
            return self._conjunction(query, value)
        fixed, compound_events = separate(query.events)
        observed, compound_evidence = separate(query.evidence)
        if len(fixed) == 1 and not compound_events and not compound_evidence and fixed.keys().isdisjoint(observed):
            (variable,) = fixed
            return self._one_state(query, variable, observed, value)
        return self._by_definition(query, value)

    def _conjunction(self, query: Conditional, value: Number) -> list[Step]:
        """P(a, b, …), with no evidence."""
        fixed, conflicting = separate(query.events)
        if conflicting:
            reason = "No variable is in two states at once."
            return [Step("Exclusive events", [reason, answered(self.board, query, [value])])]
        work = Work(self.board, (), fixed, conditional=False, keeping=self.keeping)
        steps, _ = self._run_method(work)
        if work.hidden or work.barren:
            steps = [variables_step(work), *steps]
        return [*steps, self._result(query, [value])]

    def _by_definition(self, query: Conditional, value: Number) -> list[Step]:
        """P(a | b) = P(a, b) / P(b)."""
        board, evidence = self.board, query.evidence
        both = Conditional(tuple(dict.fromkeys((*query.events, *evidence))))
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
        if self.method or work.has_holes or work.cancelled or isinstance(table, JointPart):
            return self._read_off(query, value)
        if self._is_small_diagnosis(work, variable):
            return bayes.derive(self.board, query, [value], self.explain)
        if self._is_small_prediction(table, observed):
            return self._over_parents(query, table, observed, value)
        return self._read_off(query, value)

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

    def _over_parents(self, query: Conditional, table: CPD, observed: Observed, value: Number) -> list[Step]:
        """Total probability: P(x | e) = Σ P(x | parents) P(parents | e)."""
        board = self.board
        known = as_events({parent: observed[parent] for parent in table.parents if parent in observed})
        unknown = [parent for parent in table.parents if parent not in observed]
        symbols, numbers = [], []
        factors: list[tuple[Conditional, Number]] = []
        for world in assignments(unknown):
            case = as_events(world)
            weight = board.probability(case, query.evidence)
            if weight == 0:
                continue
            parents = (*known, *case)
            cell = board.probability(query.events, parents)
            symbols.append(times((board.p(query.left, parents), board.p(case, query.right))))
            numbers.append(times((cell, weight)))
            factors += [(Conditional(query.left, parents), cell), (Conditional(case, query.right), weight)]

        def each_factor() -> Iterator[Step]:
            return (self.explain("", question, number) for question, number in factors)

        claim = equation(board.p(query.left, query.right), plus(symbols))
        rule = Step("Total probability", [claim], each_factor, variables=table.scope)
        return [rule, self._result(query, [value], plus(numbers))]

    def _read_off(self, query: Conditional, value: Number) -> list[Step]:
        """Derive the variable's whole distribution, and take the event's entries from it."""
        whole = Conditional(query.asked, query.right)
        values = [row.value for row in answer(self.board.network, whole, self.board.mode)]
        steps = self._distribution(whole, values)
        steps[-1].rule = "Distribution"
        in_event = truth_table(query.events[0], query.asked).ravel()
        entries = plus(entry for entry, holds in zip(values, in_event) if holds)
        return [*steps, self._result(query, [value], entries)]

    def _compound_event(self, query: Conditional, split: logic.Split, value: Number) -> list[Step]:
        """One rule of logic, whose parts open into derivations of their own."""
        given = query.evidence

        def symbol(events: Sequence[Event]) -> Expression:
            return self.board.p(events, given) if events else 1

        def number(events: Sequence[Event]) -> Number:
            return self.board.probability(events, given) if events else 1

        def part(events: logic.Conjunction, probability: Number) -> Step:
            return self.explain("", Conditional(events, given), probability)

        claim = equation(symbol(query.events), split.written(symbol))
        rule = Step(split.rule, [claim], variables=names_of(query.asked))
        if len(split.added) > _MOST_ADDED_CASES:
            rule.expand = lambda: (part(events, number(events)) for events in split.added)
            return [rule, self._result(query, [value])]
        numbers = {events: number(events) for events in split.parts}
        rule.expand = lambda: (part(events, numbers[events]) for events in numbers if events)
        rule.opens_at = Detail.BRIEF
        return [rule, self._result(query, [value], split.written(numbers.__getitem__))]


def _by_size(work: Work) -> tuple[list[Step], list[Number]]:
    is_typed_joint = all(isinstance(table, JointPart) for table in work.tables)
    if work.term_count <= _MOST_ENUMERATED_TERMS or not work.hidden or is_typed_joint:
        return enumeration.derive(work)
    return elimination.derive(work)


def variables_step(work: Work) -> Step:
    """Which variables are asked about, observed and hidden, and which drop out."""
    observations = [str(event) for event in work.evidence if event.variables[0] not in work.fixed]
    roles = {"Query": names_of(work.targets), "Evidence": observations} if work.targets else {"Event": observations}
    roles["Set"] = [str(event) for event in as_events(work.fixed)]
    roles["Hidden"] = names_of(work.hidden)
    sentences = [f"{role}: {listed(names, most=_MOST_NAMED_VARIABLES)}." for role, names in roles.items() if names]
    claims = [" ".join(sentences)]
    if work.barren:
        verb = "drops out: it sums" if len(work.barren) == 1 else "drop out: they sum"
        claims.append(f"{listed(work.barren)} {verb} to 1, being no ancestor of anything asked or observed.")
    if work.cancelled:
        claims.append(f"The tables of {listed(names_of(work.cancelled))} give a constant, which α absorbs.")
    if work.has_holes and not all(table.is_blank for table in work.tables):
        claims.append("Rows that are missing belong to cases that cannot occur here, so any numbers would do for them.")
    return Step("Variables", claims, variables=names_of(work.tables))
