"""What `learn`, `update` and `classify` share: the options that describe a file of data, and the model before it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, plain_words
from probtui.core.document.hints import only_hint
from probtui.core.learning.data_format import DataFormat, Header
from probtui.core.learning.methods import Learner
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.model import Model
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import REAL, Variable
from probtui.sessions.language.constants import items, whole
from probtui.sessions.language.decimal_marks import decimal_mark
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State

FILE_OPTIONS = ("header", "count", "missing", "decimal", "sheet")
_UNBIASED, _MAXIMUM_LIKELIHOOD = ("unbiased", "sample"), ("ml", "mle", "maximum likelihood")


class FileOptions(NamedTuple):
    """Each is None unless the line gives it."""

    header: Header | None = None
    count_column: str | None = None
    has_no_counts: bool = False  # count=none
    missing: tuple[str, ...] | None = None
    decimal: str | None = None
    sheet: str | None = None

    @staticmethod
    def of(options: Mapping[str, Node]) -> "FileOptions":
        count = options.get("count")
        has_no_counts = count is not None and count.kind != "string" and count.text.lower() == "none"
        return FileOptions(
            header=_header(options["header"]) if "header" in options else None,
            count_column=one_name(count, "count").text if count and not has_no_counts else None,
            has_no_counts=has_no_counts,
            missing=tuple(node.text for node in items(options["missing"])) if "missing" in options else None,
            decimal=decimal_mark(options["decimal"]) if "decimal" in options else None,
            sheet=one_name(options["sheet"], "sheet").text if "sheet" in options else None,
        )

    def format(self, earlier: DataFormat | None = None) -> DataFormat:
        """What the line says. The rest is as for an earlier file."""
        form = earlier.for_later_files() if earlier else DataFormat()
        if self.header is not None:
            form = form._replace(header=self.header)
        if self.has_no_counts:
            form = form._replace(count_column=None, finds_count=False)
        if self.count_column is not None:
            form = form._replace(count_column=self.count_column, needs_count=True)
        if self.missing is not None:
            form = form._replace(missing=self.missing)
        return form._replace(decimal=self.decimal or form.decimal, sheet=self.sheet)


def _header(node: Node) -> Header:
    if node.kind == "list" and node.parts and all(part.text.strip() for part in node.parts):
        return Header(names=tuple(part.text for part in node.parts))
    if node.kind == "number" and node.text != "0":
        return Header(line=whole(node, "the header's line", 1))
    if node.text.lower() in ("first", "yes", "true"):
        return Header(first=True)
    raise node.error(
        f"header={node.text} does not say what the columns are called",
        "write header=[A, B, C] to name them, header=first for the first row, or header=3 for line 3",
    )


def one_name(node: Node, option: str) -> Node:
    names = items(node)
    if len(names) != 1:
        raise node.error(f"{option}= takes one name, not {len(names)}")
    return names[0]


def typed_arrows(model: Model, method: str) -> BayesNet:
    if not model.is_directed:
        raise ProbError(f"{method} learns conditional tables, and a Markov network has none", "type `new` first")
    if isinstance(model, NetworkModel) and not model.network.has_only_chance_nodes:
        raise ProbError(
            f"{method} would lose the decisions and the utilities",
            "learn the network first; then `forget` the table of each choice, and declare it with `decision`",
        )
    if isinstance(model, TemporalModel):
        raise ProbError(f"{method} is not for a model in time", "`learn FILE using em` learns its tables")
    has_plain_tables = not model.has_propositions
    if has_plain_tables and isinstance(model, NetworkModel) and model.network:
        return model.network
    raise ProbError(f"{method} needs the arrows first", "type them, as in `A -> B`, or learn them: … using chow-liu")


def with_continuous(network: BayesNet, named: Sequence[Node]) -> BayesNet:
    """With these variables continuous. A table in which one of them had states is left blank."""
    now = {}
    for node in named:
        with node.blamed():
            variable = network.variable(node.text)
        now[variable] = Variable(variable.name, REAL)
    families = ((table, [now.get(member, member) for member in table.family]) for table in network)
    return network.replacing({old.name: CPD(new[-1], new[:-1]) for old, new in families if new != list(old.family)})


def continuous_names(network: BayesNet) -> list[str]:
    return [variable.name for variable in network.variables if variable.is_continuous]


def is_unbiased(node: Node) -> bool:
    """What variance= asks for."""
    word = plain_words(node.text)
    if word not in (*_UNBIASED, *_MAXIMUM_LIKELIHOOD):
        raise node.error(
            f"variance={node.text} names no estimate",
            "write variance=unbiased to divide by n − k − 1, or variance=ml, for maximum likelihood, to divide by n",
        )
    return word in _UNBIASED


def dropped(state: State, method: Learner | None = None) -> Iterator[str]:
    """A note on what the session had, and the new model has not. With no method, it goes on from the old model."""
    evidence, notebook = state.evidence, state.notebook
    had = {
        "tables": method and method.needs_arrows and any(not table.is_blank for table in state.network),
        "model": method and not method.needs_arrows and state.model.names,
        "evidence": evidence.observed or evidence.soft,
        "interventions": evidence.interventions,
        "losses": notebook.losses,
        "named factors": notebook.factors,
        "parameters": notebook.parameters,
    }
    gone = [name for name, part in had.items() if part]
    if gone:
        yield only_hint(f"This drops the earlier {listed(gone)}; `undo` goes back")
