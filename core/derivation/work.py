"""What an exact method has to find, and the factors that it finds it from."""

from collections.abc import Sequence
from functools import cached_property

from probtui.core.base.expression import Expression, Meaning, Term, over
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.derivation.board import Board, axes_of, have_holes, names_of
from probtui.core.inference.problem import Problem
from probtui.core.models.joint import JointPart, whole_joints
from probtui.core.models.model import Factorised
from probtui.core.probability.cpd import CPD, Fixed
from probtui.core.probability.draws import refuse_wide
from probtui.core.probability.events import Event, Observed, as_events
from probtui.core.probability.indicator import indicator
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable, world_count, worlds

# The factors that a derivation shows are worked out in Fractions, which are far slower than the engine's integers.
MOST_EXACT_PRODUCTS = 200_000
_MOST_EXACT_SECONDS = 0.05  # by the engine's estimate for itself


class Work:
    """What each method has to find: P(targets, observed), for every state of the targets. With potentials it is P̃.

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
        compound: Sequence[Event] = (),
    ) -> None:
        """`keeping` are variables that the user wants to see summed out, though they could be dropped.

        Each `compound` event of the evidence becomes one more factor.
        """
        self.board = board
        self.targets = tuple(targets)
        ancestral = _with_whole_joints(board.model, (*targets, *observed, *keeping))
        refuse_wide(ancestral, "this working")
        self.is_normalised = conditional and (bool(observed) or not board.has_arrows)
        self.fixed = _truncated(ancestral, targets, observed)
        self.observed = observed = {**observed, **self.fixed}
        self.evidence = (*as_events(observed), *compound)

        set_names = names_of(self.fixed)
        self.tables = [part for table in ancestral if table.name not in set_names for part in table.shown_parts()]
        self.tables += map(indicator, compound)
        relevant = {variable.name for table in ancestral for variable in table.own_variables}
        self.barren = [table.name for table in board.network if table.name not in relevant]

        self.cancelled: list[Potential] = []
        if conditional and self.has_holes:  # the books keep constant factors, so they go only if rows are missing
            linked = Problem(self.tables, self.evidence).connected(targets).union(names_of(targets))
            self.cancelled = [table for table in self.tables if table.name not in linked]
            self.tables = [table for table in self.tables if table.name in linked]

        self.variables = list(dict.fromkeys(variable for table in self.tables for variable in table.own_variables))
        if not board.has_arrows:
            self.variables = list(board.model.variables)  # all take part, so they keep the order of declaration
        not_hidden = {*observed, *targets}
        self.hidden = [variable for variable in self.variables if variable not in not_hidden]

    @property
    def has_holes(self) -> bool:
        return have_holes(self.tables)

    @property
    def alpha(self) -> Expression | None:
        """The normalising constant, where there is evidence to call for one; with potentials, 1/Z."""
        if not self.is_normalised:
            return None
        if not self.board.has_arrows:
            return over(1, self.board.z(self.evidence))
        return Term("α", value=Meaning((), lambda _: quotient(1, total(self.weights))))

    @property
    def term_count(self) -> int:
        """How many products enumeration writes out."""
        return world_count((*self.targets, *self.hidden))

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.tables, as_events(self.observed), self.targets)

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
        if not asked and not self.board.has_arrows and not self.evidence:
            return self.board.z(())
        term = self.board.weight((*asked, *self.evidence))
        if not self.cancelled:
            return term
        meaning = self.meaning(self.weights)
        value = meaning.at(tuple(world[target] for target in self.targets)) if world else meaning
        return term._replace(name="f", value=value)

    def free_letter(self, letters: str) -> str:
        """For numbering new factors: the first of these letters by which no potential is numbered."""
        taken = {table.name.rstrip("0123456789") for table in self.tables if not isinstance(table, CPD)}
        return next((letter for letter in letters if letter not in taken), f"{letters[0]}′")

    def meaning(self, weights: Sequence[Number]) -> Meaning:
        """That of a symbol with these weights, one for each state of the targets."""
        return Meaning(axes_of(self.targets), dict(zip(worlds(self.targets), weights)).get)


def _with_whole_joints(network: Factorised, variables: Sequence[Variable]) -> Sequence[Potential]:
    """The tables that the variables rest on. No variable of a joint table drops out: its cells are added up."""
    tables = network.factors(variables)
    if not any(isinstance(table, JointPart) for table in tables):
        return tables
    joints = [joint for joint, parts in whole_joints(network.factors(network.variables)).items() if parts[0] in tables]
    return network.factors([*variables, *(variable for joint in joints for variable in joint.variables)])


def _truncated(tables: Sequence[Potential], targets: Sequence[Variable], observed: Observed) -> dict[Variable, int]:
    """The variables whose tables leave the product: one that is set is as good as observed, and has no factor."""
    fixed = {}
    for table in tables:
        if not isinstance(table, Fixed) or table.variable in targets:
            continue
        if observed.get(table.variable, table.fixed_state) == table.fixed_state:
            fixed[table.variable] = table.fixed_state
    return fixed if len(fixed) < len(tables) else {}  # a product needs at least one factor to be written
