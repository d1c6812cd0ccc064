"""The reasons for a verdict of d-separation, path by path."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from probtui.core.analysis.independence import Separation, Triple, graph_under
from probtui.core.derivation.arrows import cut_notes, link_word, path_text
from probtui.core.derivation.board import names_of
from probtui.core.document.answers import Verdict, Working
from probtui.core.document.figures import Marked
from probtui.core.document.step import Step
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Term, written
from probtui.core.probability.evidence import Intervention, SoftEvidence
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

# More than these would not fit on a screen.
_MOST_PATHS = 12
_MOST_TRIPLES = 12  # of one path
_MOST_NODES = 40  # of one path


def by_graph(
    network: BayesNet,
    left: Sequence[Variable],
    right: Sequence[Variable],
    observed: Sequence[Variable],
    soft: Sequence[SoftEvidence] = (),
    interventions: Sequence[Intervention] = (),
) -> Verdict:
    """Whether the two sides are d-separated, with a step for each path between them."""
    given = Query((), (*observed, *soft), tuple(interventions))
    separation = Separation.given(graph_under(network, given), given, apart_from=(*left, *right))
    sources, targets = names_of(left), names_of(right)
    active = separation.active_path(sources, set(targets))
    paths, is_complete = separation.paths(sources, targets, _MOST_PATHS)
    if active:
        paths = [active, *(path for path in paths if path != active)]
        verdict = f"Not guaranteed: the path {path_text(separation.network, active[:_MOST_NODES])} is open."
    elif paths or not is_complete:
        verdict = "Independent: every path is blocked."
    else:
        verdict = "Independent: no path joins them."

    remarks = cut_notes(network, interventions)
    if not is_complete:
        remarks.append(f"These are {len(paths)} of the paths. The verdict covers them all.")
    path_steps = [path_step(separation, path) for path in paths]
    # The answer itself gives the verdict, so this step is for a walk to end on.
    last = Step("Verdict", [*remarks, verdict], variables=active, edges=list(pairwise(active)), is_aside=True)
    steps = [*path_steps, last]
    return Verdict(
        title=given.titled(statement(left, right)),
        holds=not active,
        notes=[verdict, *remarks],
        working=Working(lambda: steps, always_shown=True),
        fields={"notes": [verdict, *one_line_each(path_steps), *remarks]},
        lit=steps[0],
    )


def statement(left: Sequence[Term], right: Sequence[Term]) -> str:
    return f"{written(left)} ⊥ {written(right)}"


def one_line_each(steps: Iterable[Step]) -> list[str]:
    return [step.text.replace("\n", "; ") for step in steps]


def path_step(separation: Separation, path: Sequence[str]) -> Step:
    triples = separation.triples(path)
    shown = [triple for triple in triples if not triple.is_open] or triples  # a block is reason enough
    if len(shown) > _MOST_TRIPLES:
        shown = [triple for triple in shown if triple.kind == "collider" or not triple.is_open][:_MOST_TRIPLES]
    claims = [_triple_line(separation, triple) for triple in shown]
    if len(triples) != 1:  # a single triple spells out the whole path
        text = path_text(separation.network, path[:_MOST_NODES])
        heading = Marked(f"{text} …" if len(path) > _MOST_NODES else text, "heading")
        claims = [heading, *(claims or [Marked(f"a direct {link_word(separation.network)} is always open", "dim")])]
    rule = "Open" if all(triple.is_open for triple in triples) else "Blocked"
    return Step(rule, claims, variables=path, edges=list(pairwise(path)))


def _triple_line(separation: Separation, triple: Triple) -> Marked:
    status, role = ("open", "dim") if triple.is_open else ("blocked", "plain")
    text = path_text(separation.network, triple.nodes)
    kind = f"a {triple.kind}, " if separation.network.is_directed else ""
    return Marked(f"{text}: {kind}{status} as {_reason(separation, triple)}", role)


def _reason(separation: Separation, triple: Triple) -> str:
    middle, witness = triple.middle, triple.witness
    if witness is None:
        if triple.kind == "collider":
            return f"neither {middle} nor any descendant is observed"
        if middle in separation.softly_observed:
            return f"soft evidence leaves {middle} uncertain"
        return f"{middle} is not observed"
    subject = middle if witness == middle else f"its descendant {witness}"
    if witness not in separation.observed:
        return f"{subject} has soft evidence"
    is_set = separation.network[witness].variable in separation.network.fixed
    return f"{subject} is set" if is_set else f"{subject} is observed"
