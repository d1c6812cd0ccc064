"""Marking the answer to a query, or a page's rank."""

from itertools import islice

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.derivation.board import assignments
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.inference.continuous.relevance import needs_continuous
from probtui.core.methods.asking import ask
from probtui.core.models.fact_values import POSSIBLE
from probtui.core.models.heredity import Family
from probtui.core.models.model import Model
from probtui.core.models.pagerank import Ranking
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import as_events
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.query import Query
from probtui.core.tutor.attempts import Submission
from probtui.core.tutor.cs50 import figures
from probtui.core.tutor.cs50.by_hand import heredity_mistakes, is_assignment, pagerank_mistakes
from probtui.core.tutor.diagnosis import possible_mistakes
from probtui.core.tutor.mistakes.mistake import DIAGNOSED_ROWS, Mistake, MistakesByRow, Remembered, where_defined
from probtui.core.tutor.verdicts import UNEXPLAINED, mark


def read_as_events(query: Query) -> Query | None:
    """With each bare variable true, as a word problem means P(D | T). None unless all of them are true/false."""
    if not query.columns or not all(variable.is_boolean for variable in query.columns):
        return None
    interventions = tuple(
        Intervention(old.variable, old.variable.truth) if old.state is None else old for old in query.interventions
    )
    return query.as_propositions()._replace(interventions=interventions)


def right_answer(model: Model, query: Query, mode: Mode) -> Numbers:
    right = ask(model, query, mode)
    if is_range(query, right):
        raise no_single_answer(query)
    return right


def is_range(query: Query, right: Numbers) -> bool:
    """Whether facts leave the answer open, so that its rows are the least and the greatest that it can be."""
    return len(right.rows[0].key) > max(len(query.columns), len(right.columns))


def refuse_mere_examples(query: Query, right: Numbers) -> None:
    """Where facts leave an answer open and its range is not known, its rows are just values that it may have."""
    if is_range(query, right) and any(row.key[-1] == POSSIBLE for row in right.rows):
        raise ProbError(f"{query} has no answer to check", "the facts leave it open, and its range could not be found")


def no_single_answer(query: Query) -> ProbError:
    return ProbError(f"{query} has no single answer to check", "the facts leave it open: give its range, as 0.1..0.3")


def query_mistakes(model: Model, query: Query, mode: Mode) -> MistakesByRow:
    """What the usual mistakes give for each of the answer's first rows. Empty for a table."""
    asked = query.own_part
    if len(query.columns) > len(asked.targets):  # a table, whose rows answer different questions
        return []
    if model.names.has_continuous and needs_continuous(model, query):
        return []
    worlds = islice(assignments(asked.targets), DIAGNOSED_ROWS)
    cells = (query._replace(targets=(*as_events(world), *asked.events)) for world in worlds)
    return [Remembered(possible_mistakes(model, cell, mode)) for cell in cells]


def mark_query(
    model: Model, query: Query, right: Numbers, submission: Submission, mode: Mode, mistakes: MistakesByRow
) -> Verdict:
    """`right` is the query's `right_answer`."""
    if not isinstance(model, Family) or model.is_edited or not query.is_plain:
        return mark(right, submission, mistakes)

    # The model and the query are such as CS50's heredity.py takes.
    printed = figures.printed_by_heredity(submission.attempts, [row.value for row in right.rows])
    conditional = query.hard_part
    if conditional.evidence and is_assignment(model, conditional):  # the program never conditions one on the traits
        joint = Conditional((*conditional.events, *conditional.evidence))
        product = ask(model, Query.of(joint), mode).value
        printed = figures.returned_as_joint(submission.attempts[0], product) or printed
        mistakes = [where_defined(heredity_mistakes(model, joint), *mistakes[:1])]
    return mark(right, submission, mistakes, printed)


def right_rank(ranking: Ranking, page: int, rounds: int | None) -> Numbers:
    """After so many rounds, or in the limit."""
    name = ranking.web.pages[page]
    if rounds is None:
        return Numbers(title=f"PR({name})", rows=[Row((), ranking.converged.item(page))])
    limits.ROUNDS.check(rounds)
    return Numbers(title=f"PR{rounds}({name})", rows=[Row((), ranking.after(rounds).item(page))])


def mark_rank(ranking: Ranking, page: int, rounds: int | None, right: Numbers, submission: Submission) -> Verdict:
    """`right` is the page's `right_rank`."""
    if ranking.personal is not None:  # the course's program has no personal pages
        plain = right_rank(Ranking(ranking.web, ranking.damping, ranking.exact), page, rounds).value
        said = "That is the rank if jumps land on any page. Here they land only on the personal pages."
        return mark(right, submission, [[Mistake("uniform-jumps", plain, said, "Rule")]])
    (attempt,) = submission.attempts
    printed = figures.printed_by_pagerank(attempt, ranking, page, rounds)
    sampled = None
    if not printed and not attempt.matches(right.value):
        sampled = figures.sampled_by_surfer(attempt, ranking, page, rounds)
    return mark(right, submission, [pagerank_mistakes(ranking, page, rounds)], printed, sampled or UNEXPLAINED)
