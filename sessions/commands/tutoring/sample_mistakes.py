"""The usual mistakes in an estimate from samples that a problem hands out."""

from collections.abc import Iterator
from contextlib import suppress

from probtui.core.base.errors import ProbError
from probtui.core.methods import rejection
from probtui.core.probability.query import Query
from probtui.core.tutor.mistakes.mistake import WrongAnswer
from probtui.sessions.commands.asking.calculating import is_of_evidence
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.using import Using
from probtui.sessions.language.statistic_names import is_plain_query


def sample_mistakes(context: CommandContext, request: Evaluate) -> Iterator[WrongAnswer]:
    """Each is the answer to another question, or by another method."""
    using = request.using
    if not using.file or not is_plain_query(request.expression) or is_of_evidence(context, request.expression):
        return
    context = CommandContext(context.session).supposing(context.state)  # so that the line records its file only once
    query = context.query(request.expression)
    counting = using._replace(method=rejection.METHOD)
    unconditional = Query(query.targets, interventions=query.interventions)
    joint = unconditional._replace(targets=(*query.targets, *query.hard_part.evidence))
    if using.method and using.method.name == "weighting":
        ways = [("unweighted", "That counts the samples. Add up their weights instead.", counting, query)]
    else:
        ways = [
            ("not-normalised", "That divides by all the samples. Divide by those that are kept.", counting, joint),
            ("not-rejected", "That counts the samples that go against the evidence too.", counting, unconditional),
        ]
    ways.append(("exact-not-estimate", "That is the exact answer, and not the samples' estimate.", Using(), query))
    for name, said, method, asked in ways:
        with suppress(ProbError):
            yield WrongAnswer(name, said, method.ask(context, asked).rows)
