"""Bayes' rule (Russell and Norvig, 4th edition, 12.5): P(h | e) = P(e | h) P(h) / P(e).

The denominator comes from the law of total probability: P(e) = Σ P(e | h) P(h), over all the hypotheses.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Ratio, Term, equation, over
from probtui.core.base.numbers import Number
from probtui.core.base.words import listed
from probtui.core.derivation.board import Argument, Board, assignments, index_in, names_of
from probtui.core.derivation.results import Explain
from probtui.core.derivation.rules.bayes_views import asides
from probtui.core.derivation.rules.hypotheses import Chance, Diagnosis, Hypothesis, Observation
from probtui.core.derivation.rules.likelihoods import ShortSum, cell_chance, short_sum
from probtui.core.derivation.rules.lookup import cell_origin
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Not, Observed, as_events, separate
from probtui.core.probability.variable import Variable, world_count

Case = tuple[Event, ...]  # the events that make up a hypothesis

_MOST_HYPOTHESES = 200  # each takes two queries
_MOST_NAMED_EVENTS = 3  # more evidence is given one name
_EVIDENCE = "evidence"
_MOST_LINES = 8  # of priors or likelihoods; more are folded
_MOST_DERIVED_TABLES = 16  # in all, where each hypothesis needs a derivation of its own; more are folded


def derive(board: Board, query: Conditional, values: Sequence[Number], explain: Explain) -> list[Step]:
    if not query.evidence:
        raise ProbError("Bayes' rule turns a conditional round, so it needs evidence", "add some after the bar")
    variables, cases = rival_cases(query)
    naming = []
    if len(query.evidence) > _MOST_NAMED_EVENTS:
        naming = [Step("Evidence", [f"Write “{_EVIDENCE}” for {listed(map(board.name, query.evidence))}."])]
        board = _Abbreviating(board, query.evidence)
    priors = _Column(board, Conditional(variables), {case: Conditional(case) for case in cases})
    possible = [case for case in cases if priors.values[case] != 0]
    given_each = {case: Conditional(query.evidence, case) for case in possible}
    likelihoods = _Column(board, Conditional(query.evidence, variables), given_each)

    hypotheses = [
        Hypothesis(case, priors.chance(case), likelihoods.chance(case) if case in possible else None) for case in cases
    ]
    diagnosis = Diagnosis(board, query, variables, hypotheses, asked_hypothesis(query, hypotheses))
    return [
        *naming,
        diagnosis.rule_step(),
        *priors.steps("Prior", explain),
        *likelihoods.steps("Likelihood", explain),
        replace(diagnosis.table_step(), cells=[*priors.cells(), *likelihoods.cells()]),
        diagnosis.result_step(values),
        *asides(diagnosis, likelihoods.observations()),
    ]


class _Abbreviating(Board):
    """It has one word for all the evidence, which Bayes' rule would otherwise spell out a dozen times."""

    def __init__(self, board: Board, evidence: Sequence[Event]) -> None:
        super().__init__(board.network, board.mode)
        self.evidence = tuple(evidence)

    def p(self, left: Iterable[Argument], right: Iterable[Argument] = ()) -> Term:
        left, right = tuple(left), tuple(right)
        term = super().p(left, right)
        if left == self.evidence:
            return term._replace(arguments=(_EVIDENCE,))
        if right == self.evidence:
            return term._replace(given=(_EVIDENCE, *super().p(left).given))  # any do() stays in sight
        return term


class _Column:
    """The priors or the likelihoods: one general question, and its instance for each hypothesis."""

    def __init__(self, board: Board, general: Conditional, questions: dict[Case, Conditional]) -> None:
        self.board = board
        self.general = general
        self.questions = questions
        self.values = {case: board.probability(asked.events, asked.evidence) for case, asked in questions.items()}

        self.observed, compound = separate(general.events)
        self.effects = [*general.targets, *self.observed]
        self.is_about_states = bool(general.targets or general.contexts) and not compound
        self.formula = short_sum(board, self.effects, general.contexts) if self.is_about_states else None
        # The table that simply holds them, if one does.
        self.table = self.formula.tables[0] if self.formula and len(self.formula.tables) == 1 else None

    def _world(self, case: Case) -> Observed:
        question = self.questions[case]
        known, _ = separate((*question.events, *question.evidence))
        return {**self.board.network.fixed, **known}

    def chance(self, case: Case) -> Chance:
        if self.table:
            return cell_chance(self.table, index_in(self.table, self._world(case)))
        return Chance.of(self.values[case])

    def cells(self) -> list[tuple[str, Index]]:
        tables = self.formula.tables if self.formula and not self.formula.hidden else []
        return [(table.name, index_in(table, self._world(case))) for table in tables for case in self.questions]

    def steps(self, rule: str, explain: Explain) -> list[Step]:
        """None, for cells that are simply given: the table of hypotheses is about to show them."""
        if self.formula:
            origins = self._origins(self.formula)
            if self.table:
                return origins
            names = names_of(self.formula.tables)
            return [*origins, replace(_lines(rule, self._sums(self.formula)), variables=names, cells=self.cells())]
        names, quotients = names_of(self.effects), self._quotients()
        if quotients:
            return [replace(_lines(rule, quotients), variables=names)]
        return [Step(rule, ["For each hypothesis:"], partial(self._each_by_itself, explain), Detail.BRIEF, names)]

    def _origins(self, formula: ShortSum) -> list[Step]:
        """The working of the cells that have some, such as a noisy-OR's. Plain counts show in the cell itself."""
        steps = []
        for table in formula.tables:
            hidden = [variable for variable in table.family if variable in formula.hidden]
            worlds = ({**self._world(case), **more} for case in self.questions for more in assignments(hidden))
            rule = ""
            claims: list[Claim] = []
            for index in dict.fromkeys(index_in(table, world) for world in worlds):
                origin = cell_origin(self.board, table, index)
                if origin and not isinstance(origin[1].sides[1], Ratio):
                    rule, claim = origin
                    claims.append(claim)
            if claims:
                steps.append(replace(_lines(rule, claims), variables=table.scope))
        return steps

    def _sums(self, formula: ShortSum) -> list[Claim]:
        claims: list[Claim] = [equation(self.board.p(*self.general), formula.symbols(self.observed))]
        for case, question in self.questions.items():
            claims.append(equation(self.board.p(*question), formula.numbers(self._world(case)), self.values[case]))
        return claims

    def _quotients(self) -> list[Claim]:
        """P(e | h) = P(e, h) / P(h), for evidence that reaches a hypothesis by way of its causes too."""
        board, causes = self.board, self.general.contexts
        is_plain = self.is_about_states and causes and self.observed.keys().isdisjoint(causes)
        joint = short_sum(board, [*self.effects, *causes]) if is_plain else None
        if not joint:
            return []
        claims: list[Claim] = [equation(board.p(*self.general), over(joint.symbols(self.observed), board.p(causes)))]
        for case, question in self.questions.items():
            numbers = over(joint.numbers(self._world(case)), board.probability(case))
            claims.append(equation(board.p(*question), numbers, self.values[case]))
        return claims

    def _each_by_itself(self, explain: Explain) -> Iterator[Step]:
        tables = self.board.network.factors((*self.general.asked, *self.general.contexts))
        is_short = len(self.questions) * len(tables) <= _MOST_DERIVED_TABLES
        for case, question in self.questions.items():
            claim = equation(self.board.p(*question), self.values[case])
            step = explain("", question, self.values[case])
            is_by_formula = not step.expand and any(table.is_named for table in tables)
            yield replace(
                step, claims=step.claims if is_by_formula else [claim], opens_at=Detail.KEY if is_short else Detail.ALL
            )

    def observations(self) -> list[Observation]:
        if not self.formula:
            return []
        observations = []
        for group in self.formula.groups:
            seen = {table.variable: self.observed[table.variable] for table in group if table.variable in self.observed}
            chances = [self.formula.group_value(group, self._world(case)) for case in self.questions]
            observations.append(Observation(as_events(seen), chances))
        return observations


def _lines(rule: str, claims: Sequence[Claim]) -> Step:
    if len(claims) <= _MOST_LINES:
        return Step(rule, claims)
    return Step(rule, claims[:1], lambda: (Step("", [claim]) for claim in claims[1:]), Detail.KEY)


def rival_cases(query: Conditional) -> tuple[tuple[Variable, ...], list[Case]]:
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


def asked_hypothesis(query: Conditional, hypotheses: Sequence[Hypothesis]) -> Hypothesis | None:
    """The one that is the query's event, however that is spelled. None, if it asks for all."""
    if query.targets:
        return None
    fixed, _ = separate(query.events)
    return next(hypothesis for hypothesis in hypotheses if hypothesis.events in (query.events, as_events(fixed)))
