"""Finding variables and states by name, without regard to case where that is unambiguous."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.lazy import unicodedata
from probtui.core.base.persistent import extended
from probtui.core.base.words import listed, spelled
from probtui.core.probability.spans import is_open
from probtui.core.probability.urn import Hand, Tally
from probtui.core.probability.variable import UTILITY, Variable

_OWNERS_KEPT = 8  # thousands of variables may have the state `true`; a few are enough to show that it is ambiguous


def folded(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFKC", name).casefold()


def matching(name: str, candidates: Sequence[str]) -> list[int]:
    """The position of the exact spelling, or else of each that differs only in case."""
    if name in candidates:
        return [candidates.index(name)]
    key = folded(name)
    return [position for position, candidate in enumerate(candidates) if folded(candidate) == key]


def choose(name: str, candidates: Sequence[str], kind: str) -> int:
    """The position of `name`, or an error that says what there is to choose from."""
    found = matching(name, candidates)
    if len(found) > 1:
        raise ProbError(f"{name} could be {listed((candidates[at] for at in found), 'or')}", "type its exact spelling")
    if not found:
        choices = f"choose from {listed(map(spelled, candidates), 'or')}" if candidates else None
        raise ProbError(f"no {kind} is called {name}", did_you_mean(name, candidates) or choices)
    return found[0]


def state_of(variable: Variable, name: str) -> int:
    return choose(name, variable.states, f"state of {variable.name}")


class Names:
    """An index from folded names to the variables, and to the variables that have such a state."""

    has_open = False  # whether some variable has no last state
    has_continuous = False

    def __init__(self, variables: Iterable[Variable], base: "Names | None" = None) -> None:
        """With a base, the index of its variables and these."""
        self._variables: Mapping[str, tuple[Variable, ...]] = base._variables if base else {}
        self.owners: Mapping[str, tuple[Variable, ...]] = base.owners if base else {}
        self.hands: Sequence[Hand] = base.hands if base else ()  # the draws that count(…) may mean
        by_name: dict[str, tuple[Variable, ...]] = {}
        by_state: dict[str, tuple[Variable, ...]] = {}
        self.has_open = base is not None and base.has_open
        self.has_continuous = base is not None and base.has_continuous
        for variable in variables:
            key = folded(variable.name)
            by_name[key] = (*by_name.get(key, self._variables.get(key, ())), variable)
            if variable.is_continuous:
                self.has_continuous = True
                continue
            if is_open(variable):  # its states change from line to line, so they cannot stand for it
                self.has_open = True
                continue
            if variable.states == UTILITY:
                continue
            for key in dict.fromkeys(map(folded, variable.states)):
                owners = by_state.get(key, self.owners.get(key, ()))
                if len(owners) < _OWNERS_KEPT:
                    by_state[key] = (*owners, variable)
        self._variables = extended(self._variables, by_name)
        self.owners = extended(self.owners, by_state)

    def __bool__(self) -> bool:
        return bool(self._variables)

    def __iter__(self) -> Iterator[Variable]:
        return chain.from_iterable(self._variables.values())

    def find_variables(self, name: str) -> Sequence[Variable]:
        """The variable spelled exactly so, or else those that differ only in case."""
        found = self._variables.get(folded(name), ())
        return [variable for variable in found if variable.name == name] or found

    def find_states(self, name: str) -> list[tuple[Variable, int]]:
        owners = self.owners.get(folded(name), ())
        found = [(owner, state) for owner in owners for state in matching(name, owner.states)]
        return [(owner, state) for owner, state in found if owner.states[state] == name] or found

    def has_variable(self, name: str) -> bool:
        """Whether one is spelled exactly so."""
        return any(variable.name == name for variable in self.find_variables(name))

    def has_state(self, name: str) -> bool:
        """Whether one is spelled exactly so."""
        return any(owner.states[state] == name for owner, state in self.find_states(name))

    def variable(self, name: str) -> Variable:
        found = self.find_variables(name)
        if not found:
            raise ProbError(f"no variable is called {name}", did_you_mean(name, (known.name for known in self)))
        if len(found) > 1:
            raise ProbError(f"{name} could be {listed((v.name for v in found), 'or')}", "type its exact spelling")
        return found[0]

    def refuse_timeless(self, name: str, typed: str) -> None:
        """Raise an error that says how to give a time, if `name` is a variable that needs one."""

    def includes(self, variable: Variable) -> bool:
        """Whether the model has this variable, with these very states."""
        if isinstance(variable, Tally):
            return any(variable.fits(hand) for hand in self.hands)
        return variable in self.find_variables(variable.name)
