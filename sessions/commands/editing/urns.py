"""`First, Second ~ draw({red: 3, blue: 5})`: draws from an urn, in order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import is_rational
from probtui.core.base.words import counted, listed, printable, spelled
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.draws import CountTable, DrawTable
from probtui.core.probability.spans import is_open
from probtui.core.probability.urn import Hand, Urn, names_text
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.declaring import range_states
from probtui.sessions.commands.editing.draw_edits import count_table
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.table_syntax import covered_worlds, named_states, to_go
from probtui.sessions.language.constants import is_constant
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.quantities import Quantity
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.syntax import Node

_EXAMPLE = "such as draw({red: 3, blue: 5}), draw({a, b, c}) or draw(1..52)"
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}
_ECHOED_KINDS = 8

Things = Mapping[str, int]  # how many there are of each kind


class Entry(NamedTuple):
    kind: str
    amount: Node | None  # one, if none is typed


class Draw(NamedTuple):
    names: Sequence[Node]
    given: Node  # what stands after the bar, as in `A, B | Urn=first ~ …`
    entries: Sequence[Entry]
    replaces: bool
    call: Node

    @staticmethod
    def read(parser: Parser, names: Sequence[Node], given: Node) -> "Draw":
        """From the word `draw` on."""
        start = parser.advance().start
        parser.expect("(")
        entries = _entries(parser)
        replaces = _replaces(parser) if parser.accept(",") else False
        parser.expect(")")
        return Draw(names, given, entries, replaces, parser.node("call", start))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        limits.DRAWS.check(len(self.names), span=self.names[-1].span)
        names = [_name(editor, node) for node in self.names]
        with self.call.blamed():
            choosers, typed = self._contents(editor)
            if clash := [chooser.name for chooser in choosers if chooser.name in names]:
                raise ProbError(f"the urn cannot depend on {clash[0]}, which is drawn from it")
            earlier = self._earlier_lines(editor, names, choosers)
            hand = self._hand(editor, names, choosers, {**earlier, **typed})
            _put(editor, hand)
        return editor.outcome(*_notes(hand))

    def _contents(self, editor: Editor) -> tuple[tuple[Variable, ...], dict[tuple[int, ...], Things]]:
        """The variables that choose the urn, and what it holds in each of their cases that the line covers."""
        condition = named_states(editor.resolver.terms(self.given.parts), self.given)
        amounts = {count: _amount(editor, count) for count in {entry.amount for entry in self.entries}}
        read = [variable for entry in self.entries for variable in amounts[entry.amount].variables]
        choosers = tuple(sorted({*condition, *read}))
        if strangers := [chooser.name for chooser in choosers if chooser.name not in editor.network]:
            raise ProbError(f"the urn cannot depend on {strangers[0]} as it stands", "name it first, with :=")
        if endless := [chooser.name for chooser in choosers if is_open(chooser)]:
            raise ProbError(f"the urn cannot depend on {endless[0]}, which has no last state", "cap it, with min(…)")
        limits.URN_CELLS.check(world_count(choosers) * len(self.entries))
        contents: dict[tuple[int, ...], Things] = {}
        for world in covered_worlds({chooser: condition.get(chooser) for chooser in choosers}):
            things = {kind: _count(kind, amounts[count], world) for kind, count in self.entries}
            self._check_enough(sum(things.values()), world)
            contents[tuple(world.values())] = things
        return choosers, contents

    def _check_enough(self, things: int, world: Mapping[Variable, int]) -> None:
        case = listed(f"{variable.name}={variable.states[state]}" for variable, state in world.items())
        urn = f"the urn for {case}" if world else "the urn"
        limits.THINGS.check(things)
        if things == 0:
            raise ProbError(f"{urn} is empty")
        if things < len(self.names) and not self.replaces:
            raise ProbError(
                f"there are {len(self.names)} draws, and {urn} holds only {counted(things, 'thing')}",
                "draw fewer, or put each back: draw(…, replace=true)",
            )

    def _earlier_lines(
        self, editor: Editor, names: Sequence[str], choosers: tuple[Variable, ...]
    ) -> dict[tuple[int, ...], Things]:
        """The urns that these same draws have been given for other cases."""
        for hand in editor.network.names.hands:
            drawn = [draw.name for draw in hand.draws]
            if drawn == list(names) and set(hand.choosers) == set(choosers) and self.given.parts:
                if hand.urn.replaces != self.replaces:
                    raise ProbError(
                        "the draws must be put back in every urn, or in none", "`forget` them to start again"
                    )
                places = [hand.choosers.index(chooser) for chooser in choosers]
                return {
                    tuple(case[place] for place in places): dict(zip(hand.kinds, counts))
                    for case, counts in hand.urn.contents.items()
                }
        return {}

    def _hand(
        self,
        editor: Editor,
        names: Sequence[str],
        choosers: tuple[Variable, ...],
        contents: Mapping[tuple[int, ...], Things],
    ) -> Hand:
        """Draws keep the states that `var` gave them, if the urn's kinds are among those."""
        kinds = tuple(dict.fromkeys(kind for things in contents.values() for kind in things))
        first = editor.network.tables.get(names[0])
        is_declared = first and (not isinstance(first, DrawTable) or len(kinds) == first.variable.size)
        if first and is_declared and set(kinds) <= set(first.variable.states):
            kinds = first.variable.states
        counts = {case: tuple(things.get(kind, 0) for kind in kinds) for case, things in contents.items()}
        return Hand(Urn(counts, self.replaces), tuple(Variable(name, kinds).checked() for name in names), choosers)


def _entries(parser: Parser) -> list[Entry]:
    if not parser.at("{"):
        if parser.next.kind != "number" and not parser.at("-"):
            raise parser.unexpected("the things in the urn", _EXAMPLE)
        node = parser.arithmetic()
        if node.kind != "range":
            raise node.error(f"expected the things in the urn, but found {node.text}", _EXAMPLE)
        return [Entry(kind, None) for kind in range_states(node)]
    parser.advance()
    entries: dict[str, Entry] = {}
    while not entries or parser.accept(","):
        label = parser.label("a kind of thing", (",", ":", "}", "=", ")"))
        count = parser.list_item() if parser.accept(":", "=") else None
        is_range = label.kind != "string" and ".." in label.text
        for kind in _range_in(parser, label) if is_range else [printable(label.text)]:
            if kind in entries:
                raise label.error(f"{kind} is named twice", f"give how many there are, as in {spelled(kind)}: 2")
            entries[kind] = Entry(kind, count)
        limits.STATES.check(len(entries), span=label.span)
    parser.expect("}")
    return list(entries.values())


def _range_in(parser: Parser, label: Node) -> tuple[str, ...]:
    part = parser.part(*label.span)
    node = part.arithmetic()
    part.finish()
    return range_states(node)


def _replaces(parser: Parser) -> bool:
    option = parser.label("replace=true", (")",))
    text = option.text.lower()
    if text in ("with replacement", "without replacement"):
        return text == "with replacement"
    name, _, value = text.replace(" ", "").partition("=")
    if name not in ("replace", "replacement") or value not in _ANSWERS:
        raise option.error(f"expected replace=true or replace=false, but found {option.text}", _EXAMPLE)
    return _ANSWERS[value]


def _name(editor: Editor, node: Node) -> str:
    if node.kind == "index" or isinstance(editor.model, TemporalModel):
        raise node.error("draws from an urn cannot be in a model in time", "number them instead: Card1..Card5")
    if node.kind not in ("name", "string"):
        raise node.error(f"a draw is a whole variable, and {node.text} is not one", "name only the variable")
    return editor.names_over_time(node)[0]


def _amount(editor: Editor, count: Node | None) -> Quantity:
    if count is None:
        return Quantity.constant(1)
    if not is_constant(count) and any(part.text in editor.state.notebook.parameters for part in count.descendants()):
        raise count.error("an urn holds whole numbers of things, and no parameter", "a variable may say how many")
    return editor.resolver.quantity(count)


def _count(kind: str, amount: Quantity, world: Mapping[Variable, int]) -> int:
    value = amount.values[tuple(world[variable] for variable in amount.variables)]
    if not is_rational(value) or value < 0 or value.denominator != 1:
        raise ProbError(f"the urn cannot hold {value} of {kind}", "give a whole number, from 0 up")
    return int(value)


def _put(editor: Editor, hand: Hand) -> None:
    """Any other hand that these draws were part of goes, and each count of them is worked out again."""
    before = editor.network
    new_names = {draw.name for draw in hand.draws}
    old_hands = [old for old in before.names.hands if any(draw.name in new_names for draw in old.draws)]
    old_names = [draw.name for old in old_hands for draw in old.draws]
    names = new_names.union(old_names)
    counts = [table for table in before if isinstance(table, CountTable) and names.intersection(table.scope[:-1])]
    for table in before:
        if table.name in names or table in counts:
            editor.put(CPD(table.variable))
    for draw in hand.draws:
        editor.declare(draw)
    for position in range(len(hand.draws)):
        editor.put(DrawTable(hand, position))
    for table in counts:
        try:
            formula = table.full_formula if len(editor.network.names.hands) > 1 else table.formula
            again = count_table(editor.resolver, BayesNet(), table.name, parsed_event(formula), formula)
        except ProbError as error:
            raise ProbError(f"{table.name} := {table.formula} would not hold: {error.message}", "`delete` it") from None
        if again:
            editor.declare(again.variable)
            editor.put(again)
    if lost := [name for name in old_names if name not in new_names]:
        editor.notes.append(f"{listed(lost)} can no longer be drawn from the old urn, and lost their numbers.")


def _notes(hand: Hand) -> list[str]:
    if hand.choosers:
        source = f"an urn that depends on {listed(chooser.name for chooser in hand.choosers)}"
    else:
        source = counted(sum(hand.urn.contents[()]), "thing")
    said = f"{names_text(hand.draws)}: {counted(len(hand.draws), 'draw')} from {source}, {hand.manner}."
    said += to_go(world_count(hand.choosers) - len(hand.urn.contents), "urn")
    return [said, f"Each can be {listed(hand.kinds, 'or', _ECHOED_KINDS)}."]
