"""What the command palette offers: the command table, the examples, the app's keys and the variables."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider

from probtui.core.base.words import printable
from probtui.core.probability.spans import states_text
from probtui.sessions import examples
from probtui.sessions.commands.command import Command
from probtui.sessions.commands.registry import COMMANDS
from probtui.tui.app.keys import keys_of
from probtui.tui.app.messages import RunLine, Select, Suggest
from probtui.tui.app.screens.workbench import Workbench

_MOST_HITS = 100  # typing another letter is quicker than scrolling through more
_LISTED_STATES = 6  # beside a variable's name
_LABEL_WIDTH = 60  # characters that fit on a line of the palette in a small terminal
_NOT_OFFERED = ("command_palette", "next_pane", "stop", "page(-1)")  # they make sense only as keys


class Offer(NamedTuple):
    name: str
    about: str
    act: Callable[[], object]

    @property
    def label(self) -> Text:
        separator = "\n" if len(self.name) + len(self.about) > _LABEL_WIDTH else "  "
        return Text.assemble(
            (printable(self.name), "bold"), separator, (printable(self.about), "dim"), no_wrap=True, overflow="ellipsis"
        )


class Variables(Provider):
    """Choosing a variable selects it in the panes."""

    @property
    def workbench(self) -> Workbench:
        """It lies under whichever screen the palette was opened from."""
        return next(screen for screen in self.app.screen_stack if isinstance(screen, Workbench))

    def offers(self) -> Iterator[Offer]:
        workbench = self.workbench
        for variable in workbench.network.overview.network.variables:
            select = partial(workbench.post_message, Select(variable.name))
            yield Offer(variable.name, states_text(variable, _LISTED_STATES), select)

    async def discover(self) -> Hits:
        """What shows before anything is typed."""
        for offer in islice(self.offers(), _MOST_HITS):
            yield DiscoveryHit(offer.label, offer.act, offer.name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        scored = [(matcher.match(offer.name), offer) for offer in self.offers()]
        scored.sort(key=lambda pair: pair[0], reverse=True)
        for score, offer in scored[:_MOST_HITS]:
            if score > 0:
                yield Hit(score, offer.label, offer.act, offer.name)


class Everything(Variables):
    def offers(self) -> Iterator[Offer]:
        post = self.workbench.post_message
        for owner in (self.app, self.workbench):
            for key in keys_of(type(owner)):
                if key.action not in _NOT_OFFERED:
                    yield Offer(key.meaning, key.keys, partial(self.app.run_action, key.action, owner))
        for command in COMMANDS:
            yield Offer(command.usage, command.summary, partial(post, _message_for(command)))
        for name, summary in examples.summaries().items():
            yield Offer(f"load {name}", summary, partial(post, RunLine(f"load {name}")))
        yield from super().offers()


def _message_for(command: Command) -> RunLine | Suggest:
    """Run a command that needs nothing more, begin the line of one that does, or else show its help."""
    if not command.needs_arguments:
        return RunLine(command.name)
    if not command.mark:
        return Suggest(f"{command.name} ")
    if "(" in command.mark or ")" in command.mark:
        return Suggest("P(")
    return RunLine(f"help {command.name}")  # its line, such as `A -> B`, has no fixed beginning
