"""What each usual mistake gives for an expected utility, or for the value of information."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, as_real, difference
from probtui.core.decisions.decision_tree import TreeNode, rolled_back, tree_levels
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.decisions.information import value_of_information
from probtui.core.decisions.options import expected_utilities, expected_utility
from probtui.core.decisions.solving import Solution, all_forbidden
from probtui.core.derivation.board import assignments
from probtui.core.derivation.choices.information import findings
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, world_count
from probtui.core.tutor.mistakes.mistake import WrongAnswer, where_defined
from probtui.core.tutor.mistakes.moments import plain_average
from probtui.sessions.commands.asking.utilities import Asked

# Nobody works a larger problem by hand.
_MOST_PATHS = 1000
_MOST_UTILITIES = 6

_UNWEIGHTED = "That is the plain mean. Each outcome has to be weighed by its probability."
_SWAPPED = "max-and-expectation-swapped"


def decision_mistakes(asked: Asked, right: Sequence[Row], mode: Mode) -> Iterator[WrongAnswer]:
    """In order of how usual they are."""
    own = {"EU": _of_options, "MEU": _of_maximum, "VPI": _of_information}[asked.name]
    for wrong in where_defined(_by_the_prior(asked, mode), own(asked, mode), _without_a_utility(asked, mode)):
        values = dict(wrong.rows)
        if all(row.key in values for row in right):  # `decide` has its rows in another order
            yield wrong._replace(rows=[Row(row.key, values[row.key]) for row in right])


def _one(name: str, said: str, value: Number) -> WrongAnswer:
    return WrongAnswer(name, said, [Row((), value)])


def _by_the_prior(asked: Asked, mode: Mode) -> Iterator[WrongAnswer]:
    prior = Query(interventions=asked.diagram.with_decisions_set(asked.given).interventions)
    if asked.given.evidence or asked.given.observed:
        said = "That weighs the outcomes by the prior. After the evidence, they need the posterior."
        yield WrongAnswer("prior-for-posterior", said, asked._replace(given=prior).answer(mode).rows)


def _without_a_utility(asked: Asked, mode: Mode) -> Iterator[WrongAnswer]:
    utilities = asked.diagram.utilities
    for utility in utilities if 1 < len(utilities) <= _MOST_UTILITIES else ():
        rest = InfluenceDiagram(asked.diagram.network.without_leaf(utility.name))
        said = f"That leaves out {utility.name}. The utilities add."
        yield WrongAnswer("utility-left-out", said, asked._replace(diagram=rest).answer(mode).rows)


def _of_options(asked: Asked, mode: Mode) -> Iterator[WrongAnswer]:
    rows = []
    for case in assignments(asked.variables):
        option = expected_utility(asked.diagram, {**asked.chosen, **case}, asked.given, mode)
        key = tuple(decision.states[state] for decision, state in case.items())
        rows.append(Row(key, _unweighted(option.solution)))
    yield WrongAnswer("unweighted-mean", _UNWEIGHTED, rows)


def _of_maximum(asked: Asked, mode: Mode) -> Iterator[WrongAnswer]:
    solution = Solution(asked.diagram, asked.given, mode)
    with suppress(ProbError):
        said = "That takes the best option for each outcome, and then averages. The outcome is not known in time."
        yield _one(_SWAPPED, said, Solution(asked.diagram, asked.given, mode, _outcomes(solution)).meu)
    for first in solution.decisions[:1]:
        for chosen, value, _ in expected_utilities(asked.diagram, [first], asked.given, mode):
            said = f"That is the expected utility of {first.states[chosen[first]]}"
            if value is not None and solution.step(first).known:
                yield _one(_SWAPPED, f"{said}, whatever is seen. Take the best in each case, and then average.", value)
            elif value is not None:
                yield _one("not-the-best", f"{said}, which is not the best option.", value)
    yield _one("unweighted-mean", _UNWEIGHTED, _unweighted(solution))


def _of_information(asked: Asked, mode: Mode) -> Iterator[WrongAnswer]:
    information = value_of_information(asked.diagram, asked.variables, asked.given, mode)
    informed, baseline = information.informed.meu, information.uninformed.meu
    said = "That is the MEU with the information. Subtract the MEU without it."
    yield _one("baseline-not-subtracted", said, informed)
    said = "That subtracts the wrong way round. Information never lowers the MEU."
    yield _one("sign", said, difference(baseline, informed))
    said = "That averages before it chooses. Take the best option for each thing that might be seen, and then average."
    yield _one(_SWAPPED, said, 0)
    values = [finding.solution.meu for finding in findings(information)]
    if values:
        yield _one("unweighted-mean", _UNWEIGHTED, difference(plain_average(values), baseline))
    perfect = value_of_information(asked.diagram, _outcomes(information.uninformed), asked.given, mode)
    said = "That takes the best option for each outcome, which is more than would be known."
    yield _one(_SWAPPED, said, perfect.value)


def _outcomes(solution: Solution) -> list[Variable]:
    """The chance variables of its tree that no decision affects."""
    levels = _few_levels(solution)
    return [variable for variable in levels if not solution.stages.last_affecting([variable])]


def _few_levels(solution: Solution) -> list[Variable]:
    levels = tree_levels(solution)
    if world_count(levels) > _MOST_PATHS:
        raise ProbError("the tree is too large to have been worked by hand")
    return levels


def _unweighted(solution: Solution) -> Number:
    def value(node: TreeNode) -> Number:
        if node.value is None:
            raise all_forbidden()
        values = [value(edge.node) for edge in node.edges if edge.node.value is not None]
        if not values:
            return node.value
        return max(values, key=as_real) if node.is_decision else plain_average(values)

    return value(rolled_back(solution, _few_levels(solution)))
