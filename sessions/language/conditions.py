"""What stands after the bar: events, bare variables, soft evidence, measurements and interventions."""

from collections.abc import Iterable, Mapping

from probtui.core.base.numbers import Number, difference
from probtui.core.base.words import printable, spelled
from probtui.core.probability.cpd import check_probability, distribution
from probtui.core.probability.events import as_membership
from probtui.core.probability.evidence import Evidence, Intervention, Jeffrey, Likelihood, Measurement
from probtui.core.probability.names import matching
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Condition
from probtui.core.probability.variable import Variable
from probtui.sessions.language.constants import constant, items
from probtui.sessions.language.resolver import Resolver, is_intervention
from probtui.sessions.language.syntax import Node


class ConditionReader:
    def __init__(self, resolver: Resolver, parameters: Mapping[str, Number]) -> None:
        self._resolver = resolver
        self._parameters = parameters

    def query(self, node: Node) -> Query:
        """From `P(… | …)`."""
        left, right = node.parts
        targets = self._resolver.terms(left.parts)
        return self.given(right.parts, bare=True)._replace(targets=targets)

    def given(self, nodes: Iterable[Node], bare: bool = False) -> Query:
        """A query with only its conditions. Unless `bare`, a true/false variable alone is true, and no other may be."""
        evidence: list[Variable | Evidence] = []
        interventions: list[Intervention] = []
        for node in self._resolver.conjuncts(nodes):
            if is_intervention(node):
                interventions += self.interventions(node.parts[1:], bare)
            else:
                evidence.append(self._evidence(node, bare))
        query = Query((), _without_repeats(evidence), tuple(dict.fromkeys(interventions)))
        query.refuse_rivals()
        return query

    def conditions(self, nodes: Iterable[Node]) -> list[Condition]:
        query = self.given(nodes)
        return [*query.interventions, *(item for item in query.evidence if not isinstance(item, Variable))]

    def interventions(self, nodes: Iterable[Node], bare: bool = False) -> list[Intervention]:
        return [self._intervention(node, bare) for node in self._resolver.conjuncts(nodes)]

    def _intervention(self, node: Node, bare: bool) -> Intervention:
        term = self._resolver.term(node) if bare else self._resolver.event(node)
        if isinstance(term, Variable):
            return Intervention(term)
        membership = as_membership(term)
        if not membership or len(membership.states) != 1:
            raise node.error(f"do() sets a variable to one state, and {term} is not that")
        return Intervention(membership.variable, membership.states[0])

    def _evidence(self, node: Node, bare: bool) -> Variable | Evidence:
        with node.blamed():
            if node.kind == "likelihood":
                return self._likelihood(*node.parts)
            if node.kind == "jeffrey":
                return self._jeffrey(*node.parts)
            if node.kind == "=" and matching(node.parts[0].text, list(self._resolver.features)):
                return self._measurement(*node.parts)
        return self._resolver.term(node) if bare else self._resolver.event(node)

    def _numbers(self, node: Node) -> tuple[Number, ...]:
        return tuple(constant(item, self._parameters) for item in items(node))

    def _likelihood(self, name: Node, numbers: Node) -> Likelihood:
        variable = self._resolver.any_variable(name) or self._resolver.variable(name)
        return Likelihood(variable, self._numbers(numbers))

    def _jeffrey(self, head: Node, numbers: Node) -> Jeffrey:
        left, right = head.parts
        terms = self._resolver.terms(left.parts)
        if right.parts or len(terms) > 1:
            raise head.error("soft evidence gives the probabilities of one variable, with no condition")
        (term,) = terms
        if numbers.kind == "list":
            variable = term if isinstance(term, Variable) else self._resolver.variable(left.parts[0])
            chances, _ = distribution(self._numbers(numbers), variable.states, f"P({spelled(variable.name)})")
            return Jeffrey.of(variable, tuple(chance or 0 for chance in chances))
        case = as_membership(self._resolver.event(left.parts[0]))
        if not case:
            raise head.error("soft evidence gives the probabilities of one variable", "name the event with :=")
        (chance,) = self._numbers(numbers)
        check_probability(chance)
        return Jeffrey((case, case.complement()), (chance, difference(1, chance)))

    def _measurement(self, name: Node, value: Node) -> Measurement:
        features = list(self._resolver.features.values())
        feature = features[matching(name.text, [known.name for known in features])[0]]
        sign, number = ("-", value.parts[0]) if value.kind == "-" else ("", value)
        if number.kind != "number":
            raise value.error(f"{feature.name} is a measurement, and takes one number", f"as in {feature.name}=0.5")
        return Measurement(feature.name, printable(sign + number.text), feature)


def _without_repeats(evidence: list[Variable | Evidence]) -> tuple[Variable | Evidence, ...]:
    """An event says nothing new the second time, but a second report does."""
    seen: set[Variable | Evidence] = set()
    kept = []
    for item in evidence:
        if item not in seen or isinstance(item, Likelihood):
            kept.append(item)
        seen.add(item)
    return tuple(kept)
