"""The count of a network's free numbers, table by table."""

from collections.abc import Sequence

from probtui.core.analysis.parameter_count import count_parameters
from probtui.core.base.words import counted
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Step
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Row

_MOST_TABLES = 200  # a few screens


def counted_parameters(network: BayesNet, notes: Sequence[str] = ()) -> Numbers:
    count = count_parameters(network)
    lines = [(Marked(table.name, "name"), table.parameter_count) for table in list(network)[:_MOST_TABLES]]
    grid = Grid([], lines, omitted=len(network) - len(lines))
    tables = Step("Tables", ["Each row has one free number fewer than it has cells.", grid])
    cells = counted(count.joint + 1, "cell")
    joint = Step("Joint table", [f"One for each of its {cells}, less one, since they sum to 1."])
    return Numbers(
        title="parameters",
        columns=["in the"],
        gist="first",
        rows=[Row(("network",), count.network), Row(("joint",), count.joint)],
        notes=notes,
        display=Display(bars=False),
        working=Working(lambda: [tables, joint], always_shown=True),
        fields={"notes": [tables.text, *notes]},
    )
