"""What the usual bugs in CS50's heredity and PageRank programs would print."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from probtui.core.base.expression import Term, equation, plus, times
from probtui.core.base.numbers import Array, Number, quotient
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.heredity import COPIES, Family, child_copies, gene
from probtui.core.models.pagerank import CS50_TOLERANCE, Ranking
from probtui.core.probability.cells import Weights
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import separate
from probtui.core.probability.factor import Factor
from probtui.core.tutor.cs50_figures import MOST_ROUNDS, SMALL_WEB
from probtui.core.tutor.mistakes import NEAR_MISS_DIGITS, Mistake

Update = Callable[[Array], Array]  # one round of the ranks

_BUGGY_ROUNDS = 150  # by then a buggy iteration has settled too
_EARLY_ROUNDS = 12  # a program that stops too soon does so within these
_EARLY_DIGITS = 4  # the rounds lie close together, so fewer digits would match one by chance
_HALF = Fraction(1, 2)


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

    def with_inheritance(passing: Sequence[Fraction], copies: Callable[[Fraction, Fraction], list[Fraction]]) -> Number:
        table = [[copies(mother, father) for father in passing] for mother in passing]
        return printed(family.network_with(np.array(table, dtype=object), Weights))

    mutation = family.genetics.mutation
    passing = [family.genetics.passing(copies) for copies in range(len(COPIES))]
    kept, flipped = times((_HALF, 1 - mutation)), times((_HALF, mutation))
    yield Mistake(
        "one-copy-parent",
        with_inheritance([passing[0], _HALF * (1 - mutation), passing[2]], child_copies),
        "A parent with one copy passes the gene with 0.5, not 0.495: the other allele can mutate into it, too.",
        "Chain rule",
        equation(kept, _HALF * (1 - mutation)),
        equation(plus((kept, flipped)), _HALF),
    )
    ways = [
        times((Term("P", ("from mother",)), Term("P", ("not from father",)))),
        times((Term("P", ("from father",)), Term("P", ("not from mother",)))),
    ]
    said = "One copy can come from either parent, and only one way was counted."
    for way, copies in zip(ways, (_one_only_from_mother, _one_only_from_father)):
        yield Mistake("one-way-only", with_inheritance(passing, copies), said, "Chain rule", way, plus(ways))
    for said, extra_times in _repeated_priors(family):
        yield Mistake("prior-twice", printed(_with_extra_priors(family, extra_times)), said, "Chain rule")


def _one_only_from_mother(mother: Fraction, father: Fraction) -> list[Fraction]:
    return [(1 - mother) * (1 - father), mother * (1 - father), mother * father]


def _one_only_from_father(mother: Fraction, father: Fraction) -> list[Fraction]:
    return _one_only_from_mother(father, mother)


def _repeated_priors(family: Family) -> Iterator[tuple[str, dict[str, int]]]:
    """Each way to use the gene prior too often, with how many extra times each person gets it."""
    people = family.people.values()
    twice = "The gene prior was multiplied in twice"
    founders = {person.name: 1 for person in people if not person.parents}
    children = {person.name: 1 for person in people if person.parents}
    yield f"{twice}: a person with no parents has it once.", founders
    yield f"{twice}: a child's copies come from the parents alone, with no prior of their own.", children
    yield f"{twice}: it belongs only to people with no parents, once each.", founders | children
    parents = [parent for person in people for parent in person.parents]
    yield f"{twice}: a parent's prior is not part of the child's factor.", {p: parents.count(p) for p in parents}


def _with_extra_priors(family: Family, extra_times: dict[str, int]) -> BayesNet:
    prior = np.array(family.genetics.gene, dtype=object)
    tables = dict(family.network.tables)
    for name, count in extra_times.items():
        table = tables[gene(name).name]
        tables[table.name] = CPD(table.variable, table.parents, Weights(Factor.of(table).values * prior**count))
    return BayesNet(tables.values())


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
    for name, said, step in _buggy_steps(ranking):
        for ranks in _outputs(ranking.uniform(exact=False), step, rounds):
            yield Mistake(name, float(ranks[page]), said, "Rule", digits=NEAR_MISS_DIGITS)
            yield Mistake(name, float(ranks[page] / ranks.sum()), said, "Rule", digits=NEAR_MISS_DIGITS)


def _buggy_steps(ranking: Ranking) -> Iterator[tuple[str, str, Update]]:
    web, damping = ranking.web, float(ranking.damping)

    def leaking(ranks: Array) -> Array:
        return np.asarray(ranking.step(ranks) - damping * ranks[web.dead_ends].sum() / len(web))

    def in_place(ranks: Array) -> Array:
        ranks = ranks.copy()
        for page in range(len(web)):
            ranks[page] = ranking.step(ranks)[page]
        return ranks

    if len(web.dead_ends):
        said = "A page with no links has to count as linking to all, or its rank leaks away."
        yield "dead-ends-ignored", said, leaking
    yield "updated-in-place", "Each round must use only the round before, not ranks already updated in it.", in_place


def _outputs(ranks: Array, step: Update, rounds: int | None) -> Iterator[Array]:
    """The ranks after so many rounds. With no count: where CS50's rule stops, the round before, and the limit."""
    has_stopped = rounds is not None
    for _ in range(_BUGGY_ROUNDS if rounds is None else min(rounds, _BUGGY_ROUNDS)):
        before, ranks = ranks, step(ranks)
        if not has_stopped and abs(ranks - before).max() <= CS50_TOLERANCE:
            has_stopped = True
            yield from (ranks, before)
    yield ranks
