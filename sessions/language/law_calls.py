"""The law that a call such as `normal(10 - 0.5 * Harvest, sd=1)` means, in each case of its discrete variables."""

from collections.abc import Mapping, Sequence
from functools import partial

from probtui.core.base.numbers import is_infinite
from probtui.core.base.words import listed
from probtui.core.probability.continuous.discrete_laws import Link, Probit, Sigmoid, Trials
from probtui.core.probability.continuous.laws import Density, Law, LinearGaussian
from probtui.core.probability.continuous.linear import Linear
from probtui.core.probability.distributions import checks
from probtui.core.probability.distributions.binomial import CHANCE, TRIALS, Binomial
from probtui.core.probability.distributions.catalogue import density_called, kind_called
from probtui.core.probability.distributions.continuous import Continuous
from probtui.core.probability.distributions.continuous_uniform import ContinuousUniform
from probtui.core.probability.distributions.distribution import Distribution
from probtui.core.probability.distributions.normal import MEAN, SD, Normal, variance_from
from probtui.core.probability.distributions.table import whole_values
from probtui.core.probability.variable import Variable
from probtui.sessions.language.distribution_calls import Arguments, by_name
from probtui.sessions.language.linear_forms import linear_form
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

LINKS: dict[str, type[Link]] = {
    **dict.fromkeys(("sigmoid", "logistic", "expit", "σ"), Sigmoid),
    **dict.fromkeys(("probit", "phi", "φ"), Probit),
}
_LINEAR = "x"  # the name of a link's one argument


def density_of(call: Node) -> type[Continuous] | None:
    """With a range for its one argument, the uniform is discrete."""
    kind = density_called(call.parts[0].text)
    return None if kind is ContinuousUniform and len(call.parts[1:]) == 1 else kind


class LawCall(Arguments):
    def __init__(self, node: Node, resolver: Resolver) -> None:
        self.node = node
        head, *arguments = node.parts
        self.link = LINKS.get(head.text.lower())
        self.density = density_of(node)
        if self.link:
            if len(arguments) != 1 or arguments[0].kind == "keyword":
                raise node.error(f"{head.text} takes one number", f"such as {self.link.name}(6 - Cost)")
            self._numbers = {_LINEAR: arguments[0]}
        else:
            with head.blamed():
                kind: type[Distribution] = self.density or kind_called(head.text)
            self._numbers = by_name(kind, node)
            _refuse_misplaced(kind, node, self._numbers, resolver)
        super().__init__(self._numbers.values(), resolver)
        found = (resolver.continuous_variables(argument) for argument in self._numbers.values())
        self.continuous = tuple(dict.fromkeys(variable for variables in found for variable in variables))

    @property
    def is_one_trial(self) -> bool:
        return CHANCE.name in self._numbers and TRIALS.name not in self._numbers

    def law(self, world: Mapping[Variable, int], variable: Variable, parents: Sequence[Variable]) -> Law:
        """`parents` are the continuous ones."""
        if self.link:
            return self.link(self._form(_LINEAR, world, parents), true_state(variable, self.node))
        if not self.density:
            return Trials(self._form(CHANCE.name, world, parents), self.trials(world), tuple(whole_values(variable)))
        linear = MEAN.name if self.density is Normal else None
        numbers = {name: self.number(world, node) for name, node in self._numbers.items() if name != linear}
        try:
            if linear:
                return LinearGaussian(self._form(linear, world, parents), variance_from(numbers), numbers.get(SD.name))
            return Density(self.density.of(numbers, {}))
        except checks.BadArgumentError as error:
            raise self.located(error, self._numbers[error.argument.name], world) from None

    def trials(self, world: Mapping[Variable, int]) -> int:
        node = self._numbers.get(TRIALS.name)
        if not node:
            return 1
        try:
            return checks.whole(TRIALS, self.number(world, node))
        except checks.BadArgumentError as error:
            raise self.located(error, node, world) from None

    def _form(self, name: str, world: Mapping[Variable, int], parents: Sequence[Variable]) -> Linear:
        node = self._numbers[name]
        form = linear_form(node, self._resolver, partial(self.number, world)).over(parents)
        if any(map(is_infinite, (form.constant, *form.weights))):
            raise node.error(f"{node.text} is not finite")
        return form


def true_state(variable: Variable, node: Node) -> int:
    """The state whose chance a link gives: true, or 1."""
    values = whole_values(variable)
    if set(values) != {0, 1} or not variable.is_binary:
        states = "is continuous" if variable.is_continuous else f"can be {listed(variable.states, 'or')}"
        hint = f"name the state that it is the chance of, as in P({variable.name}={variable.states[0]} | …)"
        raise node.error(
            f"{node.text} is for a true/false variable, and {variable.name} {states}",
            hint if variable.is_binary else None,
        )
    return values.index(1)


def _refuse_misplaced(kind: type[Distribution], call: Node, numbers: Mapping[str, Node], resolver: Resolver) -> None:
    """A continuous variable may stand only in a normal's mean or a binomial's chance."""
    is_binomial = issubclass(kind, Binomial)
    if not is_binomial and not issubclass(kind, Continuous):
        raise call.error(
            f"a {kind.name} variable cannot have a continuous parent",
            "binomial, bernoulli, sigmoid and probit can; or give the parent a few states",
        )
    for argument in (*kind.arguments, *kind.alternatives):
        node = numbers.get(argument.name)
        found = resolver.continuous_variables(node) if node else []
        if node and found and argument is not MEAN and not (is_binomial and argument is CHANCE):
            raise node.error(
                f"{argument.name}, {argument.meaning}, cannot depend on {found[0].name}, which is continuous",
                "only a normal's mean, a binomial's p, a sigmoid and a probit can; discrete parents may set any",
            )
