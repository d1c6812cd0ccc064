"""An assignment as a .prob file: one to fill in, with `check … = ?` for each question, or its key."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from textwrap import wrap
from typing import NamedTuple

from probtui.core.base.numbers import Number, approximate, exact_text, is_formula
from probtui.core.base.words import printable, quoted, spelled
from probtui.core.document.answers import Listing, Numbers, Verdict
from probtui.core.document.step import plain
from probtui.core.learning.model import Learned
from probtui.core.probability.standing import Standing
from probtui.sessions.export import model_text
from probtui.sessions.export.problem import Item, Problem, Prose, problems_in
from probtui.sessions.export.tasks import directions, statement
from probtui.sessions.export.worksheet import cases_to_classify
from probtui.sessions.state import State

_WIDTH = 100  # of a comment
_LONGEST_EXACT = 40  # characters of a fraction in a key
_KEY_DIGITS = 8  # significant, in place of a longer one
_MOST_NUMBERS = 200  # in one answer; nobody would type more
_HOW = "Put your answer in place of each ?: a fraction, a decimal with four digits or so, or a list such as <0.7, 0.3>."
_FORMS = {
    "decide": "Type the action.",
    "impact": "Type the observation whose impact is the largest.",
    "inform": "Type the best variable.",
    "mpe": "Type the states, with commas.",
    "map": "Type the states, with commas.",
    "viterbi": "Type the states, as [first, second, …].",
    "blanket": "Type them as {A, B}.",
    "pagerank": "Type them in the order of the pages' names.",
}

Trial = Callable[[State, Sequence[str]], bool]  # whether the lines all run from that state, and any check holds


class FillIn(NamedTuple):
    questions: str
    key: str
    unmarked: Sequence[int]  # the numbers of the questions that stand as comments


def fill_in(items: Sequence[Item], title: str, holds: Trial) -> FillIn:
    writer = _Writer(holds)
    writer.questions += [*_comment(f"{title}: worksheet"), *_comment(_HOW), ""]
    writer.key += [*_comment(f"{title}: answer key, for `probtui mark`"), ""]
    problems = problems_in(items)
    if problems and problems[0].state.settings.arithmetic != "auto":
        writer.both([f"set arithmetic {problems[0].state.settings.arithmetic}"])
    for item in items:
        if isinstance(item, Prose):
            writer.prose(item)
        else:
            writer.problem(item)
    return FillIn("\n".join(writer.questions), "\n".join(writer.key), writer.unmarked)


class _Writer:
    """Writes the two files side by side, and remembers what their lines have established."""

    def __init__(self, holds: Trial) -> None:
        self._holds = holds
        self.questions: list[str] = []
        self.key: list[str] = []
        self.unmarked: list[int] = []
        self._number = 0
        self._model: Sequence[str] = []
        self._evidence: Sequence[str] = []
        self._scenarios: Mapping[str, Standing] = {}
        self._corpus: Sequence[str] = []
        self._factors: set[str] = set()  # those that earlier questions have worked out

    def both(self, lines: Sequence[str]) -> None:
        if lines:
            self.questions += [*lines, ""]
            self.key += [*lines, ""]

    def prose(self, prose: Prose) -> None:
        if prose.is_for_key:
            self.key += [*_comment(prose.text), ""]
        else:
            self.both(_comment(prose.text))

    def problem(self, problem: Problem) -> None:
        self._number += 1
        if problem.is_on_corpus:
            self._state_corpus(problem)
        else:
            self._state_model(problem)
            if problem.command == "compare":
                self._state_scenarios(problem.state)
            self._state_evidence(problem.state.evidence)
        question, answer = _question_text(problem), _answer_text(problem)
        has_factors = problem.command != "factor" or self._factors >= problem.worked_factors
        is_marked = bool(answer) and has_factors and self._holds(problem.state, [f"check {problem.line} = {answer}"])
        head = _comment(f"{self._number}. {problem.wording or statement(problem)}")
        if is_marked:
            head += _comment(f"{directions(problem)} {_FORMS.get(problem.command, '')}")
            rounds = problem.state.notebook.rounds
            option = f" rounds={rounds}" if problem.command == "rank" and rounds is not None else ""
            self.questions += [*head, f"check {question} = ?{option}", ""]
            self.key += [*head, f"check {question} = {answer}{option}", ""]
        else:
            self.unmarked.append(self._number)
            in_symbols = f"{statement(problem)}. " if problem.wording else ""
            head += _comment(f"{in_symbols}{directions(problem)} Answer this one on paper.")
            self.both([*head, *(f"# {row}" for grid in cases_to_classify(problem) for row in plain(grid).split("\n"))])
        if problem.command == "factor" and has_factors:  # later questions may build on it
            self.both([problem.line])
            self._factors.add(problem.factor_name)

    def _state_corpus(self, problem: Problem) -> None:
        """A `pagerank` question is the last of its own sources, and its `check` ranks nothing for later lines."""
        lines = problem.sources[:-1] if problem.command == "pagerank" else problem.sources
        if lines and lines != self._corpus:
            self.both(lines)
            self._corpus = lines

    def _state_model(self, problem: Problem) -> None:
        """Only the new lines if the model has just grown, and otherwise all of it afresh."""
        lines = self._model_lines(problem)
        if lines[: len(self._model)] == self._model:
            self.both(lines[len(self._model) :])
        else:
            self.both(["new", *lines])
            self._evidence, self._scenarios, self._corpus, self._factors = [], {}, [], set()
        self._model = lines

    def _model_lines(self, problem: Problem) -> list[str]:
        state, model = problem.state, problem.state.model
        parameters = list(model_text.parameter_lines(state))
        if isinstance(model, Learned) and problem.sources:
            tables = [*model_text.learning_lines(model, problem.sources, parameters)]
        else:
            tables = [*parameters, *model_text.table_lines(model, with_formulas=True)]
            if any(":=" in line for line in tables) and not self._holds(state.starting_over(), tables):
                tables = [*parameters, *model_text.table_lines(model)]
        return [*tables, *model_text.loss_lines(state), *model_text.factor_lines(state, problem.given_factors)]

    def _state_scenarios(self, state: State) -> None:
        scenarios = state.notebook.scenarios
        if list(scenarios.items()) == list(self._scenarios.items()):
            return
        self.both([f"scenario drop {quoted(name)}" for name in self._scenarios])
        for name, evidence in scenarios.items():
            self._state_evidence(evidence)
            self.both([f"scenario {quoted(name)}"])
        self._scenarios = scenarios

    def _state_evidence(self, evidence: Standing) -> None:
        lines = [f"do {str(item).removeprefix('do(').removesuffix(')')}" for item in evidence.interventions]
        lines += [f"observe {text}" for text in (*model_text.observation_texts(evidence.observed), *evidence.soft)]
        if lines[: len(self._evidence)] == self._evidence:
            self.both(lines[len(self._evidence) :])
        else:
            self.both(["retract", *lines])
        self._evidence = lines


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in wrap(printable(text), _WIDTH, break_long_words=False, break_on_hyphens=False)]


def _question_text(problem: Problem) -> str:
    return problem.sources[-1] if problem.command == "pagerank" and problem.sources else problem.line


def _answer_text(problem: Problem) -> str | None:
    """As `check` takes it. None for what a student could not be asked to type, such as a seeded estimate."""
    answer, rows = problem.answer, problem.result.rows
    options = problem.line.replace(" ", "")
    if problem.command in ("sample", "classify") or "seed=" in options or "top=" in options:
        return None
    if isinstance(answer, Verdict):
        return "yes" if answer.holds else "no"
    if isinstance(answer, Listing):
        return f"{{{', '.join(spelled(row.key[0]) for row in rows)}}}"
    if not isinstance(answer, Numbers) or not rows:
        return None
    if problem.is_on_corpus and answer.display.most_rows:  # a large web is listed by rank, which nobody could know
        return None
    if answer.gist == "best":
        best = ", ".join(map(spelled, rows[0].key))
        return f"[{best}]" if problem.command == "viterbi" else best
    if len(rows) > _MOST_NUMBERS:
        return None
    numbers = ", ".join(_number_text(row.value) for row in answer.rows)
    return numbers if len(rows) == 1 else f"<{numbers}>"


def _number_text(number: Number) -> str:
    exact = exact_text(number)
    if exact and (is_formula(number) or len(exact) <= _LONGEST_EXACT):
        return exact
    return f"{Decimal(approximate(number)):.{_KEY_DIGITS}g}"
