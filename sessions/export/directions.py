"""What a problem asks, in words that leave no doubt and say nothing of the answer.

Many answers have their rows sorted by value, or have the answer for a row's key. So rows are read only where they are
in the order of declaration.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from probtui.core.base.words import counted, listed
from probtui.core.derivation.from_data.em_summary import Fitted
from probtui.core.learning.model import Learned
from probtui.core.models.facts import Facts
from probtui.core.probability.variable import MOMENTS
from probtui.sessions.export.problem import Problem

_MOST_NAMED_ROWS = 12  # more would not read as a sentence
_MOST_NAMED_TIMES = 4  # more are given as a range
_FOLDERS = re.compile(r'[^"=]*[/\\]')  # of a path, which mean nothing to a student
_RESTS_ON = {
    "filter": "given the observations up to that time",
    "smooth": "given all the observations",
    "predict": "given the observations so far",
}
_A_DRAW = "A draw takes the first state whose cumulative probability exceeds it."
_DRAWS = f"Use the draws in turn, for parents first and otherwise in the order of the model. {_A_DRAW}"
_PARTICLE_DRAWS = (
    "At each time after the first, every particle moves, on one draw each. At a time with an observation they are "
    f"weighed, and then resampled on one draw each, from the states' total weights in their order. {_A_DRAW} "
    "If every weight is 0, those draws pick the states uniformly instead. Give the shares after that."
)

_METHOD_NAMES = {
    "bayes": "Bayes' rule",
    "enumeration": "enumeration",
    "elimination": "variable elimination",
    "junction": "a junction tree",
    "prior": "prior sampling",
    "rejection": "rejection sampling",
    "weighting": "likelihood weighting",
    "gibbs": "Gibbs sampling",
    "loopy": "loopy belief propagation",
    "meanfield": "mean field",
}

_UNDIRECTED = {
    "separate": "Give a minimal set that separates the two sides, beyond what is given; or say that there is none.",
    "independences": "For each pair that has no edge, give a minimal set that separates it.",
    "parameters": "Count the numbers in the potentials, and then the free numbers in the full joint table.",
}

_DIRECTIONS = {
    "adjust": "Give a minimal back-door set or, failing that, a front door; or say that there is none.",
    "separate": "Give a minimal set that d-separates the two sides, beyond what is given; or say that there is none.",
    "independences": "For each pair that has no arrow, give a minimal set that d-separates it.",
    "equivalent": "Which arrows point the same way in every graph that states the same independences? Say why.",
    "partition": "Give Z: the product of the factors, summed over the worlds that fit any evidence.",
    "blanket": "Name the variables of the Markov blanket.",
    "classes": "Give the communicating classes, as sets of states. Say which are recurrent, and give their periods.",
    "parameters": "Count the free numbers in the network, and then those in its full joint table.",
    "inform": "Give its mutual information with each other unobserved variable, in bits, and name the best to observe.",
    "vpi": "Give the VPI of each variable that could be seen before deciding, and name the best.",
    "impact": "An observation's impact is this probability, less what it would be without it. Rank them by size.",
    "delete": "Give the new tables, and KL(old ‖ new) over the other variables, in bits.",
    "merge": "Give the new tables, and KL(old ‖ new) over the new states, in bits.",
    "reverse": "Give the new tables of both variables, so that the joint distribution stays as it is.",
    "solve": "Give every value of the parameter for which this holds.",
    "plot": "Give it as a formula, and sketch that.",
    "transition": "Give the probability of each page, in the order of the table.",
    "classify": "Give the most probable class of each of these rows, with its probability.",
    "worlds": "List the possible worlds, and mark those that count.",
    "sample": "Give the state of every variable in each sample.",
}


def statement(problem: Problem) -> str:
    """The question in symbols, with the standing evidence written into it."""
    if problem.heading:
        return problem.heading
    has_outcomes_in_line = problem.is_on_beliefs and not problem.written
    if has_outcomes_in_line or problem.command in ("solve", "plot", "factor", "sample"):
        return problem.line  # its title leaves out a part of the question
    return problem.answer.title or problem.line


def directions(problem: Problem) -> str:
    """What to give, in which order, and by which method."""
    if problem.command in _UNDIRECTED and not problem.state.model.is_directed:
        sentences = [_UNDIRECTED[problem.command]]
    elif problem.command in _DIRECTIONS:
        sentences = [_DIRECTIONS[problem.command]]
    else:
        sentences = list(_WRITERS.get(problem.command, _distribution)(problem))
    method = problem.method
    if method and problem.command in ("filter", "predict"):
        return " ".join([*sentences, *_particles(problem)])
    if method and problem.command not in ("learn", "pagerank"):
        sentences.append(f"Use {_method_text(method)}.")
    if "draws" in problem.options:
        sentences.append(_DRAWS)
    return " ".join(sentences)


def _method_text(method: str) -> str:
    """For what follows `using`."""
    method, _, file = method.partition(" from ")
    name, _, options = method.partition(" ")
    if name in _METHOD_NAMES and (not options or "=" in options.split()[0]):
        method = _METHOD_NAMES[name] + (f", with {options}" if options else "")
    return f"{method}, on the samples of {_FOLDERS.sub('', file, count=1)}" if file else method


def _distribution(problem: Problem) -> Iterator[str]:
    if isinstance(problem.state.model, Facts):  # its rows would tell which of the two it is
        yield "Give its value or, if the facts leave it open, its least and its greatest."
        return
    columns, rows = problem.result.columns, problem.result.rows
    if not columns:
        return
    if [row.key for row in rows] == [(moment,) for moment in MOMENTS]:
        yield f"Give the mean of {columns[0]}, and then its variance."
        return
    if len(columns) == 1:
        yield f"Give a number for each state of {columns[0]}, in this order: {_in_order([row.key[0] for row in rows])}."
        return
    cases = [f"({', '.join(row.key)})" for row in rows[:_MOST_NAMED_ROWS]]
    rest = f", and so on: {counted(len(rows), 'number')}" if len(rows) > len(cases) else ""
    yield f"Give a number for each ({', '.join(columns)}), in this order: {', '.join(cases)}{rest}."


def _in_order(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= _MOST_NAMED_ROWS else f"from {names[0]} to {names[-1]}"


def _explanation(problem: Problem) -> Iterator[str]:
    names = ", ".join(problem.result.columns)
    yield f"Give the most probable joint assignment of {names}, in that order, and its probability given the evidence."


def _path(problem: Problem) -> Iterator[str]:
    first, last = problem.result.columns[0], problem.result.columns[-1]
    yield f"Give the most probable sequence of states from {first} to {last}, and its probability given the evidence."


def _by_time(problem: Problem) -> Iterator[str]:
    rows, name = problem.result.rows, problem.result.columns[-1]
    times = list(dict.fromkeys(row.key[0] for row in rows))
    when = f"t = {listed(times)}" if len(times) <= _MOST_NAMED_TIMES else f"each t from {times[0]} to {times[-1]}"
    if tuple(dict.fromkeys(row.key[-1] for row in rows)) == tuple(MOMENTS):
        yield f"Give the mean of {name}, and then its variance, at {when}, {_RESTS_ON[problem.command]}."
        return
    yield f"Give the distribution of {name} at {when}, {_RESTS_ON[problem.command]}."
    if len(times) == 1:
        yield f"Take its states in this order: {_in_order([row.key[-1] for row in rows])}."
    else:
        yield from _distribution(problem)


def _particles(problem: Problem) -> Iterator[str]:
    options = problem.options
    given = [f"{name}={options[name]}" for name in ("n", "particles", "draws", "seed") if name in options]
    yield f"Use a particle filter, with {listed(given)}." if given else "Use a particle filter."
    if "draws" in options:
        yield _PARTICLE_DRAWS


def _posteriors(problem: Problem) -> Iterator[str]:
    names = list(dict.fromkeys(row.key[0] for row in problem.result.rows))
    yield f"Give the distribution of each of these, with its states in the order of the model: {_in_order(names)}."


def _removal(problem: Problem) -> Iterator[str]:
    if problem.result.columns:
        yield "Which one arrow costs the least to remove, and what does it cost?"
        yield "The cost is KL(old ‖ new) in bits, where the child's new table is the old model's conditional."
    else:
        yield "Give the child's new table, which is the old model's conditional, and KL(old ‖ new) in bits."


def _width(problem: Problem) -> Iterator[str]:
    graph = "the moral graph" if problem.state.model.is_directed else "the graph"
    if problem.result.columns:
        yield f"Give the induced width of {graph} by min-fill, min-degree and min-weight, the least first."
    else:
        yield f"Give the induced width of {graph} in this order. Min-fill orders any that it leaves out."
    yield "Of variables with equal scores, take the first declared."


def _stationary(problem: Problem) -> Iterator[str]:
    yield "Find the distribution that one step leaves unchanged."
    yield from _distribution(problem)


def _by_start(what: str, problem: Problem) -> Iterator[str]:
    starts = [", ".join(row.key) for row in problem.result.rows]
    if len(problem.result.columns) > 1:
        starts = [f"({start})" for start in starts]
    yield f"Give {what}, from each start in this order: {_in_order(starts)}." if len(starts) > 1 else f"Give {what}."


def _matrix(problem: Problem) -> Iterator[str]:
    first_row = [row.key[1] for row in problem.result.rows if row.key[0] == problem.result.rows[0].key[0]]
    states = [f"({state})" if "," in state else state for state in first_row]
    title = problem.answer.title or ""
    if title.startswith("matrix gibbs order="):  # the title names the order of a `sweep` too
        yield "A step redraws each unobserved variable in turn."
    elif title.startswith("matrix gibbs"):
        yield "A step redraws one unobserved variable, picked at random."
    yield f"Give the transition matrix, with a row for each state that is left, in this order: {_in_order(states)}."


def _decision(problem: Problem) -> Iterator[str]:
    measure = "utility" if any(table.role == "utility" for table in problem.state.network) else "loss"
    actions = listed(problem.actions, most=len(problem.actions))
    yield f"Give the expected {measure} of {actions}, and name the action to take."


def _policy(problem: Problem) -> Iterator[str]:
    """A row's key ends in the best option, which must not be shown."""
    *known, _ = problem.result.columns
    cases = [f"({', '.join(filter(None, row.key[:-1]))})" for row in problem.result.rows]
    yield "Name the best option, and give its expected utility."
    if known:
        yield f"Do so for each ({', '.join(known)}), in this order: {_in_order(cases)}."


def _independence(problem: Problem) -> Iterator[str]:
    if not problem.heading:
        yield "Must this independence hold?"
    yield "Answer yes or no, and say why."


def _reasons(problem: Problem) -> Iterator[str]:
    yield "Take in the observations one at a time, and say how each moves the probability, and why."
    yield from _distribution(problem)


def _comparison(problem: Problem) -> Iterator[str]:
    scenarios = problem.answer.fields["scenarios"]
    if isinstance(scenarios, Mapping):
        yield "Answer it in each scenario, with no other standing evidence."
        yield from (f"In {name}: {conditions}." for name, conditions in scenarios.items())
    if len(problem.result.columns) > 1:
        yield from _distribution(problem)


def _sensitivity(problem: Problem) -> Iterator[str]:
    yield "Differentiate this probability with respect to each cell, as the rest of its row keeps its proportions."
    yield f"Give the {len(problem.result.rows)} derivatives that are largest in size, in that order."
    yield "A row of two cells counts once: take the state that the question names, or else true or the first."


def _learning(problem: Problem) -> Iterator[str]:
    if isinstance(problem.answer, Fitted):
        yield problem.answer.task
    elif isinstance(problem.state.model, Learned):
        yield from _estimation(problem.state.model, is_update=problem.command == "update")
    if problem.is_on_beliefs:
        names = listed(dict.fromkeys(row.key[0] for row in problem.result.rows))
        yield f"Give the posterior of {names} after these outcomes: its mean, and then its variance."


def _estimation(model: Learned, is_update: bool) -> Iterator[str]:
    choices = model.choices
    finds_arrows = model.structure.search is not None and not is_update
    yield "Find the arrows, and estimate every table." if finds_arrows else "Estimate every table from the data."
    if choices.label:
        yield f"The class is {choices.label}."
    if model.method.name == "hill-climb":
        yield f"A variable has at most {counted(choices.most_parents, 'parent')}."
    if not all(variable.is_continuous for variable in model.network.variables):
        yield f"Add {choices.smoothing} to every count." if choices.smoothing else "Use no smoothing."
    if choices.continuous and not choices.label:
        yield f"Take {listed(choices.continuous)} to be normal, and fit by least squares on any continuous parents."
    elif choices.continuous:
        yield f"Take {listed(choices.continuous)} to be normal within each class."


def _ranks(problem: Problem) -> Iterator[str]:
    if problem.method.lower().startswith("sampl"):
        yield f"Estimate the rank of each page with a random surfer: {problem.method}."
        return
    rounds = problem.state.notebook.rounds
    subject = "the rank of each page" if problem.command == "pagerank" else "this page's rank"
    tolerance = problem.options.get("tolerance")
    if tolerance:  # the number of rounds is then a part of the answer
        yield f"From equal ranks, iterate until no rank changes by more than {tolerance}."
        yield f"Give {subject}."
    elif rounds is None:
        yield f"Give {subject}, once the ranks have converged."
    else:
        yield f"Start from equal ranks, and give {subject} after {counted(rounds, 'round')}."
    if problem.command == "pagerank":
        yield "Take the pages in the order of their names."


_WRITERS: Mapping[str, Callable[[Problem], Iterator[str]]] = {
    "mpe": _explanation,
    "map": _explanation,
    "viterbi": _path,
    "filter": _by_time,
    "smooth": _by_time,
    "predict": _by_time,
    "width": _width,
    "posterior": _posteriors,
    "remove": _removal,
    "stationary": _stationary,
    "reach": partial(_by_start, "the probability of getting there"),
    "time": partial(_by_start, "the expected number of steps, which may be infinite"),
    "matrix": _matrix,
    "decide": _decision,
    "policy": _policy,
    "independence": _independence,
    "explain": _reasons,
    "compare": _comparison,
    "sensitivity": _sensitivity,
    "learn": _learning,
    "update": _learning,
    "pagerank": _ranks,
    "rank": _ranks,
}
