"""The four tasks of inference in time (Russell & Norvig, section 14.2), each with its working.

Prediction is filtering at times after the last observation.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.lazy_sequence import LazySequence
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted
from probtui.core.derivation import conditions
from probtui.core.derivation.maximising import best_assignment
from probtui.core.derivation.sequences import filtering, smoothing, viterbi
from probtui.core.derivation.sequences.time_board import TimeBoard, given_text
from probtui.core.derivation.sequences.trellis import FilteringTrellis, SmoothingTrellis, Trellis
from probtui.core.derivation.sequences.viterbi_walk import ViterbiTrellis
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.step import Step
from probtui.core.document.walk import Scene, Walk
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.grounding import ground
from probtui.core.inference.timeline import SHORT_SEQUENCE, Timeline
from probtui.core.inference.viterbi import BestPath
from probtui.core.models.temporal import at
from probtui.core.probability.conditional import Row
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.time_rows import PathRow, TimeRows

_SHOWN_ROWS = 200  # a few screens; the JSON has them all
_NAMED_DISAGREEMENTS = 3
_REFITTED = "Jeffrey's rule is fitted afresh for each time, to the evidence up to that time."


def filtered(
    timeline: Timeline, name: str, times: range, digits: int, command: str = "filter", typed: str = ""
) -> Numbers:
    """P(Xₜ | e₁:ₜ) at these times. The title has `command`, and `typed` in place of the name."""
    title = f"{command} {typed or name}{given_text(timeline)}"
    chain = timeline.chain([name], times[-1])
    board, asked = TimeBoard(chain), _steps_of(chain, times)
    beliefs = chain.marginal(chain.filtered, name)
    earlier = _refitted(timeline, name, times)
    if not earlier:
        trellis = FilteringTrellis(board, name, digits, command)
        working = _working(timeline, lambda: filtering.derive(board, name, asked), trellis)
        return _by_time(title, chain, name, times, beliefs, working)

    beliefs = beliefs.copy()  # they may be the chain's own array
    for time, other in earlier.items():
        (beliefs[time - chain.start],) = chain.marginal(other.filtered[time - chain.start], name)

    def one_time(step: int) -> Step:
        """With the times since the first of Jeffrey's reports worked again, as its likelihoods have changed."""
        own = TimeBoard(earlier.get(board.time(step), chain))
        result = filtering.forward_step(own, step, name)
        reworked = range(min(timeline.jeffrey_times) - chain.start, step)
        if reworked and step <= board.last_evidence:
            result.expand = lambda: (filtering.forward_step(own, before) for before in reworked)
        return result

    def steps() -> list[Step]:
        return [filtering.recursion(board, asked[-1]), *board.folded(asked, one_time)]

    return _by_time(title, chain, name, times, beliefs, Working(steps), [_REFITTED])


def _steps_of(chain: Chain, times: range) -> range:
    return range(times.start - chain.start, times.stop - chain.start)


def _refitted(timeline: Timeline, name: str, times: range) -> dict[int, Chain]:
    """Jeffrey's likelihoods depend on the other evidence, so a time that has seen only part needs its own chain."""
    if not timeline.jeffrey_times:
        return {}
    refitted = range(max(times.start, min(timeline.jeffrey_times)), min(times.stop, timeline.last_evidence))
    limits.CASE_QUERIES.check(len(refitted), f"name fewer times, as in {name}[{refitted.start}]")
    chains = {}
    for done, time in enumerate(refitted):
        progress.report("fitting the soft evidence to each time", done, len(refitted))
        chains[time] = timeline.until(time).chain([name], time)
    return chains


def smoothed(timeline: Timeline, name: str, times: range, digits: int, typed: str = "") -> Numbers:
    """P(Xₖ | e₁:ₜ) at these times. Unless they were typed, the notes compare them with the best path."""
    chain = timeline.chain([name], times[-1])
    beliefs = chain.marginal(chain.smoothed, name)
    compares = not typed and chain.hidden == [name] and chain.length <= SHORT_SEQUENCE
    notes = _disagreements(BestPath(chain, timeline.first)) if compares else []
    board, asked = TimeBoard(chain), _steps_of(chain, times)
    working = _working(timeline, lambda: smoothing.derive(board, name, asked), SmoothingTrellis(board, name, digits))
    return _by_time(f"smooth {typed or name}{given_text(timeline)}", chain, name, times, beliefs, working, notes)


def _by_time(
    title: str, chain: Chain, name: str, times: range, beliefs: Array, working: Working, notes: Sequence[str] = ()
) -> Numbers:
    states = chain.template.steps[name].variable.states
    rows = TimeRows(times, states, beliefs[times.start - chain.start : times.stop - chain.start])
    display = Display(most_rows=_SHOWN_ROWS)
    return Numbers(title=title, columns=["t", name], rows=rows, notes=notes, working=working, display=display)


def most_likely_sequence(timeline: Timeline, names: Sequence[str], first: int) -> Numbers:
    """From that time on, with earlier times summed out."""
    chain, subject = timeline.chain(names), ", ".join(names)
    if _has_other_unknowns(chain, names, first):  # summing them out leaves no chain, so this is a general MAP
        steps = timeline.model.steps
        variables = [at(steps[name].variable, time) for time in range(first, timeline.last + 1) for name in names]
        return best_assignment(timeline.model, f"viterbi {subject}", variables, timeline.query, timeline.mode)

    board, path = TimeBoard(chain), BestPath(chain, first)
    states = dict(zip(chain.hidden, np.unravel_index(path.states, chain.shape)))
    array = np.column_stack([states[name] for name in names])
    return Numbers(
        title=f"viterbi {subject}{given_text(timeline)}",
        columns=LazySequence(lambda: [f"{subject}[{time}]" for time in range(first, first + path.length)]),
        rows=PathRow(array, lambda: Row(_named(chain, names, array), path.probability)),
        figures=[" → ".join(_named(chain, names, array[:_SHOWN_ROWS])) + (" …" if path.length > _SHOWN_ROWS else "")],
        notes=LazySequence(partial(_path_notes, path)),
        display=Display(keyless=True),
        gist="best",
        working=_working(
            timeline, lambda: viterbi.derive(board, path), ViterbiTrellis(board, path, f"viterbi {subject}")
        ),
    )


def _named(chain: Chain, names: Sequence[str], states: Array) -> tuple[str, ...]:
    """`states` has a row for each time, and a column for each variable."""
    variables = (chain.template.steps[name].variable for name in names)
    labels = (np.array(variable.states, dtype=object)[column] for variable, column in zip(variables, states.T))
    return tuple(reduce(lambda earlier, later: earlier + ", " + later, labels).tolist())


def _path_notes(path: BestPath) -> list[str]:
    ties = ["Another path is just as probable."] if path.has_tie else []
    return [*ties, *_disagreements(path)]


def _has_other_unknowns(chain: Chain, names: Sequence[str], first: int) -> bool:
    skipped = first - chain.start
    always_seen = [
        name for name, states in chain.series.items() if len(states) == chain.length and UNKNOWN not in states[skipped:]
    ]
    has_static = len(chain.variables) > len(chain.hidden)
    return has_static or any(name not in names and name not in always_seen for name in chain.hidden)


def _disagreements(path: BestPath) -> list[str]:
    chain, steps = path.chain, path.disagreements()
    notes = []
    for step in steps[:_NAMED_DISAGREEMENTS]:
        belief = chain.smoothed[path.skipped + step]
        notes.append(
            f"At time {path.start + step} the likeliest state on its own is {chain.state_names[belief.argmax()]} "
            f"({float(belief.max()):.3f}), but the best whole path has {chain.state_names[path.states[step]]}."
        )
    if len(steps) > _NAMED_DISAGREEMENTS:
        notes.append(f"They differ at {counted(len(steps), 'time')} in all.")
    return notes


def _working(timeline: Timeline, derive: Callable[[], list[Step]], trellis: Trellis) -> Working:
    def steps() -> list[Step]:
        if not timeline.jeffrey_times:
            return derive()
        grounded = ground(timeline.model, timeline.query, timeline.mode)  # to show where the likelihoods come from
        return [*conditions.opening(grounded, timeline.mode), *derive()]

    def walk(_: Scene) -> Walk:
        if not trellis.typical:
            trellis.choose_notation()
        return trellis

    return Working(steps, {"trellis": walk}, opens_walk=True)
