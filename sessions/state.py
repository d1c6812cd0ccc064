"""All that the lines so far have established. A line never changes a state: it makes a new one."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from probtui.core.base.numbers import Number
from probtui.core.document.step import Detail
from probtui.core.inference.arithmetic import Mode
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.observations import Observations

if TYPE_CHECKING:
    from probtui.core.learning.model import Learned
    from probtui.core.models.facts import Fact
    from probtui.core.models.heredity import Family
    from probtui.core.models.pagerank import Ranking
    from probtui.core.models.temporal import Template
    from probtui.core.probability.factor import Factor
    from probtui.core.tutor.quiz import Quiz


class Settings(NamedTuple):
    arithmetic: Mode = "auto"
    digits: int = 4
    steps: str = "auto"  # whether answers come with their working: auto, on or off

    def detail(self, interactive: bool) -> Detail:
        return {"on": Detail.FULL, "auto": Detail.BRIEF if interactive else Detail.NONE}.get(self.steps, Detail.NONE)


class State(NamedTuple):
    title: str = ""
    network: BayesNet = BayesNet()
    evidence: Observations = Observations()
    settings: Settings = Settings()
    template: "Template | None" = None  # of a model in time, whose first few steps are then the network
    learned: "Learned | None" = None
    parameters: Mapping[str, Number] = {}
    facts: "tuple[Fact, ...]" = ()  # these stand in place of the network's tables
    losses: Mapping[str, "Factor"] = {}
    quiz: "Quiz | None" = None
    factors: Mapping[str, "Factor"] = {}  # named by hand
    family: "Family | None" = None
    ranking: "Ranking | None" = None  # of the corpus last ranked
    rounds: int | None = None  # and after how many rounds, if not converged

    def cleared(self) -> "State":
        return State(settings=self.settings)
