"""Bayes' rule (Russell and Norvig, 4th edition, 12.5): P(h | e) = P(e | h) P(h) / P(e).

The denominator comes from the law of total probability: P(e) = Σ P(e | h) P(h), over all the hypotheses.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, equation, over, plus, summed, times, vector
from probtui.core.base.numbers import Number, product, total
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Not, as_events, separate
from probtui.core.probability.variable import Variable, world_count

Hypothesis = tuple[Event, ...]
Explain = Callable[[str, Conditional, Number], Step]  # a probability as one step that opens into its own derivation

_MOST_HYPOTHESES = 200  # each takes two queries
_MOST_WRITTEN_OUT = 3  # a longer sum of symbols reads better with Σ


def derive(board: Board, query: Conditional, values: Sequence[Number], explain: Explain) -> list[Step]:
    if not query.evidence:
        raise ProbError("Bayes' rule turns a conditional round, so it needs evidence", "add some after the bar")
    working = _Working(board, query, explain)
    return [working.rule(), working.prior(), working.likelihood(), working.total_probability(), working.result(values)]


class _Working:
    def __init__(self, board: Board, query: Conditional, explain: Explain) -> None:
        self.board = board
        self.query = query
        self.explain = explain
        self.evidence = query.evidence
        self.goal = board.p(query.left, self.evidence)
        self.variables, self.hypotheses = _hypotheses(query)
        self.asked = self.hypotheses if query.targets else [_asked_hypothesis(query, self.hypotheses)]

        self.priors = {hypothesis: board.probability(hypothesis) for hypothesis in self.hypotheses}
        self.likelihoods: dict[Hypothesis, Number] = {}
        for hypothesis, prior in self.priors.items():
            # Given the impossible a likelihood is not defined, but its term is 0 whatever it is.
            self.likelihoods[hypothesis] = board.probability(self.evidence, hypothesis) if prior != 0 else 0
        self.evidence_probability = total(product(self._factors(hypothesis)) for hypothesis in self.hypotheses)

    def _factors(self, hypothesis: Hypothesis) -> tuple[Number, Number]:
        return self.likelihoods[hypothesis], self.priors[hypothesis]

    def _symbols(self, hypothesis: Sequence[Variable | Event]) -> Expression:
        """P(e | h) P(h)."""
        return times((self.board.p(self.evidence, hypothesis), self.board.p(hypothesis)))

    def rule(self) -> Step:
        formula = over(self._symbols(self.query.left), self.board.p(self.evidence))
        return Step("Bayes' rule", [equation(self.goal, formula)])

    def prior(self) -> Step:
        if not self.query.targets:
            return self._one_prior(self.asked[0])
        claim = equation(self.board.p(self.query.left), vector(self.priors.values()))
        return Step("Prior", [claim], lambda: map(self._one_prior, self.asked), variables=names_of(self.variables))

    def likelihood(self) -> Step:
        possible = [hypothesis for hypothesis in self.asked if self.priors[hypothesis] != 0]
        if self.query.targets:
            claim = equation(self.board.p(self.evidence, self.query.left), vector(self.likelihoods.values()))
            names = names_of(self.variables)
            return Step("Likelihood", [claim], lambda: map(self._one_likelihood, possible), variables=names)
        if not possible:
            return Step("Likelihood", ["Not defined, since the prior is 0."])
        return self._one_likelihood(possible[0])

    def total_probability(self) -> Step:
        if self.variables and len(self.hypotheses) > _MOST_WRITTEN_OUT:
            symbols = summed(names_of(self.variables), self._symbols(self.variables))
        else:
            symbols = plus(self._symbols(hypothesis) for hypothesis in self.hypotheses)
        numbers = plus(times(self._factors(hypothesis)) for hypothesis in self.hypotheses)
        claim = equation(self.board.p(self.evidence), symbols, numbers, self.evidence_probability)
        rivals = [hypothesis for hypothesis in self.hypotheses if hypothesis not in self.asked]
        expand = partial(self._priors_and_likelihoods, rivals) if rivals else None
        names = [variable.name for event in self.evidence for variable in event.variables]
        return Step("Total probability", [claim], expand, variables=names)

    def result(self, values: Sequence[Number]) -> Step:
        quotients = [over(times(self._factors(hypothesis)), self.evidence_probability) for hypothesis in self.asked]
        if self.query.targets:
            return Step("Result", [equation(self.goal, vector(quotients), vector(values))])
        return Step("Result", [equation(self.goal, quotients[0], values[0])])

    def _one_prior(self, hypothesis: Hypothesis) -> Step:
        return self.explain("Prior", Conditional(hypothesis), self.priors[hypothesis])

    def _one_likelihood(self, hypothesis: Hypothesis) -> Step:
        return self.explain("Likelihood", Conditional(self.evidence, hypothesis), self.likelihoods[hypothesis])

    def _priors_and_likelihoods(self, hypotheses: Sequence[Hypothesis]) -> Iterator[Step]:
        for hypothesis in hypotheses:
            yield self._one_prior(hypothesis)
            if self.priors[hypothesis] != 0:
                yield self._one_likelihood(hypothesis)


def _hypotheses(query: Conditional) -> tuple[tuple[Variable, ...], list[Hypothesis]]:
    """Exclusive cases that cover everything: the states of the variables asked about, or an event and its negation."""
    if query.targets and query.events:
        raise ProbError("Bayes' rule needs either variables or an event left of the bar, not both")
    fixed, compound = separate(query.events)
    if query.targets or (len(fixed) == 1 and not compound):
        variables = query.targets or tuple(fixed)
        if world_count(variables) <= _MOST_HYPOTHESES:
            return variables, [as_events(world) for world in assignments(variables)]
    if query.targets:
        raise ProbError(f"Bayes' rule would list more than {_MOST_HYPOTHESES} hypotheses", "ask about one state")
    event = And(query.events) if len(query.events) > 1 else query.events[0]
    return (), [query.events, (Not(event),)]


def _asked_hypothesis(query: Conditional, hypotheses: Sequence[Hypothesis]) -> Hypothesis:
    """The query's event as the hypotheses spell it."""
    if query.events in hypotheses:
        return query.events
    fixed, _ = separate(query.events)
    return as_events(fixed)
