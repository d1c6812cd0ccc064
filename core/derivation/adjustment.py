"""P(y | do(x)) from probabilities that can be observed: the back-door and the front-door formula."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from probtui.core.analysis.adjustment import Effect
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, Term, concluding, equation, plus, summed_in_turn, times
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, product, total
from probtui.core.base.words import counted, listed
from probtui.core.derivation import conditions
from probtui.core.derivation.board import Board, Dummy, assignments, names_of
from probtui.core.derivation.results import RESULT, as_answer, by_context
from probtui.core.derivation.structure import doors
from probtui.core.document.step import Detail, Step
from probtui.core.inference.grounding import Grounded
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.joint import JointPart
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, as_events, mentioned, separate
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable, world_count

_FORMULA = "Adjustment"  # the rule of its step
_MOST_TERMS = 32  # of a formula that is worked out; each is a query, and nobody would read more
_MOST_SETS_TRIED = 4  # where one has a case that never occurs, another may not


class NoFormulaError(ProbError):
    """Says why the truncated product has to serve."""


def derive(grounded: Grounded, hidden: Collection[str], mode: Mode, rows: Sequence[Row]) -> list[Step]:
    """No steps, where the truncated product says all that there is to say."""
    effect = _effect(grounded, hidden)
    if effect is None:
        return []
    _refuse_conditions(grounded, effect)
    adjustment = _Adjustment(grounded, effect, mode)
    try:
        steps = adjustment.steps(rows)
    except NoFormulaError:
        raise
    except ProbError as error:  # such as a missing row, which the intervention itself has no need of
        raise NoFormulaError(f"The formula needs more than the intervention does: {error.message}.") from None
    (truncated,) = conditions.opening(grounded, mode)
    # Only the formula is drawn with the arrows cut: its reasons speak of the model as it stands.
    steps = [replace(step, picture=truncated.picture) if step.rule == _FORMULA else step for step in steps]
    return [*steps, replace(truncated, is_aside=True, fixes=())]


def _effect(grounded: Grounded, hidden: Collection[str]) -> Effect | None:
    """None unless the query is about an effect, of something that has causes of its own."""
    network, query = grounded.original, grounded.conditional
    if not isinstance(network, BayesNet):
        return None
    causes, outcomes = list(grounded.network.fixed), query.asked
    given = [variable for variable in (*query.contexts, *mentioned(query.evidence)) if variable.name in network]
    named = [*causes, *outcomes, *given]
    if len(set(named)) < len(named) or not any(network.parents(cause.name) for cause in causes):
        return None
    if any(
        isinstance(table, JointPart) or table.is_wide or is_open(table.variable) for table in network.factors(named)
    ):
        return None
    effect = Effect(network, names_of(causes), names_of(outcomes), hidden, names_of(given))
    return effect if effect.causal_path() else None


def _refuse_conditions(grounded: Grounded, effect: Effect) -> None:
    if hidden := [name for name in (*effect.causes, *effect.outcomes, *effect.given) if name in effect.hidden]:
        raise NoFormulaError(f"{listed(hidden)} cannot be observed.")
    if later := [name for name in effect.given if name in effect.descendants]:
        raise NoFormulaError(f"{listed(later)} is given, and is an effect of {listed(effect.causes, 'or')}.")
    _, compound = separate(grounded.conditional.evidence)
    if grounded.reports or compound:
        raise NoFormulaError("Some of the evidence leaves a state uncertain.")


class _Found(NamedTuple):
    """A probability that can be observed, with the line that gives it."""

    values: list[Number]
    step: Step


class _Adjustment:
    def __init__(self, grounded: Grounded, effect: Effect, mode: Mode) -> None:
        self.effect = effect
        self.query = grounded.conditional
        self.seeing = Board(effect.network, mode)
        self.doing = Board(grounded.network, mode)
        self.causes = list(grounded.network.fixed)
        self.done = as_events(grounded.network.fixed)

    def steps(self, rows: Sequence[Row]) -> list[Step]:
        sets = [self._variables(names) for names in self.effect.back_door_sets.first(_MOST_SETS_TRIED).sets]
        refusals = []
        for variables in sorted(sets, key=world_count):
            try:
                return self._back_door(variables, rows)
            except NoFormulaError as refusal:
                refusals.append(refusal)
        if mediators := self.effect.front_door():
            return self._front_door(self._variables(mediators), rows)
        if refusals:
            raise refusals[0]
        reason, _ = doors.why_no_back_door(self.effect)
        raise NoFormulaError(f"No back door or front door serves: {reason}")

    def _back_door(self, adjusted: Sequence[Variable], rows: Sequence[Row]) -> list[Step]:
        """P(y | do(x), e) = Σ P(y | x, z, e) P(z | e)."""
        board, query = self.seeing, self.query
        self._refuse_many_terms(adjusted, (*adjusted, *query.contexts))
        dummies = list(board.dummies(adjusted).values())
        formula: Expression = board.p(query.left, (*self.done, *dummies, *query.right))
        if adjusted:
            formula = _summed(dummies, times((formula, board.p(dummies, query.right))))
        parts: list[Step] = []
        results = []
        for evidence, values in self._contexts(rows):
            terms = []
            for case, weight in self._cases(adjusted, evidence, parts):
                found = self._observed(query.left, (*self.done, *case, *evidence))
                parts.append(found.step)
                terms.append(times((self._written(found.values), weight)) if adjusted else self._written(found.values))
            results.append(self._result(evidence, plus(terms) if adjusted else None, values))
        if not adjusted:  # the one part is the whole question
            parts = [replace(part, opens_at=Detail.KEY) for part in parts]
        return [doors.back_door_step(self.effect, names_of(adjusted)), self._formula(formula, parts), *results]

    def _front_door(self, mediators: Sequence[Variable], rows: Sequence[Row]) -> list[Step]:
        """P(y | do(x), e) = Σ P(m | x, e) Σ P(y | m, x′, e) P(x′ | e)."""
        board, query = self.seeing, self.query
        self._refuse_many_terms(mediators, (*mediators, *self.causes, *query.contexts))
        dummies = board.dummies([*mediators, *self.causes])
        through = [dummies[mediator] for mediator in mediators]
        others = [Dummy(f"{dummies[cause].letter}′", cause) for cause in self.causes]

        def inner_sum(case: Sequence[Dummy | Event], given: Sequence[Variable | Event]) -> Expression:
            return _summed(others, times((board.p(query.left, (*case, *others, *given)), board.p(others, given))))

        parts: list[Step] = []
        sums, results = [], []
        for evidence, values in self._contexts(rows):
            cases = self._cases(mediators, (*self.done, *evidence), parts)
            causes = self._cases(self.causes, evidence, parts)
            terms = []
            for case, weight in cases:
                arithmetic, value = self._averaged((*case, *evidence), causes, parts)
                sums.append(Step("", [equation(inner_sum(case, evidence), arithmetic, value)]))
                terms.append(times((weight, value)))
            results.append(self._result(evidence, plus(terms), values))
        formula = times((board.p(through, (*self.done, *query.right)), inner_sum(through, query.right)))
        reasons = doors.front_door_steps(self.effect, names_of(mediators))
        return [
            *(replace(step, opens_at=Detail.KEY) for step in reasons),
            self._formula(_summed(through, formula), [*parts, *sums]),
            *results,
        ]

    def _averaged(
        self, given: Sequence[Event], cases: Sequence[tuple[tuple[Event, ...], Number]], parts: list[Step]
    ) -> tuple[Expression, Expression]:
        """Σ P(y | given, case) P(case), as arithmetic and as its value. The lines that it needs join the parts."""
        weighed = [(self._observed(self.query.left, (*given, *case)), chance) for case, chance in cases]
        parts += [found.step for found, _ in weighed]
        products = [[product((value, chance)) for value in found.values] for found, chance in weighed]
        arithmetic = plus(times((self._written(found.values), chance)) for found, chance in weighed)
        return arithmetic, self._written([total(column) for column in zip(*products)])

    def _variables(self, names: Sequence[str]) -> list[Variable]:
        return [self.effect.network[name].variable for name in names]

    def _refuse_many_terms(self, door: Sequence[Variable], summed: Sequence[Variable]) -> None:
        count = world_count(summed)
        if count > _MOST_TERMS:
            raise NoFormulaError(
                f"The formula for {doors.set_text(names_of(door))} would have {counted(count, 'term')}."
            )

    def _contexts(self, rows: Sequence[Row]) -> Iterator[tuple[tuple[Event, ...], list[Number]]]:
        """The evidence and the answer, for each state of the bare conditions that can occur."""
        for part, part_rows in by_context(self.query, rows).items():
            yield part.evidence, [row.value for row in part_rows]

    def _cases(
        self, variables: Sequence[Variable], given: Sequence[Event], parts: list[Step]
    ) -> list[tuple[tuple[Event, ...], Number]]:
        """Their states that can occur, each with its probability. The line that gives these joins the parts."""
        if not variables:
            return [((), 1)]
        found = self._observed(variables, given)
        parts.append(found.step)
        return [
            (as_events(world), weight) for world, weight in zip(assignments(variables), found.values) if weight != 0
        ]

    def _observed(self, left: Sequence[Variable | Event], given: Sequence[Event]) -> _Found:
        board, query = self.seeing, Conditional(tuple(left), tuple(given))
        if given and board.probability(given) == 0:
            raise NoFormulaError(f"Positivity fails: the case {board.conjunction_name(given)} is never observed.")
        rows = answer(board.network, query, board.mode)
        return _Found([row.value for row in rows], conditions.one_part(board, query, rows))

    def _written(self, values: Sequence[Number]) -> Expression:
        return as_answer(values, self.query.targets)

    def _goal(self, given: Sequence[Variable | Event]) -> Term:
        """It means the answer on the network with its arrows cut, so the recheck compares the two ways."""
        return self.doing.p(self.query.left, given)

    def _formula(self, formula: Expression, parts: Sequence[Step]) -> Step:
        return Step(_FORMULA, [equation(self._goal(self.query.right), formula)], lambda: parts, Detail.BRIEF)

    def _result(self, evidence: Sequence[Event], arithmetic: Expression | None, values: Sequence[Number]) -> Step:
        claim = concluding(equation(self._goal(evidence), arithmetic, self._written(values)))
        return Step(RESULT, [claim], variables=self.effect.outcomes)


def _summed(dummies: Sequence[Dummy], body: Expression) -> Expression:
    return summed_in_turn([dummy.letter for dummy in dummies], body)
