"""What `learn … using em` says: where it started, how far it came, and what may have held it back."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from probtui.core.base.immutable import immutable
from probtui.core.base.words import counted, listed, spelled
from probtui.core.derivation.from_data.em_round import em_steps, sequence_grid
from probtui.core.derivation.from_data.em_walk import EMWalk
from probtui.core.derivation.from_data.regression import regression_notes
from probtui.core.document.answers import Message, Working
from probtui.core.document.data_grid import data_grid
from probtui.core.document.figures import Grid
from probtui.core.learning.baum_welch import Sequences
from probtui.core.learning.em import Estimate
from probtui.core.learning.fitting import Fit
from probtui.core.probability.variable import Variable

_NAMED = 4  # tables or rows, in a note


@immutable(kw_only=True)
class Fitted(Message):
    """With what a worksheet needs to set it as a question."""

    data: Callable[[int], Grid]  # up to so many rows
    data_rows: int
    task: str


def fitted_message(fit: Fit, hidden: Sequence[Variable]) -> Fitted:
    run, problem = fit.best, fit.problem
    if isinstance(problem, Sequences):
        data, size = partial(sequence_grid, problem), problem.times
    else:
        data, size = partial(data_grid, problem.data, problem.data.columns), problem.data.rows
    fields = {
        "converged": run.has_settled,
        "rounds": run.rounds,
        "log_likelihood": run.log_likelihoods[-1],
        "starting_log_likelihood": run.log_likelihoods[0],
    }
    return Fitted(
        title="learn using em",
        notes=[*_summary(fit, hidden), *_warnings(fit, hidden)],
        working=Working(partial(em_steps, fit), walks={"rounds": lambda scene: EMWalk(fit)}),
        fields=fields,
        data=data,
        data_rows=size,
        task=_task(fit),
    )


def outcome(run: Estimate) -> str:
    rounds = counted(run.rounds, "round")
    if run.converged:
        return f"converged in {rounds}"
    if run.is_level:
        return f"converged in likelihood in {rounds}, though the last still moved a number by {run.change:.1g}"
    return f"had not converged after {rounds}: the last still moved a number by {run.change:.1g}"


def _summary(fit: Fit, hidden: Sequence[Variable]) -> Iterator[str]:
    run, problem = fit.best, fit.problem
    if isinstance(problem, Sequences):
        method, source = "Baum–Welch", f"{counted(problem.times, 'time')} in {counted(len(problem.names), 'sequence')}"
    else:
        method, source = "EM", f"{counted(problem.data.cases, 'case')} ({counted(problem.data.rows, 'distinct row')})"
    unseen = f"{listed((variable.name for variable in hidden), most=_NAMED)} hidden and " if hidden else ""
    yield f"Learned {counted(len(fit.every_table), 'table')} from {source}, with {unseen}smoothing={run.smoothing}."
    if not isinstance(problem, Sequences):
        yield from regression_notes(list(fit.normals_after(run.rounds).values()), problem.data)
    yield _start(fit)
    again = "" if run.has_settled else " The same line again goes on from here."
    yield f"{method} {outcome(run)}.{again}"
    yield f"The log-likelihood went from {run.log_likelihoods[0]:,.4f} to {run.log_likelihoods[-1]:,.4f}."


def _start(fit: Fit) -> str:
    unfinished = [table.name for table in fit.every_table if table.missing_rows]
    first = "the present tables"
    if all(table.is_blank for table in fit.every_table):
        first = "random tables"
    elif unfinished:
        first = f"the numbers typed so far, and random ones for the rest of {listed(unfinished, most=_NAMED)}"
    seed = "" if fit.seed is None else f" (seed={fit.seed})"
    if not fit.settings.restarts:
        return f"It started from {first}{seed}."
    best = fit.runs.index(fit.best)
    winner = f"Restart {best}" if best else "The first start"
    restarts, failed = counted(fit.settings.restarts, "time"), 1 + fit.settings.restarts - len(fit.runs)
    if failed:
        winner = f"In {failed} of those runs a normal distribution lost its spread. Of the rest, number {best + 1}"
    return f"It started from {first}, then {restarts} more at random{seed}. {winner} ended best, and was kept."


def _warnings(fit: Fit, hidden: Sequence[Variable]) -> Iterator[str]:
    run = fit.best
    for variable in hidden:
        if twins := fit.twins(variable):
            yield (
                f"The start treats {spelled(variable.name)}={listed(twins)} alike, and EM cannot break such a tie. "
                "Type rows that differ, or add restarts=5."
            )
    zeros = listed((name for name, table in run.after(0).tables.items() if (table == 0).any()), most=_NAMED)
    if zeros and run.smoothing:
        yield f"Smoothing lifted the zeros of {zeros}; smoothing=0 would keep them."
    elif zeros:
        yield f"The zeros in the starting tables of {zeros} stay 0 in every round."
    if not run.smoothing and fit.uncounted_rows:
        yield f"No case bears on {listed(fit.uncounted_rows, 'or', most=_NAMED)}; that is still the start."
    if run.smoothing and run.log_likelihoods[-1] < run.log_likelihoods[0]:
        yield "With smoothing it may fall: what rises is the log-likelihood plus the log of the prior."


def _task(fit: Fit) -> str:
    smoothing, (rounds, _) = fit.settings.smoothing, fit.settings.stopping
    extent = f"Do {counted(rounds, 'round')} of EM" if rounds else "Run EM until it converges"
    start = "from the tables given" if fit.seed is None else f"with seed={fit.seed} for its random start"
    added = f"Add {smoothing} to every expected count." if smoothing else "Use no smoothing."
    return f"{extent}, {start}, and give the new tables. {added}"
