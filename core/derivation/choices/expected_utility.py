"""The answers to EU, MEU and `decide`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import as_real, is_formula
from probtui.core.base.words import listed, spelled
from probtui.core.decisions.comparing import UndecidedError
from probtui.core.decisions.options import Option, best_options
from probtui.core.decisions.solving import Solution, all_forbidden
from probtui.core.derivation.board import names_of
from probtui.core.derivation.choices.choice_board import LOSS, UTILITY, ChoiceBoard, Measure
from probtui.core.derivation.choices.induction import FORBIDDEN, maximum, meu_steps, option_steps
from probtui.core.derivation.choices.rollback import working_with_tree
from probtui.core.document.answers import Display, Numbers
from probtui.core.document.hints import hinted
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import Observed
from probtui.core.probability.variable import Variable

NO_BARS = Display(bars=False)


def board_for(solution: Solution, measure: Measure = UTILITY) -> ChoiceBoard:
    return ChoiceBoard(solution.stages.diagram, solution.stages.given, solution.mode, measure)


def meu_answer(title: str, solution: Solution) -> Numbers:
    rows = [Row((), solution.meu)]
    derive = partial(meu_steps, solution=solution)
    working = working_with_tree(title, rows, partial(board_for, solution), derive, solution)
    return Numbers(title=title, rows=rows, working=working, display=NO_BARS, notes=_first_choice(solution))


def _first_choice(solution: Solution) -> list[str]:
    if not solution.decisions:
        return []
    first = solution.steps[-1]
    if first.known:
        return [hinted(f"The choice depends on {listed(names_of(first.known))}", "`policy` shows how")]
    best = [_named({first.decision: option}) for option, is_best in enumerate(first.is_best) if is_best]
    return [_verdict(best, UTILITY)]


def _named(chosen: Observed) -> str:
    """An option such as `true` means nothing without its decision."""
    names = []
    for decision, option in chosen.items():
        state = decision.states[option]
        names.append(f"{decision.name}={state}" if state in ("true", "false") else state)
    return ", ".join(names)


def _verdict(best: Sequence[str], measure: Measure) -> str:
    if measure is LOSS:
        return f"The least expected loss is that of {listed(best, 'or')}."
    return f"The best option is {best[0]}." if len(best) == 1 else f"It is a tie: {listed(best)} are equally good."


def option_answer(title: str, option: Option, board: partial[ChoiceBoard]) -> Numbers:
    """EU(take | bad)."""
    if option.value is None:
        raise ProbError(f"{title} has no value, since that may lead to a case that the utilities forbid")
    rows = [Row((), option.value)]
    working = working_with_tree(title, rows, board, partial(option_steps, options=[option]), option.solution)
    return Numbers(title=title, rows=rows, working=working, display=NO_BARS)


def options_answer(
    title: str, decisions: Sequence[Variable], options: Sequence[Option], given: Solution, measure: Measure = UTILITY
) -> Numbers:
    """EU(Umbrella | bad). In the solution that is `given`, these decisions are still open."""

    def key(option: Option) -> tuple[str, ...]:
        return tuple(decision.states[option.chosen[decision]] for decision in decisions)

    rows = [Row(key(option), measure.of(option.value)) for option in options if option.value is not None]
    if not rows:
        raise all_forbidden()
    try:
        best = best_options(options)
        notes = [_verdict([_named(option.chosen) for option in best], measure)]
    except UndecidedError:
        best, notes = [], [f"Which is {'least' if measure is LOSS else 'best'} depends on the parameters."]
    if risky := [_named(option.chosen) for option in options if option.value is None]:
        notes.append(f"Left out, as risking a {FORBIDDEN} case: {listed(risky)}.")
    unseen = _yet_to_be_seen(given, decisions)
    notes += unseen

    def derive(board: ChoiceBoard) -> list[Step]:
        steps = option_steps(board, options)
        if not best or measure is LOSS:
            return steps
        names = [", ".join(key(option)) for option in best]
        symbol = None if unseen else board.best(given, (), best[0].value)
        return [*steps, maximum(symbol, [option.value for option in options], best[0].value, names)]

    working = working_with_tree(
        title, rows, partial(board_for, given, measure), derive, given, decisions, options[0].solution
    )
    return Numbers(title=title, columns=names_of(decisions), rows=rows, notes=notes, working=working, display=NO_BARS)


def _yet_to_be_seen(solution: Solution, decisions: Sequence[Variable]) -> list[str]:
    """An option that is settled on now cannot use what would be known by the time of its decision."""
    stages = solution.stages
    for decision in decisions:
        stage = solution.decisions.index(decision) + 1
        chance = (name for name in stages.network.position if stages.network[name].variable not in solution.decisions)
        unseen = [name for name in chance if stages.is_known(name, stage) and not stages.is_known(name, 0)]
        if unseen:
            seen = f"{listed(unseen)} {'is' if len(unseen) == 1 else 'are'} seen"
            return [hinted(f"That is before {seen}", f"`policy {spelled(decision.name)}` chooses after")]
    return []


def ranked(options: Numbers, measure: Measure) -> Numbers:
    """As `decide` gives them: the best first, if they can be compared."""
    rows = list(options.rows)
    if not any(is_formula(row.value) for row in rows):
        rows.sort(key=lambda row: as_real(row.value), reverse=measure is UTILITY)
    return replace(options, rows=rows, columns=["action" if measure is LOSS else "option"], gist="best")
