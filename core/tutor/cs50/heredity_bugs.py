"""The usual bugs in the `joint_probability` of CS50's heredity.py, each as the network that it multiplies out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.base.expression import Equation, Expression, Term, equation, plus, times
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.heredity import COPIES, Family, child_copies, gene, trait
from probtui.core.probability.cpd import CPD
from probtui.core.probability.factor import Factor
from probtui.core.probability.weights import Weights

ChildCopies = Callable[[Fraction, Fraction], list[Fraction]]  # from the chance that each parent passes the gene

_HALF = Fraction(1, 2)
_NEVER, _ALWAYS = Fraction(0), Fraction(1)


class BuggyJoint(NamedTuple):
    name: str
    said: str
    network: BayesNet  # its rows need not sum to 1
    wrong: Expression | Equation | None = None
    right: Expression | Equation | None = None


def mistakes_by_hand(family: Family) -> Iterator[BuggyJoint]:
    """Those that are made on paper as well as in programs."""
    mutation, (none, _, both) = family.genetics.mutation, _passing(family)
    kept, flipped = times((_HALF, 1 - mutation)), times((_HALF, mutation))
    yield BuggyJoint(
        "one-copy-parent",
        "A parent with one copy passes the gene with 0.5, not 0.495: the other allele can mutate into it, too.",
        _inheriting(family, [none, _HALF * (1 - mutation), both]),
        equation(kept, _HALF * (1 - mutation)),
        equation(plus((kept, flipped)), _HALF),
    )
    ways = [
        times((Term("P", ("from mother",)), Term("P", ("not from father",)))),
        times((Term("P", ("from father",)), Term("P", ("not from mother",)))),
    ]
    said = "One copy can come from either parent, and only one way was counted."
    for way, copies in zip(ways, (_one_only_from_mother, _one_only_from_father)):
        yield BuggyJoint("one-way-only", said, _inheriting(family, copies=copies), way, plus(ways))
    for said, extra_times in _repeated_priors(family):
        yield BuggyJoint("prior-twice", said, _with_extra_priors(family, extra_times))


def buggy_joints(family: Family) -> Iterator[BuggyJoint]:
    yield from mistakes_by_hand(family)
    yield from _mutation_bugs(family)
    yield from _parent_bugs(family)
    yield from _trait_bugs(family)


def _mutation_bugs(family: Family) -> Iterator[BuggyJoint]:
    mutation, (none, one, both) = family.genetics.mutation, _passing(family)
    rule = f"A parent with 0, 1 or 2 copies passes the gene with {float(none):g}, 0.5 and {float(both):g}."
    yield BuggyJoint("no-mutation", f"Mutation is left out. {rule}", _inheriting(family, [_NEVER, one, _ALWAYS]))
    variants = [
        [_NEVER, one, both],
        [none, one, _ALWAYS],
        [_NEVER, one * (1 - mutation), both],
        [none, one - mutation, both],
        [none, one + mutation, both],
        [none, one * (1 + mutation), both],
        [both, one, none],
    ]
    for passing in variants:
        used = ", ".join(f"{float(chance):g}" for chance in passing)
        if min(passing) >= 0 and max(passing) <= 1:
            said = f"Mutation is applied wrongly. {rule} These figures come from {used}."
            yield BuggyJoint("mutation-misapplied", said, _inheriting(family, passing))


def _parent_bugs(family: Family) -> Iterator[BuggyJoint]:
    def inheriting(copies: ChildCopies) -> BayesNet:
        return _inheriting(family, copies=copies)

    said = "A child gets the unconditional PROBS['gene']. That is only for people with no parents."
    yield BuggyJoint("prior-for-children", said, inheriting(lambda _mother, _father: list(family.genetics.gene)))
    said = "One parent's copies are used for both parents."
    yield BuggyJoint("same-parent-twice", said, inheriting(lambda mother, _: child_copies(mother, mother)))
    yield BuggyJoint("same-parent-twice", said, inheriting(lambda _, father: child_copies(father, father)))
    said = "The child's cases of 0 and 2 copies are swapped."
    yield BuggyJoint("copies-swapped", said, inheriting(lambda mother, father: child_copies(mother, father)[::-1]))
    rule = "It is mother · (1 − father) + (1 − mother) · father."
    yield BuggyJoint("one-copy-child", f"One copy is taken as mother + father. {rule}", inheriting(_one_as_sum))
    yield BuggyJoint("one-copy-child", f"One way to one copy is doubled. {rule}", inheriting(_mothers_way_doubled))
    doubled = inheriting(lambda mother, father: _mothers_way_doubled(father, mother))
    yield BuggyJoint("one-copy-child", f"One way to one copy is doubled. {rule}", doubled)


def _trait_bugs(family: Family) -> Iterator[BuggyJoint]:
    chances = family.genetics.trait

    def showing(rows: Sequence[Sequence[Fraction]], names: Iterable[str] = family.people) -> BayesNet:
        tables = dict(family.network.tables)
        for name in names:
            tables[trait(name).name] = CPD(trait(name), [gene(name)], Weights(np.array(rows, dtype=object)))
        return BayesNet(tables.values())

    rule = "Each person's factor includes PROBS['trait'][copies][person in have_trait]."
    ones = [[_ALWAYS, _ALWAYS] for _ in chances]
    children = [name for name, person in family.people.items() if person.parents]
    founders = [name for name, person in family.people.items() if not person.parents]
    unknown = [name for name, person in family.people.items() if person.trait is None]
    variants = [
        ("trait-ignored", "The trait is left out.", showing(ones)),
        ("trait-ignored", "The trait is left out for children.", showing(ones, children)),
        ("trait-ignored", "The trait is left out for people with no parents.", showing(ones, founders)),
        ("trait-ignored", "Not having the trait is left out.", showing([[p, _ALWAYS] for p in chances])),
        ("trait-misread", "Having the trait and not having it are swapped.", showing([[1 - p, p] for p in chances])),
        ("trait-misread", "Everyone is taken to have the trait.", showing([[p, p] for p in chances])),
        ("trait-misread", "The trait is read from the file.", showing([[1 - p, 1 - p] for p in chances], unknown)),
    ]
    for name, said, network in variants:
        yield BuggyJoint(name, f"{said} {rule}", network)


def _passing(family: Family) -> list[Fraction]:
    return [family.genetics.passing(copies) for copies in range(len(COPIES))]


def _inheriting(family: Family, passing: Sequence[Fraction] = (), copies: ChildCopies = child_copies) -> BayesNet:
    passing = passing or _passing(family)
    table = [[copies(mother, father) for father in passing] for mother in passing]
    return family.network_with(np.array(table, dtype=object), Weights)


def _one_as_sum(mother: Fraction, father: Fraction) -> list[Fraction]:
    return [(1 - mother) * (1 - father), mother + father, mother * father]


def _mothers_way_doubled(mother: Fraction, father: Fraction) -> list[Fraction]:
    return [(1 - mother) * (1 - father), 2 * mother * (1 - father), mother * father]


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
