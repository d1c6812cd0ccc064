"""`quiz`, `hint` and `answer`. A question says all that it is given, so the standing evidence is left out."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed
from probtui.core.document.answers import Message, Question, Questions, Verdict, said
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim
from probtui.core.models.bayes_net import as_network
from probtui.core.probability.names import choose
from probtui.core.probability.query import Query
from probtui.core.tutor.quiz import TOPICS, Quiz, QuizQuestion, generate
from probtui.core.tutor.solutions import mark_yes_or_no, solution
from probtui.sessions.commands.checking import marked
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State

_MOST_QUESTIONS = 100  # more than any worksheet needs, and each takes some queries to find
_SAYS_YES = {"yes": True, "true": True, "y": True, "independent": True, "no": False, "false": False, "n": False}


class StartQuiz(NamedTuple):
    topic: str | None
    length: int
    seed: Node | None

    @staticmethod
    def parse(parser: Parser) -> "StartQuiz":
        topic = None
        if not parser.at_end and parser.ahead().sign != "=":
            node = parser.word("a topic")
            with node.blamed():
                topic = TOPICS[choose(node.text, TOPICS, "quiz topic")]
        options = parser.options(["n", "seed"])
        length = whole(options["n"], "n", 1) if "n" in options else 1
        if length > _MOST_QUESTIONS:
            raise options["n"].error(f"a quiz has at most {_MOST_QUESTIONS} questions")
        return StartQuiz(topic, length, options.get("seed"))

    def run(self, context: CommandContext) -> Outcome:
        state, model = context.state, context.required_model()
        network = as_network(model.factorised(state.evidence.horizon()))
        questions = generate(network, self.topic, self.length, context.seed(self.seed))
        left_out = [str(condition) for condition in (*state.evidence.interventions, *state.evidence.soft)]
        answer = Questions(
            title=str(questions[0]),
            figures=_asking(questions[0]),
            notes=[f"The questions leave out {listed(left_out)}, like all standing evidence."] if left_out else [],
            questions=[Question(str(each), partial(solution, model, each, context.mode)) for each in questions],
        )
        earlier = state.notebook.quiz or Quiz(model)  # its score carries on
        return Outcome(answer, _with_quiz(state, earlier._replace(model=model, waiting=questions, hints=0)))


class Hint(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Hint":
        return Hint()

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        working = solution(quiz.model, quiz.waiting[0], context.mode).working
        steps = working.steps[:-1] if working else []  # the last step is the answer
        if not steps:
            return Outcome(said("It can be read straight from the model: try `show`."))
        if quiz.hints >= len(steps):
            return Outcome(said("That was the last hint."))
        step = steps[quiz.hints]
        heading = Marked(f"Hint {quiz.hints + 1} of {len(steps)}: {step.rule}", "heading")
        hinted = quiz._replace(hints=quiz.hints + 1)
        return Outcome(Message(figures=[heading, *step.claims], lit=step), _with_quiz(context.state, hinted))


class AnswerQuiz(NamedTuple):
    typed: Node

    @staticmethod
    def parse(parser: Parser) -> "AnswerQuiz":
        return AnswerQuiz(parser.arithmetic())

    def run(self, context: CommandContext) -> Outcome:
        quiz = _open_quiz(context.state)
        verdict = self._verdict(context, quiz.waiting[0])
        scored = quiz.after_answer(verdict.holds)
        next_question = _asking(scored.waiting[0]) if scored.waiting else []
        answer = replace(
            verdict,
            notes=[*verdict.notes, f"Score: {scored.right} of {scored.answered}."],
            closing=[*verdict.closing, *next_question],
        )
        return Outcome(answer, _with_quiz(context.state, scored), repeats=True)

    def _verdict(self, context: CommandContext, question: QuizQuestion) -> Verdict:
        if not question.is_yes_or_no:
            return marked(context, Query.of(question.query), self.typed)
        word = self.typed.text.lower()
        if word not in _SAYS_YES:
            raise self.typed.error("the answer to this question is yes or no")
        return mark_yes_or_no(context.state.model, question, _SAYS_YES[word])


def _asking(question: QuizQuestion) -> list[Claim]:
    example = "`answer yes` or `answer no`" if question.is_yes_or_no else "`answer 0.24` or `answer 6/25`"
    return [Marked(str(question), "heading"), Marked(f"Type {example}; `hint` gives one step.", "note")]


def _open_quiz(state: State) -> Quiz:
    quiz = state.notebook.quiz
    if not quiz or not quiz.waiting:
        raise ProbError("no question is waiting", "`quiz` sets one")
    if quiz.model is not state.model:
        raise ProbError("no question is waiting on this model", "`quiz` sets one")
    return quiz


def _with_quiz(state: State, quiz: Quiz) -> State:
    return state.with_notebook(state.notebook._replace(quiz=quiz))
