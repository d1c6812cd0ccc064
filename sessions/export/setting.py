"""What a sheet states before its questions: the model, the data, the losses and the evidence that stands."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from probtui.core.base.errors import TooLargeError
from probtui.core.base.words import counted, listed
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.derivation.from_data.em_summary import Fitted
from probtui.core.derivation.pagerank import landing
from probtui.core.document.data_grid import data_grid
from probtui.core.document.decision_figures import decision_sentences, diagram_sentences
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.graph_views import undirected
from probtui.core.document.pictures import WHOLE_DIAGRAM, cut_drawing, network_drawing
from probtui.core.document.step import Claim
from probtui.core.learning.model import Learned
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.fact_statements import Independent
from probtui.core.models.facts import Facts
from probtui.core.models.heredity import COPIES, Family
from probtui.core.models.markov_net import MarkovNet
from probtui.core.models.model import Model
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.models.pagerank import Ranking
from probtui.core.models.temporal import TemporalModel
from probtui.core.models.valuing import values_text
from probtui.core.probability.cpd import CPD
from probtui.core.probability.draws import DrawTable
from probtui.core.probability.evidence import Intervention, Jeffrey, Likelihood, SoftEvidence, typed_form
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import REAL, Variable, world_count
from probtui.sessions.export.model_text import edited_tables, is_long_range, is_whole_joint, observation_texts
from probtui.sessions.export.problem import Problem
from probtui.sessions.export.stated_tables import by_world, full_cell, full_text, stated_table
from probtui.sessions.state import State
from probtui.sessions.views.graphs import view_of

_LARGEST_DRAWN = 4 * WHOLE_DIAGRAM  # variables; a larger diagram does not fit a page
MOST_CELLS = 20_000  # of tables; about a hundred pages
MOST_ROWS = 1000  # of data, pages or people; about twenty pages
_MOST_ROWS_IN_KEY = 30  # of data; the worksheet has the rest
_MOST_NAMED_STATES = 40  # more are in the variable's table

_DATA_HEADING = Marked("The data", "heading")
_MARKOV = "This is a Markov network: a world's probability is the product of the potentials, divided by Z."

Parts = dict[tuple[str, str], Sequence[Claim]]  # by kind and name, so that a change restates only its own part


def setting_parts(problem: Problem, for_key: bool = False) -> Parts:
    """All that the problem is given, apart from the evidence. A key leaves out what only a large model has."""
    state = problem.state
    if problem.is_on_corpus and state.notebook.ranking:
        return {("corpus", ""): list(_corpus(state.notebook.ranking))}
    most_rows = _MOST_ROWS_IN_KEY if for_key else MOST_ROWS
    parts = _model_parts(problem, for_key, most_rows)
    for place, line in enumerate(problem.edits):
        parts["edit", str(place)] = [f"From here on, the model is as this change leaves it: {line}"]
    if isinstance(problem.answer, Fitted):
        parts["data", ""] = [_DATA_HEADING, problem.answer.data(most_rows)]
    hidden = state.notebook.hidden
    if hidden:
        parts["hidden", ""] = [f"{listed(hidden, most=len(hidden))} cannot be observed."]
    values = state.notebook.values
    free = [name for name in state.notebook.parameters if name not in values]
    if free:
        parts["parameters", ""] = [f"Leave {listed(free)} as a symbol, unless told to solve."]
    if values:
        parts["values", ""] = [f"Take {values_text(values)}."]
    for action, loss in state.notebook.losses.items():
        parts["loss", action] = by_world(f"The loss of {action}", "loss", loss.variables, list(loss.values.flat))
    for name, factor in problem.given_factors.items():
        parts["factor", name] = by_world(f"The factor {name}", name, factor.variables, list(factor.values.flat))
    return parts


def left_out(problem: Problem) -> str | None:
    """What is too large for a page, if anything is."""
    model, ranking = problem.stated.model, problem.state.notebook.ranking
    if problem.is_on_corpus and ranking:
        return f"the corpus of {counted(len(ranking.web), 'page')}" if len(ranking.web) > MOST_ROWS else None
    if problem.command == "classify" and len(problem.result.rows) > MOST_ROWS:
        return f"the {counted(len(problem.result.rows), 'row')} to classify"
    if isinstance(problem.answer, Fitted) and problem.answer.data_rows > MOST_ROWS:
        return f"the {counted(problem.answer.data_rows, 'row')} of data"
    if isinstance(model, Learned) and problem.sources:
        return f"the {counted(model.data.rows, 'row')} of data" if model.data.rows > MOST_ROWS else None
    cells = _cell_count(_typed_network(problem.stated))
    return f"the model of {counted(cells, 'cell')}" if cells > MOST_CELLS else None


def _typed_network(state: State) -> BayesNet:
    return state.model.network if isinstance(state.model, TemporalModel | MarkovNet) else state.network


def _cell_count(network: BayesNet) -> int:
    typed = (table for table in network if not (isinstance(table, NoisyOr) or table.formula or table.is_blank))
    return sum(world_count(table.family) for table in typed if not (table.is_named or isinstance(table, DrawTable)))


def _model_parts(problem: Problem, for_key: bool, most_rows: int) -> Parts:
    state, model = problem.stated, problem.stated.model
    network = _typed_network(state)
    size = len(model.skeleton if isinstance(model, MarkovNet) else network)
    parts: Parts = {}
    if isinstance(model, Learned) and problem.sources:
        parts = _learning_parts(model, most_rows)
    elif _cell_count(network) > MOST_CELLS or (for_key and size > WHOLE_DIAGRAM):
        title = state.notebook.title or "The model"
        parts["variables", ""] = [f"{title} has {counted(size, 'variable')}. Its tables are not on this page."]
    elif isinstance(model, Family) and not model.is_edited:
        parts = {("graph", ""): _graph(network), ("family", ""): list(_family(model))}
    elif isinstance(model, TemporalModel):
        parts = _temporal_parts(model)
    elif network:
        parts = _network_parts(model, network)
    parts["view", ""] = _other_view(problem.state)
    if isinstance(model, Facts):
        facts = [fact.text(full_text) for fact in model.facts]
        other = " other" if any(isinstance(fact, Independent) for fact in model.facts) else ""
        parts["facts", ""] = [f"These facts are all that is known. Assume no{other} independence.", *facts]
    return parts


def _learning_parts(model: Learned, most_rows: int) -> Parts:
    """Its tables are an answer, and so may its arrows be."""
    parts: Parts = {("variables", ""): _variables(model.network.variables)}
    if model.method.needs_arrows:
        parts["graph", ""] = _graph(model.network)
    parts["data", ""] = [_DATA_HEADING, data_grid(model.data, model.data.columns, most_rows)]
    for table in edited_tables(model):
        said = "This table takes the place of the one learned."
        parts["table", table.name] = [said, *stated_table(table, model.network)]
    return parts


def _temporal_parts(model: TemporalModel) -> Parts:
    variables = _variables([table.variable for table in (*model.static, *model.steps.values())])
    time = f"Time starts at t = {model.start}. A table for [t] holds at every time that has no table of its own."
    parts: Parts = {("variables", ""): [*variables, time], ("graph", ""): _graph(model.unrolled(model.start))}
    for table in model.network:
        if not table.is_blank:
            parts["table", table.name] = stated_table(table, model.network)
    return parts


def _network_parts(model: Model, network: BayesNet) -> Parts:
    parts: Parts = {("variables", ""): _variables([table.variable for table in network if table.role == "chance"])}
    parts["graph", ""] = _undirected_graph(model) if isinstance(model, MarkovNet) else _graph(network)
    if isinstance(model, InfluenceDiagram):
        parts["decisions", ""] = _decisions(model)
    for table in network:
        parts["table", table.name] = stated_table(table, network)
    return parts


def _variables(variables: Sequence[Variable]) -> list[Claim]:
    """One paragraph, with a sentence for each set of variables that have the same states."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for variable in variables:
        if not is_open(variable):
            alike.setdefault(variable.states, []).append(variable.name)
    endless = [variable.name for variable in variables if is_open(variable)]
    sentences = [f"There is no fixed list of values for {listed(endless, 'or')}."] if endless else []
    sentences += [_states_sentence(names, states) for states, names in alike.items()]
    return [" ".join(sentences)] if sentences else []


def _states_sentence(names: Sequence[str], states: tuple[str, ...]) -> str:
    subject = listed(names, most=len(names))
    if states == REAL:
        return f"{subject} {'is' if len(names) == 1 else 'are'} continuous."
    if is_long_range(Variable(names[0], states)):
        return f"{subject} can be any whole number from {states[0]} to {states[-1]}."
    return f"{subject} can be {listed(states, 'or', _MOST_NAMED_STATES)}."


def _graph(network: BayesNet) -> list[Claim]:
    """The arrows that were typed. Those that the chain rule gives a joint table were not."""
    if any(table.is_wide for table in network):  # so many draws have too many arrows to draw, and none was typed
        return []
    typed = BayesNet(CPD(table.variable) if is_whole_joint(table, network) else table for table in network)
    if not typed.arrow_count:
        return []
    if len(typed) <= _LARGEST_DRAWN:
        return [network_drawing(typed, (), {}, list(typed.tables))]
    return [Grid(["variable", "parents"], [(name, ", ".join(parents)) for name, parents in typed.graph.items()])]


def _decisions(diagram: InfluenceDiagram) -> list[Claim]:
    each = (" ".join(decision_sentences(diagram, decision)) for decision in diagram.decisions)
    return [*each, *diagram_sentences(diagram)]


def _other_view(state: State) -> list[Claim]:
    """What `show factors` or `show moral` drew."""
    if state.notebook.view != "graph" and not state.model.has_propositions:
        with suppress(TooLargeError):
            shown = view_of(state, state.notebook.view)
            if shown.figures:
                return [shown.notes[0], *shown.figures]
    return []


def _undirected_graph(model: MarkovNet) -> list[Claim]:
    rule = _MARKOV if model.potentials else "This is a Markov network."
    if len(model.variables) <= _LARGEST_DRAWN:
        return [rule, undirected(model, model.skeleton, "graph").drawing()] if model.edges else [rule]
    return [rule, Grid(["variable", "neighbours"], [(name, ", ".join(near)) for name, near in model.graph.items()])]


def _family(family: Family) -> Iterator[Claim]:
    genetics = family.genetics
    people = [(person.name, person.mother or "", person.father or "") for person in family.people.values()]
    yield Marked("The family", "heading")
    yield Grid(["name", "mother", "father"], people)
    yield "Each person has 0, 1 or 2 copies of the gene (Name.gene), and has the trait or not (Name.trait)."
    rows = list(zip(COPIES, map(full_cell, genetics.gene), map(full_cell, genetics.trait)))
    yield Grid(["copies", "P(copies), with no known parent", "P(trait | copies)"], rows)
    yield (
        "Each parent hands on one of their two alleles at random, which then mutates into the other kind with "
        f"probability {full_text(genetics.mutation)}. "
        "A parent who is not listed is an unrelated person with no parents."
    )


def _corpus(ranking: Ranking) -> Iterator[Claim]:
    web = ranking.web
    shown = web.sources < MOST_ROWS
    links: list[list[str]] = [[] for _ in web.pages[:MOST_ROWS]]
    weights = None if web.weights is None else web.weights[shown].tolist()
    for place, (source, target) in enumerate(zip(web.sources[shown].tolist(), web.targets[shown].tolist())):
        weight = f" (weight {full_text(weights[place])})" if weights else ""
        links[source].append(f"{web.pages[target]}{weight}")
    rows = [(page, ", ".join(targets) or "none") for page, targets in zip(web.pages, links)]
    yield Marked(f"The links of {web.title}", "heading")
    yield Grid(["page", "links to"], rows, len(web) - len(rows))
    dead_end = "counts as linking to every page" if ranking.personal is None else "always leads to such a jump"
    yield (
        f"The damping is {full_text(ranking.damping)}: with that probability the surfer follows a link, and otherwise "
        f"jumps to {landing(ranking)}. A page with no links {dead_end}."
    )


def standing_texts(state: State) -> list[str]:
    evidence = state.evidence
    observed = observation_texts(evidence.observed)
    return [*map(str, evidence.interventions), *observed, *map(typed_form, evidence.soft)]


def evidence_blocks(state: State) -> Iterator[Claim]:
    evidence = state.evidence
    yield Marked("From here on", "section")
    if not evidence:
        yield "No intervention stands, and nothing is observed."
        return
    if evidence.observed:
        yield f"Observed: {'; '.join(observation_texts(evidence.observed))}."
    yield from map(_explained, (*evidence.interventions, *evidence.soft))
    fixed = {item.variable: item.state for item in evidence.interventions if item.state is not None}
    if fixed and len(state.network) <= _LARGEST_DRAWN and not isinstance(state.model, Learned):
        yield cut_drawing(state.network, fixed)


def _explained(condition: Intervention | SoftEvidence) -> str:
    variable = condition.variable
    if isinstance(condition, Intervention):
        return f"{condition}: {variable.name} is set by intervention, which cuts any arrows into it."
    states = ", ".join(variable.states)
    if isinstance(condition, Jeffrey):
        order = f" for {states}" if condition.is_by_state else ""
        return f"{condition}: by Jeffrey's rule, this is to be the posterior{order}."
    if isinstance(condition, Likelihood):
        return f"{condition}: a report has come, whose chances are in these ratios for {states} (virtual evidence)."
    return f"Measured: {typed_form(condition)}."
