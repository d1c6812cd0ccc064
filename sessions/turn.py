"""One line on its way through a handler."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from probtui.core.base.errors import ProbError
from probtui.core.inference.arithmetic import Mode
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Event
from probtui.sessions import examples
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node
from probtui.sessions.storage.changes import Undoing
from probtui.sessions.storage.inputs import Used
from probtui.sessions.storage.record import Loaded
from probtui.sessions.views.result import Result

if TYPE_CHECKING:
    from probtui.sessions.session import Session

_SEED_BYTES = 2  # few enough digits to copy by hand


class Turn:
    """A handler reads from `parser` and replaces `state`. The session adopts that state only if the handler returns."""

    def __init__(self, session: "Session", parser: Parser) -> None:
        self.session = session
        self.parser = parser
        self.state = session.state
        self.cursor = session.cursor
        self.last = session.last
        self.commands: list[str] = []  # the line's command, and any that it runs in its turn, as `walk` does
        self.undoing: Undoing | None = None
        self.editing = self.declared_time = False
        self._widened: tuple[BayesNet, BayesNet] | None = None
        self._seed: int | None = None
        self.used: list[Used] = []
        self.loaded: Loaded | None = None
        self.writes = False  # the line writes a file or leaves, so it is recorded only if a file holds it
        self.answer: Result | None = None  # what `steps` should explain, if not the line's own result
        self.suffix = ""  # what the line needs added so that it replays the same

    @property
    def network(self) -> BayesNet:
        """With as many time steps, and with those measurements, that this line needs."""
        state, tokens = self.state, self.parser.tokens
        if self.editing or not (state.template or (state.learned and state.learned.continuous)):
            return state.network
        if not self._widened or self._widened[0] is not state.network:
            from probtui.core.derivation.naive_bayes import with_measurements
            from probtui.sessions.timeline import widened

            self._widened = state.network, (widened if state.template else with_measurements)(state, tokens)
        return self._widened[1]

    @property
    def standing(self) -> tuple[Event, ...]:
        return tuple(self.state.evidence)

    @contextmanager
    def editing_model(self) -> Iterator[None]:
        """Within this, the network is the template of a model in time, so that no command needs to know of time."""
        from probtui.sessions.timeline import for_editing, with_template

        before, self.editing = self.state, True
        self.state = for_editing(before, self.parser.tokens)
        yield
        self.editing = False
        if before.template or self.declared_time:
            self.state = with_template(self.state, self.state.network)

    @property
    def mode(self) -> Mode:
        return self.state.settings.arithmetic

    @property
    def resolver(self) -> Resolver:
        template, learned = self.state.template, self.state.learned
        if template and self.editing:
            names = template.editing_names if self.network is template.network else self.network.names
            return Resolver(names, looks_ahead="t+1" in self.parser.line.replace(" ", ""))
        names = template.names if template else self.network.names
        return Resolver(names, measured=learned.continuous if learned else ())

    def model(self) -> BayesNet:
        """The network, for a command that is pointless without one."""
        if not self.network:
            raise ProbError("there is no model yet", "start from an example: `load train`")
        return self.network

    def numeric_network(self) -> BayesNet:
        if self.state.facts:
            raise ProbError(
                "that needs a network, and there are only facts", "ask P(…), `worlds` or `check`, or type `new`"
            )
        return self.model()

    def update(self, **changes: object) -> None:
        self.state = self.state._replace(**changes)  # type: ignore[arg-type]

    def evidence(self, endings: Collection[str] = ()) -> tuple[Event, ...]:
        """What follows the bar on this line, and the standing evidence."""
        return tuple(dict.fromkeys((*self.resolver.evidence(self.parser.evidence(endings)), *self.standing)))

    def path(self, node: Node) -> Path:
        """A typed path. Within a file, it is relative to that file."""
        if not node.text or "\0" in node.text:
            raise node.error("that is not a file's name")
        path = Path(node.text).expanduser() if node.text.startswith("~/") else Path(node.text)
        return self.session.reading[-1].parent / path if self.session.reading else path

    def source(self, node: Node, bundled_suffix: str = "", folders: bool = False) -> Path:
        """A file or folder to read, which the session will remember.

        The user's own outranks a bundled one of that name.
        """
        path = self.path(node)
        actual = self.session.stand_ins.get(path.absolute(), path)
        example = examples.find(node.text, bundled_suffix) if bundled_suffix else None
        if example and not (actual.is_file() or (folders and actual.is_dir())):
            return example
        self.used.append(Used(node.span, path.absolute(), actual))
        return actual

    def seed(self, options: Mapping[str, Node]) -> int:
        """The seed that was typed, or a new one."""
        if "seed" in options:
            return whole(options["seed"], "the seed")
        if self._seed is None:
            self._seed = int.from_bytes(os.urandom(_SEED_BYTES))
            self.suffix += f" seed={self._seed}"
        return self._seed
