"""Three other ways to see Bayes' rule: a probability tree, odds, and natural frequencies."""

import math
from collections.abc import Sequence
from fractions import Fraction

from probtui.core.base.expression import equation, over, plus, vector
from probtui.core.base.numbers import (
    Number,
    as_float,
    as_real,
    close,
    difference,
    is_formula,
    is_rational,
    product,
    quotient,
    total,
)
from probtui.core.derivation.rules.hypotheses import Diagnosis, Hypothesis, Observation
from probtui.core.derivation.rules.logic import opposite
from probtui.core.derivation.writing import separated
from probtui.core.document.figures import Branch, Cell, Grid, Marked, Sentence, Tree
from probtui.core.document.step import Claim, Step
from probtui.core.inference.grounding import Report
from probtui.core.probability.events import mentioned

_MOST_HYPOTHESES = 6  # with more, a tree fills the screen and odds no longer fit a line
_MOST_OBSERVATIONS = 8  # that each get a likelihood ratio of their own
_LARGEST_ODDS = 10**6  # larger whole numbers say less than a decimal does
_SIMPLE_DENOMINATOR = 1000  # almost any float is close to a fraction with a much larger one
_ROUND_POPULATIONS: list[int] = [10**power for power in range(2, 10)]
_LARGEST_EXACT_POPULATION = 10**7  # past this, a reader is better served by rounded counts of fewer cases
_LARGEST_ODD_POPULATION = 1000  # that is no power of ten, as the 6 games of Monty Hall are not
_FEWEST_ROUNDED_CASES = 10  # so that a rounded count keeps two digits
_AGREES = "◀"


def asides(diagnosis: Diagnosis, observations: Sequence[Observation] = ()) -> list[Step]:
    """Those that make sense here. `observations` are the independent parts of the evidence, if it has several."""
    hypotheses = diagnosis.hypotheses
    if not 1 < len(hypotheses) <= _MOST_HYPOTHESES:
        return []
    has_formulas = any(is_formula(h.joint) or is_formula(h.prior.value) for h in hypotheses)
    # Soft evidence gives only the ratios of its likelihoods, so there are no cases to count.
    network = diagnosis.board.network
    is_soft = any(isinstance(network[variable.name], Report) for variable in mentioned(diagnosis.query.evidence))
    views = {
        "Probability tree": [] if is_soft else _tree(diagnosis),
        "Odds form": [] if has_formulas else _odds(diagnosis, observations),
        "Natural frequencies": [] if is_soft or has_formulas else _frequencies(diagnosis),
    }
    return [Step(rule, claims, is_aside=True) for rule, claims in views.items() if claims]


# The tree


def _tree(diagnosis: Diagnosis) -> list[Claim]:
    seen, evidence = diagnosis.evidence_name(), diagnosis.query.evidence
    unseen = diagnosis.board.name(opposite(evidence[0])) if len(evidence) == 1 else "otherwise"

    def branch(hypothesis: Hypothesis) -> Branch:
        events, prior, likelihood = hypothesis
        outcomes = []
        if likelihood:
            agreeing = Marked(Sentence([hypothesis.joint, f" {_AGREES}"]), "lit")
            outcomes = [
                Branch(Marked(seen, "lit"), likelihood.written, agreeing),
                Branch(unseen, difference(1, likelihood.value), difference(prior.value, hypothesis.joint)),
            ]
        return Branch(Marked(diagnosis.name(events), "state"), prior.written, branches=outcomes)

    root = Branch("•", Marked("branch", "dim"), Marked("path", "dim"), [branch(h) for h in diagnosis.hypotheses])
    return [Tree(root), Marked(f"The paths marked {_AGREES} agree with the evidence, and share the posterior.", "dim")]


# Odds


def _odds(diagnosis: Diagnosis, observations: Sequence[Observation]) -> list[Claim]:
    """Prior odds × likelihood ratios = posterior odds."""
    hypotheses = diagnosis.hypotheses
    if any(hypothesis.joint == 0 for hypothesis in hypotheses) and len(hypotheses) == 2:
        return []  # the odds are 0 or infinite
    likelihoods = [hypothesis.likelihood.value for hypothesis in hypotheses if hypothesis.likelihood]
    if len(likelihoods) < len(hypotheses):
        return []
    if not 1 < len(observations) <= _MOST_OBSERVATIONS:
        observations = [Observation(diagnosis.query.evidence, likelihoods)]

    names = " : ".join(diagnosis.name(hypothesis.events) for hypothesis in hypotheses)
    rows: list[list[Cell]] = [["prior odds", _odds_text(_as_odds([h.prior.value for h in hypotheses]))]]
    for events, chances in observations:
        label = f"× ratio for {diagnosis.name(events)}" if len(observations) > 1 else "× likelihood ratio"
        rows.append([label, _odds_text(_as_odds(chances))])
    odds = _as_odds([hypothesis.joint for hypothesis in hypotheses])
    rows.append(["= posterior odds", _odds_text(odds)])
    top = odds[hypotheses.index(diagnosis.asked)] if diagnosis.asked else vector(odds)
    return [Grid(["", names], rows), equation(diagnosis.goal, over(top, plus(odds)))]


def _as_odds(weights: Sequence[Number]) -> list[Number]:
    """The least whole numbers in the same proportion or, if those are long, with 1 for the smallest."""
    smallest = min((weight for weight in weights if weight != 0), key=as_real)
    ratios = [quotient(weight, smallest) for weight in weights]
    exact = [fraction for fraction in map(_as_fraction, ratios) if fraction is not None]
    if len(exact) == len(ratios):
        scale = math.lcm(*(ratio.denominator for ratio in exact))
        if max(exact) * scale <= _LARGEST_ODDS:
            return [int(ratio * scale) for ratio in exact]
    return [product((ratio, 1.0)) for ratio in ratios]  # as decimals


def _as_fraction(ratio: Number) -> Fraction | None:
    """A float counts if it is only a rounding away from a simple fraction."""
    if is_rational(ratio):
        return Fraction(ratio)
    if as_real(ratio) > _LARGEST_ODDS:
        return None
    simple = Fraction(as_float(ratio)).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if close(simple, ratio) else None


def _odds_text(odds: Sequence[Number]) -> Sentence:
    return separated(odds, " : ")


# Natural frequencies


def _frequencies(diagnosis: Diagnosis) -> list[Claim]:
    """The same sum in counts of cases, as Gigerenzer teaches it."""
    possible = [hypothesis for hypothesis in diagnosis.hypotheses if hypothesis.likelihood]
    shares = [share for hypothesis in possible for share in (hypothesis.prior.value, hypothesis.joint)]
    size = _population(shares)
    if size is None:
        return []

    def cases(share: Number) -> str:
        return f"{'' if _is_whole(share, size) else 'about '}{_count(share, size):,}"

    seen = diagnosis.evidence_name(" and ")
    lines: list[Claim] = [f"Of {size:,} cases, expect"]
    for hypothesis in possible:
        name = diagnosis.name(hypothesis.events)
        lines.append(f"{cases(hypothesis.prior.value)} with {name}, and {cases(hypothesis.joint)} of them with {seen}.")
    # The total is that of the counts as they are written, so that a reader can add them up.
    found = total(Fraction(_count(hypothesis.joint, size), size) for hypothesis in possible)
    about = "" if all(_is_whole(hypothesis.joint, size) for hypothesis in possible) else "about "
    closing = f"That makes {about}{_count(found, size):,} with {seen}"
    if diagnosis.asked:
        closing += f", and {cases(diagnosis.asked.joint)} of those with {diagnosis.name(diagnosis.asked.events)}"
    return [*lines, f"{closing}."]


def _population(shares: Sequence[Number]) -> int | None:
    """How many cases to imagine. None, if something is so rare that no population would show it."""
    for size in _ROUND_POPULATIONS:
        if size <= _LARGEST_EXACT_POPULATION and all(_is_whole(share, size) for share in shares):
            return size
    denominators: list[int] = [share.denominator for share in shares if is_rational(share)]
    if len(denominators) == len(shares) and math.lcm(*denominators) <= _LARGEST_ODD_POPULATION:
        return math.lcm(*denominators)
    rarest = min(as_float(share) for share in shares if share != 0)
    return next((size for size in _ROUND_POPULATIONS if rarest * size >= _FEWEST_ROUNDED_CASES), None)


def _count(share: Number, size: int) -> int:
    return round(as_float(product((share, size))))


def _is_whole(share: Number, size: int) -> bool:
    return close(product((share, size)), _count(share, size))
