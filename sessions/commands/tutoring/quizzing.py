"""`quiz`, `hint`, `answer` and `skip`. A question says all that it is given, so the standing evidence is left out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.graph import reach
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import Answer, Json, Message, Question, Questions, Verdict, said
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim, Detail
from probtui.core.models.bayes_net import BayesNet, NetworkModel, as_network
from probtui.core.models.model import Model
from probtui.core.probability.names import choose
from probtui.core.probability.query import Query
from probtui.core.tutor import exercises
from probtui.core.tutor.exercises import Exercise
from probtui.core.tutor.quiz import (
    TOPICS,
    AnyQuestion,
    Grade,
    Quiz,
    QuizQuestion,
    generate,
    is_on_the_model,
    is_yes_or_no,
)
from probtui.core.tutor.quiz_feedback import hints, report, score_line, without_solution
from probtui.core.tutor.solutions import mark_yes_or_no, solution
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.checking import marked_query
from probtui.sessions.commands.tutoring.exercising import marked_exercise, on_the_model, solved, word_problems
from probtui.sessions.language.bare_answers import NO_WORDS, YES_WORDS
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State

_TOPICS = (*TOPICS, *exercises.TOPICS)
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
                topic = _TOPICS[choose(node.text, _TOPICS, "quiz topic")]
        options = parser.options(["n", "tries", "seed"])
        length = whole(options["n"], "n", 1) if "n" in options else None
        if length and length > _MOST_QUESTIONS:
            raise options["n"].error(f"a quiz has at most {_MOST_QUESTIONS} questions")
        tries = whole(options["tries"], "tries", 1) if "tries" in options else None
        return StartQuiz(topic, length, tries, options.get("seed"))

    def run(self, context: CommandContext) -> Outcome:
        state = context.state
        length = self.length or context.default("n", _USUAL_LENGTH, when_recorded=1)
        tries = self.tries or context.default("tries", _USUAL_TRIES, when_recorded=1)
        questions = self._questions(context, length, context.seed(self.seed))
        quiz = Quiz(state.model, questions, tries)
        notes = []
        if self.length and len(questions) < self.length:
            source = "model" if all(map(is_on_the_model, questions)) else "topic"
            notes.append(f"This {source} gives only {counted(len(questions), 'different question')}.")
        left_out = [str(condition) for condition in (*state.evidence.interventions, *state.evidence.soft)]
        if left_out and any(map(is_on_the_model, questions)):
            notes.append(f"The questions leave out {listed(left_out)}, like all standing evidence.")
        answer = Questions(
            title=str(questions[0]),
            figures=_asking(quiz),
            notes=notes,
            fields=_fields(quiz),
            questions=[_for_export(context, each) for each in questions],
        )
        return Outcome(answer, _with_quiz(state, quiz))

    def _questions(self, context: CommandContext, length: int, seed: int) -> Sequence[AnyQuestion]:
        session, state = context.session, context.state
        if self.topic in exercises.TOPICS:
            own = on_the_model(session, state, [self.topic], length, seed)
            return [*own, *word_problems(self.topic, length - len(own), seed)]
        if not state.model.names:
            raise ProbError("there is no model yet", "`load train`, or take a topic that needs none: `quiz counting`")
        network = _discrete_part(as_network(state.model.factorised(state.evidence.horizon())))
        questions: Sequence[AnyQuestion] = generate(network, self.topic, length, seed) if network else []
        if not self.topic and (not questions or _has_random_variables(state.model)):
            own = on_the_model(session, state, exercises.TOPICS, length, seed)
            questions = [each for pair in zip_longest(own, questions) for each in pair if each][:length]
        if not questions:
            raise ProbError(f"this model is too small for a question on {self.topic or 'anything'}", "try `load train`")
        return questions


def _discrete_part(network: BayesNet) -> BayesNet:
    """Without the continuous variables, and whatever depends on them."""
    if not network.names.has_continuous:
        return network
    left_out = reach((table.name for table in network if table.variable.is_continuous), network.children_of)
    return BayesNet(table for table in network if table.name not in left_out)


def _has_random_variables(model: Model) -> bool:
    """Named distributions or draws. On any other model, a seed has to give the questions that it always gave."""
    return isinstance(model, NetworkModel) and (bool(model.names.hands) or any(t.is_named for t in model.network))


def _solution(context: CommandContext, question: AnyQuestion) -> Answer:
    if isinstance(question, Exercise):
        return solved(context.session, context.state, question)
    return solution(context.state.model, question, context.mode)


def _for_export(context: CommandContext, question: AnyQuestion) -> Question:
    solve = partial(_solution, context, question)
    if isinstance(question, Exercise):
        return Question(str(question), solve, question.line, question.setup)
    return Question(str(question), solve)


class Hint(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Hint":
        return Hint()

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        steps = hints(quiz.question, _solution(context, quiz.question))
        if not steps:
            return Outcome(said("It can be read straight from the model: try `show`."))
        if quiz.hints >= len(steps):
            return Outcome(said("That was the last hint; `skip` shows the solution."))
        step = steps[quiz.hints]
        heading = Marked(f"Hint {quiz.hints + 1} of {len(steps)}: {step.rule}".removesuffix(": "), "heading")
        hinted = quiz._replace(hints=quiz.hints + 1)
        lit = step if is_on_the_model(quiz.question) else None
        return Outcome(Message(figures=[heading, *step.claims], lit=lit), _with_quiz(context.state, hinted))


class AnswerQuiz(NamedTuple):
    typed: Node
    whole: Node  # with any brackets that it begins with

    @staticmethod
    def parse(parser: Parser) -> "AnswerQuiz":
        start = parser.next.start
        typed = parser.arithmetic()
        return AnswerQuiz(typed, parser.node("answer", start))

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

    def _verdict(self, context: CommandContext, question: AnyQuestion) -> Verdict:
        word = self.typed.text.lower()
        is_word = word in (*YES_WORDS, *NO_WORDS)
        if isinstance(question, QuizQuestion) and is_yes_or_no(question):
            if not is_word:
                raise self.typed.error("the answer to this question is yes or no", str(question))
            return mark_yes_or_no(context.state.model, question, word in YES_WORDS)
        if is_word and word not in context.state.notebook.parameters:
            raise self.typed.error("the answer to this question is a number", str(question))
        if isinstance(question, Exercise):
            return marked_exercise(context.session, context.state, question, self.whole)
        return marked_query(context, Query.of(question.query), self.typed)


class Skip(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Skip":
        return Skip()

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        answer = _solution(context, quiz.question)
        if isinstance(answer, Verdict):  # its tick or cross would read as a mark
            word = "yes" if answer.holds else "no"
            answer = Message(title=answer.title, working=answer.working, notes=[f"It is {word}.", *answer.notes])
        return _settled(context.state, answer, quiz.graded(Grade.MISSED))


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
    example = "yes or no (one try)" if is_yes_or_no(quiz.question) else "a number, such as 0.35 or 7/20"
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
