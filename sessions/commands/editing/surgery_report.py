"""What an edit says of itself: the tables that it worked out, the rows that it could not, and what it cost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from probtui.core.analysis.divergence import Divergence, divergence
from probtui.core.analysis.surgery import Averaged, Basis, Surgery
from probtui.core.base.errors import MissingRowError, ProbError, TooLargeError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed
from probtui.core.derivation.structure.surgery import surgery_steps
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.hints import hinted
from probtui.core.document.pictures import table_title
from probtui.core.document.step import Step
from probtui.core.models.bayes_net import BayesNet, network_of
from probtui.core.models.temporal import TemporalModel
from probtui.core.models.valuing import Valuation, values_text
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Row
from probtui.core.probability.continuous.table import ContinuousTable, readable
from probtui.core.probability.cpd import CPD
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.diagram_edits import involves_decisions, refuse_resting_on_policy
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.lost_rules import lost_rule_notes

_MOST_TABLES_NAMED = 4  # with a note each


def has_missing_rows(table: CPD) -> bool:
    if table.has_laws:
        return table.missing_rows > 0
    return table.is_blank or table.cells.holes is not None


def weighing_mode(context: CommandContext) -> Mode | None:
    """Tables stay exact even where answers are floats. In time the weights would differ from step to step."""
    if isinstance(context.state.model, TemporalModel):
        return None
    return "exact" if context.mode == "exact" else "auto"


def with_let_values(context: CommandContext, network: BayesNet) -> BayesNet:
    """An edit works on the tables as they were typed, but what it costs needs their numbers."""
    values = context.session.state.notebook.values
    return network_of(Valuation(values).of_model(network)) if values else network


def named_rows(table: CPD, indexes: Sequence[Index]) -> str:
    others = f" and {counted(len(indexes) - 1, 'more row')}" if len(indexes) > 1 else ""
    return table.row_name(indexes[0]) + others


def surgery_outcome(
    context: CommandContext, editor: Editor, surgeries: Sequence[Surgery], title: str, said: str, joint: str
) -> Outcome:
    """`joint` names what the divergence compares."""
    children = [child for surgery in surgeries for child in surgery.children]
    if weighing_mode(context) is None:
        _refuse_averaging_in_time(children)
    notes = [said, *_table_notes(children)]
    if not surgeries[0].merged:  # a merger says this as the formulas follow the new states
        notes += [note for child in children for note in lost_rule_notes(child.old, child.new)]
    refuse_resting_on_policy(context.state.model, surgeries[0])
    tables = [child.old for child in children]
    if surgeries[0].merged or not children:
        tables += [surgery.before[surgery.variable.name] for surgery in surgeries]
    # With no policy, there is no joint distribution to compare.
    if all(table.is_blank for table in tables) or involves_decisions(surgeries[0]):
        return editor.outcome(*notes)
    if any(table.has_laws for table in tables):
        return editor.outcome(*notes, *_law_notes(surgeries[0], children, joint))

    bits, cost, reason, rests_on_values = _cost(context, surgeries[0], children)
    notes.append(_change_note(joint, bits, reason))
    if rests_on_values:
        notes.append(
            f"That is with {values_text(context.session.state.notebook.values)}; the tables keep their symbols."
        )

    def steps() -> list[Step]:
        return [step for surgery in surgeries for step in surgery_steps(surgery, context.mode, cost)]

    outcome = editor.outcome(*notes)
    answer = replace(outcome.answer, title=title, working=Working(steps))
    if bits is not None:
        rows = [Row(("divergence",), bits)]
        answer = Numbers(
            title=title, working=answer.working, notes=answer.notes, rows=rows, display=Display(bars=False)
        )
    return outcome._replace(answer=answer, asked_in=context.state)


def _change_note(joint: str, bits: Number | None, reason: str) -> str:
    if bits is None:
        return f"{joint} may have changed: the divergence cannot be worked out {reason}."
    return f"{joint} is as it was." if bits == 0 else f"{joint} has changed; the divergence is KL(old ‖ new), in bits."


def _law_notes(surgery: Surgery, children: Sequence[Averaged], joint: str) -> Iterator[str]:
    """Densities have no divergence here, so the new laws are shown."""
    for child in children:
        if child.is_refitted and isinstance(child.new, ContinuousTable):
            yield from islice(child.new.lines(readable), _MOST_TABLES_NAMED)
    is_same = surgery.is_exact_deletion or all(child.is_copy for child in children)
    yield f"{joint} is as it was." if is_same else f"{joint} may have changed."


class _Cost(NamedTuple):
    bits: Number | None
    divergence: Divergence | None = None
    reason: str = ""  # why there is no number
    rests_on_values: bool = False  # those of `let`


def _cost(context: CommandContext, surgery: Surgery, children: Sequence[Averaged]) -> _Cost:
    lacks_rows = any(has_missing_rows(child.old) for child in children)
    if not lacks_rows and all(child.is_copy for child in children):
        return _Cost(Fraction(0))
    if weighing_mode(context) is None or any(child.old.is_blank for child in children):
        return _Cost(None, reason="while rows are missing")
    if not lacks_rows and surgery.is_exact_deletion and not has_missing_rows(children[0].new):
        return _Cost(Fraction(0))
    before, after = with_let_values(context, surgery.before), with_let_values(context, surgery.after)
    try:
        found = divergence(surgery._replace(before=before, after=after))
    except MissingRowError:
        return _Cost(None, reason="while rows are missing")
    except TooLargeError:
        return _Cost(None, reason="over so many variables")
    except ProbError:
        return _Cost(None, reason="with parameters")
    return _Cost(found.bits, found, rests_on_values=before is not surgery.before)


def _refuse_averaging_in_time(children: Sequence[Averaged]) -> None:
    for child in children:
        if not child.is_copy:
            raise ProbError(
                f"the new table of {child.old.name} would differ from one time to the next",
                f"erase its numbers first, with `forget {table_title(child.old)}`",
            )


def _table_notes(children: Sequence[Averaged]) -> Iterator[str]:
    if changed := [table_title(child.new) for child in children if child.rows_that_are("weighed") or child.is_refitted]:
        yield f"Worked out {listed(changed, most=_MOST_TABLES_NAMED)} from the old model."
    for child in children:
        if child.cause_chance is not None:
            yield f"{child.new.name} is still a noisy-OR, and its leak now stands for {child.parent.name} too."
    if inexact := [child.new.name for child in children if child.new.cells.inexact and not child.old.cells.inexact]:
        yield hinted(f"The numbers of {listed(inexact)} are approximate", "`set arithmetic exact` would take longer")
    for rows in _rows_that_are("impossible", children)[:_MOST_TABLES_NAMED]:
        yield f"The case of {rows} cannot occur, so the old rows were averaged without regard to it."
    if lacking := _rows_that_are("unknown", children):
        yield hinted(f"Left missing, for want of numbers to weigh: {listed(lacking)}", "`undo` goes back")


def _rows_that_are(basis: Basis, children: Sequence[Averaged]) -> list[str]:
    """Named for each child that has any."""
    return [named_rows(child.new, child.rows_that_are(basis)) for child in children if child.rows_that_are(basis)]
