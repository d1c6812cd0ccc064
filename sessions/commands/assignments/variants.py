"""The same assignment with other numbers, once for each student."""

import random
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.learning.model import Learned
from probtui.core.probability.factor import Factor
from probtui.core.tutor.variation import Variation
from probtui.sessions.commands.assignments.assignment import asked_again
from probtui.sessions.commands.assignments.edit_trail import after_edits
from probtui.sessions.export.comments import excerpt, stale_number
from probtui.sessions.export.problem import Item, Problem, Prose, problems_in
from probtui.sessions.export.setting import left_out
from probtui.sessions.state import State
from probtui.sessions.storage.history import History
from probtui.sessions.valued import as_typed, with_values

_FINENESS = (1, 2, 10)  # the denominators are multiplied by the next of these once the last gives nothing new
_TRIES = 25  # for each variant and fineness
_HOW_TO_MEND = (
    "To keep such a comment, write each number in braces: {P(a)}, {P(a)%}, {1000 * P(a)} and {loss ACTION} "
    "are worked out for each sheet, and {0.9} stays as it is."
)


class Variant(NamedTuple):
    items: Sequence[Item]
    unvaried: Sequence[str]
    fineness: int

    @property
    def answers(self) -> list[Hashable]:
        return _answers(problems_in(self.items))


def make_variants(session: History, items: Sequence[Item], count: int, seed: int) -> tuple[list[Variant], list[str]]:
    """The variants, and what the teacher should know. More of them from the same seed begin with the same ones."""
    problems = problems_in(items)
    for problem in problems:
        if too_large := left_out(problem):
            raise ProbError(f"{too_large} would not fit on a worksheet")
    kept, on_comments = _without_stale_comments(items)
    maker = _Maker(session, kept)
    variants = [maker.next(f"{seed}/{number}") for number in progress.tracked("varying", range(count))]
    return variants, [*_notes(problems, variants), *on_comments]


class _Maker:
    def __init__(self, session: History, items: Sequence[Item]) -> None:
        self._session = session
        self._items = items
        self._original = tuple(_answers(problems_in(items)))
        self._seen = {self._original}
        self._finenesses = list(_FINENESS)

    def next(self, seed: str) -> Variant:
        """One whose answers no other has or, failing that, a repeat."""
        generator = random.Random(seed)
        repeat, failure = None, None
        for fineness in self._finenesses.copy():
            self._finenesses = self._finenesses[self._finenesses.index(fineness) :]
            for _ in range(_TRIES):
                try:
                    variant = self._variant(Variation(generator, fineness), fineness)
                except ProbError as error:
                    failure = error
                    continue
                answers = tuple(variant.answers)
                if answers not in self._seen:
                    self._seen.add(answers)
                    return variant
                repeat = variant
        if not repeat:
            raise ProbError(f"no other numbers suit these questions: {failure.message if failure else ''}")
        if len(self._seen) == 1:
            kept = f"{listed(repeat.unvaried)} cannot be varied" if repeat.unvaried else None
            raise ProbError("no answer depends on a number that can be varied, so all variants would be alike", kept)
        return repeat

    def _variant(self, variation: Variation, fineness: int) -> Variant:
        worked: dict[str, Factor] = {}
        items = [self._solved(item, variation, worked) if isinstance(item, Problem) else item for item in self._items]
        return Variant(items, list(variation.unvaried), fineness)

    def _solved(self, problem: Problem, variation: Variation, worked: dict[str, Factor]) -> Problem:
        """`worked` has this variant's answers to the earlier questions on factors, and gains this one's."""
        if problem.is_on_corpus:
            variation.unvaried["the links"] = None
            return problem
        if problem.is_in_words:
            variation.unvaried["a quiz's word problems"] = None
            return problem
        state = _varied_state(problem, variation, worked)
        if problem.edited:
            edited = problem.edited._replace(original=state.model)
            problem, state = problem._replace(edited=edited), after_edits(self._session, state, edited)
        if isinstance(state.model, Learned) and problem.command in ("learn", "update", "classify"):
            return problem._replace(state=state)
        entry = asked_again(self._session, state, problem.line)
        varied = problem._replace(state=state, result=entry.result)
        if problem.command == "factor" and entry.state:
            worked[problem.factor_name] = entry.state.notebook.factors[problem.factor_name]
        if _shape(varied) != _shape(problem):
            raise ProbError(f"{problem.line} would get another kind of answer")
        return varied


def _varied_state(problem: Problem, variation: Variation, worked: dict[str, Factor]) -> State:
    values = problem.state.notebook.values
    if problem.state.notebook.valued and not problem.edited:  # a row with a parameter stays, though `let` has filled it
        typed = problem._replace(state=as_typed(problem.state))
        return with_values(_varied_state(typed, variation, worked), values)
    state, notebook = problem.state, problem.state.notebook
    losses = {action: variation.factor(loss) for action, loss in notebook.losses.items()}
    factors = {name: variation.factor(factor) for name, factor in problem.given_factors.items()}
    factors |= {name: worked[name] for name in problem.worked_factors if name in worked}
    notebook = notebook._replace(losses=losses, factors=factors, quiz=None)
    return state._replace(model=variation.model(problem.stated.model), notebook=notebook)


def _shape(problem: Problem) -> Hashable:
    """What makes it the same exercise: a value stays a value, a root a root, and a clear choice clear."""
    rows = problem.result.rows
    if problem.command in ("decide", "inform", "vpi"):
        return len(rows) > 1 and rows[0].value == rows[1].value
    return len(rows) if problem.command in ("query", "solve") else None


def _answers(problems: Sequence[Problem]) -> list[Hashable]:
    return [(problem.result.holds, tuple(problem.result.rows)) for problem in problems]


def _notes(problems: Sequence[Problem], variants: Sequence[Variant]) -> Iterator[str]:
    answers = [variant.answers for variant in variants]
    repeats = len(variants) - len(set(map(tuple, answers)))
    if repeats:
        yield f"The model has too few tidy variants: {repeats} of these have the same answers as another."
    finer = sum(variant.fineness > 1 for variant in variants)
    if finer:
        yield f"To be distinct, {counted(finer, 'variant')} needed larger denominators than the original's."
    unvaried = dict.fromkeys(name for variant in variants for name in variant.unvaried)
    if unvaried:
        yield f"Not varied: {listed(unvaried)}."
    originals = enumerate(_answers(problems))
    alike = [str(place + 1) for place, original in originals if all(each[place] == original for each in answers)]
    if alike:
        yield f"The same answer in every variant: {'question' if len(alike) == 1 else 'questions'} {listed(alike)}."


def _without_stale_comments(items: Sequence[Item]) -> tuple[list[Item], list[str]]:
    """What is true of every variant, and a note on each comment that may not be."""
    kept: list[Item] = []
    notes: list[str] = []
    for item in items:
        if isinstance(item, Prose) and item.is_for_key:  # it speaks of the original's answer
            continue
        comment = item.wording if isinstance(item, Problem) else item.text
        number = stale_number(comment, item.line if isinstance(item, Problem) else "")
        if not number or (isinstance(item, Problem) and _has_fixed_numbers(item)):
            kept.append(item)
            continue
        notes.append(f"Left out, since “{number}” may be untrue of a variant: {excerpt(comment)}")
        if isinstance(item, Problem):
            kept.append(item._replace(wording=""))
    return kept, [*dict.fromkeys(notes), _HOW_TO_MEND] if notes else []


def _has_fixed_numbers(problem: Problem) -> bool:
    return problem.is_on_corpus or (isinstance(problem.stated.model, Learned) and not problem.state.notebook.losses)
