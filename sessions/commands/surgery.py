"""`delete`, `remove`, `merge` and `reverse`: edits whose new tables are worked out from the old model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from probtui.core.analysis.divergence import Divergence, divergence
from probtui.core.analysis.restating import Restatement
from probtui.core.analysis.surgery import (
    Averaged,
    Surgery,
    with_merged_states,
    with_reversed_arrow,
    without_arrow,
    without_variable,
)
from probtui.core.base.errors import MissingRowError, ProbError, TooLargeError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed, printable
from probtui.core.derivation.surgery import reversal_steps, surgery_steps
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.pictures import table_title
from probtui.core.document.step import Step
from probtui.core.models.facts import Facts
from probtui.core.models.temporal import NOW, TemporalModel
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import mentioned
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.arrow_costs import ranked_arrows
from probtui.sessions.commands.arrows import Arrows
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editor import Editor
from probtui.sessions.commands.following import after_deleting
from probtui.sessions.commands.models import variable_name
from probtui.sessions.commands.states import Subject, follow
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

_MOST_TABLES_NAMED = 4  # with a note each


class Arrow(NamedTuple):
    parent: Node
    child: Node

    @staticmethod
    def parse(parser: Parser, command: str) -> "Arrow":
        groups, signs = Arrows.parse(parser)
        first = groups[0][0]
        if len(signs) != 1 or any(len(group) > 1 for group in groups):
            hint = f"`delete {first.text}` takes a variable away" if command == "remove" and not signs else None
            raise first.error(f"{command} takes one arrow", hint or f"as in {command} Rain -> Train")
        return Arrow(first, groups[1][0]) if signs == ["→"] else Arrow(groups[1][0], first)

    def ends(self, editor: Editor) -> tuple[Variable, Variable]:
        parent, child = editor.resolver.variable(self.parent), editor.resolver.variable(self.child)
        parents = editor.network.parents(child.name)
        if parent.name not in parents:
            hint = f"{child.name} depends on {listed(parents)}" if parents else f"{child.name} has no parents"
            if child.name in editor.network.parents(parent.name):
                hint = f"there is one from {child.name} to {parent.name}"
            raise ProbError(f"there is no arrow from {parent.name} to {child.name}", hint, self.span)
        return parent, child

    @property
    def span(self) -> tuple[int, int]:
        ends = (*self.parent.span, *self.child.span)
        return min(ends), max(ends)


class Remove(NamedTuple):
    arrow: Arrow | None

    @staticmethod
    def parse(parser: Parser) -> "Remove":
        return Remove(None if parser.at_end else Arrow.parse(parser, "remove"))

    def run(self, context: CommandContext) -> Outcome:
        if not self.arrow:
            return Outcome(ranked_arrows(context))
        editor = Editor(context.state)
        parent, child = self.arrow.ends(editor)
        editor.refuse_unfinished_joint([editor.network[child.name]])
        surgery = without_arrow(editor.network, parent, child, _mode(context))
        editor.network = surgery.after
        arrow = f"{parent.name} → {child.name}"
        return _outcome(context, editor, [surgery], f"remove {arrow}", f"Removed {arrow}.", "The joint distribution")


class Delete(NamedTuple):
    name: Node

    @staticmethod
    def parse(parser: Parser) -> "Delete":
        name = variable_name(parser)
        if parser.at("->", "<-", ","):
            hint = "delete them one by one" if parser.at(",") else "`remove A -> B` takes an arrow away"
            raise parser.unexpected("the end of the line", hint)
        return Delete(name)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        subject, model = Subject.named(editor, self.name), editor.model
        name, surgeries = subject.variable.name, []
        for copy in reversed(subject.names):  # in time, its own transition goes first
            editor.refuse_unfinished_joint(editor.tables_with(copy))
            surgeries.append(without_variable(editor.network, editor.network[copy].variable, _mode(context)))
            editor.network = surgeries[-1].after
        if isinstance(model, Facts):
            for fact in model.facts:
                if subject.variable in mentioned((*fact.query.events, *fact.query.evidence)):
                    raise self.name.error(f"the fact {fact} speaks of {name}", "`undo` takes back a fact")
            model = Facts(model.facts, editor.network)
        elif isinstance(model, TemporalModel) and list(model.steps) == [name] and subject.in_time:
            model = editor.network
        else:
            model = editor.model
        editor.adopt(after_deleting(editor.state, model.names, editor.notes), model)
        said = f"Deleted {name}."
        return _outcome(context, editor, surgeries, f"delete {name}", said, "The joint distribution of the rest")


class Merge(NamedTuple):
    name: Node
    states: Sequence[Node]
    new: Node

    @staticmethod
    def parse(parser: Parser) -> "Merge":
        example = "as in merge Rain {light, heavy} as wet"
        name = variable_name(parser)
        parser.accept("in")
        parser.expect("{", example)
        states = parser.separated(lambda: parser.label("a state", (",", "}")))
        parser.expect("}", example)
        parser.expect("as", example)
        return Merge(name, states, parser.label("the new state's name"))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        subject, name = Subject.named(editor, self.name), printable(self.new.text)
        old = subject.variable
        states = sorted({editor.resolver.state(old, node) for node in self.states})
        if len(states) == 1:
            raise self.states[0].error("merging needs two states or more", "`rename` gives one state another name")
        if name in old.states and old.states.index(name) not in states:
            raise self.new.error(f"{old.name} has a state called {name} already", "list it too, or choose another name")
        change = Restatement.merging(old, states, name)._replace(in_time=subject.in_time)
        with self.new.blamed():
            change.new.checked()
        network, surgeries = editor.network, []
        for index in reversed(subject.indexes):  # in time, the chances add up before the rows are compared
            editor.refuse_unfinished_joint(editor.tables_with(old.name + index))
            surgeries.append(with_merged_states(network, change.at(index), _mode(context)))
            network = surgeries[-1].after
        follow(editor, change, network)
        merged = [old.states[state] for state in states]
        title = f"merge {old.name} {{{', '.join(merged)}}} as {name}"
        said = f"Merged {listed(merged)}: {old.name} can be {listed(change.new.states, 'or')}."
        return _outcome(context, editor, surgeries, title, said, "Otherwise the joint distribution")


class Reverse(NamedTuple):
    arrow: Arrow

    @staticmethod
    def parse(parser: Parser) -> "Reverse":
        return Reverse(Arrow.parse(parser, "reverse"))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        parent, child = self.arrow.ends(editor)
        names = [parent.name, child.name]
        editor.refuse_unfinished_joint(editor.network[name] for name in names)
        model = editor.model
        if isinstance(model, TemporalModel):
            if parent.name.rpartition("[")[2] != child.name.rpartition("[")[2]:
                raise ProbError("only an arrow within one time can be reversed", span=self.arrow.span)
            if parent.name.endswith(NOW) and not all(model.starts_like_a_step(n.removesuffix(NOW)) for n in names):
                editor.keep_first_table(parent.name)
                editor.keep_first_table(child.name)
        reversal = with_reversed_arrow(editor.network, parent, child)
        editor.network = reversal.after

        notes = [f"Reversed it: {child.name} → {parent.name}."]
        for name in names:
            known = {*reversal.before.parents(name), *names}
            if gained := [other for other in reversal.after.parents(name) if other not in known]:
                notes.append(f"{name} now depends on {listed(gained)} too.")
        before, after = ([network[name] for name in names] for network in (reversal.before, reversal.after))
        lacking = [table.name for table in after if not all(t.is_blank for t in before) and _lacks_rows(table)]
        if lacking:
            notes.append(f"Rows of {listed(lacking)} rest on missing ones, and are missing; `undo` goes back.")
        elif not all(table.is_blank for table in before):
            notes.append("The joint distribution is as it was.")
        if reversal.impossible:
            rows = _rows(after[0], reversal.impossible)
            notes.append(f"The case of {rows} cannot occur, so there {parent.name} keeps its old row.")
        outcome = editor.outcome(*notes)
        if all(table.is_blank for table in before):
            return outcome
        title, working = (
            f"reverse {parent.name} → {child.name}",
            Working(lambda: reversal_steps(reversal, context.mode)),
        )
        return outcome._replace(answer=replace(outcome.answer, title=title, working=working), asked_in=context.state)


def _lacks_rows(table: CPD) -> bool:
    return table.is_blank or table.cells.holes is not None


def _mode(context: CommandContext) -> Mode | None:
    """Tables stay exact even where answers are floats. In time the weights would differ from step to step."""
    if isinstance(context.state.model, TemporalModel):
        return None
    return "exact" if context.mode == "exact" else "auto"


def _rows(table: CPD, indexes: Sequence[Index]) -> str:
    others = f" and {counted(len(indexes) - 1, 'more row')}" if len(indexes) > 1 else ""
    return table.row_name(indexes[0]) + others


def _outcome(
    context: CommandContext, editor: Editor, surgeries: Sequence[Surgery], title: str, said: str, joint: str
) -> Outcome:
    """`joint` names what the divergence compares."""
    children = [child for surgery in surgeries for child in surgery.children]
    if _mode(context) is None:
        _refuse_averaging_in_time(children)
    notes = [said, *_table_notes(children)]
    tables = (
        table for surgery in surgeries for table in (surgery.before[surgery.variable.name], *(c.old for c in children))
    )
    if all(table.is_blank for table in tables):
        return editor.outcome(*notes)

    cost: Divergence | None = None
    bits: Number | None = Fraction(0)
    if not all(child.is_copy for child in children):
        try:
            cost = divergence(surgeries[0])
            bits = cost.bits
        except MissingRowError:
            bits, reason = None, "while rows are missing"
        except TooLargeError:
            bits, reason = None, "over so many variables"
        except ProbError:
            bits, reason = None, "with parameters"
    if bits is None:
        notes.append(f"{joint} may have changed: the divergence cannot be worked out {reason}.")
    else:
        notes.append(f"{joint} is as it was." if bits == 0 else f"{joint} has changed: this is KL(old ‖ new), in bits.")

    def steps() -> list[Step]:
        return [step for surgery in surgeries for step in surgery_steps(surgery, context.mode, cost)]

    outcome = editor.outcome(*notes)
    answer = replace(outcome.answer, title=title, working=Working(steps))
    if bits is not None:
        rows = [Row(("divergence",), bits)]
        answer = Numbers(title=title, working=answer.working, notes=answer.notes, rows=rows, display=Display(False))
    return outcome._replace(answer=answer, asked_in=context.state)


def _refuse_averaging_in_time(children: Sequence[Averaged]) -> None:
    for child in children:
        if not child.is_copy:
            raise ProbError(
                f"the new table of {child.old.name} would differ from one time to the next",
                f"erase its numbers first, with `forget {table_title(child.old)}`",
            )


def _table_notes(children: Sequence[Averaged]) -> Iterator[str]:
    if changed := [table_title(child.new) for child in children if child.rows_that_are("weighed")]:
        yield f"Worked out {listed(changed, most=_MOST_TABLES_NAMED)} from the old model."
    if inexact := [child.new.name for child in children if child.new.cells.inexact and not child.old.cells.inexact]:
        yield f"The numbers of {listed(inexact)} are approximate; `set arithmetic exact` would take longer."
    for child in [child for child in children if child.rows_that_are("impossible")][:_MOST_TABLES_NAMED]:
        rows = _rows(child.new, child.rows_that_are("impossible"))
        yield f"The case of {rows} cannot occur, so the old rows were weighed by P({child.parent.name}) alone."
    if lacking := [
        _rows(child.new, child.rows_that_are("unknown")) for child in children if child.rows_that_are("unknown")
    ]:
        yield f"Left missing, for want of numbers to weigh: {listed(lacking)}. `undo` goes back."
