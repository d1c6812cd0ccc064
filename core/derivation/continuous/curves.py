"""The figures of a continuous answer: its density, and the components of a mixture."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Ratio
from probtui.core.base.numbers import Number, as_float, fraction_width, is_rational
from probtui.core.document.figures import Cell, Grid, Plot, Sentence
from probtui.core.document.step import Claim
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.marginals import Marginal, Mixture
from probtui.core.inference.continuous.posterior import Posterior
from probtui.core.inference.continuous.weights import rounded
from probtui.core.models.model import Model
from probtui.core.probability.continuous.linear import LinearForm
from probtui.core.probability.events import And, mentioned, truth_table
from probtui.core.probability.query import Query

_POINTS = 101  # for each curve; about one for each column of dots
_COMPONENT_POINTS = 21  # so that a narrow one is not missed
_MOST_CURVES = 6
_MOST_LISTED_COMPONENTS = 16
_WIDEST_FRACTION = 9  # characters
_WIDEST_VIEW = 6  # times the posterior's own extent; beside a vaguer prior it would be a mere spike


def density_plot(
    label: str,
    curves: Mapping[str, Marginal],
    behind: Mapping[str, Marginal] = {},
    shaded: Sequence[tuple[float, float]] = (),
) -> list[Claim]:
    """Nothing, if a curve holds a parameter or is a single point. `shaded` is under the first."""
    with suppress(ProbError, ArithmeticError), np.errstate(all="ignore"):
        drawn = {name: each for name, each in {**curves, **behind}.items() if each.variance != 0}
        if not all(name in drawn for name in curves):
            return []
        lows, highs = zip(*(each.extent for each in curves.values()))
        margin = (max(highs) - min(lows)) * (_WIDEST_VIEW - 1) / 2
        low = max(min(each.extent[0] for each in drawn.values()), min(lows) - margin)
        high = min(max(each.extent[1] for each in drawn.values()), max(highs) + margin)
        if np.isfinite(high - low) and low < high:
            # Across the plot, and more closely where each curve's mass is.
            grids = [np.linspace(*ends, _POINTS) for ends in ((low, high), *zip(lows, highs))]
            xs = np.unique(np.concatenate(grids))
            series = {name: list(zip(xs.tolist(), each.densities(xs).tolist())) for name, each in drawn.items()}
            return [Plot("", label, series, x_range=(low, high), y_range=(0, 0), shaded=shaded, is_density=True)]
    return []


def _prior(model: Model, query: Query, form: LinearForm) -> dict[str, Marginal]:
    """With nothing observed, if anything is."""
    if query.evidence or query.observed:
        with suppress(ProbError):
            bare = Query(interventions=query.interventions)
            return {"prior": Hybrid(model, bare, "float", [[form]]).posterior().marginal()}
    return {}


def posterior_figures(model: Model, hybrid: Hybrid, posteriors: Mapping[tuple[str, ...], Posterior]) -> list[Claim]:
    place = hybrid.places[0]
    if len(place.positions) > 1 or len(posteriors) > _MOST_CURVES:
        return []
    form = place.block.forms[place.positions[0]]
    if () not in posteriors:
        return density_plot(form.text, {", ".join(case): each.marginal() for case, each in posteriors.items()})
    mixture, prior = posteriors[()].marginal(), _prior(model, hybrid.query, form)
    plot = density_plot(form.text, {"posterior" if prior else "density": mixture}, prior)
    return [*plot, components_grid(mixture)] if len(mixture.components) > 1 else plot


def _in_lowest_terms(number: Number) -> Cell:
    """These are answers, and not working, so they do not share a denominator."""
    if is_rational(number) and number.denominator > 1 and fraction_width(number) <= _WIDEST_FRACTION:
        return Sentence([Ratio(number.numerator, number.denominator)])
    return rounded(number)


def components_grid(mixture: Mixture) -> Grid:
    """Of many, the heaviest."""
    parts = list(mixture.components)
    if len(parts) > _MOST_LISTED_COMPONENTS:
        with suppress(ProbError):
            parts.sort(key=lambda part: -as_float(part.weight))
    rows = [
        (case, *map(_in_lowest_terms, (weight, each.mean, each.variance)))
        for case, weight, each in parts[:_MOST_LISTED_COMPONENTS]
    ]
    return Grid(["component", "weight", "mean", "variance"], rows, len(parts) - len(rows))


def interval_figures(model: Model, hybrid: Hybrid) -> list[Claim]:
    """The density with the asked intervals shaded, where the query asks about those alone."""
    asked = hybrid.query.own_part
    events = list(map(hybrid.discretisations.discrete, asked.events))
    bins = next((bins for bins in hybrid.discretisations if mentioned(events) == (bins.variable,)), None)
    if asked.targets or not bins:
        return []
    with suppress(ProbError):
        holds = truth_table(And(events), [bins.variable])
        mixture = Hybrid(model, hybrid.query._replace(targets=()), "float", [[bins.form]]).posterior().marginal()
        prior = _prior(model, hybrid.query, bins.form)
        shaded = [span.floats for span, is_asked in zip(bins.spans, holds) if is_asked]
        return density_plot(bins.text, {"posterior" if prior else "density": mixture}, prior, shaded)
    return []
