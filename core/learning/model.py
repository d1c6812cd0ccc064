"""A learned model: a network, with the data and the choices from which it was estimated."""

from collections.abc import Mapping

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.words import spelled
from probtui.core.learning.counting import Expected, averaged_network, counted_network, one_dependence
from probtui.core.learning.data import Data
from probtui.core.learning.data_format import DataFormat
from probtui.core.learning.em import Estimate, expectation_maximisation
from probtui.core.learning.gaussian import Moments
from probtui.core.learning.methods import Choices, Learner, Structure
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.probability.gaussian import Gaussian

_UNDESCRIBED = DataFormat()


class Learned(NetworkModel):
    """Its `network` may be edited like any other. `estimated` stays as the data gave it."""

    kind = "a learned model"

    def __init__(
        self, data: Data, method: Learner, choices: Choices, structure: Structure, form: DataFormat = _UNDESCRIBED
    ) -> None:
        self.data = data
        self.method = method
        self.choices = choices
        self.structure = structure  # for AODE, that of naive Bayes
        self.form = form  # of the first file

        label, smoothing = choices.label, choices.smoothing
        estimate = expectation_maximisation(data, structure.graph, smoothing, label, choices.continuous)
        network = counted_network(data, structure.graph, smoothing, _expected_counts(estimate))
        members: dict[str, Estimate | None] = {}
        if method.is_averaged and label:
            members = _one_dependence_estimates(data, label, choices)
            expected = {name: _expected_counts(member) for name, member in members.items()}
            network = averaged_network(data, network[label], smoothing, expected)

        self.network = self.estimated = network
        self.gaussians = _gaussians(data, choices, estimate)
        self.em_runs = [run for run in (estimate, *members.values()) if run]

    @property
    def features(self) -> Mapping[str, Gaussian]:
        """A Gaussian is for the class as it was learned, and means nothing once that has other states."""
        return {
            name: gaussian
            for name, gaussian in self.gaussians.items()
            if self.names.includes(gaussian.label) and name not in self.network
        }

    def with_network(self, network: BayesNet) -> NetworkModel:
        edited = super().with_network(network)
        edited.is_edited = dict(network.tables) != dict(self.estimated.tables)
        return edited

    def refuse_edited(self) -> None:
        if self.is_edited:
            raise ProbError(
                "the tables were edited after learning, and counting again would lose that",
                "`undo` the edits, or `learn` afresh",
            )

    def updated(self, more: Data) -> "Learned":
        """With the same arrows, and tables estimated from the old rows and the new."""
        self.refuse_edited()
        data = self.data.extended(more)
        for name in self.structure.graph:
            limits.STATES.check(data.columns[name].variable.size)
        return Learned(data, self.method, self.choices, Structure(self.structure.graph), self.form)


def learn(data: Data, method: Learner, choices: Choices, form: DataFormat = _UNDESCRIBED) -> Learned:
    """Find the arrows, then estimate the tables. Unless a classifier is told its class, that is the last variable."""
    names = choices.discrete(data)
    if len(names) < method.fewest_variables or not data.cases:
        raise ProbError("too few columns are left to learn from")
    for name in names:
        hint = f"{name} looks like an identifier or a measurement: add ignore=[{spelled(name)}]"
        limits.STATES.check(data.columns[name].variable.size, hint)
    if method.is_classifier and choices.label is None:
        choices = choices._replace(label=names[-1])
    return Learned(data, method, choices, method.structure(data, choices), form)


def _one_dependence_estimates(data: Data, label: str, choices: Choices) -> dict[str, Estimate | None]:
    """For each attribute, EM on the model in which it is a parent of all the others."""
    attributes = choices.attributes(data)
    estimates = {}
    for name in attributes:
        graph = one_dependence(label, name, attributes)
        estimates[name] = expectation_maximisation(data, graph, choices.smoothing, label, choices.continuous)
    return estimates


def _gaussians(data: Data, choices: Choices, estimate: Estimate | None) -> dict[str, Gaussian]:
    if estimate and estimate.gaussians:
        return estimate.gaussians
    if choices.label is None:
        return {}
    return {name: Moments.of(data, name, choices.label).gaussian() for name in choices.continuous}


def _expected_counts(estimate: Estimate | None) -> Expected:
    return estimate.counts if estimate else {}
