"""An assignment as data: prose, and problems that each have their setting and their answer."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from probtui.core.document.answers import Answer, Numbers
from probtui.core.models.model import Model
from probtui.core.probability.factor import Factor
from probtui.sessions.language.options import options_in
from probtui.sessions.language.tokens import tokenize
from probtui.sessions.state import State
from probtui.sessions.views.result import Result


class Prose(NamedTuple):
    text: str
    is_for_key: bool = False  # it may give an answer away


class Edited(NamedTuple):
    """How a model came from one that can be stated. Its own tables would answer the question of the first edit."""

    original: Model
    lines: Sequence[str]
    written: Sequence[str]  # the same, naming any file as the sheet's reader has it
    hidden: Sequence[str]  # in the original


class Problem(NamedTuple):
    command: str
    line: str  # asks it again in `state`; it has no comment, and no `walk` or `check` around it
    state: State
    result: Result
    wording: str = ""  # the author's, from a comment
    heading: str = ""  # a quiz puts its questions in its own words
    factor_name: str = ""  # of the factor that it works out
    worked_factors: frozenset[str] = frozenset()  # the named factors that are answers to earlier problems
    sources: Sequence[str] = ()  # the lines that read its data or its corpus
    files: Sequence[str] = ()  # what all its lines read, unless it is bundled
    written: str = ""  # its line, if that reads samples, with the file named as the sheet's reader has it
    edited: Edited | None = None
    is_in_words: bool = False  # its heading states all of it, so a page needs no model and a variant no other numbers
    renamings: Sequence[str] = ()  # as sentences, if only names have changed in the model since the problem before

    @property
    def stated(self) -> State:
        """With the model that a sheet states."""
        return State(self.edited.original, notebook=self.state.notebook) if self.edited else self.state

    @property
    def edits(self) -> Sequence[str]:
        return self.edited.written if self.edited else ()

    @property
    def answer(self) -> Answer:
        return self.result.answer

    @property
    def actions(self) -> Sequence[str]:
        return declared_actions(self.state, (row.key for row in self.result.rows))

    @property
    def is_on_corpus(self) -> bool:
        return self.command in ("pagerank", "transition", "rank")

    @property
    def is_on_beliefs(self) -> bool:
        return updates_beliefs(self.command, self.answer)

    @property
    def given_factors(self) -> Mapping[str, Factor]:
        factors = self.state.notebook.factors
        return {name: factor for name, factor in factors.items() if name not in self.worked_factors}

    @property
    def options(self) -> Mapping[str, str]:
        return options_in(self.line, self.state.model.names)

    @property
    def method(self) -> str:
        """What follows `using`, if the line has that word."""
        ends = (token.end for token in tokenize(self.line) if token.sign == "using")
        return self.line[next(ends, len(self.line)) :].strip()


Item: TypeAlias = Prose | Problem


def declared_actions(state: State, keys: Iterable[Sequence[str]]) -> list[str]:
    """Those that `decide` compares, in the order of declaration: a decision's options, or those with a loss."""
    compared = {key[0] for key in keys}
    decisions = (table.variable.states for table in state.network if table.role == "decision")
    declared = next(filter(compared.issubset, decisions), tuple(state.notebook.losses))
    return [action for action in declared if action in compared]


def updates_beliefs(command: str, answer: Answer) -> bool:
    """`update` gives numbers for a beta variable, and only a message for a model that was learned."""
    return command == "update" and isinstance(answer, Numbers)


def problems_in(items: Sequence[Item]) -> list[Problem]:
    return [item for item in items if isinstance(item, Problem)]
