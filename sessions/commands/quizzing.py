"""`quiz`, `hint` and `answer`."""

from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim, Detail
from probtui.core.probability.names import choose
from probtui.core.tutor.quiz import TOPICS, Question, Quiz, generate
from probtui.sessions.commands import checking, methods, queries
from probtui.sessions.commands.independence import by_graph
from probtui.sessions.language.constants import whole
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_MOST = 100
_VERDICTS = {"yes": True, "true": True, "y": True, "independent": True, "no": False, "false": False, "n": False}


def quiz(turn: Turn) -> Result:
    parser, topic = turn.parser, None
    if not parser.at_end and parser.ahead().sign != "=":
        node = parser.word("a topic")
        with node.blamed():
            topic = TOPICS[choose(node.text, TOPICS, "quiz topic")]
    options = parser.options(["n", "seed"])
    parser.finish()
    count = whole(options["n"], "n", 1) if "n" in options else 1
    if count > _MOST:
        raise options["n"].error(f"a quiz has at most {_MOST} questions")
    network = turn.numeric_network()
    questions = generate(network, topic, count, turn.seed(options))
    turn.update(quiz=(turn.state.quiz or Quiz(network))._replace(network=network, waiting=questions, hints=0))
    keys = [(str(question), partial(_solution, turn, question)) for question in questions]
    return Result(str(questions[0]), figures=_asking(questions[0]), set_questions=keys)


def _asking(question: Question) -> list[Claim]:
    example = "`answer yes` or `answer no`" if question.topic == "independence" else "`answer 0.24` or `answer 6/25`"
    return [Marked(str(question), "heading"), Marked(f"Type {example}; `hint` gives one step.", "note")]


def _solution(turn: Turn, question: Question) -> Result:
    query = question.query
    if question.topic == "independence":
        return by_graph(turn.network, query.targets[:1], query.targets[1:], query.contexts)
    return queries.ask(turn, query, methods.Using("bayes" if question.topic == "bayes" else ""))


def _current(turn: Turn) -> Quiz:
    current = turn.state.quiz
    if not current or not current.waiting or current.network is not turn.network:
        raise ProbError(
            "no question is waiting" + " on this model" * bool(current and current.waiting), "`quiz` sets one"
        )
    return current


def hint(turn: Turn) -> Result:
    current = _current(turn)
    steps = _solution(turn, current.waiting[0]).steps[:-1]  # the last step is the answer
    if current.hints >= len(steps):
        return Result(
            notes=["That was the last hint." if steps else "It can be read straight from the model: try `show`."]
        )
    turn.update(quiz=current._replace(hints=current.hints + 1))
    step = steps[current.hints]
    return Result(
        figures=[Marked(f"Hint {current.hints + 1} of {len(steps)}: {step.rule}", "heading"), *step.claims], lit=step
    )


def answer(turn: Turn) -> Result:
    current, body = _current(turn), turn.parser.arithmetic()
    turn.parser.finish()
    question, *rest = current.waiting
    if question.topic != "independence":
        result = checking.mark(turn, question.query, body)
    elif body.text.lower() in _VERDICTS:
        result = _solution(turn, question)
        result.holds, result.extra = result.holds == _VERDICTS[body.text.lower()], {}
        result.notes.insert(0, "Right." if result.holds else "Not right.")
    else:
        raise body.error("the answer to this question is yes or no")
    scored = current._replace(
        waiting=rest, hints=0, right=current.right + bool(result.holds), answered=current.answered + 1
    )
    turn.update(quiz=scored)
    result.notes.append(f"Score: {scored.right} of {scored.answered}.")
    result.closing = [*result.closing, *(_asking(rest[0]) if rest else ())]
    result.repeats, result.least = True, Detail.NONE
    return result
