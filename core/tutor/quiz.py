"""Questions on a network, the same for the same seed."""

import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from probtui.core.base.errors import ProbError
from probtui.core.base.graph import reach
from probtui.core.base.numbers import is_formula
from probtui.core.inference.queries import probability
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional, written
from probtui.core.probability.events import Is
from probtui.core.probability.variable import Variable

TOPICS = ("joint", "conditional", "bayes", "independence")
_NEIGHBOURHOOD = 6

Item = TypeVar("Item")


class Question(NamedTuple):
    """For independence, the query holds the two variables and then those observed."""

    topic: str
    query: Conditional

    def __str__(self) -> str:
        if self.topic != "independence":
            return f"What is {self.query}?"
        first, second = self.query.left
        return (
            f"Does the graph guarantee {written([first])} ⊥ "
            f"{written([second])}{' | ' * bool(self.query.right)}{written(self.query.right)}?"
        )


class Quiz(NamedTuple):
    network: BayesNet
    waiting: Sequence[Question] = ()
    hints: int = 0  # given for the first of them
    right: int = 0
    answered: int = 0


def generate(network: BayesNet, topic: str | None, count: int, seed: int) -> list[Question]:
    chance = random.Random(seed)
    topics = [topic] if topic else TOPICS[-1:] if all(table.is_blank for table in network) else TOPICS
    questions: dict[Question, None] = {}
    for _ in range(60 * count):
        if (question := _attempt(network, _pick(chance, topics), chance)) is not None:
            questions[question] = None
        if len(questions) == count:
            break
    if not questions:
        raise ProbError(f"this model is too small for a question on {topic or 'anything'}", "try `load train`")
    return list(questions)


def _pick(chance: random.Random, options: Sequence[Item]) -> Item:
    return options[int(chance.random() * len(options))]  # only random() is promised to stay the same across Pythons


def _some(chance: random.Random, variables: Sequence[Variable], count: int) -> list[Variable]:
    return sorted(variables, key=lambda _: chance.random())[:count]


def _attempt(network: BayesNet, topic: str, chance: random.Random) -> Question | None:
    """On variables near one another, and with few ancestors, so that it can be worked by hand."""
    early = sorted(network.tables, key=network.position.__getitem__)[:40]
    centre = _pick(chance, early)
    near = [network[name].variable for name in list(reach([centre], network.neighbours))[:_NEIGHBOURHOOD]]
    if topic == "independence":
        first, *rest = _some(chance, near if len(near) > 2 else network.variables, _pick(chance, (2, 3, 3, 4)))
        return (
            Question(topic, Conditional((first, rest[0]), tuple(rest[1:])))
            if rest and rest[0].name not in network.neighbours(first.name)
            else None
        )
    variables = sorted(
        _some(chance, near, _pick(chance, (2, 2, 3))), key=lambda variable: network.position[variable.name]
    )
    if len(variables) < 2 or len(network.ancestral(variable.name for variable in variables)) > 8:
        return None
    events = tuple(Is.state(variable, _pick(chance, range(variable.size))) for variable in variables)
    if topic == "bayes" and variables[0].name not in reach([variables[-1].name], network.parents):
        return None
    query = {
        "joint": Conditional(events),
        "conditional": Conditional(events[-1:], events[:-1]),
        "bayes": Conditional(events[:1], events[1:]),
    }[topic]
    if probability(network, events, "auto") == 0:
        return None
    value = probability(network, query.events, "auto", query.evidence)
    return None if is_formula(value) or value == 1 else Question(topic, query)
