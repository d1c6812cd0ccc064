"""Questions on a network, the same for the same seed."""

import random
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from probtui.core.base.graph import reach
from probtui.core.base.numbers import is_formula
from probtui.core.inference.queries import probability
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional, written
from probtui.core.probability.events import Is
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable
from probtui.core.tutor.exercises import Exercise, different, pick, some

TOPICS = ("joint", "conditional", "bayes", "independence")

# A question is on variables near one another, and with few ancestors, so that it can be worked by hand.
_EARLY_VARIABLES = 40  # its centre is among the first so many, parents first
_NEIGHBOURHOOD = 6
_MOST_ANCESTORS = 8
# How many variables a question names. A number that is listed twice is twice as likely.
_PROBABILITY_SIZES = (2, 2, 3)
_INDEPENDENCE_SIZES = (2, 3, 3, 4)
_SHORTEST_TRAIL = 3  # variables; among fewer that are connected, every two are neighbours
_TRIES_A_QUESTION = 60  # many draws repeat a question, or make a trivial one


class QuizQuestion(NamedTuple):
    """For independence, the query holds the two variables and then those observed."""

    topic: str
    query: Conditional

    def __str__(self) -> str:
        if not is_yes_or_no(self):
            return f"What is {self.query}?"
        first, second = self.query.left
        given = f" | {written(self.query.right)}" if self.query.right else ""
        return f"Does the graph guarantee {written([first])} ⊥ {written([second])}{given}?"


AnyQuestion = QuizQuestion | Exercise


def is_yes_or_no(question: AnyQuestion) -> bool:
    return question.topic == "independence"


def is_on_the_model(question: AnyQuestion) -> bool:
    """A word problem is not: it has a model of its own."""
    return not isinstance(question, Exercise) or question.setup is None


class Grade(Enum):
    FIRST_TRY = auto()
    WITH_HELP = auto()  # right, after a wrong answer or a hint
    MISSED = auto()


class Quiz(NamedTuple):
    model: Model  # the questions lapse when it changes
    questions: Sequence[AnyQuestion]
    tries: int  # at each question
    grades: tuple[Grade, ...] = ()  # of the questions so far
    mistakes: tuple[str, ...] = ()  # all that were named
    hints: int = 0  # given for the open question
    wrong_answers: int = 0  # to the open question

    @property
    def is_open(self) -> bool:
        return len(self.grades) < len(self.questions)

    @property
    def question(self) -> AnyQuestion:
        return self.questions[len(self.grades)]

    @property
    def asks_of_the_model(self) -> bool:
        """Whether a question is open whose answer the model's numbers could give away."""
        return self.is_open and is_on_the_model(self.question)

    @property
    def tries_left(self) -> int:
        allowed = 1 if is_yes_or_no(self.question) else self.tries  # a second try at yes or no could not fail
        return allowed - self.wrong_answers

    def after_wrong_answer(self, mistake: str | None) -> "Quiz":
        mistakes = (*self.mistakes, mistake) if mistake else self.mistakes
        return self._replace(wrong_answers=self.wrong_answers + 1, mistakes=mistakes)

    def after_right_answer(self) -> "Quiz":
        return self.graded(Grade.WITH_HELP if self.hints or self.wrong_answers else Grade.FIRST_TRY)

    def graded(self, grade: Grade) -> "Quiz":
        """On to the next question."""
        return self._replace(grades=(*self.grades, grade), hints=0, wrong_answers=0)


def generate(network: BayesNet, topic: str | None, count: int, seed: int) -> list[QuizQuestion]:
    """So many different questions, or as many as the network allows."""
    rng, topics = random.Random(seed), _topics(network, topic)
    return different(lambda: _draw_question(network, pick(rng, topics), rng), count, _TRIES_A_QUESTION)


def _topics(network: BayesNet, topic: str | None) -> Sequence[str]:
    if topic:
        return [topic]
    has_numbers = not all(table.is_blank for table in network)
    return TOPICS if has_numbers else ["independence"]


def _draw_question(network: BayesNet, topic: str, rng: random.Random) -> QuizQuestion | None:
    """None if the draw makes a poor question."""
    early = sorted(network.tables, key=network.position.__getitem__)[:_EARLY_VARIABLES]
    nearest = list(reach([pick(rng, early)], network.neighbours))[:_NEIGHBOURHOOD]
    near = [network[name].variable for name in nearest]
    if topic == "independence":
        query = _independence_query(network, near, rng)
    else:
        query = _probability_query(network, topic, near, rng)
    return None if query is None else QuizQuestion(topic, query)


def _independence_query(network: BayesNet, near: Sequence[Variable], rng: random.Random) -> Conditional | None:
    candidates = near if len(near) >= _SHORTEST_TRAIL else network.variables
    first, *others = some(rng, candidates, pick(rng, _INDEPENDENCE_SIZES))
    if not others or others[0].name in network.neighbours(first.name):
        return None
    return Conditional((first, others[0]), tuple(others[1:]))


def _probability_query(
    network: BayesNet, topic: str, near: Sequence[Variable], rng: random.Random
) -> Conditional | None:
    variables = some(rng, near, pick(rng, _PROBABILITY_SIZES))
    variables.sort(key=lambda variable: network.position[variable.name])
    if len(variables) == 1 or len(network.factors(variables)) > _MOST_ANCESTORS:
        return None
    if any(map(is_open, variables)):  # its states are spans, and no values
        return None
    events = tuple(Is.state(variable, pick(rng, range(variable.size))) for variable in variables)
    if topic == "bayes" and variables[0].name not in reach([variables[-1].name], network.parents):
        return None  # Bayes' rule reasons from an effect to its cause
    query = {
        "joint": Conditional(events),
        "conditional": Conditional(events[-1:], events[:-1]),
        "bayes": Conditional(events[:1], events[1:]),
    }[topic]
    if probability(network, events, "auto") == 0:
        return None
    value = probability(network, query.events, "auto", query.evidence)
    return None if is_formula(value) or value == 1 else query
