"""An assignment as a .prob file: one to fill in, with `check … = ?` for each question, or its key."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from probtui.core.base.words import printable, quoted
from probtui.core.document.step import plain
from probtui.core.learning.model import Learned
from probtui.core.probability.evidence import typed_form
from probtui.core.probability.standing import Standing
from probtui.sessions.export import model_text
from probtui.sessions.export.answer_forms import answer_form, answer_text
from probtui.sessions.export.directions import directions, statement
from probtui.sessions.export.keyboard import typeable
from probtui.sessions.export.problem import Item, Problem, Prose, problems_in
from probtui.sessions.export.worksheet import cases_to_classify
from probtui.sessions.state import State

_WIDTH = 100  # of a comment
_HOW = (
    "Put your answer in place of each ?, on the same line. It is one NUMBER unless another form is given. "
    "A NUMBER is a fraction, or a decimal with a point, rounded to four digits or so."
)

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
    return FillIn("\n".join(map(typeable, writer.questions)), "\n".join(map(typeable, writer.key)), writer.unmarked)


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
        question, answer = _question_text(problem), answer_text(problem)
        has_factors = problem.command != "factor" or self._factors >= problem.worked_factors
        trial = [typeable(f"check {problem.line} = {answer}")]
        head = _comment(f"{self._number}. {problem.wording or statement(problem)}")
        if answer and has_factors and self._holds(problem.state, trial):
            head += [*_comment(directions(problem)), *_case_lines(problem), *_comment(answer_form(problem))]
            rounds = problem.state.notebook.rounds
            option = f" rounds={rounds}" if problem.command == "rank" and rounds is not None else ""
            self.questions += [*head, f"check {question} = ?{option}", ""]
            self.key += [*head, f"check {question} = {answer}{option}", ""]
        else:
            self.unmarked.append(self._number)
            in_symbols = f"{statement(problem)}. " if problem.wording else ""
            head += _comment(f"{in_symbols}{directions(problem)} Answer this one on paper.")
            self.both([*head, *_case_lines(problem)])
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
        """Only the lines that differ where those will do, and otherwise all of it afresh."""
        lines = self._model_lines(problem)
        # An edit has used the old numbers, and may have changed the names.
        may_amend = not problem.edits or lines[: len(self._model)] == self._model
        additions = _additions(self._model, lines) if may_amend else None
        if additions is not None:
            self.both(additions)
        else:
            self.both(["new", *lines])
            self._evidence, self._scenarios, self._corpus, self._factors = [], {}, [], set()
        self._model = lines

    def _model_lines(self, problem: Problem) -> list[str]:
        state, model = problem.state, problem.stated.model
        parameters = list(model_text.parameter_lines(state))
        if isinstance(model, Learned) and problem.sources:
            tables = [*model_text.learning_lines(model, problem.sources, parameters)]
        else:
            tables = [*parameters, *model_text.table_lines(model, with_formulas=True)]
            if any(":=" in line for line in tables) and not self._holds(state.starting_over(), tables):
                tables = [*parameters, *model_text.table_lines(model)]
        if problem.edited:  # EM needs to be told first
            tables += model_text.hidden_lines(problem.edited.hidden)
        tables += [*problem.edits, *model_text.hidden_lines(state.notebook.hidden)]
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
        texts = (*model_text.observation_texts(evidence.observed), *map(typed_form, evidence.soft))
        lines += [f"observe {text}" for text in texts]
        if lines[: len(self._evidence)] == self._evidence:
            self.both(lines[len(self._evidence) :])
        else:
            self.both(["retract", *lines])
        self._evidence = lines


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in wrap(printable(text), _WIDTH, break_long_words=False, break_on_hyphens=False)]


def _case_lines(problem: Problem) -> list[str]:
    return [f"# {row}" for grid in cases_to_classify(problem) for row in plain(grid).split("\n")]


def _question_text(problem: Problem) -> str:
    if problem.command == "pagerank" and problem.sources:
        return problem.sources[-1]
    return problem.written or problem.line


def _additions(old: Sequence[str], new: Sequence[str]) -> list[str] | None:
    """The lines that turn the old model into the new, if it has only grown, or has other numbers in some rows."""
    changes = [(before, after) for before, after in zip(old, new) if before != after]
    if len(new) < len(old) or not all(_is_same_row(before, after) for before, after in changes):
        return None
    return [*(after for _, after in changes), *new[len(old) :]]


def _is_same_row(before: str, after: str) -> bool:
    head, opening, _ = before.partition(" = <")
    return bool(opening) and head.startswith(("P(", "loss ", "utility ")) and after.startswith(head + opening)
