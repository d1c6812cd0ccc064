"""All that the lines so far have established. A line never changes a state: it makes a new one."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from probtui.core.base.number_types import MODES, Mode, Number, is_formula
from probtui.core.document import walk
from probtui.core.document.step import Detail
from probtui.core.models.bayes_net import BayesNet, shown_network
from probtui.core.models.model import Model
from probtui.core.probability.standing import Standing
from probtui.core.probability.variable import Variable

if TYPE_CHECKING:  # few sessions need these, so start-up does not wait for them
    from probtui.core.models.pagerank import Ranking
    from probtui.core.probability.factor import Factor
    from probtui.core.tutor.quiz import Quiz


SETTINGS: Mapping[str, list[str]] = {
    "arithmetic": list(MODES),
    "digits": [str(digits) for digits in range(1, 16)],  # a float has no more
    "steps": ["auto", "on", "off"],
    "numbers": ["auto", "fraction", "decimal"],
}
VIEWS = ("graph", "factors", "moral")


class Settings(NamedTuple):
    arithmetic: Mode = "auto"
    digits: int = 4
    steps: str = "auto"  # whether answers come with their working: auto, on or off
    numbers: str = "auto"  # the notation of the working: auto, fraction or decimal

    def changed(self, name: str, value: str) -> "Settings":
        """The value is one of those in `SETTINGS`."""
        if name == "arithmetic":
            return self._replace(arithmetic=MODES[value])
        if name == "digits":
            return self._replace(digits=int(value))
        return self._replace(steps=value) if name == "steps" else self._replace(numbers=value)

    def detail(self, interactive: bool) -> Detail:
        if self.steps == "on":
            return Detail.FULL
        return Detail.BRIEF if self.steps == "auto" and interactive else Detail.NONE


class Parts(NamedTuple):
    """All of a state that can hold a parameter."""

    model: Model
    evidence: Standing
    losses: Mapping[str, "Factor"]
    factors: Mapping[str, "Factor"]
    scenarios: Mapping[str, Standing]


class Valued(NamedTuple):
    """What `let` has done."""

    values: Mapping[str, Number]
    typed: Parts  # with their symbols
    parts: Parts  # with the values put in


class Notebook(NamedTuple):
    """What the user has named or begun beside the model. It goes when the model is replaced."""

    title: str = ""
    parameters: Mapping[str, Number] = {}  # each one's symbol, or its value if it has one
    losses: Mapping[str, "Factor"] = {}
    factors: Mapping[str, "Factor"] = {}
    quiz: "Quiz | None" = None
    ranking: "Ranking | None" = None  # of the corpus last ranked
    rounds: int | None = None  # after how many rounds, if not converged
    scenarios: Mapping[str, Standing] = {}  # named sets of evidence and interventions
    pinned: Sequence[str] = ()  # the variables that the posterior pane keeps at its top
    view: str = VIEWS[0]  # how the Network pane draws the model
    hidden: Sequence[str] = ()  # the variables that no data can hold, so that nothing is adjusted for them
    valued: Valued | None = None
    sizes: frozenset[str] = frozenset()  # the parameters whose values have decided the states in a table
    built_in: Mapping[str, str] = {}  # for a parameter, a line that needed its value and will not follow another

    @property
    def values(self) -> dict[str, Number]:
        """Of the parameters that have one."""
        return {name: value for name, value in self.parameters.items() if not is_formula(value)}


class State(NamedTuple):
    model: Model = BayesNet()
    evidence: Standing = Standing()
    settings: Settings = Settings()
    notebook: Notebook = Notebook()

    @property
    def network(self) -> BayesNet:
        """The model as it is shown. One in time is unrolled as far as the evidence goes."""
        return shown_network(self.model, self.evidence.horizon())

    @property
    def pinned(self) -> list[Variable]:
        """Those of the pinned variables that the model still has."""
        names = self.notebook.pinned
        return [found for name in names for found in self.model.names.find_variables(name) if found.name == name]

    @property
    def parts(self) -> Parts:
        return Parts(self.model, self.evidence, self.notebook.losses, self.notebook.factors, self.notebook.scenarios)

    def with_parts(self, parts: Parts, notebook: Notebook) -> "State":
        notebook = notebook._replace(losses=parts.losses, factors=parts.factors, scenarios=parts.scenarios)
        return self._replace(model=parts.model, evidence=parts.evidence, notebook=notebook)

    @property
    def scene(self) -> "walk.Scene":
        return walk.Scene(
            self.model, self.evidence, self.settings.arithmetic, self.settings.digits, self.notebook.ranking
        )

    @property
    def awaits_answer(self) -> bool:
        """Whether a quiz has a question open on this model."""
        quiz = self.notebook.quiz
        return quiz is not None and quiz.is_open and quiz.model is self.model

    def starting_over(self, model: Model | None = None, title: str = "") -> "State":
        """With another model, or none. Only the settings stay."""
        return State(BayesNet() if model is None else model, settings=self.settings, notebook=Notebook(title))

    def with_notebook(self, notebook: Notebook) -> "State":
        return self._replace(notebook=notebook)
