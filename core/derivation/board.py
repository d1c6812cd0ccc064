"""What every derivation needs at hand: the network, short names for events, and probabilities from the engine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from probtui.core.base.expression import Axis, Meaning, Term
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, is_numeral, quotient, total
from probtui.core.document.figures import Drawing
from probtui.core.document.pictures import with_interventions
from probtui.core.inference.problem import Problem
from probtui.core.inference.queries import answer, probability
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.joint import JointPart, whole_joints
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD, Fixed
from probtui.core.probability.draws import refuse_wide
from probtui.core.probability.events import And, Event, Is, Not, Observed, Or, as_events, as_membership
from probtui.core.probability.variable import Variable, labels, world_count, worlds

# The factors that a derivation shows are worked out in Fractions, which are far slower than the engine's integers.
MOST_EXACT_PRODUCTS = 200_000
_MOST_EXACT_SECONDS = 0.05  # by the engine's estimate for itself

_VAGUE_STATES = frozenset({"true", "false", "yes", "no"})
_MOST_FAMILIAR_VARIABLES = 12  # among more, a reader no longer remembers which variable a state belongs to
_MOST_CELLS_AT_ONCE = 512  # of a table that a recheck asks the engine for; of a larger one it asks for single cells


class Dummy(NamedTuple):
    """The letter that runs over a variable's states in a sum, as m does in Σₘ P(m | Rain)."""

    letter: str
    variable: Variable


Argument = Variable | Dummy | Event  # of a P(…)


def names_of(variables: Iterable[Variable | CPD]) -> list[str]:
    return [variable.name for variable in variables]


def assignments(variables: Sequence[Variable]) -> Iterator[dict[Variable, int]]:
    """Every way to give the variables states, the last varying fastest."""
    for states in worlds(variables):
        yield dict(zip(variables, states))


def index_in(table: CPD, world: Observed) -> Index:
    """The cell of the table that agrees with the world."""
    return tuple(world[variable] for variable in table.family)


class Board:
    """A network, and the way in which its probabilities are written."""

    def __init__(self, network: BayesNet, mode: Mode) -> None:
        self.network = network
        self.mode = mode
        self.most_cells_at_once = _MOST_CELLS_AT_ONCE
        self._answers: dict[Conditional, dict[tuple[str, ...], Number]] = {}

    @cached_property
    def lacks_rows(self) -> bool:
        """Then P(a | e) may be known though P(e) is not."""
        return _have_holes(list(self.network))

    def probability(self, events: Sequence[Event], given: Sequence[Event] = ()) -> Number:
        return probability(self.network, events, self.mode, given)

    def state(self, variable: Variable, state: int) -> str:
        """`delayed`, `¬burglary` or `Maintenance=yes`: the shortest name that leaves no doubt."""
        proposition = variable.name.lower()
        if variable.is_boolean and len(self.network.names.find_variables(proposition)) == 1:
            return proposition if state == variable.truth else f"¬{proposition}"
        label = variable.states[state]
        return label if self._stands_alone(label) else f"{variable.name}={label}"

    def _stands_alone(self, label: str) -> bool:
        """Whether a state is clear without its variable's name."""
        if label.lower() in _VAGUE_STATES or is_numeral(label) or len(self.network) > _MOST_FAMILIAR_VARIABLES:
            return False
        names = self.network.names
        return len(names.find_states(label)) == 1 and not names.find_variables(label)

    def states(self, world: Observed) -> str:
        """`heavy, delayed`."""
        return ", ".join(self.state(variable, state) for variable, state in world.items())

    def dummies(self, variables: Sequence[Variable]) -> dict[Variable, Dummy]:
        """A letter for each variable to be summed: its initial or, where that would be unclear, its whole name."""
        initials = [variable.name[0].lower() for variable in variables]
        dummies = {}
        for variable, initial in zip(variables, initials):
            names = self.network.names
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
        done = as_events(self.network.fixed)
        left, right = list(left), list(right)
        asked = [term for term in left if term not in done] or left
        given = [self.name(term) for term in right if term not in done]
        meaning = Meaning(_axes([*left, *right]), partial(self._engine_value, left, right))
        return Term("P", tuple(map(self.name, asked)), (*given, *(f"do({self.name(e)})" for e in done)), meaning)

    def _engine_value(self, left: list[Argument], right: list[Argument], states: tuple[int, ...]) -> Number | None:
        query = Conditional(tuple(map(_variable_or_event, left)), tuple(map(_variable_or_event, right)))
        world = dict(zip(_ranging([*left, *right]), states))
        if world_count(world) > self.most_cells_at_once:
            events = as_events({variable: world[variable] for variable in query.targets})
            context = as_events({variable: world[variable] for variable in query.contexts})
            return self.probability((*events, *query.events), (*context, *query.evidence))
        if query not in self._answers:
            self._answers[query] = {row.key: row.value for row in answer(self.network, query, self.mode)}
        keyed = (*query.targets, *query.contexts)
        return self._answers[query].get(labels(keyed, tuple(world[variable] for variable in keyed)))

    def entry(self, table: CPD, world: Observed, dummies: Mapping[Variable, Dummy] | None = None) -> Term:
        """The table as a factor of a product, with the states that are known filled in. It means its own cells."""
        dummies = dummies or {}
        ranging = [dummies.get(variable, variable) for variable in table.family if variable not in world]
        *parents, child = (
            self.state(variable, world[variable]) if variable in world else self.name(dummies.get(variable, variable))
            for variable in table.family
        )

        def cell(states: tuple[int, ...]) -> Number | None:
            known = {**world, **dict(zip(_ranging(ranging), states))}
            return table.cell(index_in(table, known))

        return Term("P", (child,), tuple(parents), Meaning(_axes(ranging), cell))

    def marked(self, drawing: Drawing | None) -> Drawing | None:
        """A drawing of the network, with do(…) on each variable that an intervention has set."""
        return with_interventions(drawing, self.network.fixed) if drawing else None


def _variable_or_event(argument: Argument) -> Variable | Event:
    return argument.variable if isinstance(argument, Dummy) else argument


def _ranging(arguments: Iterable[Argument]) -> list[Variable]:
    """The variables that have no state yet."""
    return [term for term in map(_variable_or_event, arguments) if isinstance(term, Variable)]


def _axes(arguments: Iterable[Argument]) -> tuple[Axis, ...]:
    axes = []
    for argument in arguments:
        if isinstance(argument, Dummy):
            axes.append((argument.letter, argument.variable.size))
        elif isinstance(argument, Variable):
            axes.append((argument.name, argument.size))
    return tuple(axes)


class Work:
    """What each method has to find: P(targets, observed), for every state of the targets.

    A variable is `barren` if it is no ancestor of anything asked or observed, so that its table sums to 1. A table is
    `cancelled` if it gives only a constant, which normalising removes. The rest are `hidden`, and must be summed out.
    """

    def __init__(
        self,
        board: Board,
        targets: Sequence[Variable],
        observed: Observed,
        conditional: bool,
        keeping: Sequence[Variable] = (),
    ) -> None:
        """`keeping` are variables that the user wants to see summed out, though they could be dropped."""
        self.board = board
        self.targets = tuple(targets)
        ancestral = _with_whole_joints(board.network, (*targets, *observed, *keeping))
        refuse_wide(ancestral, "this working")
        self.is_normalised = conditional and bool(observed)
        self.fixed = _truncated(ancestral, targets, observed)
        self.observed = observed = {**observed, **self.fixed}
        self.evidence = as_events(observed)

        self.tables = [part for table in ancestral if table.variable not in self.fixed for part in table.shown_parts()]
        relevant = set(names_of(ancestral))
        self.barren = [table.name for table in board.network if table.name not in relevant]

        self.cancelled: list[CPD] = []
        if conditional and self.has_holes:  # the books keep constant factors, so they go only if rows are missing
            linked = Problem(self.tables, self.evidence).connected(targets).union(names_of(targets))
            self.cancelled = [table for table in self.tables if table.name not in linked]
            self.tables = [table for table in self.tables if table.name in linked]

        variables = [table.variable for table in self.tables]
        self.hidden = [variable for variable in variables if variable not in observed and variable not in targets]

    @property
    def has_holes(self) -> bool:
        return _have_holes(self.tables)

    @property
    def alpha(self) -> Term | None:
        """The normalising constant, where there is evidence to call for one."""
        if not self.is_normalised:
            return None
        return Term("α", value=Meaning((), lambda _: quotient(1, total(self.weights))))

    @property
    def term_count(self) -> int:
        """How many products enumeration writes out."""
        return world_count((*self.targets, *self.hidden))

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.tables, self.evidence, self.targets)

    @cached_property
    def weights(self) -> list[Number]:
        """The engine's answer."""
        return list(self.problem.solve(self.board.mode).flat)

    @cached_property
    def shows_exactly(self) -> bool:
        """Whether the factors on the way are few and small enough to work out in fractions."""
        if any(table.cells.symbolic for table in self.tables):
            return True
        if self.problem.plan.cost > MOST_EXACT_PRODUCTS or self.board.mode == "float":
            return False
        if any(table.cells.irrational for table in self.tables):
            return self.problem.has_quick_closed_forms()
        return self.problem.exact_seconds() < _MOST_EXACT_SECONDS

    def goal(self, world: Observed | None = None) -> Term:
        """P(targets, observed), or its value's name in one world. Without the tables that cancel it is just some f."""
        asked = as_events(world) if world else self.targets
        term = self.board.p((*asked, *self.evidence))
        if not self.cancelled:
            return term
        meaning = self.meaning(self.weights)
        value = meaning.at(tuple(world[target] for target in self.targets)) if world else meaning
        return term._replace(name="f", value=value)

    def meaning(self, weights: Sequence[Number]) -> Meaning:
        """That of a symbol with these weights, one for each state of the targets."""
        return Meaning(_axes(self.targets), dict(zip(worlds(self.targets), weights)).get)


def _have_holes(tables: Sequence[CPD]) -> bool:
    """A complete joint table has none, though its chain rule has no row for what cannot happen."""
    in_joints = {part for parts in whole_joints(tables).values() for part in parts}
    return any(table.cells.holes is not None for table in tables if table not in in_joints)


def _with_whole_joints(network: BayesNet, variables: Sequence[Variable]) -> list[CPD]:
    """The tables that the variables rest on. No variable of a joint table drops out: its cells are added up."""
    tables = network.factors(variables)
    if not any(isinstance(table, JointPart) for table in tables):
        return tables
    joints = [joint for joint, parts in whole_joints(list(network)).items() if parts[0] in tables]
    return network.factors([*variables, *(variable for joint in joints for variable in joint.variables)])


def _truncated(tables: Sequence[CPD], targets: Sequence[Variable], observed: Observed) -> dict[Variable, int]:
    """The variables whose tables leave the product: one that is set is as good as observed, and has no factor."""
    fixed = {}
    for table in tables:
        if not isinstance(table, Fixed) or table.variable in targets:
            continue
        if observed.get(table.variable, table.fixed_state) == table.fixed_state:
            fixed[table.variable] = table.fixed_state
    return fixed if len(fixed) < len(tables) else {}  # a product needs at least one factor to be written
