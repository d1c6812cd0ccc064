"""An answer told as a story: a step for each condition, with the way that it moved the answer and why."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

from probtui.core.analysis.reasoning_patterns import Stage, explains_away, movement, with_conditions
from probtui.core.base.expression import Equation, Meaning, Term, concluding, equation, vector
from probtui.core.derivation.arrows import cut_notes, path_text
from probtui.core.derivation.board import names_of
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.values import single_value
from probtui.core.inference.grounding import ground
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Row, written
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.query import Query

_MOST_VALUES = 8  # of a distribution, on one line


def explanation(
    network: BayesNet, query: Query, stages: Sequence[Stage], digits: int, derive: Callable[[Stage], Sequence[Step]]
) -> Numbers:
    """Each step opens into the working that `derive` gives for its stage."""
    steps, notes = [], []
    for count, stage in enumerate(stages, 1):
        result = f"{stage.query} {_values(stage.rows, digits)}"
        reason = " ".join(_sentences(network, stages[:count]))
        edges = list(pairwise(stage.path))
        rule = stage.pattern.capitalize()
        claims: list[Claim] = [_stage_equation(network, stage), reason]
        steps.append(Step(rule, claims, partial(derive, stage), Detail.ALL, stage.path, edges=edges))
        notes.append(f"{stage.pattern}: {result}. {reason}")
    return Numbers(
        title=str(query),
        columns=names_of(query.columns),
        rows=stages[-1].rows,
        working=Working(lambda: steps, always_shown=True),
        fields={"notes": notes},
    )


def _stage_equation(network: BayesNet, stage: Stage) -> Equation:
    query, values = stage.query, [row.value for row in stage.rows]

    @cache
    def asked_afresh() -> list[Row]:
        grounded = ground(network, query, "auto")
        return answer(grounded.model, grounded.conditional, "auto")

    asked, is_whole = written(query.targets), bool(query.columns)
    if len(values) > _MOST_VALUES:  # the story follows the first state, and the answer lists them all
        asked = ", ".join(f"{column.name}={state}" for column, state in zip(query.columns, stage.rows[0].key))
        values, is_whole = values[:1], False
    meaning = Meaning((("row", len(values)),), lambda states: asked_afresh()[states[0]].value)
    symbol = Term("P", (asked,), (query.given_text,) if query.given_text else (), meaning)
    return concluding(equation(symbol, vector(values) if is_whole else values[0]))


def _values(rows: Sequence[Row], digits: int) -> str:
    return "; ".join(f"{', '.join(key)} {single_value(value, digits)}".strip() for key, value in rows[:_MOST_VALUES])


def _sentences(network: BayesNet, history: Sequence[Stage]) -> list[str]:
    stage = history[-1]
    if stage.pattern == "prior":
        return ["Before anything is observed."]
    cuts = cut_notes(network, (item for item in stage.news if isinstance(item, Intervention)))
    return [*cuts, _route(stage), *_movement(history)]


def _route(stage: Stage) -> str:
    news = with_conditions(Query(), stage.news).given_text
    if stage.pattern == "irrelevant":
        return f"No open path leads from {news}."
    if stage.pattern == "direct":
        return f"{news} speaks of {stage.path[0]} itself."
    directions = {
        "causal": "From cause to effect",
        "evidential": "From effect to cause",
        "evidential, then causal": "Up to a common cause and down again",
        "intercausal": f"Between causes of one effect, {stage.collider}",
    }
    return f"{directions[stage.pattern]}: {path_text(stage.graph, stage.path)}."


def _movement(history: Sequence[Stage]) -> list[str]:
    """Of a distribution, the first state's."""
    before, after = history[-2].rows[0], history[-1].rows[0]
    direction = movement(before.value, after.value)
    if direction is None:
        return []
    if direction == "stays":
        return ["It does not move."]
    subject = ", ".join(after.key) or "It"
    return [f"{subject} {direction}: explaining away." if explains_away(history) else f"{subject} {direction}."]
