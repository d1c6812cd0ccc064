"""What every derivation needs at hand: the network, short names for events, and probabilities from the engine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from probtui.core.base.expression import Axis, Meaning, Term
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, is_numeral
from probtui.core.document import pictures
from probtui.core.document.figures import Drawing
from probtui.core.inference.queries import answer, joint, probability
from probtui.core.models import joint as joint_tables
from probtui.core.models.bayes_net import BayesNet, drawn_network
from probtui.core.models.model import Factorised
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import And, Event, Is, Not, Observed, Or, as_events, as_membership
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable, labels, world_count, worlds

_VAGUE_STATES = frozenset({"true", "false", "yes", "no"})
_MOST_FAMILIAR_VARIABLES = 12  # among more, a reader no longer remembers which variable a state belongs to
_MOST_EVENTS_IN_Z = 4  # Z is written on every line, so more would bury the rest
_MOST_CELLS_AT_ONCE = 512  # of a table that a recheck asks the engine for; of a larger one it asks for single cells


class Dummy(NamedTuple):
    """The letter that runs over a variable's states in a sum, as m does in Σₘ P(m | Rain)."""

    letter: str
    variable: Variable


Argument = Variable | Dummy | Event  # of a P(…)


def names_of(variables: Iterable[Variable | Potential]) -> list[str]:
    return [variable.name for variable in variables]


def assignments(variables: Sequence[Variable]) -> Iterator[dict[Variable, int]]:
    """Every way to give the variables states, the last varying fastest."""
    for states in worlds(variables):
        yield dict(zip(variables, states))


def index_in(table: Potential, world: Observed) -> Index:
    """The cell of the table that agrees with the world."""
    return tuple(world[variable] for variable in table.family)


class Board:
    """A network, and the way in which its probabilities are written."""

    def __init__(self, model: Factorised, mode: Mode) -> None:
        self.model = model
        self.network = drawn_network(model)  # of a Markov network, only the graph
        self.has_arrows = isinstance(model, BayesNet)  # otherwise its product still has to be divided by Z
        self.mode = mode
        self.most_cells_at_once = _MOST_CELLS_AT_ONCE
        self._answers: dict[Conditional, dict[tuple[str, ...], Number]] = {}

    @cached_property
    def lacks_rows(self) -> bool:
        """Then P(a | e) may be known though P(e) is not."""
        return self.has_arrows and have_holes(list(self.network))

    def probability(self, events: Sequence[Event], given: Sequence[Event] = ()) -> Number:
        return probability(self.model, events, self.mode, given)

    def state(self, variable: Variable, state: int) -> str:
        """`delayed`, `¬burglary` or `Maintenance=yes`: the shortest name that leaves no doubt."""
        proposition = variable.name.lower()
        if variable.is_boolean and len(self.model.names.find_variables(proposition)) == 1:
            return proposition if state == variable.truth else f"¬{proposition}"
        label = variable.states[state]
        return label if self._stands_alone(label) else f"{variable.name}={label}"

    def _stands_alone(self, label: str) -> bool:
        """Whether a state is clear without its variable's name."""
        if label.lower() in _VAGUE_STATES or is_numeral(label) or len(self.network) > _MOST_FAMILIAR_VARIABLES:
            return False
        names = self.model.names
        return len(names.find_states(label)) == 1 and not names.find_variables(label)

    def states(self, world: Observed) -> str:
        """`heavy, delayed`."""
        return ", ".join(self.state(variable, state) for variable, state in world.items())

    def dummies(self, variables: Sequence[Variable]) -> dict[Variable, Dummy]:
        """A letter for each variable to be summed: its initial or, where that would be unclear, its whole name."""
        initials = [variable.name[0].lower() for variable in variables]
        dummies = {}
        for variable, initial in zip(variables, initials):
            names = self.model.names
            means_another = any(other is not variable for other in names.find_variables(initial))
            is_clear = initial.isalpha() and initials.count(initial) == 1 and not names.find_states(initial)
            dummies[variable] = Dummy(initial if is_clear and not means_another else variable.name, variable)
        return dummies

    def name(self, term: Argument) -> str:
        """A variable or an event, in the notation of logic."""
        if isinstance(term, Dummy):
            return term.letter
        if isinstance(term, Variable):
            return term.name
        if isinstance(term, (And, Or)):
            connective = " ∧ " if isinstance(term, And) else " ∨ "
            return connective.join(self._operand_name(part) for part in term.parts)
        if isinstance(term, Not):
            return self._negation_name(term)
        if isinstance(term, Is) and len(term.states) == 1 and not term.text:
            return self.state(term.variable, term.states[0])
        return str(term)

    def conjunction_name(self, events: Iterable[Event]) -> str:
        return ", ".join(map(self.name, events))

    def _operand_name(self, event: Event) -> str:
        name = self.name(event)
        return f"({name})" if isinstance(event, (And, Or)) else name

    def _negation_name(self, event: Not) -> str:
        if event.variables[0].is_boolean:
            opposite = as_membership(event)
            if opposite and len(opposite.states) == 1:
                return self.name(opposite)
        inner = self.name(event.part)
        return f"¬{inner}" if inner.isalnum() else f"¬({inner})"

    def p(self, left: Iterable[Argument], right: Iterable[Argument] = ()) -> Term:
        """P(left | right), as a symbol that means the engine's answer. Under do() it is P(left | right, do(…))."""
        done = dict.fromkeys(as_events(self.network.fixed))
        left, right = list(left), list(right)
        asked = [term for term in left if term not in done] or left
        given = [self.name(term) for term in right if term not in done]
        meaning = Meaning(axes_of([*left, *right]), partial(self._engine_value, left, right))
        return Term("P", tuple(map(self.name, asked)), (*given, *(f"do({self.name(e)})" for e in done)), meaning)

    def weight(self, terms: Iterable[Argument]) -> Term:
        """The product of the factors, summed over all else: P(…), or on a Markov network the unnormalised P̃(…)."""
        terms = list(terms)
        if self.has_arrows:
            return self.p(terms)
        events = [term for term in map(_variable_or_event, terms) if not isinstance(term, Variable)]

        def value(states: tuple[int, ...]) -> Number:
            world = as_events(dict(zip(_ranging(terms), states)))
            found: Number = joint(self.model, (), (*world, *events), self.mode).item()
            return found

        return Term("P̃", tuple(map(self.name, terms)), value=Meaning(axes_of(terms), value))

    def z(self, evidence: Sequence[Event]) -> Term:
        """The partition function, of the worlds that agree with the evidence."""
        term = self.weight(evidence)._replace(name="Z")
        return term if len(evidence) <= _MOST_EVENTS_IN_Z else term._replace(arguments=("evidence",))

    def _engine_value(self, left: list[Argument], right: list[Argument], states: tuple[int, ...]) -> Number | None:
        query = Conditional(tuple(map(_variable_or_event, left)), tuple(map(_variable_or_event, right)))
        world = dict(zip(_ranging([*left, *right]), states))
        if world_count(world) > self.most_cells_at_once:
            events = as_events({variable: world[variable] for variable in query.targets})
            context = as_events({variable: world[variable] for variable in query.contexts})
            return self.probability((*events, *query.events), (*context, *query.evidence))
        if query not in self._answers:
            self._answers[query] = {row.key: row.value for row in answer(self.model, query, self.mode)}
        keyed = (*query.targets, *query.contexts)
        return self._answers[query].get(labels(keyed, tuple(world[variable] for variable in keyed)))

    def entry(self, table: Potential, world: Observed, dummies: Mapping[Variable, Dummy] | None = None) -> Term:
        """The table as a factor of a product, with the states that are known filled in. It means its own cells."""
        dummies = dummies or {}
        ranging = [dummies.get(variable, variable) for variable in table.family if variable not in world]
        arguments = tuple(
            self.state(variable, world[variable]) if variable in world else self.name(dummies.get(variable, variable))
            for variable in table.family
        )

        def cell(states: tuple[int, ...]) -> Number | None:
            known = {**world, **dict(zip(_ranging(ranging), states))}
            return table.cell(index_in(table, known))

        meaning = Meaning(axes_of(ranging), cell)
        if isinstance(table, CPD):
            return Term("P", arguments[-1:], arguments[:-1], meaning)
        return Term(table.symbol or table.name, arguments, value=meaning)

    def marked(self, drawing: Drawing | None) -> Drawing | None:
        """A drawing of the network, with do(…) on each variable that an intervention has set."""
        return pictures.with_interventions(drawing, self.network.fixed) if drawing else None


def _variable_or_event(argument: Argument) -> Variable | Event:
    return argument.variable if isinstance(argument, Dummy) else argument


def _ranging(arguments: Iterable[Argument]) -> list[Variable]:
    """The variables that have no state yet."""
    return [term for term in map(_variable_or_event, arguments) if isinstance(term, Variable)]


def axes_of(arguments: Iterable[Argument]) -> tuple[Axis, ...]:
    axes = []
    for argument in arguments:
        if isinstance(argument, Dummy):
            axes.append((argument.letter, argument.variable.size))
        elif isinstance(argument, Variable):
            axes.append((argument.name, argument.size))
    return tuple(axes)


def have_holes(tables: Sequence[Potential]) -> bool:
    """A complete joint table has none, though its chain rule has no row for what cannot happen."""
    in_joints = {part for parts in joint_tables.whole_joints(tables).values() for part in parts}
    return any(table.cells.holes is not None for table in tables if table not in in_joints)
