"""`quiz`, `hint`, `answer` and `skip`. A question says all that it is given, so the standing evidence is left out."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import Answer, Json, Message, Question, Questions, Verdict, said
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim, Detail
from probtui.core.models.bayes_net import as_network
from probtui.core.probability.names import choose
from probtui.core.probability.query import Query
from probtui.core.tutor.quiz import TOPICS, Grade, Quiz, QuizQuestion, generate
from probtui.core.tutor.quiz_feedback import hints, report, score_line, without_solution
from probtui.core.tutor.solutions import mark_yes_or_no, solution
from probtui.sessions.commands.checking import marked
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.bare_answers import NO_WORDS, YES_WORDS
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State

_MOST_QUESTIONS = 100  # more than any worksheet needs, and each takes some queries to find
_USUAL_LENGTH = 5  # about ten minutes' work
_USUAL_TRIES = 3


class StartQuiz(NamedTuple):
    topic: str | None
    length: int | None
    tries: int | None
    seed: Node | None

    @staticmethod
    def parse(parser: Parser) -> "StartQuiz":
        topic = None
        if not parser.at_end and parser.ahead().sign != "=":
            node = parser.word("a topic")
            with node.blamed():
                topic = TOPICS[choose(node.text, TOPICS, "quiz topic")]
        options = parser.options(["n", "tries", "seed"])
        length = whole(options["n"], "n", 1) if "n" in options else None
        if length and length > _MOST_QUESTIONS:
            raise options["n"].error(f"a quiz has at most {_MOST_QUESTIONS} questions")
        tries = whole(options["tries"], "tries", 1) if "tries" in options else None
        return StartQuiz(topic, length, tries, options.get("seed"))

    def run(self, context: CommandContext) -> Outcome:
        state, model = context.state, context.required_model()
        network = as_network(model.factorised(state.evidence.horizon()))
        length = self.length or context.default("n", _USUAL_LENGTH, when_recorded=1)
        tries = self.tries or context.default("tries", _USUAL_TRIES, when_recorded=1)
        questions = generate(network, self.topic, length, context.seed(self.seed))
        quiz = Quiz(model, questions, tries)
        notes = []
        if self.length and len(questions) < self.length:
            notes.append(f"This model gives only {counted(len(questions), 'different question')}.")
        left_out = [str(condition) for condition in (*state.evidence.interventions, *state.evidence.soft)]
        if left_out:
            notes.append(f"The questions leave out {listed(left_out)}, like all standing evidence.")
        answer = Questions(
            title=str(questions[0]),
            figures=_asking(quiz),
            notes=notes,
            fields=_fields(quiz),
            questions=[Question(str(each), partial(solution, model, each, context.mode)) for each in questions],
        )
        return Outcome(answer, _with_quiz(state, quiz))


class Hint(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Hint":
        return Hint()

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        steps = hints(solution(quiz.model, quiz.question, context.mode))
        if not steps:
            return Outcome(said("It can be read straight from the model: try `show`."))
        if quiz.hints >= len(steps):
            return Outcome(said("That was the last hint; `skip` shows the solution."))
        step = steps[quiz.hints]
        heading = Marked(f"Hint {quiz.hints + 1} of {len(steps)}: {step.rule}".removesuffix(": "), "heading")
        hinted = quiz._replace(hints=quiz.hints + 1)
        return Outcome(Message(figures=[heading, *step.claims], lit=step), _with_quiz(context.state, hinted))


class AnswerQuiz(NamedTuple):
    typed: Node

    @staticmethod
    def parse(parser: Parser) -> "AnswerQuiz":
        return AnswerQuiz(parser.arithmetic())

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        verdict = self._verdict(context, quiz.question)
        if verdict.holds:
            return _settled(context.state, verdict, quiz.after_right_answer())
        mistake = verdict.fields.get("mistake")
        if mistake == "too-coarse" and quiz.tries > 1:  # it may well be right, so it costs no try
            tried = quiz
        else:
            tried = quiz.after_wrong_answer(mistake if isinstance(mistake, str) else None)
        if not tried.tries_left:
            return _settled(context.state, verdict, tried.graded(Grade.MISSED))
        again = f"Try again ({counted(tried.tries_left, 'try', 'tries')} left), or type `hint` or `skip`."
        hidden = without_solution(verdict, quiz.question)
        answer = replace(hidden, notes=[*hidden.notes, again], fields={**hidden.fields, **_fields(tried)})
        return Outcome(answer, _with_quiz(context.state, tried), repeats=True)

    def _verdict(self, context: CommandContext, question: QuizQuestion) -> Verdict:
        word = self.typed.text.lower()
        is_yes_or_no = word in (*YES_WORDS, *NO_WORDS)
        if question.is_yes_or_no:
            if not is_yes_or_no:
                raise self.typed.error("the answer to this question is yes or no", str(question))
            return mark_yes_or_no(context.state.model, question, word in YES_WORDS)
        if is_yes_or_no and word not in context.state.notebook.parameters:
            raise self.typed.error("the answer to this question is a number", str(question))
        return marked(context, Query.of(question.query), self.typed)


class Skip(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Skip":
        return Skip()

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        solved = solution(quiz.model, quiz.question, context.mode)
        if isinstance(solved, Verdict):  # its tick or cross would read as a mark
            word = "yes" if solved.holds else "no"
            solved = Message(title=solved.title, working=solved.working, notes=[f"It is {word}.", *solved.notes])
        return _settled(context.state, solved, quiz.graded(Grade.MISSED))


def _settled(state: State, answer: Answer, quiz: Quiz) -> Outcome:
    """The last question's solution, with its working if it was missed; the score; and what comes next."""
    following = _asking(quiz) if quiz.is_open else report(quiz)
    answer = replace(
        answer,
        closing=[*answer.closing, Marked(score_line(quiz), "note"), *following],
        fields={**answer.fields, **_fields(quiz)},
    )
    detail = Detail.BRIEF if quiz.grades[-1] is Grade.MISSED else Detail.NONE
    return Outcome(answer, _with_quiz(state, quiz), detail=detail, repeats=True)


def _asking(quiz: Quiz) -> list[Claim]:
    example = "yes or no (one try)" if quiz.question.is_yes_or_no else "a number, such as 0.35 or 7/20"
    return [
        Marked(f"Question {len(quiz.grades) + 1} of {len(quiz.questions)}. {quiz.question}", "heading"),
        Marked(f"Type {example}. `hint` gives a step, and `skip` the solution.", "note"),
    ]


def _fields(quiz: Quiz) -> dict[str, Json]:
    score = {grade.name.lower(): quiz.grades.count(grade) for grade in Grade}
    return {
        "question": str(quiz.question) if quiz.is_open else None,
        "tries_left": quiz.tries_left if quiz.is_open else 0,
        "score": {**score, "questions": len(quiz.questions)},
    }


def _open_quiz(state: State) -> Quiz:
    quiz = state.notebook.quiz
    if not quiz or not quiz.is_open:
        raise ProbError("no question is waiting", "`quiz` sets one")
    if not state.awaits_answer:
        raise ProbError("no question is waiting on this model", "`quiz` sets one")
    return quiz


def _with_quiz(state: State, quiz: Quiz) -> State:
    return state.with_notebook(state.notebook._replace(quiz=quiz))
