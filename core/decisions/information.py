"""The value of perfect information (Russell & Norvig, section 16.6): the gain in MEU from knowing before deciding."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from probtui.core.base import limits, progress
from probtui.core.base.errors import TooLargeError
from probtui.core.base.graph import reach
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, as_real, close, difference, is_approximate, is_formula, near_fraction
from probtui.core.decisions.every_observation import earned_after_each
from probtui.core.decisions.solving import Solution
from probtui.core.decisions.stages import Diagram
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_LARGEST_SAFE_BASELINE = 1e9  # floats are trusted to nine digits, so past this a gain of 1 could be lost


class Information:
    def __init__(self, variables: Sequence[Variable], uninformed: Solution, earned: Number | None = None) -> None:
        """`earned` is what the decisions earn with the information, if that has been found already."""
        self.variables, self.uninformed = variables, uninformed
        # The utilities that no decision affects are left out, as they would only cancel.
        self.value = _gain(uninformed.earned, self.informed.earned if earned is None else earned)

    @cached_property
    def informed(self) -> Solution:
        """With the variables seen before the first decision."""
        stages = self.uninformed.stages
        return Solution(stages.diagram, stages.given, self.uninformed.mode, self.variables)

    @property
    def is_swamped(self) -> bool:
        return _is_swamped(self.uninformed)


def _gain(before: Number, after: Number) -> Number:
    """Information never hurts, so a loss can only be rounding, as a tiny gain is. Either is 0, in the same kind."""
    gain = difference(after, before)
    is_rounding = close(after, before) or (isinstance(gain, float) and gain < 0)
    return difference(after, after) if is_rounding else gain


def value_of_information(
    diagram: Diagram, variables: Sequence[Variable], given: Query, mode: Mode = "auto"
) -> Information:
    return Information(variables, _baseline(diagram, given, mode))


def _baseline(diagram: Diagram, given: Query, mode: Mode) -> Solution:
    """With no information. A gain is a difference from this, so where rounding would swamp it, it is found exactly."""
    solution = Solution(diagram, given, mode)
    if _is_swamped(solution):
        with suppress(TooLargeError):
            exact = Solution(diagram, given, "exact")
            if not _is_swamped(exact):
                return exact
    return solution


def _is_swamped(solution: Solution) -> bool:
    return is_approximate(solution.earned) and _is_huge(solution.earned)


def _is_huge(earned: Number) -> bool:
    return not is_formula(earned) and abs(near_fraction(earned)) > _LARGEST_SAFE_BASELINE


def _mode_for_gains(baseline: Solution) -> Mode:
    """Floats if the baseline is in floats, and never floats if they would lose a gain beside it."""
    if is_approximate(baseline.earned):
        return "float"
    return "exact" if _is_huge(baseline.earned) else baseline.mode


def ranked_information(diagram: Diagram, given: Query, mode: Mode = "auto") -> list[Information]:
    """Each discrete chance variable that is not given, and that no open decision affects. The most valuable first."""
    uninformed = _baseline(diagram, given, mode)
    network = uninformed.stages.grounded.network
    affected = reach((decision.name for decision in uninformed.decisions), network.children_of)
    candidates = [
        table.variable
        for table in diagram.network
        if not isinstance(table, Decision | Utility)
        and not table.variable.is_continuous
        and table.name not in affected
        and table.variable not in uninformed.stages.observed
        and table.variable not in network.fixed
    ]
    earned = None
    with suppress(TooLargeError):  # each variable alone may make fewer of the known ones matter
        earned = earned_after_each(uninformed, candidates, _mode_for_gains(uninformed))
    if earned:
        found = [Information([variable], uninformed, amount) for variable, amount in zip(candidates, earned)]
    else:
        limits.VALUED_ONE_BY_ONE.check(len(candidates), "ask for those that matter, as in VPI(X)")
        found = [Information([each], uninformed) for each in progress.tracked("valuing each variable", candidates)]
    if any(is_formula(information.value) for information in found):
        return found
    return sorted(found, key=lambda information: as_real(information.value), reverse=True)
