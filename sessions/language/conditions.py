"""What stands after the bar: events, bare variables, soft evidence, measurements and interventions."""

from collections.abc import Iterable

from probtui.core.base.numbers import Number
from probtui.core.base.words import spelled
from probtui.core.probability.cpd import check_probability, distribution
from probtui.core.probability.events import Is, as_membership
from probtui.core.probability.evidence import Evidence, Intervention, Jeffrey, Likelihood, Measurement
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Condition
from probtui.core.probability.variable import Variable
from probtui.sessions.language import continuous_conditions
from probtui.sessions.language.constants import constant, items
from probtui.sessions.language.resolver import BareQuantityError, Resolver, time_by_time
from probtui.sessions.language.syntax import Node, is_intervention, is_sequence


class ConditionReader:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def query(self, node: Node) -> Query:
        """From `P(… | …)`."""
        left, right = node.parts
        targets = self._resolver.terms(left.parts)
        return self.given(right.parts, bare=True)._replace(targets=targets)

    def given(self, nodes: Iterable[Node], bare: bool = False) -> Query:
        """A query with no targets. With `bare`, a variable needs no state, and stands for each in turn."""
        evidence: list[Variable | Evidence] = []
        interventions: list[Intervention] = []
        beliefs: dict[Variable, dict[Is, Number]] = {}  # Jeffrey's evidence that is typed an event at a time
        for node in self._resolver.conjuncts(nodes):
            if is_intervention(node):
                interventions += self._set_by(node, bare)
            elif self._is_measurement(node):
                evidence += self._measurements(node)
            elif node.kind == "jeffrey" and node.parts[1].kind != "list":
                case, chance = self._belief(*node.parts)
                if beliefs.setdefault(case.variable, {}).setdefault(case, chance) != chance:
                    raise node.error(f"P({case}) is given two values", "drop one of them")
            else:
                evidence.append(self._evidence(node, bare))
        evidence += [Jeffrey.of_events(variable, chances) for variable, chances in beliefs.items()]
        query = Query((), without_repeats(evidence), tuple(dict.fromkeys(interventions)))
        query.refuse_rivals()
        return query

    def conditions(self, nodes: Iterable[Node]) -> list[Condition]:
        query = self.given(nodes)
        return [*query.interventions, *(item for item in query.evidence if not isinstance(item, Variable))]

    def interventions(self, nodes: Iterable[Node], bare: bool = False) -> list[Intervention]:
        return [self._intervention(node, bare) for node in self._resolver.conjuncts(nodes)]

    def _set_by(self, node: Node, bare: bool) -> list[Intervention]:
        """What `do(…)` sets. A variable with no state stands for each in turn, which needs rows to tell them apart."""
        found = self.interventions(node.parts[1:], bare=True)
        for unset in found:
            if unset.state is None and not bare:
                raise node.error(f"{unset} needs a state here", f"such as do({Is.state(unset.variable, 0)})")
        return found

    def _intervention(self, node: Node, bare: bool) -> Intervention:
        if continuous := self._resolver.continuous_variables(node):
            if node.kind != "=" or is_sequence(node):
                name = spelled(continuous[0].name)
                raise node.error("do() sets a continuous variable to one value", f"such as do({name}=0.5)")
            (setting,) = self._measurements(node)
            return Intervention(setting.variable, 0, setting.value)
        try:
            term = self._resolver.term(node) if bare else self._resolver.event(node)
        except BareQuantityError:
            raise node.error(f"do() sets a variable, and {node.text} is not one") from None
        if isinstance(term, Variable):
            return Intervention(term)
        membership = as_membership(term)
        if not membership or len(membership.states) != 1:
            reasons = self._resolver.outside_support
            hint = next((reasons[part] for part in node.parts if part in reasons), None)
            raise node.error(f"do() sets a variable to one state, and {term} is not that", hint)
        return Intervention(membership.variable, membership.states[0])

    def _evidence(self, node: Node, bare: bool) -> Variable | Evidence:
        with node.blamed():
            if node.kind == "likelihood":
                return self._likelihood(*node.parts)
            if node.kind == "jeffrey":
                return self._jeffrey(*node.parts)
        first = node.parts[0] if node.kind == "=" else node
        if first.kind == "name" and first.text.lower().startswith("do ") and not self._resolver.find_variable(first):
            raise node.error("do needs brackets here", f"write do({node.text[len('do ') :].strip()})")
        return self._resolver.term(node) if bare else self._resolver.event(node)

    def _is_measurement(self, node: Node) -> bool:
        if node.kind != "=" or not self._resolver.names.has_continuous:
            return False
        return any(self._resolver.continuous_variables(single) for single in time_by_time(node)[:1])

    def _measurements(self, node: Node) -> list[Measurement]:
        return [continuous_conditions.measurement(single, self._resolver) for single in time_by_time(node)]

    def _numbers(self, node: Node) -> tuple[Number, ...]:
        return tuple(constant(item, self._resolver.parameters) for item in items(node))

    def _likelihood(self, name: Node, numbers: Node) -> Likelihood:
        return Likelihood(self._with_states(name), self._numbers(numbers))

    def _with_states(self, name: Node) -> Variable:
        variable = self._resolver.any_variable(name) or self._resolver.variable(name)
        if variable.is_continuous:
            raise name.error(
                f"soft evidence gives a number for each state, and {variable.name} is continuous",
                f"add a noisy reading, as in `Reading ~ normal({spelled(variable.name)}, sd=1)`, and observe that",
            )
        return variable

    def _jeffrey(self, head: Node, numbers: Node) -> Jeffrey:
        variable = self._with_states(self._subject_of_belief(head))
        chances, _ = distribution(self._numbers(numbers), variable.states, f"P({spelled(variable.name)})")
        return Jeffrey.of(variable, tuple(chance or 0 for chance in chances))

    def _belief(self, head: Node, number: Node) -> tuple[Is, Number]:
        case = as_membership(self._resolver.event(self._subject_of_belief(head)))
        if not case:
            raise head.error("soft evidence gives the probabilities of one variable", "name the event with :=")
        chance = constant(number, self._resolver.parameters)
        with number.blamed():
            check_probability(chance)
        return case, chance

    def _subject_of_belief(self, head: Node) -> Node:
        left, right = head.parts
        if right.parts or len(self._resolver.terms(left.parts)) > 1:
            raise head.error("soft evidence gives the probabilities of one variable, with no condition")
        return left.parts[0]


def without_repeats(evidence: list[Variable | Evidence]) -> tuple[Variable | Evidence, ...]:
    """An event says nothing new the second time, but a second report does."""
    seen: set[Variable | Evidence] = set()
    kept = []
    for item in evidence:
        if item not in seen or isinstance(item, Likelihood):
            kept.append(item)
        seen.add(item)
    return tuple(kept)
