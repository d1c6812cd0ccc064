"""The events that typed expressions mean."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.words import spelled
from probtui.core.probability.conditional import Term
from probtui.core.probability.events import And, Event, Is, Not, Or, negated
from probtui.core.probability.spans import is_open
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import UTILITY, Variable
from probtui.sessions.language import (
    carets,
    comparisons,
    continuous_conditions,
    linear_forms,
    nonlinear_events,
    quantities,
)
from probtui.sessions.language.constants import is_constant, items, whole
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.spellings import complemented
from probtui.sessions.language.syntax import COMPARISONS, Node, is_intervention, is_sequence


class BareQuantityError(ProbError):
    """Arithmetic on variables stands where an event or a variable should."""

    def __init__(self, node: Node, name: str) -> None:
        hint = f"compare it, as in {node.text} = 1; or type `{name} := {node.text}`, and use {name} in its place"
        super().__init__(f"{node.text} is a quantity, not an event", hint, node.span)
        self.node = node


class Resolver(QuantityResolver):
    """A term is an event, or a bare variable that stands for each of its states."""

    def conjuncts(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """A list in which `and` is just another comma."""
        for node in nodes:
            if not all(map(self._is_name, node.parts)):  # X^Y alone lists two variables
                node = self.with_powers(node)
            if node.kind == "and" and not self._is_interval(node):
                yield from self.conjuncts(self._with_complements(node.parts))
            else:
                yield node

    def with_powers(self, node: Node) -> Node:
        return carets.with_powers(node, self) if node.kind == "and" and "^" in node.text else node

    def _is_name(self, node: Node) -> bool:
        return node.kind in ("name", "string", "index") and not self.is_parameter(node)

    def terms(self, nodes: Iterable[Node]) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(map(self.term, self.conjuncts(nodes))))

    def events(self, nodes: Iterable[Node]) -> tuple[Event, ...]:
        return tuple(dict.fromkeys(map(self.event, self.conjuncts(nodes))))

    def event(self, node: Node) -> Event:
        term = self.term(node)
        if isinstance(term, Event):
            return term
        if term.is_continuous:
            name = spelled(term.name)
            raise node.error(f"{term.name} needs a value or an interval here", f"such as {name}=0.5 or {name} > 0")
        if term.truth is None:
            example = f"{spelled(term.name)}={spelled(term.states[0])}"
            raise node.error(f"{term.name} needs a state here", f"such as {example}")
        return Is.state(term, term.truth)

    def term(self, node: Node) -> Term:
        node = self.with_powers(node)
        if node.kind in COMPARISONS:
            if "^" in node.text:
                carets.refuse_power_of_event(node, self)
            self.refuse_unnamed_value(node)
        if self._is_interval(node):
            return self._of_continuous(node)
        if node.kind == "and":
            events = [self.event(part) for part in self._with_complements(node.parts)]
            return And(events) if len(events) > 1 else events[0]
        if node.kind == "or":
            return Or(map(self.event, _carried_on(node.parts)))
        if node.kind in ("not", "complement"):
            return negated(self.event(node.parts[0]))
        if node.kind in COMPARISONS:
            return self._comparison(node)
        if node.kind == "in":
            return comparisons.membership(node, self)
        if node.kind in ("likelihood", "jeffrey") or is_intervention(node):
            raise node.error(f"{node.text} is no event", "it can stand only after the bar of a query, on its own")
        return self._named(node) or self._marked(node)

    def _is_interval(self, node: Node) -> bool:
        """Whether it compares continuous variables."""
        if node.kind not in (*COMPARISONS, "in", "and") or not self.continuous_variables(node):
            return False
        return node.kind != "and" or continuous_conditions.is_chain(node, self)

    def _of_continuous(self, node: Node) -> Event:
        try:
            return continuous_conditions.interval(node, self)
        except linear_forms.NotLinearError:
            if node.kind == "in":
                raise
            return And(map(self.event, node.parts)) if node.kind == "and" else nonlinear_events.inequality(node, self)

    def _marked(self, node: Node) -> Event:
        """An event that is no name as it stands: `+b`, `-b`, `B'`, or `AB` for both."""
        if node.kind == "+":
            return self.event(node.parts[0])
        if node.kind == "-":
            return negated(self.event(node.parts[0]))
        base = complemented(node.text) if node.kind == "name" else None
        if base:
            return negated(self.event(node._replace(text=base)))
        term = self.term_in_one_word(node)
        if term and all(each and each.truth is not None for each in map(self.find_variable, term.parts)):
            return And(map(self.event, term.parts))
        is_arithmetic = node.kind in ("sum", "product", "call", "power", "factorial")
        if (is_arithmetic and self._mentions_variable(node)) or term:
            raise BareQuantityError(node, self._unused_name())
        self._refuse_without_model_or_time(node)
        known = [name for each in self.names if each.states != UTILITY for name in (*each.states, each.name)]
        hint = did_you_mean(node.text, known) or "`show` lists the model, and `var` declares a new variable"
        raise node.error(f"no variable or state is called {node.text}", hint)

    def _unused_name(self) -> str:
        candidates = chain("ZYW", (f"Z{number}" for number in count(1)))
        return next(name for name in candidates if not self.names.find_variables(name) and name not in self.values)

    def _with_complements(self, parts: Sequence[Node]) -> list[Node]:
        """The parts of a conjunction, with each `^c` read as a complement or as the name c."""
        read: list[Node] = []
        for part in parts:
            if part.kind != "^c":
                read.append(part)
            elif self._means_and_c(read[-1], part):
                read.append(Node("name", "c", part.span))
            else:
                read[-1] = Node("complement", read[-1].text + part.text, (read[-1].span[0], part.span[1]), (read[-1],))
        return read

    def _means_and_c(self, before: Node, mark: Node) -> bool:
        if "{" in mark.text:
            return False
        c = Node("name", "c", mark.span)
        variable = self.find_variable(c)
        if self.names.has_variable("c") or self.names.has_state("c"):
            return True
        if variable and variable.truth is not None:
            if not before.text.islower():
                raise mark.error(
                    f"{before.text}^c could be a complement, or mean `and {variable.name}`",
                    f"write ¬{before.text}, or {before.text} and c",
                )
            return True
        is_initial = len(before.text.lstrip("¬~!+-")) == 1 and before.text.islower()
        return is_initial and self._by_initial(c) is not None

    def _comparison(self, node: Node) -> Event:
        left, right = node.parts
        if is_sequence(node):
            return self._sequence(node)
        is_number = self.is_parameter(left) and self._mentions_variable(right)  # as in n < N
        variable = None if is_number else self.any_variable(left)
        if variable and node.kind in ("=", "!=") and not isinstance(variable, Tally):
            event = self._equality(node, variable)
            if event:
                return event
        elif not variable and self._is_negated_variable(left) and node.kind == "=" and right.kind != "number":
            return Not(self._comparison(node._replace(parts=(left.parts[0], right))))  # as in -Train=delayed
        elif not variable and left.kind == "sum" and not self._mentions_variable(left):
            self.variable(left)  # a misspelt name with a hyphen in it
        text = f"{spelled(variable.name)} {node.kind} {right.text}" if variable else node.text
        return comparisons.of_quantities(node, self, text)

    def _is_negated_variable(self, node: Node) -> bool:
        """Whether a minus sign means "not", as it does before a variable whose states are no numbers."""
        variable = self.find_variable(node.parts[0]) if node.kind == "-" else None
        return variable is not None and not quantities.is_numeric(variable)

    def _equality(self, node: Node, variable: Variable) -> Event | None:
        """A variable compared with one of its states, or with another variable. None if arithmetic has to decide.

        A name that is spelled exactly outranks one that matches in another case, and a state outranks a variable.
        """
        right = node.parts[1]
        if variable.states == UTILITY:  # it has payoffs, and no real states
            return None
        if is_open(variable) and right.kind == "string":  # a state as the panes show it, such as "10+"
            return comparisons.with_span(node, variable)
        if self.is_outside_support(variable, right):
            if node.kind == "=":
                return Is(variable, (), f"{spelled(variable.name)}={right.text}")
            return Is(variable, range(variable.size), f"{spelled(variable.name)} != {right.text}")
        if self._is_own_event(variable, right):
            return self.event(right) if node.kind == "=" else negated(self.event(right))
        other = None if right.text in variable.states or self.is_parameter(right) else self.find_variable(right)
        is_exact = other is not None and other != variable and other.name == self._spelling(right)
        if not is_exact and self._is_meant_as_state(variable, right):
            event = Is.state(variable, self.state(variable, right))
            return event if node.kind == "=" else Not(event)
        return comparisons.of_variables(node, variable, other) if other else None

    def _is_meant_as_state(self, variable: Variable, node: Node) -> bool:
        """Though it may be misspelt. Beside states that are words, a word such as AB is no product."""
        if self._find_state(variable, node) is not None or not self._mentions_variable(node):
            return True
        is_word = node.kind == "name" and not self.find_variable(node)
        return is_word and not is_open(variable) and not quantities.is_numeric(variable)

    def _is_own_event(self, variable: Variable, node: Node) -> bool:
        """The books' `A = a`, `B = +b` and `B = -b` say whether the variable is true."""
        if variable.truth is None or self._find_state(variable, node) is not None:
            return False
        name = node.parts[0] if node.kind in ("+", "-") else node
        return name.text.islower() and self.any_variable(name) == variable

    def _sequence(self, node: Node) -> Event:
        events = []
        for single in time_by_time(node):
            variable = self.variable(single.parts[0])
            if variable.is_continuous:
                self.term(single)  # for its error
            events.append(Is.state(variable, self.state(variable, single.parts[1])))
        return And(events)


def time_by_time(node: Node) -> list[Node]:
    """`X[0..] = [a, ?, b]` as `X[0]=a` and `X[2]=b`. Any other comparison is just itself."""
    if not is_sequence(node):
        return [node]
    head, states = node.parts
    if states.kind not in ("list", "name"):
        raise states.error("expected a list of states", "such as [sun, sun, rain]")
    singles = []
    for time, item in zip(sequence_times(head, len(items(states))), items(states)):
        name = Node("name", f"{head.parts[0].text}[{time}]", head.span)
        if item.kind != "?":
            singles.append(Node("=", f"{name.text}={item.text}", item.span, (name, item)))
    if not singles:
        raise states.error("the sequence names no state")
    return singles


def sequence_times(head: Node, count: int) -> range:
    """The times of so many states given for `X[first..]` or `X[first..last]`."""
    first, *last = (whole(bound, "a time") for bound in head.parts[1].parts)
    times = range(first, first + count)
    if last and last[0] != times.stop - 1:
        raise head.error(f"{count:,} states from time {first} end at time {times.stop - 1}")
    return times


def _carried_on(alternatives: Sequence[Node]) -> Iterator[Node]:
    """In `Red=6 or 5`, the 5 is Red's too."""
    comparison = None
    for node in alternatives:
        if not comparison or not is_constant(node):
            comparison = node if node.kind in ("=", "!=") else None
            yield node
            continue
        subject, first = comparison.parts
        if comparison.kind == "!=":
            raise node.error(
                f"{subject.text} could be said to be {node.text}, or not to be",
                f"write {subject.text} not in {{{first.text}, {node.text}}}, or {subject.text}={node.text}",
            )
        yield Node("=", f"{subject.text}={node.text}", node.span, (subject, node))
