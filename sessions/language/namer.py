"""Finding the variable or the state that a typed name means."""

from collections.abc import Callable, Iterable, Mapping

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, is_formula, is_numeral, is_rational
from probtui.core.base.words import listed, spelled
from probtui.core.probability.conditional import Term
from probtui.core.probability.events import Is
from probtui.core.probability.names import Names, matching, state_of
from probtui.core.probability.spans import Span, is_open, refuse_hidden
from probtui.core.probability.variable import Variable
from probtui.sessions.language import quantities
from probtui.sessions.language.constants import constant, is_constant
from probtui.sessions.language.spellings import with_index
from probtui.sessions.language.syntax import Node

_TRUTH_WORDS = {"true": True, "t": True, "yes": True, "1": True, "false": False, "f": False, "no": False, "0": False}
_NAMED_CHOICES = 5  # of an ambiguous state


class Namer:
    """The first of the resolver's three layers: names. `QuantityResolver` adds arithmetic, and `Resolver` events."""

    def __init__(
        self,
        names: Names,
        parameters: Mapping[str, Number] = {},
        *,
        looks_ahead: bool = False,
        has_support: Callable[[Variable], bool] = lambda variable: False,
    ) -> None:
        """`looks_ahead` is for a line that writes a transition from [t] to [t+1], and not from [t-1] to [t].

        `has_support` says whether a variable's states are just the whole numbers that its distribution allows.
        """
        self.names = names
        self.parameters = parameters  # each one's symbol, or its value if it has one
        self.values: Mapping[str, Number] = {name: value for name, value in parameters.items() if not is_formula(value)}
        self.outside_support: dict[Node, str] = {}  # the numbers on the line that cannot occur, with the reasons
        self._has_support = has_support
        self._times = {"[t+1]": "[t]", "[t]": "[t-1]"} if looks_ahead else {}

    def is_parameter(self, node: Node) -> bool:
        """A parameter outranks a variable that matches only in another case."""
        return node.kind == "name" and node.text in self.parameters and not self.names.has_variable(node.text)

    def refuse_unnamed_value(self, node: Node) -> None:
        """In the books' `X <= x` the small letter is a value. To read it as X again would compare X with itself."""
        typed = {part.text: part for part in node.descendants() if part.kind == "name"}
        for text, part in typed.items():
            name = text.capitalize()
            if name == text or name not in typed or text in self.parameters or self.names.find_states(text):
                continue
            variable = self.find_variable(part)
            if variable and variable.name == name and variable.truth is None:
                hint = f"put one in its place; P({name}) alone covers them all"
                if variable.is_continuous or is_open(variable) or quantities.is_numeric(variable):
                    hint = f"put a number in its place, or `let {text} = 1`; P({name}) alone covers them all"
                raise part.error(f"{text} stands for a value of {name}, and has none", hint)

    def _spelling(self, node: Node) -> str:
        """The name as the model would have it."""
        if node.kind == "index":
            index = f"[{','.join(part.text.replace(' ', '') for part in node.parts[1:])}]"
            return node.parts[0].text + self._times.get(index, index)
        indexed = with_index(node.text) if node.kind == "name" else None
        if not indexed or self.names.find_variables(node.text) or self.names.find_states(node.text):
            return node.text
        name, bracket, index = indexed.rpartition("[")
        indexed = name + self._times.get(bracket + index, bracket + index)
        return indexed if self.names.find_variables(indexed) else node.text

    def find_variable(self, node: Node) -> Variable | None:
        return self.variable(node) if self.names.find_variables(self._spelling(node)) else None

    def variable(self, node: Node) -> Variable:
        with node.blamed():
            self._refuse_without_model_or_time(node)
            meant = self._by_initial(node)
            if meant and not self.names.find_variables(node.text):
                hint = f"write {meant.name}: an initial will do only in an event"
                raise node.error(f"no variable is called {node.text}", hint)
            return self.names.variable(self._spelling(node))

    def variables(self, nodes: Iterable[Node]) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(map(self.variable, nodes)))

    def any_variable(self, node: Node) -> Variable | None:
        """As `find_variable`, but also by its initial."""
        return self.find_variable(node) or self._by_initial(node)

    def _refuse_without_model_or_time(self, node: Node) -> None:
        """These two causes of an unknown name have messages of their own."""
        if not self.names:
            raise _no_model(node)
        if self.names.find_variables(self._spelling(node)):
            return
        indexed = node.parts[0].text if node.kind == "index" else with_index(node.text) or node.text
        timeless, _, _ = indexed.partition("[")
        with node.blamed():
            self.names.refuse_timeless(timeless, node.text)

    def _by_initial(self, node: Node) -> Variable | None:
        """The textbooks write B and b for Burglary. That goes for a true/false variable that alone has that initial."""
        if node.kind != "name" or len(node.text) > 1 or self.names.find_states(node.text):
            return None
        found = [variable for variable in self.names if variable.name[0].lower() == node.text.lower()]
        return found[0] if len(found) == 1 and found[0].is_boolean and found[0].name.isalpha() else None

    def _find_state(self, variable: Variable, node: Node) -> int | None:
        """By its name, by a word for true or false, or by its value as a number."""
        if not is_open(variable) and matching(node.text, variable.states):
            with node.blamed():
                return state_of(variable, node.text)
        truth = _TRUTH_WORDS.get(node.text.lower())
        if truth is not None and variable.truth is not None:
            return variable.truth if truth else 1 - variable.truth
        if is_constant(node, self.values):
            values, value = quantities.state_values(variable.states), constant(node, self.values)
            if values.count(value) == 1:
                return values.index(value)
            if is_open(variable) and is_rational(value):
                refuse_hidden(variable, value)
        return None

    def is_outside_support(self, variable: Variable, node: Node) -> bool:
        """Whether it is a whole number that the variable's distribution never gives. The reason is kept for a note."""
        if not is_constant(node, self.values) or self._find_state(variable, node) is not None:
            return False
        value = constant(node, self.values)
        if not is_rational(value) or value.denominator != 1 or not self._has_support(variable):
            return False
        support = f"starts at {_least(variable)}"
        if not is_open(variable):
            support = f"lies within {variable.states[0]}..{variable.states[-1]}"
        self.outside_support[node] = f"{variable.name} cannot be {node.text}: its support {support}"
        return True

    def state(self, variable: Variable, node: Node) -> int:
        if variable.is_continuous:
            raise node.error(f"{variable.name} is continuous, and has no states")
        found = self._find_state(variable, node)
        if found is None and is_open(variable):
            least = _least(variable)
            hint = None if least is None else f"its least value is {least}"
            raise node.error(f"{variable.name} cannot be {node.text}", hint)
        with node.blamed():
            return state_of(variable, node.text) if found is None else found

    def state_named(self, variable: Variable, text: str) -> int:
        """For a word that comes from a file."""
        try:
            return self.state(variable, Node("number" if is_numeral(text) else "name", text, (0, 0)))
        except ProbError as error:
            error.span = None
            raise

    def _named(self, node: Node) -> Term | None:
        """A variable, or a state that only one variable has. A name spelled exactly outranks one in another case."""
        text = self._spelling(node)
        variable, states = self.any_variable(node), self.names.find_states(text)
        if variable and (variable.name == text or not self.names.has_state(text)):
            if variable.truth is not None and _says_true(variable, text) and node.kind != "string":
                return Is.state(variable, variable.truth)
            return variable
        if variable and _says_true(variable, text) and states[0][0] != variable:
            other = Is.state(*states[0])
            raise node.error(f"{text} could be {variable.name} or {other}", "name the variable and its state")
        if len(states) > 1:
            choices = listed((str(Is.state(*pair)) for pair in states), "or", _NAMED_CHOICES)
            raise node.error(f"{text} is ambiguous: it could be {choices}", "name the variable too")
        return Is.state(*states[0]) if states else None


def _says_true(variable: Variable, typed: str) -> bool:
    """The books write burglary for Burglary=true."""
    return typed.islower() and variable.truth is not None and (variable.is_boolean or variable.name != typed)


def _least(variable: Variable) -> Number | str | None:
    first = variable.states[0]
    return first.low if isinstance(first, Span) else first


def _no_model(node: Node) -> ProbError:
    hint = (
        f"declare it with `var {spelled(node.text[:1].upper() + node.text[1:])}`, "
        "or start from an example: `load train`"
    )
    return node.error(f"no variable is called {node.text}, since there is no model yet", hint)
