"""Answers from facts alone: the range that they allow, which is often one number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from probtui.core.base.numbers import Real, board_text
from probtui.core.base.words import listed
from probtui.core.derivation.facts import fact_algebra, fact_bayes, fact_equations
from probtui.core.derivation.facts.fact_board import FactBoard
from probtui.core.derivation.facts.fact_proofs import Proof
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Step
from probtui.core.methods.method import Method, Task
from probtui.core.models.fact_statements import Comparison
from probtui.core.models.fact_values import POSSIBLE, Span, Values
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import as_events
from probtui.core.probability.variable import labels, worlds

_SUGGESTED_FACTS = 3


def _answer(task: Task) -> Numbers:
    facts = task.model
    assert isinstance(facts, Facts)
    facts.require_events_alone(task.query)
    cases = _cases(task.query.hard_part)
    answers = {key: facts.answer(case) for key, case in cases.items()}
    settled = {key: values.ends[0] for key, values in answers.items() if not values.is_open}

    def derive() -> list[Step]:
        board = FactBoard(facts.about(task.query.hard_part))
        if len(settled) == len(cases):
            by_bayes = fact_bayes.derive(board, task.query.hard_part, list(settled.values()))
            if by_bayes:
                return by_bayes
        return _each_once(step for key, case in cases.items() for step in _derivation(board, case, answers[key]))

    if len(settled) == len(cases):
        return Numbers(rows=[Row(key, value) for key, value in settled.items()], working=Working(derive))
    rows = [Row((*key, label), value) for key, values in answers.items() for label, value in _labelled(values)]
    open_cases = [case for key, case in cases.items() if key not in settled]
    return Numbers(rows=rows, notes=_notes_on_open(facts, open_cases, len(cases) > 1), working=Working(derive))


def _labelled(values: Values) -> Iterator[tuple[str, Real]]:
    """Only an exact range has a `low` and a `high`."""
    if values.is_interval:
        yield from zip(("low", "high"), values.ends)
    elif not values.are_all:
        yield from zip((POSSIBLE, f"also {POSSIBLE}"), (value.number for value in values.two()))
    else:
        for place, span in enumerate(values.spans, 1):
            if span.is_point:
                yield f"solution {place}", span.low.number
            else:
                yield from ((f"range {place} from", span.low.number), (f"range {place} to", span.high.number))


def _cases(query: Conditional) -> Mapping[tuple[str, ...], Conditional]:
    """A question about events for each state of the bare variables."""
    bare, count = (*query.targets, *query.contexts), len(query.targets)
    cases = {}
    for states in worlds(bare):
        events = as_events(dict(zip(bare, states)))
        cases[labels(bare, states)] = Conditional((*events[:count], *query.events), (*events[count:], *query.evidence))
    return cases


def _each_once(steps: Iterable[Step]) -> list[Step]:
    """The questions of one table share much of their working."""
    distinct: dict[str, Step] = {}
    for step in steps:
        distinct.setdefault(step.text, step)
    return list(distinct.values())


def _derivation(board: FactBoard, query: Conditional, values: Values) -> list[Step]:
    """A chain of named rules where one reaches the answer, then algebra, and otherwise the facts as equations."""
    steps = None if values.is_open else Proof(board, query).steps()
    return steps or fact_algebra.derive(board.facts, query) or fact_equations.derive(board, query, values)


def _notes_on_open(facts: Facts, queries: Sequence[Conditional], is_table: bool) -> list[str]:
    answers = [facts.answer(query) for query in queries]
    notes = list(dict.fromkeys(map(_how_open, answers)))
    if any(not span.is_point for span in answers[0].spans) or not answers[0].are_all:
        notes.append(_what_would_fix(facts, queries[0]))
    for query, values in zip(queries, answers):
        subject = str(query) if is_table else "It"
        for span in values.spans if values.are_all else ():
            notes += [f"{subject} can only approach {board_text(end)}{_why_open(facts)}." for end in _open_ends(span)]
    return notes


def _how_open(values: Values) -> str:
    if not values.are_all:
        return "The facts leave it open: both these values agree with them. Its exact range could not be found."
    if all(span.is_point for span in values.spans):
        solutions = listed((board_text(span.low.number) for span in values.spans), "or")
        return f"The facts leave it open: it is {solutions}, and nothing between. An inequality could choose."
    if values.is_interval:
        return "The facts leave it open: any value in this range agrees with them."
    return "The facts leave it open: any value in these ranges agrees with them, and none between them does."


def _open_ends(span: Span) -> list[Real]:
    return [end.number for end, is_reached in ((span.low, span.has_low), (span.high, span.has_high)) if not is_reached]


def _why_open(facts: Facts) -> str:
    if facts.is_linear and not any(isinstance(fact, Comparison) for fact in facts.facts):
        return ", where a fact's condition would be impossible"
    return ": that end is open"


def _what_would_fix(facts: Facts, query: Conditional) -> str:
    facts = facts.about(query)
    settling = [str(candidate) for candidate in islice(facts.settling(query), _SUGGESTED_FACTS)]
    if settling:
        return f"One more fact would fix it: {listed(settling, 'or')}."
    if not facts.is_linear:
        return f"A value for {facts.unknown_factors(query)} would help."
    if query.evidence:
        parts = [Conditional((*query.events, *query.evidence)), Conditional(query.evidence)]
        return f"It would take {listed(str(part) for part in parts if facts.is_open(part))} to fix it."
    return "No simpler fact fixes it: it takes this probability itself, or those of the worlds in it."


METHOD = Method("from_facts", "The least and the greatest value that the facts allow.", _answer)
