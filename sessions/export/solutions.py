"""The solutions of a key, in which nothing is said twice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from probtui.core.base.expression import Digits, Equation, Expression, Ratio, Term, Vector
from probtui.core.base.numbers import Number, close, is_formula
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.notation import TEXT
from probtui.core.document.recheck import Report, recheck
from probtui.core.document.step import Claim, Detail, Outline, Step, outline
from probtui.core.document.values import exact_cell
from probtui.sessions.export.directions import statement
from probtui.sessions.export.parts import has_role
from probtui.sessions.export.problem import Problem
from probtui.sessions.export.typesetting import claims_without_hints, steps_without_hints, typeset
from probtui.sessions.views.document import Block, answer_blocks
from probtui.sessions.views.notation import written_steps

_RECHECK_SECONDS = 2.0  # of the processor, for each question
_MOST_NAMED_RULES = 4  # in a reference, so that it takes one line
_WORTH_A_REFERENCE = 5  # lines; it is easier to read fewer again than to look them up


class Solutions:
    """Writes them in order, and remembers the working so far."""

    def __init__(self, detail: Detail) -> None:
        self._detail = detail
        self._report = Report()
        self._earlier: dict[int, list[str]] = {}  # by question, the text of each step

    def blocks(self, number: int, problem: Problem, is_titled: bool) -> Iterator[Block]:
        """`is_titled` says whether the question's heading has its symbols."""
        steps, answer = self._working(problem), self._answer(problem)
        if self._detail == Detail.KEY and steps and problem.answer.working:
            steps = self._without_repeats(number, steps, problem.answer.working)
        steps = _concluded_once(problem, steps)
        title = Marked(statement(problem), "heading")
        if is_titled:
            answer = _untitled(answer, title)
        elif title not in answer and not any(has_role(block, "answer") for block in answer):
            yield f"In symbols: {statement(problem)}"
        yield from (*steps, *answer)

    def closing(self) -> Iterator[Claim]:
        report = self._report
        for line in report.wrong:
            yield Marked(f"This does not hold, which is a fault in probtui: {TEXT.write(line)}", "bad")
        if report.checked and not report.wrong:
            but = f" but {counted(len(report.unchecked), 'large one')}" if report.unchecked else ""
            yield Marked(f"✓ sympy re-evaluated every equation of the working{but}, and agrees.", "dim")

    def _working(self, problem: Problem) -> list[Outline]:
        working = problem.answer.working
        if not working or not working.derive or not (self._detail or working.always_shown):
            return []
        steps = outline(written_steps(working, problem.result.settings), max(self._detail, Detail.BRIEF))
        if self._detail:
            report = recheck(steps, _RECHECK_SECONDS)
            self._report.checked += report.checked
            self._report.unchecked += report.unchecked
            self._report.wrong += report.wrong
        return steps_without_hints(steps)

    def _answer(self, problem: Problem) -> list[Block]:
        values = (row.value for row in problem.result.rows)
        formulas = {exact_cell(value): value for value in values if value is not None and is_formula(value)}
        detail = Detail.ALL if self._detail == Detail.ALL else Detail.KEY  # long fractions are whole, or not there
        blocks: list[Block] = []
        for block in answer_blocks(problem.answer, problem.result.settings, detail):
            if isinstance(block, Outline):
                blocks += steps_without_hints([block])
            else:
                blocks += (typeset(claim, formulas) for claim in claims_without_hints([block]))
        return blocks

    def _without_repeats(self, number: int, steps: list[Outline], working: Working) -> list[Outline]:
        """Where the working begins as an earlier one did, it says so and goes on from there."""
        texts = list(map(_text, steps_without_hints(outline(working.steps, self._detail))))  # whatever their notation
        shared = {earlier: _shared_start(steps, texts, others) for earlier, others in self._earlier.items()}
        self._earlier[number] = texts
        source = max(shared, key=shared.__getitem__, default=0)
        count = shared.get(source, 0)
        if sum(text.count("\n") for text in texts[:count]) < _WORTH_A_REFERENCE:
            return steps
        rules = dict.fromkeys(f"“{node.step.rule}”" for node in steps[:count] if node.step.rule)
        which = listed(rules, most=_MOST_NAMED_RULES) or "The first steps"
        return [Outline(Step(f"As in question {source}", [f"{which}."]), []), *steps[count:]]


def _untitled(answer: Sequence[Block], title: Marked) -> list[Block]:
    """A table still needs a caption."""
    captions = [Marked("Answer", "heading")] if any(isinstance(block, Grid) for block in answer) else []
    return [kept for block in answer for kept in (captions if block == title else [block])]


def _text(node: Outline) -> str:
    return "\n".join([repr(node.step), *map(_text, node.children)])


def _shared_start(steps: Sequence[Outline], texts: Sequence[str], others: Sequence[str]) -> int:
    """How many steps are the same. A line that goes on from the one above keeps that one."""
    count = 0
    while count < min(len(texts), len(others)) and texts[count] == others[count]:
        count += 1
    while 0 < count < len(steps) and _is_continued(steps[count]):
        count -= 1
    return count


def _is_continued(node: Outline) -> bool:
    return any(isinstance(claim, Equation) and claim.continued for claim in node.step.claims[:1])


def _concluded_once(problem: Problem, steps: list[Outline]) -> list[Outline]:
    """Where the working ends in the answer, its last line stops short of it."""
    numbers = problem.answer
    if not steps or not steps[-1].step.claims or not isinstance(numbers, Numbers) or numbers.display.in_figures:
        return steps
    *earlier, last = steps
    *claims, closing = last.step.claims
    if not isinstance(closing, Equation) or problem.command == "decide":
        return steps
    values = [row.value for row in numbers.rows]
    sides = list(closing.sides)
    while sides and _is_just(sides[-1], values):
        sides.pop()
    if len(sides) == len(closing.sides):
        return steps
    is_bare = len(sides) <= 1 and all(isinstance(side, Term) for side in sides)  # it only states the answer
    if not is_bare:
        claims.append(closing._replace(sides=tuple(sides)) if len(sides) > 1 or closing.continued else closing)
    elif last.children:
        return steps
    rest = [Outline(replace(last.step, claims=claims), last.children, last.cut)] if claims else []
    return [*earlier, *rest]


def _is_just(side: Expression, values: Sequence[Number]) -> bool:
    """Whether it is just these numbers, with nothing left to work out."""
    items = side.items if isinstance(side, Vector) else (side,)
    if len(items) != len(values):
        return False
    return all(_is_number(item, value) for item, value in zip(items, values))


def _is_number(item: Expression, value: Number) -> bool:
    if isinstance(item, Ratio | Digits):
        return close(item.value, value)
    return not isinstance(item, tuple) and close(item, value)
