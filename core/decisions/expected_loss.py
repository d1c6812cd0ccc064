"""One decision: each action's loss, averaged over the posterior. The action with the least is the Bayes action."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.graph import reach
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, as_real, close, is_formula, product, total
from probtui.core.inference.grounding import Grounded, ground
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import shown_network
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.factor import Factor
from probtui.core.probability.query import Query


class ExpectedLoss(NamedTuple):
    action: str
    belief: Conditional  # the posterior of the variables on which the loss depends
    terms: Sequence[tuple[Number, Number]]  # the probability and the loss of each of their assignments
    value: Number


class Decision(NamedTuple):
    grounded: Grounded
    posteriors: Mapping[Conditional, Sequence[Row]]
    losses: Sequence[ExpectedLoss]  # in the order in which the actions were given

    @property
    def is_comparable(self) -> bool:
        """Formulas have no order."""
        return not any(is_formula(loss.value) for loss in self.losses)

    def ranked(self) -> list[ExpectedLoss]:
        """The least first, if they can be compared."""
        if not self.is_comparable:
            return list(self.losses)
        return sorted(self.losses, key=lambda loss: as_real(loss.value))

    def best_actions(self) -> list[str]:
        """Several in a tie, and none if it depends on parameters."""
        if not self.is_comparable:
            return []
        ranked = self.ranked()
        return [loss.action for loss in ranked if close(loss.value, ranked[0].value)]


def decide(model: Model, losses: Mapping[str, Factor], given: Query, mode: Mode = "auto") -> Decision:
    """Σₓ P(x | given) L(action, x) for each action. `given` is a query with no targets."""
    variables = dict.fromkeys(variable for loss in losses.values() for variable in loss.variables)
    grounded = ground(model, given._replace(targets=tuple(variables)), mode)
    posteriors: dict[Conditional, list[Row]] = {}
    expected = []
    for action, loss in losses.items():
        refuse_chance_action(model, action, loss)
        belief = Conditional(loss.variables, grounded.evidence)
        if belief not in posteriors:
            posteriors[belief] = _posterior(grounded, belief, mode)
        terms = [(row.value, cost) for row, cost in zip(posteriors[belief], loss.values.flat)]
        expected.append(ExpectedLoss(action, belief, terms, total(map(product, terms))))
    return Decision(grounded, posteriors, expected)


def _posterior(grounded: Grounded, belief: Conditional, mode: Mode) -> list[Row]:
    try:
        return answer(grounded.model, belief, mode)
    except ImpossibleError as error:
        raise grounded.explained(error) from None


def refuse_chance_action(model: Model, action: str, loss: Factor) -> None:
    """An action changes no probability. One that shares its name with a chance event would seem to."""
    names, network = model.names, shown_network(model, loss.variables)
    positive = action.removeprefix("not ").lstrip("¬~!+-")
    namesakes = [*names.find_variables(action), *names.find_variables(positive)]
    causes = reach((variable.name for variable in loss.variables if variable.name in network), network.parents)
    for variable, _ in names.find_states(action):
        # A state of the loss's own variable is a guess at it, as in `loss spam | Class`.
        if variable.name in causes and variable not in loss.variables:
            namesakes.append(variable)
    if namesakes:
        raise ProbError(
            f"the action {action} has the name of a chance event, of {namesakes[0].name}, but could not affect it",
            f"give the action another name, or weigh each choice yourself with P(… | {action})",
        )
