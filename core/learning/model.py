"""A learned model: the data and the choices from which its network is estimated."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from probtui.core.base.graph import Graph
from probtui.core.learning.counting import Expected, averaged_network, counted_network, one_dependence
from probtui.core.learning.data import Data
from probtui.core.learning.em import Estimate, expectation_maximisation
from probtui.core.learning.gaussian import Moments
from probtui.core.learning.reading import Format
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.gaussian import Gaussian


@dataclass(frozen=True, eq=False)
class Learned:
    data: Data
    method: str
    graph: Graph  # for AODE, that of naive Bayes
    smoothing: Fraction
    label: str | None = None  # the class
    continuous: tuple[str, ...] = ()
    form: Format = field(default_factory=Format)  # of the first file, which later ones are taken to share

    @cached_property
    def network(self) -> BayesNet:
        network = counted_network(self.data, self.graph, self.smoothing, _expected(self._estimate))
        if not (self._members and self.label):
            return network
        members = {name: _expected(estimate) for name, estimate in self._members.items()}
        return averaged_network(self.data, network[self.label], self.smoothing, members)

    @cached_property
    def gaussians(self) -> dict[str, Gaussian]:
        if self._estimate and self._estimate.gaussians:
            return self._estimate.gaussians
        return {name: Moments.of(self.data, name, self.label).gaussian() for name in self.continuous if self.label}

    @property
    def estimates(self) -> list[Estimate]:
        """Each run of EM that the tables needed."""
        return [estimate for estimate in (self._estimate, *self._members.values()) if estimate]

    @cached_property
    def _estimate(self) -> Estimate | None:
        return self._run_em(self.graph)

    @cached_property
    def _members(self) -> dict[str, Estimate | None]:
        """For AODE, the estimate of each one-dependence model."""
        if self.method != "aode" or not self.label:
            return {}
        features = [name for name in self.graph if name != self.label]
        return {name: self._run_em(one_dependence(self.label, name, features)) for name in features}

    def _run_em(self, graph: Graph) -> Estimate | None:
        return expectation_maximisation(self.data, graph, self.smoothing, self.label, self.continuous)


def _expected(estimate: Estimate | None) -> Expected:
    return estimate.counts if estimate else {}
