"""Mendelian inheritance as a Bayesian network, as in CS50's Heredity.

Each person has 0, 1 or 2 copies of a gene, which depend on the parents' copies, and a trait, which depends on their
own. A founder is a person with no known parent.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Is, Observed
from probtui.core.probability.variable import Variable

COPIES = ("0", "1", "2")
HAS_TRAIT, NO_TRAIT = 0, 1  # the states of a trait

Couple = tuple[str, ...]  # the known parents of a child, who may be only one


class Person(NamedTuple):
    name: str
    mother: str | None
    father: str | None
    trait: bool | None  # None if it is not known

    @property
    def parents(self) -> tuple[str, ...]:
        return tuple(parent for parent in (self.mother, self.father) if parent is not None)


class Genetics(NamedTuple):
    """The numbers of the model. `gene` and `trait` have one for each number of copies."""

    gene: Sequence[Fraction] = (Fraction(96, 100), Fraction(3, 100), Fraction(1, 100))  # of a founder
    trait: Sequence[Fraction] = (Fraction(1, 100), Fraction(56, 100), Fraction(65, 100))  # given the copies
    mutation: Fraction = Fraction(1, 100)

    def passing(self, copies: int) -> Fraction:
        """The chance that a parent hands on the gene: one of their two alleles, which may then flip."""
        picked = Fraction(copies, 2)
        return picked * (1 - self.mutation) + (1 - picked) * self.mutation

    @property
    def stranger_passing(self) -> Fraction:
        """The same for a parent who is not known, and so is taken for an unrelated founder."""
        return sum((chance * self.passing(copies) for copies, chance in enumerate(self.gene)), Fraction(0))

    def inheritance(self) -> Array:
        """P(child's copies | mother's, father's)."""
        chances = [self.passing(copies) for copies in range(len(COPIES))]
        return np.array([[child_copies(mother, father) for father in chances] for mother in chances], dtype=object)


def child_copies(mother: Fraction, father: Fraction) -> list[Fraction]:
    """P(0, 1 or 2 copies), from the chance that each parent hands on the gene."""
    neither = (1 - mother) * (1 - father)
    just_one = mother * (1 - father) + (1 - mother) * father
    both = mother * father
    return [neither, just_one, both]


def gene(name: str) -> Variable:
    return Variable(f"{name}.gene", COPIES)


def trait(name: str) -> Variable:
    return Variable(f"{name}.trait")


class Family(NetworkModel):
    kind = "a family"

    def __init__(self, people: Sequence[Person], genetics: Genetics, title: str = "") -> None:
        self.title = title
        self.people = {person.name: person for person in people}
        self.genetics = genetics
        self.network = self.network_with(genetics.inheritance())

    def network_with(self, inheritance: Array, kind: Callable[[Array], Cells] = Cells.of) -> BayesNet:
        """The family's network under any table of inheritance. `kind` makes cells of the tables that come from it."""
        founder = np.array(self.genetics.gene, dtype=object)
        one_parent = np.tensordot(founder, inheritance, 1)  # the unknown parent is summed out, as a founder
        # Everyone shares these cells, so they are converted for the engine only once.
        by_parent_count = {0: Cells.of(founder), 1: kind(one_parent), 2: kind(inheritance)}
        showing = Cells.of(np.array([[chance, 1 - chance] for chance in self.genetics.trait], dtype=object))
        genes = {name: gene(name) for name in self.people}
        tables = []
        for name, person in self.people.items():
            parents = [genes[parent] for parent in person.parents]
            tables.append(CPD(genes[name], parents, by_parent_count[len(parents)]))
            tables.append(CPD(trait(name), [genes[name]], showing))
        return BayesNet(tables)

    @property
    def evidence(self) -> tuple[Is, ...]:
        """The traits that are known."""
        known = []
        for name, person in self.people.items():
            if person.trait is not None:
                known.append(Is.state(trait(name), HAS_TRAIT if person.trait else NO_TRAIT))
        return tuple(known)

    def passing(self, parent: str | None, world: Observed) -> Fraction:
        """The chance that a parent, who may be unknown, hands on the gene in this world."""
        if parent is None:
            return self.genetics.stranger_passing
        return self.genetics.passing(world[gene(parent)])

    @cached_property
    def couples(self) -> dict[Couple, list[str]]:
        """The nuclear families: each set of parents, with their children."""
        found: dict[Couple, list[str]] = {}
        for person in self.people.values():
            if person.parents:
                found.setdefault(tuple(sorted(person.parents)), []).append(person.name)
        return found
