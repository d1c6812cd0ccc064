"""The distribution that a call such as `binomial(Heads, 1/2)` means, in each world of the variables that it names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.function_table import CONSTANTS
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed, printable
from probtui.core.probability.distributions.catalogue import kind_called
from probtui.core.probability.distributions.checks import BadArgumentError
from probtui.core.probability.distributions.distribution import Argument, Discrete, Distribution, Finite
from probtui.core.probability.distributions.hypergeometric import Hypergeometric
from probtui.core.probability.distributions.uniform import Uniform
from probtui.core.probability.names import choose, matching
from probtui.core.probability.variable import Variable
from probtui.sessions.language.constants import Worked, calculate, constant
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.statistic_names import is_count
from probtui.sessions.language.syntax import Node


class Arguments:
    """Typed numbers that may depend on the states of discrete variables."""

    def __init__(self, nodes: Iterable[Node], resolver: Resolver) -> None:
        self._resolver = resolver
        in_typed_order = sorted(nodes, key=lambda argument: argument.span)
        self._mentions = dict(mention for argument in in_typed_order for mention in self._variables_in(argument))
        self._values = {mention: resolver.quantity(mention).values.tolist() for mention in self._mentions}
        self.variables = tuple(dict.fromkeys(self._mentions.values()))

    def _variables_in(self, node: Node) -> Iterator[tuple[Node, Variable]]:
        """A parameter outranks a variable, which may match in another case."""
        if node.kind == "name" and node.text in self._resolver.parameters:
            return
        term = self._resolver.term_in_one_word(node)
        if term and self._resolver.continuous_variables(term):
            return
        if term:
            raise node.error(
                f"no variable or parameter is called {node.text}", "in an argument, write * between the factors"
            )
        if node.kind in ("name", "string", "index"):
            variable = self._resolver.find_variable(node)
            if not variable and node.text not in CONSTANTS:
                known = [*self._resolver.parameters, *(variable.name for variable in self._resolver.names)]
                hint = did_you_mean(node.text, known) or f"declare it first, with `param {node.text}` or `var`"
                raise node.error(f"no variable or parameter is called {node.text}", hint)
            if variable and not variable.is_continuous:
                yield node, variable
        elif is_count(node):
            raise node.error(f"{node.text} is no variable of the model", f"name it first: Count := {node.text}")
        elif node.kind == "list" or node.is_query:
            raise node.error(f"an argument is a number, and {node.text} is not one")
        else:
            for part in node.parts[1:] if node.kind == "call" else node.parts:
                yield from self._variables_in(part)

    def number(self, world: Mapping[Variable, int], argument: Node) -> Number:
        def leaf(node: Node) -> Worked:
            if node in self._mentions:
                return Worked.of(Fraction(self._values[node][world[self._mentions[node]]]))
            return Worked.of(constant(node, self._resolver.parameters))

        return calculate(argument, leaf).value

    def located(self, error: BadArgumentError, at_fault: Node, world: Mapping[Variable, int]) -> ProbError:
        """The error, at its argument's place in the line and with the case in which it arises."""
        case = ", ".join(f"{variable.name}={variable.states[world[variable]]}" for variable in self.variables)
        return at_fault.error(f"{error.message}, where {case}" if case else error.message, error.hint)


class DistributionCall(Arguments):
    def __init__(self, node: Node, resolver: Resolver) -> None:
        self.node = node
        head = node.parts[0]
        with head.blamed():
            self.kind = kind_called(head.text)
        typed = by_name(self.kind, node)
        self._numbers = {each.name: typed[each.name] for each in self.kind.arguments if not each.choices}
        self._words = {each.name: _word(each, typed.get(each.name)) for each in self.kind.arguments if each.choices}
        super().__init__(self._numbers.values(), resolver)

    @property
    def is_endless(self) -> bool:
        """Whether its distributions have no last state."""
        return not issubclass(self.kind, Finite)

    def distribution(self, world: Mapping[Variable, int]) -> Discrete:
        numbers = {name: self.number(world, node) for name, node in self._numbers.items()}
        try:
            return self.kind.of(numbers, self._words)
        except BadArgumentError as error:
            raise self.located(error, self._numbers[error.argument.name], world) from None

    def pieces(self, parents: Sequence[Variable]) -> tuple[str | int, ...]:
        """The call as it was typed, with a parent's place for each mention of it."""
        text, (offset, _) = self.node.text, self.node.span
        pieces: list[str | int] = []
        done = 0
        for mention, variable in self._mentions.items():
            start, end = mention.span
            pieces += [printable(text[done : start - offset]), parents.index(variable)]
            done = end - offset
        return (*pieces, printable(text[done:]))


def by_name(kind: type[Distribution], call: Node) -> dict[str, Node]:
    """The typed arguments, under the names that the distribution has for them."""
    if kind is Uniform:
        return dict(zip(("low", "high"), _bounds(call)))
    numbers = [argument for argument in kind.arguments if not argument.choices]
    unnamed = [node for node in call.parts[1:] if node.kind != "keyword"]
    last = [f"{argument.name}=…" for argument in kind.alternatives[:1]]
    usage = f"write {kind.name}({', '.join([*(argument.name for argument in numbers), *last])})"
    if kind.alternatives and len(unnamed) == len(numbers) + 1:
        raise _has_two_readings(kind, unnamed)
    if len(unnamed) > len(numbers):
        raise call.error(f"{kind.name} takes {counted(len(numbers) + len(last), 'number')}, not {len(unnamed)}", usage)
    if kind is Hypergeometric and unnamed:
        raise _no_agreed_order(call, unnamed)
    found = {argument.name: node for argument, node in zip(numbers, unnamed)}
    for keyword in call.parts[1:]:
        if keyword.kind == "keyword":
            name, value = keyword.parts
            argument = _argument_called(kind, name)
            if argument.name in found:
                raise keyword.error(f"{argument.name}, {argument.meaning}, is given twice", usage)
            found[argument.name] = value
    for argument in numbers:
        if argument.name not in found:
            raise call.error(f"{kind.name} needs {argument.name}, {argument.meaning}", usage)
    _require_one_alternative(kind, call, found, usage)
    return found


def _require_one_alternative(kind: type[Distribution], call: Node, found: Mapping[str, Node], usage: str) -> None:
    chosen = [argument.name for argument in kind.alternatives if argument.name in found]
    if kind.alternatives and len(chosen) != 1:
        choices = listed((f"{argument.name}= ({argument.meaning})" for argument in kind.alternatives), "or")
        raise call.error(f"{kind.name} needs {'just one of ' if chosen else ''}{choices}", usage)


def _has_two_readings(kind: type[Distribution], unnamed: Sequence[Node]) -> ProbError:
    *others, bare = unnamed
    first, second, *_ = kind.alternatives
    start = "".join(f"{node.text}, " for node in others)
    readings = (f"{kind.name}({start}{argument.name}={bare.text})" for argument in (first, second))
    return bare.error(
        f"books differ on whether {bare.text} is {first.meaning} ({first.name}) or {second.meaning} ({second.name})",
        f"write {listed(readings, 'or')}",
    )


def _argument_called(kind: type[Distribution], name: Node) -> Argument:
    arguments = (*kind.arguments, *kind.alternatives)
    owners = {word: argument for argument in arguments for word in (argument.name, *argument.synonyms)}
    found = matching(name.text, list(owners))
    if len(found) != 1:
        known = listed((f"{argument.name} ({argument.meaning})" for argument in arguments), "and")
        raise name.error(f"{kind.name} has no argument called {name.text}", f"it has {known}")
    return list(owners.values())[found[0]]


def _word(argument: Argument, node: Node | None) -> str:
    if node is None:
        return argument.choices[0]
    with node.blamed():
        return argument.choices[choose(node.text, argument.choices, f"choice for {argument.name}")]


def _bounds(call: Node) -> Sequence[Node]:
    _, *arguments = call.parts
    if len(arguments) == 1 and arguments[0].kind == "range" and len(arguments[0].parts) == 2:
        return arguments[0].parts
    raise call.error(
        "uniform takes a range", "such as uniform(1..6) or uniform(0..(N - 1)); uniform(0, 10) is continuous"
    )


def _no_agreed_order(call: Node, unnamed: Sequence[Node]) -> ProbError:
    message = "books put the hypergeometric's arguments in different orders, so name them"
    if len(unnamed) < len(Hypergeometric.arguments):
        return call.error(message, "as in hypergeometric(N=52, K=4, n=5): the population, its successes, the draws")
    first, second, third = (node.text for node in unnamed)
    return call.error(
        message,
        f"for population, successes, draws write N={first}, K={second}, n={third}; "
        f"for successes, failures, draws write N={first}+{second}, K={first}, n={third}",
    )
