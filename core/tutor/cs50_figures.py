"""What CS50 AI's own programs should print. A student who has that number is right, even where it is not the limit."""

from probtui.core.base.numbers import Number
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.core.tutor.marking import Attempt

PRINTED_PLACES = 4
_LEAST_PLACES = 3  # with fewer, the typed digits cannot show that a rank is within the tolerance
MOST_ROUNDS = 1000  # to look for the round in which the course's rule stops

JOINT = (
    "That is what CS50's joint_probability should return for this assignment, and joint(…) asks for it. "
    "P(…) also conditions on the known traits."
)


def printed_by_heredity(attempt: Attempt, posterior: Number) -> str | None:
    if attempt.places == PRINTED_PLACES and attempt.matches(posterior):
        return "That is what CS50's heredity.py should print."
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
    limit = ranking.converged.item(page)
    if abs(attempt.value - limit) <= CS50_TOLERANCE < limit / 10:  # for a smaller rank the tolerance says nothing
        return f"{said}: it is within the course's tolerance, 0.001, of the limit."
    return None
