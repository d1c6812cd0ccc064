"""What the working of a statistic needs at hand: its symbols, and the distributions behind it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from probtui.core.analysis.laws import Laws
from probtui.core.analysis.moments import Moments
from probtui.core.base.expression import (
    Equation,
    Expression,
    Meaning,
    Term,
    equation,
)
from probtui.core.base.numbers import Number, as_real, is_formula
from probtui.core.derivation.board import Board
from probtui.core.derivation.writing import with_board_signs
from probtui.core.document.answers import Numbers
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.step import Claim, Detail, Outline, Step, outline, plain
from probtui.core.models.bayes_net import shown_network
from probtui.core.models.joint import JointPart
from probtui.core.probability.events import Event
from probtui.core.probability.query import Query
from probtui.core.probability.random_variables import RandomVariable, Value, variables_of
from probtui.core.probability.statistic import Statistic, shortened
from probtui.core.probability.variable import Variable, world_count

MOST_TERMS = 12  # of a sum that is written out
_MOST_ROWS = 24  # of a table that is shown whole
_FIRST_ROWS = 8  # of a longer one
_STATISTICS = ("E", "Var", "SD", "Cov", "Corr", "H", "I")
_BOARD_WIDTH = 70  # characters
_FEW_WORLDS = 6  # how a distribution over more was found is left to `steps all`
_MOST_NAMED_CONDITIONS = 4  # more are just called e


class MomentBoard:
    def __init__(self, moments: Moments, answer: Callable[[Query], Numbers]) -> None:
        self.moments = moments
        self.laws = moments.laws
        self.answer = answer

    # Symbols

    @cached_property
    def names(self) -> Board:
        """For its short names of events."""
        return Board(shown_network(self.laws.model), self.laws.mode)

    @cached_property
    def given(self) -> tuple[str, ...]:
        given = self.laws.given
        if len(given.evidence) + len(given.observed) > _MOST_NAMED_CONDITIONS:
            conditions = ["e"]
        else:
            conditions = [*map(self.names.name, given.hard_part.evidence), *map(str, given.soft)]
        return (*conditions, *map(str, given.interventions))

    def symbol(self, statistic: Statistic, value: Number | Meaning | None = None, more: Sequence[str] = ()) -> Term:
        """It means what the analysis finds, by whatever way it takes, unless it is given a value."""
        if value is None:
            value = Meaning((), lambda _: self.moments.value_of(statistic))
        conditions = (*(part.text for part in statistic.averaged), *more, *self.given)
        subject = with_board_signs(shortened(statistic.subject))
        return Term(statistic.name, (subject,), conditions, value, brackets=statistic.brackets)

    def of(self, name: str, *arguments: RandomVariable) -> Term:
        return self.symbol(Statistic(name, [[argument] for argument in arguments]))

    def p(self, subject: str, value: Number | Meaning, more: Sequence[str] = ()) -> Term:
        return Term("P", (subject,), (*more, *self.given), value)

    def chance_heading(self, letters: str) -> str:
        return plain(self.p(letters, 0))

    def letters(self, parts: Sequence[RandomVariable]) -> list[str]:
        """For their values in a sum: each variable's initial, or else x, y and z."""
        variables = [part.variable for part in parts if isinstance(part, Value)]
        letters = [dummy.letter for dummy in self.names.dummies(variables).values()]
        initials = [variable.name[0].lower() for variable in variables]
        if all(len(variable.name) == 1 and variable.name.isupper() for variable in variables):
            letters = initials
        if len(set(letters)) == len(parts) and all(len(letter) == 1 for letter in letters):
            return letters
        return list("xyz"[: len(parts)]) if len(parts) <= len("xyz") else [f"x{n + 1}" for n in range(len(parts))]

    def given_also(self, event: Event) -> "MomentBoard":
        laws = self.laws
        given = laws.given._replace(evidence=(event, *laws.given.evidence))
        return MomentBoard(Moments(Laws(laws.model, given, laws.mode, laws.ask)), self.answer)

    # Steps

    def table(self, parts: Sequence[RandomVariable], header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> Step:
        """With the working of its probabilities beneath it."""
        shown = rows if len(rows) <= _MOST_ROWS else rows[:_FIRST_ROWS]
        step = Step("Distribution", [Grid(header, shown, len(rows) - len(shown))], variables=names_in(parts))
        variables = variables_of(parts)
        if variables and (self.laws.is_small(parts) or len(variables) == 1):
            working = self.answer(self.laws.source(parts)).working
            step.expand = (lambda: working.steps) if working and working.derive else None
        is_instructive = world_count(variables) <= _FEW_WORLDS and (self.given or not self._is_typed(variables))
        step.opens_at = Detail.FULL if is_instructive else Detail.ALL
        if not self.moments.takes_short_cuts:  # a method was named, so its working is wanted
            step.opens_at = Detail.BRIEF
        return step

    def _is_typed(self, variables: Sequence[Variable]) -> bool:
        """Whether their distribution was simply given: they have no parents, or a joint table of just them."""
        graph = self.laws.model.graph
        if not any(graph.get(variable.name, True) for variable in variables):
            return True
        table = self.names.network.tables.get(variables[0].name)
        return isinstance(table, JointPart) and set(table.variables) == set(variables)


def names_in(parts: Sequence[RandomVariable]) -> list[str]:
    return [variable.name for variable in variables_of(parts)]


def by_rule(
    rule: str, claims: Sequence[Claim], parts: Sequence[Step], goal: Term, numbers: Expression | None, value: Expression
) -> list[Step]:
    """A rule in symbols, what it needs beneath it, and then the same in numbers."""
    return [
        Step(rule, claims, (lambda: parts) if parts else None, Detail.BRIEF),
        Step("", [equation(goal, numbers, value)]),
    ]


def in_one_line(steps: Sequence[Step]) -> list[Step]:
    """A rule that is a part of another has its result on its own line, above what it needs."""
    match steps:
        case [Step(claims=[Equation() as rule, *remarks]) as first, Step(claims=[Equation() as result])]:
            return [replace(first, claims=[equation(*rule.sides, *result.sides[1:]), *remarks])]
    return list(steps)


def with_reason(claim: Equation, reason: str) -> Step:
    return Step("", [Sentence([claim, Marked(f"   {reason}", "dim")])])


def said_once(steps: Sequence[Step], found: set[str]) -> list[Step]:
    """A statistic that has been worked out above is only quoted. `found` are those, and is added to."""
    kept = []
    for step in steps:
        claims = [claim for claim in step.claims if isinstance(claim, Equation)]
        goal = claims[-1].sides[0] if claims else None
        if not isinstance(goal, Term) or goal.name not in _STATISTICS:
            kept.append(step)
            continue
        is_folded = step.expand is not None and step.opens_at > Detail.BRIEF  # it gives a result, and not a rule
        if is_folded and plain(goal) in found:
            kept.append(Step("", [equation(goal, claims[-1].sides[-1])]))
        elif step.expand and step.opens_at <= Detail.KEY:
            kept.append(replace(step, expand=partial(list, said_once(list(step.each_substep()), found))))
        else:
            kept.append(step)
        if is_folded or not step.expand:
            found.update(plain(claim.sides[0]) for claim in claims)
    return kept


def length(steps: Sequence[Step]) -> int:
    """In lines on a board."""

    def lines(node: Outline) -> int:
        own = sum(
            len(claim.rows) + claim.omitted + 1 if isinstance(claim, Grid) else 1 + len(plain(claim)) // _BOARD_WIDTH
            for claim in node.step.claims
        )
        return own + sum(map(lines, node.children))

    return sum(map(lines, outline(steps, Detail.BRIEF)))


def folded(steps: Sequence[Step], opens_at: Detail) -> Step:
    """One line for the result, with the rest beneath it."""
    *reasons, last = steps
    if not reasons:
        return last
    result = last.claims[-1]
    assert isinstance(result, Equation)
    return Step("", [equation(result.sides[0], result.sides[-1])], lambda: in_one_line(steps), opens_at, last.variables)


def in_order(values: Sequence[Number]) -> Sequence[Number]:
    """Formulas have none."""
    return values if any(map(is_formula, values)) else sorted(values, key=as_real)
