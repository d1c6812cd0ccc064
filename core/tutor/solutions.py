"""The solution of a quiz's question, and the verdict on a yes or a no."""

from probtui.core.base.number_types import Mode
from probtui.core.derivation.structure.independence import by_graph
from probtui.core.document.answers import Answer, Verdict
from probtui.core.methods import registry
from probtui.core.methods.asking import ask
from probtui.core.models.bayes_net import network_of
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.query import Query
from probtui.core.tutor.choices import mark_statement
from probtui.core.tutor.quiz import QuizQuestion, is_yes_or_no


def solution(model: Model, question: QuizQuestion, mode: Mode = "auto") -> Answer:
    if is_yes_or_no(question):
        return _separation(model, question.query)
    method = registry.method("bayes") if question.topic == "bayes" else None
    return ask(model, Query.of(question.query), mode, method)


def mark_yes_or_no(model: Model, question: QuizQuestion, says_yes: bool) -> Verdict:
    return mark_statement(_separation(model, question.query), says_yes)


def _separation(model: Model, query: Conditional) -> Verdict:
    first, second = query.targets
    return by_graph(network_of(model, (first, second, *query.contexts)), [first], [second], query.contexts)
