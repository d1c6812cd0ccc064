"""What every reader of networks returns."""

from typing import NamedTuple

from probtui.core.events import Is
from probtui.core.network import Network


class NetworkFile(NamedTuple):
    network: Network
    findings: tuple[Is, ...] = ()  # saved with the network: at most one for each variable
    notes: tuple[str, ...] = ()  # what the user should know of how the file was read
