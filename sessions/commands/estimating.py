"""Answers by sampling or by loopy propagation, and `sample`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import Board
from probtui.core.derivation.convergence import EstimateWalk
from probtui.core.derivation.gibbs import GibbsWalk
from probtui.core.derivation.loopy import LoopyWalk
from probtui.core.derivation.sampling import DrawingWalk, SampleWalk
from probtui.core.formats.tables.delimited import csv_text
from probtui.core.inference import loopy
from probtui.core.inference.estimates import Estimate, cell_count, weighted_estimate
from probtui.core.inference.gibbs import Gibbs
from probtui.core.inference.guards import impossible, is_possible, require_rows
from probtui.core.inference.problem import Problem
from probtui.core.inference.queries import answer
from probtui.core.inference.sampling import Chance, Draws, Sampler
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD, refuse_parameters
from probtui.core.probability.events import And, Event, mentioned, truth_table
from probtui.core.probability.variable import Variable, labels, worlds
from probtui.sessions.commands.saving import destination, store
from probtui.sessions.language.constants import constant, items, whole
from probtui.sessions.language.syntax import Node
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_SAMPLED_WHOLE = 50  # variables; in a larger network, only those that the query depends on
_SAMPLE_OPTIONS = ("n", "seed", "draws", "steps")
_CHEAP_PLAN, _CHEAP_CHECK = 10**8, 10**6


def estimate(turn: Turn, query: Conditional, method: str, options: Mapping[str, Node]) -> Result:
    if query.contexts:
        raise ProbError(
            f"an estimate needs a state for {query.contexts[0].name}", "ask for one row of the table at a time"
        )
    limits.ANSWER_ROWS.check(cell_count(query))
    tables = _tables(turn.network, query)
    board, keys = Board(turn.network, turn.mode), [labels(query.targets, world) for world in worlds(query.targets)]
    walk, notes, extra = (
        _loopy(board, query, keys, options)
        if method == "loopy"
        else _sampled(turn, board, query, keys, tables, method, options)
    )
    return Result(rows=walk.rows, notes=notes, derive=walk.derivation, walks={method: lambda _: walk}, extra=extra)


def _tables(network: BayesNet, query: Conditional) -> list[CPD]:
    """Parents first. Refuses evidence that is impossible, wherever that is cheap to know."""
    whole_network = len(network) <= _SAMPLED_WHOLE and all(
        table.cells.holes is None and not table.cells.symbolic for table in network
    )
    tables = network.ancestral(
        network.tables if whole_network else (v.name for v in (*query.asked, *mentioned(query.evidence)))
    )
    require_rows(network, (), {table.name for table in tables})  # a sampler may come to any row that can occur
    refuse_parameters(tables, "an estimate")
    try:
        cheap = Problem.on(network, query.evidence).plan.cost < _CHEAP_PLAN
    except ProbError:
        cheap = False
    if cheap and not is_possible(network, query.evidence):
        raise impossible(network, query.evidence)
    return [part for table in tables for part in table.shown_parts()]


def _chance(turn: Turn, options: Mapping[str, Node], default: int) -> tuple[Chance, int, str]:
    """The source of random numbers, how many samples to take, and how to say where they came from."""
    count = whole(options["n"], "n", 1) if "n" in options else None
    limits.SAMPLES.check(count or 0)
    if "draws" not in options:
        seed = turn.seed(options)
        return Chance(seed), count or default, f"seed {seed}"
    if "seed" in options:
        raise options["seed"].error("with draws= there is nothing for a seed to decide", "keep one of them")
    numbers = [constant(node) for node in items(options["draws"])]
    for node, number in zip(items(options["draws"]), numbers):
        if not 0 <= number < 1:
            raise node.error(f"a draw lies from 0 up to 1, and {node.text} does not")
    return Draws(numbers), count or len(numbers), "your draws"


def _shortfall(options: Mapping[str, Node], count: int, drawn: int) -> list[str]:
    return [f"The draws ran out before n={count}."] if "n" in options and drawn < count else []


Answer = tuple[EstimateWalk, list[str], dict[str, object]]


def _sampled(
    turn: Turn,
    board: Board,
    query: Conditional,
    keys: Sequence[tuple[str, ...]],
    tables: Sequence[CPD],
    method: str,
    options: Mapping[str, Node],
) -> Answer:
    if method == "prior" and query.evidence:
        raise ProbError("prior sampling cannot use evidence", "use rejection or weighting")
    chance, count, source = _chance(turn, options, 10_000)
    limits.SAMPLED_CELLS.check(count * len(tables))
    notes: list[str] = []
    watch: Callable[[Board, Conditional, Sequence[Row], Estimate], EstimateWalk]
    if method == "gibbs":
        needed = {table.name for table in Problem.on(board.network, query.evidence, query.asked).tables} | {
            t.name for t in tables if len(tables) < 9
        }

        def chains() -> Gibbs:
            return Gibbs([table for table in tables if table.name in needed], query.evidence, count, chance.afresh())

        found = (gibbs := chains()).estimate(query)
        quality = (
            f"about {found.effective:,.0f} effective, from {counted(gibbs.chains, 'chain')} "
            f"after {counted(gibbs.burn_in, 'sweep')} of burn-in"
        )
        notes = [
            f"Zeros tie {listed(v.name for v in block.variables)}, so they are redrawn together."
            for block in gibbs.blocks
            if block.variables[1:]
        ]
        watch = partial(GibbsWalk, make=chains)
    else:

        def sampler() -> Sampler:
            return Sampler(tables, query.evidence, method == "weighting", chance.afresh())

        found = weighted_estimate(query, sampler().batches(count), method == "weighting")
        quality = (
            f"about {found.effective:,.0f} effective" if method == "weighting" else f"{found.effective:,.0f} accepted"
        )
        watch = partial(SampleWalk, make=sampler)
    said = (
        f"An estimate from {counted(found.drawn, 'sample')} ({source}), {quality}. "
        f"Standard error: {', '.join(f'{e:.2g}' for e in found.errors[:8])}."
    )
    notes += _shortfall(options, count, found.drawn if chance.exact else count)
    if found.effective < 30 and not chance.exact:
        notes.append("So few effective samples make both the estimate and its error unreliable.")
    rows = [Row(key, value) for key, value in zip(keys, found.values.tolist())]
    if not chance.exact and _is_far_off(board.network, query, found):
        missed = "the samples missed rare worlds that matter, so the estimate is far further off than its error says"
        if method == "gibbs":
            raise ProbError(missed, "use an exact method")
        notes.append(f"Do not trust it: {missed}.")
    return (
        watch(board, query, rows, found),
        [said, *notes],
        {"standard_errors": found.errors.tolist(), "effective_samples": float(found.effective)},
    )


def _is_far_off(network: BayesNet, query: Conditional, found: Estimate) -> bool:
    """No sample can tell of a world that was never drawn, but a cheap exact answer can."""
    with suppress(ProbError):
        if Problem.on(network, query.evidence, query.asked).plan.cost < _CHEAP_CHECK:
            exact = np.array([float(value) for _, value in answer(network, query, "float")])
            return bool((abs(found.values - exact) > 6 * found.errors + 10 / found.effective).any())
    return False


def loopy_history(
    network: BayesNet, query: Conditional, most: int = loopy.MOST_ROUNDS
) -> tuple[Problem, list[loopy.Round], list[tuple[int, Array]]]:
    if len(query.asked) != 1:
        raise ProbError("loopy propagation gives beliefs for one variable at a time")
    (variable,), problem = query.asked, Problem.on(network, query.evidence, query.asked)
    rounds = list(loopy.rounds(problem, most))

    def values(found: loopy.Round) -> Array:
        seen = problem.observed.get(variable.name)
        belief = found.beliefs[problem.number[variable.name]] if seen is None else np.identity(variable.size)[seen]
        inside = belief * truth_table(And(query.events), [variable]) if query.events else belief
        return inside if query.targets else inside.sum(keepdims=True)

    return problem, rounds, [(number, values(found)) for number, found in enumerate(rounds, 1)]


def _loopy(board: Board, query: Conditional, keys: Sequence[tuple[str, ...]], options: Mapping[str, Node]) -> Answer:
    most = whole(options["rounds"], "rounds", 1) if "rounds" in options else loopy.MOST_ROUNDS
    limits.ROUNDS.check(most)
    problem, rounds, history = loopy_history(board.network, query, most)
    walk = LoopyWalk(
        board, query, [Row(*pair) for pair in zip(keys, history[-1][1].tolist())], history, problem, rounds
    )
    converged = rounds[-1].change < loopy.TOLERANCE
    how = (
        f"converged in {counted(len(rounds), 'round')}"
        if converged
        else (
            f"has not converged: after {counted(len(rounds), 'round')} messages still change by {rounds[-1].change:.2g}"
        )
    )
    exact = (
        [f"The exact answer is {', '.join(f'{float(value):.4f}' for value in walk.exact[:8])}."] if walk.exact else []
    )
    return walk, [f"An estimate by loopy propagation, which {how}.", *exact], {"converged": converged}


def sample(turn: Turn) -> Result:
    parser = turn.parser
    options = parser.options(_SAMPLE_OPTIONS)
    evidence = turn.evidence(endings=("to", *_SAMPLE_OPTIONS))
    options |= parser.options(_SAMPLE_OPTIONS)
    network = turn.numeric_network()
    chance, count, source = _chance(turn, options, 10)
    variables = network.discrete
    if "steps" in options:
        template = turn.state.template
        if not template:
            raise options["steps"].error("steps= is the length of a run in time, and no variable changes over time")
        stop = template.start + whole(options["steps"], "steps", 1)
        network = max(network, template.unrolled(stop - 1), key=len)
        variables = tuple(variable for variable in network.variables if (template.time_of(variable) or 0) < stop)
    tables = _tables(network, Conditional(variables, evidence))
    limits.SAMPLED_CELLS.check(count * len(tables))
    samples = _kept(Sampler(tables, evidence, False, chance), variables, count, evidence)
    if target := destination(turn):
        limits.FILE_BYTES.check(count * sum(min(map(len, variable.states)) + 1 for variable in variables))
        return store(turn, target, csv_text([variable.name for variable in variables], samples), f"samples ({source})")
    limits.ANSWER_ROWS.check(count * max(len(variables) // 20, 1))
    rows = [Row(key, None) for key in samples]
    if not rows:
        raise ProbError(
            f"one sample needs {counted(len(tables), 'draw')}, "
            "and these give none that is whole and agrees with the evidence"
        )
    said = f"{counted(len(rows), 'sample')} ({source}){', by rejection, given the evidence' * bool(evidence)}."
    result = Result("sample", [variable.name for variable in variables], rows, [said], shown=200)
    result.notes += _shortfall(options, count, len(rows))
    walk = DrawingWalk(Board(network, turn.mode), Sampler(tables, evidence, False, chance.afresh()), len(rows))
    result.derive, result.walks = walk.derivation, {"samples": lambda _: walk}
    return result


def _kept(
    sampler: Sampler, variables: Sequence[Variable], count: int, evidence: Sequence[Event]
) -> Iterator[tuple[str, ...]]:
    """So many samples that agree with the evidence, or as many as the user's draws give."""
    names, left = [np.array(variable.states, dtype=object) for variable in variables], count
    for world, log_weights, _ in sampler.batches(max(200 * count, 10**6) if evidence else count):
        if (kept := np.flatnonzero(log_weights == 0)[:left]).size:
            yield from zip(*(states[world[variable.name][kept]].tolist() for variable, states in zip(variables, names)))
            if not (left := left - kept.size):
                return
    if not sampler.chance.exact:
        raise ProbError("too few samples agree with the evidence", "estimate with weighting instead, or `retract`")
