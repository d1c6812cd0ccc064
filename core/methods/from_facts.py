"""Answers from facts alone: the range that they allow, which is often one number."""

from collections.abc import Iterable, Mapping
from itertools import islice

from probtui.core.base.numbers import board_text
from probtui.core.base.words import listed
from probtui.core.derivation import fact_bayes, fact_equations
from probtui.core.derivation.fact_board import FactBoard
from probtui.core.derivation.fact_proofs import Proof
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Step
from probtui.core.methods.method import Method, Task
from probtui.core.models.facts import Fact, Facts, Range
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import as_events
from probtui.core.probability.variable import labels, worlds

_SUGGESTED_FACTS = 3


def _answer(task: Task) -> Numbers:
    facts = task.model
    assert isinstance(facts, Facts)
    facts.require_events_alone(task.query)
    cases = _cases(task.query.hard_part)
    ranges = {key: facts.answer(case) for key, case in cases.items()}

    def derive() -> list[Step]:
        board = FactBoard(facts)
        if all(low == high for low, high in ranges.values()):
            by_bayes = fact_bayes.derive(board, task.query.hard_part, [low for low, _ in ranges.values()])
            if by_bayes:
                return by_bayes
        return _each_once(step for key, case in cases.items() for step in _derivation(board, case, ranges[key]))

    open_cases = [cases[key] for key, (low, high) in ranges.items() if low < high]
    if not open_cases:
        return Numbers(rows=[Row(key, low) for key, (low, _) in ranges.items()], working=Working(derive))
    rows = [Row((*key, end), value) for key, bounds in ranges.items() for end, value in zip(("low", "high"), bounds)]
    return Numbers(rows=rows, notes=_notes_on_open(facts, open_cases[0]), working=Working(derive))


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


def _derivation(board: FactBoard, query: Conditional, bounds: Range) -> list[Step]:
    """A chain of named rules where one reaches the answer, and otherwise the facts as equations."""
    low, high = bounds
    proof = Proof(board, query).steps() if low == high else None
    return proof or fact_equations.derive(board, query, bounds)


def _notes_on_open(facts: Facts, query: Conditional) -> list[str]:
    notes = ["The facts leave it open: any value in this range agrees with them.", _what_would_fix(facts, query)]
    for end in facts.answer(query):
        if not facts.plus(Fact(query, end)).is_consistent:
            notes.append(f"It can only approach {board_text(end)}, where a fact's condition would be impossible.")
    return notes


def _what_would_fix(facts: Facts, query: Conditional) -> str:
    settling = [str(candidate) for candidate in islice(facts.settling(query), _SUGGESTED_FACTS)]
    if settling:
        return f"One more fact would fix it: {listed(settling, 'or')}."
    if query.evidence:
        parts = [Conditional((*query.events, *query.evidence)), Conditional(query.evidence)]
        return f"It would take {listed(str(part) for part in parts if facts.is_open(part))} to fix it."
    return "No simpler fact fixes it: it takes this probability itself, or those of the worlds in it."


METHOD = Method("from_facts", "The least and the greatest value that the facts allow.", _answer)
