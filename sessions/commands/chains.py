"""Filtering, prediction, smoothing, Viterbi, and the stationary distribution."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.expression import Term, equation, plus, times
from probtui.core.base.linear import EXACT_STATES
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, listed
from probtui.core.derivation.trellis import Trellis
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Step
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.guards import impossible, is_possible_alone
from probtui.core.inference.stationary import closed_classes
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.temporal import NOW, at
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.events import And, Event, as_events, conjuncts, mentioned, truth_table
from probtui.core.probability.observations import UNKNOWN, Observations
from probtui.core.probability.variable import Variable, split_time, worlds
from probtui.sessions import timeline
from probtui.sessions.commands.explaining import best_assignment
from probtui.sessions.commands.sequences import Span, named_span, template_of, timed_variable
from probtui.sessions.language.constants import whole
from probtui.sessions.language.resolver import is_sequence
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_SHOWN_ROWS, _ECHOED = 200, 30


def _chain(turn: Turn, names: Sequence[str], evidence: Observations, last: int) -> Chain:
    template = template_of(turn)
    if evidence.others:
        raise ProbError(
            f"this needs observations of single states in time, and {evidence.others[0]} is not one",
            "ask with P(…) instead",
        )
    series = {variable.name: states for variable, states in evidence.series.items()}
    return Chain(template, names, series, max(last, evidence.last_time), {"exact": True, "float": False}.get(turn.mode))


def _evidence_and_options(turn: Turn, allowed: Sequence[str]) -> tuple[Observations, dict[str, Node]]:
    options = turn.parser.options(allowed)
    events = turn.resolver.events(turn.parser.evidence(allowed))
    options |= turn.parser.options(allowed)
    turn.parser.finish()
    return with_events(turn, events), options


def with_events(turn: Turn, events: Sequence[Event]) -> Observations:
    """The standing evidence and the line's own, which may not contradict it."""
    evidence = turn.state.evidence
    for event in conjuncts(events):
        for old in evidence.replaced_by(event):
            if not is_possible_alone([old, event]):
                raise impossible(BayesNet.of_blanks(event.variables), [old, event])
        evidence = evidence.with_event(event)
    return evidence


def _span(turn: Turn, node: Node) -> Span | None:
    """The times that are asked for, as in `Weather[10]` or `Weather[2..5]`. None for a name with no index."""
    if span := named_span(turn, node):
        return span if is_sequence(node) else None
    variable = turn.resolver.find_variable(node)
    timed = split_time(variable.name) if variable else None
    if not variable or not timed:
        if node.kind == "index":
            turn.resolver.variable(node)
        timed_variable(turn, node)
        raise node.error(f"{node.text} does not change over time")
    return Span(Variable(timed[0], variable.states), timed[1], timed[1] + 1)


def _whole_variable(turn: Turn, node: Node, hint: str) -> str:
    span = named_span(turn, node)
    if _span(turn, node) or not span:
        raise node.error(f"{node.text} names a time, and the whole variable is needed here", hint)
    return span.variable.name


def _by_day(turn: Turn, kind: str, ahead: int = 0) -> Result:
    node = turn.parser.arithmetic()
    span = _span(turn, node)
    name = span.variable.name if span else _whole_variable(turn, node, "")
    evidence, options = _evidence_and_options(turn, ["ahead"])
    template = template_of(turn)
    if "ahead" in options:
        if span and span.stop is not None:
            raise options["ahead"].error(f"{node.text} already gives the time", "drop ahead=, or the index")
        ahead = whole(options["ahead"], "ahead", 1 if kind == "predict" else 0)
    now = max(evidence.last_time, template.start)
    first = now + 1 if kind == "predict" else template.start
    times = range(first, now + ahead + 1)
    if span:
        if kind == "predict" and span.start <= evidence.last_time:
            raise node.error(
                f"time {span.start} is not after the last observation, at {now}", "use filter or smooth for it"
            )
        times = range(span.start, span.stop or max(times.stop, span.start + 1))
    chain = _chain(turn, [name], evidence, times.stop - 1)
    beliefs = chain.marginal(chain.smoothed if kind == "smooth" else chain.filtered, name)
    values = beliefs[times.start - chain.start : times.stop - chain.start]
    keys = product(map(str, times), template.steps[name].variable.states)
    rows = list(map(Row, keys, values.ravel().tolist()))
    result = _walkable(
        Result(f"{kind} {node.text if span else name}{_given(chain)}", ["t", name], rows, shown=_SHOWN_ROWS),
        Trellis(chain, kind, name, turn.state.settings.digits),
    )
    if kind == "smooth" and not span and chain.hidden == [name] and chain.length <= timeline.SHORT:
        result.notes = _disagreements(chain.since(_first_observed(evidence, chain.start)))
    return result


def _first_observed(evidence: Observations, otherwise: int) -> int:
    return min((int((states != UNKNOWN).argmax()) for states in evidence.series.values()), default=otherwise)


def _given(chain: Chain) -> str:
    sequences = [
        f"{name}[{chain.start}..] = [{', '.join(states[:_ECHOED])}{', …' * (len(states) > _ECHOED)}]"
        for name, states in chain.observations(_ECHOED + 1).items()
    ]
    return f" | {', '.join(sequences)}" if sequences else ""


def _walkable(result: Result, trellis: Trellis) -> Result:
    result.derive, result.walks, result.opens_walk = trellis.derivation, {"trellis": lambda _: trellis}, True
    return result


def filtering(turn: Turn) -> Result:
    return _by_day(turn, "filter")


def predict(turn: Turn) -> Result:
    return _by_day(turn, "predict", ahead=1)


def smooth(turn: Turn) -> Result:
    return _by_day(turn, "smooth")


def viterbi(turn: Turn) -> Result:
    """The path from the first observed time, as in the books. Earlier times are summed out."""
    nodes = turn.parser.separated(turn.parser.arithmetic)
    hint = "from= gives the first time of the path, and `map` takes any times"
    names = list(dict.fromkeys(_whole_variable(turn, node, hint) for node in nodes))
    evidence, options = _evidence_and_options(turn, ["from"])
    whole_chain, steps = _chain(turn, names, evidence, 0), template_of(turn).steps
    first, last = _first_observed(evidence, whole_chain.start), max(evidence.last_time, whole_chain.start)
    if "from" in options:
        first = whole(options["from"], "from", whole_chain.start)
        if first > last:
            raise options["from"].error(f"the observations end at time {last}")
    seen = {name: states[first - whole_chain.start :] for name, states in whole_chain.series.items()}
    known = [name for name, states in seen.items() if (states != UNKNOWN).sum() == last - first + 1]
    if any(variable.name.removesuffix(NOW) not in (*names, *known) for variable in whole_chain.variables):
        # Summing the others out leaves no chain, so it is a general MAP.
        variables = [at(steps[name].variable, time) for time in range(first, last + 1) for name in names]
        return best_assignment(turn, f"viterbi {', '.join(names)}", variables, tuple(evidence))
    chain = whole_chain.since(first)
    states = np.unravel_index(chain.path, chain.shape)
    columns = [
        np.array(steps[name].variable.states, dtype=object)[states[chain.hidden.index(name)]].tolist() for name in names
    ]
    path = tuple(map(", ".join, zip(*columns)))
    result = Result(
        f"viterbi {', '.join(names)}{_given(whole_chain)}",
        [f"{', '.join(names)}[{time}]" for time in range(first, last + 1)],
        [Row(path, chain.path_probability)],
    )
    result.figures, result.keyless = [" → ".join(path[:_SHOWN_ROWS]) + " …" * (len(path) > _SHOWN_ROWS)], True
    result.notes = [*["Another path is just as probable."] * chain.has_tie, *_disagreements(chain)]
    return _walkable(result, Trellis(chain, "viterbi", ", ".join(names), turn.state.settings.digits))


def _disagreements(chain: Chain) -> list[str]:
    daily, names = chain.smoothed.argmax(axis=1), chain.state_names
    days = np.arange(chain.length)
    differing = np.flatnonzero(chain.smoothed[days, daily] > chain.smoothed[days, chain.path]).tolist()
    notes = [
        f"At time {chain.start + time} the likeliest state on its own is {names[daily[time]]} "
        f"({float(chain.smoothed[time].max()):.3f}), "
        f"but the best whole path has {names[chain.path[time]]}."
        for time in differing[:3]
    ]
    return notes + [f"They differ at {counted(len(differing), 'time')} in all."] * (len(differing) > 3)


def far_query(turn: Turn, node: Node) -> Result | None:
    """One variable at one time needs no unrolled network, however long the sequence. None for any other query."""
    query, template = turn.resolver.query(node), template_of(turn)
    variable = query.asked[0]
    time, evidence = template.time_of(variable), with_events(turn, query.evidence)
    if time is None or max(time, evidence.last_time) <= timeline.SHORT:
        return None
    if len(query.asked) > 1 or query.contexts or evidence.others or (query.targets and query.events):
        return None
    if any(table.cells.symbolic for table in template.network):
        return None
    name = variable.name.rpartition("[")[0]
    try:
        chain = _chain(turn, [name], evidence, time)
        belief: Array = chain.marginal(chain.smoothed[time - chain.start], name)[0]
    except TooLargeError:  # the unrolled network may still do
        return None
    if query.targets:
        rows = list(map(Row, product(variable.states), belief.tolist()))
    else:
        rows = [Row((), sum(belief[truth_table(And(query.events), mentioned(query.events))].tolist()))]
    result = Result(f"P({written(query.left)}{_given(chain)})", [target.name for target in query.targets], rows)
    result.derive = lambda: Trellis(chain, "smooth", name, turn.state.settings.digits).steps_for(time - chain.start)
    return result


def stationary(turn: Turn) -> Result:
    name = _whole_variable(turn, turn.parser.arithmetic(), "the stationary distribution is the same at every time")
    chain = Chain(template_of(turn), [name], {}, 0, exact=False)
    chain = Chain(template_of(turn), [name], {}, 0, exact=turn.mode != "float" and chain.size <= EXACT_STATES)
    for table in (template_of(turn).steps[hidden] for hidden in chain.hidden):
        table.require_every_row("a stationary distribution needs it")
    classes, states, names = (
        closed_classes(chain.transition),
        template_of(turn).steps[name].variable.states,
        chain.state_names,
    )
    if chain.variables[1:]:
        names = [f"({written(as_events(dict(zip(chain.variables, world))))})" for world in worlds(chain.variables)]
    rows = [
        Row((*[f"class {number}"] * (len(classes) > 1), state), value)
        for number, closed in enumerate(classes, 1)
        for state, value in zip(states, chain.marginal(closed.distribution, name)[0].tolist())
    ]
    notes = [
        f"The chain is periodic, with period {closed.period}: "
        "this is its long-run average, but it need not settle there."
        for closed in classes
        if closed.period > 1
    ]
    if len(classes) > 1:
        groups = listed("{" + listed((names[state] for state in closed.states), most=5) + "}" for closed in classes)
        notes.insert(
            0,
            f"There are several stationary distributions, as it never leaves any of {groups}. "
            "Each mixture of these is one too.",
        )

    def derive() -> list[Step]:
        shown, found = range(min(chain.size, 12)), classes[0].distribution.tolist()

        def balance(to: int, weights: Sequence[object]) -> object:
            return plus(
                times((chain.transition.item(source, to), weights[source]))
                for source in range(chain.size)
                if chain.transition[source, to] != 0
            )

        unknowns = [Term("π", (state,)) for state in names]
        return [
            Step(
                "Transitions",
                [Grid(["from", *names[:12]], [(names[row], *chain.transition[row, :12].tolist()) for row in shown])],
            ),
            Step(
                "Balance",
                [
                    "One step must leave the distribution as it was, and it sums to 1.",
                    *(equation(unknowns[to], balance(to, unknowns)) for to in shown),
                ],
            ),
            Step(
                "Solution",
                [equation(unknowns[to], balance(to, found), found[to]) for to in shown],
                opens_at=Detail.BRIEF,
            ),
        ]

    return Result(f"stationary {name}", [*["class"] * (len(classes) > 1), name], rows, notes, derive=derive)
