"""What the mistakes that are made on paper too would give for one probability in a family, or for one rank."""

from collections.abc import Iterator

from probtui.core.base.numbers import Number, quotient
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.heredity import Family
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import separate
from probtui.core.tutor.cs50 import heredity_bugs, pagerank_bugs
from probtui.core.tutor.cs50.figures import MOST_ROUNDS, SMALL_WEB
from probtui.core.tutor.mistakes.mistake import NEAR_MISS_DIGITS, Mistake

_EARLY_ROUNDS = 12  # a program that stops too soon does so within these
_EARLY_DIGITS = 4  # the rounds lie close together, so fewer digits would match one by chance


def is_assignment(family: Family, query: Conditional) -> bool:
    """Whether the query gives every variable a state."""
    fixed, compound = separate((*query.events, *query.evidence))
    return not query.targets and not compound and len(fixed) == len(family.network)


def heredity_mistakes(family: Family, query: Conditional) -> Iterator[Mistake]:
    """A student's program sums over everyone and normalises last, even when a row does not sum to 1."""
    is_joint = not query.evidence and is_assignment(family, query)  # the product, before any normalising

    def printed(network: BayesNet) -> Number:
        both: Number = Problem(network, (*query.events, *query.evidence)).solve("auto").item()
        return both if is_joint else quotient(both, Problem(network, query.evidence).solve("auto").item())

    for name, said, network, wrong, right in heredity_bugs.mistakes_by_hand(family):
        yield Mistake(name, printed(network), said, "Chain rule", wrong, right)


def pagerank_mistakes(ranking: Ranking, page: int, rounds: int | None) -> Iterator[Mistake]:
    """With no count of rounds, a program stops by CS50's rule, or runs until nothing changes."""
    if rounds:
        said = f"That is round {rounds - 1}: the ranks from before the last round were returned."
        yield Mistake("stopped-early", ranking.after(rounds - 1).item(page), said, "Each page")
    elif rounds is None:
        stop = ranking.stopping_round(CS50_TOLERANCE, MOST_ROUNDS) or 0
        for number in range(1, min(stop, _EARLY_ROUNDS + 1)):
            said = f"That is round {number}, when the ranks still change by more than 0.001."
            yield Mistake("not-converged", ranking.after(number).item(page), said, "Each page", digits=_EARLY_DIGITS)
    if len(ranking.web) > SMALL_WEB:  # updating in place takes a whole round for each page
        return
    for name, said, step in pagerank_bugs.mistakes_by_hand(ranking):
        for ranks in pagerank_bugs.outputs(ranking.uniform(exact=False), step, rounds):
            yield Mistake(name, float(ranks[page]), said, "Rule", digits=NEAR_MISS_DIGITS)
            yield Mistake(name, float(ranks[page] / ranks.sum()), said, "Rule", digits=NEAR_MISS_DIGITS)
