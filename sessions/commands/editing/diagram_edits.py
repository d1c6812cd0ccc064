"""What edits must refuse, or say, where the model is an influence diagram."""

from collections.abc import Iterator

from probtui.core.analysis.independence import Separation
from probtui.core.analysis.surgery import Surgery
from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, spelled
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.model import Model
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import Variable

_POLICY = Variable("\0policy")  # stands for how the decisions are made; no typed name can be this


def involves_decisions(surgery: Surgery) -> bool:
    """Whether it touches a utility, a decision, or anything that comes after a decision."""
    network = surgery.before
    touched = [surgery.variable.name, *(child.old.name for child in surgery.children)]
    return any(table.role != "chance" for table in network.ancestral(touched))


def refuse_resting_on_policy(model: Model, surgery: Surgery) -> None:
    """Old rows are weighed by P(parent | the other parents), which must be the same under every policy."""
    if not isinstance(model, InfluenceDiagram):
        return
    policies = {each.name: CPD(each.variable, (*model.known_at(each), _POLICY)) for each in model.decisions}
    network, parent = model.network.replacing(policies).with_table(CPD(_POLICY)), surgery.variable.name
    for name in (child.old.name for child in surgery.children if not child.is_copy):
        others = [other for other in network.parents(name) if other != parent]
        if Separation(network, others).active_path([_POLICY.name], [parent]):
            states = "those states" if surgery.merged else f"each state of {parent}"
            raise ProbError(
                f"the numbers of {name} differ with {parent}, and their average would depend on what is decided",
                f"make them the same for {states} first, or `forget {spelled(name)}`",
            )


def knowledge_notes(diagram: InfluenceDiagram, decision: str, parent: Variable) -> Iterator[str]:
    """After the arrow from the parent into the decision has gone."""
    (table,) = (each for each in diagram.decisions if each.name == decision)
    if parent in diagram.known_at(table):
        yield f"{parent.name} is still known when {decision} is decided, since nothing earlier is forgotten."
    else:
        yield f"{decision} is now decided without knowing {parent.name}."


def refuse_reversing(network: BayesNet, parent: str, child: str) -> None:
    for name in (parent, child):
        if network[name].role != "chance":
            raise ProbError(
                f"{name} is a {network[name].role}, and Bayes' rule turns only an arrow between chance variables",
                f"`remove {spelled(parent)} -> {spelled(child)}` takes the arrow away",
            )


def order_notes(before: BayesNet, after: BayesNet) -> Iterator[str]:
    """An arrow can change the order of the decisions, and with it what each of them knows."""
    if not _may_reorder(before, after):
        return
    old, new = ([decision.name for decision in InfluenceDiagram(each).decisions] for each in (before, after))
    if [name for name in old if name in new] != [name for name in new if name in old]:
        yield f"The decisions are now made in this order: {listed(new, most=len(new))}."


def _may_reorder(before: BayesNet, after: BayesNet) -> bool:
    """A diagram is mostly typed from the top down, and new parents for a leaf make no earlier decision wait."""
    if len(after) < len(before):
        return True
    decisions = [table for table in before if table.role == "decision"]
    changed = [(old, new) for old, new in zip(before, after) if old is not new]
    return any(old.name != new.name or old in decisions[:-1] or after.children_of(new.name) for old, new in changed)
