"""What every reader of networks returns."""

from typing import NamedTuple

from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Is


class NetworkFile(NamedTuple):
    network: BayesNet
    findings: tuple[Is, ...] = ()  # saved with the network: at most one for each variable
    notes: tuple[str, ...] = ()  # what the user should know of how the file was read
