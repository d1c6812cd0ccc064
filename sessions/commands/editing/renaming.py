"""`rename`: another name for a variable or for one of its states."""

from typing import NamedTuple

from probtui.core.analysis.restating import Restatement, restated
from probtui.core.base.errors import ProbError
from probtui.core.base.words import printable, spelled
from probtui.core.models.temporal import TemporalModel, step_called
from probtui.core.probability.draws import hand_with
from probtui.core.probability.names import matching
from probtui.core.probability.variable import NOW
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.declaring import variable_name
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.restating import Subject, follow
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Rename(NamedTuple):
    name: Node
    state: Node | None
    new: Node

    @staticmethod
    def parse(parser: Parser) -> "Rename":
        rest = parser.tokens[parser.position :]
        separators = [token for token in rest[1:-2] if token.kind == "word" and token.text == "to"]
        if not separators:
            raise ProbError("expected a name, `to`, and a new name", "rename Rain to Sky, or rename Rain=none to dry")
        if len(separators) > 1:
            span = (separators[0].start, separators[-1].end)
            raise ProbError("either `to` could be the one between the names", 'put the names in "quotes"', span)
        left, right = parser.part(rest[0].start, separators[0].start), parser.part(separators[0].end, rest[-1].start)
        name = variable_name(left)
        state = left.label("a state") if left.accept("=") else None
        new = right.label("a new name", (",", "=", "{", "}")) if state else variable_name(right)
        left.finish()
        right.finish()
        parser.skip_rest()
        return Rename(name, state, new)

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state)
        subject, state = self._subject(editor)
        old = subject.variable
        role = editor.network[subject.names[0]].role
        if state is not None and role in ("utility", "potential"):
            raise self.name.error(f"{old.name} is a {role}, and has no states")
        with self.new.blamed():
            if state is None:
                new = old._replace(name=self._new_name(editor, subject))
                note = f"Renamed {old.name} to {new.name}."
            else:
                new = old._replace(states=self._new_states(subject, state))
                note = f"Renamed {old.name}={old.states[state]} to {new.states[state]}."
            if new == old:
                raise ProbError("that is its name already")
            change = Restatement.renaming(old, new.checked())._replace(in_time=subject.in_time)
            changes = [change]
            if state is not None and (hand := hand_with(editor.network.names.hands, old)):  # they share their kinds
                changes = [Restatement.renaming(draw, draw._replace(states=new.states)) for draw in hand.draws]
                note = f"Renamed {old.states[state]} to {new.states[state]}, in every draw from that urn."
            for change in changes:
                follow(editor, change, restated(editor.network, change))
        return editor.outcome(note)

    def _subject(self, editor: Editor) -> tuple[Subject, int | None]:
        """A state that only one variable has needs no variable name."""
        owners = [] if self.state else editor.network.names.find_states(self.name.text)
        subjects = {Subject(editor, variable).variable: (variable, state) for variable, state in owners}
        hands = [hand_with(editor.network.names.hands, variable) for variable in subjects]
        if hands and hands[0] and hands.count(hands[0]) == len(hands):  # as one kind of thing in an urn
            subjects = dict(list(subjects.items())[:1])
        is_variable = editor.resolver.find_variable(self.name) or step_called(editor.model, self.name.text)
        if len(subjects) == 1 and not is_variable:
            ((variable, state),) = subjects.values()
            return Subject(editor, variable), state
        if self.name.text in editor.state.notebook.parameters and not editor.resolver.find_variable(self.name):
            raise self.name.error(f"{self.name.text} is a parameter, and only variables and states can be renamed")
        subject = Subject.named(editor, self.name)
        return subject, editor.resolver.state(subject.variable, self.state) if self.state else None

    def _new_states(self, subject: Subject, state: int) -> tuple[str, ...]:
        states, name = subject.variable.states, printable(self.new.text)
        if name in states and name != states[state]:
            both = f"{{{spelled(states[state])}, {spelled(name)}}}"
            raise ProbError(
                f"{subject.variable.name} has a state called {name} already",
                f"to make one of the two, type `merge {subject.spelling} {both} as {spelled(name)}`",
            )
        return (*states[:state], name, *states[state + 1 :])

    def _new_name(self, editor: Editor, subject: Subject) -> str:
        name = printable(self.new.text)
        if subject.in_time:
            name = name.removesuffix(NOW).strip()
        if self.new.kind != "string" and name.startswith(("+", "-", "¬", "~", "!")):
            raise ProbError(f"{name} is an event, and a name is needed here")
        model = editor.model
        if name.endswith((NOW, "[t-1]")) or (name.endswith("]") and isinstance(model, TemporalModel)):
            raise ProbError("renaming cannot give a variable a time, or change it", "leave out the square brackets")
        others = [variable.name for variable in editor.network.variables if variable.name not in subject.names]
        if isinstance(model, TemporalModel):
            others += [other for other in model.steps if other != subject.variable.name]
        if taken := matching(name, others):
            raise ProbError(f"the name {others[taken[0]]} is taken", "choose another, or rename that one first")
        return name
