"""Peeling a pedigree (Elston and Stewart, 1971): each nuclear family is summed out into a message for the rest."""

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.heredity import COPIES, Couple, Family, gene, trait
from probtui.core.probability.events import Observed
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable

_MOST_TIED = 10  # people in one message; 3¹⁰ cells take a millisecond, and many loops could tie any number


class Peel(NamedTuple):
    """One nuclear family's turn."""

    parents: Couple
    children: Sequence[str]
    gone: Sequence[str]  # those who are summed out, children first
    receivers: Sequence[str]  # those who link it to the rest: one, unless it lies on a loop


def peeling_order(family: Family) -> list[Peel]:
    """Always the nuclear family that shares fewest people with those that remain. The last reports to a child."""
    couples = list(family.couples)
    members = [[*family.couples[couple], *couple] for couple in couples]
    unpeeled: dict[str, set[int]] = {name: set() for name in family.people}  # each person's families, by number
    for number, names in enumerate(members):
        for name in names:
            unpeeled[name].add(number)

    def shared(number: int) -> list[str]:
        return [name for name in members[number] if len(unpeeled[name]) > 1]

    queue = [(len(shared(number)), number) for number in range(len(couples))]
    heapify(queue)
    peels: dict[int, Peel] = {}
    while queue:
        _, number = heappop(queue)
        if number in peels:
            continue
        receivers = shared(number) or members[number][:1]
        gone = [name for name in members[number] if name not in receivers]
        peels[number] = Peel(couples[number], family.couples[couples[number]], gone, receivers)
        for name in members[number]:
            unpeeled[name].remove(number)
            if len(unpeeled[name]) == 1:
                (other,) = unpeeled[name]
                heappush(queue, (len(shared(other)), other))
    return list(peels.values())


class Messages:
    """The messages that are about one person's gene, each scaled to sum to 1. Those about several are not kept."""

    def __init__(self, network: BayesNet, known: Observed, names: Iterable[str], peels: Sequence[Peel]) -> None:
        """The network may have reports of soft evidence, and arrows that do() has cut."""
        self._network = network
        self._known = known
        self.own = {name: self._own_evidence(name) for name in names}
        self.beliefs = dict(self.own)  # times the messages received so far
        self._ties: list[Factor] = []  # the messages about several people, which loops give rise to
        self.from_person: dict[str, Array] = {}
        self.from_family: dict[Couple, Array] = {}
        for peel in peels:
            if not self._send(peel):
                break

    def returned(self, name: str, posterior: Sequence[float]) -> Array | None:
        """What comes back to a person is what turns their own message into their posterior."""
        sent = self.from_person.get(name)
        if sent is None:
            return None
        return _scaled(np.divide(posterior, sent, out=np.zeros(len(sent)), where=sent > 0))

    def _table(self, name: str) -> Factor:
        table = self._network[name]
        return Factor(table.family, table.cells.floats)

    def _own_evidence(self, name: str) -> Array:
        """P(what is known of the person | their gene), times the prior if they are a founder."""
        own_gene, own_trait = gene(name), trait(name)
        children = [*self._network.children[own_gene.name], *self._network.children[own_trait.name]]
        factors = [self._table(child) for child in children if self._network[child].variable.states != COPIES]
        if not self._network.parents(own_gene.name):
            factors.append(self._table(own_gene.name))
        seen = {v: self._known[v] for factor in factors for v in factor.variables if v in self._known and v != own_gene}
        likelihood = multiplied(factor.reduced(seen) for factor in factors).onto([own_gene]).values.astype(float)
        if own_gene in self._known:
            likelihood = likelihood * np.eye(len(COPIES))[self._known[own_gene]]
        return _scaled(likelihood)

    def _send(self, peel: Peel) -> bool:
        """Returns whether the message was small enough to work out."""
        factors = [self._table(gene(child).name) for child in peel.children if self._network.parents(gene(child).name)]
        tied = {variable for tie in self._ties for variable in tie.variables}
        for name in peel.gone:
            variable = gene(name)
            if variable not in tied:
                self.from_person[name] = self.beliefs[name]
            ties, self._ties = _split(self._ties, variable)
            joined, factors = _split([*factors, *ties], variable)
            if _scope(joined) > _MOST_TIED:
                return False
            summed = multiplied([Factor([variable], self.beliefs[name]), *joined]).marginalised([variable])
            factors.append(Factor(summed.variables, _scaled(summed.values.astype(float))))
        if _scope(factors) > _MOST_TIED:
            return False
        message = multiplied(factors)
        receiver = peel.receivers[0]
        if len(peel.receivers) == 1 and set(message.variables) <= {gene(receiver)}:
            self.from_family[peel.parents] = _scaled(message.onto([gene(receiver)]).values.astype(float))
            self.beliefs[receiver] = _scaled(self.beliefs[receiver] * self.from_family[peel.parents])
        else:
            self._ties.append(message)
        return True


def _split(factors: Sequence[Factor], variable: Variable) -> tuple[list[Factor], list[Factor]]:
    """Those that mention the variable, and the others."""
    return [f for f in factors if variable in f.variables], [f for f in factors if variable not in f.variables]


def _scope(factors: Sequence[Factor]) -> int:
    return len({variable for factor in factors for variable in factor.variables})


def _scaled(values: Array) -> Array:
    return np.asarray(values / (values.sum() or 1))
