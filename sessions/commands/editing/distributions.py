"""`X ~ binomial(10, 0.3)`, which is `P(X) = binomial(10, 0.3)` for one name or several."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.words import listed
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.table_syntax import Body, read_body
from probtui.sessions.commands.editing.tables import Define, refuse_soft_conditions
from probtui.sessions.commands.editing.urns import Draw
from probtui.sessions.language.counts import spelled_out
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Distribute(NamedTuple):
    names: Sequence[Node]
    given: Node  # what stands after the bar, as in `Heads | fair ~ …`
    body: Body

    @staticmethod
    def parse(parser: Parser) -> "Distribute | Draw":
        tilde = parser.tilde()
        assert tilde is not None  # it is what chose this command
        head = parser.part(parser.next.start, parser.tokens[tilde].start)
        names = list(spelled_out(head.separated(head.arithmetic)))
        given = head.node("side", head.next.start, *head.evidence())
        head.finish()
        refuse_soft_conditions(given)
        seen = set()
        for name in names:
            if name.text in seen:
                raise name.error(f"{name.text} is named twice")
            seen.add(name.text)
        parser.position = tilde + 1
        if parser.at_end:
            raise parser.unexpected("a distribution", "such as binomial(10, 0.3)")
        if parser.next.text.lower() == "draw":
            return Draw.read(parser, names, given)
        body = read_body(parser)
        is_exponential = body.node.kind == "call" and body.node.parts[0].text.lower() == "exp"  # no function, here
        return Distribute(names, given, body._replace(kind="call") if is_exponential else body)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state, [*self.names, self.given, self.body.node])
        if self.body.kind == "cell":
            raise self.body.node.error(
                f"expected a distribution, but found {self.body.node.text}", "such as binomial(10, 0.3)"
            )
        notes = []
        for name in self.names:
            head = Node("probability", name.text, name.span, (Node("side", name.text, name.span, (name,)), self.given))
            with name.blamed():
                notes.append(Define(head, self.body).define(editor))
        if len(self.names) == 1:
            return editor.outcome(*notes[0])
        has_parents = any(editor.network.parents(name.text) for name in self.names if name.text in editor.network)
        copies = f"{listed(name.text for name in self.names)} are independent"
        copies += " given their parents, and alike." if has_parents else ", and alike."
        return editor.outcome(*notes[0], copies)
