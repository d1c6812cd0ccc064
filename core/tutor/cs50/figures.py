"""What CS50 AI's own programs should print. A student who has that number is right, even where it is not the limit."""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base.numbers import Array, Number, as_float, close, is_formula, near_fraction
from probtui.core.formats.program_output import COURSE_SAMPLES
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.core.tutor.attempts import Attempt

MOST_ROUNDS = 1000  # to look for the round in which the course's rule stops
SMALL_WEB = 300  # pages; on a larger one, whatever takes hundreds of further rounds is not tried

_PRINTED_PLACES = 4
_LEAST_PLACES = 3  # with fewer, the typed digits cannot show that a rank is within the tolerance
_LEAST_TELLING_RANK = 10 * CS50_TOLERANCE  # of a smaller rank, the tolerance says nothing

_PLAUSIBLE_ERRORS = 3  # standard errors; about one honest sample in 370 is further off
_SETTLING_CLICKS = 4096  # by then the surfer has all but surely forgotten where they began
_MOST_DAMPING = 0.99  # at 1, the bound on the variance would be infinite


def printed_by_heredity(attempts: Sequence[Attempt], posteriors: Sequence[Number]) -> str | None:
    pairs = zip(attempts, posteriors)
    if all(attempt.places == _PRINTED_PLACES and attempt.matches(posterior) for attempt, posterior in pairs):
        return "That is what CS50's heredity.py should print."
    return None


def returned_as_joint(attempt: Attempt, joint: Number) -> str | None:
    if attempt.matches(joint) and not attempt.is_too_coarse(joint):
        return (
            "That is what CS50's joint_probability should return for this assignment, and joint(…) asks for it. "
            "P(…) also conditions on the known traits."
        )
    return None


def printed_by_pagerank(attempt: Attempt, ranking: Ranking, page: int, rounds: int | None) -> str | None:
    """The course stops once no rank changes by more than 0.001, and keeps either of the last two rounds."""
    stop = ranking.stopping_round(CS50_TOLERANCE, MOST_ROUNDS)
    if stop is None or rounds not in (None, stop) or attempt.places < _LEAST_PLACES:
        return None
    said = "That is what CS50's pagerank.py may print"
    for number in (stop, stop - 1):
        if attempt.matches(ranking.after(number).item(page)):
            return f"{said}: it is round {number}, and the course's rule stops in round {stop}."
    limit = near_fraction(ranking.converged.item(page))
    if limit > _LEAST_TELLING_RANK and abs(near_fraction(attempt.value) - limit) <= CS50_TOLERANCE:
        return f"{said}: it is within the course's tolerance, 0.001, of the limit."
    return None


def sampled_by_surfer(attempt: Attempt, ranking: Ranking, page: int, rounds: int | None) -> str | None:
    """Whether the course's random surfer might give the number. That does not make it the rank."""
    if is_formula(attempt.value) or attempt.places < _LEAST_PLACES:
        return None
    visits = as_float(attempt.value) * COURSE_SAMPLES
    if visits < 0 or not close(visits, round(visits)):
        return None
    if rounds is not None and rounds != ranking.stopping_round(CS50_TOLERANCE, MOST_ROUNDS):
        return None  # a surfer estimates the limit, and no round on the way
    error = math.sqrt(visit_variances(ranking)[page] / COURSE_SAMPLES)  # the standard error of the share of visits
    if abs(as_float(attempt.value) - as_float(ranking.converged.item(page))) > _PLAUSIBLE_ERRORS * error:
        return None
    return (
        f"It may be a sampled figure: CS50's surfer, with {COURSE_SAMPLES:,} samples, "
        f"has a standard error of about {error:.2g} here."
    )


def visit_variances(ranking: Ranking) -> Array:
    """For each page, n times the variance of its share of n visits."""
    size = len(ranking.web)
    if size <= SMALL_WEB:
        return long_run_shares(np.array([ranking.transition(page, exact=False) for page in range(size)]))[1]
    # A bound: each click forgets the past with 1 − d, so visits k clicks apart are correlated by dᵏ at most.
    ranks, damping = ranking.converged.astype(float), min(float(ranking.damping), _MOST_DAMPING)
    return np.asarray(ranks * (1 - ranks) * (1 + damping) / (1 - damping))


def long_run_shares(moves: Array) -> tuple[Array, Array]:
    """A chain's shares of visits π, and their variances by the central limit theorem for Markov chains.

    The variance is π(2Z − 1 − π), where Z is the diagonal of the fundamental matrix (I − P + 1π)⁻¹.
    """
    identity = np.eye(len(moves))
    lazy = (identity + moves) / 2  # it has the same shares, and cannot go round in a cycle
    shares = np.linalg.matrix_power(lazy, _SETTLING_CLICKS).mean(axis=0)
    fundamental = np.linalg.pinv(identity - moves + shares).diagonal()
    return shares, np.maximum(shares * (2 * fundamental - 1 - shares), 0)
