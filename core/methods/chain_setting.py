"""The chain that a question is about: what it is given, what it leaves out, and the notes that say so."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, board_text, is_approximate, is_formula
from probtui.core.base.words import listed, spelled
from probtui.core.derivation.chains.state_classes import beside_the_graph
from probtui.core.document.answers import Working
from probtui.core.document.hints import hinted
from probtui.core.document.step import Step
from probtui.core.inference.grounding import ground
from probtui.core.inference.markov_chain import Chain, chain_of, static_parents, step_tables
from probtui.core.inference.queries import answer
from probtui.core.models.temporal import TemporalModel, at
from probtui.core.probability.events import Event, Is, separate
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.potential import Potential
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Condition, Standing
from probtui.core.probability.variable import Variable

_NAMED_FORMULAS = 8  # in the note on what is assumed


class Setting:
    """Only a variable with no time index can be given. Evidence at some time would make each step differ."""

    def __init__(
        self, model: TemporalModel, asked: Collection[str], typed: Sequence[Condition], standing: Standing, mode: Mode
    ) -> None:
        self.model, self.asked, self.mode = model, asked, mode
        if not any(name in model.steps for name in asked):
            raise ProbError(f"{listed(asked)} does not change over time", f"ask about {listed(model.steps, 'or')}")
        for table in step_tables(model, asked):
            if table.variable.is_continuous:
                name = model.timeless_name(at(table.variable, model.start))
                raise ProbError(
                    f"that needs a chain of discrete states, and {name} is continuous",
                    f"`predict {name}[1000]` shows whether its mean and variance settle, and where",
                )
        parents = [variable for variable in static_parents(model, asked) if variable.name not in asked]
        self._conditions: dict[Variable, Condition] = {}
        given: dict[Variable, int] = {}
        for condition in (*typed, *(each for parent in parents for each in standing.about(parent))):
            variable, state = _fixed_by(condition)
            if variable and variable in parents and given.setdefault(variable, state) == state:
                self._conditions.setdefault(variable, condition)
                standing = standing.without(condition) if condition in standing.about(variable) else standing
            elif condition in typed:
                raise _not_given(condition, parents)
        self._left_out = standing.summary()
        self.chain = chain_of(model, asked, given, mode)
        self.tables = step_tables(model, asked)

    def titled(self, question: str) -> str:
        return f"{question} | {', '.join(map(str, self._conditions.values()))}" if self._conditions else question

    def working(self, steps: Callable[[], list[Step]]) -> Working:
        chain = self.chain
        opening = [Step("States", [what_a_state_is(chain)])] if len(chain.variables) > 1 else []
        return Working(lambda: beside_the_graph(chain, [*opening, *steps()]))

    def notes(self, values: Iterable[Number]) -> list[str]:
        """On an answer with these values."""
        notes: list[str] = []
        for variable in self.chain.variables:
            if variable.name not in self.model.steps and variable.name not in self.asked:
                fact = f"{variable.name} never changes and is not given, so it is part of the state"
                notes.append(hinted(fact, f"end the line with `| {Is.state(variable, 0)}` to give it"))
        if self._left_out:
            notes.append(f"This follows from the transitions alone, without {listed(self._left_out)}.")
        return [*notes, *arithmetic_notes(self.tables, values, self.mode)]

    def initial(self) -> dict[int, Number] | None:
        """The chance of each state that the chain can start in. None, unless the first tables are all there."""
        model = self.model
        steps = {name: at(table.variable, model.start) for name, table in model.steps.items()}
        targets = tuple(steps.get(variable.name, variable) for variable in self.chain.variables)
        events = tuple(each for each in self._conditions.values() if isinstance(each, Event))
        settings = tuple(each for each in self._conditions.values() if isinstance(each, Intervention))
        with suppress(ProbError):
            grounded = ground(model, Query(targets, events, settings), self.mode)
            rows = answer(grounded.model, grounded.conditional, self.mode)
            return {state: row.value for state, row in enumerate(rows) if row.value != 0}
        return None


def what_a_state_is(chain: Chain) -> str:
    return f"A state of the chain is ({', '.join(variable.name for variable in chain.variables)})."


def arithmetic_notes(tables: Iterable[Potential], values: Iterable[Number], mode: Mode) -> list[str]:
    notes = []
    cells = (cell for table in tables if table.cells.symbolic for cell in table.cells.weights.flat)
    if formulas := list(dict.fromkeys(filter(is_formula, cells))):
        named = listed(map(board_text, formulas), most=_NAMED_FORMULAS)
        notes.append(f"This assumes that {named} {'is' if len(formulas) == 1 else 'are'} above 0.")
    if mode != "float" and any(map(is_approximate, values)):
        notes.append("This is in floating point, as exact fractions would be too long.")
    return notes


def _fixed_by(condition: Condition) -> tuple[Variable | None, int]:
    """The variable to which it gives one state, if there is one, and that state."""
    if isinstance(condition, Intervention) and condition.state is not None:
        return condition.variable, condition.state
    observed = separate([condition])[0] if isinstance(condition, Event) else {}
    return next(iter(observed.items()), (None, 0))


def _not_given(condition: Condition, parents: Sequence[Variable]) -> ProbError:
    if parents:
        hint = f"only {listed(spelled(parent.name) for parent in parents)} can be given, and one state of each"
    else:
        hint = "only a parent with no time index can be given; `from` names the start of `reach` and `time to`"
    return ProbError(f"a chain's transitions cannot be given {condition}", hint)
